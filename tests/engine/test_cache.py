import os
import tempfile
from pathlib import Path
from unittest.mock import Mock

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ctxlint.api import EVERY_KIND, check
from ctxlint.api.checking import Config, Workspace
from ctxlint.engine import workers
from ctxlint.project import discovery, stamps

NAMES = st.sampled_from(["a.py", "b.md", "c/d.ts", "c/e.py", "settings.txt"])
LINES = ["BAD", "SOURCE", "SINK", "COUNT", "SETTINGS", "BROKEN", "# ctxlint: ignore[leak]"]
LINES += ["CALLS", "NARROW", "x()", "a.x", "a.x()"]
TEXTS = st.lists(st.sampled_from(LINES), max_size=3).map("\n".join)
CONFIGS = st.builds(
    Config,
    select=st.sampled_from([(), ("leak",), ("tally", "bad-word")]),
    exclude=st.sampled_from([(), ("c/",)]),
    cache_ttl=st.sampled_from([None, 60]),
)
STEPS = st.one_of(
    st.tuples(st.just("write"), NAMES, TEXTS),
    st.tuples(st.just("rename"), NAMES, NAMES),
    st.tuples(st.just("delete"), NAMES, st.none()),
    st.tuples(st.just("configure"), NAMES, CONFIGS),
)


def essence(report):
    return report.findings, report.problems, report.failures, report.recognised, report.suppressed


@settings(max_examples=120, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.dictionaries(NAMES, TEXTS, min_size=3), st.lists(STEPS, min_size=2, max_size=6))
def test_no_history_cache_or_number_of_processes_changes_the_findings(files, steps):
    with tempfile.TemporaryDirectory() as folder:
        root, config = Path(folder).resolve(), Config()
        (root / "c").mkdir()
        for name, text in files.items():
            (root / name).write_text(text)
        live = Workspace(root, config)
        for number, (action, name, argument) in enumerate([("start", "", None), *steps]):
            path = root / name
            if action == "write":
                path.write_text(argument)
            elif action == "rename" and path.exists():
                path.rename(root / argument)
            elif action == "delete":
                path.unlink(missing_ok=True)
            elif action == "configure":
                config, live = argument, Workspace(root, argument)
            count = number % 3 > 0
            expected = essence(Workspace(root, config).check(count=count))
            cached = Workspace(root, config, cache=True, processes=1 + number % 3)
            assert essence(cached.check(count=count)) == expected
            assert essence(live.check(count=count)) == expected


@pytest.fixture
def cache_file(write, found, tmp_path, monkeypatch):
    monkeypatch.setenv("CTXLINT_CACHE_DIR", str(tmp_path / "cache"))
    write({"a.py": "BAD", "b.py": "x"})
    assert found() == ["a.py:1"]
    [file] = (tmp_path / "cache").iterdir()
    return file


def test_only_what_an_edit_touches_is_repeated(cache_file, write, found, toys):
    toys.visits.clear()
    assert (found(), toys.visits) == (["a.py:1"], [])
    write({"b.py": "BAD"})
    assert (found(), toys.visits) == (["a.py:1", "b.py:1"], ["b.py"])
    assert sorted(os.listdir()) == ["a.py", "b.py"]


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-9], lambda data: data.replace(b"a.py", b"b.py", 2)],
)
def test_a_damaged_cache_counts_as_missing(cache_file, found, damage):
    cache_file.write_bytes(damage(cache_file.read_bytes()))
    assert found() == ["a.py:1"]


def test_a_cache_that_cannot_be_written_is_done_without(cache_file, found, monkeypatch):
    monkeypatch.setenv("CTXLINT_CACHE_DIR", str(cache_file / "below-a-file"))
    assert found() == ["a.py:1"]


def test_no_cache_neither_reads_nor_writes(cache_file, write, found, toys):
    before = cache_file.read_bytes()
    toys.visits.clear()
    write({"b.py": "y"})
    found("--no-cache")
    assert (toys.visits, cache_file.read_bytes()) == (["a.py", "b.py"], before)


def test_the_work_of_a_process_that_dies_is_made_up(write, found, toys):
    parent = os.getpid()
    dying = check("dying", EVERY_KIND)(lambda file: [] if os.getpid() == parent else os._exit(1))
    toys.add("dying", [dying])
    write({f"{number:03}.md": "BAD" for number in range(300)})
    assert len(found("--jobs", "3", "--no-cache")) == 300


