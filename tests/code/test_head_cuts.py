"""The ways in which the end of a command's output is lost, other than a slice in its tool."""

import pytest

from ctxlint.api.testing import findings_in

RULES = ("unbounded-shell-output", "head-only-truncation")
SHELL = """import subprocess

class ShellTool(Tool):
    def execute(self, command):
        done = subprocess.run(command, shell=True, capture_output=True, text=True, timeout=9)
        {}
"""


def shown(files, rules=RULES):
    findings = (each for each in findings_in(files, rules) if each.confidence.name != "LOW")
    return [(each.rule, each.primary.span.path) for each in findings]


@pytest.mark.parametrize(
    ("function", "expected"),
    [("send", ("head-only-truncation", "loop.py")), ("compact", (RULES[0], "tool.py"))],
)
def test_a_cut_to_each_message_as_the_request_is_built(function, expected):
    loop = f"""def {function}(self):
    for message in self.history:
        message["content"] = message["content"][:12000]
    return self.client.ask(self.history).tool_calls
"""
    assert shown({"tool.py": SHELL.format("return done.stdout"), "loop.py": loop}) == [expected]


def test_reading_that_stops_at_a_size_in_a_class_that_only_its_name_shows():
    text = """import subprocess

class LastingShell:
    def execute(self, command):
        child = subprocess.Popen(command, shell=True, stdout=subprocess.PIPE)
        kept, total = [], 0
        for line in child.stdout:
            kept.append(line)
            total += len(line)
            if total > 50_000:
                break
        return "".join(kept)

class BashTool(Tool):
    def execute(self, command):
        return self.pool.shell.execute(command)
"""
    others = {f"t{n}.py": "class A:\n    def execute(self):\n        return 1\n" for n in range(6)}
    assert shown({"tool.py": text, **others}) == [("head-only-truncation", "tool.py")]


@pytest.mark.parametrize(
    "ending",
    [
        "return done.stdout[:9000] + self.spill(done.stdout)",
        'return {"raw": done.stdout[:9000], "failures": len(done.stdout.split("FAIL"))}',
    ],
)
def test_a_head_beside_the_whole_loses_nothing(ending):
    assert shown({"tool.py": SHELL.format(ending)}, RULES[1:]) == []


@pytest.mark.parametrize(
    ("use", "fires"),
    [('log.append({"role": "user", "content": report})', True), ("print(report)", False)],
)
def test_a_loop_s_own_test_run(use, fires):
    text = f"""import subprocess

def verify(command):
    output = subprocess.run(command, shell=True, capture_output=True, text=True).stdout
    return f"The tests failed: {{output[:2000]}}"

def step(log, command):
    report = verify(command)
    {use}
"""
    assert bool(shown({"loop.py": text})) == fires


@pytest.mark.parametrize(("guard", "fires"), [("pass", True), ("signal.alarm(30)", False)])
def test_code_that_runs_in_the_harness_s_own_process(guard, fires):
    text = f"""class PythonTool(Tool):
    def execute(self, code):
        {guard}
        exec(code)
        return "ok"
"""
    assert bool(shown({"tool.py": text}, ["shell-without-timeout"])) == fires
