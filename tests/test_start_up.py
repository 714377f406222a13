"""A command imports only the engines that it uses, although one file holds all of a rule."""

import json
import subprocess
import sys
from pathlib import Path

EXAMPLE = Path(__file__).parent.parent / "examples/agent"


def engines_loaded_by(*arguments):
    command = [sys.executable, "-v", "-m", "ctxlint", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode in (0, 1), done.stdout
    names = (line.split("'")[1] for line in done.stderr.splitlines() if line.startswith("import '"))
    return {name.split(".")[1] for name in names if name.startswith("ctxlint.")}


def test_a_check_loads_nothing_for_traces_or_fixes():
    loaded = engines_loaded_by("check", EXAMPLE, "--no-cache", "--jobs", "1")
    assert {"harness", "prose"} <= loaded
    assert not loaded & {"trace", "verify", "rewrites"}


def test_a_trace_loads_nothing_for_code_or_prompts(tmp_path):
    model, usage = "claude-sonnet-4-6", {"input_tokens": 900, "output_tokens": 20}
    request = {"model": model, "messages": [{"role": "user", "content": "Hello."}]}
    response = {"type": "message", "model": model, "content": [], "usage": usage}
    path = tmp_path / "run.jsonl"
    path.write_text(json.dumps({"request": request, "response": response}) + "\n")
    loaded = engines_loaded_by("trace", path)
    assert "trace" in loaded
    assert not loaded & {"code", "harness", "prose", "settings", "verify", "rewrites"}
