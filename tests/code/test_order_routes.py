"""Orders that a later step erases or never sees, beside the same code where they arrive."""

import pytest

from ctxlint.api.testing import assert_marked, findings_in

RULE = "unstable-order"
LOOP = """
def answer(history, call, text):
    history.append({"role": "tool", "tool_call_id": call.id, "content": text})
"""
both = pytest.mark.parametrize("is_fault", [True, False])


def lines(files):
    return [finding.primary.span.line for finding in findings_in(files, RULE)]


@both
def test_a_loop_takes_no_order_from_inside_its_items(is_fault):
    source = f"""
GROUPS = [("files", set(FILE_TOOLS))]

def system_prompt():
    rows = []
    for label, names in GROUPS:
        rows.append(label + ", ".join({"names" if is_fault else "sorted(names)"}))
    return "Your tools: " + "; ".join(rows)
"""
    assert lines({"a.py": source}) == [2] * is_fault


def test_a_set_hides_the_order_in_which_it_was_filled():
    source = """
        def system_prompt(folder):
            kinds = set()  # fires
            for path in folder.iterdir():
                kinds.add(path.suffix)
            return "Kinds of file: " + ", ".join(kinds)
    """
    assert_marked({"a.py": source}, RULE)


@both
def test_an_inner_loop_that_only_searches(is_fault):
    source = f"""
def system_prompt(ranked, known):
    rows = []
    for name in ranked:
        for each in set(known):
            if each.name {"!=" if is_fault else "=="} name:
                rows.append(each.about)
    return "You know: " + ", ".join(rows)
"""
    assert lines({"a.py": source}) == [5] * is_fault


@both
def test_a_request_that_is_sent_once(is_fault):
    rest = "*history" if is_fault else '{"role": "user", "content": "Go."}'
    source = f"""
def pick(client, folder, history):
    text = "Choose among " + ", ".join(path.name for path in folder.iterdir())
    messages = [{{"role": "system", "content": text}}, {rest}]
    return client.chat.completions.create(model="m", messages=messages)
"""
    assert lines({"a.py": source}) == [3] * is_fault


@both
def test_a_listing_for_a_health_check(is_fault):
    source = f"""
async def fetch(session):
    return await session.list_tools()

async def {"connect" if is_fault else "check_health"}(session):
    return await fetch(session)
"""
    assert lines({"hub.py": source, "loop.py": LOOP}) == [3] * is_fault


@both
def test_a_method_whose_namesake_is_the_one_in_use(is_fault):
    source = f"""
class Remote:
    async def offered_tools(self):
        return await self.session.list_tools()

class Agent:
    def offered_tools(self):
        return []

    def start(self):
        return {"self.remote" if is_fault else "self"}.offered_tools()
"""
    assert lines({"hub.py": source, "loop.py": LOOP}) == [4] * is_fault


def test_the_record_of_a_run_is_no_request():
    source = """
        def report(log, model, messages, names):
            log(model=model, tools=list(set(names)), duration=3)
            log(model=model, tools=list(set(names)), messages=messages)  # fires
    """
    assert_marked({"a.py": source}, RULE)


@both
def test_servers_that_register_as_they_answer(is_fault):
    keep = "for (const tool of tools) registerTool(tool)" if is_fault else "return tools"
    source = f"""
async function connect(server) {{
  const {{ tools }} = await server.client.listTools();
  {keep};
}}
export async function start(servers) {{
  return await Promise.all(servers.map((server) => connect(server)));
}}
"""
    assert lines({"mcp.ts": source, "loop.py": LOOP}) == [3] + [7] * is_fault


@both
def test_servers_that_are_gathered(is_fault):
    start = "await gather(*(attach(s) for s in servers))" if is_fault else "await attach(servers)"
    source = f"""
async def attach(session):
    for tool in (await session.list_tools()).tools:
        REGISTRY.register(tool)

async def start(servers):
    {start}
"""
    assert lines({"mcp_hub.py": source, "loop.py": LOOP}) == [3] + [7] * is_fault


