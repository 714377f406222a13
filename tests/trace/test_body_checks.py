"""The checks that compare request bodies."""

import pytest

READ, WRITE = ({"name": name, "description": f"{name} a ledger"} for name in ("read", "write"))


def conversation(calls, options, turns=5):
    trace = calls()
    for number in range(turns):
        trace.turn(**options(number))
    return trace


def stamped(text, place):
    def edit(history):
        history[place] = "user", f"{history[place][1]} {text}"
        return history

    return edit


def rules(run):
    return {finding["rule"] for finding in run["findings"]}


def system(line):
    return {"system": "Review invoices with care. " * 300 + f"\n{line}\nBe brief."}


@pytest.mark.parametrize(
    ("options", "rule"),
    [
        (lambda n: {}, None),
        (lambda n: {"marks": (0, -1)}, None),
        (lambda n: system(f"Time: 2026-03-02 09:0{n}"), "volatile-prefix"),
        (lambda n: system(f"Open tasks: {n}"), "volatile-prefix"),
        (lambda n: system(f"Date: 2026-03-0{2 + n // 3}"), None),
        (lambda n: system(f"Today is March {2 + n // 3}, 2026."), None),
        (lambda n: {"tools": [{**READ, "description": f"as of 9:0{n}"}]}, "volatile-prefix"),
        (lambda n: {"edit": stamped(f"9:0{n}", 0), "marks": (0, -1)}, "volatile-prefix"),
        (lambda n: {"tools": [READ, WRITE][:: 1 if n % 2 else -1]}, "unstable-order"),
        (lambda n: system("pdf, sheets" if n % 2 else "sheets, pdf"), "unstable-order"),
        (lambda n: {"tools": [READ, WRITE][: 1 + n % 2]}, "tool-churn"),
        (lambda n: {"edit": lambda history: history[-3:]}, "history-rewrite"),
        (lambda n: {"edit": lambda history: history[:1] + history[1:][-2:]}, "history-rewrite"),
        (lambda n: {"edit": lambda history: history[-1 - 2 * (n % 4 or 1) :]}, None),
        (lambda n: {"tool_choice": {"type": "any" if n % 2 else "auto"}}, "request-setting-churn"),
        (lambda n: {"marks": ()}, "missing-cache-breakpoint"),
        (lambda n: {"edit": stamped(f"9:0{n}", -1)}, "volatile-breakpoint"),
        (lambda n: {"edit": stamped(f"9:0{n}", -1), "marks": (-2, -1)}, None),
        (lambda n: {"prompt_cache_key": f"key{n}"}, "volatile-cache-key"),
        (lambda n: {"prompt_cache_key": "key"}, None),
        (lambda n: {"marks": range(-min(n + 1, 5), 0)}, "invalid-breakpoints"),
        (lambda n: {"ttl": "1h"}, "dead-config"),
        (
            lambda n: {"system": "Be brief.", "edit": lambda history: [("user", "Hi")]},
            "wasted-cache-write",
        ),
    ],
)
def test_each_fault_sets_off_its_rule_alone(calls, report, options, rule):
    assert rules(report(conversation(calls, options))) == ({rule} if rule else set())


def test_a_clock_costs_every_read_that_it_prevents(calls, report):
    run = report(conversation(calls, lambda n: system(f"Time: 09:0{n}")))
    (finding,) = run["findings"]
    assert finding["severity"] == "error"
    assert finding["ite"] == pytest.approx(sum(run["agents"][0]["context"][:-1]) * 1.15)
    assert [rebuild["cause"] for rebuild in run["rebuilds"]] == ["system"] * 4
    assert run["rebuilds"][0]["difference"] == {
        "section": "system",
        "block": 0,
        "offset": 27 * 300 + len("\nTime: 09:0"),
        "old": "…oices with care. Time: 09:00 Be brief.",
        "new": "…oices with care. Time: 09:01 Be brief.",
    }


def test_without_markers_the_clock_is_reported_but_not_charged(calls, report):
    run = report(conversation(calls, lambda n: {**system(f"Time: 09:0{n}"), "marks": ()}))
    missing, clock = run["findings"]
    assert missing["ite"] == pytest.approx(sum(run["agents"][0]["context"][:-1]) * 0.9)
    assert (clock["rule"], clock["ite"], clock["shared_ite"]) == (
        "volatile-prefix",
        0,
        missing["ite"],
    )


def test_a_marker_on_the_system_prompt_alone_leaves_the_history_uncached(calls, report):
    run = report(conversation(calls, lambda n: {"marks": (0,)}, turns=6))
    assert rules(run) == {"missing-cache-breakpoint"}


def test_a_refused_request_shows_its_markers(calls, report):
    trace = conversation(calls, lambda n: {"marks": (0, -1)}, turns=2)
    refused = trace.records[-1]
    refused["request"]["messages"][-1]["content"][0]["cache_control"]["ttl"] = "1h"
    refused["response"] = {"error": {"type": "invalid_request_error"}}
    run = report(trace)
    assert (run["totals"]["requests"], rules(run)) == (1, {"invalid-breakpoints"})


def one_offs(calls, system_of, **options):
    trace = calls()
    for number in range(3):
        trace.send([("user", f"Question {number}")], system=system_of(number), **options)
    return trace


def test_one_off_prompts_waste_their_writes(calls, report):
    run = report(one_offs(calls, lambda n: f"document{n} " * 900))
    assert rules(run) == {"wasted-cache-write"}
    assert run["changes"][0]["ite"] == pytest.approx(run["totals"]["cache_write"] * 0.25)


@pytest.mark.parametrize(
    ("line", "marks", "rule"),
    [
        ("Desk", (0,), None),
        ("Desk", (-1,), "volatile-breakpoint"),
        ("9:0{}", (0,), "volatile-prefix"),
    ],
)
def test_a_prefix_that_conversations_share(calls, report, line, marks, rule):
    run = report(one_offs(calls, lambda n: system(line.format(n))["system"], marks=marks))
    assert rules(run) == ({rule} if rule else set())


def test_interleaved_conversations_are_told_apart(calls, report):
    first, second = conversation(calls, lambda n: {}), calls()
    second.history = [("user", "Another matter."), ("assistant", "Go on.")]
    for _ in range(5):
        second.turn(system="You plan routes. " * 400)
    first.records = [r for pair in zip(first.records, second.records, strict=True) for r in pair]
    run = report(first)
    assert ([agent["requests"] for agent in run["agents"]], rules(run)) == ([5, 5], set())
