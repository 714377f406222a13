"""Clients that ask an MCP server for whichever tool the model names."""

import pytest

from ctxlint.api.testing import assert_marked

RULE = "unbounded-tool-result"
MODEL = {"app/model.py": "import openai\n"}
FIRES = "  # fires"
WRITTEN_OUT = """
class Server:
    async def ask(self, tool, arguments):
        request = {"method": "tools/call", "params": {"name": NAME, "arguments": arguments}}
        answer = await self.pipe.send(request)MARK
        return "".join(part["text"] for part in answer["content"])CUT
"""


@pytest.mark.parametrize(
    ("name", "cut", "mark"),
    [
        ("tool", "", FIRES),
        ("tool", "[:20_000]", ""),
        ('"weather"', "", ""),
        ('f"hooks.{tool}"', "", ""),
    ],
)
def test_a_request_that_is_written_out(name, cut, mark):
    text = WRITTEN_OUT.replace("NAME", name).replace("CUT", cut).replace("MARK", mark)
    assert_marked({"app/mcp.py": text, **MODEL}, RULE)


@pytest.mark.parametrize(("name", "mark"), [("tool", "  // fires"), ('"weather"', "")])
def test_a_request_that_a_script_posts(name, mark):
    text = f"""
    export async function ask(url, tool, input) {{
      const request = {{ method: "tools/call", params: {{ name: {name}, arguments: input }} }};
      const answer = await post(url, request);{mark}
      return answer.result.content;
    }}
    """
    assert_marked({"app/mcp.ts": text, **MODEL}, RULE)


@pytest.mark.parametrize(
    ("result", "mark"),
    [("remote.forward(name, args)", FIRES), ("shorten(remote.forward(name, args))", "")],
)
def test_a_dispatchers_cut_counts_only_for_the_result_that_it_is_given(result, mark):
    files = {
        "app/remote.py": f"""
            def forward(name, args):
                return SESSION.call_tool(name, args){mark}
            """,
        "app/router.py": f"""
            from app import remote

            def shorten(text):
                return text[:9000]

            def route(name, args):
                if name in NOTES:
                    return shorten(NOTES[name])
                return {result}
            """,
    }
    assert_marked({**files, **MODEL}, RULE)


def test_a_client_that_the_project_only_declares():
    text = """
    class Client(Protocol):
        async def call_tool(self, name, arguments): ...

    def adopt(client: Client, listed):
        async def invoke(arguments):
            return await client.call_tool(listed.name, arguments)  # fires

        return Tool(name=listed.name, description=listed.description, handler=invoke)
    """
    assert_marked({"app/mcp.py": text, **MODEL}, RULE)


@pytest.mark.parametrize(("use", "mark"), [("return answer", FIRES), ("print(answer)", "")])
def test_a_client_that_also_prints(use, mark):
    text = f"""
    async def forward(session, name, arguments):
        print("calling", name)
        answer = await session.call_tool(name, arguments){mark}
        {use}
    """
    assert_marked({"app/remote.py": text, **MODEL}, RULE)


@pytest.mark.parametrize(("subject", "mark"), [("OUTPUT", ""), ("PROMPT", FIRES)])
def test_a_limit_on_mcp_results_in_another_module(subject, mark):
    files = {
        "app/remote.py": f"""
            def forward(name, args):
                return SESSION.call_tool(name, args){mark}
            """,
        "app/sizes.py": f"""
            DEFAULT_MAX_MCP_{subject}_TOKENS = 20_000

            def fits(tokens):
                return tokens <= DEFAULT_MAX_MCP_{subject}_TOKENS
            """,
    }
    assert_marked({**files, **MODEL}, RULE)
