"""Windows over a history that is kept in a store, and masks that edit a result in place."""

import pytest

from ctxlint.api.testing import assert_marked

RULE = "history-rewrite"

SENDER = """
export async function answer(llm, chat, text) {{
  {}
  return llm.chat({{ model, messages: [...history, {{ role: "user", content: text }}] }});
}}
"""
PLAIN = "const history = await newest(chat);"

QUERIES = [
    "db.select().from(messages).orderBy(desc(messages.id)).limit(size ?? DEFAULT)",
    'db.from("messages").select().order("at", { ascending: false }).limit(20)',
    'prisma.message.findMany({ orderBy: { at: "desc" }, take: 20 })',
    'db.collection("messages").find({ chat }).sort({ at: -1 }).limit(20).toArray()',
    'db.query("SELECT * FROM app.messages WHERE chat = $1 ORDER BY at DESC, id DESC LIMIT $2")',
]


def store(query, mark="// fires"):
    return f"""
async function newest(chat, size) {{
  if (!chat) return [];
  const rows = await {query}; {mark}
  return rows.reverse();
}}
"""


@pytest.mark.parametrize("query", QUERIES)
def test_the_newest_rows_are_a_window(query):
    assert_marked({"bot.ts": store(query) + SENDER.format(PLAIN)}, RULE)


@pytest.mark.parametrize(
    "query",
    [
        "db.select().from(messages).orderBy(desc(messages.id)).limit(1)",
        "db.select().from(messages).orderBy(desc(messages.id)).limit(500)",
        "db.select().from(messages).orderBy(asc(messages.id)).limit(20)",
        "db.select().from(invoices).orderBy(desc(invoices.id)).limit(20)",
    ],
)
def test_other_queries_are_not(query):
    assert_marked({"bot.ts": store(query, "") + SENDER.format(PLAIN)}, RULE)


@pytest.mark.parametrize(
    "route",
    [
        "const [a, b, c, history] = await Promise.all([one(), two(), three(), newest(chat)]);",
        'const history = await job.step("load", async () => newest(chat));',
        "let history = await newest(chat);\n  history = await maybeSummarize(history);",
    ],
)
def test_the_way_to_the_request_is_followed(route):
    assert_marked({"bot.ts": store(QUERIES[1]) + SENDER.format(route)}, RULE)


def test_a_result_gathered_beside_the_history_is_not_the_history():
    route = "const [shown, history] = await Promise.all([newest(chat), everything(chat)]);"
    assert_marked({"bot.ts": store(QUERIES[1], "") + SENDER.format(route)}, RULE)