def test_a_workspace_checks_buffers_and_keeps_unchanged_files(write):
    write({"clock.py": "x", "send.py": "SINK"})
    workspace = Workspace.around(".")
    first = workspace.check()
    workspace.set_buffer("clock.py", "# coding: utf-8\né = SOURCE")
    workspace.set_buffer("new/unsaved.py", "# coding: latin-1\né = BAD")
    second = workspace.check()
    spans = [finding.primary.span for finding in second.findings]
    assert [(span.path, span.column) for span in spans] == [("clock.py", 5), ("new/unsaved.py", 5)]
    assert second.files["send.py"] is first.files["send.py"]
    workspace.set_buffer("clock.py", None)
    assert workspace.check(["send.py"]).findings == []


def test_a_keystroke_need_not_read_the_disk(write):
    write({"a.py": "x", "b.py": "x"})
    workspace = Workspace.around(".")
    workspace.set_buffer("a.py", "\0")
    assert len(workspace.check().problems) == 1
    write({"b.py": "BAD"})
    workspace.set_buffer("a.py", "BAD")
    report = workspace.check(reread=False)
    assert ([f.primary.span.path for f in report.findings], report.problems) == (["a.py"], [])
    assert len(workspace.check().findings) == 2


def test_a_narrowed_search_finds_only_that_use_of_a_word(write, cli):
    write({"a.py": "CALLS", "b.py": "x(), a.x, a.xx()", "c.py": "x, a.x()"})
    assert "it is [SourceFile('c.py')]" in cli("check").out


def test_a_workspace_forgets_answers_about_old_versions(write):
    write({"send.py": "SINK, SETTINGS"})
    workspace = Workspace.around(".")
    sizes = []
    for number in range(9):
        workspace.set_buffer("a.json", f'["SOURCE", {number}]')
        workspace.check()
        sizes.append(sum(map(len, workspace.project.answers.values())))
    assert sizes[-1] == sizes[2]


def test_a_count_is_repeated_only_when_it_changes(write, toys):
    answers = []

    @check("counting", EVERY_KIND)
    def counting(file):
        if file.path == "a.md":
            answers.append((file.project.count(b"x", before=(b".",)), file.project.holds(b"y")))
        return []

    toys.add("counting", [counting])
    for text in "a.x x", "x a.x b", "a.x b.x", "y", "z":
        write({"a.md": "", "b.py": text})
        Workspace(Path.cwd(), Config(), cache=True).check()
    assert answers == [(1, False), (2, False), (0, True), (0, False)]


@pytest.mark.parametrize(
    ("ask", "edits", "expected"),
    [
        (lambda p: p.has("c.py"), [{"b.py": ""}, {"c.py": ""}, {"c.py": "x"}], [False, True]),
        (
            lambda p: (list(p.paths("c/")), list(p.paths_named("d"))),
            [{"b.py": ""}, {"e.py": ""}, {"c/b.py": ""}, {"d.py": ""}, {"d.py": "x"}],
            [([], []), (["c/b.py"], []), (["c/b.py"], ["d.py"])],
        ),
        (
            lambda p: p.lines(b"x"),
            [{"b.py": "x x"}, {"b.py": "y\nx x\nz"}, {"b.py": "y\nx z\n"}],
            [[("b.py", "x x")], [("b.py", "x z")]],
        ),
        (
            lambda p: p.some(lambda file: "yes" in file.text, b"x"),
            [{"b.py": "x", "c.py": "x yes"}, {"b.py": "x no"}, {"c.py": "x"}, {"b.py": "x yes"}],
            [True, False, True],
        ),
    ],
    ids=["has", "paths", "lines", "some"],
)
def test_a_narrow_question_is_repeated_only_when_it_must_be(write, toys, ask, edits, expected):
    answers = []

    @check("asking", EVERY_KIND)
    def asking(file):
        if file.path == "a.md":
            answers.append(ask(file.project))
        return []

    toys.add("asking", [asking])
    for edit in edits:
        write({"a.md": "", **edit})
        Workspace(Path.cwd(), Config(), cache=True).check()
    assert answers == expected


def test_freeing_memory_as_it_goes_changes_no_finding(cache_file, write, found, monkeypatch):
    write({"c.py": "SOURCE", "d.py": "SINK", "e.md": "COUNT BAD"})
    expected = found("--no-cache")
    monkeypatch.setattr(workers, "_LARGE_BYTES", 0)
    monkeypatch.setattr(workers, "_BYTES_BETWEEN_LOOKS", 0)
    monkeypatch.setattr(workers, "_BLOCKS_HELD", -(10**9))
    assert found() == expected
    write({"c.py": ""})
    assert found() == found("--no-cache") != expected


