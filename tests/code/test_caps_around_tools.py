"""Caps that stand around a tool, and not on the route of its result."""

import pytest

from ctxlint.api.testing import assert_marked, findings_in

RULE = "unbounded-tool-result"
READER = "@tool\ndef read_file(path):\n    return open(path).read()\n"
CUTS = [("[-8000:]", False), ("", True)]


def is_shown(files):
    return any(each.confidence.name != "LOW" for each in findings_in(files, (RULE,)))


@pytest.mark.parametrize(("cut", "fires"), CUTS)
def test_a_decorator_that_cuts(cut, fires):
    text = f"""
def guarded(function):
    def inner(*args):
        return function(*args){cut}
    return inner

@tool
@guarded
def read_file(path):
    return open(path).read()
"""
    assert is_shown({"tools.py": text}) is fires


@pytest.mark.parametrize(("cut", "fires"), CUTS)
def test_a_result_that_cuts_itself_when_built(cut, fires):
    text = f"""
@dataclass
class ToolResult:
    output: str

    def __post_init__(self):
        self.output = self.output.strip(){cut}

@tool
def read_file(path):
    return ToolResult(output=open(path).read())
"""
    assert is_shown({"tools.py": text}) is fires


@pytest.mark.parametrize(("size", "mark"), [(100_000, ""), (10_000_000, "  # fires")])
def test_a_helper_that_refuses_a_large_file(size, mark):
    text = f"""
    import os

    def check(path):
        if os.path.getsize(path) > {size}:
            raise ValueError("too large")

    @tool
    def read_file(path):
        check(path)
        return open(path).read(){mark}
    """
    assert_marked({"tools.py": text}, RULE)


def test_a_verdict_on_size_that_is_kept_in_a_variable():
    text = """
    def fits(text):
        return len(text) < 20000

    @tool
    def read_file(path):
        text = open(path).read()
        ok = fits(text)
        if not ok:
            return "too large"
        return text
    """
    assert_marked({"tools.py": text}, RULE)


@pytest.mark.parametrize(("cut", "fires"), CUTS)
def test_a_registry_whose_helper_has_no_telling_name(cut, fires):
    registry = f"""
def fit(text):
    return text{cut}

class ToolRegistry:
    def execute(self, name, arguments):
        tool = self.known[name]
        return fit(tool.handler(**arguments))
"""
    assert is_shown({"registry.py": registry, "tools.py": READER}) is fires


@pytest.mark.parametrize("product", ["context_agent", "mcp_agent", "agent_ui"])
def test_the_name_of_the_product_says_nothing_of_a_file(product):
    loop = """
def step(self, call, messages):
    text = self.backend.perform(call)[-8000:]
    messages.append({"role": "tool", "content": text})
"""
    assert not is_shown({f"{product}/loop.py": loop, f"{product}/tools.py": READER})


def test_a_store_that_cuts_each_new_result():
    store = """
class Context:
    def add_result(self, text):
        self.messages.append({"role": "tool", "content": text[-8000:]})
"""
    assert not is_shown({"context.py": store, "tools.py": READER})


def test_a_picture_that_is_sent_as_one():
    text = """
    @tool
    def screenshot():
        return {"type": "image", "data": b64encode(page.screenshot()).decode()}
    """
    assert_marked({"tools.py": text}, RULE)


@pytest.mark.parametrize(("cut", "fires"), CUTS)
def test_a_cut_after_a_table_of_handlers(cut, fires):
    text = f"""
import openai

def show(task):
    return open(task["path"]).read()

def serve(task, relay):
    handlers = {{"read_file": show, "other": None}}
    handler = handlers[task["type"]]
    output = handler(task)
    output = output{cut}
    relay.deliver(output)
"""
    assert is_shown({"daemon.py": text}) is fires


@pytest.mark.parametrize(("cut", "fires"), CUTS)
def test_a_second_loop_that_runs_other_tools(cut, fires):
    text = f"""
def execute_tool(name, args):
    if name == "get_page":
        return wiki.fetch_page(args["title"]).content

def work(call, messages):
    messages.append({{"role": "tool", "content": execute_tool(call.name, call.args){cut}}})

def set_up(call, messages):
    messages.append({{"role": "tool", "content": wizard.run_tool(call)}})
"""
    assert is_shown({"agent.py": text}) is fires


@pytest.mark.parametrize(("agent", "fires"), [("CodeAgent", False), ("ToolCallingAgent", True)])
def test_an_agent_that_sees_only_what_it_prints(agent, fires):
    main = f"from smolagents import {agent}\n\nagent = {agent}(tools=found, model=model)\n"
    assert is_shown({"main.py": main, "tools.py": READER}) is fires


