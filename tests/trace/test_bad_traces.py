import gzip
import json
import os
import sys

import pytest

from ctxlint.trace import streams


def test_a_cut_off_last_line_and_an_unknown_record_are_counted(log, report):
    trace = log().work(2)
    trace.add("hologram", message=7)
    trace.add("telegram")
    run = report(str(trace) + '{"type": "assist')
    assert (run["totals"]["requests"], run["totals"]["complete"]) == (2, True)
    assert (run["notes"]["cut_off_lines"], run["notes"]["skipped_records"]) == (1, 2)


@pytest.mark.parametrize(
    "line",
    [
        b'{"type": "assist',
        b"\xff\x00",
        b'{"type": "assistant", "message": {"usage": {"input_tokens": -1}}}',
        b'{"type": "user", "x": ' + b"[" * 100_000 + b"]" * 100_000 + b"}",
    ],
    ids=["cut", "binary", "negative", "deep"],
)
def test_a_corrupt_line_is_named_and_the_totals_are_incomplete(log, write, cli, line):
    lines = str(log().work(2)).encode().splitlines()
    write({"run.jsonl": b"\n".join([*lines[:3], line, *lines[3:]])})
    status, out, err = cli("trace", "run.jsonl")
    assert status == 0
    assert err.startswith("warning: run.jsonl: line 4 is corrupt")
    assert "measured but incomplete\n  2 requests" in out
    assert cli("trace", "run.jsonl", "--max-ite", "1M").status == 1


def test_half_an_emoji_is_not_corruption(log, report):
    run = report(log().call("Read", file_path="a\ud83d", text="\ud83d \\ud83d").reply())
    assert run["totals"]["complete"]
    assert run["dearest_turns"][0]["call"] == "Read a\ufffd"


def test_numbers_as_other_programs_write_them(report):
    metrics = {"prompt_tokens": 700.0, "completion_tokens": "9", "logprobs": [float("-inf")]}
    trajectory = {"schema_version": "ATIF-v1.6", "steps": [{"message": "NaN", "metrics": metrics}]}
    totals = report(json.dumps(trajectory))["totals"]
    assert (totals["input"], totals["output"], totals["complete"]) == (700, 9, True)


def test_records_as_one_array(log, report):
    assert report(json.dumps(log().work(2).records, indent=2))["totals"]["requests"] == 2


ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a trace (it is empty); ctxlint reads claude-code, "),
        (b"# Notes\n", "not a trace; ctxlint reads claude-code, "),
        (b'{"name": "shop"}', "not a trace; ctxlint reads"),
        ('{"response": {"usage": {}}}'.encode("utf-16"), "it is UTF-16; save it as UTF-8"),
        (b'{\n"log": {"entries": [', "truncated"),
        (b"[" * 100_000, "nested more than"),
        (b"interactions:\n- " + b"[" * 300 + b"]" * 300, "nested more than 200 deep"),
        (f"{ALIASES}interactions: [*a60]".encode(), "its aliases expand it"),
        (b"interactions: &loop [*loop]", "alias with no finished value"),
        (b"interactions:\n- a: b\n  c", "is not valid YAML"),
        (
            gzip.compress(b'{"response": {"usage": {}}}\n' + b" " * (40 << 20)),
            "expands more than 300 times",
        ),
        (gzip.compress(b'{"response": {"usage": {}}}\n' * 9)[:-12], "its compression is damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_file_and_the_cause(log, write, cli, content, cause):
    write({"bad": content, "good.jsonl": str(log().work(1))})
    status, out, err = cli("trace", "bad", "good.jsonl")
    assert status == 2
    assert err.startswith("error: bad: ")
    assert cause in err
    assert "measured but incomplete\n  1 request " in out


def test_a_line_past_the_limit_is_refused(log, write, cli, monkeypatch):
    monkeypatch.setattr(streams, "MAX_RECORD", 1 << 20)
    write({"run.jsonl": str(log().call("Bash", tokens=1 << 19).reply())})
    assert "run.jsonl: it has a line of over 1 MiB" in cli("trace", "run.jsonl").err


def test_a_first_line_past_the_limit_may_still_be_a_trace(write, cli, monkeypatch):
    monkeypatch.setattr(streams, "MAX_RECORD", 1 << 20)
    write({"run.jsonl": json.dumps({"type": "user", "message": "x" * (2 << 20)}) + "\n{}\n"})
    status, _, err = cli("trace", "run.jsonl")
    assert (status, err) == (
        2,
        "error: run.jsonl: too large to read: it has a line of over 1 MiB\n",
    )


def test_a_yaml_tag_makes_no_object(write, cli):
    folder = write({"c.yaml": "interactions:\n- !!python/object/apply:os.mkdir [made]\n"})
    assert "c.yaml: the call at line 2 is corrupt" in cli("trace", "c.yaml").err
    assert not (folder / "made").exists()


def test_a_folder_s_other_files_pipes_and_link_loops_are_passed_over(log, write, report):
    folder = write({"package.json": "{}", "tsconfig.json": "{ // lax\n}", "ci.yml": "on: push\n"})
    os.mkfifo(folder / "pipe.jsonl")
    (folder / "loop").symlink_to(folder)
    (folder / "self.json").symlink_to("self.json")
    run = report(log().work(1))
    assert (run["totals"]["requests"], run["totals"]["complete"]) == (1, True)
    assert run["notes"]["other_files"] == 3


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
@pytest.mark.parametrize("format", ["json", "csv"])
def test_a_file_name_that_is_not_utf_8(log, write, cli, format):
    write({os.fsdecode(b"caf\xe9.jsonl"): str(log().work(1))})
    status, out, _ = cli("trace", ".", "--format", format)
    assert status == 0
    assert "udce9.jsonl" in out


def test_a_folder_with_no_trace(write, cli):
    write({"package.json": "{}"})
    status, out, err = cli("trace", ".")
    assert (status, out) == (2, "")
    assert err.startswith("error: no trace in .; ctxlint reads claude-code")


def test_an_ambiguous_time_is_not_guessed(write, cli):
    write({"run.jsonl": '{"response": {"usage": {"input_tokens": 1}}, "time": "01/02/2026"}\n'})
    assert "line 1 is corrupt: `time` is neither ISO 8601" in cli("trace", "run.jsonl").err
