import json
import os
import shutil
import subprocess

import pytest

from ctxlint.project import reading
from ctxlint.project.kinds import is_minified
from ctxlint.project.source import Kind

SKIPPED = [
    "node_modules/a/index.js",
    ".venv/lib/a.py",
    "tests/helper.py",
    "tests/fixtures/skills/a/SKILL.md",
    "src/test_a.py",
    "src/a.spec.ts",
    "src/__tests__/a.ts",
    "src/a.d.ts",
    "src/a.js.map",
    "src/a.min.js",
    "docs/._notes.md",
    "package-lock.json",
    "pnpm-lock.yaml",
]
WALKED = [
    ".claude/commands/test.md",
    ".claude/commands/test/run.md",
    ".claude/skills/test/SKILL.md",
    ".claude/skills/testing/references/tests/unit.md",
    ".cursorrules",
    ".env.example",
    "dist/index.js",
    "my prompts/é.md",
    "src/routes/chat._index.ts",
    "src/testing.py",
    "test/SKILL.md",
]


def test_a_walk_skips_dependencies_tests_and_generated_files_but_no_prompt(write, found):
    write(dict.fromkeys(SKIPPED + WALKED, "BAD\n"))
    assert found() == [f"{path}:1" for path in WALKED]


@pytest.mark.parametrize("named", ["tests/helper.py", "tests", "node_modules/a", "src/a.min.js"])
def test_what_is_named_is_checked(write, found, named):
    write(dict.fromkeys(["tests/helper.py", "node_modules/a/i.js", "src/a.min.js", "b.py"], "BAD"))
    write({"package.json": "{}"})
    assert [place.startswith(named) for place in found(named)] == [True]
    assert found(named, "--force-exclude") == []


def test_a_tool_that_runs_tests_is_no_test(write, found):
    tool = "def test_package(name):\n    return BAD\n"
    write(dict.fromkeys(["tools/test_runner.py", "tests/tools/test_a.py", "test_b.py"], tool))
    write({"tools/test_c.py": "def test_it():\n    BAD", "tools/test_d.py": "import pytest\nBAD"})
    write({"tools/test_e.py": "def test_it(tmp_path):\n    assert BAD", "tools/conftest.py": "BAD"})
    write({"tools/test_f.py": "def test_it(snapshot):\n    snapshot.assert_match(BAD)"})
    assert found() == ["tools/test_runner.py:2"]


def test_an_unsaved_tool_that_runs_tests(cli):
    named = "--force-exclude", "--stdin-filename", "tools/test_runner.py"
    tool = b"def test_package(name):\n    return BAD\n"
    assert "test_runner.py:2" in cli("check", *named, stdin=tool).out
    assert "test_runner.py:2" not in cli("check", *named, stdin=b"import pytest\nBAD").out


def test_minified_code_and_virtual_environments_are_known_by_content(write, found):
    long_prompt = f"const p = 'BAD {'word ' * 6000}';\n"
    write({"a.js": "BAD;" * 9000, "b.js": long_prompt, "env/pyvenv.cfg": "", "env/c.py": "BAD"})
    write({"d.js": f"export const p = 'BAD {'先读文件' * 900}';"})
    assert found() == ["b.js:1", "d.js:1"]


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.parametrize(
    "patterns",
    [
        "dist\n*.p[xy]\n!keep.py",
        "/a.py\nsrc/**/deep/\n# b.md",
        "src/*\n!src/keep.py",
        "*\n!*/\n!*.md",
        "\ufeffdist/\r\nb.md  \r\n",
        "[\n\\\n!\n\\#c.md",
    ],
)
def test_ignore_files_mean_what_they_do_to_git(write, found, patterns):
    names = ["a.py", "b.md", "#c.md", "dist/b.md", "src/a.py", "src/keep.py", "src/x/deep/d.md"]
    names += ["lib/e.md", "lib/f.md", "lib/a.py"]
    write({**dict.fromkeys(names, "BAD"), ".gitignore": patterns, "lib/.gitignore": "e.md\n!a.py"})
    subprocess.run(["git", "init", "-q"], check=True)
    listing = ["git", "-c", "core.excludesFile=", "ls-files", "-oz", "--exclude-standard"]
    kept = subprocess.run(listing, capture_output=True, text=True, check=True).stdout.split("\0")
    assert found() == [f"{name}:1" for name in sorted(names) if name in kept]


def test_a_package_follows_the_ignore_file_of_its_repository(write, found, monkeypatch):
    files = {".git/HEAD": "", ".gitignore": "dist", "p/package.json": "{}"}
    monkeypatch.chdir(write(files | {"p/dist/a.js": "BAD", "p/a.js": "BAD"}) / "p")
    assert found() == ["a.js:1"]


