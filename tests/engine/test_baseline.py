import json
from pathlib import Path

import pytest

USE = ("--baseline", "known.json")


@pytest.fixture
def recorded(write, cli):
    write({"a.py": "first = f(1, 'x', BAD)\n", "b.py": "BAD\n"})
    assert cli("check", "--write-baseline", "known.json") == (
        0,
        "",
        "Wrote 2 findings to known.json.\n",
    )


def test_it_survives_moved_lines_and_reformatting(recorded, write, cli):
    write({"a.py": 'import os\r\n\r\nfirst = f(\r\n    1,\r\n    "x",\r\n    BAD,\r\n)\r\n'})
    status, out, err = cli("check", *USE)
    assert (status, err) == (0, "")
    assert "no findings; 2 in the baseline" in out


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("first = f(1, 'x', BAD)\nsecond = BAD\n", 2),
        ("second = BAD\nfirst = f(1, 'x', BAD)\n", 1),
    ],
)
def test_a_second_copy_is_reported(recorded, write, found, text, line):
    write({"a.py": text})
    assert found(*USE) == [f"a.py:{line}"]


def test_entries_that_no_longer_occur_are_named_if_they_were_looked_for(recorded, write, cli):
    write({"b.py": ""})
    warning = "warning: b.py: baseline entry no longer occurs: [bad-word] a bad word\n"
    assert cli("check", *USE)[::2] == (0, warning)
    assert cli("check", "a.py", *USE).err == cli("check", "--select", "leak", *USE).err == ""


def test_writing_for_some_files_keeps_the_others(recorded, write, cli):
    write({"a.py": "", "0.py": "BAD"})
    cli("check", "a.py", "0.py", "--write-baseline", "known.json")
    document = json.loads(Path("known.json").read_text())
    assert (document["version"], [e["path"] for e in document["entries"]]) == (1, ["0.py", "b.py"])


def test_the_config_can_name_it(recorded, write, found, monkeypatch):
    root = write({"ctxlint.toml": 'baseline = "known.json"', "sub/c.py": "BAD"})
    monkeypatch.chdir(root / "sub")
    assert found("..") == ["c.py:1"]


@pytest.mark.parametrize("content", ["{", '{"version": 2, "entries": []}', None])
def test_a_bad_baseline_exits_2(write, cli, content):
    write({"known.json": content} if content else {})
    status, _, err = cli("check", *USE)
    assert (status, err.startswith("error: baseline known.json")) == (2, True)
