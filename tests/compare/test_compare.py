import json
import math
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxlint.compare.bootstrap import interval, resampled_sums

HEADER = "task,success,cost_usd"


def table(successes, cost, tasks=100, header=HEADER, first=0):
    rows = (f"t{n},{n < successes},{cost}" for n in range(first, tasks))
    return "\n".join([header, *rows]) + "\n"


@pytest.fixture
def compare(write, cli):
    def run(baseline, candidate, *options, form="json"):
        write({"a.csv": baseline, "b.csv": candidate})
        status, out, err = cli("compare", "a.csv", "b.csv", "--format", form, *options)
        return status, err if status == 2 else json.loads(out) if form == "json" else out

    return run


def measure(report, name):
    return next(entry for entry in report["measures"] if entry["name"] == name)


def test_the_quality_law_comes_out_of_the_command(compare):
    sides = table(80, 1.2), table(75, 0.9)
    status, report = compare(*sides, "--min-success", "0.8")
    assert (status, report["version"], report["eligible"], report["verdict"]) == (1, 1, False, None)
    assert report["baseline"]["success_rate"] == 0.8
    assert report["baseline"]["totals"]["usd"] == pytest.approx(120)
    assert report["baseline"]["usd_per_success"] == pytest.approx(1.5)
    assert report["candidate"]["usd_per_success"] == pytest.approx(1.2)
    _, text = compare(*sides, "--min-success", "80%", form="text")
    assert text.startswith("Ineligible: success is 75%, under the floor of 80%.")
    assert "cheaper" not in text.lower()


@pytest.mark.parametrize(("cost", "verdict"), [(0.9, "cheaper"), (1.2, "unclear"), (1.5, "dearer")])
def test_an_eligible_candidate_gets_a_verdict_on_cost(compare, cost, verdict):
    status, report = compare(table(80, 1.2), table(80, cost), "--min-success", "80")
    assert (status, report["eligible"], report["verdict"]) == (0, True, verdict)


@pytest.mark.parametrize(
    ("successes", "tasks", "options", "gate", "words"),
    [
        (60, 100, [], "failed", "does not clear the margin of 5 points"),
        (80, 100, [], "passed", "success is unchanged, within the margin of 5 points"),
        (60, 100, [], "failed", "success falls by 20 points (95% interval: -"),
        (77, 100, [], "undecided", "too few tasks to decide"),
        (77, 100, ["--margin", "10"], "passed", "within the margin of 10 points"),
        (77, 100, ["--margin", "0.1"], "passed", "within the margin of 10 points"),
        (80, 4, [], "undecided", "too few tasks to decide: 4"),
        (0, 100, ["--margin", "100"], "failed", "never succeeds"),
    ],
)
def test_gate(compare, successes, tasks, options, gate, words):
    status, report = compare(table(80, 1, tasks), table(successes, 0.5, tasks), *options)
    assert (report["gate"]["status"], status) == (gate, gate != "passed")
    assert words in report["gate"]["reason"]


def test_a_small_sample_with_no_loss_is_flagged(compare):
    assert "could have been missed" in compare(table(9, 1, 12), table(9, 1, 12))[1]["notes"][0]
    assert compare(table(80, 1), table(80, 1))[1]["notes"] == []


def test_groups_are_resampled_whole(compare):
    def sides(size):
        return (
            "task,group,success\n" + "".join(f"t{n},g{n // size},{n >= lost}\n" for n in range(400))
            for lost in (0, 20)
        )

    alone, grouped = (
        measure(compare(*sides(size))[1], "success_rate")["change_interval"] for size in (1, 20)
    )
    assert alone == pytest.approx([-0.0714, -0.0286], abs=0.004)  # the normal approximation
    assert grouped == pytest.approx([-0.15, 0])


