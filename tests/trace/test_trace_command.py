"""Inputs, filters, gates and the four outputs."""

import csv
import gzip
import io
import json
import os
import re
import shutil
import subprocess
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import msgspec
import pytest

from ctxlint.api.traces import Recorder, read_trace
from ctxlint.config import Config
from ctxlint.credentials import masked
from ctxlint.registry import installed
from ctxlint.replay.analysis import analyse_under
from ctxlint.replay.changes import parse_changes
from ctxlint.report.trace.csv import pack_requests
from ctxlint.rule import TraceCheck
from ctxlint.trace.analysis import Job, analyse
from ctxlint.trace.discovery import find_groups
from ctxlint.trace.sweep import Sweep


def requests_in(outcome):
    return json.loads(outcome.out)["totals"]["requests"]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_standard_input_that_repeats_a_file(log, write, cli, pack):
    trace = log().work(2)
    write({"first.jsonl": str(trace)})
    piped = pack(str(trace.work(3)).encode())
    assert requests_in(cli("trace", "-", "first.jsonl", "--format", "json", stdin=piped)) == 5


def test_a_file_given_twice_is_read_once(calls, write, cli):
    write({"logs/run.jsonl": str(calls().turn())})
    assert requests_in(cli("trace", "logs", "./logs/run.jsonl", "--format", "json")) == 1


def test_with_no_path_the_hosts_logs_of_this_project_are_read(
    log, write, cli, monkeypatch, tmp_path
):
    project = write({"ctxlint.toml": ""})
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in "CLAUDE_CONFIG_DIR", "CODEX_HOME", "PI_CODING_AGENT_DIR", "GEMINI_CLI_HOME":
        monkeypatch.delenv(name, raising=False)
    assert "no logs of Claude Code" in cli("trace").err

    def rollout(cwd):
        return json.dumps({"timestamp": "", "type": "session_meta", "payload": {"cwd": cwd}})

    dashed = str(project).replace("/", "-")
    write(
        {
            f"../.claude/projects/{re.sub('[_.]', '-', dashed)}/s.jsonl": str(log().work(2)),
            "../.claude/projects/-elsewhere/s.jsonl": str(log().work(5)),
            f"../.pi/agent/sessions/-{dashed}--/p.jsonl": '{"type": "session", "cwd": "."}',
            "../.codex/sessions/2026/rollout-a.jsonl": rollout(str(project)),
            "../.codex/sessions/2026/rollout-b.jsonl": rollout("/elsewhere"),
            "../.gemini/tmp/shop/.project_root": str(project),
            "../.gemini/tmp/shop/chats/session.json": '{"sessionId": "g", "projectHash": "0"}',
        }
    )
    run = json.loads(cli("trace", "--format", "json").out)
    assert (run["totals"]["requests"], run["notes"]["files"]) == (2, 4)


@pytest.mark.parametrize(
    ("options", "count"),
    [
        (["--since", "2026-03-02T09:00:03Z"], 3),
        (["--until", "2026-03-02T10:00:03+01:00"], 1),
        (["--since", "2026-03-01", "--until", "2026-03-03"], 4),
        (["--since", "1h"], 0),
    ],
)
def test_filters_on_time(log, report, options, count):
    assert report(log().work(4), *options)["totals"]["requests"] == count


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ([], 0),
        (["--fail-on", "warning"], 1),
        (["--fail-on", "error"], 0),
        (["--fail-on", "note", "--select", "hot-poll"], 0),
        (["--max-ite", "28k"], 0),
        (["--max-ite", "27000"], 1),
        (["--min-hit-rate", "0.3"], 0),
        (["--min-hit-rate", "40%"], 1),
        (["--min-hit-rate", "40"], 1),
        (["--min-hit-rate", "140"], 2),
        (["--max-ite", "nan"], 2),
        (["--since", "01/02/2026"], 2),
        (["--since", "1h", "--max-ite", "1"], 1),
    ],
)
def test_gates(log, write, cli, options, status):
    write({"run.jsonl": str(log().call("Bash", command="make", seconds=608).work(2))})
    outcome = cli("trace", "run.jsonl", *options)
    assert (outcome.status, bool(outcome.err)) == (status, bool(status))


