import pytest

from ctxlint.api import Severity
from ctxlint.api.testing import assert_marked, findings_in

RULE = "volatile-prefix"


def agent(prompt, members="", start="pass"):
    return {
        "agent.py": f"""
class Agent:
    def __init__(self, client):
        self.client, self.history, self.marks = client, [], []
        {start}

    def ask(self, text):
        self.history.append({{"role": "user", "content": text}})
        for step in range(9):
            opening = {{"role": "system", "content": {prompt}}}
            reply = self.client.chat.completions.create(
                model="m", messages=[opening, *self.history]
            )
            self.take(reply)

    {members}
"""
    }


@pytest.mark.parametrize(
    ("prompt", "subject"),
    [
        ('f"Rules.\\n## Current plan\\n{self.board.dump()}"', 'the part headed "Current plan"'),
        ('f"规则。\\n## 相关记忆\\n{self.board.dump()}"', 'the part headed "相关记忆"'),
        ("RULES + self.shelf.pick(text)", "what is chosen for the newest message"),
        ('f"Regeln. Schritt {step}"', "the counter `step`"),
        ('f"Regeln. {len(self.history)}"', "the length of the history"),
        ("RULES + self.job.rag_passages", "what is looked up for this turn"),
    ],
)
def test_signs_of_live_state(prompt, subject):
    [found] = findings_in(agent(prompt), RULE)
    assert found.message == f"{subject} changes the system prompt on every turn"
    assert found.severity is Severity.WARNING


@pytest.mark.parametrize(
    "prompt",
    [
        'f"Rules.\\n## House style\\n{self.board.dump()}"',
        'f"Keep the current plan in mind, and follow {self.board.dump()}"',
        '"Rules.\\n## Current plan\\nNone yet."',
    ],
)
def test_no_sign(prompt):
    assert findings_in(agent(prompt), RULE) == []


def test_a_headed_value_that_was_read_at_the_start():
    prompt = 'f"Rules.\\nFile tree:\\n{self.outline}"'
    assert findings_in(agent(prompt, start="self.outline = survey()"), RULE) == []


@pytest.mark.parametrize(("method", "fires"), [("take", True), ("adjust", False)])
def test_a_field_counts_if_the_loop_writes_to_it(method, fires):
    members = f"def {method}(self, reply):\n        self.marks.append(reply.id)"
    assert len(findings_in(agent('RULES + ", ".join(self.marks)', members), RULE)) == fires


def test_a_heading_in_a_template():
    source = """
        SHEET = "You mind the shop.\\n\\n# Open tasks\\n{chores}\\n\\n# Tone\\n{tone}"

        def request(shop, history):
            text = SHEET.format(
                tone=shop.tone(),
                chores=shop.chores(),  # fires
            )
            return [{"role": "system", "content": text}, *history]
    """
    assert_marked({"shop.py": source}, RULE)


def test_the_counter_of_a_script_loop():
    source = """
        const brief = (left) => `Rules. ${left} to go.`;
        export async function solve(client, messages) {
          for (let n = 0; n < 20; n++) {
            const system = brief(20 - n);  // fires
            messages.push(await client.messages.create({ model, system, messages }));
          }
        }
    """
    assert_marked({"solve.js": source}, RULE)


def test_a_prompt_made_before_the_dialogue_or_for_a_command():
    source = """
        def main(client, board, session):
            system_prompt = f"Rules.\\nCurrent plan:\\n{board.dump()}"
            while True:
                line = input("> ")
                if line == "/new":
                    session.messages[0]["content"] = f"Rules.\\nCurrent plan:\\n{board.dump()}"
                    continue
                session.messages.append({"role": "user", "content": line})
                client.messages.create(model="m", system=system_prompt, messages=session.messages)
    """
    assert_marked({"main.py": source}, RULE)


def test_a_notice_of_compaction():
    source = """
        def shorten(history):
            notice = {"role": "system", "content": f"[{len(history)} messages were dropped]"}
            return [notice, *history[-4:]]
    """
    assert_marked({"shorten.py": source}, RULE)


