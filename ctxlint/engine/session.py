"""Puts questions to a project, and after an edit repeats only those that it touches."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from functools import cache
from pathlib import Path
from typing import Any

from msgspec import Struct

from ctxlint.config import Config
from ctxlint.engine.dependencies import (
    Packed,
    pack,
    problems_in,
    reachable,
    searches_in,
    stale,
    unpack,
)
from ctxlint.engine.tasks import Outcomes, Question, Result, Task
from ctxlint.engine.workers import Job, perform_all
from ctxlint.findings import Finding, Item, Problem, Suppression
from ctxlint.processes import Progress
from ctxlint.project.libraries import parse_model, read_model
from ctxlint.project.project import Answer, Project
from ctxlint.project.source import Kind, SourceFile
from ctxlint.project.stamps import Seen

_RECURSION_LIMIT = 4000  # a flow through many functions nests deeper than Python's default allows


class Analysis(Struct):
    findings: list[Finding] = []
    items: list[Item] = []
    suppressions: list[Suppression] = []
    problems: set[Problem] = set()
    failures: list[str] = []


class Snapshot(Struct, array_like=True):
    """What a session knows, as plain data."""

    digests: dict[str, int]
    asked: frozenset[int]
    outcomes: Packed
    seen: Seen | None = None


class Session:
    def __init__(
        self, config: Config, models: Sequence[Path], questions: Sequence[Question]
    ) -> None:
        @cache
        def libraries() -> list[Mapping[str, Any]]:
            return [parse_model(str(path), read_model(path)) for path in models]

        self.project = Project((), config, libraries)
        self.files: dict[str, SourceFile] = {}
        self.learned = False  # whether the last analysis differs from the snapshot before it
        self._questions = questions
        self._asked: frozenset[int] = frozenset()  # of every file
        self._outcomes: Outcomes = {}
        self._graph: dict[Answer, None] = {}  # what the outcomes rest on, if it is known
        self._restored_digests: dict[str, int] | None = None

    def snapshot(self) -> Snapshot:
        return Snapshot(_digests(self.files), self._asked, pack(self._outcomes))

    def restore(self, snapshot: Snapshot) -> None:
        self._restored_digests = snapshot.digests
        self._asked, self._outcomes = snapshot.asked, unpack(snapshot.outcomes)

    def analyse(
        self,
        files: Iterable[SourceFile],
        wanted: frozenset[int],
        processes: int | None = 1,
        progress: Progress | None = None,
        also: Set[Task] = frozenset(),
    ) -> Analysis:
        """Answer the questions at the `wanted` positions for each file.

        The tasks of `also` are for other questions, and are performed anew each time.
        """
        changed, repeats = self._update(files)
        jobs = self._jobs(wanted, changed, {task for task in repeats if task[1] in wanted} | also)
        learned = bool(changed or repeats or wanted - self._asked)
        self._outcomes = {
            task: answer
            for task, answer in self._outcomes.items()
            if task[1] in wanted and task[0] not in changed and task not in repeats
        }
        self._asked = frozenset()  # so that an error or interruption leaves nothing half done
        usual_limit = sys.getrecursionlimit()
        sys.setrecursionlimit(max(usual_limit, _RECURSION_LIMIT))
        try:
            self._outcomes |= perform_all(jobs, self._questions, processes, progress)
        finally:
            sys.setrecursionlimit(usual_limit)
        self._asked, self.learned = wanted, learned
        self._graph = reachable(self._outcomes.values())
        return self._gather()

    def _update(self, files: Iterable[SourceFile]) -> tuple[set[str], set[Task]]:
        """Take on new files. Return the paths that differ, and the other tasks to repeat."""
        before = self._restored_digests or _digests(self.files)
        self._restored_digests, earlier = None, self.files.values()
        # An unchanged file keeps its object, and so its words and its parse.
        self.files = {
            file.path: old if (old := self.files.get(file.path)) and _are_alike(old, file) else file
            for file in files
        }
        self.project.inputs = []
        if not before:
            self.project.set_files(self.files.values())
            self.project.answers.clear()
            return set(self.files), set()
        now = _digests(self.files)
        changed = {path for path in before.keys() | now.keys() if before.get(path) != now.get(path)}
        graph = self._graph or reachable(self._outcomes.values())
        self._graph = {}
        self.project.set_files(self.files.values(), searches_in(graph), changed)
        dropped = stale(graph, changed, before.keys() ^ now.keys(), self.files)
        self._forget(graph.keys() - dropped, earlier)
        outcomes = self._outcomes.items()
        return changed, {task for task, a in outcomes if a in dropped or a.value.failure}

    def _forget(self, sound: Set[Answer], earlier: Iterable[SourceFile]) -> None:
        """Drop the remembered answers that may be wrong, or that are about a replaced file."""
        replaced = {id(file) for file in earlier if self.files.get(file.path) is not file}

        def is_gone(thing: object) -> bool:
            return id(getattr(thing, "file", thing)) in replaced

        def is_kept(key: Any, answer: Answer) -> bool:
            if answer.inputs:
                return answer in sound
            if type(key) is not tuple:
                return not is_gone(key)
            subject, arguments, *_ = key
            return not (is_gone(subject) or any(map(is_gone, arguments)))

        for question, answers in self.project.answers.items():
            self.project.answers[question] = {k: a for k, a in answers.items() if is_kept(k, a)}

    def _jobs(self, wanted: frozenset[int], changed: Set[str], repeats: Set[Task]) -> list[Job]:
        def by_kind(positions: Set[int]) -> dict[Kind, set[int]]:
            return {k: {p for p in positions if k in self._questions[p].kinds} for k in Kind}

        every, unasked = by_kind(wanted), by_kind(wanted - self._asked)
        again = defaultdict(set)
        for path, position in repeats:
            again[path].add(position)
        jobs: list[Job] = []
        for path, file in self.files.items():
            if positions := (every if path in changed else unasked)[file.kind] | again[path]:
                jobs.append((file, tuple(sorted(positions))))
        return jobs

    def _gather(self) -> Analysis:
        analysis = Analysis(problems=problems_in(self._graph))
        failed = defaultdict(list)
        for (path, _), answer in sorted(self._outcomes.items()):
            result: Result = answer.value
            analysis.findings += result.findings
            analysis.items += result.items
            analysis.suppressions += result.suppressions
            if result.failure:
                failed[result.failure].append(path)
        for (name, cause), (first, *rest) in failed.items():
            others = f" and {len(rest)} more" if rest else ""
            analysis.failures.append(f"{name} failed on {first}{others}: {cause}")
        return analysis


def _are_alike(old: SourceFile, new: SourceFile) -> bool:
    """A file that was left unread may have met other text than its digest stands for."""
    return old is new or (old.digest == new.digest and old.data == new.data)


def _digests(files: Mapping[str, SourceFile]) -> dict[str, int]:
    return {path: file.digest for path, file in files.items()}
