"""Agents on the real SDKs, recorded by vcrpy: find the clock, project the fix and prove it."""

import json
import runpy
from pathlib import Path
from typing import NamedTuple

import pytest
import vcr

from .loopback import ModelServer
from .runs import words

CLOCK, DATE = "datetime.now().isoformat()", "datetime(2026, 1, 5).date().isoformat()"
SHELVES = 8


class Recorded(NamedTuple):
    source: Path
    cassette: Path
    ite: float  # by the server's own books


def record(folder, source, output_weight):
    folder.mkdir()
    (folder / "pyproject.toml").touch()
    (agent := folder / "agent.py").write_text(source)
    replies = iter([*(("look_up", {"shelf": n}) for n in range(SHELVES)), "All counted."])
    cassette = folder / "run.yaml"
    with ModelServer(lambda _: next(replies)) as server, vcr.use_cassette(str(cassette)):
        run = runpy.run_path(str(agent))["run"]
        answer = run(
            server.url, words(2_500, "rule"), "Count.", lambda shelf: words(400, f"s{shelf}")
        )
    assert answer == "All counted."
    return Recorded(agent, cassette, server.ite(output_weight))


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """Each agent's run with the clock, and its run once corrected."""
    recorded = {}
    for sdk, output_weight in ("anthropic", 5), ("openai", 8):
        source = (Path(__file__).parent / "agents" / f"{sdk}_agent.py").read_text()
        folder = tmp_path_factory.mktemp(sdk)
        recorded[sdk] = (
            record(folder / "faulty", source, output_weight),
            record(folder / "corrected", source.replace(CLOCK, DATE), output_weight),
        )
    return recorded


pytestmark = pytest.mark.parametrize("sdk", ["anthropic", "openai"])


def test_the_what_if_predicts_the_corrected_bill(cli, runs, sdk):
    faulty, corrected = runs[sdk]
    out = cli("trace", faulty.cassette, "--what-if", "stable-prefix", "--format", "json").out
    projection = json.loads(out)["what_if"]
    assert projection["recorded"]["ite"] == pytest.approx(faulty.ite)
    assert projection["projected"]["ite"] == pytest.approx(corrected.ite, rel=0.05)
    assert corrected.ite < faulty.ite / 3


def test_two_traces_show_the_saving_and_the_prefix(cli, runs, sdk):
    faulty, corrected = runs[sdk]
    status, out, _ = cli("compare", faulty.cassette, corrected.cassette, "--format", "json")
    report = json.loads(out)
    assert (status, report["eligible"], report["verdict"]) == (0, None, None)
    assert report["baseline"]["ite"] == pytest.approx(faulty.ite)
    assert report["candidate"]["ite"] == pytest.approx(corrected.ite)
    text = cli("compare", faulty.cassette, corrected.cassette).out
    assert text.startswith("Quality was not checked")
    assert "first difference in the system prompt" in text
    assert f"The baseline breaks its prefix on {SHELVES} of {SHELVES} later requests." in text
    assert "Each of the candidate's requests extends the one before." in text
    assert cli("compare", faulty.cassette, corrected.cassette, "--min-success", "80").status == 2


def test_results_that_name_traces_pass_the_gate(cli, runs, sdk):
    tables = []
    for run in runs[sdk]:
        tables.append(run.cassette.with_name("results.csv"))
        tables[-1].write_text(
            "task,success,trace\n" + "".join(f"{n},yes,run.yaml\n" for n in range(12))
        )
    status, out, _ = cli("compare", *tables, "--format", "json")
    report = json.loads(out)
    assert (status, report["verdict"]) == (0, "cheaper")
    assert report["candidate"]["ite_per_success"] == pytest.approx(runs[sdk][1].ite)
    assert report["candidate"]["requests_per_attempt"] == SHELVES + 1
    assert (
        "found no header with the columns `task`"
        in cli("compare", tables[0], runs[sdk][1].cassette).err
    )


def test_the_clock_is_confirmed_at_its_line(cli, runs, sdk, monkeypatch):
    faulty, corrected = runs[sdk]

    def findings(project, recording):
        monkeypatch.chdir(project.source.parent)
        out = cli("check", "--trace", recording.cassette, "--format", "json").out
        return [f for f in json.loads(out)["findings"] if f["rule"] == "volatile-prefix"]

    (finding,) = findings(faulty, faulty)
    assert CLOCK in faulty.source.read_text().splitlines()[finding["line"] - 1]
    verdict = finding["verification"]
    assert (verdict["status"], verdict["requests"]) == ("confirmed", list(range(2, SHELVES + 2)))
    assert verdict["ite"] == pytest.approx(faulty.ite - corrected.ite, rel=0.05)
    assert findings(corrected, corrected) == []
    other_program = runs["openai" if sdk == "anthropic" else "anthropic"][0]
    assert findings(faulty, other_program)[0]["verification"]["status"] == "unobserved"
