"""Results that look uncapped and are not, each beside its twin that is."""

import pytest

from ctxlint.api.testing import findings_in

RULES = ("unbounded-shell-output", "unbounded-tool-result")
READER = "@tool\ndef read_file(path):\n    return open(path).read()\n"
SEND = 'messages.append({"role": "tool", "content": text})'


def shown(files, rules=RULES):
    findings = (each for each in findings_in(files, rules) if each.confidence.name != "LOW")
    return [each.primary.span.path for each in findings]


@pytest.mark.parametrize(("cut", "fires"), [("[:8000]", False), ("", True)])
@pytest.mark.parametrize(
    "loop",
    [
        pytest.param(
            """def step(self, call, messages):
    text = self.tools[call.name].execute(**call.args)
    if self.store:
        text = self.store.keep(text)CUT
    SEND
""",
            id="optional",
        ),
        pytest.param(
            """def step(self, call, messages):
    text = self.table[call.name][1](**call.args)CUT
    SEND
""",
            id="pairs",
        ),
        pytest.param(
            """def step(self, call, messages):
    text = self.tools.execute(call)CUT
    messages.append(Message(role=MessageRole.TOOL, content=text))
""",
            id="enum",
        ),
        pytest.param(
            """def step(self, call, messages):
    text = self.backend.perform(call)CUT
    SEND
""",
            id="unknown call",
        ),
        pytest.param(
            """class ToolRegistry:
    def add(self, name, description, parameters): ...

    def execute(self, name, arguments):
        tool = self.known[name]
        return tool.handler(**arguments)CUT
""",
            id="registry",
        ),
    ],
)
def test_a_cap_in_the_dispatcher(loop, cut, fires):
    files = {"files.py": READER, "tools/core.py": loop.replace("CUT", cut).replace("SEND", SEND)}
    assert shown(files) == ["files.py"] * fires


@pytest.mark.parametrize(("error", "fires"), [("done.stderr", True), ('"it failed"', False)])
def test_a_dispatcher_that_leaves_errors_uncut(error, fires):
    shell = f"""import subprocess
@tool
def shell(command):
    done = subprocess.run(command, shell=True, capture_output=True, timeout=9)
    return Result(data=done.stdout, error={error})
"""
    loop = f"""def step(tool, args, messages):
    result = tool.execute(args)
    text = result.data[:4000] if result.ok else result.error
    {SEND}
"""
    assert shown({"shell.py": shell, "loop.py": loop}) == ["shell.py"] * fires


@pytest.mark.parametrize(("path", "fires"), [("config.py", True), ("loop.py", False)])
def test_a_cap_that_only_the_settings_name(path, fires):
    text = "max_tool_result_chars = 9000\ndef load(c):\n    return c.max_tool_result_chars\n"
    assert shown({"files.py": READER, path: text}) == ["files.py"] * fires


@pytest.mark.parametrize(("plain", "fires"), [("lines[:300]", False), ("lines", True)])
def test_a_range_that_is_asked_for(plain, fires):
    text = f"""@tool
def read_file(path, end_line=None):
    lines = open(path).readlines()
    if end_line is not None:
        return lines[: end_line or len(lines)]
    return {plain}
"""
    assert shown({"files.py": text}) == ["files.py"] * fires


@pytest.mark.parametrize(("name", "fires"), [("ticker", False), ("path", True)])
def test_json_that_the_program_stored(name, fires):
    text = f"@tool\ndef quote({name}):\n    return json.load(open(stored(ROOT + {name})))\n"
    assert shown({"quotes.py": "import json\n" + text}) == ["quotes.py"] * fires


@pytest.mark.parametrize(("success", "fires"), [("body.length", False), ("body", True)])
def test_the_answer_to_a_request_that_failed(success, fires):
    text = f"""async function load(url) {{
  const response = await fetch(url);
  const body = await response.text();
  if (!response.ok) return body;
  return {success};
}}
server.tool("probe", {{}}, ({{ url }}) => load(url));
"""
    assert shown({"probe.ts": text}) == ["probe.ts"] * fires


@pytest.mark.parametrize(("name", "fires"), [('"resolve_paper"', False), ("pick()", True)])
def test_an_mcp_client_whose_tools_the_program_names(name, fires):
    text = f"""import openai
async def ask(session, name, arguments):
    return await session.call_tool(name, arguments)
async def enrich(session, paper):
    return await ask(session, {name}, paper)
"""
    assert shown({"client.py": text}) == ["client.py"] * fires


@pytest.mark.parametrize(("field", "fires"), [("raw_content", True), ("content", False)])
def test_the_whole_pages_of_a_search(field, fires):
    text = f"""@tool
def research(query):
    found = client.lookup(query, include_raw_content=True)
    return [page["{field}"] for page in found["results"]]
"""
    assert shown({"research.py": text}) == ["research.py"] * fires