@pytest.mark.parametrize(("limit", "fires"), [("MAX_OUTPUT", False), ("PORT", True)])
def test_a_remote_shell_whose_worker_is_in_the_project(limit, fires):
    remote = "@tool\nasync def run_command(command):\n    return await box.post(command)\n"
    worker = f"import subprocess\n\n{limit} = 9000\nserver.serve_forever()\n"
    found = findings_in({"tools.py": remote, "worker.py": worker}, "unbounded-shell-output")
    assert bool(found) is fires


@pytest.mark.parametrize(("end", "mark"), [('args.get("end")', "  # fires"), ("start + 200", "")])
def test_a_range_whose_end_the_model_may_leave_out(end, mark):
    text = f"""
    @tool
    def read_file(args):
        lines = open(args["path"]).readlines(){mark}
        start = args.get("start", 0)
        return "".join(lines[start : {end}])
    """
    assert_marked({"tools.py": text}, RULE)


@pytest.mark.parametrize(("cut", "fires"), CUTS)
def test_a_record_whose_text_is_replaced(cut, fires):
    text = f"""
def load(path):
    return Loaded(content=open(path).read())

@tool
def read_file(path):
    result = load(path)
    result.content = result.content{cut}
    return result
"""
    assert is_shown({"tools.py": text}) is fires


@pytest.mark.parametrize(
    ("use", "fires"),
    [
        ("shown = truncate_tool_result(text)", True),
        ("messages = truncate_tool_result(messages)", False),
    ],
)
def test_a_cut_that_is_named_for_results_and_that_a_copy_gets(use, fires):
    loop = f"""
def truncate_tool_result(text):
    return shorter(text)

def step(self, call, messages):
    text = self.tools.execute(call)
    messages.append({{"role": "tool", "content": text}})
    {use}
"""
    assert is_shown({"loop.py": loop, "tools.py": READER}) is fires


@pytest.mark.parametrize(("cut", "fires"), CUTS)
@pytest.mark.parametrize(
    "text",
    [
        pytest.param(
            """
class BaseTool:
    def __call__(self, **given):
        return self._run(**given)CUT

class ReadTool(BaseTool):
    def _run(self, path):
        return open(path).read()
""",
            id="base class",
        ),
        pytest.param(
            READER
            + """
@wrap_tool_call
def around(request, handler):
    result = handler(request)
    result.content = result.contentCUT
    return result
""",
            id="hook",
        ),
    ],
)
def test_python_code_that_runs_a_handler(text, cut, fires):
    assert is_shown({"tools.py": text.replace("CUT", cut)}) is fires


@pytest.mark.parametrize(("cut", "fires"), [(".slice(-8000)", False), ("", True)])
@pytest.mark.parametrize(
    "text",
    [
        """const guarded = (run) => async (args) => { return (await run(args))CUT; };
        server.tool("read_file", {}, guarded(async ({ path }) => fs.readFileSync(path)));""",
        """export const read = tool({
          description: "Read a file",
          inputSchema,
          execute: async ({ path }) => fs.readFileSync(path),
          toModelOutput: (text) => ({ type: "text", value: textCUT }),
        });""",
    ],
    ids=["wrapper", "converter"],
)
def test_script_code_that_stands_around_a_handler(text, cut, fires):
    assert is_shown({"tools.ts": 'import fs from "fs";\n' + text.replace("CUT", cut)}) is fires


@pytest.mark.parametrize(("path", "fires"), [("compact/steps.py", True), ("loop/steps.py", False)])
def test_a_cut_to_stored_results_that_only_compaction_makes(path, fires):
    cut = "def fit(block):\n    tool_result = block.text\n    block.text = tool_result[:2000]\n"
    assert is_shown({path: cut, "tools.py": READER}) is fires


def test_the_results_of_the_newest_calls_are_no_cut():
    loop = """
def step(self, calls, messages):
    results = [self.tools.execute(call) for call in calls]
    for text in results[-len(calls) :]:
        messages.append({"role": "tool", "content": text})
"""
    assert is_shown({"loop.py": loop, "tools.py": READER})


@pytest.mark.parametrize(("field", "fires"), [("data", False), ("content", True)])
def test_a_whole_copy_for_programs_beside_the_text(field, fires):
    text = f"""
@tool
def read_file(path):
    whole = open(path).read()
    return ToolOutput({field}=whole, text=whole[-8000:])
"""
    assert is_shown({"tools.py": text}) is fires


def test_the_names_of_columns_are_not_the_rows():
    text = """
@tool
def ask(query):
    result = conn.execute(query)
    return table(list(result.keys()), result.fetchmany(100))
"""
    assert not is_shown({"tools.py": text})


@pytest.mark.parametrize(("cut", "mark"), [("", "  # fires"), ("[-8000:]", "")])
def test_errors_that_go_round_the_cap(cut, mark):
    text = f"""
    import subprocess

    @tool
    def shell(command):
        try:
            return subprocess.check_output(command, shell=True)[-8000:]{mark}
        except subprocess.CalledProcessError as error:
            return error.stderr{cut}
    """
    assert_marked({"tools.py": text}, "unbounded-shell-output")
