"""Each excuse for a finding, beside the near twin that it must not cover."""

import pytest

from ctxlint.api.testing import findings_in

OUTPUT, HEAD_ONLY = "unbounded-shell-output", "head-only-truncation"
NO_TIMEOUT, WHOLE = "shell-without-timeout", "unbounded-tool-result"


def is_shown(rule, text, path="tools.py"):
    return any(each.confidence.name != "LOW" for each in findings_in({path: text}, (rule,)))


def shell(*lines):
    return "import subprocess\n@tool\ndef shell(command):\n    " + "\n    ".join(lines) + "\n"


@pytest.mark.parametrize(
    ("schema", "fires"),
    [
        ("{ timeout: z.number().min(1) }", False),
        ("{ timeout: z.number().optional() }", True),
        ("z.object({ timeout: z.number() }).partial()", True),
        ('{ properties: { timeout: { type: "number" } }, required: ["timeout"] }', False),
        ('{ properties: { timeout: { type: "number" } }, required: ["command"] }', True),
    ],
)
def test_a_timeout_that_the_model_must_give(schema, fires):
    text = f"""
import {{ spawn }} from "node:child_process";
server.tool("bash", {schema}, (args) => start(args.command, args.timeout));
function start(command, timeout) {{
  return new Promise((resolve) => {{
    const job = spawn("bash", ["-c", command]);
    if (timeout > 0) setTimeout(() => job.kill(), timeout);
    job.stdout.on("data", (chunk) => resolve(chunk));
  }});
}}
"""
    assert is_shown(NO_TIMEOUT, text, "tools.ts") is fires


@pytest.mark.parametrize(("target", "fires"), [("STDOUT", False), ("PIPE", True)])
def test_errors_that_go_into_the_output(target, fires):
    text = shell(
        "try:",
        f"    out = subprocess.check_output(command, shell=True, stderr=subprocess.{target})",
        "    return out[-8000:]",
        "except subprocess.CalledProcessError as error:",
        "    return f'{error.output[-8000:]} {error.stderr}'",
    )
    assert is_shown(OUTPUT, text) is fires


@pytest.mark.parametrize(
    ("path", "notice", "fires"),
    [
        ("LOG", "f'See {LOG}'", False),
        ("Path('run.log')", "'See run.log'", False),
        ("LOG", "'(cut)'", True),
    ],
)
def test_a_file_with_the_whole_output_helps_only_if_it_is_named(path, notice, fires):
    text = shell(
        "output = subprocess.check_output(command, shell=True)",
        f"{path}.write_text(output)",
        f"return output[:4000] + {notice}",
    )
    assert is_shown(HEAD_ONLY, text) is fires


@pytest.mark.parametrize(("value", "fires"), [("limit", False), ("None", True)])
def test_a_limit_that_no_owner_can_set(value, fires):
    text = f"""
class Files:
    def __init__(self, limit=None):
        self.limit = {value}

    @tool
    def read_file(self, path, limit=None):
        most = limit or self.limit
        rows = open(path).readlines()
        return rows[:most] if most else rows
"""
    assert is_shown(WHOLE, text) is fires


@pytest.mark.parametrize(("result", "fires"), [("index.take(body)", False), ("body", True)])
def test_a_tool_that_is_named_for_storing(result, fires):
    text = f"""
import requests
@tool
def ingest_url(url):
    body = requests.get(url).text
    return {result}
"""
    assert is_shown(WHOLE, text) is fires


@pytest.mark.parametrize(
    ("path", "taken", "fires"),
    [
        ("background.py", "job.stdout.readline()", False),
        ("jobs.py", "job.stdout.readline()", True),
        ("background.py", "job.communicate()[0]", True),
    ],
)
def test_a_module_for_background_jobs(path, taken, fires):
    text = shell(
        "job = subprocess.Popen(command, shell=True, stdout=subprocess.PIPE)", f"return {taken}"
    )
    assert is_shown(NO_TIMEOUT, text, path) is fires
