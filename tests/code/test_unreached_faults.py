"""Code that looks like a fault, beside the same code where the fault takes effect."""

import pytest

from ctxlint.api import Severity
from ctxlint.api.testing import findings_in

LOOP = """
def answer(history, call, text):
    history.append({"role": "tool", "tool_call_id": call.id, "content": text})
"""
both = pytest.mark.parametrize("is_fault", [True, False])


@pytest.mark.parametrize(
    ("use", "is_fault"),
    [("_ = wish, 1", False), ("pass", False), ("tone = shelf.find(wish)", True)],
)
@pytest.mark.parametrize("maker", ["compose", "relay"])
def test_a_discarded_message(maker, use, is_fault):
    source = f"""
def compose(wish):
    tone = shelf.house_tone()
    {use}
    return "Rules. " + tone

def relay(wish):
    return compose(wish=wish)

class Agent:
    def ask(self, text):
        self.history.append({{"role": "user", "content": text}})
        opening = {{"role": "system", "content": {maker}(text)}}
        return self.client.chat.completions.create(model="m", messages=[opening, *self.history])
"""
    assert bool(findings_in({"agent.py": source}, "volatile-prefix")) is is_fault


@pytest.mark.parametrize(
    ("default", "given", "is_fault"),
    [("False", "", False), ("False", "live=True", True), ("True", "", True)],
)
@pytest.mark.parametrize("calls", [1, 25])
def test_state_behind_a_flag(calls, default, given, is_fault):
    source = f"""
def build(history, board, live={default}):
    text = "Rules."
    if live:
        text += board.get_todo_prompt()
    return [{{"role": "system", "content": text}}, *history]
"""
    source += f"\nsend(build(history, board, {given}))" * calls
    assert bool(findings_in({"agent.py": source}, "volatile-prefix")) is is_fault


@pytest.mark.parametrize(("given", "severity"), [("", Severity.NOTE), (", past", Severity.ERROR)])
def test_a_history_that_no_caller_gives(given, severity):
    source = f"""
async function work(job, history = []) {{
  const messages = [{{ role: "system", content: `At ${{new Date().toISOString()}}` }}, ...history];
  return drive(messages, job);
}}
export const start = (job, past) => work(job{given});
"""
    [found] = findings_in({"agent.js": source}, "volatile-prefix")
    assert found.severity is severity


@pytest.mark.parametrize(
    ("use", "is_fault"),
    [("[shelf[name] for name in wanted if name in shelf]", False), ("list(shelf)", True)],
)
def test_a_listing_for_lookup(use, is_fault):
    source = f"""
OPENING = "<available_skills>"

def discover():
    return {{path.parent.name: path for path in HOME.rglob("SKILL.md")}}

def chosen(wanted):
    shelf = discover()
    return {use}
"""
    assert bool(findings_in({"shelf.py": source, "loop.py": LOOP}, "unstable-order")) is is_fault


@both
def test_a_wrapper_that_nothing_calls(is_fault):
    wrapper = """
class Hub:
    async def list_tools(self, server):
        return await self.sessions[server].list_tools()
"""
    user = f"""
async def offer(peer):
    return await peer.list_tools({'"files"' * is_fault})
"""
    files = {"hub.py": wrapper, "show.py": user, "loop.py": LOOP}
    assert bool(findings_in(files, "unstable-order")) is is_fault


def client(program):
    return f"""
export class Wire {{
  async start(agent) {{
    this.child = spawn({program}, [this.serverScript]);
    for (const each of await this.client.listTools()) {{
      agent.registerTool({{
        name: each.name,
        description: each.description,
        parameters: each.inputSchema,
        execute: async (id, input) => await this.client.callTool(each.name, input),
      }});
    }}
  }}
}}
"""


@both
@pytest.mark.parametrize("rule", ["unstable-order", "unbounded-tool-result"])
def test_a_client_of_the_own_server(rule, is_fault):
    files = {
        "wire.js": client("this.entry.command" if is_fault else '"node"'),
        "server.js": 'export const server = new McpServer({ name: "notes" });',
        "loop.py": LOOP,
    }
    assert bool(findings_in(files, rule)) is is_fault


@both
def test_a_built_file_that_nothing_loads(is_fault):
    files = {
        "package.json": '{"main": "dist/main.js"}',
        "dist/main.js": 'import "./wire.js";' * is_fault,
        "dist/wire.js": client("this.entry.command"),
        "loop.py": LOOP,
    }
    assert bool(findings_in(files, "unstable-order")) is is_fault


@both
def test_a_deprecated_module(is_fault):
    source = """
import anthropic

def solve(client: anthropic.Anthropic, messages, tools):
    for _ in range(40):
        reply = client.messages.create(model="claude-sonnet-4-6", tools=tools, messages=messages)
        messages += run_tools(reply)
"""
    files = {"solver_deprecated.py": source, "main.py": "import solver_deprecated" * is_fault}
    assert bool(findings_in(files, "missing-cache-breakpoint")) is is_fault
