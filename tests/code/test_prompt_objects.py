"""Prompts that are put together by objects, and prompts that are kept once they are made."""

from textwrap import indent

import pytest

from ctxlint.api.testing import assert_marked, findings_in

RULE = "volatile-prefix"
ASK_PY = """
def chat(history, text):
    return [{"role": "system", "content": %s}, *history, {"role": "user", "content": text}]
"""
ASK_TS = """
export function chat(history, text) {
  return [{ role: "system", content: %s }, ...history, { role: "user", content: text }];
}
"""
LAYERS = """
from datetime import datetime

class Manner:
    cacheable = True
    def render(self):
        return "Be brief."

class Moment:
    cacheable = False
    def render(self):
        return f"It is {datetime.now()}."

STEADY, ALL = [Manner()], [Manner(), Moment()]
"""


def repeats(files):
    return ["session" not in each.message for each in findings_in(files, RULE)]


@pytest.mark.parametrize(
    ("layers", "expected"),
    [
        ("ALL", [True]),
        ("STEADY", []),
        ("ALL if layer.cacheable", []),
        ("ALL if not layer.cacheable", [True]),
    ],
)
def test_only_the_layers_that_are_listed(layers, expected):
    text = LAYERS + ASK_PY % f'"".join(layer.render() for layer in {layers})'
    assert repeats({"prompt.py": text}) == expected


def test_a_declared_class_is_not_one_of_many_makers():
    text = LAYERS + ASK_PY.replace("text):", "text, layer: Manner):") % "layer.render()"
    assert repeats({"prompt.py": text}) == []


def test_a_method_that_a_subclass_fills_in():
    text = """
        from datetime import datetime

        class Base:
            def extra(self):
                return ""

            def opening(self, history):
                return [{"role": "system", "content": "Help. " + self.extra()}, *history]

        class Coder(Base):
            def extra(self):
                return f"It is {datetime.now()}."  # fires
    """
    assert_marked({"agent.py": text}, RULE)


def test_a_function_that_is_given_as_an_option():
    text = """
        class Agent {
          constructor(private options: { extra: () => string }) {}
          opening(history) {
            return [{ role: "system", content: "Help. " + this.options.extra() }, ...history];
          }
        }
        new Agent({ extra: () => `It is ${new Date().toISOString()}.` }); // fires
    """
    assert_marked({"agent.ts": text}, RULE)


def test_a_builder_holds_only_what_its_own_function_gives_it():
    text = """
        from datetime import datetime

        class TextBuilder:
            def __init__(self):
                self.parts = []

            def section(self, title, body):
                self.parts.append(f"# {title} {body}")

            def build(self):
                return "".join(self.parts)

        def opening(history):
            prompt = TextBuilder()
            prompt.section("Time", datetime.now().isoformat())  # fires
            return [{"role": "system", "content": prompt.build()}, *history]

        def reminder():
            note = TextBuilder()
            note.section("Time", datetime.now().isoformat())
            return note.build()
    """
    assert_marked({"agent.py": text}, RULE)


@pytest.mark.parametrize(
    "body",
    [
        "return (cache.text ??= `At ${new Date()}`);",
        "const hit = cache.get(id);\nif (hit) return hit;\n"
        "const made = `At ${new Date()}`;\ncache.set(id, made);\nreturn made;",
    ],
)
def test_a_prompt_that_is_kept_once_it_is_made(body):
    text = f"const cache = new Map();\nfunction opening(id) {{\n{indent(body, '  ')}\n}}"
    text += ASK_TS % "opening(1)"
    assert repeats({"agent.ts": text}) == [False]


def test_a_field_that_is_set_before_the_dialogue():
    text = """
        from datetime import datetime

        class Agent:
            def begin(self):
                self.opening = f"It is {datetime.now()}."

            def ask(self, history):
                return [{"role": "system", "content": self.opening}, *history]

        def main():
            agent = Agent()
            agent.begin()
            while True:
                agent.ask(input())
    """
    assert repeats({"agent.py": text}) == [False]


@pytest.mark.parametrize(("flag", "expected"), [("", [True]), ("timed=False", [])])
def test_a_section_that_the_call_switches_off(flag, expected):
    text = """
from datetime import datetime

def opening(timed=True):
    parts = ["Help."]
    if timed:
        parts.append(f"It is {datetime.now()}.")
    return "".join(parts)
"""
    assert repeats({"agent.py": text + ASK_PY % f"opening({flag})"}) == expected


def test_a_system_message_behind_the_history():
    text = """
        from datetime import datetime

        def chat(history):
            system_message = {"role": "system", "content": f"It is {datetime.now()}."}
            return [{"role": "system", "content": "Help."}, *history, system_message]
    """
    assert repeats({"agent.py": text}) == []


def test_a_time_that_a_pattern_cuts_off():
    assert repeats({"agent.ts": ASK_TS % 'new Date().toISOString().replace(/T.*/, "")'}) == []


@pytest.mark.parametrize(("role", "expected"), [("system", [True]), ("user", [])])
@pytest.mark.parametrize(
    "edit",
    [
        'for (const m of history) {\nif (m.role === "%s") m.content += `At ${new Date()}`;\n}',
        'const m = history.find((m) => m.role === "%s");\nm.content = `At ${new Date()}`;',
        'return history.map((m) => m.role === "%s" ? { ...m, content: `${new Date()}` } : m);',
    ],
)
def test_an_edit_of_the_message_that_has_the_role(edit, role, expected):
    body = indent(edit % role, "  ")
    assert repeats({"agent.ts": f"function stamp(history) {{\n{body}\n}}"}) == expected
