"""Tools and loops of a framework, whose users supply a part of the route."""

from ctxlint.api.testing import assert_marked


def test_a_handler_beside_a_function_specification():
    source = """
        import fs from "fs";
        export const show = declare({
          type: "function",
          function: { name: "show", description: "Give a file", parameters: {} },
          handler: async (args) => {
            return fs.readFileSync(args.path, "utf-8"); // fires
          },
        });
    """
    assert_marked({"show.js": source}, "unbounded-tool-result")


SHELL_AGENT = """
    export class {name} extends Agent {{
      build() {{
        return [{{
          name: "shell_exec",
          description: "Run a command in a shell",
          parameters: {{}},
          execute: async (args) => {{
            return await this.shell_exec(args.command); {mark}
          }},
        }}];
      }}
    }}
"""


def test_a_method_that_a_base_class_leaves_to_its_users():
    for name, mark in ("RemoteAgent", "// fires"), ("BaseShellAgent", ""):
        source = SHELL_AGENT.format(name=name, mark=mark)
        assert_marked({"agent.js": source}, "unbounded-shell-output")


BRIDGE = """
    import OpenAI from "openai";
    export async function relay({holder}, call) {{
      const result = await {holder}.callTool({{ name: call.name, arguments: call.args }}); {mark}
      bus.emit("result", result);
    }}
    export const ask = (messages) => new OpenAI().chat.completions.create({{ model, messages }});
"""


def test_a_callback_among_a_callers_options_is_no_mcp_client():
    for holder, mark in ("client", "// fires"), ("options", ""):
        assert_marked({"loop.js": BRIDGE.format(holder=holder, mark=mark)}, "unbounded-tool-result")


def test_a_limit_on_the_tokens_of_a_run_caps_no_result():
    tools = """
        from langchain.tools import tool
        @tool
        def read_file(path):
            return open(path).read()  # fires
    """
    loop = """
        def run(llm, context, messages):
            max_context, usage = 90_000, Usage()
            for _ in range(20):
                reply = llm.chat(messages=messages, tools=T)
                usage.total_tokens += reply.usage.total_tokens
                if usage.total_tokens >= max_context:
                    return None
                for call in reply.tool_calls:
                    parts = []
                    parts.append(context.execute_tool(call.name, call.arguments))
                    text = "".join(parts)
                    messages.append(Message(role="tool", content=text, tool_call_id=call.id))
    """
    assert_marked({"tools.py": tools, "loop.py": loop}, "unbounded-tool-result")