@both
def test_only_bun_leaves_a_folder_unsorted(is_fault):
    source = """
export function findSkills(root) {
  const entries = readdirSync(root);
  return entries.map((name) => read(join(root, name, "SKILL.md")));
}
export const skillsPrompt = (skills) => skills.join();
"""
    manifest = f'{{"scripts": {{"start": "{"bun run" if is_fault else "node"} main.ts"}}}}'
    files = {"skills.ts": source, "package.json": manifest, "loop.py": LOOP}
    assert lines(files) == [3] * is_fault


@both
def test_callbacks_that_fill_one_tool_set(is_fault):
    keep = "toolSet[server.name] = found" if is_fault else "return found"
    source = f"""
export async function collect(servers) {{
  const toolSet = {{}};
  await Promise.all(servers.map(async (server) => {{
    const found = await adapt(server);
    {keep};
  }}));
  return toolSet;
}}
"""
    assert lines({"mcp/hub.ts": source, "loop.py": LOOP}) == [4] * is_fault


@pytest.mark.parametrize("is_fault", [True, False])
def test_a_table_of_any_name_that_is_sorted_when_it_is_read(is_fault):
    source = f"""
class Servers:
    async def connect(self, session):
        for each in (await session.list_tools()).tools:
            self.by_name[each.name] = each

    def offered(self):
        return [self.by_name[name] for name in {"list" if is_fault else "sorted"}(self.by_name)]
"""
    assert lines({"mcp_servers.py": source, "loop.py": LOOP}) == [4] * is_fault


def test_tool_modules_that_a_helper_imports():
    source = """
import importlib

def load(path):
    return importlib.import_module(path.stem)

def find_tools(folder):
    for path in folder.glob("*.py"):
        load(path)
"""
    assert lines({"tools.py": source, "loop.py": LOOP}) == [8]


@pytest.mark.parametrize(
    ("sort", "expected"),
    [
        ("offered = sorted(tools)", []),
        ("extra = sorted(tools - known)", [3]),
        ("known.permissions.tools.sort()", [3]),
        ("note = ', '.join(sorted(tools))", [3]),
    ],
)
def test_a_sort_that_only_names_tools_mends_nothing(sort, expected):
    source = """
async def connect(transport, registry):
    registry.add(await transport.request("tools/list"))
"""
    other = f"def check(tools, known):\n    {sort}\n"
    assert lines({"mcp_link.py": source, "check.py": other, "loop.py": LOOP}) == expected


def test_a_method_that_only_stores_is_no_stub():
    source = """
class Macros:
    def register(self, macro):
        self.known[macro.name] = macro

    def read(self, folder):
        for path in folder.iterdir():
            self.register(path)

class Guides:
    def register(self, guide):
        self.known[guide.name.lower()] = guide

    def build_system_prompt(self):
        return ", ".join(self.known)
"""
    assert lines({"guides.py": source}) == []


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("return [offer(each) for each in (await session.list_tools()).tools]", [3]),
        ("return [each.name for each in (await session.list_tools()).tools]", []),
        ("found = await session.list_tools(); return len(found.tools)", []),
        ("session.list_tools()(answer_listing)", []),
    ],
)
def test_a_listing_that_makes_no_tools(body, expected):
    source = f"\nasync def connect(session):\n    {body}\n"
    assert lines({"mcp_link.py": source, "loop.py": LOOP}) == expected


@pytest.mark.parametrize(("items", "expected"), [('"a", "b"', [2]), ('"a"', [])])
def test_a_set_of_one_item(items, expected):
    source = f'def system_prompt():\n    return ", ".join(frozenset([{items}]))\n'
    assert lines({"p.py": source}) == expected


def test_a_sum_has_no_order():
    source = """
def system_prompt(folder):
    size = 0
    for path in folder.iterdir():
        size += len(path.read_text())
    return f"The notes hold {size} characters."
"""
    assert lines({"p.py": source}) == []


def test_plugins_that_are_no_tools():
    source = """
import importlib

def load(folder, commands):
    for path in folder.iterdir():
        importlib.import_module(path.stem).register(commands)
"""
    assert lines({"plugins.py": source, "loop.py": LOOP}) == []


def test_callbacks_that_register_tools_through_a_helper():
    source = """
export async function startAll(links) {
  await Promise.all(links.map(async (link) => {
    await link.start();
    registerToolsOf(link);
  }));
}
"""
    assert lines({"mcp/start.ts": source, "loop.py": LOOP}) == [3]