def test_missing_and_repeated_tasks_are_named(compare):
    candidate = table(100, 1, first=1) + "t5,False,3\nextra,True,1\n"
    status, report = compare(table(100, 1), candidate)
    assert (status, report["tasks"]) == (0, 99)
    assert (report["candidate"]["missing"], report["candidate"]["repeated"]) == (["t0"], ["t5"])
    assert report["baseline"]["missing"] == ["extra"]
    assert report["candidate"]["success_rate"] == pytest.approx(98.5 / 99)
    assert report["candidate"]["totals"]["usd"] == 102
    text = compare(table(100, 1), candidate, form="text")[1]
    assert "Missing from the candidate, and so from the figures: t0." in text


def test_leaving_out_failures_does_not_pass_the_gate(compare):
    status, report = compare(table(100, 1), table(100, 0.5, first=30))
    assert status == 1
    assert "lacks 30 of the baseline's tasks" in report["gate"]["reason"]


def test_token_columns_in_either_convention(compare):
    status, report = compare(
        table(
            100,
            "1000,200,8000,1000,claude-sonnet-4-6",
            header="task,success,input,output,cache_read,cache_write,model",
        ),
        table(
            100,
            "10000,200,9000,claude-sonnet-4-6",
            header="task,success,prompt_tokens,completion_tokens,cached_tokens,model",
        ),
    )
    baseline, candidate = report["baseline"], report["candidate"]
    assert (baseline["ite_per_attempt"], candidate["ite_per_attempt"]) == (4050, 2900)
    assert baseline["prompt_tokens_per_attempt"] == candidate["prompt_tokens_per_attempt"] == 10_000
    assert measure(report, "uncached_prefill_per_attempt")["change"] == -1000
    assert candidate["usd_per_attempt"] == pytest.approx(2900 * 3e-6)
    assert (status, report["verdict"]) == (0, "cheaper")


def test_latency_and_other_columns_stand_apart_from_spend(compare):
    def side(scale):
        rows = (f"t{n},1,1,{n * scale},{n % 2},note {n}" for n in range(1, 101))
        return "\n".join(["task,success,cost_usd,Wall time (s),energy_j,remark", *rows])

    report = compare(side(1), side(2))[1]
    sections = {entry["name"]: entry["section"] for entry in report["measures"][3:]}
    assert sections == {
        "energy_j_per_attempt": "other",
        "wall_time_s_p50": "latency",
        "wall_time_s_p95": "latency",
    }
    median = measure(report, "wall_time_s_p50")
    assert (median["baseline"], median["candidate"], report["candidate"]["wall_time_s_p95"]) == (
        50,
        100,
        190,
    )
    assert (
        median["baseline_interval"] == median["change_interval"] == pytest.approx([40, 60], abs=1)
    )


def test_a_build_cost_is_spread_over_queries(compare):
    sides = table(100, 1), table(100, 0.75)
    report = compare(*sides, "--build-cost", "50", "--queries", "100")[1]
    assert (report["candidate"]["usd_per_success"], report["verdict"]) == (1.25, "dearer")
    assert report["amortisation"]["break_even_queries"] == 200
    assert compare(*sides, "--build-cost", "50", "--queries", "1000")[1]["verdict"] == "cheaper"


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeffTask,Success,Cost (USD)\r\na,TRUE,1234.5\r\n\r\n,,\r\nb,no,0.25\r\n",
        "Results of run 7;;\n\ntask;success;cost_usd\nb;0;0,25\na;yes;1.234,50\n",
        'sep=,\n"task", "success", "cost_usd",\n a , 1 ,"$1,234.50",\nb,Fail,2.5e-1,\n',
        "instance_id\tresolved\tcost\na\tY\t1234.500\nb\tN\t0.250\n",
        '\ufeff{"task": "a", "success": 1, "cost_usd": "1234.5"}\n\n'
        '{"Task": "b", "success": false, "cost_usd": 0.25}',
    ],
)
def test_files_as_people_save_them(compare, saved):
    clean = f"{HEADER}\na,true,1234.5\nb,false,0.25\n"
    assert compare(clean, saved) == compare(clean, clean)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "b.csv: found no header with the columns `task` and `success`"),
        (HEADER, "b.csv: has no rows"),
        (f"{HEADER}\nt0,maybe,1", "b.csv:2: `success` is 'maybe'"),
        (f"{HEADER}\nt0,1,1\nt1,0,", "b.csv:3: `cost_usd` is empty"),
        (f"{HEADER}\nt0,1,-1", "cannot be a cost"),
        (f"{HEADER}\nt0,1,1e999", "not a usable number"),
        (f"{HEADER}\nt0,1,1,5", "4 cells under 3 headings"),
        ("task;success;cost_usd\nt0;1;1,234", "may mark decimals or thousands"),
        ("task,success,Success\nt0,1,1", "two columns are read as `success`"),
        ("task,success,prompt_tokens,cached_tokens\nt0,1,5,9", "should include the cached tokens"),
        ("task,success,trace\nt0,1,gone.jsonl", "b.csv:2: the trace gone.jsonl is not"),
        (f"{HEADER}\nother,1,1", "no task in common"),
        ('{"task": "t0", "success": true}\n{"task": ', "b.csv:2: expected one JSON object a line"),
        (HEADER.encode("utf-16"), "not UTF-8"),
    ],
)
def test_bad_results_get_the_cause(compare, content, message):
    status, error = compare(table(5, 1, 10), content)
    assert status == 2
    assert message in error


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--margin", "0.5"], "ambiguous"),
        (["--min-success", "nan"], "expected a number"),
        (["--queries", "5"], "together"),
    ],
)
def test_bad_options(compare, options, message):
    status, error = compare(table(5, 1), table(5, 1), *options)
    assert status == 2
    assert message in error


