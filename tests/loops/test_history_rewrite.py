from textwrap import indent

import pytest

from ctxlint.api.testing import assert_marked, findings_in

RULE = "history-rewrite"

PYTHON = """
MAX = 30

class Bot:
    def __init__(self):
        self.history = []

    def reply(self, text):
        self.history.append({{"role": "user", "content": text}})
        self.trim()
        return self.client.chat.completions.create(model=M, messages=self.history)

    def trim(self):
{}
"""

SCRIPT = """
const MAX = 30;
export class Bot {{
  private messages: Message[] = [];

  async reply(text: string) {{
    this.messages.push({{ role: "user", content: text }});
    this.trim();
    return this.provider.chat(this.messages);
  }}

  private trim(): void {{
{}
  }}
}}
"""

PYTHON_TRIMS = [
    "self.history = self.history[-MAX:]  # fires",
    "self.history = self.history[-MAX * 2 :]  # fires",
    "if len(self.history) > MAX:\n    self.history = self.history[-MAX:]  # fires",
    "if len(self.history) > 21:\n    self.history = self.history[:1] + self.history[-20:]  # fires",
    "if len(self.history) > self.n + 1:\n    self.history[1:] = self.history[-self.n:]  # fires",
    "if len(self.history) > MAX:\n    self.history = self.history[2:]  # fires",
    "extra = len(self.history) - MAX\nif extra > 0:\n    del self.history[1 : 1 + extra]  # fires",
    "del self.history[:-MAX]  # fires",
    "while len(self.history) > MAX:\n    self.history.pop(1)  # fires",
    "while count_tokens(self.history) > self.max_tokens:\n    del self.history[1]  # fires",
    "first, *rest = self.history\nself.history = [first, *rest[-MAX:]]  # fires",
    # Each of these leaves room, or cuts something else.
    "if len(self.history) > 200:\n    self.history = self.history[-MAX:]",
    "if len(self.history) > self.cap:\n    self.history = self.history[-self.cap // 2 :]",
    "if len(self.history) <= self.cap * 2:\n    return\nself.history = self.history[-self.cap :]",
    "if count_tokens(self.history) > self.limit:\n    self.history = self.history[-6:]",
    "if self.should_compact():\n    self.history = self.history[-6:]",
    "if len(self.history) > 200:\n    while len(self.history) > MAX:\n        self.history.pop(0)",
    "extra = len(self.history) - MAX\nextra -= extra % 20\nself.history = self.history[extra:]",
    "try:\n    self.probe()\nexcept ContextOverflow:\n    self.history = self.history[-MAX:]",
    "for message in self.history[-5:]:\n    print(message['content'])",
    "self.input_history = self.input_history[-MAX:]",
    "self.llm.ask('Name this chat: ' + '\\n'.join(m['content'] for m in self.history[-4:]))",
]

SCRIPT_TRIMS = [
    "this.messages = this.messages.slice(-MAX); // fires",
    "this.messages = this.messages.slice(this.messages.length - MAX); // fires",
    "if (this.messages.length > MAX) this.messages.shift(); // fires",
    "while (this.messages.length > MAX) {\n  this.messages.splice(1, 2); // fires\n}",
    "this.messages.splice(0, this.messages.length - MAX); // fires",
    "if (this.messages.length > 10 * MAX) this.messages = this.messages.slice(-MAX);",
    "this.view.render(this.messages.slice(-MAX));",
    "const next = this.pendingMessages.shift();",
]