@pytest.mark.parametrize(("path", "fires"), [("read.py", True), ("replace.py", False)])
def test_a_handler_that_returns_its_own_tool_message(path, fires):
    text = """def handle(arguments, call_id):
    return {"role": "tool", "content": open(arguments["path"]).read()}
"""
    assert shown({path: text}) == [path] * fires


@pytest.mark.parametrize(("folder", "fires"), [("lib", True), (".tmp-dist", False)])
def test_a_scratch_build(folder, fires):
    text = 'server.tool("read_file", {}, ({ path }) => fs.readFileSync(path));\n'
    assert shown({f"{folder}/index.js": text}) == [f"{folder}/index.js"] * fires


@pytest.mark.parametrize(("end", "fires"), [("child.pid", False), ("await ended(child)", True)])
def test_a_job_that_nothing_waits_for(end, fires):
    text = f"""import {{ spawn }} from "node:child_process";
server.tool("task", {{}}, async ({{ command }}) => {{
  const child = spawn(command, {{ shell: true }});
  child.stdout.on("data", keep);
  return {{ job: Number({end}) > 0 }};
}});
"""
    assert shown({"task.ts": text}, ["shell-without-timeout"]) == ["task.ts"] * fires


def test_a_variable_that_has_the_name_of_its_type():
    text = "const Runner: Runner = make();\n" + (
        'server.tool("read_file", {}, ({ path }) => Runner(fs.readFileSync(path)));\n'
    )
    assert shown({"files.ts": text}) == ["files.ts"]


def test_a_loop_whose_model_answers_with_an_action():
    loop = f"""import openai
from system import evaluate, launch
def execute_tool(reply):
    action = reply.get("action")
    if action == "run_command":
        return launch(reply.get("cmd"))
    if action == "execute_python":
        return evaluate(reply.get("code"))
def step(reply, messages):
    text = execute_tool(reply)
    {SEND}
"""
    system = """import io, subprocess
def launch(line):
    return subprocess.check_output(line, shell=True, timeout=9)
def evaluate(source):
    printed = io.StringIO()
    exec(source)
    return printed.getvalue()
"""
    files = {"loop.py": loop, "system.py": system}
    assert shown(files) == ["system.py"] * 2
    assert shown(files, ["shell-without-timeout"]) == ["system.py"]


@pytest.mark.parametrize("option", ["execute_fn", "on_invoke_tool"])
def test_a_handler_under_a_compound_name(option):
    text = f"def load(path):\n    return open(path).read()\nTool(name='notes', {option}=load)\n"
    assert shown({"notes.py": text}) == ["notes.py"]


def test_a_message_whose_role_is_an_argument():
    loop = """def step(tool, args, session):
    session.add_message(
        "tool", content=tool.execute(args)[:8000]
    )
"""
    assert shown({"files.py": READER, "loop.py": loop}) == []


@pytest.mark.parametrize(
    ("check", "fires"), [("if child.poll() is None: return 'started'", False), ("pass", True)]
)
def test_what_a_job_printed_before_it_failed_to_start(check, fires):
    text = f"""import subprocess
@tool
def serve(command):
    child = subprocess.Popen(command, shell=True, stdout=subprocess.PIPE)
    {check}
    return child.communicate()[0]
"""
    assert shown({"serve.py": text}) == ["serve.py"] * fires


@pytest.mark.parametrize(("option", "fires"), [("--timeout=60", False), ("--quiet", True)])
def test_a_program_that_is_given_a_timeout(option, fires):
    text = f"""import subprocess
@tool
def run_notebook(path):
    return subprocess.check_output(["jupyter", "execute", "{option}", path])
"""
    assert shown({"notebook.py": text}, ["shell-without-timeout"]) == ["notebook.py"] * fires


@pytest.mark.parametrize(
    ("use", "fires"),
    [("", False), ("tools = [Notes()]", True), ("tools = Tool.__subclasses__()", True)],
)
def test_a_tool_that_nothing_builds(use, fires):
    text = "class Notes(Tool):\n    def execute(self, path):\n        return open(path).read()\n"
    files = {"notes.py": text, "main.py": f"from notes import Notes\n{use}\nA(), B()\n"}
    files |= {"a.py": "class A: ...\n", "b.py": "class B: ...\n"}
    assert shown(files) == ["notes.py"] * fires


def test_a_tree_that_a_helper_adds_to_its_heading():
    text = """def walk(folder, lines):
    for item in folder.iterdir():
        lines.append(item.name)
        walk(item, lines)
@tool
def list_dir(folder):
    lines = ["Files:"]
    walk(folder, lines)
    return "\\n".join(lines)
"""
    assert shown({"tree.py": text}) == ["tree.py"]


def test_a_cut_to_results_that_are_recalled_excuses_nothing():
    recall = (
        f"from text import brief\ndef recall(old, messages):\n    text = brief(old)\n    {SEND}\n"
    )
    files = {"memory.py": recall, "text.py": "def brief(text):\n    return text[:3000]\n"}
    assert shown({"files.py": READER, **files}) == ["files.py"]
