"""Functions that are named for cutting a history to size."""

import pytest

from ctxlint.api.testing import assert_marked

CASES = {
    "search.py": """
        def fit_messages(messages, budget):
            low, high = 0, len(messages)
            while low < high:
                middle = (low + high) // 2
                if count_tokens(messages[middle:]) <= budget:  # fires
                    high = middle
                else:
                    low = middle + 1
            return messages[low:]
        def step(llm, messages):
            return llm.chat(messages=fit_messages(messages, 9000), tools=T)
    """,
    "room.py": """
        def fit_messages(messages, target):
            start = 0
            while start < len(messages):
                if count_tokens(messages[start:]) <= target:
                    break
                start += 1
            return messages[start:]
        def step(llm, state):
            if count_tokens(state.messages) > MAX_TOKENS:
                state.messages = fit_messages(state.messages, MAX_TOKENS // 2)
            return llm.chat(messages=state.messages, tools=T)
    """,
    "helper.py": """
        def start_of_turns(history):
            starts = [n for n, message in enumerate(history) if message["role"] == "user"]
            return starts[-TURNS] if len(starts) > TURNS else 0
        def build_window(history):
            first = start_of_turns(history)
            return history[first:]  # fires
        def step(llm, history):
            return llm.chat(messages=build_window(history), tools=T)
    """,
    "out_of_sight.py": """
        def trim_messages(messages, max_tokens):
            kept, used = [], 0
            for message in reversed(messages):
                used += count_tokens(message)
                if used > max_tokens:  # fires
                    break
                kept.insert(0, message)
            return kept
        def publish(bus, messages):
            bus.put(trim_messages(messages, 9000))
    """,
    "as_text.py": """
        def trim_messages(messages, max_tokens):
            kept, used = [], 0
            for message in reversed(messages):
                used += count_tokens(message)
                if used > max_tokens:
                    break
                kept.insert(0, message)
            return kept
        def episode(messages):
            return " ".join(each["content"] for each in trim_messages(messages, 9000))
    """,
    "telemetry.py": """
        def note(span, system, messages):
            span.add_event(json.dumps([{"role": "system", "content": system}] + messages[-4:]))
    """,
    "runs.py": """
        def newest_runs(store, limit):
            return store.scalars(select(Run.role).order_by(Run.started.desc()).limit(limit))
        def step(llm, store):
            return llm.chat(messages=newest_runs(store, 20), tools=T)
    """,
    "memory.py": """
        class ShortTermMemory:
            def add(self, message):
                self.messages.append(message)
                self.messages = self.messages[-self.max_messages :]  # fires
    """,
    "backed_up.py": """
        def recent(messages, max_tokens):
            newest = messages[-40:]  # fires
            kept, used = [], 0
            for message in reversed(newest):
                used += count_tokens(message)
                if used > max_tokens:
                    break
                kept.insert(0, message)
            return kept
        def step(llm, messages):
            return llm.chat(messages=recent(messages, 9000), tools=T)
    """,
    "entries.py": """
        class History:
            def get(self):
                messages = []
                for entry in self.entries:
                    age = self.step - entry.step
                    if entry.kind == Kind.TOOL and age > KEEP_STEPS:
                        messages.append({**entry.message, "content": entry.summary})  # fires
                    else:
                        messages.append(entry.message)
                return messages
        def step(llm):
            history = History()
            return llm.chat(messages=[{"role": "system"}, *history.get()], tools=T)
    """,
}


@pytest.mark.parametrize("name", CASES)
def test_only_a_cut_that_slides_is_reported(name):
    assert_marked({name: CASES[name]}, "history-rewrite")
