from hypothesis import given
from hypothesis import strategies as st

from ctxlint.project.search import Searcher, WordSearch
from ctxlint.project.source import CODE, Kind, SourceFile

TEXTS = st.lists(st.sampled_from([b"x", b"a.x", b"a.x()", b"xy"]), max_size=3).map(b" ".join)
PROJECTS = st.dictionaries(st.sampled_from("abcd"), TEXTS)
SEARCHES = st.builds(
    WordSearch,
    st.sampled_from(["files", "count", "any"]),
    st.just(b"x"),
    st.just(CODE),
    st.sampled_from([(), (b".",)]),
    st.sampled_from([b"", rb"\("]),
)


def files_of(texts):
    return {path: SourceFile(path, Kind.PYTHON, texts[path]) for path in sorted(texts)}


def result(found, texts):
    files = [(path, texts[path]) for path in found.paths]
    return {"files": files, "count": sum(found.counts), "any": bool(files)}[found.search.use]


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
