import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st


def sources(run):
    return {source["name"]: source["ite"] for source in run["sources"] if source["ite"]}


def test_each_source_pays_to_enter_and_for_every_later_read(log, report):
    trace = log().call("Bash", command="make", tokens=1_000)
    trace.call("Read", file_path="app.py", tokens=2_000).call(
        "Read", file_path="api.md", tokens=400
    )
    run = report(trace.call("WebFetch", tokens=300).reply())
    assert sources(run) == pytest.approx(
        {
            "instructions": 10_000 * 1.65,
            "shell output": 1_000 * 1.55,
            "source reads": 2_000 * 1.45,
            "reference reads": 400 * 1.35,
            "other tools": 300 * 1.25,
            "model output": 5 * 500 + 100 * (1.55 + 1.45 + 1.35 + 1.25),
        }
    )
    assert run["agents"][0]["context"] == [10_000, 11_100, 13_200, 13_700, 14_100]
    assert run["agents"][0]["added"] == [10_000, 1_100, 2_100, 500, 400]
    assert [turn["call"] for turn in run["dearest_turns"]][:2] == ["Read app.py", "make"]


def test_a_written_file_includes_the_text_of_the_call(log, report):
    run = report(log().call("Write", file_path="a.py", content="x" * 400, tokens=10).reply())
    assert sources(run)["written files"] == pytest.approx(110 * 1.25)


def test_a_patch_is_listed_with_its_file(log, report):
    run = report(log().call("apply_patch", input="*** Update File: cart.py\n+x").reply())
    assert run["dearest_turns"][0]["call"] == "apply_patch cart.py"


def test_carry_ends_at_a_compaction(log, report):
    trace = log().call("Bash", command="make", tokens=30_000).work(2).compact(to=12_000).work(5)
    run = report(trace)
    assert sources(run)["shell output"] == pytest.approx(30_000 * 1.35)
    assert [(r["request"], r["cause"]) for r in run["rebuilds"]] == [(4, "compaction")]


def test_tokens_that_no_recorded_text_can_explain_are_unattributed(log, report):
    trace = log().call("Bash", command="true", tokens=1)
    trace.context += 20_000
    assert sources(report(trace.reply()))["unattributed"] > 19_000 * 1.25


@pytest.mark.parametrize("format", ["text", "html"])
def test_context_from_before_the_record_is_named_and_explained(log, report, cli, write, format):
    trace = log().work(2)
    trace.records[0]["parentUuid"] = "in-another-file"
    found = sources(report(trace))
    assert found["earlier context"] > 10_000 * 1.25
    assert not found.get("unattributed")
    write({"cut.jsonl": str(trace)})
    out = cli("trace", "cut.jsonl", "--format", format).out
    assert "earlier context: what the first request already held" in out


def test_each_model_and_lifetime_has_its_own_weights(log, report):
    totals = report(log(ttl=3600, model="claude-opus-5-5").work(2))["totals"]
    assert totals["ite"] == pytest.approx(10_150 * 2 + 10_000 * 0.05 + 200 * 5)


def test_dollars(log, report):
    totals = report(log().work(2))["totals"]
    assert totals["usd"] == pytest.approx((10_150 * 3.75 + 10_000 * 0.3 + 200 * 15) / 1e6, abs=1e-6)


def test_an_unknown_model_has_no_price(log, report, cli):
    run = report(
        {"a.jsonl": log().reply(), "b.jsonl": log(session="s2", model="home-made").reply()}
    )
    assert run["totals"]["usd"] is None
    assert run["totals"]["priced_usd"] == pytest.approx(0.039)
    assert "over $0.0390 (no price for home-made)" in cli("trace", ".").out


def test_without_cache_figures_there_is_no_hit_rate_and_no_miss(report, cli):
    lines = [{"response": {"usage": {"prompt_tokens": n}}} for n in (5_000, 6_000)]
    run = report("\n".join(map(json.dumps, lines)))
    assert run["totals"]["hit_rate"] is None
    assert "cache misses" not in sources(run)
    assert "hit rate: unavailable" in cli("trace", ".").out


@pytest.mark.parametrize(
    ("pause", "cause", "waiting_on", "away"),
    [
        (lambda t: t.reply().say("Go on.", after=900).reply(), "expiry", "person", True),
        (lambda t: t.call("Edit", seconds=400).reply(), "expiry", "permission", True),
        (
            lambda t: t.call("Bash", timeout=60_000, seconds=400).reply(),
            "expiry",
            "permission",
            True,
        ),
        (lambda t: t.call("Bash", timeout=600_000, seconds=608).reply(), "expiry", "tool", False),
        (lambda t: t.call("AskUserQuestion", seconds=400).reply(), "expiry", "person", True),
        (lambda t: t.call("Task", seconds=400).reply(read=4_000), "expiry", "tool", False),
        (
            lambda t: t.reply().say("<task-notification>", after=400).reply(),
            "expiry",
            "notice",
            False,
        ),
        (lambda t: t.call("Bash", seconds=200).reply(read=4_000), "unknown", "tool", False),
    ],
)
def test_a_rebuild_has_a_cause_and_a_wait(log, report, pause, cause, waiting_on, away):
    run = report(pause(log()))
    (rebuild,) = run["rebuilds"]
    assert (rebuild["cause"], rebuild["waiting_on"], rebuild["away"]) == (cause, waiting_on, away)
    assert rebuild["extra_ite"] == pytest.approx((10_000 - rebuild["cache_read"]) * 1.15)
    assert bool(run["findings"]) == (cause == "expiry" and not away)


