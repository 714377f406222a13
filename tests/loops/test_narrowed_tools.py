"""Tool lists that a message narrows indirectly, or that a setter or a second request replaces."""

import pytest

from ctxlint.api.testing import assert_marked

CASES = {
    "router.ts": """
        export async function answer(history: Message[]) {
          const lastUserText = history[history.length - 1].content;
          const verdict = await router.ask(lastUserText);
          const names = verdict.split(",");
          const tools = ALL.filter((tool) => names.includes(tool.name)); // fires
          return llm.chat({ model, messages: history, tools });
        }
    """,
    "small_talk.py": """
        def answer(llm, history, user_message):
            is_greeting = len(user_message) < 12
            wanted = not is_greeting
            offered = wanted and bool(ALL)
            tools = ALL if offered else []  # fires
            return llm.chat(messages=history, tools=tools)
    """,
    "by_setting.py": """
        def answer(llm, history, user_message, settings):
            tools = [tool for tool in ALL if tool.name in settings.allowed]
            return llm.chat(messages=[*history, user_message], tools=tools)
    """,
    "setter.py": """
        class Planner:
            def __init__(self, engine, plan_tools):
                self.engine = engine
                self.engine.set_tools(plan_tools)
            def enter(self):
                self.engine.set_tools(PLAN_TOOLS)  # fires
    """,
    "set_up_once.py": """
        class Team:
            def build(self):
                self.planner.set_tools(self.plan_tools)
    """,
    "by_sender.py": """
        def answer(llm, history, user_message):
            tools = [tool for tool in ALL if tool.guild == user_message.guild.id]
            return llm.chat(messages=history, tools=tools)
    """,
    "streamed.py": """
        async def answer(self, session):
            reply = await self.llm.complete(messages=session.messages, tools=self.tools)
            for call in reply.tool_calls:
                session.messages.append({"tool_call_id": call.id, "content": run(call)})
            return self.llm.stream(messages=session.messages)  # fires
    """,
}


@pytest.mark.parametrize("path", CASES)
def test_shapes(path):
    assert_marked({path: CASES[path]}, "tool-churn")
