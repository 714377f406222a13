"""Which caps count, which functions are tools, and where a trail that ends early still tells."""

from textwrap import dedent

import pytest

from ctxlint.api.testing import assert_marked, findings_in

UNBOUNDED, HEAD_ONLY = "unbounded-shell-output", "head-only-truncation"
NO_TIMEOUT, WHOLE = "shell-without-timeout", "unbounded-tool-result"
READER = """
    from pathlib import Path

    @tool
    def read_file(path):
        return Path(path).read_text()
    """
CUTTER = """
    def shrink_output(text, most=9000):
        return text if len(text) < most else text[-most:]
    """


def rules_for(files):
    found = findings_in(files, (UNBOUNDED, HEAD_ONLY, NO_TIMEOUT, WHOLE))
    return sorted(finding.rule for finding in found if finding.confidence != "low")


def script_tool(name, body, head=""):
    return f"""
        import {{ exec, execSync }} from "node:child_process";
        import {{ readFileSync, writeFileSync }} from "node:fs";
        {head}
        export const it = {{
          name: "{name}",
          description: "Does it",
          parameters: {{}},
          execute: async (args) => {{
            {body}
          }},
        }};
        """


@pytest.mark.parametrize(
    ("use", "expected"),
    [
        ("event.text = shrink_output(event.text)", []),
        ("print(shrink_output(event.text))", [WHOLE]),
        ("event.preview = shrink_output(event.text)", [WHOLE]),
        ("event.text = shrink_output(event.text, 120)", [WHOLE]),
    ],
)
def test_a_cut_in_a_hook_that_serves_every_tool(use, expected):
    hook = f"""
    from cutting import shrink_output

    def after_use(tool_name, event):
        {use}
    """
    assert rules_for({"reader.py": READER, "cutting.py": CUTTER, "hooks.py": hook}) == expected


def test_a_limit_that_one_tool_applies_does_not_cover_another():
    other = """
    MAX_TOOL_OUTPUT_CHARS = 9000

    @tool
    def greet(name):
        return name[-MAX_TOOL_OUTPUT_CHARS:]
    """
    assert rules_for({"reader.py": READER, "other.py": other}) == [WHOLE]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("async with GATE:\n            return await job", [WHOLE]),
        ("return (await job)[-9000:]", []),
    ],
)
def test_a_helper_named_for_a_limit_must_cut(body, expected):
    loop = f"""
    async def with_limit(job):
        {body}

    async def step(tools, call, log):
        result = await with_limit(tools[call.name].execute(call.arguments))
        log.append({{"role": "tool", "content": result}})
    """
    assert rules_for({"reader.py": READER, "loop.py": loop}) == expected


def test_a_count_of_steps_caps_no_result():
    loop = """
    def run(tools, calls, log, max_steps=80):
        step = 0
        while step < max_steps:
            step += 1
            results = []
            results.append(tools[calls[step].name].execute(calls[step].arguments))
            for result in results:
                log.append({"role": "tool", "content": result})
    """
    assert rules_for({"reader.py": READER, "loop.py": loop}) == [WHOLE]


@pytest.mark.parametrize(("test", "expected"), [("fits(text)", []), ("not fits(text)", [WHOLE])])
def test_a_test_of_size_in_a_function(test, expected):
    source = f"""
    def fits(text):
        return len(text) <= 9000

    @tool
    def cat(path):
        text = open(path).read()
        if {test}:
            return text
        return "no"
    """
    assert rules_for({"reader.py": source}) == expected


@pytest.mark.parametrize(("default", "expected"), [("200", []), ("None", [WHOLE])])
def test_a_limit_with_a_default_bounds_a_read_however_it_is_applied(default, expected):
    source = f"""
    @tool
    def show(path, limit={default}):
        lines = open(path).read().splitlines()
        return "\\n".join(lines[i] for i in range(limit or len(lines)))
    """
    assert rules_for({"reader.py": source}) == expected


def test_a_helper_with_a_usual_name_is_no_tool():
    source = """
    import openai, requests

    def _fetch_url(url):
        return requests.get(url).text

    @tool
    def web_fetch(url):
        return _fetch_url(url)[:8000]
    """
    assert rules_for({"tools/web.py": source}) == []


