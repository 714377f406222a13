"""A fault is found however the function around it is laid out."""

import pytest

from ctxlint.api.testing import assert_marked

SCRIPT_BODY = """
  const system = `You sort mail.
Rules:
}
- Quote \\`names\\` as they are.`;
  notify(desk, {
    busy: true,
  });
  const tools = selectTools(question); // fires
  return llm.chat({ model, system, messages: history, tools });
"""


@pytest.mark.parametrize(
    ("head", "tail"),
    [
        ("export async function answer(history, question) {", "}"),
        ("function answer(history: Message[], question: string): Reply\n{", "}"),
        ("function answer<T>(\n  history: T[],\n  question: string,\n) {", "}"),
        ("const answer = (\n  history,\n  question,\n) => {", "};"),
        ("const desk = {\nanswer: (history, question) => {", "}};"),
        ("class Desk {\n answer(history, question)\n {", " }\n}"),
    ],
)
def test_a_script_function_goes_on_after_a_prompt_at_the_margin(head, tail):
    assert_marked({"desk.ts": head + SCRIPT_BODY + tail + "\n"}, "tool-churn")


@pytest.mark.parametrize("quotes", ['"""', "'''"])
def test_a_python_function_goes_on_after_a_prompt_at_the_margin(quotes):
    source = f"""def answer(llm, history, question):
    system = {quotes}You sort mail.
Rules:
def is short for default.{quotes}
    tools = select_tools(question)  # fires
    return llm.chat(system=system, messages=history, tools=tools)
"""
    assert_marked({"desk.py": source}, "tool-churn")
