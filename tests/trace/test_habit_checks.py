"""The checks that need only usage, times and tool calls."""

import json

import pytest


def polled(log, *round, times=6, **options):
    trace = log(**options)
    for _ in range(times):
        for name, seconds, arguments in round:
            trace.call(name, seconds=seconds, **arguments)
    return trace.reply()


def bash(command, seconds=1):
    return "Bash", seconds, {"command": command}


@pytest.mark.parametrize(
    ("round", "rule"),
    [
        ([bash("sleep 30 && squeue -j 7", 30)], "hot-poll"),
        ([bash("sleep 15", 15), bash("squeue -j 7")], "hot-poll"),
        ([bash("sleep 15", 15), ("Read", 1, {"file_path": "job.log"})], "hot-poll"),
        ([("BashOutput", 1, {"bash_id": "1"})], "hot-poll"),
        ([bash("gh run view 7")], "hot-poll"),
        ([bash("sleep 1m; squeue", 60)], "foreground-poll"),
        ([bash("sleep 120", 120), bash("squeue")], "foreground-poll"),
        ([bash("sleep 240; squeue", 240)], None),
        ([bash("timeout 240 sh -c 'until test -e done; do sleep 5; done'", 240)], None),
        ([bash("for i in 1 2 3; do test -e done && break; sleep 5; done", 240)], None),
        ([bash("sleep 400; squeue", 400)], "wait-exceeds-ttl"),
        ([bash("pytest"), ("Edit", 1, {"file_path": "a.py"})], None),
    ],
)
def test_a_wait_is_judged_by_the_gap_between_turns(log, report, round, rule):
    rules = {finding["rule"] for finding in report(polled(log, *round))["findings"]}
    assert rules - {"ttl-mismatch"} == ({rule} if rule else set())


def test_a_few_retries_are_no_poll(log, found):
    assert not found(polled(log, bash("sleep 5; curl localhost", 5), times=3), "hot-poll")


def test_different_commands_that_each_pause_are_no_poll(log, found):
    trace = log()
    for key in "up", "down", "left", "right", "enter":
        trace.call("Bash", command=f"tmux send-keys {key}; sleep 1; tmux capture-pane -p")
    assert not found(trace, "hot-poll")


def test_one_wait_past_the_crossover_is_the_cheapest_way(log, found):
    assert not found(log().call("Bash", command="train", seconds=3_300).reply(), "wait-exceeds-ttl")


def test_the_long_lifetime_is_right_for_an_agent_that_waits(log, report):
    assert not report(log(ttl=3600).work(5).call("Bash", seconds=608).reply())["findings"]


def test_the_short_lifetime_is_right_for_one_early_wait(log, found):
    trace = log().call("Bash", seconds=608).call("Bash", tokens=90_000).reply()
    assert not found(trace, "ttl-mismatch")


@pytest.mark.parametrize(
    ("name", "arguments", "tokens", "rule"),
    [
        ("Bash", {"command": "make"}, 6_000, "unbounded-shell-output"),
        ("Bash", {"command": "make"}, 4_000, None),
        ("Bash", {"command": "cd src && cat app.py"}, 12_000, "unbounded-tool-result"),
        ("mcp__db__query", {"sql": "select *"}, 12_000, "unbounded-tool-result"),
        ("Read", {"file_path": "app.py", "limit": 900}, 12_000, None),
    ],
)
def test_large_results(log, report, name, arguments, tokens, rule):
    findings = report(log().call(name, tokens=tokens, **arguments).work(3))["findings"]
    expected = [(rule, pytest.approx(tokens * 1.45))] if rule else []
    assert [(finding["rule"], finding["ite"]) for finding in findings] == expected


@pytest.mark.parametrize("path", ["src/template_loader.py", "templates/page.html"])
def test_a_template_that_is_being_worked_on_is_not_reported(log, found, path):
    trace = log().call("Read", file_path=path, tokens=3_000).call("Edit", file_path=path)
    assert not found(trace.call("Write", file_path="b", content="x" * 12_000), "template-read")


@pytest.mark.parametrize(("requests", "edits", "count"), [(40, [], 1), (10, [], 0), (40, "ab", 0)])
def test_early_bulk_reads(log, found, requests, edits, count):
    trace = log()
    for name in "abc":
        trace.call("Read", file_path=f"docs/{name}.md", tokens=8_000)
    for name in edits:
        trace.call("Edit", file_path=f"docs/{name}.md")
    findings = found(trace.work(requests), "early-bulk-read")
    cost = 8_000 * (3 * 1.25 + (41 + 40 + 39) * 0.1)
    assert [finding["ite"] for finding in findings] == pytest.approx([cost] * count)


def test_an_oversized_prefix_is_a_note_on_the_excess(log, found):
    (note,) = found(log(opening=45_002).work(3), "oversized-prefix")
    assert (note["severity"], note["ite"]) == ("note", pytest.approx(10_000 * 1.45))
    assert not found(log(opening=30_000).work(3), "oversized-prefix")


@pytest.mark.parametrize(("names_the_next", "count"), [(False, 1), (True, 0)])
def test_serial_reads(log, found, names_the_next, count):
    trace, names = log(), ["cart", "price", "stock", "order", "end"]
    for at, name in enumerate(names[:-1]):
        text = f"import {names[at + 1]}" if names_the_next else None
        trace.call("Read", file_path=f"shop/{name}.py", text=text)
    findings = found(trace.reply(), "serial-tool-calls")
    assert [f["ite"] for f in findings] == pytest.approx([(10_000 + 10_150 + 10_300) * 0.1] * count)


@pytest.mark.parametrize(
    ("between", "text", "count"),
    [
        (lambda t: t, "v1", 1),
        (lambda t: t, "v2", 0),
        (lambda t: t.work(1).compact(to=9_000), "v1", 0),
    ],
)
def test_a_file_read_again(log, found, between, text, count):
    trace = between(log().call("Read", file_path="a.sql", tokens=1_000, text="v1"))
    trace.call("Read", file_path="a.sql", tokens=1_000, text=text).work(2)
    assert [f["ite"] for f in found(trace, "repeated-work")] == pytest.approx([1_350] * count)


@pytest.mark.parametrize(("edits", "count"), [(0, 1), (1, 0)])
def test_a_call_that_keeps_failing(log, found, edits, count):
    trace = log()
    for _ in range(3):
        trace.call("Bash", command="npm run e2e", text="no display", failed=True).work(edits)
    assert len(found(trace.reply(), "repeated-work")) == count


def test_constant_rebuilds_suggest_a_volatile_prefix(log, found):
    trace = log()
    for number in range(5):
        trace.call("Edit", file_path=f"{number}.py", read=0)
    (finding,) = found(trace, "volatile-prefix")
    assert finding["confidence"] == "medium"
    assert finding["ite"] == pytest.approx((4 * 10_000 + 6 * 150) * 1.15)


@pytest.mark.parametrize(("seconds", "count"), [(200, 1), (20, 0)])
def test_a_timeout_that_does_nothing(found, seconds, count):
    call = {
        "type": "tool_use",
        "id": "t",
        "name": "sh",
        "input": {"command": "make", "timeout": 30},
    }
    opening = [{"role": "user", "content": "Build."}]
    result = {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "t"}]}
    histories = opening, [*opening, {"role": "assistant", "content": [call]}, result]
    lines = (
        {
            "request": {"messages": messages},
            "response": {"content": [call], "usage": {"input_tokens": 9}},
            "time": 1_800_000_000 + seconds * at,
        }
        for at, messages in enumerate(histories)
    )
    assert len(found("\n".join(map(json.dumps, lines)), "dead-config")) == count
