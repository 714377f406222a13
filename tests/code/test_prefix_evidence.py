"""What the rest of a project tells of a memory, a clock or a listing whose way is out of sight."""

import pytest

from ctxlint.api.testing import findings_in

CHAT = """
def chat(history, text, deps):
    history.append({"role": "user", "content": text})
    answer = deps.llm.ask([{"role": "system", "content": %s}, *history])
    %s
    return answer
"""
SCRIPT_CHAT = """
export function chat(history, text, deps) {
  history.push({ role: "user", content: text });
  const answer = deps.llm.ask([{ role: "system", content: %s }, ...history]);
  %s;
  return answer;
}
"""
LOOP = "def step(reply):\n    return [run(call) for call in reply.tool_calls]\n"
CLIENT = """
class Servers:
    async def connect(self, session):
        listed = await session.list_tools()
        self.hub.register(listed.tools)
"""


def messages(files, rule="volatile-prefix"):
    return [each.message for each in findings_in(files, rule)]


@pytest.mark.parametrize(("path", "source"), [("a.py", CHAT), ("a.ts", SCRIPT_CHAT)])
@pytest.mark.parametrize(
    ("prompt", "then", "count"),
    [
        ('"Be brief. " + deps.memory.digest()', "deps.memory.save(answer)", 1),
        ('"Be brief. " + deps.memory.digest()', "deps.memory.close()", 0),
        ('"Be brief. " + deps.memory.digest()', "deps.memory.addMessage(answer)", 0),
        ('"It is " + deps.clock.now()', "deps.close()", 1),
        ('"It is " + deps.clock.now().year', "deps.close()", 0),
        ('"Current variables: " + deps.kernel.dump()', "deps.close()", 1),
        ('"Current directory: " + deps.shell.where()', "deps.close()", 0),
        ('"## Todo list\\n" + deps.board.dump()', "deps.close()", 1),
        ('"## How to keep a todo list\\n" + deps.guide.dump()', "deps.close()", 0),
    ],
)
def test_state_behind_a_dependency(path, source, prompt, then, count):
    assert len(messages({path: source % (prompt, then)})) == count


@pytest.mark.parametrize(("history", "count"), [("self.messages", 0), ("messages", 1)])
def test_a_system_message_that_a_last_branch_puts_into_a_gap(history, count):
    source = f"""
import time

class Chat:
    def prepare(self, messages):
        if not {history}:
            self.begin()
        elif {history}[0]["role"] != "system":
            {history}.insert(0, {{"role": "system", "content": f"It is {{time.time()}}"}})
"""
    assert sum("every turn" in each for each in messages({"agent.py": source})) == count


@pytest.mark.parametrize(("caller", "count"), [("reload_context", 0), ("answer", 1)])
def test_a_builder_that_is_only_run_again_on_an_occasion(caller, count):
    source = f"""
import time

def build_system_prompt():
    return f"It is {{time.time()}}"

def {caller}(chat):
    chat.use(build_system_prompt())
"""
    assert sum("every turn" in each for each in messages({"agent.py": source})) == count


@pytest.mark.parametrize(("parts", "count"), [("%s + history", 1), ("history + %s", 0)])
def test_a_second_system_message_in_a_sum(parts, count):
    timed = '[{"role": "system", "content": f"It is {time.time()}"}]'
    source = f"""
import time

def chat(history):
    return [{{"role": "system", "content": "Be brief."}}] + {parts % timed}
"""
    assert len(messages({"agent.py": source})) == count


@pytest.mark.parametrize(
    ("other", "count"),
    [
        ("def offered(tools):\n    return sorted(tools, key=name_of)\n", 0),
        ("def begin(tools):\n    log.info('begun', tools=sorted(tools))\n", 1),
        ("def load(hub):\n    hub.tools = sorted((hub.root / 'x').iterdir())\n", 1),
        ("def about(tools) -> str:\n    ordered = sorted(tools)\n    return str(ordered)\n", 1),
    ],
)
def test_only_a_sort_of_the_tool_list_excuses_a_listing(other, count):
    files = {"mcp_client.py": CLIENT, "loop.py": LOOP + other}
    assert len(messages(files, "unstable-order")) == count


@pytest.mark.parametrize(("then", "count"), [("", 1), ("  tools.sort(byName);\n", 0)])
def test_the_tools_of_an_adapter_that_is_kept_in_a_field(then, count):
    source = f"""
import {{ MultiServerMCPClient }} from "@langchain/mcp-adapters";

export async function begin(hub) {{
  const tools = await hub.servers?.getTools();
{then}  hub.offer(tools);
}}
"""
    assert len(messages({"agent.ts": source}, "unstable-order")) == count


@pytest.mark.parametrize(
    ("path", "listing", "count"),
    [
        ("skills.py", "self.skills_dir.iterdir()", 1),
        ("skills.py", "sorted(self.skills_dir.iterdir())", 0),
        ("skills.py", "self.cache_dir.iterdir()", 0),
        ("skills/installer.py", "self.skills_dir.iterdir()", 0),
    ],
)
def test_skills_that_a_helper_reads(path, listing, count):
    source = f"""
class Shelf:
    def load_all(self):
        for folder in {listing}:
            self.hub.put(self.read(folder))

    def skills_prompt(self):
        return self.hub.describe()
"""
    assert len(messages({path: source, "loop.py": LOOP}, "unstable-order")) == count


@pytest.mark.parametrize(("test", "count"), [("==", 1), ("!=", 0)])
def test_the_other_files_of_one_skill(test, count):
    source = f"""
def gathered(root):
    return [each for each in root.rglob("*") if each.name {test} "SKILL.md"]

def skills_prompt(hub):
    return hub.describe()
"""
    assert len(messages({"shelf.py": source, "loop.py": LOOP}, "unstable-order")) == count


@pytest.mark.parametrize(
    ("then", "count"), [("await hub.answer(body.messages, listed.tools)", 1), ("listed.tools", 0)]
)
def test_a_web_route_that_runs_the_agent(then, count):
    source = f"""
@app.post("/v1")
async def serve(body):
    listed = await session.list_tools()
    return {then}
"""
    assert len(messages({"routes.py": source, "loop.py": LOOP}, "unstable-order")) == count