PROJECTS = {
    "deque": {
        "bot.py": """
            from collections import defaultdict, deque
            histories = defaultdict(lambda: deque(maxlen=12))  # fires

            def answer(chat_id, text):
                history = histories[chat_id]
                history.append({"role": "user", "content": text})
                return client.chat.completions.create(model=M, messages=list(history))
        """
    },
    "per user": {
        "bot.js": """
            const conversations = new Map();
            function remember(id, message) {
              const past = conversations.get(id) ?? [];
              conversations.set(id, [...past, message].slice(-20)); // fires
            }
            async function answer(id) {
              return openai.chat.completions.create({ model, messages: conversations.get(id) });
            }
        """
    },
    "across files": {
        "store.py": """
            class Session:
                def replay(self, most=40):
                    recent = self.messages[-most:]  # fires
                    return [{"role": m.role, "content": m.text} for m in recent]

                def preview(self):
                    return [m.text for m in self.messages[-3:]]
        """,
        "agent.py": """
            from store import Session

            def answer(session: Session, provider):
                print(session.preview())
                return provider.chat(session.replay(), tools=TOOLS)
        """,
    },
    "helper that edits its argument": {
        "chat.py": """
            def shorten(msgs, limit=16):
                while len(msgs) > limit:
                    msgs.pop(0)  # fires

            def answer(log):
                shorten(log)
                return litellm.completion(model=M, messages=log)
        """
    },
    "token budget": {
        "chat.py": """
            def fit(messages, budget):
                kept, used = [], 0
                for message in reversed(messages):
                    used += tokens(message)
                    if used > budget:  # fires
                        break
                    kept.insert(0, message)
                return kept

            def answer(history):
                return llm.chat(fit(history, 8000))
        """
    },
    "console with commands and a budget": {
        "chat.py": """
            messages = []
            while True:
                text = input("> ")
                if text == "/exit" or spent_tokens > 1_000_000:
                    break
                if text == "/trim":
                    messages = messages[-4:]
                    continue
                messages.append({"role": "user", "content": text})
                messages = messages[-12:]  # fires
                print(client.chat.completions.create(model=M, messages=messages))
        """
    },
    "database": {
        "bot.py": """
            def load(db):
                rows = db.execute(
                    "SELECT role, text FROM messages ORDER BY id DESC LIMIT 20",  # fires
                )
                return [{"role": role, "content": text} for role, text in reversed(list(rows))]

            def answer(db):
                return llm.chat(load(db))
        """
    },
    "ring made on reset": {
        "bot.py": """
            class Bot:
                def reset(self):
                    self.messages = deque(maxlen=self.most)  # fires

                def answer(self):
                    return self.llm.chat(list(self.messages))
        """
    },
    "framework": {
        "chat.py": """
            async def answer(agent, history, text):
                return await agent.run(text, message_history=history[-10:])  # fires
        """
    },
    "summary": {
        "chat.py": """
            class Chat:
                def compact(self):
                    if len(self.messages) < 8:
                        return
                    old, recent = self.messages[:-6], self.messages[-6:]
                    self.messages = [self.summarize(old), *recent]

                def answer(self):
                    return self.llm.chat(self.messages)
        """
    },
    "mask by position": {
        "agent.py": """
            KEEP = 3

            def micro_compact(messages):
                results = [b for m in messages for b in m["content"] if b["type"] == "tool_result"]
                for block in results[:-KEEP]:
                    block["content"] = "[cleared]"  # fires

            def step(messages):
                micro_compact(messages)
                return client.messages.create(model=M, messages=messages, tools=TOOLS)
        """
    },
    "mask at a threshold": {
        "agent.py": """
            def prune(messages):
                for message in messages[:-10]:
                    if message["role"] == "tool":
                        message["content"] = "[cleared]"

            def step(messages):
                if count_tokens(messages) > 150_000:
                    prune(messages)
                return client.messages.create(model=M, messages=messages, tools=TOOLS)
        """
    },
    "mask by counting": {
        "agent.js": """
            function dropOldScreenshots(messages, keep = 2) {
              let seen = 0;
              for (let i = messages.length - 1; i >= 0; i--) {
                if (messages[i].role !== "tool") continue;
                seen++;
                if (seen > keep) messages[i].content = "[screenshot removed]"; // fires
              }
            }
            async function step(messages) {
              dropOldScreenshots(messages);
              return llm.chat(messages);
            }
        """
    },
    "mask on a copy": {
        "agent.ts": """
            function maskOld(messages: Message[], keep = 6): Message[] {
              const cutoff = messages.length - keep;
              return messages.map((message, i) =>
                i < cutoff && message.role === "tool"
                  ? { ...message, content: "[output omitted]" } // fires
                  : message,
              );
            }
            export const step = (messages: Message[]) => llm.chat(maskOld(messages));
        """
    },
    "mask in a comprehension": {
        "agent.py": """
            def for_model(messages, keep=6):
                return [
                    {**m, "content": "[output omitted]"}  # fires
                    if m["role"] == "tool" and i < len(messages) - keep
                    else m
                    for i, m in enumerate(messages)
                ]

            def step(messages):
                return llm.chat(for_model(messages))
        """
    },
    "moving marker": {
        "agent.py": """
            def clear_old_markers(messages):
                for message in messages[:-2]:
                    if message["role"] == "tool":
                        message["content"] = remove_marker(message["content"])
                        message.pop("cache_control", None)

            def step(messages):
                clear_old_markers(messages)
                return llm.chat(messages)
        """
    },
    "stored shorter than sent": {
        "agent.py": """
            class Agent:
                def save_turn(self, messages):
                    for message in messages:
                        entry = dict(message)
                        if entry["role"] == "tool":
                            entry["content"] = entry["content"][:400]  # fires
                        self.history.append(entry)

                def answer(self, text):
                    return self.llm.chat([*self.history, {"role": "user", "content": text}])
        """
    },
}


