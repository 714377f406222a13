"""Tells from its size and times that a file is as it was, so that it need not be read."""

import os
from functools import cached_property

from msgspec import Struct

from ctxlint.project.reading import Unreadable, normalize, read_bytes
from ctxlint.project.source import Kind, SourceFile

Stamp = tuple[str, int, int, int]  # a path, its size, and when its content and its status changed

# A coarse clock gives two writes the same time, so a file's stamp counts only once it is this old.
SETTLING_NANOSECONDS = 3_000_000_000


def stamp_of(path: str, status: os.stat_result) -> Stamp:
    return path, status.st_size, status.st_mtime_ns, status.st_ctime_ns


class Seen(Struct, array_like=True):
    """What a walk has learnt about the files on disk."""

    minified: set[Stamp] = set()
    contents: list[tuple[Stamp, int, int]] = []  # each with its size as text, and its digest


class UnreadFile(SourceFile):
    """A file whose digest is known. After a small edit, few others are ever asked for text."""

    def __init__(self, path: str, kind: Kind, location: str, size: int, digest: int) -> None:
        super().__init__(path, kind, b"")
        del self.data
        self._location, self._size, self.digest = location, size, digest

    @property
    def size(self) -> int:
        return self._size

    @cached_property
    def data(self) -> bytes:  # type: ignore[override]
        try:
            return normalize(read_bytes(self._location), self.kind)
        except Unreadable:  # it has changed since the walk, which the next one will see
            return b""