@pytest.mark.parametrize(
    "statement",
    [
        'history[0]["content"] = text',
        'return [{"content": text, "role": "system"}, *history]',
        "return [Message(role=Role.SYSTEM, content=text)] + history",
        "return [Message.system(text), *history]",
        'return [Message("system", text), *history]',
        'lead = [{"role": "system", "content": text}]; return lead + history',
        'return [{"role": "user", "content": text}, *history]',
        'history.insert(1, {"role": "user", "content": text})',
        "return backend.chat(history, system=text)",
    ],
)
def test_ways_to_stand_ahead_of_the_history(statement):
    source = f"""
        import time

        def prepare(backend, history):
            text = f"Il est {{time.ctime()}}"  # fires
            {statement}
    """
    [found] = assert_marked({"prepare.py": source}, RULE)
    assert found.severity is not Severity.NOTE


@pytest.mark.parametrize(
    ("read", "noun"),
    [
        ('sh("git status --short")', "the git status"),
        ('sh(["git", "-C", root, "log", "-5"])', "the git log"),
        ('run_git("diff", "--stat")', "the git diff"),
        ("repo.git.status()", "the git status"),
        ('sh("git log -3") + sh("git status")', "the git status"),
        ('sh("git remote get-url origin")', None),
        ('"Run {}".format("git status")', None),
    ],
)
def test_ways_to_ask_git(read, noun):
    files = {"p.py": f'def build_system_prompt(root, repo):\n    return "Rules " + {read}\n'}
    said = [found.message.partition(" changes")[0] for found in findings_in(files, RULE)]
    assert said == ([noun] if noun else [])


def test_a_git_status_that_is_only_summed_up():
    source = """
        def standing():
            changes = sh("git status --porcelain")
            return "The tree is dirty." if changes else "The tree is clean."

        def build_system_prompt():
            return "Rules. " + standing()  # fires
    """
    assert_marked({"p.py": source}, RULE)


def test_a_time_that_travels_as_text_in_a_record():
    source = """
        const gather = () => ({ cwd: process.cwd(), when: new Date().toISOString() });  // fires
        function buildSystemPrompt(facts) { return `Rules. ${facts.when}`; }
        export function turn(backend, messages) {
          const facts = gather();
          return backend.chat(buildSystemPrompt(facts), messages);
        }
    """
    assert_marked({"turn.js": source}, RULE)


@pytest.mark.parametrize(("tool", "fires"), [("save_memory", True), ("read_file", False)])
def test_memory_counts_if_the_model_can_write_to_it(tool, fires):
    files = agent("RULES + self.vault.load_memory()") | {"tools.py": f'NAMES = ["{tool}"]'}
    assert len(findings_in(files, RULE)) == fires


def test_a_prompt_that_is_built_on_first_use():
    source = """
        class Agent:
            def build_system_prompt(self):
                return f"Rules.\\nFile tree:\\n{survey()}"

            def ask(self, text):
                if self.opening is None:
                    self.opening = self.build_system_prompt()
                self.history.append({"role": "user", "content": text})
    """
    assert_marked({"agent.py": source}, RULE)


def test_a_git_status_that_is_counted():
    source = """
        def get_git_status():
            arguments = ["status"]
            return run_git(*arguments)

        def build_system_prompt():
            lines = ["Rules."]
            lines.append(f"{len(get_git_status().splitlines())} files differ")  # fires
            return "\\n".join(lines)
    """
    assert_marked({"p.py": source}, RULE)


def test_the_handler_of_a_chat_route():
    source = """
        export async function handleChat(req, store) {
          const messages = await store.load(req.body.id);
          const systemPrompt = `Rules.\\nRelevant notes:\\n${await store.near(req.body)}`;  // fires
          return runAgent({ systemPrompt, messages });
        }
    """
    assert_marked({"route.js": source}, RULE)


def test_a_clock_does_not_hide_state_beside_it():
    source = """
        import time

        def build_turn_instructions(message, history):
            text = f"Rules. It is {time.ctime()}."  # fires
            return text + nearest(message)  # fires
    """
    assert_marked({"brief.py": source}, RULE)


def test_a_collection_that_a_module_of_tools_fills():
    tools = """
        seen = []

        def edit_text(path):
            seen.append(path)
    """
    source = """
        from tools import seen

        def request(history):
            text = "Regeln. " + ", ".join(seen)  # fires
            return [{"role": "system", "content": text}, *history]
    """
    assert_marked({"tools.py": tools, "request.py": source}, RULE)
