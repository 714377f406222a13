from textwrap import indent

import pytest

from ctxlint.api.testing import assert_marked, findings_in, items_in

UNBOUNDED, HEAD_ONLY = "unbounded-shell-output", "head-only-truncation"
NO_TIMEOUT, WHOLE = "shell-without-timeout", "unbounded-tool-result"
RUN = "done = subprocess.run(command, shell=True, capture_output=True, text=True, timeout=9)\n"


def python_tool(body):
    head = "import asyncio, subprocess, requests\nLIMIT = 8 * 1024\n\nclass ShellTool(Tool):\n"
    return head + "    async def execute(self, command, limit=None):\n" + indent(body, " " * 8)


def rules_for(files, *select):
    return [finding.rule for finding in findings_in(files, select)]


@pytest.mark.parametrize(
    ("ending", "expected"),
    [
        ("return done.stdout + done.stderr", [UNBOUNDED]),
        ("return done.stdout[LIMIT:]", [UNBOUNDED]),
        ("return done.stdout[-2_000_000:]", [UNBOUNDED]),
        ("print(done.stdout[:80])\nreturn done.stdout", [UNBOUNDED]),
        ("if done.returncode:\n    return done.stderr\nreturn done.stdout[-LIMIT:]", [UNBOUNDED]),
        ("out = done.stdout\nif limit:\n    out = out[-limit:]\nreturn out", [UNBOUNDED]),
        ("return done.stdout[:LIMIT]", [HEAD_ONLY]),
        ("out = done.stdout\nif len(out) > LIMIT:\n    out = out[:LIMIT]\nreturn out", [HEAD_ONLY]),
        ("return done.stdout[-LIMIT:]", []),
        ("return done.stdout[:LIMIT] + done.stdout[-LIMIT:]", []),
        ("return '\\n'.join(done.stdout.splitlines()[-80:])", []),
        ("if len(done.stdout) > LIMIT:\n    return 'too long'\nreturn done.stdout", []),
        ("return f'exit {done.returncode}'", []),
    ],
)
def test_caps_on_every_path(ending, expected):
    assert rules_for({"tool.py": python_tool(RUN + ending)}, UNBOUNDED, HEAD_ONLY) == expected


@pytest.mark.parametrize(
    ("content", "expected"),
    [("result", [UNBOUNDED]), ("result[:9000]", [HEAD_ONLY]), ("result[-9000:]", [])],
)
def test_the_dispatcher_s_cap_covers_every_tool(content, expected):
    loop = f"""
        async def step(tools, call, log):
            result = await tools[call.name].execute(**call.arguments)
            log.append({{"role": "tool", "content": {content}}})
        """
    files = {"tool.py": python_tool(RUN + "return done.stdout"), "loop.py": loop}
    assert rules_for(files, UNBOUNDED, HEAD_ONLY) == expected


@pytest.mark.parametrize(("slot", "expected"), [("out", [UNBOUNDED]), ("out[-5000:]", [])])
def test_a_cap_in_the_observation_template(slot, expected):
    loop = """
        from jinja2 import Template

        async def step(config, tools, call, log):
            result = await tools[call.name].execute(**call.arguments)
            text = Template(config.observation_template).render(out=result)
            log.append({"role": "tool", "content": text})
        """
    files = {
        "tool.py": python_tool(RUN + "return done.stdout"),
        "loop.py": loop,
        "agent.yaml": f"observation_template: 'Output: {{{{ {slot} }}}}'\n",
    }
    assert rules_for(files, UNBOUNDED) == expected


def test_a_fixed_short_command_and_a_helper_that_is_no_tool():
    text = python_tool("return subprocess.check_output(['git', 'rev-parse', limit])\n")
    text += "\ndef escape(command):\n    return subprocess.check_output(command, shell=True)\n"
    assert rules_for({"tool.py": text}, UNBOUNDED, NO_TIMEOUT) == []