def test_a_hit_rate_that_is_unavailable_does_not_pass(cli):
    outcome = cli(
        "trace", "-", "--min-hit-rate", "0", stdin=b'{"response": {"usage": {"prompt_tokens": 9}}}'
    )
    assert (outcome.status, "no cache figures" in outcome.err) == (1, True)


def test_the_csv_has_a_row_for_each_request_and_adds_up(log, report, cli):
    totals = report(log().call("Bash", command="make", seconds=608).work(2))["totals"]
    rows = list(csv.DictReader(io.StringIO(cli("trace", ".", "--format", "csv").out)))
    assert [(row["request"], row["rebuild"]) for row in rows] == [
        ("1", ""),
        ("2", "expiry"),
        ("3", ""),
    ]
    assert rows[1]["time"] == "2026-03-02T09:10:10.000Z"
    for column in "input", "output", "cache_read", "cache_write", "ite", "usd":
        assert sum(float(row[column]) for row in rows) == pytest.approx(totals[column], abs=1e-5)


@pytest.mark.parametrize("run", [analyse, partial(analyse_under, parse_changes(["cap=2k"]))])
def test_one_process_and_several_agree(log, write, run):
    trace = log().call("Bash", tokens=9_000)
    write(
        {
            f"{n}.jsonl": str(trace.work(2) if n % 3 else log(session=f"s{n}").work(n))
            for n in range(12)
        }
    )
    job = Job(installed().parts(TraceCheck), pack_requests)
    sweeps = (Sweep(installed().trace_readers, Config(), processes=count) for count in (1, 3))
    alone, shared = (run(find_groups(["."]), sweep, job) for sweep in sweeps)
    assert msgspec.json.encode(alone) == msgspec.json.encode(shared)
    assert alone.totals.requests == 17 + 3 + 6 + 9


def test_an_agents_times_are_floats_even_when_zero(log, write, cli):
    write({"run.jsonl": str(log().reply())})
    (agent,) = json.loads(cli("trace", "run.jsonl", "--format", "json").out)["agents"]
    assert agent["seconds"]["idle"] == agent["seconds"]["tools"] == 0
    assert [type(seconds) for seconds in agent["seconds"].values()] == [float] * 3


def test_a_recorder_does_not_take_a_flag_for_a_level():
    with pytest.raises(TypeError):
        Recorder([], True)


@pytest.fixture
def documented():
    """The names that the examples in the manual define."""
    page = (Path(__file__).parents[2] / "docs/traces.md").read_text(encoding="utf-8")
    names = {"json": json, "datetime": datetime, "UTC": UTC}
    for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(example, names)
    return names


def test_the_documented_reader_adds_a_format(documented, write, monkeypatch):
    readers = [*installed().trace_readers, documented["READER"]]
    monkeypatch.setattr(installed(), "trace_readers", readers)
    write({"run.jsonl": '{"spent": 7}\n{"spent": 9}\n'})
    assert read_trace(["run.jsonl"]).ledgers[0].ite == 16


def test_the_documented_recorder_writes_the_plain_format(documented, report):
    from anthropic.types import Message

    def create(messages):
        usage = {"input_tokens": 100 * len(messages), "output_tokens": 5}
        content = [{"type": "text", "text": "Noted."}]
        return Message.construct(model="claude-sonnet-4-6", content=content, usage=usage)

    history = []
    for text in "One.", "Two.":
        history.append({"role": "user", "content": text})
        response = documented["recorded"](create, messages=history)
        history.append({"role": "assistant", "content": response.content})
    assert [agent["context"] for agent in report({})["agents"]] == [[100, 300]]


