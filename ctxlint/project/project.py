"""The whole project, as rules and analyses see it.

Every look at another file goes through `Project`, and every remembered answer through `memo`.
That records what an answer rests on, so a later run repeats only the work that an edit touches.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from functools import wraps
from itertools import compress, repeat
from operator import contains
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

from msgspec import Struct

from ctxlint.config import Config
from ctxlint.findings import Problem
from ctxlint.project.source import EVERY_KIND, Kind, SourceFile

# Splitting a file into words costs about as much as this many scans of its bytes.
_SEARCHES_BEFORE_INDEXING = 30
_FEW_CHANGES = 50
_NONE: Set[str] = frozenset()


class FileRead(Struct, frozen=True):
    """The content of a path was used, or its absence was."""

    path: str


class WordSearch(Struct, frozen=True, array_like=True):
    """A word to look for in files of some kinds, with what must stand around it."""

    word: bytes
    kinds: frozenset[Kind]
    before: tuple[bytes, ...] = ()
    after: bytes = b""
    flags: int = 0

    def finds(self, file: SourceFile) -> bool:
        if not (self.before or self.after):
            return file.kind in self.kinds and self.word in file.words
        return next(self.places(file), None) is not None

    def places(self, file: SourceFile) -> Iterator[int]:
        if file.kind not in self.kinds or self.word not in file.words:
            return
        if len(self.before) == 1 and self.word not in file.words_after(self.before[0]):
            return
        data, size, before = file.data, len(self.word), self.before or b""
        after = re.compile(self.after, self.flags).match
        for at in file.offsets(self.word):
            if data.endswith(before, 0, at) and after(data, at + size):
                yield at

    def count(self, file: SourceFile) -> int:
        return len(list(self.places(file)))


class Found(Struct, frozen=True, tag=True):
    """The files that a search found were used, and that it found no others."""

    search: WordSearch
    paths: tuple[str, ...]
    counts: tuple[int, ...] | None = None  # given if only the number of places in each was used

    def is_changed_by(self, path: str, file: SourceFile | None) -> bool:
        """Say whether it matters that a path now holds this file, or none."""
        if path not in self.paths:
            return file is not None and self.search.finds(file)
        if self.counts is None or file is None:
            return True
        return self.search.count(file) != self.counts[self.paths.index(path)]


class Listing(Struct, frozen=True):
    """The list of paths was used."""


class Answer(Struct, eq=False):
    """A remembered result, with what was read and reported on the way to it."""

    inputs: "list[Input]"
    value: Any = None


Input = FileRead | Found | Listing | Problem | Answer


class Project:
    def __init__(
        self,
        files: Iterable[SourceFile],
        config: Config,
        libraries: Callable[[], Iterable[Mapping[str, Any]]] = tuple,
    ) -> None:
        self.config = config
        self.libraries = libraries  # gives the library models: built in, from plugins, from config
        self.project = self  # lets `memo` take a project as it takes a file
        self.answers: dict[tuple[Any, ...], Answer] = {}
        self.inputs: list[Input] = []  # of the answer that is being worked out
        self.set_files(files)

    def set_files(
        self, files: Iterable[SourceFile], earlier: Iterable[Found] = (), changed: Set[str] = _NONE
    ) -> None:
        """Replace the files. The caller drops the answers that this makes stale.

        A search that was made `earlier` looks only at what it found and at the `changed` paths.
        """
        self._files = {file.path: file for file in sorted(files, key=lambda file: file.path)}
        for file in self._files.values():
            file.project = self
        self._by_kinds: dict[frozenset[Kind], list[SourceFile]] = {}
        self._indexes: dict[frozenset[Kind], list[frozenset[bytes]]] = {}
        self._scans: Counter[frozenset[Kind]] = Counter()
        self._searches: dict[tuple[WordSearch, bool], Answer] = {}
        self._earlier = {found.search: found.paths for found in earlier}
        self._changed = changed

    def get(self, path: str) -> SourceFile | None:
        self.inputs.append(FileRead(path))
        return self._files.get(path)

    def paths(self) -> Iterable[str]:
        """Return every path, sorted."""
        self.inputs.append(Listing())
        return self._files.keys()

    def containing(
        self,
        word: bytes,
        kinds: frozenset[Kind] = EVERY_KIND,
        before: tuple[bytes, ...] = (),
        after: re.Pattern[bytes] | None = None,
    ) -> list[SourceFile]:
        """Return the files in which `word` stands whole, sorted by path.

        An edit to any of them repeats the caller's work. So narrow the search where you can, to
        places that follow one of `before` and are followed by a match of `after`.
        """
        return self._ask(_search_for(word, kinds, before, after), False)  # type: ignore[no-any-return]

    def count(
        self,
        word: bytes,
        kinds: frozenset[Kind] = EVERY_KIND,
        before: tuple[bytes, ...] = (),
        after: re.Pattern[bytes] | None = None,
    ) -> int:
        """Count the places that `containing` finds. Only an edit that changes a count matters."""
        return self._ask(_search_for(word, kinds, before, after), True)  # type: ignore[no-any-return]

    def holds(self, word: bytes, kinds: frozenset[Kind] = EVERY_KIND) -> bool:
        """Say whether `word` stands whole in any file. One such file is all that this rests on."""
        found = self.containing(word, kinds)
        if found:
            self.inputs[-1] = FileRead(found[0].path)
        return bool(found)

    def _ask(self, search: WordSearch, counting: bool) -> Any:
        answer = self._searches.get((search, counting))
        if answer is None:
            files = self._search(search)
            counts = tuple(map(search.count, files)) if counting else None
            found = Found(search, tuple([file.path for file in files]), counts)
            answer = Answer([found], files if counts is None else sum(counts))
            self._searches[search, counting] = answer
        self.inputs.append(answer)
        return answer.value

    def _search(self, search: WordSearch) -> list[SourceFile]:
        earlier = self._earlier.get(search)
        if earlier is None or len(self._changed) > _FEW_CHANGES:
            return list(filter(search.finds, self._holding(search.word, search.kinds)))
        files = filter(None, map(self._files.get, sorted({*earlier, *self._changed})))
        return [file for file in files if file.path not in self._changed or search.finds(file)]

    def _holding(self, word: bytes, kinds: frozenset[Kind]) -> Iterable[SourceFile]:
        if kinds not in self._by_kinds:
            self._by_kinds[kinds] = [f for f in self._files.values() if f.kind in kinds]
        files = self._by_kinds[kinds]
        if kinds not in self._indexes:
            self._scans[kinds] += 1
            if self._scans[kinds] < _SEARCHES_BEFORE_INDEXING:
                return [file for file in files if file.holds(word)]
            self._indexes[kinds] = [file.words for file in files]
        return compress(files, map(contains, self._indexes[kinds], repeat(word)))

    def report_problem(self, path: str, message: str) -> None:
        self.inputs.append(Problem(path, message))


def _search_for(
    word: bytes, kinds: frozenset[Kind], before: tuple[bytes, ...], after: re.Pattern[bytes] | None
) -> WordSearch:
    if after is None:
        return WordSearch(word, kinds, before)
    return WordSearch(word, kinds, before, after.pattern, after.flags)


class InProject(Protocol):
    @property
    def project(self) -> Project: ...


Subject = TypeVar("Subject", bound=InProject)
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def memo(
    question: Callable[Concatenate[Subject, Arguments], Result],
) -> Callable[Concatenate[Subject, Arguments], Result]:
    """Remember a function's result for each subject and hashable arguments."""

    @wraps(question)
    def ask(subject: Subject, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        project = subject.project
        key: tuple[object, ...] = (question, subject, args)
        if kwargs:
            key += tuple(kwargs.items())
        answer = project.answers.get(key)
        if answer is None:
            answer = Answer([])
            outer, project.inputs = project.inputs, answer.inputs
            try:
                answer.value = question(subject, *args, **kwargs)
            finally:
                project.inputs = outer
                if answer.inputs:  # a caller that catches an error relies on these too
                    outer.append(answer)
            project.answers[key] = answer
        elif answer.inputs:  # most answers rest on their subject alone, and stay out of the graph
            project.inputs.append(answer)
        return answer.value  # type: ignore[no-any-return]

    return ask
