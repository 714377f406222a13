"""Applies fixes in memory, checking again after each round, and then writes the files."""

import difflib
import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator

from msgspec import Struct

from ctxlint.engine.edits import apply_edits, overlap
from ctxlint.engine.files import write_atomically
from ctxlint.engine.syntax import error_count
from ctxlint.engine.workspace import Workspace
from ctxlint.findings import Edit, Finding, Fix, Problem
from ctxlint.project.reading import Unreadable, normalize, read_bytes
from ctxlint.results import Report

_MOST_ROUNDS = 50

_Subject = tuple[str, str]  # a path and a rule


class Change(Struct):
    before: bytes
    after: bytes
    fixed: int = 0


class Fixing:
    """One run of fixes. Until `write`, the new contents are only the workspace's buffers."""

    def __init__(self, workspace: Workspace, check: Callable[[], Report], unsafe: bool) -> None:
        self.changes: dict[str, Change] = {}
        self.withheld = 0  # unsafe fixes that were not asked for
        self._workspace, self._check, self._unsafe = workspace, check, unsafe
        self.refusals: set[Problem] = set()
        self._failures: dict[str, None] = {}
        self._refused: set[_Subject] = set()
        self._report = check()
        for _ in range(_MOST_ROUNDS):
            if not self._round():
                break

    @property
    def report(self) -> Report:
        report = self._report
        report.fixed = sum(change.fixed for change in self.changes.values())
        report.problems = sorted({*report.problems, *self.refusals})
        report.failures = list(dict.fromkeys([*report.failures, *self._failures]))
        return report

    def write(self) -> None:
        unwritten = [path for path in self.changes if not self._write(path)]
        for path in unwritten:
            del self.changes[path], self._workspace.buffers[path]
        if unwritten:
            self._report = self._check()

    def diff(self) -> Iterator[bytes]:
        for path, change in sorted(self.changes.items()):
            name = self._report.shown(path).encode()
            tab = b"\t" if b" " in name else b""  # as git marks where such a name ends
            old, new = (_lines(content) for content in (change.before, change.after))
            left, right = (side + name + tab for side in (b"a/", b"b/"))
            for line in difflib.diff_bytes(difflib.unified_diff, old, new, left, right):
                yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"

    def _round(self) -> bool:
        """Apply the fixes that do not overlap, and say whether there were any."""
        chosen = list(self._choose())
        if not chosen:
            return False
        contents = self._edited(chosen)
        if contents is None:
            return True
        buffers = self._workspace.buffers
        earlier = dict(buffers)
        buffers |= {path: change.after for path, change in contents.items()}
        report = self._check()
        removed = _tally(self._report.findings) - _tally(report.findings)
        subjects = {_subject(finding) for finding, _ in chosen}
        if useless := subjects - removed.keys():
            self._refuse(useless, "it would not remove the finding")
            buffers.clear()
            buffers |= earlier
            self._report = self._check()
            return True
        for path, change in contents.items():
            self.changes.setdefault(path, change).after = change.after
        for subject, path in {_subject(f): fix.edits[0].span.path for f, fix in chosen}.items():
            self.changes[path].fixed += removed[subject]
        self._report = report
        return True

    def _choose(self) -> Iterator[tuple[Finding, Fix]]:
        taken: dict[str, list[Edit]] = defaultdict(list)
        self.withheld = 0
        for finding in self._report.findings:
            if _subject(finding) in self._refused:
                continue
            fix = self._workspace.fix_for(finding, self._failures.setdefault)
            if fix is None or not fix.edits:
                continue
            if not (fix.safe or self._unsafe):
                self.withheld += 1
            elif not any(overlap(e, other) for e in fix.edits for other in taken[e.span.path]):
                for edit in fix.edits:
                    taken[edit.span.path].append(edit)
                yield finding, fix

    def _edited(self, chosen: list[tuple[Finding, Fix]]) -> dict[str, Change] | None:
        """Return each file's new content, or refuse the fixes that spoil one and return None."""
        by_path: dict[str, dict[_Subject, list[Edit]]] = defaultdict(lambda: defaultdict(list))
        for finding, fix in chosen:
            for edit in fix.edits:
                by_path[edit.span.path][_subject(finding)].append(edit)
        contents = {}
        for path, groups in by_path.items():
            outcome = self._attempt(path, [edit for edits in groups.values() for edit in edits])
            if isinstance(outcome, Change):
                contents[path] = outcome
            else:
                spoiling = [s for s in groups if isinstance(self._attempt(path, groups[s]), str)]
                self._refuse(spoiling or groups, outcome)
        return contents if len(contents) == len(by_path) else None

    def _attempt(self, path: str, edits: list[Edit]) -> Change | str:
        """Return the change that some edits make, or the reason to refuse them."""
        file = self._report.files.get(path)
        if file is None:
            return f"{path} is not a file of the project"
        try:
            before = self._workspace.buffers.get(path) or read_bytes(self._absolute(path))
            if normalize(before, file.kind) != file.data:
                return "the file changed while it was being checked"
            after = apply_edits(before, file.kind, edits)
            data = normalize(after, file.kind)
        except (Unreadable, ValueError, SyntaxError) as error:
            return str(error)
        if error_count(file.kind, data) > error_count(file.kind, file.data):
            return "the file would no longer parse"
        return Change(before, after)

    def _refuse(self, subjects: Iterable[_Subject], reason: str) -> None:
        for path, rule in subjects:
            self._refused.add((path, rule))
            self.refusals.add(Problem(path, f"`{rule}` was not fixed: {reason}"))

    def _write(self, path: str) -> bool:
        change, target = self.changes[path], os.path.realpath(self._absolute(path))
        try:
            on_disk = read_bytes(target)
            if on_disk == change.after:
                return True  # it has a second name, through a link
            if on_disk != change.before:
                reason = "the file changed while it was being checked"
            elif not target.startswith(self._absolute("")):
                reason = "it is a link to a file outside the project"
            elif not os.access(target, os.W_OK):
                reason = "the file is read-only"
            else:
                write_atomically(target, change.after)
                return True
        except (Unreadable, OSError) as error:
            reason = str(getattr(error, "strerror", error)).lower()
        self.refusals.add(Problem(path, f"not fixed: {reason}"))
        return False

    def _absolute(self, path: str) -> str:
        return os.path.join(self._workspace.root, path)


def _subject(finding: Finding) -> _Subject:
    return finding.primary.span.path, finding.rule


def _tally(findings: Iterable[Finding]) -> Counter[_Subject]:
    return Counter(map(_subject, findings))


def _lines(content: bytes) -> list[bytes]:
    """Split only at LF, as `patch` does."""
    *whole, rest = content.split(b"\n")
    return [line + b"\n" for line in whole] + ([rest] if rest else [])
