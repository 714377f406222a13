"""Tools that are judged by what they promise, since no model describes their source."""

import pytest

from ctxlint.api.testing import findings_in

OUTPUT, HEAD_ONLY = "unbounded-shell-output", "head-only-truncation"
NO_TIMEOUT, WHOLE = "shell-without-timeout", "unbounded-tool-result"


def found(files, *select):
    findings = findings_in(files, select or (OUTPUT, HEAD_ONLY, WHOLE))
    return [(finding.rule, finding.primary.span.line) for finding in findings]


def rules_for(files, *select):
    return [rule for rule, _ in found(files, *select)]


def server(name, body, schema="id: z.string()", description="For the wiki."):
    head = f'server.tool("{name}", "{description}", {{ {schema} }}, async (args) => {{\n'
    return {"server.ts": head + body + "\n});\n"}


def answer(text):
    return f'return {{ content: [{{ type: "text", text: {text} }}] }};'


FETCH = "const page = await wiki.pages.load(args.id);\n"


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("read_page", "page.body.storage", [WHOLE]),
        ("wiki_get_page", "JSON.stringify(page)", [WHOLE]),
        ("get_build_log", "page.text", [WHOLE]),
        ("download_attachment", "page.raw.toString('base64')", [WHOLE]),
        ("sandbox_exec", "page.output", [OUTPUT]),
        ("sandbox_exec", "page.output.slice(0, 9000)", [HEAD_ONLY]),
        ("sandbox_exec", "page.output.slice(-9000)", []),
        ("read_page", "page.id.slice(0, 8) + page.markdown", [WHOLE]),
        ("read_page", "page.title + page.markdown.slice(0, 9000)", []),
        ("read_page", "truncate(page.markdown)", []),
        ("read_page", "page.title", []),
        ("get_page_info", "JSON.stringify(page)", []),
        ("update_page", "JSON.stringify(page)", []),
        ("get_weather", "JSON.stringify(page)", []),
    ],
)
def test_a_name_promises_and_a_cut_bounds(name, text, expected):
    assert rules_for(server(name, FETCH + answer(text))) == expected


@pytest.mark.parametrize(
    ("description", "fires"),
    [
        ("Return the full text of an entry.", True),
        ("Return the full text of an entry, up to 9000 characters.", False),
        ("Say who wrote an entry.", False),
    ],
)
def test_a_description_promises_too(description, fires):
    files = server("entry", FETCH + answer("page.text"), description=description)
    assert bool(found(files)) == fires


@pytest.mark.parametrize(
    ("limit", "fires"), [("z.number().optional()", True), ("z.number().default(50)", False)]
)
def test_a_limit_counts_only_if_a_plain_call_has_one(limit, fires):
    body = """let sql = `SELECT * FROM ${args.table}`;
        if (args.limit !== undefined) { sql += ` LIMIT ${args.limit}`; }
        const rows = await store.select(sql);
        """
    files = server("read_records", body + answer("JSON.stringify(rows)"), f"limit: {limit}")
    assert bool(found(files)) == fires


def test_a_model_s_summary_is_no_page():
    body = FETCH + "const short = await generateText({ prompt: page.html });\n"
    assert found(server("fetch_page", body + answer("short.text"))) == []


def test_a_branch_is_reported_in_the_function_that_it_hands_over_to():
    text = """const TOOLS = [{ name: "scrape_site", description: "Scrape.", inputSchema: {} }];
        async function visit(args) {
          const site = await crawler.start(args.url);
          return { content: [{ type: "text", text: site.markdown }] };
        }
        server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
          switch (params.name) {
            case "ping": return { content: [{ type: "text", text: await crawler.ping() }] };
            case "scrape_site": return visit(params.arguments);
          }
        });
        """
    assert found({"server.js": text}) == [(WHOLE, 4)]


def test_a_server_that_refuses_every_name_but_one():
    text = """server.setRequestHandler(CallToolRequestSchema, async (request) => {
          if (request.params.name !== "read_website") { throw new Error("no such tool"); }
          const article = await reader.open(request.params.arguments.id);
          return { content: [{ type: "text", text: article.markdown }] };
        });
        """
    assert found({"server.js": text}) == [(WHOLE, 4)]


def test_a_handler_that_is_named_after_its_tool_and_runs_inside_a_library():
    text = """import { readFile } from "node:fs/promises";
        export const spec = { name: "file-read", description: "Read.", parameters: [] };
        export const fileReadHandler = (args) => Task.attempt({
          run: async () => readFile(args.path, "utf8"),
        });
        """
    assert found({"files.js": text}) == [(WHOLE, 4)]


SEARCH = """import re
from pathlib import Path
from .registry import register

@register("grep")
def grep(args):
    hits = []
    for path in Path(args["root"]).rglob("*.py"):
        for line in path.read_text().splitlines():
            if re.search(args["pattern"], line):
                hits.append(line)
    return "\\n".join({})
"""