@pytest.mark.parametrize(("sent", "expected"), [("said", []), ("attached", [WHOLE])])
def test_only_the_fields_that_the_loop_sends_count(sent, expected):
    loop = f"""
    export async function step(tools, call, log) {{
      const outcome = await tools[call.name].execute(call.args);
      log.push({{ role: "tool", content: outcome.{sent} }});
    }}
    """
    tool = script_tool("share", 'return { said: "ok", attached: readFileSync(args.path) };')
    assert rules_for({"share.ts": tool, "loop.ts": loop}) == expected


@pytest.mark.parametrize(("taken", "expected"), [("", [UNBOUNDED]), (".slice(-9000)", [])])
def test_the_output_that_a_caught_error_holds(taken, expected):
    body = f"""try {{
              return execSync(args.command, {{ timeout: 9000 }}).slice(-9000);
            }} catch (error) {{
              return error.stdout{taken};
            }}"""
    assert rules_for({"tool.ts": script_tool("bash", body)}) == expected


@pytest.mark.parametrize(
    ("taken", "expected"),
    [("", [UNBOUNDED]), (".slice(0, 9000)", [HEAD_ONLY]), (".slice(-9000)", [])],
)
def test_whatever_has_a_stdout_ran_a_command(taken, expected):
    body = f"const done = await lease({{ command: args.command }}); return done.stdout{taken};"
    head = 'import { lease } from "boxes";'
    assert rules_for({"tool.ts": script_tool("shell", body, head)}) == expected


def test_code_that_goes_through_a_file():
    body = """writeFileSync("/tmp/job.js", args.code);
            return new Promise((resolve) => {
              exec("node /tmp/job.js", (runError, stdout) => resolve(stdout));
            });"""
    assert rules_for({"tool.ts": script_tool("run_code", body)}) == [NO_TIMEOUT, UNBOUNDED]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ('["docker", "logs", name]', [UNBOUNDED]),
        ('["docker", "logs", "--tail", str(lines), name]', []),
        ('["docker", "exec", "queue", "describe-topic", name]', []),
        ('["kubectl", *args]', [UNBOUNDED]),
    ],
)
def test_a_fixed_program(command, expected):
    source = f"""
    import subprocess

    @tool
    def look(name, args, lines=50):
        return subprocess.run({command}, capture_output=True, timeout=9).stdout
    """
    assert rules_for({"tool.py": source}) == expected


def test_the_end_of_a_log_matters_though_its_command_is_fixed():
    source = """
    import subprocess

    @tool
    def journal():
        out = subprocess.run(["journalctl", "-b"], capture_output=True, timeout=9).stdout
        notify(out[-200:])
        return out[:5000]
    """
    assert rules_for({"tool.py": source}) == [HEAD_ONLY]


def test_a_deadline_for_another_process_does_not_count():
    source = """
    import subprocess

    def watch(command, timeout):
        return subprocess.Popen(command, shell=True).wait(timeout=timeout)

    def finish(command):
        return subprocess.Popen(command, shell=True, stdout=-1).communicate()[0][-9000:]

    @tool
    def shell(command, serves):
        return watch(command, timeout=5) if serves else finish(command)
    """
    assert rules_for({"tool.py": source}) == [NO_TIMEOUT]


@pytest.mark.parametrize(
    "source",
    [
        """
        export const reader = {
          def: describe("read_file", "Read a file", { path: { description: "Where" } }),
          async execute(input) {
            return fs.readFileSync(input.path, "utf8");
          },
        };
        """,
        """
        export class Reader {
          @offered({
            name: "read_file",
            description: "Read a file",
            inputSchema: {},
          })
          read_file(input) {
            return fs.readFileSync(input.path, "utf8");
          }
        }
        """,
    ],
)
def test_tools_that_are_described_beside_their_handlers(source):
    assert rules_for({"tools/reader.ts": source}) == [WHOLE]


def test_an_upload_does_not_return_what_it_is_given():
    body = "const got = await fetch(args.url); return await drive.upload(await got.text());"
    assert rules_for({"tool.ts": script_tool("keep", body)}) == []


