"""Searches the files of a project for a word, and says which edits can change the result."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from functools import cache
from itertools import compress, islice, repeat
from operator import attrgetter, contains
from typing import Literal

from msgspec import Struct

from ctxlint import scanning
from ctxlint.project.source import SCANS_BEFORE_INDEXING, Kind, SourceFile
from ctxlint.project.vocabulary import Vocabulary

_FEW_CHANGES = 50

# What the caller gets, and so relies on: the files, the number of places, or that there is one.
Use = Literal["files", "count", "any"]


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
        if self.beside and file.words.isdisjoint(self.beside):
            return False
        if not (self.before or self.after):
            return file.kind in self.kinds and self.word in file.words
        return next(self.places(file), None) is not None

    def places(self, file: SourceFile) -> Iterator[int]:
        if file.kind not in self.kinds:
            return
        data, size = file.data, len(self.word)
        after = _matcher(self.after, self.flags)
        for at in file.offsets_after(self.before, self.word):
            if after(data, at + size):
                yield at

    def count(self, file: SourceFile) -> int:
        return len(list(self.places(file)))


@cache
def _matcher(source: bytes, flags: int) -> Callable[[bytes, int], object]:
    return re.compile(source, flags).match


class Found(Struct, frozen=True, tag=True):
    """The result of a search. One for `any` stops at the first path."""

    search: WordSearch
    paths: tuple[str, ...]
    counts: tuple[int, ...] = ()  # for `count`, the number of places in each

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
        return search.count(file) != self.counts[self.paths.index(path)]


class _Group(Struct):
    """The files that some searches look at."""

    files: list[SourceFile]
    unindexed: list[SourceFile]  # those whose words the vocabulary lacks
    words: Sequence[frozenset[bytes]] = ()  # of each file, once none is unindexed
    searches: int = 0


class Searcher:
    def __init__(
        self, files: Mapping[str, SourceFile], earlier: Iterable[Found], changed: Set[str]
    ) -> None:
        """A search made `earlier` need look only at what it found and at the `changed` paths."""
        self._files, self._changed = files, changed
        self._earlier = {f.search: f.paths for f in earlier} if len(changed) <= _FEW_CHANGES else {}
        self._groups: dict[object, _Group] = {}
        self.vocabulary = Vocabulary()

    def find(self, search: WordSearch) -> Found:
        most = 1 if search.use == "any" else None
        files = list(islice(self._matches(search), most))
        counts = tuple(map(search.count, files)) if search.use == "count" else ()
        return Found(search, tuple([file.path for file in files]), counts)

    def _matches(self, search: WordSearch) -> Iterator[SourceFile]:
        earlier, changed = self._earlier.get(search), self._changed
        if earlier is not None:
            for path in sorted({*earlier, *changed}):
                file = self._files.get(path)
                if file and (path not in changed or search.finds(file)):
                    yield file
        if earlier is None or (earlier and search.use == "any"):
            yield from filter(search.finds, self._holding(search))

    def _holding(self, search: WordSearch) -> Iterator[SourceFile]:
        word, kinds, beside = search.word, search.kinds, search.beside
        group = self._groups.get((kinds, beside))
        if group is None:
            files = [
                file
                for file in self._files.values()
                if file.kind in kinds and (not beside or any(map(file.holds, beside)))
            ]
            group = self._groups[kinds, beside] = _Group(files, files)
        group.searches += 1
        if group.unindexed and group.searches > SCANS_BEFORE_INDEXING:
            self.vocabulary.add(group.unindexed)
        group.unindexed = self.vocabulary.without(group.unindexed)
        is_known = self.vocabulary.knows(word)
        if not is_known:  # as with most searches that guess at a name
            texts = map(attrgetter("data"), group.unindexed)
            files = list(compress(group.unindexed, map(scanning.contains, texts, repeat(word))))
            return (file for file in files if word in file.words)
        if group.unindexed:
            return (file for file in group.files if file.holds(word))
        group.words = group.words or [file.words for file in group.files]
        return compress(group.files, map(contains, group.words, repeat(word)))
