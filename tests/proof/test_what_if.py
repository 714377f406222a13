"""Each projection is held against a second run that really makes the change."""

import copy
import csv
import itertools
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from .runs import CLAUDE, GPT, Run, words

either_provider = pytest.mark.parametrize("model", [CLAUDE, GPT])


@pytest.fixture
def what_if(cli, tmp_path):
    def project(run, *changes, form="json"):
        options = [f"--what-if={change}" for change in changes]
        status, out, err = cli(
            "trace", run.save(tmp_path / "run.jsonl"), "--format", form, *options
        )
        return err if status else json.loads(out)["what_if"] if form == "json" else out

    return project


def assert_predicts(projection, changed, within=0.02):
    assert projection["projected"]["requests"] == len(changed.lines)
    assert projection["projected"]["ite"] == pytest.approx(changed.ite, rel=within)
    assert projection["recorded"]["ite"] != pytest.approx(changed.ite, rel=2 * within)


def ticking_prompt():
    ticks = itertools.count(1_000)
    return lambda: f"{words(1_500, 'a')}\nTick {next(ticks)}\n{words(1_500, 'b')}"


def masking(keep):
    def shape(messages):
        messages = copy.deepcopy(messages)
        for message in [m for m in messages[1:] if m["role"] != "assistant"][:-keep]:
            (message if message["role"] == "tool" else message["content"][0])["content"] = words(7)
        return messages

    return shape


@either_provider
def test_a_stable_prefix(what_if, model):
    projection = what_if(Run(model, ticking_prompt()).work(12), "stable-prefix")
    assert_predicts(projection, Run(model, ticking_prompt()()).work(12))
    assert projection["replay"]["error"] == pytest.approx(0, abs=0.03)


@either_provider
def test_a_first_message_that_changes_is_part_of_the_prefix(what_if, model):
    def run(task):
        return Run(model, shape=lambda sent: [{"role": "user", "content": task()}, *sent[1:]])

    steady = ticking_prompt()()
    projection = what_if(run(ticking_prompt()).work(12), "stable-prefix")
    assert_predicts(projection, run(lambda: steady).work(12))


def test_a_stable_prefix_needs_a_breakpoint_too(what_if):
    run = Run(system=ticking_prompt(), ttl=None).work(12)
    alone = what_if(run, "stable-prefix")
    assert alone["change"]["ite"] == 0
    assert "--what-if cache" in alone["assumptions"][-1]
    assert_predicts(what_if(run, "stable-prefix,cache"), Run(system=ticking_prompt()()).work(12))


@pytest.mark.parametrize(("recorded", "other"), [("5m", "1h"), ("1h", "5m")])
@pytest.mark.parametrize("seconds", [10, 600])
def test_another_lifetime(what_if, recorded, other, seconds):
    def run(ttl):
        return (
            Run(ttl=ttl)
            .work(4)
            .call("bash", seconds=seconds, command="make")
            .work(2)
            .call("bash", seconds=seconds, command="make test")
            .ask()
        )

    assert_predicts(what_if(run(recorded), f"ttl={other}"), run(other))


@either_provider
def test_a_cap(what_if, model):
    def run(size):
        return Run(model).work(2).work(1, size).work(10)

    assert_predicts(what_if(run(20_000), "cap=1k"), run(1_000))


@either_provider
def test_masking(what_if, model):
    projection = what_if(Run(model).work(15, 1_500), "mask=3")
    assert_predicts(projection, Run(model, shape=masking(3)).work(15, 1_500), within=0.03)
    assert projection["change"]["prompt_tokens"] < 0 < projection["change"]["ite"]


def test_the_reuse_law_comes_out_of_the_command(what_if):
    run = Run().call("bash", words(75_100), command="make").ask().tell(words(60_780))
    text = " ".join(what_if(run.work(1).ask(), "mask=1", form="text").split())
    assert "The prompts are 75.1k tokens shorter but lose 136k cache hits" in text
    assert "uncached prefill grows by 60.8k. It breaks even at a hit fraction of 0.55." in text
    assert round(what_if(run, "mask=1")["change"]["cache_hits"], -2) == -135_900


def waiting(checks, seconds):
    run = Run().work(1, 40_000)
    for _ in range(checks):
        run.call("bash", words(45), seconds - 5, command=f"sleep {seconds}; squeue", why=words(90))
    return run.ask()


@pytest.mark.parametrize(("checks", "seconds"), [(40, 30), (1, 1_200)])
def test_ticks_in_place_of_polls_or_silence(what_if, checks, seconds):
    assert_predicts(what_if(waiting(checks, seconds), "tick=4m"), waiting(5, 240))


