import pytest

from ctxlint.api.testing import findings_in

AGENT = """
import openai
from mcp import ClientSession

class Agent:
    async def connect(self, session: ClientSession):
        self.tools = (await session.list_tools()).tools

    def answer(self, messages){annotation}:
        tools = {tools}
        reply = openai.OpenAI().chat.completions.create(
            model="gpt-5", messages=messages, tools=[describe(tool) for tool in tools]
        )
        return self.run(reply.choices[0].message.tool_calls)
"""


@pytest.mark.parametrize("annotation", ["", " -> str"])
@pytest.mark.parametrize(
    ("tools", "count"), [("sorted(self.tools, key=name)", 0), ("self.tools", 1)]
)
def test_a_sort_counts_in_a_function_that_sends_the_tools(annotation, tools, count):
    files = {"agent.py": AGENT.format(annotation=annotation, tools=tools)}
    assert len(findings_in(files, "unstable-order")) == count