def test_exclude_and_prompts(write, found):
    config = 'exclude = ["./old", "*.sh"]\nprompts = ["brief/*", "tests/*.md"]'
    names = ["old/a.py", "new/old/a.py", "a.sh", "brief/ORDERS", "tests/a.md", "ORDERS"]
    write({"ctxlint.toml": config, **dict.fromkeys(names, "BAD")})
    assert found() == ["brief/ORDERS:1", "new/old/a.py:1", "tests/a.md:1"]


@pytest.mark.parametrize(
    "saved",
    [
        "# coding: utf-8\né = BAD\n".encode("utf-8-sig"),
        "#\r\né = BAD\r\n".encode(),
        "#\ré = BAD\r".encode(),
        "# coding: latin-1\né = BAD\n".encode("latin-1"),
        "#\r\né = BAD".encode("utf-16"),
    ],
)
def test_positions_do_not_depend_on_how_a_file_was_saved(write, cli, saved):
    write({"a.py": saved})
    outcome = cli("check", "--format", "concise")
    assert (outcome.out.partition(" ")[0], outcome.err) == ("a.py:2:5:", "")


def test_each_bad_file_gets_one_line_and_the_rest_are_checked(write, cli, monkeypatch):
    monkeypatch.setattr(reading, "MAX_FILE_SIZE", 1 << 20)
    write({"good.py": "BAD", "binary.py": b"\0\1\2\3", "logo.png": b"\x89\0", "old.md": b"caf\xe9"})
    write({"huge.js": "\n" * (2 << 20), "syntax.py": "x = 1\ndef f(:\n", "syntax.json": "{"})
    os.symlink("nowhere", "broken.md")
    os.symlink("loop.md", "loop.md")
    os.symlink(".", "again")
    os.mkfifo("pipe.py")
    outcome = cli("check", "--format", "json")
    assert [finding["path"] for finding in json.loads(outcome.out)["findings"]] == ["good.py"]
    causes = dict(line.split(": ", 2)[1:] for line in outcome.err.splitlines())
    assert len(causes) == len(outcome.err.splitlines())
    assert "syntax error at line 2" in causes.pop("syntax.py")
    assert "JSON" in causes.pop("syntax.json")
    assert causes == {
        "binary.py": "skipped: binary file",
        "broken.md": "skipped: broken link",
        "huge.js": "skipped: larger than the limit of 1 MB",
        "loop.md": "skipped: too many levels of symbolic links",
        "old.md": "skipped: not valid UTF-8 or its declared encoding",
        "pipe.py": "skipped: not a regular file",
    }


def test_named_files_are_analysed_in_the_whole_project(write, found):
    write({"clock.py": "SOURCE", "src/send.py": "SINK", "other.py": "BAD"})
    assert found("clock.py") == found("src/send.py") == ["clock.py:1"]
    assert found("clock.py", "src/send.py") == ["clock.py:1"]
    assert found("other.py") == ["other.py:1"]


def test_paths_are_relative_to_the_working_folder(write, found, monkeypatch):
    root = write({"ctxlint.toml": "", "clock.py": "SOURCE", "src/send.py": "SINK", "b.py": "BAD"})
    monkeypatch.chdir(root / "src")
    assert found() == ["../clock.py:1"]


def test_a_folder_outside_any_project_is_its_own(write, found):
    write({"one/a.py": "SINK", "two/b.py": "SOURCE"})
    assert found("one") == []


def test_a_missing_path_names_the_nearest(write, cli):
    write({"agent.py": ""})
    assert cli("check", "agnet.py") == (
        2,
        "",
        "error: agnet.py: no such file or folder; did you mean `agent.py`?\n",
    )


def test_a_prompts_glob_that_matches_nothing_is_named(write, cli):
    write({"ctxlint.toml": 'prompts = ["brief/*", "breif/*", "!brief/old"]', "brief/ORDERS": "Go."})
    status, _, err = cli("check")
    assert (status, err) == (0, "warning: .: `breif/*` in `prompts` matches no file that is read\n")


@pytest.mark.parametrize(
    ("bulk", "expected"),
    [(b"function f(a){return a+1};", True), (b"QUJDREVGR0hJSktMTU5PUFFSU1", False)],
)
def test_minified_code_may_hold_a_string_of_many_lines(bulk, expected):
    data = b"const help = `" + b"a line\n" * 400 + b"`;" + bulk * 5000
    assert is_minified(Kind.JAVASCRIPT, data) == expected
