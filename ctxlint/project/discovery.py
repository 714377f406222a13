"""Finds the files of a project and reads them."""

import os
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from ctxlint.config import Config
from ctxlint.findings import Problem
from ctxlint.project.globs import Globs
from ctxlint.project.kinds import (
    DEPENDENCY_FOLDERS,
    holds_tests,
    is_generated,
    is_minified,
    is_test,
    kind_of,
    may_be_a_tool,
)
from ctxlint.project.reading import Unreadable, normalize, read_bytes, status_of
from ctxlint.project.source import Kind, SourceFile
from ctxlint.project.stamps import SETTLING_NANOSECONDS, Alarm, Seen, Stamp, UnreadFile, stamp_of

_IGNORE_FILES = (".gitignore", ".ignore")  # a later one wins
_REPOSITORY_IGNORES = ".git/info/exclude"


class _Ignore(Struct):
    folder: str  # absolute, ending in a separator
    globs: Globs


class _Walk(Struct):
    top: str  # the folder that was asked for: nothing above it is a reason to skip a file
    exclude: Globs


class Discovery:
    """Paths are relative to the root, and a folder's ends in `/` unless it is the root's."""

    def __init__(
        self,
        root: Path,
        config: Config,
        overlay: Mapping[str, bytes],
        before: Seen,
    ) -> None:
        """Walk the project. `overlay` holds unsaved contents, which stand in for the disk's.

        Files that are as they were seen `before` are read only when they are needed.
        """
        self.files: dict[str, SourceFile] = {}
        self.problems: set[Problem] = set()
        self.minified: set[Stamp] = set()
        self.is_outdated = Alarm()
        self._stamped: list[tuple[Stamp, SourceFile]] = []
        self._minified_before = before.minified
        self._contents_before = {each[0]: each for each in before.contents}
        self._settled = time.time_ns() - SETTLING_NANOSECONDS
        self._root = os.path.join(root, "")
        self._overlay = overlay
        self._exclude = Globs.configured(config.exclude)
        self._prompts = Globs.configured(config.prompts)
        self._attempts: dict[str, tuple[Kind, bool]] = {}  # the arguments of each `_read`
        self._entered: dict[str, list[_Ignore]] = {}
        self._walk("", _inherited_ignores(root), _Walk("", self._exclude))
        for glob in config.prompts:
            if not glob.startswith("!") and not any(
                map(Globs.configured([glob]).match, self._attempts)
            ):
                self.problems.add(
                    Problem(".", f"`{glob}` in `prompts` matches no file that is read")
                )

    def seen(self) -> Seen:
        contents = [(stamp, file.size, file.digest) for stamp, file in self._stamped]
        return Seen(self.minified, contents)

    def add_named(self, path: str) -> None:
        """Add a file or folder that the user asked for, even if the walk passed over it."""
        if os.path.isdir(self._root + path):
            folder = f"{path}/" if path else ""
            if folder not in self._entered or is_test(f"{folder}x", Kind.PYTHON):
                exclude = Globs(()) if self._exclude.match(folder) else self._exclude
                self._walk(folder, self._entered.get(folder, []), _Walk(folder, exclude))
        elif path not in self.files:
            if kind := self._kind(path):
                self._read(path, kind, named=True)
            else:
                self.problems.add(Problem(_printable(path), "skipped: not a kind of file to check"))

    def refresh_overlay(self) -> None:
        """Take the overlay's present contents for the files that were found."""
        for path in self._overlay.keys() & self._attempts.keys():
            self.files.pop(path, None)
            self.problems = {problem for problem in self.problems if problem.path != path}
            self._read(path, *self._attempts[path])

    def _walk(self, top: str, outer: list[_Ignore], walk: _Walk) -> None:
        pending = [(top, outer)]
        while pending:
            folder, ignores = pending.pop()
            names = self._list(folder)
            if "pyvenv.cfg" in names and folder != top:
                continue
            self._entered[folder] = ignores
            ignores = _read_ignores(self._root + folder, names) + ignores
            for name, is_folder in names.items():
                path = folder + name
                if is_folder:
                    if not (name in DEPENDENCY_FOLDERS or self._ignored(f"{path}/", ignores, walk)):
                        pending.append((f"{path}/", ignores))
                elif (kind := self._kind(path)) and not self._skipped(path, kind, ignores, walk):
                    self._read(path, kind, named=False)

    def _list(self, folder: str) -> dict[str, bool]:
        """Say of each name in a folder whether it is a folder. Links to folders are left out."""
        names = {}
        try:
            with os.scandir(self._root + folder) as entries:
                for entry in entries:
                    if not (entry.is_symlink() and os.path.isdir(entry)):
                        names[entry.name] = entry.is_dir(follow_symlinks=False)
        except FileNotFoundError:
            pass  # only unsaved files are in it
        except OSError as error:
            cause = str(error.strerror).lower()
            self.problems.add(Problem(_printable(folder) or ".", f"skipped: {cause}"))
        for path in self._overlay:
            if path.startswith(folder):
                name, slash, _ = path[len(folder) :].partition("/")
                names.setdefault(name, bool(slash))
        return names

    def _kind(self, path: str) -> Kind | None:
        return kind_of(path) or (Kind.MARKDOWN if self._prompts.match(path) else None)

    def _skipped(self, path: str, kind: Kind, ignores: list[_Ignore], walk: _Walk) -> bool:
        if is_generated(path.rpartition("/")[2]) or self._ignored(path, ignores, walk):
            return True
        if not is_test(path[len(walk.top) :], kind) or self._prompts.match(path):
            return False
        with suppress(Unreadable):
            return not may_be_a_tool(path) or holds_tests(
                self._overlay[path] if path in self._overlay else read_bytes(self._root + path)
            )
        return True

    def _ignored(self, path: str, ignores: list[_Ignore], walk: _Walk) -> bool:
        return walk.exclude.match(path) or _is_ignored(self._root + path, ignores)

    def _read(self, path: str, kind: Kind, named: bool) -> None:
        self._attempts[path] = kind, named
        try:
            if _printable(path) != path:
                raise Unreadable("its name is not valid UTF-8")
            if file := self._file(path, kind, named):
                self.files[path] = file
        except Unreadable as error:
            if named or kind not in (Kind.OTHER, Kind.TYPES):
                self.problems.add(Problem(_printable(path), f"skipped: {error}"))

    def _file(self, path: str, kind: Kind, named: bool) -> SourceFile | None:
        """Return None for a file that is minified and was not named."""
        if (raw := self._overlay.get(path)) is not None:
            return _unless_minified(path, kind, raw, named)
        location = self._root + path
        status = status_of(location)
        stamp = stamp_of(path, status)
        file: SourceFile | None = None
        if content := self._contents_before.get(stamp):
            file = UnreadFile(path, kind, location, content, self.is_outdated)
        elif named or stamp not in self._minified_before:
            file = _unless_minified(path, kind, read_bytes(location, status), named)
        if file is None:
            self.minified.add(stamp)
        elif not named and max(stamp[-2:]) < self._settled:  # a named file may be minified
            self._stamped.append((stamp, file))
        return file


