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


@pytest.mark.parametrize(("test", "expected"), [("", [False]), (" and self.age() < TTL", [True])])
def test_a_cache_that_expires(test, expected):
    text = f"""
        from datetime import datetime

        class Agent:
            def opening(self):
                if self.text{test}:
                    return self.text
                self.text = f"It is {{datetime.now()}}."
                return self.text

            def ask(self, history):
                return [{{"role": "system", "content": self.opening()}}, *history]
    """
    assert repeats({"agent.py": text}) == expected


def test_state_is_reported_where_its_section_is_added():
    text = """
        def pending(board):
            return "".join(board.todos)

        def opening(board, history):
            section = pending(board)  # fires
            return [{"role": "system", "content": "Help. " + section}, *history]
    """
    assert_marked({"agent.py": text}, RULE)


def test_a_counter_is_reported_where_it_is_printed():
    text = """
        export function opening(run, history) {
          const { currentStep } = run;
          const text = `This is step ${currentStep}.`; // fires
          return [{ role: "system", content: text }, ...history];
        }
    """
    assert_marked({"agent.ts": text}, RULE)


@pytest.mark.parametrize("is_fault", [True, False])
def test_a_message_between_the_prompt_and_a_history_of_another_name(is_fault):
    lines = ['sent.append(Turn(role="user", content=memory.recall(text)))', "sent.extend(shown)"]
    first, second = lines if is_fault else reversed(lines)
    text = f"""
        def request(history, memory, text):
            shown = [each for each in history if each.visible]
            sent = [Turn(role="system", content="Help.")]
            {first}
            {second}
            return sent
    """
    assert repeats({"agent.py": text}) == [True] * is_fault


@pytest.mark.parametrize(("shown", "expected"), [("history", [True]), ("history[-3:]", [])])
def test_a_text_that_prints_the_history_further_down(shown, expected):
    text = f"""
        import time

        def work(llm, history):
            began = time.time()
            while not finished(history):
                prompt = f"Spent: {{time.time() - began}}\\nHistory so far:\\n{{{shown}}}"
                history.append(llm.complete(prompt))
    """
    assert repeats({"agent.py": text}) == expected


@pytest.mark.parametrize(
    ("name", "expected"), [("systemText", [True]), ("userText", []), ("systemReminder", [])]
)
def test_a_function_that_a_template_calls(name, expected):
    text = f"""
export const {name} = new Template({{
  functions: {{ moment: () => new Date().toISOString(), unused: () => Date.now() }},
  template: "It is {{{{moment}}}}.",
}});
"""
    assert repeats({"prompts.ts": text}) == expected


def test_a_memory_that_is_only_a_field():
    text = """
        class Settings:
            def user_memory(self):
                return self.text

        def chat(settings: Settings, history, message):
            system = "Help. " + settings.user_memory()
            return [{"role": "system", "content": system}, *history, message]

        TOOLS = ["save_memory"]
    """
    assert repeats({"agent.py": text}) == []


def test_replies_that_a_loop_adds_are_no_earlier_history():
    text = """
        from datetime import datetime

        def work(llm, task):
            sent = [{"role": "system", "content": f"It is {datetime.now()}."}]
            sent.append({"role": "user", "content": f"{datetime.now()} {task}"})
            for _ in range(20):
                sent.extend(llm.chat(sent).messages)
    """
    assert repeats({"agent.py": text}) == [False]


def test_a_helper_that_adds_to_the_parts():
    text = """
        from datetime import datetime

        def add_moment(parts):
            parts.append(f"It is {datetime.now()}.")  # fires

        def build_system_prompt():
            parts = ["Help."]
            add_moment(parts)
            return "".join(parts)
    """
    assert_marked({"agent.py": text}, RULE)


def test_a_clock_that_is_handed_to_a_template_uncalled():
    text = """
        from datetime import datetime

        def opening():
            turns = [("system", "It is {moment}."), MessagesPlaceholder("messages")]
            return ChatPromptTemplate(turns).partial(moment=datetime.now)  # fires
    """
    assert_marked({"agent.py": text}, RULE)


def test_a_field_that_holds_the_clock_is_reported_once():
    text = """
        from datetime import datetime

        class Talk:
            def set_extra(self, extra):
                self.extra = extra

            def request(self):
                return [{"role": "system", "content": "Help. " + self.extra}, *self.messages]

        def turn(talk: Talk, history, message):
            talk.set_extra(f"It is {datetime.now()}.")  # fires
    """
    assert_marked({"agent.py": text}, RULE)


def test_a_record_that_its_own_class_method_makes():
    text = """
        from datetime import datetime

        class Scene:
            moment: str

            @classmethod
            def gather(cls):
                return cls(moment=datetime.now().isoformat())  # fires

        def build_system_prompt(scene: Scene):
            return f"It is {scene.moment}."
    """
    assert_marked({"agent.py": text}, RULE)


def test_a_message_that_replaces_the_system_message():
    text = """
        from datetime import datetime

        def refresh(log):
            log.set_system(Turn(role="system", content=f"It is {datetime.now()}."))  # fires
    """
    assert_marked({"agent.py": text}, RULE)


def test_the_time_for_a_template_that_is_out_of_sight():
    text = """
        from datetime import datetime

        def build_system_prompt(store):
            given = {
                "current_time": datetime.now().isoformat(),  # fires
                "generated": datetime.now().isoformat(),
            }
            return store.template().render(given)
    """
    assert_marked({"agent.py": text}, RULE)


@pytest.mark.parametrize(
    ("part", "expected"),
    [
        ('f"Board state:\\n{board.rows()}"', [True]),
        ('f"State:\\n{address.region()}"', []),
        ('f"Earlier: {history[-4:]}"', [True]),
    ],
)
def test_further_signs_of_live_state(part, expected):
    assert repeats({"agent.py": ASK_PY % part}) == expected