def test_an_adapter_hands_on_whole_mcp_results():
    source = """
        from langchain_mcp_adapters.client import MultiServerMCPClient

        async def load(servers):
            return await MultiServerMCPClient(servers).get_tools()  # fires
        """
    assert_marked({"servers.py": source}, [WHOLE])


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("cursor = db.cursor(); cursor.execute(query); return str(cursor.fetchall())", [WHOLE]),
        ("cursor = db.cursor(); cursor.execute(query); return str(cursor.fetchmany(9))", []),
        ("return pandas.read_sql_query(query, db).to_markdown()", [WHOLE]),
        ("return pandas.read_csv(query).to_string()", [WHOLE]),
        ("return pandas.read_csv(query).describe().to_string()", []),
        ("return open(query).readlines()[:end]", [WHOLE]),
        ('return requests.get(f"https://reader.example/{url}").text', [WHOLE]),
        ('return requests.get(f"https://check.example/?of={url}").text', []),
        ('return page.evaluate("document.body.innerText")', [WHOLE]),
        ('return page.evaluate("document.body.innerText.slice(0, 900)")', []),
    ],
)
def test_sources_in_a_tool_that_promises_nothing(body, expected):
    source = f"import pandas, requests\n\n@tool\ndef ask(query, url, end=None):\n    {body}\n"
    assert rules_for({"tool.py": source}) == expected


def test_a_limit_in_megabytes_is_no_cap_even_if_its_number_is_unknown():
    source = """
    @tool
    def cat(path):
        if os.path.getsize(path) > settings.max_size * 1024 * 1024:
            return "too large"
        return open(path).read()
    """
    assert rules_for({"tool.py": source}) == [WHOLE]


def test_what_evaluated_code_prints():
    source = """
    @tool
    def calculate(code):
        printed = io.StringIO()
        with contextlib.redirect_stdout(printed):
            exec(code, {})
        return printed.getvalue()
    """
    assert rules_for({"tool.py": source}) == [NO_TIMEOUT, UNBOUNDED]


def test_the_output_that_a_python_error_holds():
    source = """
    import subprocess

    @tool
    def shell(command):
        try:
            return subprocess.check_output(command, shell=True, timeout=9)[-9000:]
        except subprocess.CalledProcessError as error:
            return error.output
    """
    assert rules_for({"tool.py": source}) == [UNBOUNDED]


@pytest.mark.parametrize(("kept", "expected"), [("0, 9000", [HEAD_ONLY]), ("-9000", [])])
def test_output_passes_through_local_helpers(kept, expected):
    body = f"""return new Promise((resolve) => {{
              const child = exec(args.command, {{ timeout: 9000 }});
              let text = "";
              const keep = (chunk) => {{ text += chunk; }};
              const finish = (value) => resolve(value);
              child.stdout.on("data", keep);
              child.on("close", () => finish(text.slice({kept})));
            }});"""
    assert rules_for({"tool.ts": script_tool("bash", body)}) == expected


def test_a_head_cut_in_a_hook_that_serves_every_tool():
    hook = """
    def shrink_output(text):
        return text[:9000]

    def after_use(tool_name, event):
        event.text = shrink_output(event.text)
    """
    shell = """
    import subprocess

    @tool
    def shell(command):
        return subprocess.check_output(command, shell=True, timeout=9)
    """
    assert rules_for({"shell.py": shell, "hooks.py": hook}) == [HEAD_ONLY]


def test_a_module_that_is_one_tool():
    source = """
    export const name = "file.read";
    export const handler = async (args) => fs.readFileSync(args.path, "utf8");
    """
    assert rules_for({"tools/defs/reading.ts": dedent(source)}) == [WHOLE]


@pytest.mark.parametrize(
    ("imported", "expected"), [("clock notes", []), ("clock notes reader", [WHOLE]), ("", [WHOLE])]
)
def test_a_module_that_is_left_out_while_its_neighbours_are_imported(imported, expected):
    main = "".join(f"from kit.{name} import *\n" for name in imported.split())
    files = {"kit/reader.py": READER, "kit/clock.py": "", "kit/notes.py": "", "main.py": main}
    assert rules_for(files) == expected


