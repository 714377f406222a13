"""Results that a stated default or a shared cut bounds, each beside a twin that has none."""

import pytest

from ctxlint.api.testing import findings_in
from ctxlint.harness.promises import Promise, promised

WHOLE, OUTPUT = "unbounded-tool-result", "unbounded-shell-output"


def is_shown(rule, files):
    return any(each.confidence.name != "LOW" for each in findings_in(files, (rule,)))


@pytest.mark.parametrize(
    ("described", "fires"),
    [("Most lines to give (default 200)", False), ("Lines to give", True)],
)
@pytest.mark.parametrize("method", ["logs", "show"])
def test_a_default_that_the_service_applies(method, described, fires):
    text = f"""
const shape = {{ id: z.string(), tail: z.number().optional().describe("{described}") }};
server.tool("get_build_logs", shape, async (args) => {{
  const options = {{}};
  if (args.tail) options.tail = args.tail;
  const log = await builds.{method}(args.id, options);
  return {{ content: [{{ type: "text", text: log }}] }};
}});
"""
    assert is_shown(WHOLE, {"server.ts": text}) is fires


@pytest.mark.parametrize(
    ("name", "description", "promise"),
    [
        ("get_log", "", Promise.LOG),
        ("get_log_entry", "", None),
        ("get_job_log", "Show a single log entry by its id.", None),
        ("visit", "Get the markdown of a site", Promise.DOCUMENT),
        ("visit", "Get the markdown settings of a site", None),
        ("ask_query", "Send it to the database", Promise.ROWS),
        ("describe_query", "Send it to the database", None),
    ],
)
def test_one_record_is_no_promise_of_much(name, description, promise):
    assert promised(name, description) is promise


@pytest.mark.parametrize(
    ("made", "fires"), [("text[:8000]", False), ("text.strip()", True), ("text[1:]", True)]
)
def test_a_helper_in_a_servers_dispatcher(made, fires):
    server = f"""
from mcp.server import Server
from .readers import HANDLERS
server = Server("files")

def finish(text):
    return {made}

@server.call_tool()
async def call_tool(name, arguments):
    handler = HANDLERS[name]
    result = await handler(**arguments)
    return [TextContent(type="text", text=finish(result))]
"""
    readers = """
HANDLERS = discover()

@tool
def read_file(path):
    return open(path).read()
"""
    assert is_shown(WHOLE, {"app/server.py": server, "app/readers.py": readers}) is fires


def test_one_servers_cut_is_none_for_another():
    cutting = """
server = Server("notes")

@server.call_tool()
async def call_tool(name, arguments):
    handler = HANDLERS[name]
    result = await handler(**arguments)
    return [TextContent(type="text", text=result[:8000])]
"""
    other = "@app.tool()\ndef read_file(path):\n    return open(path).read()\n"
    assert not is_shown(WHOLE, {"notes.py": cutting, "files.py": other})
    assert is_shown(WHOLE, {"notes.py": cutting, "files.py": f'app = FastMCP("files")\n{other}'})


@pytest.mark.parametrize(("size", "fires"), [("20_000", True), ("5_000_000", False)])
def test_a_buffer_whose_callers_only_guard_memory(size, fires):
    text = f"""
import {{ spawn }} from "node:child_process";
function collect(kept, chunk, maxBytes) {{
  const room = maxBytes - kept.text.length;
  kept.text += chunk.slice(0, room);
}}
server.tool("bash", {{ command: z.string() }}, async (args) => {{
  const job = spawn("bash", ["-c", args.command]);
  job.stdout.on("data", (chunk) => collect(shared, chunk, {size}));
  return relay(job.pid);
}});
"""
    files = {"tools/bash.ts": text, "client.ts": 'import OpenAI from "openai";'}
    assert is_shown("head-only-truncation", files) is fires


@pytest.mark.parametrize(("target", "fires"), [("subprocess.PIPE", True), ("sink", False)])
def test_a_job_that_writes_to_a_file(target, fires):
    text = f"""
import subprocess

class Shell(BaseTool):
    name = "shell"

    def _run(self, command):
        sink = open("job.txt", "w")
        self.job = subprocess.Popen(command, shell=True, stdout={target})
        return self.relay.wait()

    def on_line(self, line):
        self.output += line
"""
    assert is_shown(OUTPUT, {"tools/shell.py": text}) is fires


@pytest.mark.parametrize(
    ("name", "fires"), [("clampOversizedMessages", False), ("tidyMessages", True)]
)
def test_a_method_that_cuts_large_messages(name, fires):
    agent = f"""
export class Agent {{
  step() {{
    this.{name}(this.messages);
    return client.chat.completions.create({{ model, messages: this.messages }});
  }}
  {name}(messages) {{
    for (const each of messages) each.content = shorten(each.content);
  }}
}}
"""
    tool = """
import { readFileSync } from "node:fs";
server.tool("read_file", { path: z.string() }, (args) => readFileSync(args.path, "utf8"));
"""
    assert is_shown(WHOLE, {"agent.js": agent, "tools.js": tool}) is fires


@pytest.mark.parametrize(
    ("capability", "fires"), [("ToolOutputLimits", False), ("ToolCallTimers", True)]
)
def test_a_capability_from_a_library_that_limits_results(capability, fires):
    agent = f"""
from extras import {capability}

agent = Agent(model, capabilities=[{capability}(over=8000)])
"""
    tool = """
@mcp.tool()
def read_file(path: str) -> str:
    return open(path).read()
"""
    assert is_shown(WHOLE, {"agent.py": agent, "tools.py": tool}) is fires
