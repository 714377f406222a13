import json
import os

import pytest

from ctxlint.api import EVERY_KIND, Finding, Span, check
from ctxlint.api.checking import check_paths, check_text
from ctxlint.api.testing import assert_marked

LEAK = {
    "clock.py": "def f():\n\treturn '時', SOURCE\n",
    "send.py": "\n" * 9 + "send(SINK)\nMAYBE\n",
}


def test_text(write, cli):
    write(LEAK)
    expected = """\
error[leak]: a source reaches a sink
  --> clock.py:2:14
   |
 2 |     return '時', SOURCE
   |                  ^^^^^^ read here
   |
  ::: send.py:10:6
   |
10 | send(SINK)
   |      ---- sent here
   |
   = why: it is sent each time
   = estimate: 12.3k input-token equivalents; 10 requests
   = help: cut the route
   = note: high confidence; see `ctxlint explain leak`

Checked 2 files (0 prompts, 1 tool, 0 loops): 1 error; 1 hidden at lower confidence.
help: `--min-confidence low` shows what is hidden
"""
    assert cli("check") == (1, expected, "")


def test_a_project_with_no_agent_is_not_passed_in_silence(write, cli):
    write({"a.py": "x = 1\n", "b.py": "y = 2\n"})
    assert "no agent was recognised" in cli("check").out
    assert "help:" not in cli("check", "a.py").out
    write({"b.py": "SINK\n"})
    assert "help:" not in cli("check").out


@pytest.mark.parametrize(
    ("argv", "expected"),
    [
        (["."], "`.` is a path, not a command; to lint it, put `check` before it"),
        (["zzz"], "unknown command `zzz`; see `ctxlint --help`"),
        (["check", "--selct", "leak"], "`check` does not take `--selct`; did you mean `--select`?"),
        (["trace", "--whatif=none"], "`trace` does not take `--whatif`; did you mean `--what-if`?"),
        (["inspect", "--fix"], "`inspect` does not take `--fix`; see `ctxlint inspect --help`"),
    ],
)
def test_a_mistyped_call_gets_a_way_on(write, cli, argv, expected):
    assert cli(*argv) == (2, "", f"error: {expected}\n")


def test_json(write, cli):
    write(LEAK)
    [finding] = json.loads(cli("check", "--format", "json").out)["findings"]
    [step] = finding.pop("related")
    assert (step["path"], step["line"], step["message"]) == ("send.py", 10, "sent here")
    assert finding == {
        "rule": "leak",
        "severity": "error",
        "confidence": "high",
        "path": "clock.py",
        "line": 2,
        "column": 14,
        "end_line": 2,
        "end_column": 20,
        "message": "a source reaches a sink",
        "label": "read here",
        "why": "it is sent each time",
        "help": "cut the route",
        "estimate": {"ite": 12_345, "assumptions": "10 requests"},
    }


def test_sarif_has_a_code_flow_and_fingerprints_that_survive_moved_lines(write, cli):
    def result():
        run = json.loads(cli("check", "--format", "sarif").out)["runs"][0]
        assert run["tool"]["driver"]["rules"][run["results"][0]["ruleIndex"]]["id"] == "leak"
        return run["results"][0]

    write({"a b.py": "SOURCE", "send.py": "SINK"})
    before = result()
    write({"a b.py": "\n\nSOURCE"})
    assert result()["partialFingerprints"] == before["partialFingerprints"]
    steps = before["codeFlows"][0]["threadFlows"][0]["locations"]
    uris = [step["location"]["physicalLocation"]["artifactLocation"]["uri"] for step in steps]
    assert uris == ["a%20b.py", "send.py"]


def test_github_annotations_escape_what_the_user_wrote(write, cli):
    write({"a,b:100%\n::error.md": "BAD"})
    [line] = cli("check", "--format", "github").out.splitlines()
    assert line == (
        "::warning title=ctxlint (bad-word),file=a%2Cb%3A100%25 %3A%3Aerror.md,line=1,endLine=1,"
        "col=1,endColumn=4::a,b:100%25 ::error.md:1:1: a bad word%0Ahelp: say GOOD"
    )


