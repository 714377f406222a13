"""The whole project, as rules and analyses see it.

Every look at another file goes through `Project`, and every remembered answer through `memo`.
That records what an answer rests on, so a later run repeats only the work that an edit touches.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

from msgspec import Struct

from ctxlint.config import Config
from ctxlint.findings import Problem
from ctxlint.project.search import Found, Searcher, Use, WordSearch
from ctxlint.project.source import EVERY_KIND, Kind, SourceFile

_NONE: Set[str] = frozenset()


class FileRead(Struct, frozen=True):
    """The content of a path was used, or its absence was."""

    path: str


class Listing(Struct, frozen=True, tag=True):
    """The list of paths was used, or of those that hold some text."""

    part: str = ""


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
        # By question, and then by subject or, with more arguments, by a tuple of them all.
        self.answers: defaultdict[object, dict[object, Answer]] = defaultdict(dict)
        self.inputs: list[Input] = []  # of the answer that is being worked out
        self.set_files(files)

    def set_files(
        self, files: Iterable[SourceFile], earlier: Iterable[Found] = (), changed: Set[str] = _NONE
    ) -> None:
        """Replace the files. The caller drops the answers that this makes stale."""
        self._files = {file.path: file for file in sorted(files, key=lambda file: file.path)}
        for file in self._files.values():
            file.project = self
        self.size = sum(file.size for file in self._files.values())  # for scheduling, not for rules
        self._searcher = Searcher(self._files, earlier, changed)
        self.vocabulary = self._searcher.vocabulary
        self._by_name: dict[str, list[str]] = {}
        self._searches: dict[WordSearch, Answer] = {}

    def get(self, path: str) -> SourceFile | None:
        self.inputs.append(FileRead(path))
        return self._files.get(path)

    def has(self, path: str) -> bool:
        """Say whether there is a file at a path. No edit to it repeats the caller's work."""
        self.inputs.append(Listing(path))
        return path in self._files

    def paths(self, part: str = "") -> Iterable[str]:
        """Return every path, sorted, or those that hold some text."""
        self.inputs.append(Listing(part))
        return [path for path in self._files if part in path] if part else self._files.keys()

    def paths_named(self, name: str) -> Sequence[str]:
        """Return the paths of the files with a name, which may leave out the extension."""
        if not self._by_name:
            for path in self._files:
                whole = path.rpartition("/")[2]
                for each in {whole, whole.rpartition(".")[0]}:
                    self._by_name.setdefault(each, []).append(path)
        self.inputs.append(Listing(name))
        return self._by_name.get(name, ())

    def containing(
        self,
        word: bytes,
        kinds: frozenset[Kind] = EVERY_KIND,
        before: tuple[bytes, ...] = (),
        after: re.Pattern[bytes] | None = None,
        beside: tuple[bytes, ...] = (),
    ) -> list[SourceFile]:
        """Return the files in which `word` stands whole, sorted by path.

        An edit to any of them repeats the caller's work. So narrow the search where you can, to
        places that follow one of `before` and are followed by a match of `after`, in files that
        also hold one of the words `beside`.
        """
        files: list[SourceFile] = self._search("files", word, kinds, before, after, beside)
        return files

    def some(
        self,
        test: Callable[[SourceFile], object],
        word: bytes,
        kinds: frozenset[Kind] = EVERY_KIND,
        before: tuple[bytes, ...] = (),
        after: re.Pattern[bytes] | None = None,
    ) -> bool:
        """Say whether a file that `containing` finds passes a test.

        One that passes settles it, so edits to the others then repeat nothing.
        """
        inputs, start = self.inputs, len(self.inputs)
        for file in self.containing(word, kinds, before, after):
            end = len(inputs)
            if test(file):
                inputs[start:end] = [FileRead(file.path)]
                return True
        return False

    def lines(
        self, word: bytes, kinds: frozenset[Kind] = EVERY_KIND, before: tuple[bytes, ...] = ()
    ) -> list[tuple[str, str]]:
        """Return the path and text of each line with a word. Only edits to those lines matter."""
        search = WordSearch("lines", word, kinds, before)
        files = self._search("lines", word, kinds, before, None)
        return [(file.path, line.decode()) for file in files for line in search.lines(file)]

    def count(
        self,
        word: bytes,
        kinds: frozenset[Kind] = EVERY_KIND,
        before: tuple[bytes, ...] = (),
        after: re.Pattern[bytes] | None = None,
    ) -> int:
        """Count the places that `containing` finds. Only an edit that changes a count matters."""
        return int(self._search("count", word, kinds, before, after))

    def holds(
        self,
        word: bytes,
        kinds: frozenset[Kind] = EVERY_KIND,
        before: tuple[bytes, ...] = (),
        after: re.Pattern[bytes] | None = None,
    ) -> bool:
        """Say whether `containing` finds anything. Few edits change that."""
        return bool(self._search("any", word, kinds, before, after))

    def _search(
        self,
        use: Use,
        word: bytes,
        kinds: frozenset[Kind],
        before: tuple[bytes, ...],
        after: re.Pattern[bytes] | None,
        beside: tuple[bytes, ...] = (),
    ) -> Any:
        pattern, flags = (after.pattern, after.flags) if after else (b"", 0)
        search = WordSearch(use, word, kinds, before, pattern, flags, beside)
        answer = self._searches.get(search)
        if answer is None:
            found = self._searcher.find(search)
            files = [self._files[path] for path in found.paths]
            answer = Answer([found], sum(found.measures) if use == "count" else files)
            self._searches[search] = answer
        self.inputs.append(answer)
        return answer.value

    def report_problem(self, path: str, message: str) -> None:
        self.inputs.append(Problem(path, message))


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
        key: object = (subject, args) if args else subject
        if kwargs:
            key = (subject, args, *kwargs.items())
        answer = project.answers[question].get(key)
        if answer is None:
            answer = Answer([])
            outer, project.inputs = project.inputs, answer.inputs
            try:
                if key is subject:  # a call without unpacking is much quicker
                    answer.value = question(subject)  # type: ignore[call-arg]
                else:
                    answer.value = question(subject, *args, **kwargs)
            finally:
                project.inputs = outer
                if answer.inputs:  # a caller that catches an error relies on these too
                    outer.append(answer)
            project.answers[question][key] = answer
        elif answer.inputs:  # most answers rest on their subject alone, and stay out of the graph
            project.inputs.append(answer)
        return answer.value  # type: ignore[no-any-return]

    return ask
