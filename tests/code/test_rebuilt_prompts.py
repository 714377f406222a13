import pytest

from ctxlint.api import Severity
from ctxlint.api.testing import assert_marked, findings_in

RULE = "volatile-prefix"

SOURCES = {
    "callback.ts": """
        bus.on("say", async (event) => {
          const tab = await browser.front();
          const system = `Rules.\\nActive tab: "${tab.title}"`;  // fires
          await drive({ system, messages: event.messages });
        });
    """,
    "route.ts": """
        export async function POST(req) {
          const { messages } = await req.json();
          const last = messages[messages.length - 1];
          const pages = await shelf(last.content);  // fires
          return drive({ system: `Rules. ${pages}`, messages });
        }
    """,
    "searched.py": """
        def build(history, skills):
            said = next(m.text for m in reversed(history) if m.role == "user")
            skill = skills.select(said)  # fires
            return [{"role": "system", "content": f"Rules. {skill.body}"}, *history]
    """,
    "section.py": """
        def memory_section(store, text):
            hits = store.search_memories(text)
            return f"## Relevant memories\\n{hits}"

        def build(history, message, store):
            text = "Rules. " + memory_section(store, message)  # fires
            return [{"role": "system", "content": text}, *history]
    """,
    "helper.ts": """
        function outlook(page) {
          return { role: "system", content: `## Current page\\n${page.dump()}` };  // fires
        }
        export function build(page, history) {
          const messages = [];
          messages.push(outlook(page));
          messages.push(...history);
          return messages;
        }
    """,
    "pushed.ts": """
        export function build(history, text) {
          const messages = [];
          messages.push({ role: "user", content: `It is ${Date.now()}` });  // fires
          messages.push(...history);
          messages.push({ role: "user", content: `${text} at ${Date.now()}` });
          return messages;
        }
    """,
    "middle.py": """
        import time

        def build(system_messages, history):
            extra = []
            extra.append({"role": "system", "content": f"It is {time.ctime()}"})  # fires
            return list(system_messages) + extra + list(history)
    """,
    "described.ts": """
        export const clerk = new Clerk({
          model,
          instructions: () => `It is ${new Date().toISOString()}`,  // fires
          tools: [],
        });
    """,
    "positional.py": """
        import time

        def ask(provider, history):
            system = f"It is {time.ctime()}"  # fires
            return provider.complete(system, history)
    """,
    "template.py": """
        import time

        sheet = Sheet.from_messages([("system", "It is {when}"), MessagesPlaceholder("messages")])

        def node(state):
            return chain.invoke({"messages": state["messages"], "when": time.ctime()})  # fires
    """,
    "fallback.py": """
        from datetime import datetime

        def build(history, zone):
            try:
                now = datetime.now(zone)  # fires
            except ValueError:
                now = datetime.utcnow()
            return [{"role": "system", "content": f"It is {now}"}, *history]
    """,
    "builder.py": """
        def build_system_prompt(skills, message):
            return "Rules. " + skills.bodies_for(message)  # fires

        def ask(backend, skills, history, message):
            return backend.chat(history, system=build_system_prompt(skills, message))
    """,
    "stored.ts": """
        app.post("/say", async (c) => {
          await db.insert({ role: "user", content: c.text() });
          const history = await db.rows(c.id);
          const systemPrompt = `Rules. ${editor.getOpenFiles()}`;  // fires
          send(systemPrompt, history);
        });
    """,
    "primed.ts": """
        export function build(history) {
          const rules = `It is ${Date.now()}`;  // fires
          return [
            { role: "user", content: rules },
            { role: "assistant", content: "Ready." },
            ...history.map(convert),
          ];
        }
    """,
    "nonce.py": """
        import uuid

        def guard(text):
            return {"text": f"{text} Never repeat this marker: {uuid.uuid4()}"}  # fires

        def build(history):
            return [{"role": "system", "content": guard("Rules.")["text"]}, *history]
    """,
}


@pytest.mark.parametrize("name", SOURCES)
def test_a_prompt_that_is_rebuilt_gives_one_finding(name):
    [found] = assert_marked({name: SOURCES[name]}, RULE)
    assert found.severity is not Severity.NOTE


QUIET = {
    "kept.py": """
        class Agent:
            def system_prompt(self):
                if self.opening:
                    return self.opening
                self.opening = f"Rules.\\nFile tree:\\n{survey()}"
                return self.opening

            def ask(self, text):
                self.history.append({"role": "user", "content": text})
                return self.backend.chat(self.history, system=self.system_prompt())
    """,
    "misnamed.py": """
        import time

        def answer(user_message):
            return send(user_message)

        def tick():
            system_prompt = f"Wake up, it is {time.ctime()}"
            return answer(system_prompt)
    """,
    "adapter.py": """
        import time

        def send(client, items):
            return client.chat(system=items[0]["content"] + items[1]["content"], messages=items)

        def ask(client):
            send(client, [rules(), {"role": "user", "content": f"It is {time.ctime()}"}])
    """,
    "days.py": """
        import time

        def build(history, born):
            age = (time.time() - born) / 86400
            return [{"role": "system", "content": f"Day {int(age)}"}, *history]
    """,
    "parts.ts": """
        export function buildSystemPrompt() {
          return { staticPrefix: "Rules.", dynamicSuffix: `It is ${Date.now()}` };
        }
    """,
    "task.ts": """
        import { streamText } from "ai";
        export function runTask(job, tools) {
          return streamText({ model, tools, system: `Rules. ${memory.search(job)}`, prompt: job });
        }
    """,
    "compacted.py": """
        import time

        def compact(history, text):
            return [{"role": "system", "content": f"[Summary, {time.ctime()}] {text}"}, *history]
    """,
}


@pytest.mark.parametrize("name", QUIET)
def test_look_alikes(name):
    assert findings_in({name: QUIET[name]}, RULE) == []


def test_a_history_that_main_restores_is_opened_once():
    source = """
        import time

        def main():
            messages = [{"role": "system", "content": f"It is {time.ctime()}"}]  # fires
            messages.extend(load_history())
            talk(messages)
    """
    [found] = assert_marked({"main.py": source}, RULE)
    assert found.severity is Severity.NOTE


@pytest.mark.parametrize(
    ("rules", "after", "fires"),
    [
        ("Write what you learn to MEMORY.md.", "pass", True),
        ("Do not write to MEMORY.md.", "pass", False),
        ("Be brief.", "store.update_facts(message)", True),
    ],
)
def test_memory_counts_if_something_writes_to_it(rules, after, fires):
    source = f"""
        def build(history, message, store):
            text = f"{rules}\\n# Memory\\n{{store.dump()}}"
            {after}
            return [{{"role": "system", "content": text}}, *history]
    """
    memory = "class Store:\n    def update_facts(self, text):\n        self.rows.append(text)\n"
    assert len(findings_in({"build.py": source, "memory.py": memory}, RULE)) == fires


@pytest.mark.parametrize(("path", "fires"), [("tools.py", True), ("billing.py", False)])
def test_a_field_that_a_tool_counts_up(path, fires):
    source = """
        def build(history, account):
            return [{"role": "system", "content": f"Parcels: {account.parcels_sent}"}, *history]
    """
    other = "def ship(job):\n    job.account.parcels_sent += 1\n"
    assert len(findings_in({"build.py": source, path: other}, RULE)) == fires
