import pytest

from ctxlint.api.testing import assert_marked, findings_in

RULE = "unstable-order"
LOADER = """
    class Loader:
        def load(self, root):
            for folder in root.iterdir():{mark}
                self.found[folder.name] = folder.read_text()
    """
PROMPT = """
    from loader import Loader

    def build_system_prompt(loader: Loader):
        return "".join(f"- {{name}}: {{text}}" for name, text in {listing})
    """


def test_directory_order_survives_a_mapping_and_a_file():
    prompt = PROMPT.format(listing="loader.found.items()")
    assert_marked({"loader.py": LOADER.format(mark="  # fires"), "prompt.py": prompt}, RULE)


def test_sorting_in_another_file_is_clean():
    prompt = PROMPT.format(listing="sorted(loader.found.items())")
    assert_marked({"loader.py": LOADER.format(mark=""), "prompt.py": prompt}, RULE)


def test_a_lookup_has_no_order():
    prompt = PROMPT.format(listing="[('one', loader.found['one'])]")
    assert_marked({"loader.py": LOADER.format(mark=""), "prompt.py": prompt}, RULE)


def test_sets_and_sorting_in_place():
    text = """
        def ask(model, log, kit, banned):
            model.chat(messages=log, tools=[t.schema for t in set(kit)])  # fires
            model.chat(messages=log, tools=[t.schema for t in kit if t not in set(banned)])
            listed = list(set(kit))
            listed.sort()
            model.chat(messages=log, tools=listed)
        """
    assert_marked({"agent.py": text}, RULE)


def test_tools_registered_in_a_server_s_order():
    text = """
        class Registry:
            def register(self, tool):
                self.known[tool.name] = tool

            def get_definitions(self):
                return [tool.schema for tool in self.known.values()]

        async def connect(session, registry: Registry):
            listing = await session.list_tools()  # fires
            for tool in listing.tools:
                registry.register(tool)
        """
    assert_marked({"agent.py": text}, RULE)


def test_completion_order_but_not_a_javascript_set():
    text = """
        export async function ask(model, messages, hosts, names) {
          const tools = [];
          await Promise.all(hosts.map(async (host) => { tools.push(await load(host)); })); // fires
          await model.chat({ messages, tools });
          await model.chat({ messages, tools: await Promise.all(hosts.map(load)) });
          await model.chat({ messages, tools: [...new Set(names)] });
        }
        """
    assert_marked({"agent.js": text}, RULE)


@pytest.mark.parametrize(("callee", "count"), [("rpc", 1), ("literal", 0)])
def test_a_schema_that_names_a_protocol_method_sends_nothing(callee, count):
    text = f"""
        import OpenAI from "openai";
        const version = {{ jsonrpc: "2.0" }};
        export async function offered() {{
          return {callee}("tools/list");
        }}
        export const answer = (content) => ({{ role: "tool", content }});
        """
    assert len(findings_in({"client.js": text}, RULE)) == count


@pytest.mark.parametrize(("what", "count"), [("tool_calls", 1), ("tools", 0)])
def test_sorting_the_calls_of_a_reply_does_not_sort_the_tools(what, count):
    text = f"""
        async def offered(session):
            return await session.list_tools()

        def answer({what}):
            return {{"role": "tool", "content": str(sorted({what}))}}
        """
    assert len(findings_in({"client.py": text}, RULE)) == count
