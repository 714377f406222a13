"""A JSON document that is too long to hold: its long lists stay in the file until they are read."""

import json
import os
import re
from array import array
from bisect import bisect_left
from codecs import BOM_UTF8
from collections.abc import Container, Iterable, Iterator, Sequence

from msgspec import Raw, Struct

from ctxlint.trace.streams import CHUNK, MAX_RECORD, Store, joined

WINDOW = 1 << 20  # a value of up to this many bytes is not long
_DEEPEST = 8  # no format has its long lists further down
_LARGE_FILE = 256 << 20
_LONGEST_MARKER = 40
_SPACE = re.compile(r"[ \t\r\n]*")
_decode = json.JSONDecoder().raw_decode  # unlike msgspec, it tells where a value ends

Span = tuple[int, int]


class _Patience(Struct, frozen=True):
    """How many values a scan passes over before it leaves the document to be held whole."""

    free_values: int
    bytes_a_value: int


# Small values are slow to pass over one by one, which pays only if the file is costly to hold.
_BRIEF = _Patience(5_000, 400)
_LASTING = _Patience(500_000, 32)  # a value's place takes 16 bytes, and no record is this small


class _List(Struct):
    key: str | None  # None for the document itself
    starts: Sequence[int]  # of its items
    ends: Sequence[int]

    @property
    def start(self) -> int:
        return self.starts[0]

    @property
    def items(self) -> Iterator[Span]:
        return zip(self.starts, self.ends, strict=True)


class _Scanner:
    """Finds the long lists. In Latin-1, a position in the text is one in the file."""

    def __init__(self, chunks: Iterator[bytes], patience: _Patience) -> None:
        self.lists: list[_List] = []
        self._chunks = chunks
        self._patience = patience
        self._text = ""
        self._at = 0
        self._dropped = 0
        self._values = 0

    @property
    def position(self) -> int:
        return self._dropped + self._at

    def _fill(self, size: int) -> bool:
        """Have `size` characters in hand, and tell whether there are as many."""
        held, more = len(self._text) - self._at, []
        enough = size + WINDOW if held < size else 0
        while held < enough and (chunk := next(self._chunks, b"")):
            more.append(chunk.decode("latin-1"))
            held += len(chunk)
        if more:
            self._text = "".join([self._text[self._at :], *more])
            self._dropped, self._at = self.position, 0
        return held >= size

    def peek(self) -> str:
        """Return the next character that is not a space, or nothing at the end."""
        while self._fill(1):
            space = _SPACE.match(self._text, self._at)
            self._at = space.end() if space else self._at
            if self._at < len(self._text):
                return self._text[self._at]
        return ""

    def skip(self, mark: str) -> bool:
        found = bool(self.peek()) and self._text.startswith(mark, self._at)
        self._at += len(mark) * found
        return found

    def _expect(self, mark: str) -> None:
        if not self.skip(mark):
            raise ValueError(f"`{mark}` is missing")

    def value(self, key: str | None, depth: int) -> object:
        """Pass over a value, and return it unless it is a long list or object."""
        self._values += 1
        if (
            self._values
            > self._patience.free_values + self.position // self._patience.bytes_a_value
        ):
            raise ValueError("its values are too small")
        opening, size = self.peek(), WINDOW
        while True:
            has_more = self._fill(size)
            try:
                value, self._at = _decode(self._text, self._at)
            except ValueError:
                if not has_more or size >= MAX_RECORD:
                    raise
                if opening in "[{" and depth < _DEEPEST:
                    self._at += 1
                    if opening == "[":
                        self._list(key, depth)
                    else:
                        self._object(depth)
                    return None
                size *= 2
            else:
                return value

    def _members(self, closing: str) -> Iterator[int]:
        """Yield where each member starts. The caller passes over it."""
        if not self.skip(closing):
            yield self.position
            while not self.skip(closing):
                self._expect(",")
                self.peek()
                yield self.position

    def _list(self, key: str | None, depth: int) -> None:
        starts, ends = array("q"), array("q")
        for start in self._members("]"):
            self.value("", depth + 1)
            starts.append(start)
            ends.append(self.position)
        if starts:
            self.lists.append(_List(key, starts, ends))

    def _object(self, depth: int) -> None:
        for _ in self._members("}"):
            key = self.value("", _DEEPEST)
            self._expect(":")
            self.value(str(key), depth + 1)


class LongDocument:
    def __init__(self, store: Store, whole: Span, lists: list[_List]) -> None:
        self._store = store
        self._whole = whole
        self._lists = sorted(lists, key=lambda found: found.start)
        self._starts = [found.start for found in self._lists]
        self._mark = os.urandom(8).hex()  # no text can pass for a list that was left out
        self._left: dict[bytes, tuple[_List, Container[str | None]]] = {}

    def text(self, leaving: Container[str | None] = (), span: Span | None = None) -> bytes:
        """Return the text with one item for each long list under some keys. See `items`."""
        cuts = []
        for found in self._within(span or self._whole):
            if found.key in leaving:
                marker = f'"{self._mark}{found.start}"'.encode()
                self._left[marker] = found, leaving
                cuts.append((found.start, found.ends[-1], marker))
        return joined(self._without(span or self._whole, cuts))

    def abridged(self) -> bytes:
        """Return the text with only the first items of each long list."""
        cuts = []
        for found in self._lists:
            end = next((end for end in found.ends if end > found.start + WINDOW), None)
            if end is not None:
                cuts.append((end, found.ends[-1], b""))
        return joined(self._without(self._whole, sorted(cuts)))

    def items(self, items: Iterable[Raw]) -> Iterator[Raw]:
        """Yield the items of a list from `text`, with those that it left out."""
        for item in items:
            if len(item) < _LONGEST_MARKER and (left := self._left.get(bytes(item))):
                yield from (Raw(self.text(left[1], span)) for span in left[0].items)
            else:
                yield item

    def _within(self, span: Span) -> list[_List]:
        start, end = span
        return self._lists[bisect_left(self._starts, start + 1) : bisect_left(self._starts, end)]

    def _without(self, span: Span, cuts: list[tuple[int, int, bytes]]) -> Iterator[bytes]:
        at, end = span
        for start, stop, replacement in [*cuts, (end, end, b"")]:
            if start >= at:  # if not, it is inside the last cut
                self._store.seek(at)
                while at < start and (chunk := self._store.read(min(start - at, CHUNK))):
                    at += len(chunk)
                    yield chunk
                yield replacement
                at = stop


def scan(chunks: Iterator[bytes], store: Store, size: int = 0) -> LongDocument | None:
    """Return None unless the chunks, which `store` holds too, are one document with long lists.

    `size` is their total, if it is known.
    """
    scanner = _Scanner(chunks, _LASTING if size >= _LARGE_FILE else _BRIEF)
    scanner.skip(BOM_UTF8.decode("latin-1"))
    scanner.peek()
    start = scanner.position
    try:
        scanner.value(None, 0)
    except (ValueError, RecursionError):
        return None
    whole = start, scanner.position
    return (
        LongDocument(store, whole, scanner.lists) if scanner.lists and not scanner.peek() else None
    )