def test_a_miss_inside_the_long_lifetime_is_not_expiry(log, report):
    trace = log(ttl=3600).call("Bash", command="make", seconds=506).reply(read=3_000)
    assert [rebuild["cause"] for rebuild in report(trace)["rebuilds"]] == ["unknown"]


def test_a_long_gap_with_a_hit_is_no_rebuild(log, report):
    assert report(log().call("Bash", seconds=900).reply(read=10_000))["rebuilds"] == []


def test_a_model_switch(log, report):
    trace = log().work(1)
    trace.model = "claude-opus-4-8"
    assert [rebuild["cause"] for rebuild in report(trace.reply(read=0))["rebuilds"]] == ["model"]


def test_wall_time(log, report):
    trace = log().call("Bash", seconds=10).call("Bash", seconds=30).reply().say("More.", after=60)
    assert report(trace.reply())["time"] == {
        "model": {"seconds": 8, "p50": 2, "p95": 2},
        "tools": {"seconds": 40, "p50": 10, "p95": 30},
        "idle": {"seconds": 60, "p50": 60, "p95": 60},
    }


def test_the_factors_multiply_to_the_bill_and_caps_are_twice_the_p95(log, report):
    run = report({f"{n}.jsonl": log(session=f"s{n}").work(n) for n in range(1, 21)})
    factors = run["factors"]
    tokens = (
        20 * factors["turns_per_session"] * factors["steps_per_turn"] * factors["tokens_per_step"]
    )
    assert tokens * factors["ite_per_token"] == pytest.approx(run["totals"]["ite"])
    assert tokens * factors["usd_per_token"] == pytest.approx(run["totals"]["usd"])
    assert run["caps"]["requests_per_session"] == 38


def _shrink(trace):
    trace.context = trace.cached = trace.context * 3 // 4


def _poll(trace):
    for _ in range(4):
        trace.call("Bash", command="sleep 5; make status", seconds=5, tokens=6_000)


def _fail(trace):
    for _ in range(3):
        trace.call("Bash", command="make", text="no", failed=True, seconds=400, tokens=6_000)


EVENTS = (
    lambda t: t.call("Read", file_path="templates/a.md", text="same", tokens=12_000),
    lambda t: [t.call("Read", file_path=f"{name}.py", tokens=11_000) for name in "wxyz"],
    lambda t: t.call("Write", file_path="b.md", content="x" * 30_000),
    lambda t: t.reply(read=0).say("More.", after=4_000),
    lambda t: t.compact(to=11_000),
    lambda t: t.work(12),
    _shrink,
    _poll,
    _fail,
)


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(EVENTS), max_size=8), st.sampled_from([300, 3600]), st.booleans())
def test_sources_add_up_and_findings_stay_within_the_total(log, report, events, ttl, cut):
    trace = log(ttl=ttl, opening=50_000).work(2)
    for event in events:
        event(trace)
    run = report(trace.reply(), *(["--since", "2026-03-02T09:00:01Z"] if cut else []))
    total = run["totals"]["ite"]
    assert sum(sources(run).values()) == pytest.approx(total)
    assert min(sources(run).values()) >= 0
    assert all(finding["ite"] >= 0 <= finding["shared_ite"] for finding in run["findings"])
    assert sum(finding["ite"] for finding in run["findings"]) <= total


def test_a_read_in_a_needless_request_is_not_charged_to_carry_as_well(log, report):
    trace = log().call("Bash", command="cat *.c", tokens=8_000)
    for _ in range(5):
        trace.call("Bash", command="sleep 5; make status", seconds=5)
    (output,) = (f for f in report(trace.reply())["findings"] if "shell-output" in f["rule"])
    assert output["ite"] == pytest.approx(8_000 * (1.25 + 0.1))
    assert output["shared_ite"] == pytest.approx(8_000 * 4 * 0.1)


def test_the_dearest_turns_are_those_of_all_sessions(log, report):
    sizes = {f"s{number:02}": [100 + number] for number in range(15)}
    sizes["s03"] = [900, 800, 700, 20]
    logs = {}
    for session, results in sizes.items():
        logs[f"{session}.jsonl"] = run = log(session=session)
        for tokens in results:
            run.call("Grep", tokens)
        run.reply()
    logs["idle.jsonl"] = log(session="idle").reply()
    turns = [(turn["session"], turn["tokens"]) for turn in report(logs)["dearest_turns"]]
    others = [(f"s{number:02}", 100 + number) for number in range(14, 7, -1)]
    assert turns == [("s03", 900), ("s03", 800), ("s03", 700), *others]