@pytest.mark.parametrize(("options", "expected"), [("{}", [NO_TIMEOUT]), ("{ wait: 9000 }", [])])
def test_a_timeout_option_that_the_tool_never_passes(options, expected):
    head = "function run(line, options) { return execSync(line, { timeout: options.wait }); }"
    body = f"return run(args.command, {options}).slice(-9000);"
    assert rules_for({"tool.ts": script_tool("bash", body, head)}) == expected


@pytest.mark.parametrize(("loop", "expected"), [("", [WHOLE]), ("send({ image_url: shot });", [])])
def test_a_picture_that_can_only_be_sent_as_text(loop, expected):
    body = 'const png = await page.screenshot(); return { shot: png.toString("base64") };'
    assert rules_for({"tool.ts": script_tool("look", body), "loop.ts": loop}) == expected


SHELL = """
    import subprocess
    @tool
    def shell(command):
        return subprocess.run(command, shell=True, capture_output=True, text=True{}).stdout
    """


@pytest.mark.parametrize("ending", ["", "  # noqa: F401", "; start()"])
def test_an_import_wires_a_module_in_whatever_follows_it(ending):
    files = {"tools/shell.py": SHELL.format(""), "tools/clock.py": "", "tools/notes.py": ""}
    imports = "import tools.clock\nimport tools.notes\n"
    assert rules_for(files | {"main.py": imports}) == []
    wired = files | {"main.py": f"{imports}import tools.shell{ending}\n"}
    assert rules_for(wired) == [NO_TIMEOUT, UNBOUNDED]


def test_an_agent_among_the_scripts_is_checked_too():
    source = """
        import subprocess
        def answer(call, messages):
            command = call.input["command"]
            done = subprocess.run(command, shell=True, capture_output=True, timeout=9)
            messages.append({"role": "tool", "tool_call_id": call.id, "content": done.stdout})
        """
    assert rules_for({"scripts/agent.py": source}) == [UNBOUNDED]


@pytest.mark.parametrize("name", ["MAX_WRITER_CHARS", "MAX_BACKGROUND_CHARS"])
def test_a_cap_whose_name_only_holds_the_letters_of_a_counter(name):
    source = f"""
        {name} = 9000
        @tool
        def read_file(path):
            text = open(path).read()
            if len(text) > {name}:
                return "too large"
            return text
        """
    assert rules_for({"tools.py": source}) == []


def test_a_timeout_in_a_table_that_is_filled_later():
    source = "LIMITS = {}\nLIMITS.update(load())\n"
    source += dedent(SHELL).format(', timeout=LIMITS["timeout"]')
    assert rules_for({"tools.py": source}) == [UNBOUNDED]


def test_a_limit_on_time_caps_no_result():
    source = READER.replace("(path):", "(path, timeout_limit=30):").replace(
        "return", "wait(timeout_limit)\n        return"
    )
    assert rules_for({"tools.py": source}) == [WHOLE]


def test_a_cap_on_mcp_results_says_nothing_of_other_tools():
    bridge = """
        MAX_MCP_RESULT_SIZE = 50_000
        def fit(text):
            return text[:MAX_MCP_RESULT_SIZE]
        """
    assert rules_for({"tools.py": READER, "bridge.py": bridge}) == [WHOLE]


def test_a_head_that_is_cut_when_the_bytes_are_many_is_no_preview():
    source = """
        import subprocess
        @tool
        def shell(command):
            raw = subprocess.run(command, shell=True, capture_output=True, timeout=9).stdout
            text = raw.decode()
            if len(raw) > 8000:
                text = text[:4000] + "[cut]"
            return {"stdout": text}
        """
    assert rules_for({"tools.py": source}) == [HEAD_ONLY]


def test_a_loop_in_a_skills_script_does_not_undo_the_harnesss_cap():
    loop = """
        def answer(registry, call, messages):
            result = registry.execute(call.name, call.arguments)
            messages.append({{"role": "tool", "tool_call_id": call.id, "content": result{}}})
        """
    files = {"tools.py": READER, "agent.py": loop.format("[:9000]")}
    assert rules_for(files | {"second_agent.py": loop.format("")}) == [WHOLE]
    assert rules_for(files | {"skills/review/scripts/try.py": loop.format("")}) == []
