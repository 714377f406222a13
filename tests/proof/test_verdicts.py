"""`check --trace`: each headline fault confirmed, contradicted and unobserved."""

import itertools
import json

import pytest

from .runs import CLAUDE, Run, words

AGENT = """
import subprocess
from dataclasses import dataclass
from datetime import datetime

import anthropic

TOOLS = [
    {
        "name": "bash",
        "description": "Run a shell command in the firmware checkout.",
        "input_schema": {"type": "object", "properties": {"command": {"type": "string"}}},
    }
]


@dataclass
class Settings:
    max_steps: int = 60
    monitor_interval_seconds: int = 240


def bash(command):
    return subprocess.run(command, shell=True, capture_output=True, text=True, timeout=60).stdout


def solve(task, settings: Settings):
    client = anthropic.Anthropic()
    messages = [{"role": "user", "content": task}]
    for _ in range(settings.max_steps):
        reply = client.messages.create(
            model="claude-sonnet-4-6",
            max_tokens=4096,
            cache_control={"type": "ephemeral"},
            system=f"You look after the firmware of a kettle.\\nCurrent time: {datetime.now()}\\n",
            tools=TOOLS,
            messages=messages,
        )
        messages.append({"role": "assistant", "content": reply.content})
        results = [
            {"type": "tool_result", "tool_use_id": call.id, "content": bash(**call.input)}
            for call in reply.content
        ]
        messages.append({"role": "user", "content": results})
"""
SKILL = """---
name: flash
description: Build and flash the firmware.
---

# Flash

1. Read `templates/board.conf`, replace `{{BOARD}}` and `{{PORT}}`, and write it to `board.conf`.
2. Submit the build with `sbatch build.sh`.
3. Run `squeue --name firmware` every 15 seconds until the job has finished.
"""
SOAK = """---
name: soak
description: Soak-test the firmware.
---

Start the soak test, then run `sleep 600` and read `soak.log`.
"""
LOGS = "# Builds\n\nWhen CI fails, run `gh run view $RUN --log` and find the error.\n"
PROJECT = {
    "agent.py": AGENT,
    "skills/flash/SKILL.md": SKILL,
    "skills/flash/templates/board.conf": "board={{BOARD}}\nport={{PORT}}\n" + "pin=low\n" * 1_000,
    "skills/soak/SKILL.md": SOAK,
    "CLAUDE.md": LOGS,
    "pyproject.toml": "",
}
OURS, THEIRS = "You look after the firmware of a kettle.", "You book tables at a small restaurant."
NOON = "2026-03-02 12:00:00.000001"


def agent(role=OURS, time=lambda: NOON, rest=lambda: "", told=None, **options):
    purpose = "the firmware checkout" if role == OURS else "the booking system"
    tool = {"name": "bash", "description": f"Run a shell command in {purpose}."}
    run = Run(
        system=lambda: f"{role}\nCurrent time: {time()}\n{rest()}{words(2_000)}",
        tools=[tool],
        **options,
    )
    return run.tell(told) if told else run


def clock():
    ticks = itertools.count(10)
    return lambda: f"2026-03-02 12:00:{next(ticks)}.000001"


def poll(run, command="squeue --name firmware", seconds=15):
    for _ in range(8):
        run.call("bash", "RUNNING", seconds, command=f"sleep {seconds}; {command}")
    return run.ask()


def copy_template(run, path="skills/flash/templates/board.conf"):
    text = words(2_000, "pin")
    return run.call("read", text, path=path).call("write", path="board.conf", content=text).work(4)


def cut_output(run):
    for number in range(2):
        run.call(
            "bash", words(6_000) + "\n[... 91234 characters truncated]", command=f"make {number}"
        )
    return run.ask()


def once(run, command, result="ok", seconds=0):
    return run.work(1).call("bash", result, seconds, command=command).work(3)