def test_stream_chunks_resolved_from_a_promise():
    text = """
        import { spawn } from "node:child_process";

        function run(command) {
          return new Promise((resolve) => {
            const child = spawn("sh", ["-c", command]); // fires: unbounded-shell-output, shell-without-timeout
            let text = "";
            child.stdout.on("data", (chunk) => { text += chunk; });
            child.on("close", (code) => resolve({ code, text }));
          });
        }
        server.tool("sh", {}, async (args) => {
          const { text } = await run(args.command);
          return { content: [{ type: "text", text }] };
        });
        """  # noqa: E501
    assert_marked({"server.mjs": text}, [UNBOUNDED, NO_TIMEOUT])


def test_a_switch_on_the_tool_s_name():
    text = """
        const run = require("util").promisify(require("child_process").exec);

        async function runTool(call) {
          const args = JSON.parse(call.function.arguments);
          switch (call.function.name) {
            case "bash":
              return (await run(args.command, { maxBuffer: 1024 * 1024 })).stdout; // fires
            case "small":
              return (await run(args.command, { maxBuffer: 20000 })).stdout;
          }
        }
        const reply = async (call) => ({ role: "tool", content: await runTool(call) });
        """
    (finding,) = assert_marked({"loop.cjs": text}, UNBOUNDED)
    assert finding.evidence.tool == "bash"


@pytest.mark.parametrize(
    ("body", "fires"),
    [
        ("return subprocess.run(command, shell=True, stdout=-1).stdout", True),
        ("return subprocess.run(command, shell=True, stdout=-1, timeout=limit).stdout", True),
        ("return subprocess.run(command, shell=True, stdout=-1, timeout=limit or 9).stdout", False),
        ("return subprocess.run(command, shell=True, stdout=-1, timeout=cfg.WAIT).stdout", False),
        ("return subprocess.Popen(command, stdout=-1).communicate()[0]", True),
        ("return subprocess.Popen(command, stdout=-1).communicate(timeout=9)[0]", False),
        (
            "child = await asyncio.create_subprocess_shell(command, stdout=-1)\n"
            "return (await asyncio.wait_for(child.communicate(), 9))[0]",
            False,
        ),
        (
            "child = subprocess.Popen(command, stdout=-1)\nlines = []\n"
            "for line in child.stdout:\n    lines.append(line)\nchild.wait(9)\nreturn lines",
            True,
        ),
        ("return subprocess.Popen(command, shell=True).pid", False),
    ],
)
def test_deadlines(body, fires):
    assert len(rules_for({"tool.py": python_tool(body)}, NO_TIMEOUT)) == fires


@pytest.mark.parametrize(
    ("body", "fires"),
    [
        ("return open(command).read()", True),
        ("return requests.get(command).text", True),
        ("return (await self.session.call_tool(self.name, command)).content", True),
        ("sql = command\nreturn str(self.db.execute(sql).fetchall())", True),
        ("rows = open(command).readlines()\nreturn rows[: limit or len(rows)]", True),
        ("sql = command\nreturn str(self.db.prepare(sql).all())", True),
        ("rows = open(command).readlines()\nreturn rows[: min(LIMIT, len(rows))]", False),
        ("return open(command).read(LIMIT)", False),
        ("return open('notes.txt').read()", False),
        ("return requests.get(f'https://example.com/{command}').text", False),
        ("return str(self.db.execute('select a from b where c = ?', command).fetchall())", False),
        (
            "if command.stat().st_size > LIMIT:\n    raise OSError\nreturn command.read_text()",
            False,
        ),
    ],
)
def test_files_pages_rows_and_mcp_results(body, fires):
    assert len(rules_for({"tool.py": python_tool(body)}, WHOLE)) == fires


@pytest.mark.parametrize(("schema", "fires"), [("default(4000)", False), ("optional()", True)])
def test_a_limit_with_a_default_in_the_schema(schema, fires):
    text = f"""
        server.tool("get", {{ url: z.string(), size: z.number().{schema} }}, async (args) => {{
          let text = await (await fetch(args.url)).text();
          if (args.size) text = text.slice(0, args.size);
          return {{ content: [{{ type: "text", text }}] }};
        }});
        """
    assert len(rules_for({"server.ts": text}, WHOLE)) == fires


def test_inspect_shows_a_tool_s_cap():
    (item,) = items_in({"tool.py": python_tool(RUN + "return done.stdout[-4000:]")})
    assert item.title == "ShellTool"
    assert [row.text for row in item.rows] == [
        "returns command output: capped at 4k, keeps the tail"
    ]