CASES = {
    "orm.py": """
        def newest(db, chat):
            rows = db.query(Message).order_by(Message.id.desc()).limit(30).all()  # fires
            return [{"role": row.role, "content": row.text} for row in reversed(rows)]
        def answer(llm, db, chat):
            return llm.chat(model=M, messages=newest(db, chat))
    """,
    "restored_once.py": """
        def load(chat):
            history = read(chat)
            return history[-30:]
        def session_of(chat):
            if chat not in sessions:
                sessions[chat] = [{"role": "system", "content": RULES}] + load(chat)
            return sessions[chat]
    """,
    "optional_limit.py": """
        def stored(chat, limit=None):
            messages = read(chat)
            return messages[-limit:] if limit else messages
        def answer(llm, chat):
            return llm.chat(model=M, messages=stored(chat))
        def page(chat):
            return stored(chat, 20)
    """,
    "everything.ts": """
        function stored(chat, count) {
          const messages = read(chat);
          return messages.slice(-count);
        }
        const recent = (chat, count) => stored(chat, count);
        const answer = (llm, chat) => llm.chat({ messages: recent(chat, Infinity), model });
    """,
    "off_by_default.ts": """
        export class Conversation {
          constructor(options = {}) {
            this.maxMessages = options.maxMessages ?? 0;
          }
          fit(messages) {
            if (this.maxMessages > 0) {
              return messages.slice(-this.maxMessages);
            }
            return messages;
          }
          ask(llm) {
            return llm.chat({ model, messages: this.fit(this.messages) });
          }
        }
        export const main = () => new Conversation();
    """,
    "scaled_window.ts": """
        function trim(messages, contextWindow) {
          const weight = weigh(messages);
          if (weight > contextWindow * 3) {
            while (messages.length > 5) {
              messages.splice(1, 1);
            }
          }
        }
        function answer(llm, messages) {
          trim(messages, 8000);
          return llm.chat({ model, messages });
        }
    """,
    "context_builder.py": """
        class Builder:
            def choose(self, units, token_budget):
                chosen, used = set(), 0
                for index in range(len(units) - 1, -1, -1):
                    if used + units[index].tokens > token_budget:  # fires
                        break
                    chosen.add(index)
                    used += units[index].tokens
                return chosen
            def build(self, messages):
                return Plan(self.choose(group(messages), 9000))
    """,
    "emptied.py": """
        def prune_pictures(contents, most):
            seen = 0
            for content in reversed(contents):
                seen += 1
                if seen <= most:
                    continue
                for part in content.parts:
                    if part.function_response:
                        part.function_response.parts = None  # fires
        def step(client, contents):
            prune_pictures(contents, 3)
            return client.models.generate_content(model=M, contents=contents)
    """,
    "stamped.ts": """
        function fold(messages, current) {
          for (const message of messages) {
            if (message.role !== "tool" || message.turn >= current) continue;
            message.content = cardFor(message.id); // fires
          }
        }
        function step(llm, messages, turn) {
          fold(messages, turn - 2);
          return llm.chat({ model, messages });
        }
    """,
    "refilled.py": """
        def trim(messages):
            recent = messages[-6:]  # fires
            messages.clear()
            messages.extend(recent)
        def step(llm, log):
            trim(log)
            return llm.chat(model=M, messages=log)
    """,
    "by_age.py": """
        def aged_messages(messages):
            shown = []
            for msg in messages:
                age, text = age_of(msg), msg.content
                if msg.role == "tool" and age > 2:
                    text = truncate(msg.content)  # fires
                shown.append({"role": msg.role, "content": text})
            return shown
        def step(llm, log):
            return llm.chat(model=M, messages=aged_messages(log))
    """,
    "resumed.py": """
        def resume(session):
            messages = read(session)
            return messages[-30:]
        async def serve(socket, llm, session):
            history = resume(session)
            while True:
                history.append({"role": "user", "content": await socket.receive_text()})
                history.append(llm.chat(model=M, messages=history))
    """,
    "shadowed.py": """
        def stored(session):
            messages = read(session)
            return messages[-50:]
        def answer(llm, session):
            history = stored(session)
            return llm.chat(model=M, messages=history[-8:])  # fires
    """,
    "unread_option.py": """
        class Agent:
            def run(self, text, context):
                return self.llm.chat(model=M, messages=[text], user=context["user"])
        def answer(agent: Agent, messages, text):
            return agent.run(text, {"user": 1, "earlier_history": messages[-10:]})
    """,
    "through_redis.py": """
        def answer(llm, redis, key, text):
            conversation = json.loads(redis.get(key))
            conversation.append(llm.chat(model=M, messages=conversation))
            conversation = conversation[-8:]  # fires
            redis.set(key, json.dumps(conversation))
    """,
    "history.ts": """
        export function remember(key, text) {
          threads[key].messages.push({ role: "user", content: text });
          threads[key].messages = threads[key].messages.slice(-20); // fires
        }
    """,
    "panel.ts": """
        export function remember(key, text) {
          threads[key].messages.push({ role: "user", content: text });
          threads[key].messages = threads[key].messages.slice(-20);
        }
    """,
    "counting_down.py": """
        def newest(messages, budget):
            kept, i = [], len(messages) - 1
            while i >= 0:
                cost = count(messages[i]["role"], messages[i]["content"])
                if budget - cost < 0:  # fires
                    break
                kept.insert(0, messages[i])
                budget -= cost
                i -= 1
            return kept
        def answer(llm, messages):
            return llm.chat(model=M, messages=newest(messages, 4000))
    """,
    "two_passes.ts": """
        function clearOldResults(messages, keepRecent) {
          const doomed = positionsBeyond(messages, keepRecent);
          return messages.map((message) =>
            message.role === "tool" && doomed.has(message.id)
              ? { ...message, content: "[cleared]" } // fires
              : message);
        }
        const step = (llm, log) => llm.chat({ model, messages: clearOldResults(log, 5) });
    """,
    "after_an_error.ts": """
        async function step(llm, lastError) {
          if (lastError) {
            this.messages = this.messages.slice(-6);
          }
          return llm.chat({ model, messages: this.messages });
        }
    """,
    "whole_exchanges.py": """
        class Agent:
            def prune(self, budget):
                while estimate_tokens(self.history) > budget:
                    first, second = user_positions(self.history)[:2]
                    del self.history[first:second]  # fires
            def answer(self):
                self.prune(6000)
                return self.llm.chat(model=M, messages=self.history)
    """,
    "in_pairs.py": """
        def trim(msgs, max_total=18):
            rolling = msgs[2:]
            while len(rolling) > max_total:
                rolling = rolling[2:]  # fires
            return msgs[:2] + rolling
        def step(llm, log):
            return llm.chat(model=M, messages=trim(log))
    """,
    "by_helper.py": """
        def stub_old_results(messages, keep):
            replies = [i for i, m in enumerate(messages) if m["role"] == "assistant"]
            cutoff = replies[-(keep + 1)] + 1
            for message in messages[:cutoff]:
                for block in message["content"]:
                    if block["type"] == "tool_result":
                        count = stub_block(block)  # fires
        def step(llm, messages):
            stub_old_results(messages, 3)
            return llm.chat(model=M, messages=messages)
    """,
}


@pytest.mark.parametrize("name", CASES)
def test_shapes(name):
    assert_marked({name: CASES[name]}, RULE)


def test_a_mask_of_results_by_position_needs_only_a_caller():
    source = """
        export function pruneOutputs(messages, protectedFrom) {
          return messages.map((message, index) => {
            if (index >= protectedFrom) return message;
            if (message.role === "tool") {
              return { ...message, content: "[cleared]" }; // fires
            }
            return message;
          });
        }
        export const stage = (state) => emit(pruneOutputs(state.messages, state.mark));
    """
    assert_marked({"prune.ts": source}, RULE)
