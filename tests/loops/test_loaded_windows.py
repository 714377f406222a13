"""Windows that a store is asked for, that a middleware sends, or that are never stored."""

import pytest

from ctxlint.api.testing import assert_marked

CASES = {
    "by_position.ts": """
        export async function answer(store, chat) {
          const history = await store.getHistory(chat, 30); // fires
          return llm.chat({ model, messages: history });
        }
        export async function fixed(store) {
          const history = await store.getHistory(30);
          return llm.chat({ model, messages: history });
        }
    """,
    "reported_once.py": """
        class Store:
            def get_messages(self, chat, limit):
                return self.messages[-limit:]  # fires
        def answer(llm, store: Store, chat):
            return llm.chat(model=MODEL, messages=store.get_messages(chat, 30))
    """,
    "middleware.py": """
        from langchain.agents.middleware import AgentMiddleware
        class Recent(AgentMiddleware):
            def wrap_model_call(self, request, handler):
                messages = request.messages[-30:]  # fires
                return handler(request.override(messages=messages))
    """,
    "oldest_turn.py": """
        class Chat:
            def answer(self, llm):
                while True:
                    spoken = [i for i, m in enumerate(self.messages) if m["role"] == "user"]
                    if len(spoken) <= self.max_turns:
                        break
                    self.messages.pop(spoken[0])  # fires
                return llm.chat(model=MODEL, messages=self.messages)
    """,
    "whole_turns.py": """
        def answer(llm, messages, max_messages):
            start = 0
            for next_start in turn_starts(messages):
                if len(messages) - start <= max_messages:  # fires
                    break
                start = next_start
            return llm.chat(model=MODEL, messages=messages[start:])
    """,
    "shared_helper.py": """
        def tidy(messages):
            return [message for message in messages if message]
        def recent(messages):
            return tidy(messages[-30:])  # fires
        def answer(llm, history):
            shown = tidy(recent(history))
            return llm.chat(model=MODEL, messages=shown)
    """,
    "newest_exchange.ts": """
        export const resend = (history) => llm.chat({ model, messages: history.slice(-2) });
    """,
    "storage_bound.py": """
        class Memory:
            def add(self, role, text):
                self.history.append({"role": role, "content": text})
                self.messages = self.messages[-100:]
            def answer(self, llm):
                return llm.chat(model=MODEL, messages=self.history[-10:])  # fires
    """,
    "repaired.py": """
        def answer(llm, history):
            kept = history[-30:]  # fires
            kept = repair_pairs(kept)
            return llm.chat(model=MODEL, messages=kept)
    """,
    "given_summary.py": """
        class Session:
            def compact_messages(self, new_summary, keep_last=10):
                if len(self.messages) <= keep_last + 1:
                    return
                self.messages = [new_summary, *self.messages[-keep_last:]]
            def answer(self, llm):
                return llm.chat(model=MODEL, messages=self.messages)
    """,
    "refitted.py": """
        def newest_that_fit(history, max_tokens):
            kept, used = [], 0
            for message in reversed(history):
                used += tokens_in(message)
                if used > max_tokens:  # fires
                    break
                kept.insert(0, message)
            return kept
        def answer(llm, history):
            messages = history
            if tokens_in(history) > 9000:
                messages = newest_that_fit(history, 3000)
            return llm.chat(model=MODEL, messages=messages)
    """,
    "blanked.ts": """
        function dropOldReasoning(messages, keepLast) {
          for (const at of replyPositions(messages).slice(0, -keepLast)) {
            messages[at] = new AIMessage({ content: "", tool_calls: calls[at] }); // fires
          }
        }
        export function step(messages) {
          dropOldReasoning(messages, 2);
          return llm.invoke(messages);
        }
    """,
}


@pytest.mark.parametrize("path", CASES)
def test_shapes(path):
    assert_marked({path: CASES[path]}, "history-rewrite")


@pytest.mark.parametrize(("version", "mark"), [("^6.0.1", " // fires"), ("^7.0.1", "")])
def test_a_cut_in_prepare_step_is_made_again_at_each_step_until_ai_7(version, mark):
    source = f"""
        import {{ streamText }} from "ai";
        streamText({{ model, tools, messages, prepareStep: ({{ messages }}) => {{
          if (messages.length < 25) return {{}};
          return {{ messages: [messages[0], ...messages.slice(-10)] }};{mark}
        }} }});
    """
    manifest = f'{{"dependencies": {{"ai": "{version}"}}}}'
    assert_marked({"agent.ts": source, "package.json": manifest}, "history-rewrite")


@pytest.mark.parametrize("given", ["page_size=100", "max_retries=3", "30"])
def test_a_load_of_everything_is_no_window(given):
    source = f"""
        class Store:
            def load_history(self, chat, timeout=9, **options):
                return database.all(chat)
        def answer(llm, store: Store, chat):
            return llm.chat(model=MODEL, messages=store.load_history(chat, {given}))
    """
    assert_marked({"agent.py": source}, "history-rewrite")


@pytest.mark.parametrize(
    ("folder", "made"),
    [
        ("old", "[...messages.slice(0, -2), ...messages.slice(-2).map(mark)]"),
        ("old", "messages.length > 900 ? messages.slice(-500) : messages"),
        ("new", "messages.length > 90 ? messages.slice(-10) : messages"),
    ],
)
def test_prepare_step_that_drops_nothing_or_is_remembered(folder, made):
    files = {
        "old/package.json": '{"dependencies": {"ai": "^5.0.0"}}',
        "new/package.json": '{"dependencies": {"ai": "^7.0.0"}}',
        f"{folder}/agent.ts": f"""
            import {{ streamText }} from "ai";
            streamText({{ model, prepareStep: ({{ messages }}) => ({{ messages: {made} }}) }});
        """,
    }
    assert_marked(files, "history-rewrite")
