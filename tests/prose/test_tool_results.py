import pytest

from ctxlint.api.testing import findings_in

SERVER = """server.tool("bake_state", "Ask after a bake.", {id: z.string()}, async ({id}) => {
  return {content: [{type: "text", text: `Oven ${id}.\n\nTEXT`}]};
});
"""
TOOL = """from langchain_core.tools import tool

@tool
def bake_state(oven: str) -> str:
    return f"Oven {oven}. TEXT"
"""
CHECK_AGAIN = "Check again in 45 seconds."


def rules_in(path, source, text):
    findings = findings_in({path: source.replace("TEXT", text)}, ["foreground-poll", "hot-poll"])
    return [finding.rule for finding in findings]


@pytest.mark.parametrize(("path", "source"), [("server.ts", SERVER), ("ovens.py", TOOL)])
def test_a_result_that_asks_for_another_check_is_a_poll(path, source):
    assert rules_in(path, source, CHECK_AGAIN) == ["foreground-poll"]
    assert rules_in(path, source, "Rate limited. Call again in 45 seconds.") == []


def test_what_a_plain_function_returns_is_not_a_prompt():
    assert rules_in("ovens.py", TOOL.replace("@tool\n", ""), CHECK_AGAIN) == []
