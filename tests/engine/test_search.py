import re
from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from ctxlint.api.testing import project_of
from ctxlint.project import source
from ctxlint.project.search import Searcher, WordSearch
from ctxlint.project.source import CODE, Kind, SourceFile

TEXTS = st.lists(st.sampled_from([b"x", b"a.x", b"a.x()", b"xy", b"\n"]), max_size=3).map(b" ".join)
PROJECTS = st.dictionaries(st.sampled_from("abcd"), TEXTS)
SEARCHES = st.builds(
    WordSearch,
    st.sampled_from(["files", "lines", "count", "any"]),
    st.just(b"x"),
    st.just(CODE),
    st.sampled_from([(), (b".",)]),
    st.sampled_from([b"", rb"\("]),
)


def files_of(texts):
    return {path: SourceFile(path, Kind.PYTHON, texts[path]) for path in sorted(texts)}


def result(found, texts):
    files = [(path, texts[path]) for path in found.paths]
    lines = [(file.path, found.search.lines(file)) for file in files_of(dict(files)).values()]
    results = {"files": files, "lines": lines, "count": sum(found.measures), "any": bool(files)}
    return results[found.search.use]


@given(PROJECTS, PROJECTS, st.sets(st.sampled_from("abcd"), max_size=2), SEARCHES)
def test_an_earlier_search_never_changes_a_result(before, edits, changed, search):
    after = {path: text for path, text in before.items() if path not in changed}
    after |= {path: text for path, text in edits.items() if path in changed}
    files = files_of(after)
    earlier = Searcher(files_of(before), (), set()).find(search)
    expected = result(Searcher(files, (), set()).find(search), after)
    assert result(Searcher(files, [earlier], changed).find(search), after) == expected
    if not any(earlier.is_changed_by(path, files.get(path)) for path in changed):
        assert result(earlier, before) == expected


def test_a_search_is_narrowed_to_files_with_another_word():
    project = project_of({"a.py": "x, y", "b.py": "x, yy", "c.py": "z.x", "d.py": "y"})
    found = project.containing(b"x", beside=(b"y", b"z"))
    assert [file.path for file in found] == ["a.py", "c.py"]


@given(
    st.lists(st.text("xy. (", max_size=24).map(str.encode), max_size=4),
    st.lists(st.sampled_from([b".", b" ", b". ", b"y."]), max_size=3).map(tuple),
    st.integers(0, 4),
)
def test_a_count_is_the_same_however_the_files_were_indexed(texts, before, indexed):
    files = files_of({f"{number}.py": text for number, text in enumerate(texts)})
    searcher = Searcher(files, (), set())
    with patch.object(source, "_BLOCK_SIZE", 5):
        for file in list(files.values())[:indexed]:
            file.restore_words(SourceFile("", file.kind, file.data).word_list())
            searcher.vocabulary.add([file])
        found = searcher.find(WordSearch("count", b"x", CODE, before))
    places = [text[: match.start()] for text in texts for match in re.finditer(rb"\bx\b", text)]
    assert sum(found.measures) == sum(lead.endswith(before or b"") for lead in places)


@given(st.text("xy. ", max_size=24).map(str.encode), st.text("xy.", max_size=3).map(str.encode))
def test_a_scan_finds_what_the_index_does(text, word):
    scanned, indexed = (SourceFile("a.py", Kind.PYTHON, text) for _ in range(2))
    assert bool(list(scanned.offsets(word))) == (word in indexed.words)
    assert list(scanned.offsets(word)) == list(indexed.offsets(word))
    assert scanned.offsets_after((b".",), word) == indexed.offsets_after((b".",), word)
