import pytest

from ctxlint.api.testing import assert_marked

RULE = "unstable-order"
LOOP = """
    def answer(history, call, text):
        history.append({"role": "tool", "tool_call_id": call.id, "content": text})
"""
LISTINGS = {
    "plugins.py": """
        import importlib
        import os

        def load(folder, tools):
            for name in os.listdir(folder):  # fires
                importlib.import_module(name[:-3]).register(tools)
    """,
    "connect.py": """
        class Hub:
            async def connect(self, session):
                found = await session.list_tools()  # fires
                print("connected")
                self.offered = found.tools
    """,
    "wire.js": """
        export class Wire {
          async start() {
            const reply = await this.send({ jsonrpc: "2.0", method: "tools/list" });  // fires
            this.tools = reply.result.tools;
          }
        }
    """,
    "two_calls.py": """
        class Pipe:
            def start(self):
                request = {"jsonrpc": "2.0", "method": "tools/list"}  # fires
                self._send(request)
                self.tools = self._receive()["tools"]
    """,
    "mcp.py": """
        class Remote:
            def list_tools(self):
                return self.http.get("/tools").json()

        def attach(client: Remote, hub):
            for each in client.list_tools():  # fires
                hub.add(each)
    """,
}


@pytest.mark.parametrize("name", LISTINGS)
def test_a_listing_in_an_agent_that_never_sorts(name):
    assert_marked({name: LISTINGS[name], "loop.py": LOOP}, RULE)


@pytest.mark.parametrize("name", LISTINGS)
def test_a_sort_of_the_tools_clears_it(name):
    hub = "def schemas(hub):\n    return sorted(hub.tools, key=str)\n"
    source = LISTINGS[name].replace("# fires", "").replace("// fires", "")
    assert_marked({name: source, "loop.py": LOOP, "hub.py": hub}, RULE)


@pytest.mark.parametrize(
    "other",
    [
        "def show(hub):\n    print(sorted(hub.tools))\n",
        "def names(hub):\n    return sorted(hub.tools)\n",
        "def latest(sessions):\n    sessions.sort(key=str)\n",
    ],
)
def test_another_sort_does_not(other):
    assert_marked({"connect.py": LISTINGS["connect.py"], "loop.py": LOOP, "ui.py": other}, RULE)


@pytest.mark.parametrize("is_offered", [True, False])
def test_skills_count_if_the_model_is_offered_them(is_offered):
    source = f"""
        def discover(folder, shelf):
            for path in folder.rglob("SKILL.md"):  {"# fires" * is_offered}
                shelf.put(path)
    """
    offer = 'OPENING = "<available_skills>"' * is_offered
    assert_marked({"shelf.py": source, "loop.py": LOOP, "words.py": offer}, RULE)


@pytest.mark.parametrize(
    ("imported", "search"),
    [
        ('search from "fast-glob"', 'search("*.md")'),
        ('search from "fast-glob"', 'search.async("*.md")'),
        ('{ globSync } from "glob"', 'globSync("*.md")'),
        ('{ globbySync } from "globby"', 'globbySync("*.md")'),
        ('{ globSync } from "tinyglobby"', 'globSync("*.md")'),
        ('{ Glob } from "bun"', 'Array.from(new Glob("*.md").scanSync())'),
    ],
)
def test_a_glob_library(imported, search):
    source = f"""
        import {imported};
        export async function buildSystemPrompt() {{
          const guides = await {search};  // fires
          return `Guides: ${{guides.join(", ")}}`;
        }}
    """
    assert_marked({"prompt.js": source}, RULE)


def test_the_tools_of_an_adapter():
    source = """
        from langchain.agents import create_agent
        from langchain_mcp_adapters.client import MultiServerMCPClient

        async def make(servers):
            tools = await MultiServerMCPClient(servers).get_tools()  # fires
            return create_agent("m", tools)
    """
    assert_marked({"make.py": source}, RULE)


def test_a_difference_of_keys_is_a_set():
    source = """
        def ask(client, messages, banned):
            names = TABLE.keys() - banned  # fires
            tools = [TABLE[name] for name in names]
            return client.chat.completions.create(model="m", messages=messages, tools=tools)
    """
    assert_marked({"ask.py": source}, RULE)


def test_a_registry_is_no_server():
    source = "def offer(registry):\n    return registry.list_tools()\n"
    assert_marked({"offer.py": source, "loop.py": LOOP}, RULE)


def test_a_set_of_flags_in_a_record():
    source = """
        SPECS = [Spec("read", frozenset({"files", "net"}))]

        def ask(client, messages):
            return client.chat.completions.create(model="m", messages=messages, tools=SPECS)
    """
    assert_marked({"ask.py": source}, RULE)


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("count.py", "async def greet(server):\n    print(len(await server.list_tools()))\n"),
        ("page.ts", "export const fill = () => window.api.listTools().then(setTools);\n"),
        (
            "spare.py",
            "class Hub:\n    def all_tools(self):\n        return self.session.list_tools()\n",
        ),
    ],
)
def test_a_listing_that_reaches_no_request(name, source):
    assert_marked({name: source, "loop.py": LOOP}, RULE)
