import json

import pytest

from ctxlint.api.checking import Workspace


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("selct = []", "unknown key `selct`; did you mean `select`?"),
        ('fail_on = "error"', "did you mean `fail-on`?"),
        ('fail-on = "eror"', "did you mean `error`?"),
        ('select = ["bad-wrd"]', "unknown rule `bad-wrd`; did you mean `bad-word`?"),
        ('select = "leak"', '`select` must be a list of strings, not "leak"; write ["leak"]'),
        ("exclude = [1]", "`exclude` must be a list of strings, not [1]"),
        ("baseline = true", "`baseline` must be a string, not true"),
        ("host = 2026-01-02", '`host` must be a string, not "2026-01-02"'),
        ('weights = { output = "4" }', '`weights` must be a table of numbers, not {"output": "4"}'),
        ("severity = 3", "`severity` must be a table of levels, not 3"),
        ('[overrides]\npaths = ["a"]', "`overrides` must be a list of tables, not {"),
        ('[[overrides]]\npaths = "a"', '`overrides[0].paths` must be a list of strings, not "a"'),
        ("[[overrides]]\nignore = []", "`overrides[0].paths` is missing; it must be a list"),
        ('severity = { leak = "warn" }', "did you mean `warning`?"),
        ('[[overrides]]\npath = ["a"]', "did you mean `paths`?"),
        ('[[overrides]]\npaths = ["a"]\nignore = ["lek"]', "did you mean `leak`?"),
        ('cache-ttl = "soon"', "a duration such as"),
        ("cache-ttl = 0", "`cache-ttl` must be a whole number above 0, not 0"),
        ('host = "claude-cod"', "did you mean `claude-code`?"),
        ('model = "antropic"', "did you mean `anthropic`?"),
        ("weights = { outptu = 4 }", "did you mean `output`?"),
        ('libraries = ["missing.yaml"]', "no library model matches `missing.yaml`"),
        ('libraries = ["list.yaml"]', "expected a mapping"),
        ('libraries = ["odd.yaml"]', "nonsense"),
        ("select = [", "end of document"),
        ("select = [leak]", "not valid TOML: "),
    ],
)
def test_a_bad_config_exits_2_with_the_cause(write, cli, text, expected):
    write({"ctxlint.toml": text, "list.yaml": "- a", "odd.yaml": "name: odd\nnonsense: 1"})
    status, out, err = cli("check")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert err.startswith("error: ctxlint.toml: ")
    assert expected in err


@pytest.mark.parametrize(("value", "seconds"), [("90", 90), ('"5m"', 300), ('"1.5 Hours"', 5400)])
def test_durations(write, value, seconds):
    write({"ctxlint.toml": f"\ufeffcache-ttl = {value}\r\n"})
    assert Workspace.around(".").config.cache_ttl == seconds


@pytest.mark.parametrize(
    "text", ['[tool.ctxlint]\nignore = ["leak"]', '[tool]\nctxlint.ignore = ["leak"]']
)
def test_the_nearest_config_applies(write, found, text):
    write({"pyproject.toml": text, "p/pyproject.toml": '[project.scripts]\nctxlint = "a"'})
    write({"p/a.py": "SOURCE, SINK\nBAD"})
    assert found("p") == ["p/a.py:2"]
    write({"p/ctxlint.toml": ""})
    assert found("p") == ["p/a.py:1", "p/a.py:2"]


def test_options_override_the_config(write, found):
    write({"ctxlint.toml": 'ignore = ["leak"]', "a.py": "SOURCE, SINK\nBAD\nMAYBE", "o.toml": ""})
    assert found("--select", "leak") == ["a.py:1"]
    assert found("--ignore", "bad-word") == []
    assert found("--min-confidence", "low") == ["a.py:2", "a.py:3"]
    assert found("--config", "o.toml") == ["a.py:1", "a.py:2"]


def test_severity_and_overrides_by_path(write, cli):
    config = """
        severity = { bad-word = "note" }
        [[overrides]]
        paths = ["core/", "legacy/"]
        severity = { bad-word = "error" }
        min-confidence = "low"
        [[overrides]]
        paths = ["legacy/"]
        ignore = ["bad-word"]
    """
    write({"ctxlint.toml": config})
    write(dict.fromkeys(["a.py", "core/a.py", "legacy/a.py"], "BAD\nMAYBE"))
    findings = json.loads(cli("check", "--format", "json").out)["findings"]
    assert [(f["path"], f["line"], f["severity"]) for f in findings] == [
        ("a.py", 1, "note"),
        ("core/a.py", 1, "error"),
        ("core/a.py", 2, "error"),
    ]


def test_the_projects_library_models_reach_the_rules(write, cli):
    write({"ctxlint.toml": 'libraries = ["models/*.yaml"]', "a.py": "MODELS"})
    for value in "one", "two":
        write({"models/mine.yaml": f"name: toy-{value}"})
        assert f"it is ['toy-{value}']" in cli("check", "a.py").out
