"""One trace file as a stream of records."""

import io
import os
import sys
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable, Collection, Container, Iterable, Iterator
from functools import cache
from itertools import chain, islice
from typing import IO, TYPE_CHECKING, Any, TypeVar

import msgspec
from msgspec import Raw, Struct

from ctxlint.patterns import lazy_pattern
from ctxlint.scanning import count
from ctxlint.trace import streams
from ctxlint.trace.model import Notes
from ctxlint.trace.streams import Unreadable

if TYPE_CHECKING:
    from ctxlint.trace.long_document import LongDocument

STDIN = "-"
_LINES_SAMPLED = 100
_PROBLEMS_LISTED = 5

# JavaScript writes half of a pair when it cuts a string inside an emoji.
_LONE_SURROGATE = lazy_pattern(rb"(\\\\|\\u[dD][89abAB]..\\u[dD][c-fC-F]..)|\\u[dD][89a-fA-F]..")
# Python writes these, as for a log probability, although JSON has no such numbers.
_NOT_A_NUMBER = lazy_pattern(rb'("(?:[^"\\]++|\\.)*+"?)|-?Infinity|NaN')

Record = TypeVar("Record")
Keys = dict[str, Raw]


class NoTrace(Unreadable):
    """Nothing suggests that a file was ever a trace."""


class _Typed(Struct):
    type: Any = None


_decoder: Callable[[Any], msgspec.json.Decoder[Any]] = cache(
    lambda shape: msgspec.json.Decoder(shape, strict=False)
)


def decode(data: bytes | Raw | str, shape: type[Record] | Any) -> Record:
    """Decode JSON, or raise `ValueError`."""
    try:
        try:
            return _decoder(shape).decode(data)  # type: ignore[no-any-return]
        except msgspec.DecodeError as error:
            text = data.encode() if isinstance(data, str) else bytes(data)
            if isinstance(error, msgspec.ValidationError) or (mended := _mended(text)) == text:
                raise
            return _decoder(shape).decode(mended)  # type: ignore[no-any-return]
    except RecursionError:
        raise ValueError(f"it is nested more than {sys.getrecursionlimit()} deep") from None


def _mended(text: bytes) -> bytes:
    text = _LONE_SURROGATE.sub(lambda match: match[1] or rb"\ufffd", text)
    if b"NaN" in text or b"Infinity" in text:
        text = _NOT_A_NUMBER.sub(lambda match: match[1] or b"null", text)
    return text


