"""Histories that are shortened where their way to the request is lost, and masks over a copy."""

import pytest

from ctxlint.api.testing import assert_marked

MASK = """
def blank_old_outputs(messages, keep_last=4):
    found = [i for i, m in enumerate(messages) if m["role"] == "tool"]
    stale = set(found[:-keep_last])
    shown = []
    for i, m in enumerate(messages):
        if i in stale:
            shown.append({**m, "content": f"[output {i} is gone]"})%s
        else:
            shown.append(m)
    return shown

def shrink_if_long(messages):
    if count_tokens(messages) <= 90_000:
        return messages
    return blank_old_outputs(messages)
"""

CASES = {
    "spliced_back": {
        "agent.ts": """
        class Worker {
          finish(messages) {
            this.limitMessageHistory(messages);
          }
          limitMessageHistory(messages) {
            if (messages.length > this.most) {
              const newest = messages.slice(-(this.most - 1)); // fires
              messages.splice(0, messages.length, messages[0], ...newest);
            }
          }
        }
        """,
    },
    "handed_to_a_graph": {
        "node.py": """
        def trim_context(messages):
            newest = messages[-SETTINGS.window:]  # fires
            while newest and newest[0].type == "tool":
                newest = newest[1:]
            return newest

        def think(state, graph):
            graph.emit(trim_context(state["messages"]))
        """,
    },
    "never_called": {
        "node.py": """
        def trim_context(messages):
            return messages[-SETTINGS.window:]
        """,
    },
    "iterated_by_its_users": {
        "memory.py": """
        class Memory:
            def tell(self, text):
                self.messages.append({"role": "user", "content": text})
            def __iter__(self):
                yield from self.messages[-self.most:]  # fires
        """,
    },
    "page_or_report": {
        "memory.py": """
        class Session:
            def tell(self, text):
                self.messages.append({"role": "user", "content": text})
            def page(self, size):
                return self.messages[-size:]
            def get_context(self):
                return {"id": self.id, "newest": self.messages[-10:]}

        def serve(session):
            return session.page(20), session.get_context()
        """,
    },
    "budget_with_a_floor": {
        "agent.py": """
        def ask(history, max_tokens):
            while len(history) > 2 and count_tokens(history) > max_tokens:
                history.pop(0)  # fires
            return client.chat.completions.create(model=M, messages=history)
        """,
    },
    "counts_the_starts_of_turns": {
        "agent.py": """
        def trim_to_window(messages, max_turns):
            starts = []
            for i in range(len(messages) - 1, -1, -1):
                if messages[i]["role"] == "user":
                    starts.append(i)
                    if len(starts) == max_turns:  # fires
                        break
            first = starts[-1]
            return messages[first:]

        def ask(messages):
            return client.chat.completions.create(model=M, messages=trim_to_window(messages, 8))
        """,
    },
    "sets_the_system_message_aside": {
        "agent.py": """
        def ask(messages, most):
            if len(messages) > most:
                system = messages.pop(0)
                messages.insert(0, shorter(system))
            return client.chat.completions.create(model=M, messages=messages)
        """,
    },
    "takes_out_a_note": {
        "agent.py": """
        def ask(messages, limit, at):
            if len(messages) > limit:
                messages.append(renewed(messages.pop(at)))
            return client.chat.completions.create(model=M, messages=messages)
        """,
    },
    "one_way_to_compact": {
        "agent.py": """
        class Compactor:
            def hybrid(self, messages):
                kept, used = [], 0
                for message in reversed(messages):
                    used += count_tokens(message)
                    if used > self.target_tokens:
                        break
                    kept.insert(0, message)
                note = client.chat.completions.create(model=M, messages=describe(messages))
                return [note, *kept]

        class Agent:
            def ask(self):
                self.messages = Compactor().hybrid(self.messages)
                return client.chat.completions.create(model=M, messages=self.messages)
        """,
    },
    "back_in_its_store": {
        "bot.ts": """
        export async function chat(id, text) {
          const history = chats.get(id) || [];
          history.push({ role: "user", content: text });
          await client.chat.completions.create({ model, messages: history });
          chats.set(id, history.slice(-20)); // fires
          archive.set(id, history.slice(-50));
        }
        """,
        "bot.py": """
        def chat(key, text):
            history = CHATS.get(key, [])
            history.append({"role": "user", "content": text})
            client.chat.completions.create(model=M, messages=history)
            CHATS[key] = history[-20:]  # fires
            ARCHIVE[key] = history[-50:]
        """,
    },
    "newest_of_a_store": {
        "bot.ts": """
        export async function chat(id) {
          const query = await db.message.findMany({ orderBy: { at: "desc" }, take: 20 }); // fires
          const messages = query.reverse().map((row) => ({ role: row.role, content: row.text }));
          return client.chat.completions.create({ model, messages });
        }
        """,
        "bot.py": """
        def from_redis(key):
            raw = redis.lrange(key, -20, -1)  # fires
            return client.chat.completions.create(model=M, messages=[load(x) for x in raw])

        def all_from_redis(key):
            raw = redis.lrange(key, 0, -1)
            return client.chat.completions.create(model=M, messages=[load(x) for x in raw])

        def from_django():
            rows = Message.objects.order_by("-made")[:20]  # fires
            return client.chat.completions.create(model=M, messages=list(reversed(rows)))

        def oldest_from_django():
            rows = Message.objects.order_by("made")[:20]
            return client.chat.completions.create(model=M, messages=list(rows))
        """,
    },
    "mapped_for_one_request": {
        "agent.ts": """
        export async function ask(messages) {
          const first = messages.length - 6;
          const sent = messages.map((m, i) =>
            i < first && m.role === "tool" ? { ...m, content: "[gone]" } : m); // fires
          return client.chat.completions.create({ model, messages: sent });
        }
        """,
    },
    "mask_over_a_copy": {
        "agent.py": MASK % "  # fires"
        + """
def ask(messages):
    return client.chat.completions.create(model=M, messages=shrink_if_long(messages))
""",
    },
    "mask_that_is_stored": {
        "agent.py": MASK % ""
        + """
class Agent:
    def ask(self):
        self.messages = shrink_if_long(self.messages)
        return client.chat.completions.create(model=M, messages=self.messages)
""",
    },
}


@pytest.mark.parametrize("name", CASES)
def test_only_the_marked_lines_are_reported(name):
    assert_marked(CASES[name], "history-rewrite")