def _unless_minified(path: str, kind: Kind, raw: bytes, named: bool) -> SourceFile | None:
    is_kept = named or not is_minified(kind, raw)
    return SourceFile(path, kind, normalize(raw, kind)) if is_kept else None


def _printable(path: str) -> str:
    return path if path.isascii() else path.encode(errors="backslashreplace").decode()


def _is_ignored(absolute: str, ignores: list[_Ignore]) -> bool:
    for ignore in ignores:  # innermost first
        verdict = ignore.globs.verdict(absolute[len(ignore.folder) :])
        if verdict is not None:
            return verdict
    return False


def _read_ignores(folder: str, present: Iterable[str]) -> list[_Ignore]:
    lines: list[str] = []
    for name in _REPOSITORY_IGNORES, *_IGNORE_FILES:
        if name.partition("/")[0] in present:
            with suppress(Unreadable):  # as git does
                lines += read_bytes(folder + name).decode("utf-8-sig", "replace").splitlines()
    return [_Ignore(folder, Globs(lines))] if lines else []


def _inherited_ignores(root: Path) -> list[_Ignore]:
    """Return the ignore files between the root and the top of a repository that holds it."""
    ignores = []
    folder = root
    while not os.path.exists(folder / ".git"):
        if folder == folder.parent:
            return []
        folder = folder.parent
        ignores += _read_ignores(os.path.join(folder, ""), (".git", *_IGNORE_FILES))
    return [] if _is_ignored(os.path.join(root, ""), ignores) else ignores