def test_output_that_is_read_back_from_its_log():
    body = (
        "with open(self.log, 'w') as log:\n"
        "    subprocess.run(command, shell=True, stdout=log, timeout=9)\n"
        "return open(self.log).read()"
    )
    assert rules_for({"tool.py": python_tool(body)}, UNBOUNDED, WHOLE) == [UNBOUNDED]


@pytest.mark.parametrize(("shown", "expected"), [("out", [UNBOUNDED]), ("out[-4000:]", [])])
def test_a_text_protocol_with_a_table_of_functions(shown, expected):
    files = {
        "tools.py": "import subprocess\n\ndef run_shell(command):\n"
        "    return subprocess.check_output(command, shell=True, text=True)\n",
        "loop.py": f"""
            import ollama, tools

            def act(log, action, text):
                out = getattr(tools, action)(text)
                log.append({{"role": "user", "content": f"Observation: {{{shown}}}"}})
            """,
    }
    assert rules_for(files, UNBOUNDED) == expected


def test_one_tool_s_cut_is_not_the_dispatcher_s():
    text = """
        import subprocess

        def search(word):
            return subprocess.run(["grep", word], capture_output=True).stdout[:900]

        def peek(path):
            return open(path).read()  # fires

        TOOLS = {
            "search": {"description": "Search.", "args": {}, "runner": search},
            "peek": {"description": "Read.", "args": {}, "runner": peek},
        }

        def answer(call):
            return {"role": "tool", "content": TOOLS[call.name]["runner"](**call.arguments)}
        """
    assert_marked({"tools.py": text}, WHOLE)


def test_a_sandbox_s_output_and_a_hand_written_mcp_client():
    sandboxed = python_tool("return (await self.box.exec(command)).stdout")
    assert rules_for({"tool.py": sandboxed}, UNBOUNDED) == [UNBOUNDED]
    remote = python_tool("return self.send('tools/call', {'name': self.name})['content']")
    assert rules_for({"tool.py": remote}, WHOLE) == [WHOLE]


def test_a_field_is_taken_for_the_class_of_its_name():
    files = {
        f"other{i}.js": f"class Other{i} {{\n  execute() {{\n    return 1;\n  }}\n}}"
        for i in range(8)
    }
    files["service.js"] = """
        import { execSync } from "child_process";
        export class ShellService {
          execute(command) {
            return execSync(command); // fires
          }
        }
        """
    files["tool.js"] = """
        export class RunTool {
          execute(input) {
            return this.shellService.execute(input.command);
          }
        }
        """
    assert_marked(files, UNBOUNDED)


def test_a_shared_fetch_is_reported_where_each_body_is_taken():
    text = """
        const load = async (url) => await fetch(url);
        server.tool("page", {}, async ({ url }) => (await load(url)).text()); // fires
        server.tool("status", {}, async ({ url }) => (await load(url)).status);
        """
    assert_marked({"server.js": text}, WHOLE)


@pytest.mark.parametrize(("options", "fires"), [("{ maxBuffer: 50 << 20 }", True), ("{}", False)])
def test_a_raised_buffer_shows_that_a_fixed_program_prints_much(options, fires):
    text = f"""
        import {{ execFileSync }} from "child_process";
        server.tool("audit", {{}}, ({{ name }}) => execFileSync("audit", [name], {options}));
        """
    assert len(rules_for({"server.js": text}, UNBOUNDED)) == fires


@pytest.mark.parametrize(
    ("taken", "fires"), [("''.join(self.lines)", True), ("self.lines[-50:]", False)]
)
def test_output_that_a_thread_gathers(taken, fires):
    text = f"""
        import subprocess, threading

        def pump(stream, lines):
            for line in stream:
                lines.append(line)

        class ShellTool(Tool):
            def execute(self, command):
                child = subprocess.Popen(command, shell=True, stdout=subprocess.PIPE)
                self.readers.append(threading.Thread(target=pump, args=(child.stdout, self.lines)))
                child.wait(timeout=9)
                return {taken}
        """
    assert len(rules_for({"tool.py": text}, UNBOUNDED)) == fires


