import pytest

from ctxlint.api import Severity
from ctxlint.api.testing import assert_marked, findings_in

RULE = "volatile-prefix"


def python_prompt(expression, imports="from datetime import datetime"):
    return {
        "agent.py": f"{imports}\n\n"
        "def turn(history):\n"
        f"    line = {expression}\n"
        '    return [{"role": "system", "content": f"Rules. {line}"}, *history]\n'
    }


def script_prompt(expression):
    return {
        "agent.ts": "export function turn(history: Message[]) {\n"
        f"  const line = {expression};\n"
        '  return [{ role: "system", content: `Rules. ${line}` }, ...history];\n'
        "}\n"
    }


@pytest.mark.parametrize(
    ("expression", "fires"),
    [
        ("datetime.now()", True),
        ("datetime.now().isoformat()", True),
        ("datetime.now().strftime('%d %H:%M')", True),
        ("f'{datetime.now():%I %p}'", True),
        ("datetime.now().hour", True),
        ("datetime.now().strftime('%A, %B %d')", False),
        ("f'{datetime.now():%Y-%m-%d}'", False),
        ("datetime.now().date().isoformat()", False),
        ("datetime.now().isoformat()[:10]", False),
        ("datetime.now().year", False),
        ("datetime.now().astimezone().tzname()", False),
        ("'late' if datetime.now() > DEADLINE else 'early'", False),
    ],
)
def test_python_precision(expression, fires):
    assert len(findings_in(python_prompt(expression), RULE)) == fires


@pytest.mark.parametrize(
    ("expression", "fires"),
    [
        ("new Date().toISOString()", True),
        ("new Date", True),
        ("Date.now()", True),
        ("new Date().toLocaleString()", True),
        ("new Date().toLocaleDateString('en', { hour: '2-digit' })", True),
        ("crypto.randomUUID()", True),
        ("new Date().toISOString().slice(0, 10)", False),
        ("new Date().toISOString().split('T')[0]", False),
        ("new Date().toLocaleDateString()", False),
        ("new Date().toLocaleString('en', { month: 'long' })", False),
        ("new Intl.DateTimeFormat('en').format(new Date())", False),
        ("new Date(session.createdAt).toISOString()", False),
    ],
)
def test_script_precision(expression, fires):
    assert len(findings_in(script_prompt(expression), RULE)) == fires


def test_route_through_fields_and_files():
    files = {
        "shop/__init__.py": "",
        "shop/wording.py": """
            import datetime as dt

            class Wording:
                def header(self):
                    return f"Clock: {dt.datetime.now():%H:%M}"  # fires

                def compose(self):
                    parts = ["Be brief."]
                    parts.append(self.header())
                    return "\\n".join(parts)
            """,
        "shop/desk.py": """
            from .wording import Wording

            class Desk:
                def __init__(self):
                    self.wording = Wording()

                def ask(self, past):
                    log = []
                    log.append({"role": "system", "content": self.wording.compose()})
                    log.extend(past)
                    return log
            """,
    }
    (finding,) = assert_marked(files, RULE)
    assert finding.severity is Severity.ERROR
    assert finding.related[-1].span.path == "shop/desk.py"
    assert finding.evidence.text_before == "Clock: "


def test_compiled_commonjs():
    files = {
        "dist/clock.js": """
            "use strict";
            exports.stamp = stamp;
            function stamp() {
                return "At " + (/* @__PURE__ */ new Date()).toISOString(); // fires
            }
            """,
        "dist/agent.js": """
            const clock_1 = require("./clock");
            const turn = (log) => [{ role: "system", content: (0, clock_1.stamp)() }, ...log];
            """,
    }
    assert_marked(files, RULE)


def test_the_tail_metadata_and_logs_are_clean():
    text = """
        from datetime import datetime

        def turn(self, history):
            now = datetime.now()
            print(now)
            self.messages.append({"role": "system", "content": f"Saved at {now}"})
            return [
                {"role": "system", "content": "Rules.", "timestamp": now},
                *history,
                {"role": "system", "content": f"It is {now}"},
            ]
        """
    assert_marked({"agent.py": text}, RULE)


def test_an_overwritten_value_is_clean():
    text = """
        from datetime import datetime

        def turn(history):
            line = str(datetime.now())
            line = "Rules."
            return [{"role": "system", "content": line}, *history]
        """
    assert_marked({"agent.py": text}, RULE)