@pytest.mark.parametrize("trim", PYTHON_TRIMS)
def test_python_trims(trim):
    assert_marked({"bot.py": PYTHON.format(indent(trim, " " * 8))}, RULE)


@pytest.mark.parametrize("trim", SCRIPT_TRIMS)
def test_script_trims(trim):
    assert_marked({"bot.ts": SCRIPT.format(indent(trim, " " * 4))}, RULE)


@pytest.mark.parametrize("name", PROJECTS)
def test_projects(name):
    assert_marked(PROJECTS[name], RULE)


def test_a_wider_window_costs_more_and_the_route_ends_at_the_request():
    narrow, wide = (
        findings_in(
            {"bot.py": PYTHON.format(f"        self.history = self.history[-{size}:]")}, RULE
        )[0]
        for size in (10, 60)
    )
    assert (narrow.evidence.limit, wide.evidence.limit) == (10, 60)
    assert 0 < narrow.estimate.ite < wide.estimate.ite
    assert wide.related[-1].span.line == 11


@pytest.mark.parametrize(
    ("header", "every"), [("if history:", "turn"), ("for _ in range(40):", "request")]
)
def test_the_message_and_the_estimate_name_one_cadence(header, every):
    text = f"""
        def answer(client, history):
            {header}
                reply = client.chat.completions.create(model=M, tools=T, messages=history[-20:])
                history += [run(call) for call in reply.choices[0].message.tool_calls]
    """
    (finding,) = findings_in({"bot.py": text}, RULE)
    assert finding.message.endswith(f"on every {every}")
    assert every in finding.estimate.assumptions.partition("written again")[2]


def test_evidence_names_the_conversation_by_its_system_prompt():
    text = """
        def answer(history):
            system = {"role": "system", "content": "You sort the village post."}
            return client.chat.completions.create(model=M, messages=[system, *history[-8:]])
    """
    (finding,) = findings_in({"a.py": text}, RULE)
    assert finding.evidence.texts == ("You sort the village post.",)


def test_a_window_that_is_off_by_default_is_hidden():
    text = """
        def answer(history, last=None):
            return llm.chat(history[-last:] if last else history)
    """
    assert findings_in({"a.py": text}, RULE) == []
    assert len(findings_in({"a.py": text}, RULE, {"min-confidence": "low"})) == 1
