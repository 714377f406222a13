"""Finds the files of a project and reads them."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from ctxlint.config import Config
from ctxlint.findings import Problem
from ctxlint.project.globs import Globs
from ctxlint.project.kinds import DEPENDENCY_FOLDERS, is_generated, is_minified, is_test, kind_of
from ctxlint.project.reading import Unreadable, normalize, read_bytes
from ctxlint.project.source import Kind, SourceFile

_IGNORE_FILES = (".gitignore", ".ignore")

# The ignore files that apply in a folder, innermost first, each with the folder that holds it.
_Ignores = tuple[tuple[str, Globs], ...]


class Discovery:
    """One walk. Paths are relative to the root, and a folder's ends in `/` unless it is empty."""

    def __init__(self, root: Path, config: Config, overlay: Mapping[str, bytes]) -> None:
        self.files: dict[str, SourceFile] = {}
        self.problems: set[Problem] = set()
        self._root = os.path.join(root, "")
        self._overlay = overlay
        self._exclude = Globs(config.exclude)
        self._prompts = Globs(config.prompts)

    def walk(self, folder: str = "") -> None:
        """Add the files below a folder, even if a walk from the root would skip the folder."""
        ignores = self._ignores_in("", [".git/info/exclude"]) if not folder else ()
        self._walk(folder, ignores, len(folder))

    def add_named(self, path: str, force_exclude: bool = False) -> None:
        """Add a file or folder that the user asked for."""
        if os.path.isdir(self._root + path):
            folder = f"{path}/" if path else ""
            reached = any(known.startswith(folder) for known in self.files)
            if not reached and not force_exclude:
                self.walk(folder)
        elif path not in self.files and not force_exclude:
            kind = self._kind(path)
            if kind:
                self._read(path, kind, named=True)
            else:
                self.problems.add(Problem(path, "not a kind of file that ctxlint reads"))

    def _walk(self, folder: str, ignores: _Ignores, top: int) -> None:
        try:
            with os.scandir(self._root + folder) as listing:
                entries = {entry.name: entry for entry in listing}
        except OSError as error:
            self.problems.add(Problem(folder or ".", str(error.strerror).lower()))
            return
        if "pyvenv.cfg" in entries and len(folder) > top:
            return
        ignores = self._ignores_in(folder, [n for n in _IGNORE_FILES if n in entries]) + ignores
        for name in sorted({*entries, *self._unsaved_in(folder)}):
            path, entry = folder + name, entries.get(name)
            if entry and entry.is_dir(follow_symlinks=False):
                if name not in DEPENDENCY_FOLDERS and not self._ignored(f"{path}/", ignores, top):
                    self._walk(f"{path}/", ignores, top)
            elif (kind := self._kind(path)) and not self._skipped(path, kind, ignores, top):
                is_alias = entry and entry.is_symlink() and self._is_alias(path)
                if not is_alias:
                    self._read(path, kind, named=False)

    def _unsaved_in(self, folder: str) -> Iterator[str]:
        for path in self._overlay:
            if path.startswith(folder) and "/" not in path[len(folder) :]:
                yield path[len(folder) :]

    def _is_alias(self, link: str) -> bool:
        """Say whether a link is a second name for a file of the project, as CLAUDE.md often is."""
        target = os.path.realpath(self._root + link)
        inside = target.startswith(self._root) and os.path.isfile(target)
        return inside and kind_of(target) is not None

    def _kind(self, path: str) -> Kind | None:
        return kind_of(path) or (Kind.MARKDOWN if self._prompts.match(path) else None)

    def _skipped(self, path: str, kind: Kind, ignores: _Ignores, top: int) -> bool:
        name = path.rpartition("/")[2]
        if is_generated(name) or self._ignored(path, ignores, top):
            return True
        return is_test(path[top:], kind) and not self._prompts.match(path)

    def _ignored(self, path: str, ignores: _Ignores, top: int) -> bool:
        if not top and self._exclude.match(path):
            return True
        for folder, globs in ignores:
            verdict = globs.verdict(path[len(folder) :])
            if verdict is not None:
                return verdict
        return False

    def _ignores_in(self, folder: str, names: Iterable[str]) -> _Ignores:
        lines: list[str] = []
        for name in names:
            try:
                lines += (
                    read_bytes(self._root + folder + name).decode("utf-8-sig", "replace")
                ).splitlines()
            except Unreadable:
                continue  # git passes over these too
        return ((folder, Globs(lines)),) if lines else ()

    def _read(self, path: str, kind: Kind, named: bool) -> None:
        try:
            raw = self._overlay[path] if path in self._overlay else read_bytes(self._root + path)
            data = normalize(raw, kind)
        except Unreadable as error:
            if named or kind is not Kind.OTHER:
                self.problems.add(Problem(path, f"skipped: {error}"))
            return
        if named or not is_minified(kind, data):
            self.files[path] = SourceFile(path, kind, data)
