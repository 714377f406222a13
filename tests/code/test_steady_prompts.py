"""Prompts that only look as if they changed on every turn, each beside a twin that does."""

import pytest

from ctxlint.api.testing import findings_in

ASK = """
def chat(history, text):
    return [{"role": "system", "content": %s}, *history, {"role": "user", "content": text}]
"""


def repeats(files):
    found = findings_in(files, "volatile-prefix")
    return ["from one session" not in each.message for each in found]


@pytest.mark.parametrize(
    ("heading", "expected"),
    [
        ("Game state:", [True]),
        ("<BrowserState>", [True]),
        ("<session_state>", [True]),
        ("Cart state:", [True]),
        ("Goal state:", []),
        ("Initial state:", []),
        ("US state:", []),
    ],
)
def test_a_state_that_is_not_of_the_run(heading, expected):
    assert repeats({"agent.py": ASK % f'f"{heading}\\n{{thing.rows()}}"'}) == expected


@pytest.mark.parametrize(
    ("picked", "role", "expected"),
    [
        ("for item in messages:", '"role"', [True]),
        ("for item in messages:", "ROLE", [True]),
        ("if messages:", '"role"', []),
    ],
)
def test_the_message_that_an_edit_is_made_to(picked, role, expected):
    source = f"""
from datetime import datetime

def stamp(messages):
    item = messages[-1]
    {picked}
        if item[{role}] == "system":
            item["content"] = f"It is {{datetime.now()}}."
"""
    assert repeats({"agent.py": source}) == expected


@pytest.mark.parametrize(("key", "expected"), [("text", [True]), ("checked", [])])
def test_a_report_on_the_machine_is_no_prompt(key, expected):
    source = f"""
from datetime import datetime

def fill(body, messages):
    body["system"] = {{"{key}": f"At {{datetime.now()}}"}}
"""
    assert repeats({"server.py": source}) == expected


@pytest.mark.parametrize(
    ("result", "expected"), [("Outcome(talk=messages)", []), ("reply", [True])]
)
def test_a_system_message_that_stays_in_the_history(result, expected):
    source = f"""
def opened(history, text, board):
    messages = list(history)
    if not any(each["role"] == "system" for each in messages):
        messages.insert(0, {{"role": "system", "content": f"Open tasks:\\n{{board.rows()}}"}})
    messages.append({{"role": "user", "content": text}})
    return messages

def turn(llm, history, text, board):
    messages = opened(history, text, board)
    for _ in range(9):
        reply = llm.chat(messages)
        messages.append(reply)
    return {result}
"""
    assert repeats({"agent.py": source}) == expected


@pytest.mark.parametrize(
    ("given", "more", "expected"),
    [
        ("self.notes", "", []),
        ("self.disk.fetch()", "", [True]),
        ("self.notes", "def renew(chat, text):\n    chat.notes = text\n", [True]),
    ],
)
def test_a_memory_that_is_only_worded_anew(given, more, expected):
    source = f"""
TOOLS = ["save_memory"]

def memory_part(text):
    return f"You were told this before. {{text}}"

class Chat:
    def __init__(self, notes, disk):
        self.notes = notes
        self.disk = disk

    def say(self, history, text):
        system = "Be brief. " + memory_part({given})
        asked = {{"role": "user", "content": text}}
        return [{{"role": "system", "content": system}}, *history, asked]

{more}"""
    assert repeats({"agent.py": source}) == expected


@pytest.mark.parametrize(("tools", "expected"), [('["save_memory"]', [True]), ("[]", [])])
def test_the_recent_entries_of_a_memory(tools, expected):
    source = f"""
TOOLS = {tools}

def memory_text():
    return f"Recent fixes:\\n{{open('fixes').read()}}"
"""
    assert repeats({"agent.py": source + ASK % "memory_text()"}) == expected


@pytest.mark.parametrize(("asked", "expected"), [("pick_guides", [True]), ("run_callbacks", [])])
def test_a_message_that_is_only_handed_to_plugins(asked, expected):
    assert repeats({"agent.py": ASK % f'"Be brief. " + {asked}(text)'}) == expected


@pytest.mark.parametrize(
    ("part", "imported", "expected"),
    [
        ("Open tasks:\\n{board.rows()}", "disk, net, talk", [True]),
        ("Open tasks:\\n{board.rows()}", "disk, net", []),
        ("It is {datetime.now()}", "disk, net", [True]),  # a new file is not imported yet
    ],
)
def test_a_prompt_in_a_module_that_nothing_imports(part, imported, expected):
    files = {
        "app/main.py": "".join(f"from .{name} import go\n" for name in imported.split(", ")),
        "app/disk.py": "go = 1\n",
        "app/net.py": "go = 2\n",
        "app/talk.py": "from datetime import datetime\n" + ASK % f'f"{part}"',
    }
    assert repeats(files) == expected