@pytest.mark.parametrize(
    "text",
    [
        "curl -H 'Authorization: Basic hunter2' x",
        'curl -H "X-Team: hunter2" x',
        "curl -u admin:hunter2 x",
        "psql postgres://admin:hunter2@db/shop",
        "DB_PASSWORD=hunter2 make",
        "SECRET_KEY_BASE=hunter2 rails s",
        "GH_PAT=hunter2",
        "api_key_prod: hunter2",
        "db_password   = hunter2",
        "password:   hunter2",
        "aws configure set aws_secret_access_key a/hunter2/c",
        "https://hunter2@host",
        "postgres://u:a/hunter2@h",
        "export STRIPE_KEY='a hunter2'",
        '{"api_key": "hunter2"}',
        '{\\"token\\":\\"hunter2\\"}',
        "deploy --token hunter2",
        "mysql -u root -phunter2",
        "the password is hunter2",
        "get x?sig=hunter2&page=2",
        "use sk-hunter2hunter2hunter2",
        "use " + "hunter2" * 5,
        "-----BEGIN PRIVATE KEY-----\nhunter2",
    ],
)
def test_secrets_are_masked(text):
    assert "hunter2" not in masked(text)


@pytest.mark.parametrize(
    "text", ["pytest -p no:cacheprovider tests/", "Time: 09:14", "mkdir -p out"]
)
def test_ordinary_text_is_not(text):
    assert masked(text) == text


@pytest.fixture
def awkward(log, calls, write):
    """Traces whose every name and text is markup, an escape, a formula or a secret."""
    text = "=1+1</td><img src=x onerror=alert(1)>\x1b[2J\x9b\u202e"
    trace = log(text, session=text, model=text)
    for _ in range(5):
        trace.call(text, command=f"sleep 5; {text} TOKEN=hunter2", seconds=5, tokens=6_000)
    bodies = calls()
    for number in range(3):
        bodies.turn(system=f"{calls.SYSTEM}{text} api_key: hunter2-{number}-hunter2")
    write({"a.jsonl": str(trace.call("Bash", seconds=400).reply()), "b.jsonl": str(bodies)})


@pytest.mark.parametrize("format", ["text", "json", "csv", "html"])
def test_a_trace_s_text_stays_text(awkward, cli, format):
    status, out, _ = cli("trace", ".", "--format", format)
    assert (status, "onerror" in out) == (0, True)
    assert not re.search("hunter2|[\x1b\x9b\u202e]", out)
    if format == "html":
        assert "<img" not in out
    if format == "csv":
        assert not any(cell.startswith("=") for row in csv.reader(io.StringIO(out)) for cell in row)


# The page's policy lets only its own script run, so a frame around it does the clicking.
FRAME = """<iframe src="page.html"></iframe><pre></pre><script>onload = () => {
  const page = frames[0].document, table = page.querySelector("table");
  const column = () => [...table.tBodies[0].rows].map((row) => row.cells[2].textContent);
  const click = () => (table.querySelectorAll("button")[2].click(), column());
  const count = (selector) => page.querySelectorAll(selector).length;
  const counts = ["svg", "svg .poll", "svg .rebuild", "img"].map(count);
  document.querySelector("pre").textContent = JSON.stringify([counts, click(), click()]);
}</script>"""


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_page_draws_and_sorts_in_a_browser(awkward, cli, write, tmp_path):
    page = cli("trace", ".", "--format", "html").out
    assert "://" not in page
    folder = write({"page.html": page, "frame.html": FRAME})
    quiet = "gpu", "quic", "background-networking", "component-update", "sync"
    command = [
        "chromium",
        "--headless",
        "--no-first-run",
        "--allow-file-access-from-files",
        f"--user-data-dir={tmp_path / 'profile'}",
        *(f"--disable-{feature}" for feature in quiet),
        *(["--no-sandbox"] if os.geteuid() == 0 else []),
        "--dump-dom",
        (folder / "frame.html").as_uri(),
    ]
    dom = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    assert json.loads(re.search("<pre>(.*?)</pre>", dom)[1]) == [
        [2, 5, 3, 0],
        ["7", "3"],
        ["3", "7"],
    ]


@pytest.mark.parametrize("form", ["text", "html"])
def test_a_report_with_no_finding_says_why(log, write, cli, form):
    def said(pause, *options):
        write({"run.jsonl": str(log().reply().say("Go on.", after=pause).reply())})
        return " ".join(cli("trace", "run.jsonl", "--format", form, *options).out.split())

    assert "No rule finds avoidable cost. The cache expired while a person was away" in said(900)
    assert "The cache expired" not in said(5)
    assert "No rule finds" not in said(5, "--until", "2020-01-01")
