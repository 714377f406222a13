"""Cuts and switches that change no request, each beside a twin that does."""

import pytest

from ctxlint.api.testing import assert_marked, findings_in


def rewrites(files):
    return bool(findings_in(files, "history-rewrite"))


@pytest.mark.parametrize(
    ("user", "body", "fires"),
    [
        ("publish", "bus.put(trim_history(history, 900))", True),
        ("show_transcript", "pane.put(trim_history(history, 900))", False),
        ("main", "for each in trim_history(history, 900): print(each['role'])", False),
    ],
)
def test_a_history_that_is_trimmed_to_be_shown(user, body, fires):
    source = f"""
        def trim_history(history, max_tokens):
            while count_tokens(history) > max_tokens:
                history.pop(0)
            return history
        def {user}(history):
            {body}
    """
    assert rewrites({"a.py": source}) is fires


@pytest.mark.parametrize(
    ("name", "fires"),
    [
        ("history", True),
        ("_chat_history", True),
        ("short_term_history", True),
        ("backup_history", False),
        ("location_history", False),
    ],
)
def test_a_memory_has_histories_of_other_things(name, fires):
    source = f"""
        class Memory:
            def roles(self):
                return [message["role"] for message in self.messages]
            def add(self, entry):
                self.{name}.append(entry)
                if len(self.{name}) > self.max_entries:
                    self.{name}.pop(0)
    """
    assert rewrites({"a.py": source}) is fires


@pytest.mark.parametrize(("method", "fires"), [("get_context", True), ("export_context", False)])
def test_a_window_that_is_offered_for_an_export(method, fires):
    session = f"""
        class Session:
            def add(self, role, content):
                self.messages.append({{"role": role, "content": content}})
            def {method}(self, max_messages=10):
                return self.messages[-max_messages:]
    """
    assert rewrites({"session.py": session}) is fires


@pytest.mark.parametrize(
    ("rows", "fires"),
    [
        ('self.run("SELECT * FROM notes ORDER BY made ASC LIMIT ?", limit)', False),
        ("self.query(Note).order_by(Note.made).limit(limit)", False),
        ('self.run("SELECT * FROM notes ORDER BY made DESC LIMIT ?", limit)', True),
        ('self.query(Note).order_by("-made").limit(limit)', True),
        ('self.run("SELECT * FROM notes ORDER BY made LIMIT ? OFFSET ?", limit, self.old)', True),
        ("self.remote(limit)", True),
    ],
)
def test_a_limit_that_takes_the_oldest_rows(rows, fires):
    source = f"""
        class Store:
            def get_messages(self, chat, limit):
                return {rows}
        def step(llm, chat):
            messages = Store().get_messages(chat, limit=20)
            return llm.chat(messages=messages, tools=T)
    """
    assert rewrites({"a.py": source}) is fires


@pytest.mark.parametrize(
    ("test", "mark"), [("message.get('image')", ""), ("message not in history[-4:]", "# fires")]
)
def test_a_loop_over_a_window_treats_its_messages_alike(test, mark):
    source = f"""
        def replay_messages(history):
            newest = history[-40:]  # fires
            messages = []
            for message in newest:
                if {test}:
                    message = {{**message, "content": "[image omitted]"}}  {mark}
                messages.append(message)
            return messages
        def step(llm, history):
            return llm.chat(messages=[{{"role": "system"}}, *replay_messages(history)], tools=T)
    """
    assert_marked({"a.py": source}, "history-rewrite")


@pytest.mark.parametrize(
    ("offered", "mark"),
    [
        ("ALL_TOOLS", ""),
        ("self.available_tools", "# fires"),
        ("[each for each in ALL_TOOLS if each.name in self.available_tools]", "# fires"),
    ],
)
def test_a_list_of_a_plan_mode_that_only_gates_calls(offered, mark):
    source = f"""
        class Agent:
            def enter_plan_mode(self):
                self.available_tools = READ_ONLY  {mark}
            def step(self):
                reply = self.llm.chat(messages=self.messages, tools={offered})
                for call in reply.tool_calls:
                    if call.name not in self.available_tools:
                        self.refuse(call)
    """
    assert_marked({"a.py": source}, "tool-churn")
