"""Code that looks as if its order were settled, beside the same code where it is."""

import pytest

from ctxlint.api.testing import findings_in

LOOP = """
def answer(history, call, text):
    history.append({"role": "tool", "tool_call_id": call.id, "content": text})
"""


def lines(files):
    return [finding.primary.span.line for finding in findings_in(files, "unstable-order")]


@pytest.mark.parametrize("made", ['set(["search"])', '{"search"}'])
@pytest.mark.parametrize(
    ("then", "expected"),
    [("names.add(more)", [3]), ("names.update(more)", [3]), ("names |= more", [3]), ("pass", [])],
)
def test_a_set_of_one_item_that_grows(made, then, expected):
    source = f"""
def system_prompt(more):
    names = {made}
    {then}
    return "Skills: " + ", ".join(names)
"""
    assert lines({"p.py": source}) == expected


@pytest.mark.parametrize(("then", "expected"), [("self.names.add(name)", [4]), ("pass", [])])
def test_a_field_of_one_item_that_grows(then, expected):
    source = f"""
class Guide:
    def __init__(self):
        self.names = set(["search"])
    def learn(self, name):
        {then}
    def system_prompt(self):
        return "Skills: " + ", ".join(self.names)
"""
    assert lines({"p.py": source}) == expected


@pytest.mark.parametrize(
    ("test", "expected"), [("path.name in wanted[topic]", [5]), ("path.name == topic", [])]
)
def test_a_filter_keeps_the_order_that_a_search_drops(test, expected):
    source = f"""
def system_prompt(folder, topics, wanted):
    text = "Notes:"
    for topic in topics:
        for path in folder.iterdir():
            if {test}:
                text += path.read_text()
    return text
"""
    assert lines({"p.py": source}) == expected


@pytest.mark.parametrize(("start", "added", "expected"), [("0", "1", []), ('""', "path.name", [4])])
def test_a_count_has_no_order(start, added, expected):
    source = f"""
def system_prompt(folder):
    seen = {start}
    for path in folder.iterdir():
        seen += {added}
    return f"Files: {{seen}}"
"""
    assert lines({"p.py": source}) == expected


@pytest.mark.parametrize(
    ("reader", "expected"), [("getToolDefinitions", []), ("getServers", [3]), ("showTools", [3])]
)
def test_a_registry_that_is_sorted_when_it_is_read(reader, expected):
    source = f"""
export async function openAll(links) {{
  await Promise.all(links.map(async (link) => {{
    await link.open();
    registerTools(link);
  }}));
}}
export function {reader}() {{
  return [...known.values()].sort((a, b) => a.name.localeCompare(b.name));
}}
"""
    assert lines({"mcp/open.ts": source, "loop.py": LOOP}) == expected


def test_a_listing_that_is_read_very_often():
    reads = "    items = found.tools\n" * 500 + "    count = len(items)\n" * 500
    source = f"async def connect(session):\n    found = await session.list_tools()\n{reads}"
    assert lines({"mcp_link.py": source + "    return count + 1\n", "loop.py": LOOP}) == []


@pytest.mark.parametrize(
    ("other", "expected"), [(LOOP, [2]), ("# Result of the login\nLogin = dict\n", [])]
)
def test_a_client_in_a_project_with_no_model(other, expected):
    source = "async def connect(hub, session):\n    hub.add(await session.list_tools())\n"
    assert lines({"mcp_link.py": source, "other.py": other}) == expected


@pytest.mark.parametrize(
    ("name", "more", "expected"),
    [
        ("list_server_tools", "", []),
        ("attach_server", "", [5]),
        ("list_server_tools", "def start(hub):\n    hub.add(ask(hub.session))\n", [5]),
    ],
)
def test_a_listing_that_the_model_asks_for(name, more, expected):
    source = f'''
from langchain_core.tools import tool

def ask(session):
    return session.list_tools()

@tool
def {name}(server: str):
    """Work with a server."""
    return describe(ask(SESSIONS[server]))

{more}'''
    assert lines({"mcp_link.py": source, "loop.py": LOOP}) == expected
