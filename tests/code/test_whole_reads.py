"""Results that seem to have a bound, and have none on a plain call."""

from textwrap import indent

import pytest

from ctxlint.api import Confidence
from ctxlint.api.testing import findings_in

RULE = "unbounded-tool-result"
MODEL = {"app/model.py": "import openai\n"}
READER = (
    "import os\nfrom agents import function_tool\n\n@function_tool\ndef NAME(path, stop=None):\n"
)
SCRIPT = """
import fs from "fs";
import { tool } from "ai";
const attempt = (work) => ({ value: work() });
export const show = tool({
  description: "Show it",
  inputSchema: {},
  execute: async ({ path, limit, endLine }) => {
    const lines = attempt(() => fs.readFileSync(path, "utf8")).value.split("\\n");
    return RESULT.join("\\n");
  },
});
"""


def reader(body, name="show"):
    return READER.replace("NAME", name) + indent(body, "    ") + "\n"


def shown(files):
    found = findings_in({**files, **MODEL}, (RULE,))
    return [each.confidence for each in found if each.confidence is not Confidence.LOW]


@pytest.mark.parametrize(
    ("body", "fires"),
    [
        ("return os.fdopen(os.open(path, os.O_RDONLY)).read()", True),
        ("return os.fdopen(os.open(path, os.O_RDONLY)).read(9000)", False),
        ("return open(path).readlines()[:stop]", True),
        ("lines = open(path).readlines()\nreturn lines[: int(stop or len(lines))]", True),
        ("lines = open(path).readlines()\nreturn lines[: int(stop or 200)]", False),
        ("return [line[:500] for line in open(path).readlines()]", True),
        ("return [line[:500] for line in open(path).readlines()[:200]]", False),
    ],
)
def test_a_read_in_python(body, fires):
    assert bool(shown({"app/show.py": reader(body)})) is fires


@pytest.mark.parametrize(
    ("result", "fires"),
    [
        ("lines", True),
        ("lines.slice(0, endLine)", True),
        ("lines.slice(0, limit ?? Infinity)", True),
        ("lines.slice(0, limit ?? 200)", False),
        ("lines.map((line) => line.slice(0, 500))", True),
        ("lines.slice(0, 200).map((line) => line.slice(0, 500))", False),
    ],
)
def test_a_read_in_a_callback(result, fires):
    assert bool(shown({"app/show.ts": SCRIPT.replace("RESULT", result)})) is fires


@pytest.mark.parametrize(("given", "fires"), [("path", True), ("size", False)])
def test_a_path_is_no_size(given, fires):
    assert bool(shown({"app/a.py": reader(f"return DISK.read({given})", "read_file")})) is fires


@pytest.mark.parametrize(
    ("name", "expected"), [("load_text_file", [Confidence.MEDIUM]), ("load_profile", [])]
)
def test_a_guessed_tool_has_medium_confidence(name, expected):
    text = f'def {name}(path):\n    """Give the text."""\n    return open(path).read()\n'
    assert shown({"app/tools/disk.py": text}) == expected


@pytest.mark.parametrize(("name", "fires"), [("tool_list", True), ("step_list", False)])
def test_a_list_of_tools(name, fires):
    text = f"def show(path):\n    return open(path).read()\n\n{name} = [show]\n"
    assert bool(shown({"app/a.py": text})) is fires


@pytest.mark.parametrize(("name", "fires"), [('entry.get("name", "?")', True), ('"news"', False)])
def test_a_default_does_not_fix_the_tool_of_a_server(name, fires):
    text = f"def bind(session, entry):\n    return lambda given: session.call_tool({name}, given)\n"
    assert bool(shown({"app/mcp.py": text})) is fires


@pytest.mark.parametrize(("caller", "fires"), [("compact", True), ("prepare", False)])
def test_a_cut_that_only_compaction_makes(caller, fires):
    text = f"""
    def squeeze(history):
        for message in history:
            if not message.tool_calls:
                message.content = message.content[:3000]

    def {caller}(history):
        squeeze(history)
    """
    files = {"app/show.py": reader("return open(path).read()"), "app/loop.py": text}
    assert bool(shown(files)) is fires


@pytest.mark.parametrize(("user", "fires"), [("run_bash", True), ("finish", False)])
def test_a_general_name_for_one_tools_limit(user, fires):
    files = {
        "app/show.py": reader("return open(path).read()"),
        "app/limits.py": "MAX_TOOL_RESULT_CHARS = 9000\n",
        "app/tools/other.py": f"""
            from app.limits import MAX_TOOL_RESULT_CHARS

            def {user}(text):
                return text[:MAX_TOOL_RESULT_CHARS]
            """,
    }
    assert bool(shown(files)) is fires


@pytest.mark.parametrize(("label", "fires"), [("view", True), ("insert", False)])
def test_an_editor_that_also_shows(label, fires):
    body = f"if stop == '{label}':\n    return open(path).read()\nreturn 'done'"
    assert bool(shown({"app/a.py": reader(body, "text_editor")})) is fires


@pytest.mark.parametrize(("name", "fires"), [("details", True), ("tail", False)])
def test_a_name_that_only_holds_the_word_tail(name, fires):
    assert bool(shown({"app/a.py": reader("return open(path).read()", name)})) is fires


@pytest.mark.parametrize(
    ("source", "added", "fires"),
    [("path", "open(each).read()", True), ("open(path).readlines()", "each", False)],
)
def test_a_choice_among_files_or_among_lines(source, added, fires):
    body = f"out = []\nfor each in {source}:\n    if each:\n        out.append({added})\nreturn out"
    assert bool(shown({"app/a.py": reader(body)})) is fires
