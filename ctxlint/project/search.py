"""Searches the files of a project for a word, and says which edits can change the result."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from functools import cache
from itertools import compress, islice, repeat
from operator import attrgetter
from typing import Literal

from msgspec import Struct

from ctxlint import scanning
from ctxlint.project.source import SCANS_BEFORE_INDEXING, Kind, SourceFile
from ctxlint.project.vocabulary import Vocabulary

_FEW_CHANGES = 50
_OPENING = 8  # bytes; searches that guess at a name try many with one opening
_path_of, _data_of = attrgetter("path"), attrgetter("data")

# What the caller gets, and so relies on: the files, the lines of the places, their number, or that
# there is one.
Use = Literal["files", "lines", "count", "any"]


class WordSearch(Struct, frozen=True, array_like=True):
    """A word to look for in files of some kinds, with what must stand around it."""

    use: Use
    word: bytes
    kinds: frozenset[Kind]
    before: tuple[bytes, ...] = ()
    after: bytes = b""
    flags: int = 0
    beside: tuple[bytes, ...] = ()  # the file must also hold one of these words

    def finds(self, file: SourceFile) -> bool:
        if self.before or self.after:
            return any(self._places(file))
        return self._covers(file) and file.holds(self.word)

    def lines(self, file: SourceFile) -> list[bytes]:
        data, lines, end = file.data, [], -1
        for place in self._places(file):
            if place.start() > end:
                end = data.find(b"\n", place.start()) % (len(data) + 1)
                lines.append(data[data.rfind(b"\n", 0, place.start()) + 1 : end])
        return lines

    def measure(self, file: SourceFile) -> int:
        """Return the number of places or a digest of their lines, and 0 if there is none."""
        if self.use == "count":
            return len(list(self._places(file)))
        lines = self.lines(file)
        return scanning.digest(b"\n".join(lines)) | 1 if lines else 0

    def _covers(self, file: SourceFile) -> bool:
        return file.kind in self.kinds and (not self.beside or any(map(file.holds, self.beside)))

    def _places(self, file: SourceFile) -> Iterator[re.Match[bytes]]:
        """Yield a match that starts at the end of the word for each place."""
        offsets = file.offsets_after(self.before, self.word) if self._covers(file) else ()
        ends = map(len(self.word).__add__, offsets)
        return filter(None, map(_matcher(self.after, self.flags), repeat(file.data), ends))


@cache
def _matcher(source: bytes, flags: int) -> Callable[[bytes, int], re.Match[bytes] | None]:
    return re.compile(source, flags).match


class Found(Struct, frozen=True, tag=True):
    """The result of a search. One for `any` stops at the first path."""

    search: WordSearch
    paths: tuple[str, ...]
    measures: tuple[int, ...] = ()  # of each, for `count` and `lines`

    def is_changed_by(self, path: str, file: SourceFile | None) -> bool:
        """Say whether it matters that a path now holds this file, or none."""
        search = self.search
        if path not in self.paths:
            is_settled = search.use == "any" and self.paths
            return not is_settled and file is not None and search.finds(file)
        if file is None or search.use == "files":
            return True
        if search.use == "any":
            return not search.finds(file)
        return search.measure(file) != self.measures[self.paths.index(path)]


def _with_text(files: list[SourceFile], text: bytes) -> list[SourceFile]:
    return list(compress(files, map(scanning.contains, map(_data_of, files), repeat(text))))


class _Unindexed:
    """The files of some kinds that the vocabulary lacks. They are scanned while that is quicker."""

    def __init__(self, files: list[SourceFile], vocabulary: Vocabulary) -> None:
        self._files, self._vocabulary = files, vocabulary
        self._indexed = 0  # the vocabulary's size when the list was last brought up to date
        self._by_opening: dict[bytes, list[SourceFile]] = {}

    def with_text(self, word: bytes) -> list[SourceFile]:
        vocabulary, opening = self._vocabulary, word[:_OPENING]
        if len(self._by_opening) > SCANS_BEFORE_INDEXING:
            vocabulary.add(self._files)
        if self._indexed != len(vocabulary):
            self._files, self._indexed = vocabulary.without(self._files), len(vocabulary)
        if not self._files:
            return []
        if opening not in self._by_opening:
            self._by_opening[opening] = _with_text(self._files, opening)
        files = self._by_opening[opening]
        return files and _with_text(vocabulary.without(files), word)


class Searcher:
    def __init__(
        self, files: Mapping[str, SourceFile], earlier: Iterable[Found], changed: Set[str]
    ) -> None:
        """A search made `earlier` need look only at what it found and at the `changed` paths."""
        self._files, self._changed = files, changed
        self._earlier = {f.search: f.paths for f in earlier} if len(changed) <= _FEW_CHANGES else {}
        self._unindexed: dict[frozenset[Kind], _Unindexed] = {}
        self.vocabulary = Vocabulary()

    def find(self, search: WordSearch) -> Found:
        if search.use in ("count", "lines"):
            measures = {file.path: search.measure(file) for file in self._candidates(search)}
            paths = tuple(compress(measures, measures.values()))
            return Found(search, paths, tuple(filter(None, measures.values())))
        most = 1 if search.use == "any" else None
        return Found(search, tuple(map(_path_of, islice(self._matches(search), most))))

    def _candidates(self, search: WordSearch) -> list[SourceFile]:
        earlier = self._earlier.get(search)
        if earlier is None:
            return self._holding(search)
        return list(filter(None, map(self._files.get, sorted({*earlier, *self._changed}))))

    def _matches(self, search: WordSearch) -> Iterator[SourceFile]:
        earlier = self._earlier.get(search)
        for file in self._candidates(search):
            if (earlier and file.path not in self._changed) or search.finds(file):
                yield file
        if earlier and search.use == "any":  # it stopped at the first, which is gone
            yield from filter(search.finds, self._holding(search))

    def _holding(self, search: WordSearch) -> list[SourceFile]:
        """Return the files that the search may find, sorted."""
        files = self._with_text(search.word, search.kinds)
        if search.beside and files:
            others = (self._with_text(word, search.kinds) for word in search.beside)
            files = list(set().union(*map(set(files).intersection, others)))
        return sorted(files, key=_path_of)

    def _with_text(self, word: bytes, kinds: frozenset[Kind]) -> list[SourceFile]:
        if kinds not in self._unindexed:
            files = [file for file in self._files.values() if file.kind in kinds]
            self._unindexed[kinds] = _Unindexed(files, self.vocabulary)
        return [*self._unindexed[kinds].with_text(word), *self.vocabulary.holders(word)]
