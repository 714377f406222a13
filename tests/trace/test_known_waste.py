"""A run of four agents, each with one fault whose cost is worked out here by hand.

Every reply is 100 tokens and takes 2 s. Reads weigh 0.1, writes 1.25 or 2, and output 5.
"""

import pytest


@pytest.fixture
def run(log, report):
    main = log(ttl=3600).work(9).reply()

    poller = log("poller", opening=100_000)
    for _ in range(20):
        poller.call("Bash", command="sleep 10 && tail -n 3 build.log", seconds=10)

    waiter = log("waiter", opening=80_000)
    for target in "alpha", "beta", "gamma":
        waiter.call("Bash", command=f"make {target}", seconds=608)

    writer = log("writer").call("Read", file_path="templates/report.md", tokens=6_000)
    writer.work(28).call("Write", file_path="report.md", content="x" * 24_000)

    agents = {"poller": poller, "waiter": waiter, "writer": writer}
    files = {f"s1/subagents/agent-{name}.jsonl": agent.reply() for name, agent in agents.items()}
    return report({"s1.jsonl": main, **files})


def test_each_fault_is_found_in_its_agent_and_nothing_else_is(run):
    warnings = {(f["rule"], f["agent"]) for f in run["findings"] if f["rule"] != "oversized-prefix"}
    assert warnings == {
        ("hot-poll", "agent-poller"),
        ("wait-exceeds-ttl", "agent-waiter"),
        ("ttl-mismatch", "agent-waiter"),
        ("ttl-mismatch", "main"),
        ("template-read", "agent-writer"),
    }


def finding(run, rule, agent):
    (one,) = (f for f in run["findings"] if (f["rule"], f["agent"]) == (rule, agent))
    return one


def test_hot_polling(run):
    # Requests 2 to 20 each read what the one before held, and reply.
    reads = sum(100_000 + 150 * before for before in range(19)) * 0.1
    replies = 19 * 100 * 5
    # Their results are written once, and all but the last are read by the closing request.
    results = 19 * 50 * 1.25 + 18 * 50 * 0.1
    polls = finding(run, "hot-poll", "agent-poller")
    assert polls["ite"] == pytest.approx(reads + replies + results)
    assert "20 times, 10 s apart" in polls["message"]


def test_blocking_calls(run):
    waits = finding(run, "wait-exceeds-ttl", "agent-waiter")
    assert waits["ite"] == pytest.approx((80_000 + 80_150 + 80_300) * (1.25 - 0.1))
    assert waits["requests"] == [2, 3, 4]
    assert [rebuild["gap_seconds"] for rebuild in run["rebuilds"]] == [610] * 3


def test_an_early_template(run):
    # It is written by request 2 and read by requests 3 to 31.
    template = finding(run, "template-read", "agent-writer")
    assert template["ite"] == pytest.approx(6_000 * (1.25 + 29 * 0.1))
    assert template["confidence"] == "high"


def test_lifetimes_the_wrong_way_round(run):
    assert finding(run, "ttl-mismatch", "main")["ite"] == pytest.approx((10_000 + 9 * 150) * 0.75)
    short = finding(run, "ttl-mismatch", "agent-waiter")
    assert short["ite"] == 0
    assert short["shared_ite"] == finding(run, "wait-exceeds-ttl", "agent-waiter")["ite"]
    # The rebuilds go, and the 80,450 tokens that are still written cost 0.75 more.
    assert "save a projected 216k" in short["message"]


def test_the_report_leads_with_the_dearest_changes(run, cli):
    assert [change["rule"] for change in run["changes"]][:2] == ["wait-exceeds-ttl", "hot-poll"]
    lines = cli("trace", "s1.jsonl").out.splitlines()
    assert lines[0] == "Changes that would save most"
    assert lines[1].startswith("  1. wait-exceeds-ttl: 277k ITE, $0.83")


def test_waste_passes_to_the_next_rule_that_names_it(run, report):
    ignored = report({}, "--ignore", "wait-exceeds-ttl")
    assert finding(ignored, "ttl-mismatch", "agent-waiter")["ite"] == pytest.approx(240_450 * 1.15)