@pytest.mark.parametrize(("kept", "expected"), [("hits", [WHOLE]), ("hits[:50]", [])])
def test_a_search_behind_a_project_s_own_decorator(kept, expected):
    assert rules_for({"tools/search.py": SEARCH.format(kept)}) == expected


@pytest.mark.parametrize(("default", "fires"), [("len(lines)", True), ("200", False)])
def test_a_table_of_tuples_and_a_limit_that_defaults_to_everything(default, fires):
    text = f"""import anthropic

def read(args):
    lines = open(args["path"]).readlines()
    offset = args.get("offset", 0)
    limit = args.get("limit", {default})
    return "".join(lines[offset : offset + limit])

TOOLS = {{"read": ("Read a file", {{"path": "string"}}, read)}}
"""
    assert bool(found({"agent.py": text})) == fires


SHELL = """import subprocess

class ShellTool(Tool):
    def execute(self, command):
        done = subprocess.run(command, shell=True, capture_output=True, text=True, timeout=9)
        return done.stdout{}
"""


def test_the_loop_s_head_cut_is_reported_beside_the_tool_s():
    loop = """def step(executor, plan, memory):
    result = executor.execute(plan)
    memory.add({"role": "user", "content": f"{result.success} {result.output[:2000]}"})
"""
    files = {"tool.py": SHELL.format("[:50_000]"), "loop.py": loop}
    assert sorted(found(files)) == [(HEAD_ONLY, 3), (HEAD_ONLY, 6)]


@pytest.mark.parametrize(("use", "fires"), [("", True), ("cut(MAX_TOOL_OUTPUT_CHARS)", False)])
def test_a_shared_cap_that_nothing_applies_excuses_nothing(use, fires):
    files = {"tool.py": SHELL.format(""), "limits.py": f"MAX_TOOL_OUTPUT_CHARS = 9000\n{use}\n"}
    shown = [each for each in findings_in(files, [OUTPUT]) if each.confidence.name != "LOW"]
    assert bool(shown) == fires


@pytest.mark.parametrize(
    ("name", "arguments", "fires"),
    [
        ("device_shell", '"shell", args.command', True),
        ("benchmark_run", '"bench", args.id', True),
        ("device_model", '"getprop", args.id', False),
    ],
)
def test_a_fixed_program_that_is_given_open_ended_work(name, arguments, fires):
    body = f'const {{ stdout }} = await execa("adb", [{arguments}]);\n' + answer("stdout")
    files = server(name, body)
    files["server.ts"] = 'import { execa } from "execa";\n' + files["server.ts"]
    assert bool(found(files, NO_TIMEOUT)) == fires


def test_another_command_s_timeout_is_no_deadline():
    text = """import subprocess

class ShellTool(Tool):
    def execute(self, command, quiet=False):
        if quiet:
            return subprocess.run(command, shell=True, capture_output=True, timeout=9).stdout
        return subprocess.Popen(command, shell=True, stdout=subprocess.PIPE).stdout.read()
"""
    assert found({"tool.py": text}, NO_TIMEOUT) == [(NO_TIMEOUT, 7)]


def test_a_page_size_bounds_nothing_when_every_page_is_gathered():
    body = """const all = [];
        let token;
        do {
          const page = await logPage(token); all.push(page.logs); token = page.next;
        } while (token);
        """
    files = server("get_service_logs", body + answer("all.join('')"))
    files["server.ts"] += (
        "async function logPage(token) { return await api.entries({ pageSize: 100, token }); }\n"
    )
    assert rules_for(files) == [WHOLE]


def test_an_image_is_not_priced_by_its_bytes():
    image = 'return { content: [{ type: "image", data: page.raw.toString("base64") }] };'
    assert found(server("download_file", FETCH + image)) == []


@pytest.mark.parametrize(
    ("more", "cut", "fires"),
    [("", "", True), ("limit: {}", "", False), ("", ".slice(0, 9000)", False)],
)
def test_one_finding_for_a_server_that_passes_every_answer_on(more, cut, fires):
    schema = f"inputSchema: {{ properties: {{ {more} }} }}"
    listed = [f'{{ name: "list_{n}", description: "List.", {schema} }},' for n in "abc"]
    text = """server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
          const result = await handleToolCall(params.name, params.arguments, fetch);
          return { content: [{ type: "text", text: JSON.stringify(result)%s }] };
        });
        """
    files = {"tools.js": "export const TOOLS = [\n" + "\n".join(listed) + "];"}
    assert found({**files, "server.js": text % cut}) == [(WHOLE, 3)] * fires


def test_a_match_on_an_enum_of_tool_names():
    text = """@server.call_tool()
async def call_tool(name, arguments):
    match name:
        case Tools.GIT_DIFF:
            return Repo(arguments["path"]).git.diff()
        case Tools.GIT_STATUS:
            return Repo(arguments["path"]).git.status()
"""
    assert found({"server.py": text}) == [(OUTPUT, 5)]


def test_a_project_s_own_registrar_and_esbuild_s_await():
    text = """app.addJsonTool("get_file", (_0) => __async(this, [_0], function* ({ id }) {
          const file = yield drive.download(id);
          return file.content;
        }));
        """
    assert rules_for({"server.js": text}) == [WHOLE]