LOOP = "while squeue --name firmware | grep -q R; do sleep 15; done"
RENDER = "sed s/X/y/ skills/flash/templates/board.conf > board.conf"
CI_LOG = "gh run view 81 --log"
CASES = {
    ("volatile-prefix", "agent.py"): {
        "confirmed": lambda: agent(time=clock()).work(5),
        "contradicted": lambda: agent().work(5),
        "unobserved: one request": lambda: agent().ask(),
        "unobserved: another program": lambda: agent(THEIRS, clock()).work(5),
        "unobserved: another value": lambda: agent(time=lambda: "noon", rest=clock()).work(5),
    },
    ("unbounded-shell-output", "agent.py"): {
        "confirmed": lambda: agent().work(1, 20_000).work(3),
        "contradicted": lambda: cut_output(agent()),
        "unobserved: small outputs": lambda: agent().work(5),
        "unobserved: another program": lambda: agent(THEIRS).work(1, 20_000).work(3),
    },
    ("unbounded-shell-output", "CLAUDE.md"): {
        "confirmed": lambda: once(agent(THEIRS, told=LOGS), CI_LOG, words(20_000)),
        "unobserved: another command": lambda: once(
            agent(THEIRS, told=LOGS), "make", words(20_000)
        ),
        "unobserved: never told": lambda: once(agent(THEIRS), CI_LOG, words(20_000)),
    },
    ("template-read", "skills/flash/SKILL.md"): {
        "confirmed": lambda: copy_template(agent(told=SKILL)),
        "contradicted": lambda: once(agent(told=SKILL), RENDER),
        "unobserved: another template": lambda: copy_template(
            agent(told=SKILL), "templates/menu.md"
        ),
        "unobserved: never told": lambda: copy_template(agent(THEIRS)),
    },
    ("hot-poll", "skills/flash/SKILL.md"): {
        "confirmed": lambda: poll(agent(told=SKILL)),
        "contradicted": lambda: once(agent(told=SKILL), LOOP, seconds=200),
        "unobserved: another poll": lambda: poll(agent(told=SKILL), "docker ps", 100),
        "unobserved: never told": lambda: poll(agent(THEIRS)),
    },
    ("dead-config", "agent.py"): {
        "confirmed": lambda: once(agent(), "./soak", seconds=900),
        "contradicted": lambda: poll(agent(), seconds=240),
        "unobserved: no long job": lambda: agent().work(5),
        "unobserved: another program": lambda: once(agent(THEIRS), "./soak", seconds=900),
    },
    ("wait-exceeds-ttl", "skills/soak/SKILL.md"): {
        "confirmed": lambda: once(agent(told=SOAK), "sleep 600", seconds=600),
        "contradicted": lambda: once(agent(told=SOAK, ttl="1h"), "sleep 600", seconds=600),
        "unobserved: another wait": lambda: once(agent(told=SOAK), "make", seconds=1_500),
    },
}


@pytest.fixture
def check(write, cli):
    def run_check(run, *options, files=PROJECT, form="json"):
        write(files)
        status, out, err = cli(
            "check", "--trace", run.save("run.jsonl"), "--format", form, *options
        )
        assert status < 2, err
        return status, json.loads(out)["findings"] if form == "json" else out

    return run_check


@pytest.mark.parametrize(
    ("rule", "path", "case"), [(*place, case) for place, cases in CASES.items() for case in cases]
)
def test_verdict(check, rule, path, case):
    _, findings = check(CASES[rule, path][case](), "--select", f"{rule},foreground-poll")
    (verdict,) = (f["verification"] for f in findings if (f["rule"], f["path"]) == (rule, path))
    assert verdict["status"] == case.partition(":")[0], verdict["detail"]
    if case == "confirmed":
        assert verdict["ite"] > 0
        assert verdict["usd"] == pytest.approx(verdict["ite"] * 3e-6, rel=0.01)
        assert verdict["requests"]


def test_the_measured_cost_is_what_the_fix_saves(check):
    faulty = agent(time=clock()).work(5)
    (finding,) = check(faulty, "--select", "volatile-prefix")[1]
    assert finding["verification"]["ite"] == pytest.approx(faulty.ite - agent().work(5).ite, abs=1)
    assert finding["verification"]["requests"] == [2, 3, 4, 5]


def test_of_two_prompts_with_one_label_only_the_one_that_ran_is_confirmed(check):
    files = PROJECT | {"reviewer.py": AGENT.replace(OURS, "You review what another agent wrote.")}
    findings = check(agent(time=clock()).work(5), "--select", "volatile-prefix", files=files)[1]
    verdicts = {f["path"]: f["verification"]["status"] for f in findings}
    assert verdicts == {"agent.py": "confirmed", "reviewer.py": "unobserved"}


def test_findings_sort_by_measured_cost(check):
    findings = check(agent(time=clock()).work(1, 6_000).work(12))[1]
    assert [f["rule"] for f in findings[:2]] == ["volatile-prefix", "unbounded-shell-output"]
    findings = check(agent(time=clock()).work(1).work(1, 60_000).ask())[1]
    assert [f["rule"] for f in findings[:2]] == ["unbounded-shell-output", "volatile-prefix"]


def test_a_contradicted_finding_does_not_fail_the_run(check):
    assert check(agent().work(5), "--select", "volatile-prefix")[0] == 0
    assert check(agent().ask(), "--select", "volatile-prefix")[0] == 1


@pytest.mark.parametrize("form", ["text", "concise", "sarif", "github"])
def test_every_format_carries_the_verdict(check, form):
    assert "confirmed" in check(agent(time=clock()).work(5), form=form)[1]


HIDDEN_CLOCK = f'''
import depot

TOOL = "Run a shell command in the firmware checkout."
ROLE = "{OURS}"
STAMP = "Current time: " + depot.stamp()
'''


