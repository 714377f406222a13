"""Routes on which only a small part of a large value gets into a result."""

import pytest

from ctxlint.api.testing import findings_in


def is_shown(rule, text, path="tools.py"):
    return any(each.confidence.name != "LOW" for each in findings_in({path: text}, (rule,)))


@pytest.mark.parametrize(
    ("printed", "result", "fires"),
    [
        ("self.command", "str(run)", False),
        ("self.command", 'f"Started {run}"', False),
        ("self.command + self.output", "str(run)", True),
        ("dump(self)", "str(run)", True),
        ("self.describe()", "str(run)", True),
        ("self.command", "str([run])", True),
        ("self.command", 'f"Started {run!r}"', True),
        ("self.command", "str(asdict(run))", True),
    ],
)
def test_an_object_that_says_how_it_is_printed(printed, result, fires):
    text = f"""
import subprocess

@dataclass
class Run:
    command: str
    output: str

    def describe(self):
        return self.output

    def __str__(self):
        return {printed}

@tool
def start(command):
    run = Run(command=command, output=subprocess.check_output(command, shell=True))
    return {result}
"""
    assert is_shown("unbounded-shell-output", text) is fires


@pytest.mark.parametrize(
    ("test", "fires"),
    [("not text", False), ("len(lines) <= n", False), ("not n", True), ("len(lines) <= m", True)],
)
def test_a_helper_that_returns_early_with_little(test, fires):
    text = f"""
import subprocess

def ending(text, n, m):
    lines = text.split("\\n")
    if {test}:
        return text
    return "\\n".join(lines[-n:])

@tool
def start(command):
    return ending(subprocess.check_output(command, shell=True), 20, wanted())
"""
    assert is_shown("unbounded-shell-output", text) is fires


@pytest.mark.parametrize(
    ("target", "notice", "fires"),
    [
        ("saved", "lines.push(`The rest is in ${saved}`);", False),
        ("path.join(FOLDER, saved)", "lines.push(`The rest is in ${FOLDER}/${saved}`);", False),
        ("path.join(FOLDER, saved)", "console.log(saved);", True),
    ],
)
def test_a_result_that_names_the_file_with_the_rest(target, notice, fires):
    text = f"""
import {{ execSync }} from "node:child_process";
server.tool("bash", {{ command: z.string() }}, ({{ command }}) => {{
  const output = execSync(command);
  const saved = nextName();
  writeFileSync({target}, output);
  const lines = [output.slice(0, 4000)];
  {notice}
  return lines.join("\\n");
}});
"""
    assert is_shown("head-only-truncation", text, "tools.ts") is fires


@pytest.mark.parametrize(("key", "fires"), [("message", True), ("uptime", False)])
def test_a_record_under_the_key_system(key, fires):
    text = f"""
from datetime import datetime
def body(messages):
    system = {{"{key}": f"You help. It is {{datetime.now()}}"}}
    return {{"model": "m", "messages": messages, "system": system}}
"""
    assert is_shown("volatile-prefix", text) is fires