def test_a_minified_file_is_read_again_only_when_it_changes(tmp_path, monkeypatch):
    (path := tmp_path / "a.js").write_text("BAD;" * 900)
    (tmp_path / "b.py").write_text("")
    assert not Workspace(tmp_path, Config(), cache=True).check().findings
    read = Mock(wraps=discovery.read_bytes)
    monkeypatch.setattr(discovery, "read_bytes", read)
    assert not Workspace(tmp_path, Config(), cache=True).check().findings
    assert {Path(call.args[0]).name for call in read.call_args_list} & {"a.js", "b.py"} == {"b.py"}
    before = path.stat()
    path.write_text("BAD\n" + "ok;\n" * 899)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns + 1_000_000_000))
    assert len(Workspace(tmp_path, Config(), cache=True).check().findings) == 1


def test_a_settled_file_is_read_only_when_it_changes_or_is_needed(tmp_path, monkeypatch):
    def check():
        read.reset_mock()
        found = Workspace(tmp_path, Config(), cache=True).check([tmp_path / "a.py"]).findings
        return len(found), {Path(call.args[0]).name for call in read.call_args_list} & texts.keys()

    read = Mock(wraps=discovery.read_bytes)
    for module in discovery, stamps:
        monkeypatch.setattr(module, "read_bytes", read)
    texts = {"a.py": "x", "b.md": "SOURCE", "c.md": "y"}
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    assert check() == check() == (0, {"a.py", "b.md", "c.md"})  # too fresh to go by their times
    monkeypatch.setattr(discovery, "SETTLING_NANOSECONDS", -(10**10))
    check()
    (tmp_path / "a.py").write_text("BAD")
    assert check() == (1, {"a.py"})
    (tmp_path / "a.py").write_text("SINK")
    assert check() == (1, {"a.py", "b.md", "c.md"})  # a new search


@pytest.mark.parametrize("processes", [1, 2])
@pytest.mark.parametrize("edit", ["SINK", "BAD"])
@pytest.mark.parametrize("change", [Path.unlink, lambda path: path.write_text("")])
def test_a_file_that_changes_during_a_check_spoils_no_result(
    tmp_path, monkeypatch, change, edit, processes
):
    def check(cache=True):
        return essence(Workspace(root, Config(), cache=cache, processes=processes).check())

    def walk_then_change(*arguments):
        monkeypatch.setattr("ctxlint.engine.workspace.Discovery", discovery.Discovery)
        walk = discovery.Discovery(*arguments)
        change(root / "b.md")
        return walk

    monkeypatch.setattr(discovery, "SETTLING_NANOSECONDS", -(10**10))
    (root := tmp_path / "project").mkdir()
    (root / "a.py").write_text("x")
    (root / "b.md").write_text("SOURCE\nBAD")
    check()
    (root / "a.py").write_text(edit)
    monkeypatch.setattr("ctxlint.engine.workspace.Discovery", walk_then_change)
    assert check() == check(cache=False)
    (root / "b.md").write_text("SOURCE\nBAD")
    assert check() == check(cache=False)


def test_a_workspace_notices_an_edit_to_a_file_that_it_left_unread(tmp_path, monkeypatch):
    monkeypatch.setattr(discovery, "SETTLING_NANOSECONDS", -(10**10))
    (path := tmp_path / "a.md").write_text("fine")
    Workspace(tmp_path, Config(), cache=True).check()
    workspace = Workspace(tmp_path, Config(), cache=True)
    assert not workspace.check().findings
    path.write_text("BAD")
    assert len(workspace.check().findings) == 1


def test_a_syntax_error_is_named_on_every_run_that_covers_its_file(tmp_path):
    (tmp_path / "a.py").write_text("def (:\n")
    (tmp_path / "b.py").write_text("")
    for named, expected in ("b.py", []), ("a.py", ["a.py"]), ("", ["a.py"]), ("b.py", []):
        report = Workspace(tmp_path, Config(), cache=True, processes=2).check([tmp_path / named])
        assert [problem.path for problem in report.problems] == expected


def test_a_folder_that_is_swapped_for_one_of_the_same_age_is_read(tmp_path, monkeypatch):
    def coarse_status(path):
        status = os.stat(path)
        return os.stat_result(status, {"st_mtime_ns": 1, "st_ctime_ns": 1})

    monkeypatch.setattr(discovery, "status_of", coarse_status)
    root = tmp_path / "project"
    for folder, text in (root / "current", "fit"), (tmp_path / "next", "BAD"):
        folder.mkdir(parents=True)
        (folder / "a.md").write_text(text)
    assert not Workspace(root, Config(), cache=True).check().findings
    (root / "current").rename(tmp_path / "previous")
    (tmp_path / "next").rename(root / "current")
    assert len(Workspace(root, Config(), cache=True).check().findings) == 1
