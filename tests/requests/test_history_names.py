"""What a history is called does not decide whether a rule sees it."""

import pytest

from ctxlint.api.testing import assert_marked

LISTS = ["messages", "msgs", "history", "chat_history", "transcript"]
CONVERSATIONS = ["conversation", "convo", "dialog"]

FAULTS = {
    "history-rewrite": """
def run(client, NAME):
    while True:
        NAME = NAME[-20:]  # fires
        NAME.append(client.messages.create(model="m", messages=NAME))
""",
    "volatile-prefix": """
from datetime import datetime
def build(NAME):
    out = [{"role": "system", "content": f"It is {datetime.now()}"}]  # fires
    out.extend(NAME)
    return out
""",
    "invalid-breakpoints": """
def ask(client, NAME):
    for each in NAME:
        each["content"][-1]["cache_control"] = {"type": "ephemeral"}  # fires
    return client.messages.create(model="claude-sonnet-4-5", messages=NAME)
""",
}
KEY = """
def ask(client, log, NAME):
    return client.responses.create(input=log, prompt_cache_key=str(NAME))"""


@pytest.mark.parametrize("name", LISTS + CONVERSATIONS)
@pytest.mark.parametrize("rule", FAULTS)
def test_a_fault_is_found_under_every_name(rule, name):
    assert_marked({"agent.py": FAULTS[rule].replace("NAME", name)}, rule)


@pytest.mark.parametrize("name", LISTS + CONVERSATIONS)
def test_a_cache_key_may_be_made_from_a_conversation_but_not_from_its_messages(name):
    code = KEY.replace("NAME", name) + "  # fires" * (name in LISTS)
    assert_marked({"agent.py": code + "\n"}, "volatile-cache-key")