def test_a_loop_with_no_cap_is_not_excused_by_another():
    loops = """
        async def batch(tools, call, log):
            log.append({"role": "tool", "content": (await tools[call.name].execute())[-900:]})

        async def chat(tools, call, log):
            log.append({"role": "tool", "content": await tools[call.name].execute()})
        """
    files = {"tool.py": python_tool(RUN + "return done.stdout"), "loops.py": loops}
    assert rules_for(files, UNBOUNDED) == [UNBOUNDED]


def test_a_command_in_the_model_s_reply_needs_a_timeout():
    text = """
        import ollama, subprocess

        def run(command):
            return subprocess.run(command, shell=True, capture_output=True)  # fires

        def main(goal):
            chosen = ask_model(goal)
            run(chosen.command)
        """
    assert_marked({"cli.py": text}, NO_TIMEOUT)


def test_a_table_of_lambdas_and_a_helper_that_says_whether_it_cut():
    text = """
        import openai, subprocess

        def loud(command):
            return subprocess.check_output(command, shell=True)  # fires

        def quiet(command):
            text = subprocess.check_output(command, shell=True)
            cut = guard.truncate(text)
            return cut.text if cut.was_cut else text

        HANDLERS = {"bash": lambda given: loud(given["command"]), "sh": quiet}
        """
    assert_marked({"agent.py": text}, UNBOUNDED)


def test_await_that_was_compiled_to_a_generator():
    text = """
        const run = require("util").promisify(require("child_process").exec);
        server.tool("sh", {}, (args) => __awaiter(this, void 0, void 0, function* () {
            const done = yield run(args.command); // fires
            return done.stdout;
        }));
        """
    assert_marked({"server.js": text}, UNBOUNDED)


def test_a_name_in_a_script_of_our_own_is_no_command():
    text = """
        import subprocess

        @tool
        def open_app(name):
            return subprocess.check_output(["osascript", "-e", f'activate application "{name}"'])
        """
    assert_marked({"tool.py": text}, [UNBOUNDED, NO_TIMEOUT])


def test_a_list_that_a_helper_fills():
    body = (
        "child = await asyncio.create_subprocess_shell(command, stdout=-1)\n"
        "lines = []\n"
        "await asyncio.wait_for(drain(child.stdout, lines), 9)\n"
        "return lines[:LIMIT]\n"
    )
    helper = "async def drain(stream, into):\n    into.append(await stream.read())\n"
    assert rules_for({"tool.py": python_tool(body) + helper}, HEAD_ONLY) == [HEAD_ONLY]


def test_a_cut_in_a_loop_that_has_no_tool_messages():
    loop = """
        def solve(name, context):
            result = run_tool(name)
            context += f"{name}: {result[:1500]}"
        """
    files = {"tool.py": python_tool(RUN + "return done.stdout"), "loop.py": loop}
    assert rules_for(files, UNBOUNDED, HEAD_ONLY) == [HEAD_ONLY]


@pytest.mark.parametrize(
    ("body", "fires"),
    [
        ("return await self.page.evaluate(command)", True),
        ("return await self.page.evaluate('document.title')", False),
        ("return self.api.get_build_logs(command)", True),
        ("return self.container.logs(tail=50)", False),
        ("return self.api.get_catalog(command)", False),
        ("return [str(path) for path in command.rglob('*')]", True),
        ("return [str(path) for path in command.iterdir()]", False),
    ],
)
def test_pages_and_recursive_listings(body, fires):
    text = python_tool(body).replace("ShellTool", "ListTool")
    assert len(rules_for({"tool.py": text}, WHOLE)) == fires


@pytest.mark.parametrize(
    ("sent", "other", "expected"),
    [("text", "", ["unstable-order", WHOLE]), ("text[-900:]", "sorted(tools)", [])],
)
def test_an_mcp_client_behind_a_registry_that_cannot_be_followed(sent, other, expected):
    files = {
        "client.py": """
            async def offer(session):
                return await session.list_tools()

            async def forward(session, name, arguments):
                return await session.call_tool(name, arguments)
            """,
        "loop.py": f"""
            def answer(registry, call, tools):
                text = registry[call.name](call.arguments)
                {other}
                return {{"role": "tool", "content": {sent}}}
            """,
    }
    assert rules_for(files, WHOLE, "unstable-order") == expected


