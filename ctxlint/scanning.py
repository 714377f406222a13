"""Searches bytes for fixed text, some ten times as fast as `bytes.find` and `re` do."""

import re
from collections.abc import Iterable, Iterator
from sys import maxsize
from typing import TYPE_CHECKING

__all__ = [
    "contains",
    "count",
    "digest",
    "find",
    "matches_at",
    "matches_from",
    "occurrences",
    "translate",
]

if TYPE_CHECKING:

    def find(data: bytes, text: bytes, start: int = 0, end: int = maxsize, /) -> int: ...

    def contains(data: bytes, text: bytes, start: int = 0, end: int = maxsize, /) -> bool: ...

    def count(data: bytes, text: bytes, /) -> int: ...

    def digest(data: bytes | str, /) -> int:
        """Return a hash of 64 bits that is the same in every run."""

    def translate(data: bytes, table: bytes, /) -> bytes: ...

else:
    from stringzilla import contains, count, find, translate
    from stringzilla import hash as digest


def occurrences(data: bytes, text: bytes, start: int = 0, end: int = maxsize) -> list[int]:
    """Return each offset at which some text starts."""
    found = []
    at = find(data, text, start, end)
    while at >= 0:
        found.append(at)
        at = find(data, text, at + 1, end)
    return found


def matches_at(
    data: bytes, opening: bytes, pattern: re.Pattern[bytes]
) -> Iterator[re.Match[bytes]]:
    """Yield the matches of a pattern directly after each occurrence of some text."""
    for at in occurrences(data, opening):
        if match := pattern.match(data, at + len(opening)):
            yield match


def matches_from(
    data: bytes, starts: Iterable[bytes], pattern: re.Pattern[bytes]
) -> list[re.Match[bytes]]:
    """Return, in order, the matches of a pattern that begin with one of some texts."""
    offsets = sorted({at for start in starts for at in occurrences(data, start)})
    return [match for at in offsets if (match := pattern.match(data, at))]
