"""Tools that nothing declares in a known way, and the functions that only look like them."""

import pytest

from ctxlint.api.testing import assert_marked

RULE = "unbounded-tool-result"
CLIENT = {"app/client.py": "import openai\n"}
PAGE = '''
import requests

def visit(url):
    """Give the page at an address."""
    return requests.get(url).textMARK
'''
CALLER = "from app.tools.web import visit\n\ndef title(url):\n    return visit(url)[:80]\n"


@pytest.mark.parametrize(
    ("path", "others", "mark"),
    [
        ("app/tools/web.py", CLIENT, "  # fires"),
        ("app/tools/web.py", {**CLIENT, "app/tools/test.py": CALLER}, "  # fires"),
        ("app/tools/web.py", {**CLIENT, "app/titles.py": CALLER}, ""),
        ("app/tools/web.py", {}, ""),
        ("app/tools/utils.py", CLIENT, ""),
        ("app/web.py", CLIENT, ""),
    ],
)
def test_a_function_among_the_tools_that_no_code_calls(path, others, mark):
    assert_marked({path: PAGE.replace("MARK", mark), **others}, RULE)


def test_a_script_tool_takes_one_record():
    text = """
    import fs from "node:fs";
    export function show({ path }) {
      return fs.readFileSync(path, "utf8");  // fires
    }
    export function slurp(path) {
      return fs.readFileSync(path, "utf8");
    }
    """
    assert_marked({"app/tools/files.ts": text, **CLIENT}, RULE)


def test_a_class_whose_bases_stand_on_their_own_lines():
    text = """
    class Show(
        BaseTool[Arguments],
        Shown,
    ):
        def run(self, args):
            return open(args.path).read()  # fires
    """
    assert_marked({"show.py": text}, RULE)


def test_a_usual_name_for_the_default_of_a_parameter():
    text = """
    import subprocess

    def scan(runner=None):
        return count((runner or _run_command)(["scanner"]))

    def _run_command(args):
        return subprocess.run(args, capture_output=True)
    """
    assert_marked({"tools/scan.py": text, **CLIENT}, "unbounded-shell-output")


def test_a_method_that_only_shares_the_name_of_a_handler():
    loop = """
    def step(tool, call, messages):
        messages.append({"role": "tool", "content": tool.execute(call.input)})
    """
    backend = """
    import subprocess

    class Backend:
        def execute(self, command):
            return subprocess.check_output(["pytest", command])
    """
    assert_marked({"loop.py": loop, "backend.py": backend}, "unbounded-shell-output")


@pytest.mark.parametrize(("address", "mark"), [("url", "  # fires"), ('url + "/health"', "")])
def test_a_maker_of_tools_for_any_endpoint(address, mark):
    text = f"""
    import httpx

    def rest_tool(name, url):
        def invoke(**params):
            return httpx.get({address} + "?" + encode(params)).text{mark}
        return Tool(name=name, description="", parameters={{}}, handler=invoke)
    """
    assert_marked({"rest.py": text}, RULE)


@pytest.mark.parametrize(("name", "mark"), [("read_json", "  # fires"), ("audit", "")])
def test_json_that_a_tool_works_on(name, mark):
    text = f"""
    import json

    @tool
    def {name}(path):
        return json.load(open(path)){mark}
    """
    assert_marked({"tools.py": text}, RULE)


@pytest.mark.parametrize(
    ("above", "below", "mark"),
    [
        ("", "DEFAULT_TOOLS = [view]", "  # fires"),
        ("", "viewer = LocalTool(view)", "  # fires"),
        ('@ability(name="view", description="Show it", parameters=FIELDS)', "", "  # fires"),
        ('@coder.register_for_llm(description="Show it")', "", "  # fires"),
        ('@app.command(name="view", description="Show it", args=FIELDS)', "", ""),
        ("", "stools = [view]", ""),
    ],
)
def test_further_ways_to_offer_a_function(above, below, mark):
    text = f"{above}\ndef view(path):\n    return open(path).read(){mark}\n\n{below}\n"
    assert_marked({"files.py": text, **CLIENT}, RULE)


def test_the_methods_that_a_getter_lists():
    text = """
    class Files:
        def get_tools(self):
            return [self.view]

        def view(self, path):
            return open(path).read()  # fires
    """
    assert_marked({"files.py": text}, RULE)


def test_a_table_of_methods():
    text = """
    import { readFile } from "node:fs/promises";
    export const executors = {
      async read_file({ path }) {
        return readFile(path, "utf8");  // fires
      },
    };
    """
    assert_marked({"run.ts": text, **CLIENT}, RULE)


@pytest.mark.parametrize(
    "offer",
    [
        'registry.register_function("view", "Show a file", lambda path: view(path))',
        'runner.register(Schema(name="view", description="Show a file", parameters={}), view)',
    ],
)
def test_a_function_that_is_registered_beside_its_description(offer):
    text = f"def view(path):\n    return open(path).read()  # fires\n\n{offer}\n"
    assert_marked({"tools.py": text}, RULE)


def test_a_tool_that_asks_a_sandbox_is_where_the_cap_belongs():
    box = """
    import subprocess

    class Box:
        def launch(self, command):
            done = subprocess.run(command, shell=True, capture_output=True)
            return Outcome(stdout=done.stdout)
    """
    shell = """
    from box import Box

    @tool
    def shell(command):
        outcome = Box().launch(command)  # fires
        return outcome.stdout
    """
    (finding,) = assert_marked({"box.py": box, "shell.py": shell}, "unbounded-shell-output")
    assert finding.related[0].span.path == "box.py"