def test_once_a_session_is_a_note():
    text = """
        from datetime import datetime

        class Agent:
            def __init__(self):
                self.opening = f"Started {datetime.now()}"  # fires

            def turn(self, history):
                return [{"role": "system", "content": self.opening}, *history]
        """
    (finding,) = assert_marked({"agent.py": text}, RULE)
    assert finding.severity is Severity.NOTE


def test_a_short_one_shot_call_is_clean():
    text = """
        from datetime import datetime

        def title(model, text):
            return model.ask(
                messages=[
                    {"role": "system", "content": f"Name this. It is {datetime.now()}"},
                    {"role": "user", "content": text},
                ]
            )
        """
    assert_marked({"agent.py": text}, RULE)


def test_live_state_and_counters():
    text = """
        import subprocess

        class Agent:
            def step(self, history, question):
                self.steps += 1
                text = f"Step {self.steps}."  # fires
                text += subprocess.check_output(["git", "status"], text=True)  # fires
                text += output_of(["git", "status", "--short"])  # fires
                text += output_of(["git", "config", "user.name"])
                text += "".join(item.title for item in self.board.todos)  # fires
                text += "".join(self.memory.search(question))  # fires
                return [{"role": "system", "content": text}, *history]
        """
    assert_marked({"agent.py": text}, RULE)


def test_a_shared_helper_is_reported_where_it_joins_the_prompt():
    text = """
        from datetime import datetime

        def stamp():
            return f"It is {datetime.now()}"

        def main(history):
            return [*history, {"role": "user", "content": stamp()}]

        def worker(history):
            return [{"role": "system", "content": stamp()}, *history]  # fires
        """
    assert_marked({"agent.py": text}, RULE)


@pytest.mark.parametrize(
    ("partial", "fires"),
    [("{{ now }}", True), ("{{ now.strftime('%Y') }}", False), ("{{ shop }}", False)],
)
def test_a_template_decides_what_is_printed(partial, fires):
    files = {
        "prompts/system.jinja2": 'Rules. {% include "_when.jinja2" %}',
        "prompts/_when.jinja2": partial,
        "prompts/user.jinja2": "It is {{ now }}",
        "agent.py": """
            from datetime import datetime

            def render(name, context):
                context.update({"now": datetime.now()})
                return ENVIRONMENT.get_template(name).render(**context)

            def turn(history):
                system = {"role": "system", "content": render("system.jinja2", {})}
                return [system, *history, {"role": "user", "content": render("user.jinja2", {})}]
            """,
    }
    assert len(findings_in(files, RULE)) == fires


@pytest.mark.parametrize(("template", "fires"), [("Rules {now}", True), ("Rules {shop}", False)])
def test_str_format_uses_only_its_slots(template, fires):
    files = python_prompt(f"{template!r}.format(now=datetime.now(), shop=1)")
    assert len(findings_in(files, RULE)) == fires


def test_a_prompt_made_before_the_conversation_s_loop_is_a_note():
    text = """
        from datetime import datetime

        def ask(model, system, messages):
            return model.chat([{"role": "system", "content": system}, *messages])

        def chat(model):
            system = f"It is {datetime.now()}"  # fires
            messages = []
            while True:
                messages.append(input())
                ask(model, system, messages)
        """
    (finding,) = assert_marked({"agent.py": text}, RULE)
    assert finding.severity is Severity.NOTE


def test_state_that_the_run_adds_to():
    text = """
        class Agent:
            def record_read(self, path):
                self.seen.append(path)

            def turn(self, history):
                text = "Read: " + ", ".join(self.seen)  # fires
                text += self.scratchpad.render()  # fires
                return [{"role": "system", "content": text}, *history]
        """
    assert_marked({"agent.py": text}, RULE)


def test_what_a_tool_returns_is_no_part_of_the_tool_list():
    text = """
        from datetime import datetime

        def when():
            return f"It is {datetime.now()}"

        def turn(model, messages):
            return model.chat(messages=messages, tools=[when])
        """
    assert_marked({"agent.py": text}, RULE)


def test_a_workspace_listing_in_a_system_message_that_a_helper_returns():
    text = """
        def cached_system(rules, workspace):
            return {"role": "system", "content": f"{rules} {workspace}"}

        def request(messages):
            return [cached_system("Rules.", file_tree(ROOT)), *messages]  # fires
        """
    assert_marked({"agent.py": text}, RULE)


def test_a_clock_in_a_replacing_callback():
    files = script_prompt("RULES.replace(/{{now}}/g, () => new Date().toISOString())")
    assert len(findings_in(files, RULE)) == 1
