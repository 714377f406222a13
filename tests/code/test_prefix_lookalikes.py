"""Code that is a step away from a changing prefix, beside the form that does change it."""

import pytest

from ctxlint.api.testing import findings_in

RULE = "volatile-prefix"
ASK = """
def chat(history):
    return [{"role": "system", "content": %s}, *history]
"""
both = pytest.mark.parametrize("is_fault", [True, False])


def repeats(text):
    found = findings_in({"agent.py": "from datetime import datetime\n" + text}, RULE)
    return any("session" not in each.message for each in found)


@pytest.mark.parametrize(
    ("picked", "test", "is_fault"),
    [
        ("messages[0]", 'item["role"] == "system"', True),
        ("messages[-1]", 'item["role"] == "system"', False),
        ("messages[at]", 'not item["role"] == "system"', False),
        ("messages[at]", 'item["source"] == "system"', False),
    ],
)
def test_an_edit_of_a_message(picked, test, is_fault):
    text = f"""
def stamp(messages, at):
    item = {picked}
    if {test}:
        item["content"] = f"It is {{datetime.now()}}."
"""
    assert repeats(text) == is_fault


@both
def test_a_store_of_earlier_turns(is_fault):
    text = f"""
from langgraph.prebuilt import create_react_agent

def make(model, tools):
    saver = {"SHARED" if is_fault else "InMemorySaver()"}
    return create_react_agent(model, tools, prompt=f"At {{datetime.now()}}", checkpointer=saver)
"""
    assert repeats(text) == is_fault


CLASSES = """
class Base:
    def extra(self):
        return ""

class Timed(Base):
    def extra(self):
        return f"It is {datetime.now()}."
"""


def test_the_method_of_a_sibling_class():
    text = """
class Plain(Base):
    def opening(self, history):
        return [{"role": "system", "content": "Help. " + self.extra()}, *history]
"""
    assert not repeats(CLASSES + text)


@both
def test_an_object_whose_class_is_known(is_fault):
    made = f"PART = {'Timed' if is_fault else 'Base'}()"
    assert repeats(CLASSES + made + ASK % "PART.extra()") == is_fault


@both
def test_a_message_in_the_place_of_a_history(is_fault):
    text = f"""
def build(task, history):
    messages = [{{"role": "system", "content": "Help."}}]
    if task:
        messages.append({{"role": "user", "content": f"{{task}} at {{datetime.now()}}"}})
    {"if history" if is_fault else "else"}:
        messages.extend(history)
    return messages
"""
    assert repeats(text) == is_fault


@pytest.mark.parametrize(
    ("use", "is_fault"),
    [
        ('return [{"role": "user", "content": system_extra}, *history]', True),
        ('return [*history, {"role": "user", "content": system_extra}]', False),
        ('history.append({"role": "user", "content": system_extra})', False),
    ],
)
def test_a_text_that_is_only_named_for_the_system(use, is_fault):
    text = f"""
def chat(history):
    system_extra = f"It is {{datetime.now()}}."
    {use}
"""
    assert repeats(text) == is_fault


@pytest.mark.parametrize(
    ("taken", "steps", "is_fault"),
    [
        ("parts or []", "stamp(parts); text = ''.join(parts)", True),
        ("list(parts)", "stamp(parts); text = ''.join(parts)", False),
        ("parts or []", "text = ''.join(parts); stamp(parts)", False),
    ],
)
def test_a_list_that_a_helper_adds_to(taken, steps, is_fault):
    text = f"""
def stamp(parts):
    parts = {taken}
    parts.append(f"It is {{datetime.now()}}.")

def opening():
    parts = ["Help."]
    {steps}
    return text
"""
    assert repeats(text + ASK % "opening()") == is_fault


@both
def test_advice_on_memory(is_fault):
    text = f"""
NAMES = ["save_memory"]

def memory_section():
    return " ".join(["# Memory", "Look there.", {"read_notes()" if is_fault else '"Be brief."'}])
"""
    assert repeats(text + ASK % '"Help. " + memory_section()') == is_fault


@both
def test_tools_of_two_sets_that_are_sorted(is_fault):
    text = f"""
from mcp import ClientSession

async def load(session, found):
    found += (await session.list_tools()).tools

def specs(own_tools, other_tools):
    return [spec(each) for each in sorted(own_tools {"-" if is_fault else "|"} other_tools)]

def answer(messages, reply):
    for call in reply.tool_calls:
        messages.append({{"role": "tool", "tool_call_id": call.id, "content": run(call)}})
"""
    assert len(findings_in({"hub.py": text}, "unstable-order")) == is_fault
