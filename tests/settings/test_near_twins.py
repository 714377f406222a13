"""Settings that only look dead or only look read, each beside a twin that is."""

import pytest

from ctxlint.api.testing import findings_in


def is_dead(files):
    return bool(findings_in({"llm.py": "import openai\n", **files}, "dead-config"))


@pytest.mark.parametrize(
    ("code", "dead"),
    [
        ('def fail():\n    return {"status": "timeout"}', True),
        ('def fail():\n    return "timeout"', True),
        ('def wait(plan):\n    name = "timeout"\n    return get(getattr(plan, name))', False),
        ('FIELDS = {"wait": "timeout"}', False),
    ],
)
def test_a_status_is_no_name_to_look_up(code, dead):
    files = {
        "config.py": "class PlanConfig(BaseModel):\n    timeout: float = 30\n",
        "fetch.py": f"{code}\ndef label(plan, name):\n    return getattr(plan, name)\n",
    }
    assert is_dead(files) is dead


@pytest.mark.parametrize(
    ("case", "dead"),
    [
        ('RunConfig(kind="a:b", max_plan_steps=most): return range(most)', False),
        ('{"run": RunConfig(max_plan_steps=most)}: return range(most)', False),
        ('"fast": return RunConfig(max_plan_steps=3)', True),
    ],
)
def test_only_the_pattern_of_a_case_reads(case, dead):
    source = f"""
        class RunConfig:
            max_plan_steps: int = 9
        def pick(mode):
            match mode:
                case {case}
    """
    assert is_dead({"config.py": source}) is dead


@pytest.mark.parametrize(
    ("body", "dead"), [("emit(trace)", False), ("emit(trace, width, theme, wrap)", True)]
)
def test_a_stand_in_ignores_most_of_its_options(body, dead):
    source = f"""
        class Console:
            def report(self, trace, width=None, theme=None, wrap=False, max_frames=100):
                {body}
    """
    assert is_dead({"console.py": source}) is dead


@pytest.mark.parametrize(("program", "dead"), [("", False), ("guard = Guard()", True)])
def test_a_limit_that_an_exported_class_applies_for_its_callers(program, dead):
    guard = """
        class Guard:
            def __init__(self, max_failures=5):
                self.max_failures = max_failures
            def check_login(self, failures):
                return failures >= self.max_failures
    """
    files = {"pkg/guard.py": guard, "pkg/__init__.py": f"from .guard import Guard\n{program}\n"}
    assert is_dead(files) is dead


@pytest.mark.parametrize(
    ("answer", "dead"),
    [("logger.warning('no consent')", False), ("raise Refused()", False), ("pass", True)],
)
def test_a_flag_without_which_nothing_starts(answer, dead):
    source = f"""
        class MailConfig:
            agreed: bool = False
            poll_interval: int = 30
        def start(config, job):
            job.launch()
            if not config.agreed:
                {answer}
                return
            while job.is_alive():
                time.sleep(config.poll_interval)
    """
    assert is_dead({"mail.py": source}) is dead


@pytest.mark.parametrize(
    ("method", "kept", "dead"),
    [
        ("send_request", "payload", False),
        ("remember", "payload", True),
        ("post_process", 'payload["prompt"]', True),
    ],
)
def test_options_that_are_sent_whole(method, kept, dead):
    source = f"""
        class RunOptions:
            max_turns: int = 10
            def to_dict(self):
                return {{key: value for key, value in self.__dict__.items() if value}}
        class Bridge:
            def {method}(self, payload):
                self.queue.append({kept})
        def ask(prompt):
            options = RunOptions()
            payload = {{"prompt": prompt, "options": options.to_dict()}}
            Bridge().{method}(payload)
    """
    assert is_dead({"run.py": source}) is dead


@pytest.mark.parametrize(
    ("code", "dead"),
    [
        ("def start(refresh_interval=60):\n    return Timer(refresh_interval)", False),
        ("# refresh_interval is still to be done", True),
    ],
)
def test_an_unused_class_that_repeats_a_working_parameter(code, dead):
    files = {
        "types.py": "class ClientOptions:\n    refresh_interval: int = 60\n",
        "client.py": code,
    }
    assert is_dead(files) is dead