def test_json_as_python_writes_it(write, cli):
    rows = [{"task": n, "success": True, "cost_usd": 1, "score": n or math.nan} for n in range(12)]
    write({"a.json": json.dumps(rows, indent=2), "b.jsonl": "\n".join(map(json.dumps, rows))})
    status, out, _ = cli("compare", "a.json", "b.jsonl")
    assert status == 0
    assert "`score` is not compared: b.jsonl:1: `score` is empty" in out
    assert "gone.csv: No such file" in cli("compare", "a.json", "gone.csv").err


def test_a_trace_that_names_its_task_is_no_result_file(write, cli):
    usage = {"prompt_tokens": 900, "completion_tokens": 10}
    reply = {"role": "assistant", "extra": {"response": {"model": "gpt-5", "usage": usage}}}
    run = {"instance_id": "t1", "trajectory_format": "mini-swe-agent-1", "messages": [reply]}
    write({"run.json": json.dumps(run, indent=2)})
    out = cli("compare", "run.json", "run.json").out
    assert out.startswith("Quality was not checked")
    assert "The runs open at 900 and 900 tokens." in out


def test_task_names_stay_text(compare):
    sides = table(80, 1), table(80, 1) + "<script>\x1b[2J,1,1\n"
    assert "\x1b" not in compare(*sides, form="text")[1]
    page = compare(*sides, form="html")[1]
    assert "&lt;script&gt;" in page
    assert "<script>" not in page


@settings(derandomize=True, max_examples=15, deadline=None, database=None)
@given(st.lists(st.integers(-(10**9), 10**9), min_size=1, max_size=12))
def test_resampled_columns_share_their_draws_and_are_exact(values):
    plain, doubled, count = resampled_sums([values, [2 * v for v in values], [1] * len(values)])
    assert doubled == [2 * total for total in plain]
    assert set(count) == {len(values)}
    assert min(values) * len(values) <= min(plain) <= max(plain) <= max(values) * len(values)


def test_dealing_many_groups_into_lots_keeps_the_interval():
    rng = random.Random(1)
    values = sorted(rng.gauss(0, 1) for _ in range(10_000))
    low, high = interval(resampled_sums([values])[0])
    assert high - low == pytest.approx(2 * 1.96 * 100, rel=0.1)


def test_latency_rows_are_named_in_words(compare):
    rows = "task,success,cost_usd,wall_s\na,1,1,30\nb,1,1,40\n"
    _, text = compare(rows, rows, form="text")
    assert "wall time (s), median" in text
    assert "wall time (s), 95th percentile" in text