def test_source_cannot_redraw_or_flood_the_terminal(write, cli):
    write({"a.md": f"{'x ' * 9000}\x1b[2J\u202e BAD {'y ' * 9000}"})
    out = cli("check").out
    source, marks = out.splitlines()[3:5]
    assert (source.index("BAD"), len(source) < 130) == (marks.index("^"), True)
    assert "\x1b" not in out
    assert "\u202e" not in out


def test_help_keeps_its_lines_and_its_code_whole(write, cli, toys):
    code = f"`{'echo x; ' * 20}`"
    help = f"do this:\nRun {code} now."

    @check("wordy", EVERY_KIND)
    def wordy(file):
        yield Finding(message="", primary=file.span(0, 1).label(""), help=help)

    toys.add("wordy", [wordy])
    write({"a.md": "a"})
    lines = [line.strip() for line in cli("check").out.splitlines()]
    assert lines[6:10] == ["= help: do this:", "Run", code, "now."]


def test_colour_follows_the_environment(write, cli, monkeypatch):
    write({"a.md": "BAD"})
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b[" in cli("check").out
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b[" not in cli("check").out


def test_copies_share_a_group_and_only_text_folds_them(write, cli):
    write({"a.md": "say BAD", "b.md": "\n  say BAD", "c.md": "other BAD"})
    findings = json.loads(cli("check", "--format", "json").out)["findings"]
    first, second, third = (finding.get("group") for finding in findings)
    assert (bool(first), first == second, third) == (True, True, None)
    out = cli("check").out
    assert (out.count("warning[bad-word]"), "also at: b.md:2:7" in out) == (2, True)


@pytest.mark.parametrize(
    ("text", "options", "status"),
    [
        ("COUNT", [], 0),
        ("COUNT", ["--fail-on", "note"], 1),
        ("BAD", [], 1),
        ("BAD", ["--fail-on", "error"], 0),
        ("MAYBE", [], 0),
        ("", ["--select", "nonsense"], 2),
        ("", ["--format", "xml"], 2),
        ("", ["--jobs", "0"], 2),
        ("", ["-"], 2),
    ],
)
def test_exit_status(write, cli, text, options, status):
    write({"a.py": text})
    assert cli("check", *options).status == status


def test_standard_input_stands_in_for_a_file_of_the_project(write, cli):
    write({"clock.py": "x", "send.py": "SINK", "other.py": "BAD"})
    out = cli("check", "--format", "concise", "--stdin-filename", "clock.py", stdin=b"SOURCE").out
    assert out.splitlines()[:-1] == ["clock.py:1:1: error[leak] a source reaches a sink"]


def test_inspect(write, cli):
    write(LEAK)
    assert cli("inspect").out == (
        "tool sink  send.py:10\n├─ fed  clock.py:2\n│  └─ uncapped\n└─ end\n\n"
        "Inspected 2 files (0 prompts, 1 tool, 0 loops).\n"
    )
    [item] = json.loads(cli("inspect", "--format", "json").out)["items"]
    assert (item["kind"], item["line"], item["rows"][0]["path"]) == ("tool", 10, "clock.py")


def test_explain(cli):
    assert "bad-word            A word is bad.\n" in cli("explain").out
    assert cli("explain", "bad-word").out.startswith("# bad-word\n\nA word is bad.\n\n## Why")
    assert cli("explain", "lek")[::2] == (2, "error: unknown rule `lek`; did you mean `leak`?\n")


def misplaced(file):
    yield Finding(message="", primary=Span("nowhere.py", 1, 1, 1, 1).label(""), help="")


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        (lambda: 1 / 0, "plugin `faulty` failed: ZeroDivisionError"),
        (["text"], "plugin `faulty` failed: TypeError"),
        ([check("odd", EVERY_KIND)(lambda file: 1 / 0)], "failed on a.py and 1 more: ZeroDiv"),
        ([check("odd", EVERY_KIND)(lambda file: ["text"])], "it yielded a str"),
        ([check("odd", EVERY_KIND)(misplaced)], "rule `odd` gave a place that does not exist"),
    ],
)
def test_what_fails_is_named_and_the_other_rules_still_run(write, cli, toys, parts, expected):
    toys.add("faulty", parts)
    write({"a.py": "BAD", "b.py": ""})
    for _ in "without a cache", "with one":
        status, out, err = cli("check")
        assert (status, "a bad word" in out, err.count("\n")) == (2, True, 1)
        assert expected in err


