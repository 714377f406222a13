"""Which files to read, and which of them belong to one session."""

import os
import stat
import sys
from collections.abc import Iterator, Sequence
from operator import attrgetter

from msgspec import Struct

from ctxlint.errors import UsageError
from ctxlint.trace.file import STDIN

_SUFFIXES = (".jsonl", ".ndjson", ".json", ".har", ".yaml", ".yml", ".gz")
_NOT_ENTERED = (".git", "node_modules", ".venv")
_SUBAGENTS = f"{os.sep}subagents{os.sep}"
_TRAJECTORY = "trajectory."


class Group(Struct):
    """Files that are read together: those of subagents, then their parent's."""

    paths: list[str] = []
    named: set[str] = set()  # given by name, so it is an error if one is no trace
    size: int = 0
    is_on_disk: bool = True


def find_groups(paths: Sequence[str]) -> list[Group]:
    groups: dict[str, Group] = {}
    seen: dict[tuple[int, int], Group] = {}
    for given in paths:
        if given == STDIN:
            if sys.stdin is None:
                raise UsageError("standard input is closed")
            groups[STDIN] = Group([STDIN], {STDIN}, is_on_disk=False)
            continue
        if not os.path.exists(given):
            raise UsageError(f"{given}: no such file or folder")
        given = os.path.normpath(given)
        is_folder = os.path.isdir(given)
        for path in _files_in(given) if is_folder else [given, *_companions(given)]:
            status = os.stat(path)
            identity = status.st_dev, status.st_ino
            if identity not in seen:
                key = _owner(path)
                group = seen[identity] = groups.get(key) or groups.setdefault(key, Group())
                group.paths.append(path)
                group.size += status.st_size
                group.is_on_disk &= stat.S_ISREG(status.st_mode)
            if path == given:
                seen[identity].named.add(path)
    for group in groups.values():
        group.paths.sort(key=lambda path: (_SUBAGENTS not in path, path))
    return [groups[key] for key in sorted(groups)]


def _files_in(folder: str) -> Iterator[str]:
    """Yield regular files only: a pipe would block, and a link to a folder may loop."""
    folders = [folder]
    while folders:
        try:
            entries = sorted(os.scandir(folders.pop()), key=attrgetter("name"))
        except OSError as error:
            raise UsageError(f"{error.filename}: {error.strerror}") from None
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                if entry.name not in _NOT_ENTERED:
                    folders.append(entry.path)
            elif entry.name.lower().endswith(_SUFFIXES) and _is_file(entry):
                yield entry.path.removeprefix(f".{os.sep}")


def _is_file(entry: os.DirEntry[str]) -> bool:
    return entry.is_file(follow_symlinks=False) or os.path.isfile(entry.path)  # a link may loop


def _companions(path: str) -> Iterator[str]:
    """Yield the files in which the subagents of a session are recorded."""
    subagents = path.removesuffix(".gz").removesuffix(".jsonl") + _SUBAGENTS
    if os.path.isdir(subagents):
        yield from _files_in(subagents)
    folder, name = os.path.split(path)
    if name == f"{_TRAJECTORY}json":
        for other in sorted(os.listdir(folder or ".")):
            beside = os.path.join(folder, other)
            if other.startswith(_TRAJECTORY) and other.endswith(".json") and os.path.isfile(beside):
                yield beside


def _owner(path: str) -> str:
    """Return a name that the files of one session share."""
    if _SUBAGENTS in path:
        return path.rpartition(_SUBAGENTS)[0]
    if _TRAJECTORY in path and os.path.basename(path).startswith(_TRAJECTORY):
        return os.path.join(os.path.dirname(path), _TRAJECTORY)
    return path.removesuffix(".gz").removesuffix(".jsonl")
