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