def test_a_plugins_faulty_library_model_does_not_stop_the_rules(write, cli, toys):
    root = write({"a.py": "MODELS", "../bad.yaml": "nonsense: 1", "../good.yaml": "name: toy-good"})
    toys.add("faulty", [], [root.parent / "bad.yaml", root.parent / "good.yaml"])
    status, out, err = cli("check")
    assert (status, "it is ['toy-good']" in out) == (2, True)
    assert err.startswith("error: plugin `faulty` failed: library model")


def test_the_api_checks_paths_and_text(write):
    write(LEAK)
    assert [finding.rule for finding in check_paths("send.py").findings] == ["leak"]
    report = check_text("MAYBE", "a.py", {"min-confidence": "low"})
    assert [finding.message for finding in report.findings] == ["a doubt"]


def test_marks_must_match_exactly():
    assert_marked({"a.py": "BAD  # fires\nx", "a.md": "BAD <!-- fires -->"}, "bad-word")
    with pytest.raises(
        AssertionError, match=r"(?s)a.py:2: bad-word did not.*a.py:1: bad-word fired"
    ):
        assert_marked({"a.py": "BAD\nx  # fires"}, "bad-word")


@pytest.mark.parametrize(
    ("path", "line", "shown"),
    [
        ("a.py", 'f(Client("sk-ant-hunter2hunter2"), X)', 'f(Client("*********************"), X)'),
        ("a.py", 'f(api_key="hunter2", X)', 'f(api_key="*******", X)'),
        ("a.py", 'f("db://me:hunter2@host", X)', 'f("db://**********@host", X)'),
        ("a.py", "f(api_key=settings.key, cache_key='shop-1', max_tokens=100000, X)", None),
        ("a.py", 'f(token=f"{token}", url="http://host:80/a@b", hf_download_model=X)', None),
        ("a.yaml", "env: {DB_PASSWORD: hunter2, b: X}", "env: {DB_PASSWORD: *******, b: X}"),
        ("a.sh", "SECRET_KEY_BASE=hunter2 X", "SECRET_KEY_BASE=******* X"),
        (".env.example", "X=hunter two", "X=**********"),
        (".env.example", "X=5m", None),
    ],
)
def test_credentials_on_a_reported_line_are_starred(write, cli, path, line, shown):
    write({path: line.replace("X", "SOURCE") + "\n", "b.py": "SINK\n"})
    assert f"1 | {(shown or line).replace('X', 'SOURCE')}\n" in cli("check").out


@pytest.mark.parametrize("format", ["json", "sarif"])
def test_json_escapes_what_a_terminal_would_act_on(write, cli, format):
    name = "a\x9b\u202e.py"
    write({name: "SOURCE\n", "b.py": "SINK\n"})
    out = cli("check", "--format", format).out
    assert not {"\x9b", "\u202e"} & set(out)
    assert format == "sarif" or json.loads(out)["findings"][0]["path"] == name


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_baseline_does_not_replace_a_special_file(write, cli):
    pipe = write(LEAK) / "pipe"
    os.mkfifo(pipe)
    status, _, err = cli("check", "--write-baseline", "pipe")
    assert (status, pipe.is_fifo()) == (2, True)
    assert "regular file" in err
