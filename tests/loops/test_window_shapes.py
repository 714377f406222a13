import pytest

from ctxlint.api.testing import assert_marked

CASES = {
    "keep_system.py": """
        class Agent:
            def _trim(self):
                if len(self.messages) > self.max_messages:
                    self.messages = self.messages[:1] + self.messages[-self.max_messages:]  # fires
            def chat(self, text):
                self.messages.append({"role": "user", "content": text})
                self._trim()
                return self.client.chat.completions.create(model=self.model, messages=self.messages)
    """,
    "store_limit.py": """
        def answer(llm, store, session, text):
            history = store.get_messages(session, limit=20)  # fires
            return llm.chat(model=MODEL, messages=[*history, {"role": "user", "content": text}])
    """,
    "take.ts": """
        export function manageContext(messages, maxTokens) {
          const result = [...messages];
          while (estimateTokens(result) > maxTokens && result.length > 2) {
            result.splice(1, 1); // fires
          }
          return result;
        }
        const run = (llm, log) => llm.chat({ model, messages: manageContext(log, 8000) });
    """,
    "rebind.py": """
        def fit(messages, max_tokens):
            out = list(messages)
            while count_tokens(out) > max_tokens:
                out.pop(1)  # fires
            return out
        def run(llm, messages):
            return llm.chat(model=M, messages=fit(messages, 8000))
    """,
    "walk_if.py": """
        def fit(messages, limit):
            kept, used = [], 0
            for m in messages[::-1]:
                used += len(m["content"])
                if used > limit:  # fires
                    break
                kept.insert(0, m)
            return kept
        def run(llm, messages):
            return llm.chat(model=M, messages=fit(messages, 8000))
    """,
    "walk_else.py": """
        def fit(messages, max_tokens):
            kept, used = [], 0
            for m in reversed(messages):
                cost = count(m)
                if used + cost <= max_tokens:  # fires
                    kept.insert(0, m)
                    used += cost
            return kept
        def run(llm, messages):
            return llm.chat(model=M, messages=fit(messages, 8000))
    """,
    "compact_named.py": """
        class Agent:
            def _compact_history(self):
                self.messages = self.messages[:1] + self.messages[-30:]  # fires
            def run(self):
                for _ in range(50):
                    self._compact_history()
                    reply = self.llm.chat(self.messages, tools=TOOLS)
    """,
    "bytes.py": """
        def fit(messages, max_bytes=50_000):
            rest = [m for m in messages if m["role"] != "system"]
            kept, used = [], 0
            for m in reversed(rest):
                used += weigh(m)
                if used > max_bytes:  # fires
                    break
                kept.append(m)
            return kept[::-1]
        def run(llm, messages):
            return llm.chat(model=M, messages=fit(messages))
    """,
    "fits_already.py": """
        def compress(messages, max_messages=20):
            if len(messages) <= max_messages:
                if weigh(messages) <= MAX_CHARS:
                    return messages
            return messages[-max_messages:]  # fires
        def run(llm, messages):
            return llm.chat(model=M, messages=compress(messages))
    """,
    "compact_when_full.py": """
        class Agent:
            def _compact_history(self):
                self.messages = self.messages[:1] + self.messages[-30:]
            def run(self):
                for _ in range(50):
                    if self.is_crowded():
                        self._compact_history()
                    reply = self.llm.chat(self.messages, tools=TOOLS)
    """,
    "after_compaction.js": """
        export async function run(llm, messages) {
          for (let step = 0; step < 20; step++) {
            const reply = await llm.chat({ model, messages });
            if (reply.stopReason === "compaction") messages = [reply, ...messages.slice(-4)];
          }
        }
    """,
    "rejoined.js": """
        function arrange(messages) {
          const recent = messages.slice(-6);
          const older = messages.slice(0, -6);
          return [...older, ...recent];
        }
        export const run = (llm, messages) => llm.chat({ model, messages: arrange(messages) });
    """,
    "typed_lines.js": """
        export function submit(llm, history, line) {
          history.push(line.trim());
          if (history.length > 50) history.shift();
          return llm.chat({ model, messages: history });
        }
    """,
    "token_memory.py": """
        from langchain_classic.memory import ConversationTokenBufferMemory
        memory = ConversationTokenBufferMemory(llm=llm)  # fires
    """,
}


@pytest.mark.parametrize("name", CASES)
def test_only_the_marked_lines_are_reported(name):
    assert_marked({name: CASES[name]}, "history-rewrite")