class TraceFile:
    """An open file or standard input, which a reader goes through once."""

    def __init__(self, stream: IO[bytes], name: str, notes: Notes) -> None:
        self.name = name
        self.notes = notes
        self._stream = stream
        self._problems = 0
        self._head: list[bytes] = []  # the blocks of lines that have been sampled
        self._rest: Iterator[bytes] = iter(())
        self._text: bytes | None = None
        self._items: list[Raw] | None = None  # of a file that is one array of records
        self._long: LongDocument | None = None
        self._spool: IO[bytes] | None = None

    def __enter__(self) -> "TraceFile":
        return self

    def __exit__(self, *_: object) -> None:
        if self._spool is not None:
            self._spool.close()

    @property
    def stem(self) -> str:
        return os.path.basename(self.name).removesuffix(".gz").rsplit(".", 1)[0]

    @property
    def is_json(self) -> bool:
        return self._opening in (b"{", b"[")

    @property
    def _opening(self) -> bytes:
        lines = islice(_lines_of(self._head), _LINES_SAMPLED)
        return next(filter(None, (line[:200].lstrip() for line in lines)), b"")[:1]

    def samples(self) -> Iterator[Keys]:
        """Yield the top-level keys of the first records, or of the whole document."""
        self._begin()
        keys: Keys
        found = False
        for line in islice(_lines_of(self._sampled_blocks()), _LINES_SAMPLED):
            if line.startswith(b"{"):
                try:
                    keys = decode(line, Keys)
                except ValueError:
                    continue
                found = True
                yield keys
            elif line[:1].isalpha() and b":" in line[:40]:  # a top-level key of YAML
                yield {line.partition(b":")[0].decode(errors="replace"): Raw()}
        opening = self._opening
        if not opening:
            raise NoTrace("it is empty")
        if opening == b"[":
            self._items = self._decoded(self._held_text(), list[Raw])
            yield from self._keys_of(self._items[:_LINES_SAMPLED])
        elif opening == b"{" and not found:
            yield self._decoded(self._held_text(), Keys)

    def _begin(self) -> None:
        """Set up the lines. Those of a long document are abridged, and serve only as samples."""
        chunks = streams.chunks_of(self._stream)
        start = next(chunks, b"")
        if start.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
            raise Unreadable("it is UTF-16; save it as UTF-8")
        is_file = isinstance(self._stream, io.FileIO) and self._stream.seekable()
        if start.startswith(streams.GZIP):
            chunks, is_file = streams.inflated(chain([start], chunks)), False
            start = next(chunks, b"")
        chunks = chain([start], chunks)
        if (len(start) == streams.CHUNK or not is_file) and _may_open_document(start):
            from ctxlint.trace.long_document import scan

            if is_file:
                store, self._long = self._stream, scan(chunks, self._stream)
            else:
                store = self._spool = streams.spool()
                try:
                    self._long = scan(streams.copied(chunks, store), store)
                except Unreadable as error:  # the lines ahead of the damage still count
                    chunks = streams.failing(error)
            store.seek(0)
            again = streams.chunks_of(store)
            chunks = iter([self._long.abridged()]) if self._long else chain(again, chunks)
        self._rest = streams.in_whole_lines(chunks)

    def _sampled_blocks(self) -> Iterator[bytes]:
        for block in self._rest:
            self._head.append(block if self._head else block.removeprefix(BOM_UTF8))
            yield self._head[-1]

    @staticmethod
    def _keys_of(items: Iterable[Raw]) -> Iterator[Keys]:
        return (decode(item, Keys) for item in items if bytes(memoryview(item)[:1]) == b"{")

    def _held_text(self) -> bytes:
        if self._text is None:
            self._text = streams.joined(chain(self._head, self._rest))
        return self._text

    def lines(self) -> Iterator[bytes]:
        return _lines_of([self.text()] if self._long else chain(self._head, self._rest))

    def text(self, lists: Container[str | None] = ()) -> bytes:
        return self._long.text(lists) if self._long else self._held_text()

    def document(self, shape: type[Record] | Any, lists: Collection[str] = ()) -> Record:
        """Decode the file as one JSON document.

        The lists under the keys in `lists` are not held in memory if they are long. The shape
        must make them `list[Raw]`, and only `entries` can read them.
        """
        return self._decoded(self.text(lists), shape)

    def _decoded(self, text: bytes, shape: type[Record] | Any) -> Record:
        try:
            return decode(text, shape)
        except ValueError as error:
            # Among a folder's files, a config in lax JSON is no damaged trace.
            is_lax = self.name.endswith(".json") and "malformed" in str(error)
            fault = NoTrace if is_lax else Unreadable
            raise fault(f"it is not the JSON expected: {_reason(error)}") from None

    def records(
        self, shape: type[Record], types: Container[str] | None = None, lists: Collection[str] = ()
    ) -> Iterator[tuple[int, Record]]:
        """Yield each record that fits, with its line. Only those of `types` have to fit.

        For `lists`, see `document`.
        """
        if self._items is not None:
            items = (
                self._decoded(self.text([None, *lists]), list[Raw]) if self._long else self._items
            )
            return self._one_by_one(self._unfolded(items), 1, shape, types)
        if self._long or self._text is not None:
            return self._one_by_one([self.text(lists)], 1, shape, types)
        return chain.from_iterable(self._block_by_block(shape, types))

    def _block_by_block(
        self, shape: type[Record], types: Container[str] | None
    ) -> Iterator[Iterable[tuple[int, Record]]]:
        decode_lines = _decoder(shape).decode_lines
        first = 1
        for block in chain(self._head, self._rest):
            lines = count(block, b"\n") or 1
            try:
                records = decode_lines(block)
            except (ValueError, RecursionError):
                records = []
            if len(records) == lines:
                yield enumerate(records, first)
            else:  # a line is blank or does not fit
                yield self._one_by_one(io.BytesIO(block), first, shape, types)
            first += lines

    def _one_by_one(
        self,
        lines: Iterable[bytes | Raw],
        first: int,
        shape: type[Record],
        types: Container[str] | None,
    ) -> Iterator[tuple[int, Record]]:
        decode_line = _decoder(shape).decode
        for number, line in enumerate(lines, first):
            try:
                record = decode_line(line)
            except (ValueError, RecursionError):
                record = self._second_look(number, bytes(line), shape, types)
                if record is None:
                    continue
            yield number, record

    def entries(
        self, items: Iterable[Raw], shape: type[Record], unit: str = "entry"
    ) -> Iterator[tuple[int, Record]]:
        """Yield the entries of a document that fit, with their positions."""
        for number, item in enumerate(self._unfolded(items), 1):
            try:
                yield number, decode(item, shape)
            except ValueError as error:
                self.corrupt(number, error, unit)

    def _unfolded(self, items: Iterable[Raw]) -> Iterable[Raw]:
        return self._long.items(items) if self._long else items

    def _second_look(
        self, number: int, line: bytes, shape: type[Record], types: Container[str] | None
    ) -> Record | None:
        line = line.removeprefix(BOM_UTF8)  # joined files keep theirs
        if not line.strip():
            return None
        try:
            return decode(line, shape)
        except ValueError as error:
            try:
                typed: _Typed = decode(line, _Typed)
            except ValueError:
                if (
                    self._items is None
                    and number > 1
                    and not line.endswith(b"\n")
                    and "nested" not in str(error)
                ):
                    self.notes.cut_off_lines += 1
                    return None
            else:
                if types is not None and not (isinstance(typed.type, str) and typed.type in types):
                    self.notes.skipped_records += 1
                    return None
            self.corrupt(number, error)
        return None

    def corrupt(self, number: int, error: Exception, unit: str = "line") -> None:
        """Report a record that cannot be used, which leaves the totals incomplete."""
        self.notes.corrupt_lines += 1
        self._problems += 1
        if self._problems <= _PROBLEMS_LISTED:
            self.notes.problems.append(f"{self.name}: {unit} {number} is corrupt: {_reason(error)}")
        elif self._problems == _PROBLEMS_LISTED + 1:
            self.notes.problems.append(f"{self.name}: more is corrupt, from {unit} {number} on")


def _reason(error: Exception) -> str:
    return "it is not UTF-8" if isinstance(error, UnicodeError) else str(error)[:200]


def _lines_of(blocks: Iterable[bytes]) -> Iterator[bytes]:
    return chain.from_iterable(map(io.BytesIO, blocks))


def _may_open_document(start: bytes) -> bool:
    """Tell whether a text starts with a JSON value that does not end on its first line."""
    is_json = start[:200].removeprefix(BOM_UTF8).lstrip().startswith((b"{", b"["))
    return is_json and not start[: start.find(b"\n") + 1].rstrip().endswith(b"}")
