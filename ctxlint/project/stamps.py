"""Tells from its size and times that a file is as it was, so that it need not be read."""

import os
from contextlib import suppress
from functools import cached_property
from mmap import mmap

from msgspec import Struct

from ctxlint.project.reading import Unreadable, normalize, read_bytes
from ctxlint.project.source import Kind, SourceFile
from ctxlint.scanning import digest

# A path, its inode, its size, and when its content and its status changed.
Stamp = tuple[str, int, int, int, int]
Content = tuple[Stamp, int, int]  # with the file's size as text, and its digest

# A coarse clock gives two writes the same time, so a file's stamp counts only once it is this old.
SETTLING_NANOSECONDS = 3_000_000_000


def stamp_of(path: str, status: os.stat_result) -> Stamp:
    # Moving a folder or a link puts another file at a path, and leaves that file's times alone.
    inode = status.st_ino % 2**64  # the cache stores no larger number
    return path, inode, status.st_size, status.st_mtime_ns, status.st_ctime_ns


class Seen(Struct, array_like=True):
    """What a walk has learnt about the files on disk."""

    minified: set[Stamp] = set()
    contents: list[Content] = []


class Alarm:
    """Says that a late read met other text than the walk expected, in any forked process."""

    def __init__(self) -> None:
        self._shared = mmap(-1, 1)

    def __bool__(self) -> bool:
        return bool(self._shared[0])

    def ring(self) -> None:
        self._shared[0] = 1


class UnreadFile(SourceFile):
    """A file whose digest is known. After a small edit, few others are ever asked for text."""

    def __init__(
        self, path: str, kind: Kind, location: str, content: Content, alarm: Alarm
    ) -> None:
        super().__init__(path, kind, b"")
        del self.data
        self._location, self._alarm = location, alarm
        _, self._size, self.digest = content

    @property
    def size(self) -> int:
        return self._size

    @cached_property
    def data(self) -> bytes:  # type: ignore[override]
        data = b""
        with suppress(Unreadable):
            data = normalize(read_bytes(self._location), self.kind)
        if digest(data) != self.digest:
            self._alarm.ring()
        return data
