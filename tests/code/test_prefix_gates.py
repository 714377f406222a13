"""Changing values and listings that look like harmless ones, each beside its twin."""

import pytest

from ctxlint.api.testing import findings_in


def lines(files, rule="volatile-prefix"):
    spans = (found.primary.span for found in findings_in(files, rule))
    return [files[span.path].split("\n")[span.line - 1].strip() for span in spans]


def desk(prompt, more=""):
    return {
        "desk.py": f"""
def answer(client, shop, history, message):
    history.append({{"role": "user", "content": message}})
    opening = {{"role": "system", "content": {prompt}}}
    reply = client.chat.completions.create(model="m", messages=[opening, *history])
    {more}
    return reply
"""
    }


@pytest.mark.parametrize(("beside", "count"), [("messages", 1), ("cpu", 0)])
def test_system_in_shorthand(beside, count):
    source = f"""
export async function step(gateway, messages, cpu) {{
  const system = `You pack parcels. It is ${{new Date().toISOString()}}.`;
  return gateway.send({{ system, {beside} }});
}}
"""
    assert len(lines({"step.ts": source})) == count


@pytest.mark.parametrize(
    ("use", "count"),
    [("return { history: [OPENING] };", 1), ("return gateway.send({ messages: [OPENING] });", 0)],
)
def test_a_history_that_is_started_in_a_record(use, count):
    opening = '{ role: "system", content: `It is ${new Date().toISOString()}.` }'
    source = f"export function open(gateway) {{ {use.replace('OPENING', opening)} }}"
    assert len(lines({"open.ts": source})) == count


@pytest.mark.parametrize(
    ("prompt", "count"),
    [
        ('"Rules." + shop.describe_state()', 1),
        ('"Rules." + shop.get_balances()', 1),
        ('"Rules." + shop.wrap(shop.user_message)', 1),
        ('"Rules." + shop.wrap(shop.user_system_prompt)', 0),
        ('"Rules." + shop.format_state_variables()', 0),
        ('"Rules." + shop.get_kernel_context()', 1),
        ('"Rules." + shop.get_company_context()', 0),
        ('"Rules." + shop.describe_status_rules()', 0),
        ('"Rules." + shop.get_state().owner', 0),
        ('f"Rules.\\n## Current state\\n- Till: {shop.till()}"', 1),
        ('f"Rules.\\n## Current state\\n- Platform: {shop.till()}"', 0),
        ('f"Rules.\\n## The shop\\n- Till: {shop.till()}"', 0),
    ],
)
def test_reports_of_state(prompt, count):
    assert len(lines(desk(prompt))) == count


@pytest.mark.parametrize(("more", "count"), [('shop.memory.put("last", reply)', 1), ("", 0)])
def test_all_of_a_memory(more, count):
    assert len(lines(desk('f"Rules. {shop.memory.all()}"', more))) == count


@pytest.mark.parametrize(("given", "count"), [("tone, notes: shop.lookUp()", 1), ("tone", 0)])
def test_a_section_whose_option_is_left_out(given, count):
    source = f"""
function wording(options) {{
  return `${{options.tone}}\\n## Relevant notes\\n${{options.notes.join(", ")}}`;
}}
export function answer(gateway, shop, tone, history, message) {{
  history.push({{ role: "user", content: message }});
  return gateway.send({{ system: wording({{ {given} }}), messages: history }});
}}
"""
    assert len(lines({"answer.ts": source})) == count


@pytest.mark.parametrize(("folder", "count"), [("process.cwd()", 1), ("recipes", 0)])
def test_the_workspace_as_node_lists_it(folder, count):
    source = f"""
import fs from "node:fs";
export function answer(gateway, recipes, history) {{
  const opening = {{ role: "system", content: `Here: ${{fs.readdirSync({folder}).join(" ")}}` }};
  return gateway.send([opening, ...history]);
}}
"""
    assert len(lines({"answer.ts": source})) == count


@pytest.mark.parametrize(("user", "count"), [("execute", 1), ("probe", 0)])
def test_a_listing_from_either_transport(user, count):
    files = {
        "mcp/links.py": """
class Pipe:
    def list_tools(self):
        return self.send("tools/list")["tools"]

class Web:
    def list_tools(self):
        return self.send("tools/list")["tools"]
""",
        "mcp/hub.py": f"""
from .links import Pipe, Web

def gather(client: Pipe | Web):
    return client.list_tools()

def {user}(llm, messages, client):
    return llm.ask(model="m", messages=messages, tools=gather(client)).tool_calls
""",
    }
    assert lines(files, "unstable-order") == ["return client.list_tools()"] * count


@pytest.mark.parametrize(("script", "count"), [("src/serve.ts", 1), ("scripts/pack.ts", 0)])
def test_any_script_may_start_bun(script, count):
    files = {
        "package.json": f'{{"scripts": {{"serve": "bun {script}"}}}}',
        "src/skills.ts": """
import fs from "node:fs";
export function loadSkills(folder) {
  return fs.readdirSync(folder).map((each) => fs.readFileSync(`${folder}/${each}/SKILL.md`));
}
export const skillsPrompt = (folder) => loadSkills(folder).join("");
export const asked = (reply) => reply.tool_calls;
""",
    }
    assert len(lines(files, "unstable-order")) == count


@pytest.mark.parametrize(("asked", "count"), [("user_text", 1), ('"hours"', 0)])
def test_a_memory_that_is_searched_elsewhere(asked, count):
    files = desk('f"Rules.\\n## Memory\\n{shop.slate()}"')
    files["clerk.py"] = (
        f"def prepare(shop, user_text):\n    shop.keep(shop.memory.search({asked}))\n"
    )
    assert len(lines(files)) == count


@pytest.mark.parametrize(("name", "count"), [("memory_context", 1), ("house_rules", 0)])
def test_a_section_that_is_named_for_the_memory(name, count):
    source = f"""
def answer(gateway, shop, history, message):
    history.append({{"role": "user", "content": message}})
    {name} = shop.timed(shop.shelf)
    reply = gateway.send(system="Rules." + {name}, messages=history)
    shop.memory.save(reply)
"""
    assert len(lines({"answer.py": source})) == count


@pytest.mark.parametrize(
    ("line", "count"), [("**Recent orders**", 1), ("**Never** read out recent orders.", 0)]
)
def test_a_sentence_is_no_heading(line, count):
    files = desk("wording(shop)")
    files["desk.py"] += f"""
def wording(shop):
    parts = ["Rules", "{line}"]
    parts.extend(shop.slips)
    return " ".join(parts)
"""
    assert len(lines(files)) == count
