"""Results that only seem unbounded, since a user, a flag or a format settles their size."""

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


TOOLKIT = """
    from langchain.tools import tool
    class Tables:
        @tool
        def read_file(self, path, row_limit=None):
            most = {most}
            rows = open(path).readlines()  {mark}
            return rows[:most] if most else rows
"""


def test_a_limit_whose_default_the_owner_of_a_toolkit_sets():
    for most, mark in ("row_limit", "# fires"), ("row_limit or self.row_limit", ""):
        assert_marked({"a.py": TOOLKIT.format(most=most, mark=mark)}, "unbounded-tool-result")


READER = """
    from langchain.tools import tool
    @tool
    def load(path):
        data = open(path, "rb").read()  {mark}
        return {result}
"""


def test_an_attached_document_cannot_be_cut():
    block = '{"document": {"source": {"bytes": data}}}'
    for result, mark in ('{"text": data}', "# fires"), (block, ""):
        assert_marked({"a.py": READER.format(result=result, mark=mark)}, "unbounded-tool-result")


def test_a_second_try_at_a_module_counts_only_if_it_is_imported():
    loud, quiet = (READER.format(result="data", mark=mark) for mark in ("# fires", ""))
    for name in "files", ".files", "工具.read":
        assert_marked({f"{name}_fixed.py": quiet, f"{name}.py": ""}, "unbounded-tool-result")
        assert_marked({f"{name}_copy.py": loud}, "unbounded-tool-result")
    imported = {"files_fixed.py": loud, "files.py": "", "a.py": "import files_fixed"}
    assert_marked(imported, "unbounded-tool-result")


DIFFER = """
    import subprocess
    from langchain.tools import tool
    @tool
    def compare(base):
        return subprocess.check_output(["git", "diff", "{flag}", base])  {mark}
"""


def test_a_diff_that_only_counts_is_short():
    for flag, mark in ("--patch", "# fires"), ("--shortstat", ""), ("--name-status", ""):
        assert_marked({"a.py": DIFFER.format(flag=flag, mark=mark)}, "unbounded-shell-output")