@pytest.mark.parametrize(("deeper", "expected"), [("draw(entry, lines)", [WHOLE]), ("pass", [])])
def test_a_tree_of_names(deeper, expected):
    text = f"""def draw(folder, lines):
    for entry in folder.iterdir():
        lines.append(entry.name)
        {deeper}

@tool
def file_tree(path):
    lines = []
    draw(Path(path), lines)
    return "".join(lines)
"""
    assert rules_for({"tools.py": text}) == expected


@pytest.mark.parametrize(("main", "fires"), [('import "./old.js";', True), ("", False)])
def test_a_built_file_that_nothing_loads(main, fires):
    files = {
        "package.json": '{"main": "dist/index.js"}',
        "dist/index.js": main,
        "dist/old.js": server("read_page", FETCH + answer("page.text"))["server.ts"],
    }
    assert any(each.confidence.name != "LOW" for each in findings_in(files, [WHOLE])) == fires


def test_a_cut_in_a_function_that_a_browser_is_given_to_run():
    files = server("read_page", "const text = await tab.inject(grab);\n" + answer("text"))
    assert rules_for(files) == [WHOLE]
    files["server.ts"] += "function grab() { return document.body.innerText.slice(0, 9000); }"
    assert rules_for(files) == []


def test_a_spread_whose_output_is_replaced():
    body = """const done = await sandbox.exec(args.command);
        return { ...done, stdout: done.stdout.slice(-9000) };"""
    assert found(server("run_command", body)) == []


def test_the_functions_of_a_module_in_which_the_loop_looks_up_a_name():
    files = {
        "tools.py": "def show(path):\n    return open(path).read()\n",
        "agent.py": "import tools\nresult = getattr(tools, name)(**args)\n",
    }
    assert found(files) == [(WHOLE, 2)]


@pytest.mark.parametrize(("text", "fires"), [("result", True), ("truncate(result)", False)])
def test_a_handler_in_a_server_s_registry(text, fires):
    files = {
        "handlers/pulls.js": "export const getDiffHandler = async (a) => await api.diff(a.id);",
        "index.js": f"""server.setRequestHandler(CallToolRequestSchema, async ({{ params }}) => {{
              const result = await registry[params.name].handler(params.arguments);
              {answer(text)}
            }});""",
    }
    assert any(each.confidence.name != "LOW" for each in findings_in(files, [WHOLE])) == fires


def test_stderr_that_goes_round_the_cap_is_reported_where_it_does():
    ending = "[-9000:]\n"
    text = SHELL.format(ending).replace("return done", "kept = done")
    text += "        return Result(output=kept, error=done.stderr)\n"
    assert found({"tool.py": text}) == [(OUTPUT, 8)]


@pytest.mark.parametrize(
    ("limit", "fires"), [("args.timeout", True), ("args.timeout or usual()", False)]
)
def test_a_timeout_that_the_arguments_leave_at_none(limit, fires):
    text = f"""import asyncio

class Arguments(BaseModel):
    command: str
    timeout: int | None = Field(default=None)

class ShellTool(Tool):
    async def run(self, args: Arguments):
        child = await asyncio.create_subprocess_shell(args.command, stdout=-1)
        return await asyncio.wait_for(child.communicate(), timeout={limit})
"""
    assert bool(found({"tool.py": text}, NO_TIMEOUT)) == fires


def test_a_function_that_is_given_to_a_registry_with_its_name():
    text = """def everything(args):
    return store.get_database().run_pipeline(args["stages"])

registry.register("aggregate", "Run a pipeline of stages.", {}, everything)
"""
    assert rules_for({"tools/mongo.py": text}) == [WHOLE]


def test_a_shared_cap_that_is_only_displayed_excuses_nothing():
    files = {
        "tool.py": SHELL.format(""),
        "limits.py": "max_tool_output_tokens = 9000",
        "ui/status.py": "print(limits.max_tool_output_tokens)",
    }
    assert [each.confidence.name for each in findings_in(files, [OUTPUT])] == ["HIGH"]


@pytest.mark.parametrize(
    ("statement", "fires"),
    [("SELECT * FROM notes", True), ("SELECT * FROM notes WHERE id = ?", False)],
)
def test_the_rows_of_one_record_are_few(statement, fires):
    body = f'const rows = await store.select("{statement}", args.id);\n'
    assert bool(found(server("db_query", body + answer("JSON.stringify(rows)")))) == fires


def test_what_a_screen_shows_is_no_tool_s_result():
    text = server("read_page", FETCH + answer("page.text"))["server.ts"]
    assert found({"ui/panel.ts": text}) == []


@pytest.mark.parametrize(("statement", "fires"), [("args.sql", True), ('"SELECT 1"', False)])
def test_a_bound_value_does_not_choose_the_query(statement, fires):
    body = f"const sql = {statement};\nconst found = db.prepare(sql).all(args.id);\n"
    assert bool(found(server("lookup", body + answer("JSON.stringify(found)")))) == fires
