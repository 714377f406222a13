"""Windows and masks that no list of names or complete flow gives away."""

import pytest

from ctxlint.api.testing import assert_marked

CASES = {
    "memory_class": {
        "memory.py": """
        class Memory:
            def __init__(self, size=20):
                self.size = size
                self._data = []
            def add(self, role, content):
                self._data.append({"role": role, "content": content})
                self._data = self._data[-self.size:]  # fires
            def get(self):
                return list(self._data)
        """,
        "agent.py": """
        class Agent:
            def __init__(self, llm, mem):
                self.llm, self.mem = llm, mem
            def run(self, t):
                self.mem.add("user", t)
                return self.llm.chat(self.mem.get())
        """,
    },
    "unnamed_list": {
        "agent.js": """
        const sessions = new Map();
        async function onMessage(id, text) {
            const h = sessions.get(id) ?? [];
            h.push({ role: "user", content: text });
            if (h.length > 20) h.splice(0, h.length - 20); // fires
            sessions.set(id, h);
            const r = await anthropic.messages.create({ model, max_tokens: 100, messages: h });
        }
        """,
    },
    "replayed_pairs": {
        "agent.py": """
        class A:
            def context(self):
                out = [{"role": "system", "content": P}]
                for q, a in self.pairs[-5:]:  # fires
                    out.append({"role": "user", "content": q})
                    out.append({"role": "assistant", "content": a})
                return out
            def ask(self, q):
                return ollama.chat(model=M, messages=self.context() + [user(q)])
        """,
    },
    "unnamed_ring": {
        "agent.py": """
        class Bot:
            def __init__(self):
                self.buf = deque(maxlen=20)  # fires
            def ask(self, q):
                self.buf.append({"role": "user", "content": q})
                return litellm.completion(model=M, messages=list(self.buf))
        """,
    },
    "offered_to_a_model": {
        "agent.py": '''
        class ConversationBuffer:
            def add_message(self, message: Message):
                self.messages.append(message)
            def get_context(self):
                """Messages for the LLM."""
                return [m.to_dict() for m in self.messages[-self.max_messages:]]  # fires
        @dataclass
        class Message:
            role: str
            content: str
        ''',
    },
    "picked_message": {
        "agent.py": """
        class A:
            def _manage(self):
                while self.count_tokens() > self.max_tokens and len(self.messages) > 3:
                    for i, m in enumerate(self.messages):
                        if m["role"] != "system":
                            self.messages.pop(i)  # fires
                            break
            def step(self):
                self._manage()
                return self.client.chat.completions.create(model=M, messages=self.messages)
        """,
    },
    "found_index": {
        "agent.js": """
        class A {
            trim() {
                while (this.messages.length > this.maxMessages) {
                    const idx = this.messages.findIndex((m) => m.role !== "system");
                    this.messages.splice(idx, 1); // fires
                }
            }
            async step() {
                this.trim();
                return this.client.chat.completions.create({ model, messages: this.messages });
            }
        }
        """,
    },
    "counted_turns": {
        "agent.py": """
        def last_turns(messages, max_turns=8):
            seen = 0
            for i in range(len(messages) - 1, -1, -1):
                if messages[i]["role"] == "user":
                    seen += 1
                    if seen == max_turns:
                        return messages[i:]  # fires
            return messages
        def go(c, messages):
            return c.messages.create(model=M, messages=last_turns(messages))
        """,
    },
    "any_stub": {
        "agent.py": """
        def shrink(messages):
            idx = [i for i, m in enumerate(messages) if m["role"] == "tool"]
            for i in idx[:-3]:
                messages[i]["content"] = "[see above]"  # fires
        def run(c, messages):
            while True:
                shrink(messages)
                c.chat.completions.create(model=M, messages=messages)
        """,
    },
    "by_age": {
        "agent.py": """
        class A:
            def _prepare(self):
                out = []
                n = len(self.messages)
                for i, m in enumerate(self.messages):
                    age = n - i
                    if m["role"] == "tool" and age > 8:
                        m = {**m, "content": m["content"][:300] + "..."}  # fires
                    out.append(m)
                return out
            def step(self):
                return self.client.chat.completions.create(model=M, messages=self._prepare())
        """,
    },
    "request_out_of_sight": {
        "agent.py": """
        def squash(session):
            messages = session["messages"]
            n = 0
            for msg in reversed(messages):
                if msg["role"] == "assistant":
                    n += 1
                if n >= 2 and msg.get("type") == "thinking":
                    msg["content"] = msg["content"][:120] + "..."  # fires
        def loop(invoke_model, tools, session):
            while True:
                out = invoke_model(tools, session)
                squash(session)
        """,
    },
    "between_turns": {
        "agent.py": """
        class A:
            def chat(self, text):
                for m in self.messages:
                    if m["role"] == "tool" and len(m["content"]) > 500:
                        m["content"] = m["content"][:500] + "[truncated]"  # fires
                self.messages.append({"role": "user", "content": text})
                while True:
                    r = self.llm.chat(model=M, messages=self.messages, tools=T)
                    self.messages.append({"role": "tool", "content": run(r)})
        """,
    },
    "by_flag": {
        "agent.js": """
        function dropOldScreenshots(messages) {
            let seen = false;
            for (let i = messages.length - 1; i >= 0; i--) {
                const m = messages[i];
                if (!hasImage(m)) continue;
                if (seen) m.content = m.content.filter((b) => b.type !== "image"); // fires
                seen = true;
            }
        }
        async function step(messages) {
            dropOldScreenshots(messages);
            return anthropic.messages.create({ model, messages, role: 1 });
        }
        """,
    },
    "all_but_last": {
        "agent.py": """
        def mask(messages):
            for m in messages[:-1]:
                if isinstance(m, ToolMessage):
                    m.content = m.content[:200] + "..."  # fires
            return messages
        def node(state):
            return llm.invoke(mask(state["messages"]))
        """,
    },
    "summaries": {
        "agent.ts": """
        class P {
          summarizeOlder(messages) {
            const last = messages.findLastIndex((m) => m.role === "user");
            return messages.map((m, i) => {
              if (i >= last || m.role !== "tool") return m;
              return { ...m, content: m.summary }; // fires
            });
          }
          run(messages) { return this.llm.chat({ messages: this.summarizeOlder(messages) }); }
        }
        """,
    },
    "ok_display": {
        "agent.py": """
        def show(history):
            for m in history[-10:]:
                print(m["role"], m["content"])
        """,
    },
    "ok_loopdetect": {
        "agent.py": """
        def stuck(messages):
            recent = messages[-6:]
            return len({m["content"] for m in recent if m["role"] == "assistant"}) == 1
        def go(c, messages):
            if not stuck(messages):
                return c.chat.completions.create(model=M, messages=messages)
        """,
    },
    "ok_title": {
        "agent.py": """
        def make_title(c, messages):
            return c.chat.completions.create(model=M, messages=messages[-4:] + [ASK])
        """,
    },
    "view_of_a_field": {
        "agent.py": """
        class A:
            def _for_request(self):
                if len(self.messages) > 60:
                    return [self.messages[0]] + self.messages[-20:]  # fires
                return self.messages
            def step(self):
                return self.llm.chat(model=M, messages=self._for_request())
        """,
    },
    "view_in_a_loop": {
        "agent.ts": """
        function compress(messages, maxTokens) {
          if (estimateTokens(messages) <= maxTokens) return messages;
          return [{ role: "user", content: "[cut]" }, ...messages.slice(-8)]; // fires
        }
        export async function run(messages) {
          for (let step = 0; step < 20; step++) {
            const sent = compress(messages, 50000);
            const reply = await client.chat.completions.create({ model, messages: sent });
            messages.push(reply.choices[0].message);
          }
        }
        """,
    },
    "ok_rebound": {
        "agent.py": """
        def compress(messages):
            if estimate_tokens(messages) <= 50000:
                return messages
            return messages[:1] + messages[-8:]
        def run(client, messages):
            for _ in range(20):
                messages = compress(messages)
                messages.append(client.chat.completions.create(model=M, messages=messages))
        """,
    },
    "ok_stored": {
        "agent.py": """
        def compress(messages):
            if estimate_tokens(messages) <= 50000:
                return messages
            return messages[:1] + messages[-8:]
        class A:
            def step(self):
                shorter = compress(self.session.messages)
                self.session.replace(shorter)
                return self.client.chat.completions.create(model=M, messages=shorter)
        """,
    },
    "ok_before_first_sent": {
        "agent.py": """
        def run(client, messages):
            while True:
                for m in messages:
                    if m["role"] == "tool" and len(m["content"]) > 500:
                        m["content"] = m["content"][:500]
                r = client.chat.completions.create(model=M, messages=messages, tools=T)
                messages.append({"role": "tool", "content": run_tool(r)})
        """,
    },
    "until_fits": {
        "agent.py": """
        def fit(messages, budget):
            for m in messages:
                if estimate_tokens(messages) <= budget:
                    break
                if m["role"] == "tool":
                    m["content"] = "[dropped]"  # fires
        def run(client, messages):
            fit(messages, 9000)
            return client.chat.completions.create(model=M, messages=messages)
        """,
    },
    "ok_low_mark": {
        "agent.py": """
        def fit(messages, target_tokens):
            for m in messages:
                if estimate_tokens(messages) <= target_tokens:
                    break
                if m["role"] == "tool":
                    m["content"] = "[dropped]"
        def run(client, messages):
            if estimate_tokens(messages) > 90000:
                fit(messages, 30000)
            return client.chat.completions.create(model=M, messages=messages)
        """,
    },
    "cutoff": {
        "agent.py": """
        def prune(messages):
            turns = [i for i, m in enumerate(messages) if m["role"] == "assistant"]
            cutoff = turns[-3] if len(turns) >= 3 else 0
            out = []
            for i, m in enumerate(messages):
                if i < cutoff and m["role"] == "tool":
                    m = {**m, "content": m["content"][:200]}  # fires
                out.append(m)
            return out
        def go(llm, messages):
            return llm.chat(model=M, messages=prune(messages))
        """,
    },
    "just_under": {
        "agent.py": """
        class Context:
            def add(self, role, content):
                self.messages.append({"role": role, "content": content})
                self._maybe_compact()
            def _maybe_compact(self):
                while self.tokens() > self.max_tokens * 0.9:
                    self.messages.pop(2)  # fires
        """,
    },
    "ok_saved": {
        "agent.py": """
        class Cli:
            def save_session(self):
                payload = {"model": self.model, "messages": self.messages[-50:]}
                self.path.write_text(json.dumps(payload))
        """,
    },
    "stored_window": {
        "agent.py": """
        class Store:
            def save_messages(self, messages):
                payload = {"messages": messages[-100:]}  # fires
                self.path.write_text(json.dumps(payload))
            def load_messages(self):
                return json.loads(self.path.read_text())["messages"]
        def chat(llm, store: Store):
            return llm.chat(model=M, messages=store.load_messages())
        """,
    },
    "shared_budget": {
        "agent.py": """
        def bound(messages, remaining):
            results = [m for m in messages if m["role"] == "tool"]
            for index, m in enumerate(results):
                m["content"] = excerpt(m["content"], remaining // (len(results) - index))  # fires
                remaining -= len(m["content"])
            return messages
        def go(llm, messages):
            return llm.chat(model=M, messages=bound(messages, 9000))
        """,
    },
    "helper_stub": {
        "agent.py": """
        def _stub(m):
            return {**m, "content": ""}
        def prune_history(messages, keep=6):
            out = []
            for i, m in enumerate(messages):
                old = i < len(messages) - keep
                out.append(_stub(m) if old and m["role"] == "tool" else m)  # fires
            return out
        def go(llm, messages):
            return llm.chat(model=M, messages=prune_history(messages))
        """,
    },
    "turn_start": {
        "agent.py": """
        class A:
            def prepare(self):
                out = []
                for i, m in enumerate(self.messages):
                    if i < self.turn_start and m["role"] == "tool" and len(m["content"]) > 400:
                        m = {**m, "content": digest(m)}  # fires
                    out.append(m)
                return out
            def go(self):
                return self.llm.chat(model=M, messages=self.prepare())
        """,
    },
    "while_over": {
        "agent.py": """
        def enforce(messages):
            while estimate_tokens(messages) > TOKEN_BUDGET:
                for m in messages:
                    if m["role"] == "tool" and len(m["content"]) > 400:
                        m["content"] = m["content"][:200] + "..."  # fires
                        break
        async def go(agent, messages):
            enforce(messages)
            return await Runner.run(agent, input=messages)
        """,
    },
}


@pytest.mark.parametrize("name", CASES)
def test_case(name):
    assert_marked(CASES[name], "history-rewrite")