def test_waste_that_no_rule_found_is_traced_to_its_line(check):
    files = {"pyproject.toml": "", "wording.py": HIDDEN_CLOCK}
    status, (finding,) = check(agent(time=clock()).work(5), files=files)
    assert (status, finding["rule"], finding["path"], finding["line"]) == (
        1,
        "volatile-prefix",
        "wording.py",
        6,
    )
    assert finding["verification"]["status"] == "confirmed"
    assert check(agent(THEIRS, clock()).work(5), files=files)[1] == []
    files["copy.py"] = HIDDEN_CLOCK
    assert check(agent(time=clock()).work(5), files=files)[1] == []


def test_a_command_is_traced_to_the_instruction_that_names_it(check):
    memory = "# Parts\n\nThe list of parts comes from `./tools/list-parts --every-board`.\n"
    run = once(agent(told=memory), "./tools/list-parts --every-board", words(20_000))
    (finding,) = check(run, files={"pyproject.toml": "", "CLAUDE.md": memory})[1]
    assert (finding["rule"], finding["path"], finding["line"]) == (
        "unbounded-shell-output",
        "CLAUDE.md",
        3,
    )


def test_a_recording_kept_in_the_project_is_not_its_source(check):
    theirs = agent(THEIRS, clock()).work(5)
    files = PROJECT | {"saved.json": theirs.lines[0]}
    findings = check(theirs, "--select", "volatile-prefix", files=files)[1]
    assert {f["verification"]["status"] for f in findings} == {"unobserved"}


@pytest.mark.parametrize(
    ("name", "message"),
    [("gone.jsonl", "gone.jsonl"), ("agent.py", "not a trace"), ("skills", "no model request")],
)
def test_a_bad_trace(write, cli, name, message):
    write(PROJECT)
    status, _, err = cli("check", "--trace", name)
    assert status == 2
    assert message in err


def verdicts(check, run, rule, **files):
    files = {"pyproject.toml": ""} | {f"{name}.py": text for name, text in files.items()}
    findings = check(run, "--select", rule, files=files)[1]
    return [(f["path"], f["verification"]["status"]) for f in findings]


def test_a_window_is_confirmed_only_by_a_history_that_slides_at_its_size(check):
    source = AGENT.replace("messages=messages", "messages=messages[-20:]")
    for size, status in (20, "confirmed"), (4, "unobserved"):
        run = agent(shape=lambda sent, size=size: sent[-size:]).work(20)
        assert verdicts(check, run, "history-rewrite", agent=source) == [("agent.py", status)]


def test_a_message_that_is_dropped_is_traced_to_its_text(check):
    notice = "Reminder from the harness, which is not kept"
    run = agent()
    for _ in range(6):
        run.tell(notice).work(2)
        run.messages.remove({"role": "user", "content": notice})
    found = verdicts(check, run, "history-rewrite", agent=AGENT, notes=f'NOTICE = "{notice}"')
    assert found == [("notes.py", "confirmed")]
    run = agent(ttl=None)
    for _ in range(6):
        run.tell(notice).work(1)
        run.messages.remove({"role": "user", "content": notice})
    rule = "missing-cache-breakpoint"
    assert verdicts(check, run, rule, agent=AGENT, notes=f'NOTICE = "{notice}"') == []


def test_a_missing_breakpoint(check):
    rule, source = "missing-cache-breakpoint", AGENT.replace("cache_control=", "metadata=")
    for ttl, status in (None, "confirmed"), ("5m", "contradicted"):
        assert verdicts(check, agent(ttl=ttl).work(6), rule, agent=source) == [("agent.py", status)]
    either = verdicts(check, agent(ttl=None).work(6), rule, agent=source, twin=source)
    assert either == [("agent.py", "unobserved"), ("twin.py", "unobserved")]


def claude_code_log(command, tokens):
    """A host's log, which has neither request bodies nor the text of CLAUDE.md."""
    lines = []
    for number, context in enumerate([10_000, *range(10_000 + tokens, 10_400 + tokens, 100)]):
        given = {"command": "true" if number else command}
        call = {"type": "tool_use", "id": f"t{number}", "name": "Bash", "input": given}
        usage = {"input_tokens": context, "output_tokens": 20}
        reply = {"id": f"m{number}", "model": CLAUDE, "content": [call], "usage": usage}
        text = "ok" if number else words(tokens)
        result = {
            "content": [{"type": "tool_result", "tool_use_id": f"t{number}", "content": text}]
        }
        for kind, message in ("assistant", reply), ("user", result):
            record = {"type": kind, "sessionId": "s", "parentUuid": None, "message": message}
            lines.append(json.dumps(record))
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize(
    ("command", "status"), [(f"cd fw && {CI_LOG}", "confirmed"), ("gh run list", "unobserved")]
)
def test_in_a_hosts_log_a_distinctive_command_stands_in_for_the_line(write, cli, command, status):
    write(PROJECT | {"log.jsonl": claude_code_log(command, 7_000)})
    options = "--select", "unbounded-shell-output", "--format", "json"
    findings = json.loads(cli("check", "--trace", "log.jsonl", *options).out)["findings"]
    verdicts = {f["path"]: f["verification"]["status"] for f in findings}
    assert verdicts == {"CLAUDE.md": status, "agent.py": "unobserved"}