def test_no_ticks_while_a_person_is_away(what_if):
    run = Run().work(2).ask().tell("Go on.", seconds=2_000).ask()
    assert what_if(run, "tick=4m")["change"]["requests"] == 0


def test_templates_rendered_on_disk(what_if):
    template = words(4_000, "t")
    copied = Run().call("read", template, path="templates/plan.md")
    copied.call("write", path="plan.md", content=template).work(8)
    rendered = Run().call("bash", words(45), command="./render")
    rendered.call("bash", command=words(45)).work(8)
    assert_predicts(what_if(copied, "render-templates"), rendered)


@pytest.mark.parametrize("change", ["compact=28k", "split=10"])
def test_a_fresh_context(what_if, change):
    restarted = Run().work(9, 3_000)
    newest = restarted.messages.pop()["content"][0]["content"]
    restarted.messages.pop()
    restarted.ask(words(2_000))
    del restarted.messages[1:-1]
    restarted.tell(newest).work(7, 3_000)
    projection = what_if(Run().work(16, 3_000), change)
    assert projection["projected"]["requests"] == 17
    assert projection["projected"]["ite"] == pytest.approx(restarted.ite, rel=0.02)
    assert projection["change"]["prompt_tokens"] < -100_000


def test_other_prices(what_if):
    run = Run().work(5)
    opus, batch = (what_if(run, change) for change in ("model=claude-opus-4-8", "batch"))
    assert opus["projected"]["usd"] == pytest.approx(run.ite * 5e-6)
    assert batch["projected"]["usd"] == pytest.approx(run.ite * 3e-6 / 2)
    assert what_if(run, "model=gpt-5")["projected"]["ite"] == pytest.approx(
        Run(GPT).work(5).ite, rel=0.03
    )


def test_a_change_for_one_agent(what_if):
    both = Run(agent="planner").work(3)
    both.lines += Run(agent="builder").work(3).lines
    agents = what_if(both, "ttl=1h@build*")["agents"]
    assert [(a["agent"], a["projected"] == a["recorded"]) for a in agents] == [
        ("planner", True),
        ("builder", False),
    ]


def test_a_miss_with_no_cause_is_named_and_kept(what_if):
    run = Run().work(3)
    run.provider.entries.clear()
    projection = what_if(run.work(3), "none")
    assert [entry["request"] for entry in projection["replay"]["unexplained"]] == [4]
    assert projection["replay"]["error"] < -0.2
    assert projection["projected"] == projection["recorded"]
    assert "cannot explain" in what_if(run, "none", form="text")


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from([CLAUDE, GPT]),
    st.lists(
        st.tuples(st.integers(1, 1_500), st.sampled_from([0, 200, 400])), min_size=1, max_size=8
    ),
)
def test_the_replay_of_an_appending_run_is_exact(what_if, model, steps):
    run = Run(model)
    for number, (size, seconds) in enumerate(steps):
        run.call("bash", words(size), seconds, command=f"./step-{number}")
    projection = what_if(run.ask(), "cap=1M")
    assert projection["replay"]["replayed_ite"] == pytest.approx(run.ite)
    assert projection["projected"] == projection["recorded"]


def test_every_format_says_projected(what_if):
    run = Run(agent="=<b>").work(3)
    rows = list(csv.DictReader(what_if(run, "batch", form="csv").splitlines()))
    assert [(row["agent"], row["basis"]) for row in rows] == [
        ("'=<b>", "measured"),
        ("'=<b>", "projected"),
    ]
    assert float(rows[1]["ite"]) == pytest.approx(run.ite / 2)
    for form in "text", "html":
        assert "What if: batch" in what_if(run, "batch", form=form)
        assert "The agent takes the same actions." in what_if(run, "batch", form=form)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("stable", "unknown change `stable`; did you mean `stable-prefix`?"),
        ("ttl", "write it as `ttl=1h`"),
        ("ttl=soon", "cannot read 'soon'"),
        ("ttl=3h", "offers no lifetime above 3600 s"),
        ("tick=0", "the least value is 10"),
        ("split=90", "the longest run has 2 requests"),
        ("model=home-made", "unknown model `home-made`"),
        ("model=claude-hiaku-4-5", "did you mean `claude-haiku-4-5`"),
        ("batch@mian", "did you mean `main`"),
    ],
)
def test_a_wrong_change(what_if, change, message):
    assert message in what_if(Run().work(2), change)
