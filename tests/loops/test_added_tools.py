"""Tool lists that are read for each request, where the model can add tools or switch its mode."""

import pytest

from ctxlint.api.testing import assert_marked

RULE = "tool-churn"
USERS = {
    "loop.py": """
        class Agent:
            def run(self, messages):
                for _ in range(20):
                    reply = self.llm.chat(messages, tools=self.registry.definitions)  # mark
                    for call in reply.tool_calls:
                        messages.append(run_tool(call))
    """,
    "loop.ts": """
        export async function run(app, messages) {
          for (let step = 0; step < 20; step++) {
            const reply = await app.llm.chat({ tools: app.registry.schemas, messages }); // mark
            for (const call of reply.toolCalls) messages.push(await runTool(call));
          }
        }
    """,
    "hook.py": """
        class Refresh(AgentMiddleware):
            def wrap_model_call(self, request, handler):
                tools = self.shelf.list_tools()  # mark
                return handler(request.override(tools=tools))
    """,
}


def marked(source, is_fault):
    return source.replace(" mark\n", " fires\n" if is_fault else "\n")


@pytest.mark.parametrize("path", USERS)
@pytest.mark.parametrize(
    ("other", "is_fault"),
    [
        ('class Connect(Tool):\n    name = "connect_mcp_server"', True),
        ('SCHEMA = {"name": "create_tool"}', True),
        ('__all__ = ["create_tool"]', False),
    ],
)
def test_a_tool_that_adds_tools(path, other, is_fault):
    assert_marked({path: marked(USERS[path], is_fault), "extras.py": other}, RULE)


@pytest.mark.parametrize("is_fault", [True, False])
def test_a_model_that_is_bound_by_a_mode_in_the_state(is_fault):
    source = """
        def model_for(plan_mode):
            if plan_mode:
                return llm.bind_tools(READERS)  # mark
            return llm.bind_tools(EVERYTHING)
    """
    switch = 'def enter(update):\n    update["plan_mode"] = True' * is_fault
    assert_marked({"graph.py": marked(source, is_fault), "nodes.py": switch}, RULE)
