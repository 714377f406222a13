"""The installed command, in a process of its own, with the built-in rules."""

import json
import os
import pty
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import jsonschema
import pytest

from ctxlint import __version__

COMMAND = str(Path(sys.executable).with_name("ctxlint"))
EXAMPLE = Path(__file__).parent.parent / "examples/agent"
PLUGIN = """
from ctxlint.api import EVERY_KIND, Finding, check, hookimpl

@check("extra", EVERY_KIND)
def extra(file):
    {body}

@hookimpl
def ctxlint_rules():
    return [extra]
"""
REPORTS = 'yield Finding(message="{}", primary=file.span(0, 1).label(""), help="")'


def run(*argv, **environment):
    return subprocess.run(
        [COMMAND, *map(str, argv)], capture_output=True, text=True, env=os.environ | environment
    )


def plugin_files(folder, body):
    return {
        f"{folder}/extra.py": PLUGIN.format(body=body),
        f"{folder}/extra-1.dist-info/entry_points.txt": "[ctxlint]\nextra = extra\n",
    }


def test_version():
    assert run("--version").stdout == f"ctxlint {__version__}\n"


def test_the_example_agent_has_its_five_faults():
    done = run("check", EXAMPLE, "--format", "json")
    found = {(f["rule"], Path(f["path"]).name) for f in json.loads(done.stdout)["findings"]}
    assert (done.returncode, done.stderr) == (1, "")
    assert found == {
        ("volatile-prefix", "wording.py"),
        ("unbounded-shell-output", "tools.py"),
        ("template-read", "SKILL.md"),
        ("hot-poll", "SKILL.md"),
        ("dead-config", "config.py"),
    }


def test_hash_seed_processes_and_cache_change_nothing():
    options = (["--no-cache"], ["--jobs=2"], [], ["--no-cache", "--jobs=3"])
    outputs = {
        run("check", EXAMPLE, *extra, PYTHONHASHSEED=str(seed)).stdout
        for seed, extra in enumerate(options)
    }
    assert len(outputs) == 1
    assert "volatile-prefix" in outputs.pop()


@pytest.mark.skipif("SARIF_SCHEMA" not in os.environ, reason=".ci/run fetches the schema")
def test_sarif_follows_the_official_schema(write):
    shutil.copytree(EXAMPLE, write({"a b é.py": "# ctxlint: ignore", "bad.py": b"\0"}) / "agent")
    document = json.loads(run("check", "--format", "sarif").stdout)
    [log] = document["runs"]
    assert any("codeFlows" in result for result in log["results"])
    assert log["invocations"][0]["toolExecutionNotifications"]
    schema = json.loads(Path(os.environ["SARIF_SCHEMA"]).read_text(encoding="utf-8-sig"))
    jsonschema.validate(document, schema)


def test_a_closed_pipe_ends_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([COMMAND, "check", EXAMPLE], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


def test_ctrl_c_ends_every_process_quietly(write):
    body = "import os, time; os.write(1, b'.'); time.sleep(600)"
    root = write({"a.md": "a", "b.md": "b", **plugin_files("../site", body)})
    with subprocess.Popen(
        [COMMAND, "check", "--jobs=2"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": str(root.parent / "site")},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        assert process.stdout.read(2) == b".."
        process.send_signal(signal.SIGINT)
        assert (process.communicate(timeout=60), process.returncode) == ((b"", b""), 130)


def test_a_long_run_shows_progress_on_a_terminal(write):
    root = write({"a.md": "a", **plugin_files("../site", "import time; time.sleep(1); return []")})
    ours, theirs = pty.openpty()
    environment = os.environ | {"PYTHONPATH": str(root.parent / "site"), "TERM": "xterm"}
    done = subprocess.run(
        [COMMAND, "check"], stdout=subprocess.PIPE, stderr=theirs, env=environment
    )
    os.close(theirs)
    drawn = b""
    with suppress(OSError), open(ours, "rb", buffering=0) as terminal:
        while chunk := terminal.read(4096):
            drawn += chunk
    assert (b"checking" in drawn, b"\x1b" in done.stdout) == (True, False)


def test_upgrading_a_plugin_drops_the_cache(write):
    for message in "old", "newer":
        root = write({"a.md": "a", **plugin_files("../site", REPORTS.format(message))})
        assert f"[extra]: {message}" in run("check", PYTHONPATH=str(root.parent / "site")).stdout


def test_the_checked_project_is_never_loaded(write):
    write({"msgspec.py": "raise SystemExit(9)", **plugin_files(".", REPORTS.format("loaded"))})
    done = subprocess.run(
        [sys.executable, "-m", "ctxlint", "check"], capture_output=True, text=True
    )
    assert (done.returncode, done.stderr, "no findings" in done.stdout) == (0, "", True)


def test_a_check_imports_no_library_that_it_does_not_need(write):
    write({"a.py": "x = 1\n"})
    log = run("check", "--no-cache", PYTHONPROFILEIMPORTTIME="1").stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "pluggy" in imported
    assert not imported & {"rich", "jinja2", "libcst", "pygls", "markdown_it", "pathspec", "shtab"}


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_bash_completes_a_rule():
    script = run("completion", "bash").stdout
    script += """
        COMP_WORDS=(ctxlint check --select volatile-p); COMP_CWORD=3
        COMP_LINE="${COMP_WORDS[*]}"; COMP_POINT=${#COMP_LINE}
        _shtab_ctxlint; echo "${COMPREPLY[@]}"
    """
    done = subprocess.run(["bash"], input=script, capture_output=True, text=True)
    assert done.stdout.split() == ["volatile-prefix"]
