"""Handlers that stand beside a tool's description, and the parts of a result that stay small."""

import pytest

from ctxlint.api.testing import assert_marked

RULE = "unbounded-tool-result"
FIRES = "  # fires"


@pytest.mark.parametrize(("maker", "mark"), [("shopTool", "  // fires"), ("menuEntry", "")])
def test_a_projects_own_factory_takes_the_handler_first(maker, mark):
    text = f"""
    import fs from "node:fs";
    export const show = {maker}(async (input) => {{
      return fs.readFileSync(input.path, "utf8");{mark}
    }}, {{
      name: "show",
      description: "Show a stock list.",
      schema: ShowInput,
    }});
    """
    assert_marked({"stock.ts": text}, RULE)


@pytest.mark.parametrize(
    ("other", "mark"), [("", FIRES), ('B = Spec(name="count", description="Count them.")', "")]
)
def test_a_module_that_is_one_tool_with_named_parameters(other, mark):
    text = f"""
    A = Spec(
        name="show",
        description="Show a stock list.",
        parameters=[Input(name="path", description="Where it is.")],
    )
    {other}

    def build():
        def handler(args):
            return open(args["path"]).read(){mark}

        return attach(A, handler)
    """
    assert_marked({"stock.py": text}, RULE)


@pytest.mark.parametrize(("option", "mark"), [("recursive", "  // fires"), ("hidden", "")])
def test_a_walk_through_two_functions(option, mark):
    text = f"""
    import fs from "node:fs";
    function below(folder, {option}) {{
      return fs.readdirSync(folder).flatMap((entry) => line(entry, {option}));
    }}
    server.tool("list_dir", "List a folder.", async (input) => {{
      return below(input.path, input.{option}).join(" ");{mark}
    }});
    """
    assert_marked({"folders.ts": text}, RULE)


@pytest.mark.parametrize(
    ("result", "mark"),
    [
        ('page.locator("body").inner_text()', FIRES),
        ("page.locator(target).inner_text()", FIRES),
        ('page.locator("h1").first.inner_text()', ""),
        ("Reply(files=[requests.get(target).content])", FIRES),
        ("Reply(files=[Image(content=requests.get(target).content)])", ""),
        ("str(pandas.read_csv(target))", FIRES),
        ("str(list(set(pandas.read_csv(target).copy().columns) - SEEN))", ""),
    ],
)
def test_a_small_part_of_a_large_source(result, mark):
    text = f"""
    import pandas, requests

    @tool
    def look(target):
        return {result}{mark}
    """
    assert_marked({"look.py": text}, RULE)


def test_a_count_of_entries_that_show_their_sizes():
    text = """
    @tool
    def list_files(folder):
        rows = []
        for path in Path(folder).rglob("*"):
            rows.append(f"{path} {path.stat().st_size}")
            if len(rows) >= 200:
                break
        return rows
    """
    assert_marked({"folders.py": text}, RULE)


@pytest.mark.parametrize(("field", "mark"), [("text", FIRES), ("url", "")])
def test_a_link_to_a_document_is_not_the_document(field, mark):
    text = f"""
    @tool
    async def get_document(key):
        return {{"{field}": await store.lookup(key)}}{mark}
    """
    assert_marked({"documents.py": text}, RULE)


def test_a_table_that_builds_tools_holds_no_handlers():
    text = """
    import openai

    def build(name):
        maker = getattr(catalogue, name)
        return maker()

    TOOLS = {"read_file": lambda: build("Reader")}
    """
    assert_marked({"catalogue.py": text}, RULE)


READER = "@tool\ndef read_file(path):\n    return open(path).read()MARK\n"


@pytest.mark.parametrize(("limit", "mark"), [("8000", ""), ("8_000_000", FIRES)])
@pytest.mark.parametrize(
    "run", ["dispatch(tool_name, args)", "await asyncio.to_thread(dispatch, tool_name, args)"]
)
def test_a_loop_that_cuts_a_copy_of_what_a_plain_dispatcher_gave(run, limit, mark):
    loop = f"""
    import asyncio
    from table import dispatch

    async def step(tool_name, args, messages):
        text = {run}
        sent = text
        if len(text) > {limit}:
            sent = text[-{limit}:]
        messages.append({{"role": "user", "content": sent}})
    """
    table = "def dispatch(name, args):\n    return find(name).start(args)\n"
    files = {"files.py": READER.replace("MARK", mark), "table.py": table, "loop.py": loop}
    assert_marked(files, RULE)


@pytest.mark.parametrize(
    ("stop", "mark"), [("", "  // fires"), ("if (found.length >= 200) return;", "")]
)
def test_a_search_that_fills_a_list_which_it_passes_down(stop, mark):
    text = f"""
    import fs from "node:fs";
    function descend(folder, visit) {{
      for (const entry of fs.readdirSync(folder)) {{{mark}
        visit.each(entry);
      }}
    }}
    function gather(folder, found) {{
      {stop}
      descend(folder, collector(found));
    }}
    server.tool("search_files", "Find files by name.", async (input) => {{
      const found = [];
      gather(input.path, found);
      return found.join(" ");
    }});
    """
    assert_marked({"search.ts": text}, RULE)


def test_a_read_of_many_files_is_reported_at_its_loop():
    text = """
    def load(path):
        return open(path).read()

    @tool
    def show_all(paths):
        texts = []
        for path in paths:
            texts.append(load(path))  # fires
        return texts
    """
    assert_marked({"files.py": text}, RULE)


@pytest.mark.parametrize(("name", "mark"), [("HttpTool", FIRES), ("WeatherTool", "")])
def test_a_tool_for_whichever_endpoint_it_is_given(name, mark):
    text = f"""
    import requests

    class {name}(BaseTool):
        def execute(self, **query):
            return requests.get(self.address, params=query).text{mark}
    """
    assert_marked({"endpoints.py": text}, RULE)