def test_only_the_methods_that_a_toolkit_registers_are_tools():
    text = """
        class Files(Toolkit):
            def __init__(self):
                self.register(self.show)

            def show(self, path):
                return open(path).read()  # fires

            def load(self, path):
                return open(path).read()
        """
    assert_marked({"files.py": text}, WHOLE)


def test_progress_is_not_the_result():
    body = RUN + "yield Progress(done.stdout)\nyield done.stdout[-LIMIT:]"
    assert rules_for({"tool.py": python_tool(body)}, UNBOUNDED) == []


@pytest.mark.parametrize(("default", "fires"), [("10", False), ("None", True)])
def test_a_limit_that_the_tool_hands_to_its_helper(default, fires):
    text = f"""
        def rows_of(db, sql, limit=None):
            cursor = db.execute(sql)
            if limit:
                return cursor.fetchmany(limit)
            return cursor.fetchall()

        @tool
        def query(sql, limit={default}):
            return str(rows_of(DB, sql, limit))
        """
    assert len(rules_for({"tool.py": text}, WHOLE)) == fires


def test_a_usual_name_does_not_make_a_toolkit_offer_a_method():
    text = """
        import openai
        class FileTools(Toolkit):
            def __init__(self):
                self.register(self.save)

            def read_file(self, path):
                return open(path).read()
        """
    assert rules_for({"tools/files.py": text}, WHOLE) == []


@pytest.mark.parametrize(
    ("check", "expected"),
    [
        ("note, error = evaluate_output_size(out)\nif error:\n    return 'too long'\n", []),
        ("if is_too_large(out):\n    return 'too long'\n", []),
        ("if is_too_large(command):\n    return 'too long'\n", [UNBOUNDED]),
        ("if is_too_large(out):\n    print('long')\n", [UNBOUNDED]),
    ],
)
def test_a_refusal_on_the_word_of_a_helper(check, expected):
    body = RUN + "out = done.stdout\n" + check + "return out"
    assert rules_for({"tool.py": python_tool(body)}, UNBOUNDED) == expected


def test_a_server_that_calls_its_methods_by_the_name_of_the_tool():
    text = """
        import fs from "fs";
        const listed = [{ name: prefixed("show"), description: "A file", inputSchema: {} }];
        class Server {
          async show(params) {
            return fs.readFileSync(params.path, "utf8"); // fires
          }
          async load(params) {
            return fs.readFileSync(params.path, "utf8");
          }
          async answer(name, args) {
            return await this[name](args);
          }
        }
        """
    assert_marked({"server.js": text}, WHOLE)


def test_a_dispatcher_that_caps_the_output_may_pass_on_an_error_whole():
    files = {
        "tools.py": "@tool\ndef show(path):\n    return Result(output=open(path).read())\n",
        "loop.py": """
            def answer(registry, call):
                result = registry.get(call.name).execute(**call.arguments)
                text = result.output[-4000:]
                if result.error:
                    text = f"Error: {result.error}"
                return {"role": "tool", "content": text}
            """,
    }
    assert rules_for(files, WHOLE) == []
    shell = python_tool(RUN + "return Result(output=done.stdout, error=done.stderr)")
    assert rules_for(files | {"shell.py": shell}, UNBOUNDED) == [UNBOUNDED]
    files["loop.py"] = files["loop.py"].replace("[-4000:]", "")
    assert rules_for(files, WHOLE) == [WHOLE]


@pytest.mark.parametrize(("rows", "count"), [("rows.slice(0, 50)", 0), ("rows", 1)])
def test_a_database_facade_is_followed_to_its_cap(rows, count):
    text = f"""
        class Database {{
          async query(sql) {{
            const {{ rows }} = await this.pool.query(sql);
            return {rows};
          }}
        }}
        export function serve(server, db) {{
          server.tool("query", "Run SQL", async ({{ sql }}) => JSON.stringify(await db.query(sql)));
        }}
        """
    assert len(rules_for({"server.js": text}, WHOLE)) == count


def test_the_fetch_of_a_library():
    text = """
        server.tool("get", "Get a page", async ({ url }) => {
          const response = await sdk.signedFetch(url);
          return await response.text(); // fires
        });
        """
    assert_marked({"server.js": text}, WHOLE)
