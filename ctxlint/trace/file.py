"""One trace file as a stream of records, within limits of size and nesting."""

import io
import os
import sys
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain, islice
from typing import IO, Any, TypeVar

import msgspec
from msgspec import Raw, Struct

from ctxlint.patterns import lazy_pattern
from ctxlint.trace.model import Notes

STDIN = "-"
MAX_RECORD = 512 << 20  # bytes in one line, or in a file that is one document
MAX_EXPANSION = 300  # times the compressed size; logs reach about 20
FREE_EXPANSION = 32 << 20  # bytes that any compressed input may give
_CHUNK = 1 << 20  # bytes whose records are decoded in one go
_LINES_SAMPLED = 100
_PROBLEMS_LISTED = 5
_GZIP = b"\x1f\x8b"

# JavaScript writes half of a pair when it cuts a string inside an emoji.
_LONE_SURROGATE = lazy_pattern(rb"(\\\\|\\u[dD][89abAB]..\\u[dD][c-fC-F]..)|\\u[dD][89a-fA-F]..")
# Python writes these, as for a log probability, although JSON has no such numbers.
_NOT_A_NUMBER = lazy_pattern(rb'("(?:[^"\\]++|\\.)*+"?)|-?Infinity|NaN')

Record = TypeVar("Record")
Keys = dict[str, Raw]


class Unreadable(Exception):
    """The rest of a file cannot be read. The message does not name the file."""


class NoTrace(Unreadable):
    """Nothing suggests that a file was ever a trace."""


class _Typed(Struct):
    type: Any = None


_decoder: Callable[[Any], Callable[[Any], Any]] = cache(
    lambda shape: msgspec.json.Decoder(shape, strict=False).decode
)


def decode(data: bytes | Raw | str, shape: type[Record] | Any) -> Record:
    """Decode JSON, or raise `ValueError`."""
    try:
        try:
            return _decoder(shape)(data)  # type: ignore[no-any-return]
        except msgspec.DecodeError as error:
            text = data.encode() if isinstance(data, str) else bytes(data)
            if isinstance(error, msgspec.ValidationError) or (mended := _mended(text)) == text:
                raise
            return _decoder(shape)(mended)  # type: ignore[no-any-return]
    except RecursionError:
        raise ValueError(f"it is nested more than {sys.getrecursionlimit()} deep") from None


def _mended(text: bytes) -> bytes:
    text = _LONE_SURROGATE.sub(lambda match: match[1] or rb"\ufffd", text)
    if b"NaN" in text or b"Infinity" in text:
        text = _NOT_A_NUMBER.sub(lambda match: match[1] or b"null", text)
    return text


def unpack(data: bytes) -> bytes:
    """Return a body that may be compressed with gzip, within the limit of expansion."""
    if not data.startswith(_GZIP):
        return data
    import zlib

    inflater = zlib.decompressobj(wbits=31)
    try:
        text = inflater.decompress(data, min(len(data) * MAX_EXPANSION + (1 << 20), MAX_RECORD))
    except zlib.error as error:
        raise ValueError(f"a compressed body is damaged ({error})") from None
    if inflater.unconsumed_tail:
        raise ValueError(f"a compressed body expands more than {MAX_EXPANSION} times")
    return text


class _Counted:
    """A stream whose start is in hand, and which knows how much has been read, as no pipe does."""

    def __init__(self, start: bytes, read: Callable[[int], bytes]) -> None:
        self._start = io.BytesIO(start)
        self._read = read
        self.count = 0

    def read(self, size: int = -1) -> bytes:
        data = self._start.read(size) or self._read(size)
        self.count += len(data)
        return data


class TraceFile:
    """An open file or standard input. It is read once, from start to end."""

    def __init__(self, stream: IO[bytes], name: str, notes: Notes) -> None:
        self.name = name
        self.notes = notes
        self._problems = 0
        self._document: bytes | None = None
        self._items: list[Raw] | None = None  # of a file that is one array of records
        start = stream.read(_CHUNK)
        self._is_text = not start.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
        self._rest = _batches_of_lines(
            _inflated(_Counted(start, stream.read))
            if start.startswith(_GZIP)
            else _chunks(start, stream)
        )
        self._head: list[list[bytes]] = []  # the batches that have been sampled

    @property
    def stem(self) -> str:
        return os.path.basename(self.name).removesuffix(".gz").rsplit(".", 1)[0]

    @property
    def is_json(self) -> bool:
        return self._opening in (b"{", b"[")

    @property
    def _opening(self) -> bytes:
        lines = islice(chain.from_iterable(self._head), _LINES_SAMPLED)
        return next(filter(None, (line[:200].lstrip() for line in lines)), b"")[:1]

    def samples(self) -> Iterator[Keys]:
        """Yield the top-level keys of the first records, or of the whole document."""
        if not self._is_text:
            raise Unreadable("it is UTF-16; save it as UTF-8")
        keys: Keys
        found = False
        for line in islice(self._sampled_lines(), _LINES_SAMPLED):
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
            self._items = self.document(list[Raw])
            yield from self._keys_of(self._items[:_LINES_SAMPLED])
        elif opening == b"{" and not found:
            yield self.document(Keys)

    def _sampled_lines(self) -> Iterator[bytes]:
        for batch in self._rest:
            if not self._head:
                batch[0] = batch[0].removeprefix(BOM_UTF8)
            self._head.append(batch)
            yield from batch

    @staticmethod
    def _keys_of(items: Iterable[Raw]) -> Iterator[Keys]:
        return (decode(item, Keys) for item in items if bytes(memoryview(item)[:1]) == b"{")

    def lines(self) -> Iterator[bytes]:
        return chain.from_iterable(chain(self._head, self._rest))

    def text(self) -> bytes:
        if self._document is None:
            whole = io.BytesIO()
            for line in self.lines():
                whole.write(line)
                if whole.tell() >= MAX_RECORD:
                    raise Unreadable(f"it is one document of over {MAX_RECORD >> 20} MiB")
            self._document = whole.getvalue()
        return self._document

    def document(self, shape: type[Record] | Any) -> Record:
        """Decode the file as one JSON document."""
        try:
            return decode(self.text(), shape)
        except ValueError as error:
            # Among a folder's files, a config in lax JSON is no damaged trace.
            is_lax = self.name.endswith(".json") and "malformed" in str(error)
            fault = NoTrace if is_lax else Unreadable
            raise fault(f"it is not the JSON expected: {_reason(error)}") from None

    def records(
        self, shape: type[Record], types: Container[str] | None = None
    ) -> Iterator[tuple[int, Record]]:
        """Yield each record that fits, with its line. Only those of `types` have to fit."""
        return chain.from_iterable(self._runs(shape, types))

    def _runs(
        self, shape: type[Record], types: Container[str] | None
    ) -> Iterator[Iterable[tuple[int, Record]]]:
        """Decode many lines and then hand them over, which is faster than taking turns."""
        if self._items is None and self._document is not None:
            self._items = [Raw(self._document)]
        batches: Iterable[Sequence[bytes | Raw]] = (
            chain(self._head, self._rest) if self._items is None else _in_batches(self._items)
        )
        fast = _decoder(shape)
        done = 0
        for batch in batches:
            lines, before = iter(batch), done
            while done < before + len(batch):
                run: list[Record] = []
                with suppress(ValueError, RecursionError):
                    run.extend(map(fast, lines))  # it keeps those ahead of an error
                yield enumerate(run, done + 1)
                done += len(run)
                if done < before + len(batch):
                    line = bytes(batch[done - before])
                    done += 1
                    if (record := self._second_look(done, line, shape, types)) is not None:
                        yield [(done, record)]

    def entries(self, items: Iterable[Raw], shape: type[Record]) -> Iterator[tuple[int, Record]]:
        """Yield the entries of a document that fit, with their positions."""
        for number, item in enumerate(items, 1):
            try:
                yield number, decode(item, shape)
            except ValueError as error:
                self.corrupt(number, error, "entry")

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


def _in_batches(items: list[Raw]) -> Iterator[list[Raw]]:
    return (items[at : at + _LINES_SAMPLED] for at in range(0, len(items), _LINES_SAMPLED))


def _batches_of_lines(chunks: Iterable[bytes]) -> Iterator[list[bytes]]:
    pending = io.BytesIO()  # the start of a line
    for chunk in chunks:
        lines = io.BytesIO(chunk).readlines()
        start = b"" if chunk.endswith(b"\n") else lines.pop()
        if lines and pending.tell():
            pending.write(lines[0])
            lines[0], pending = pending.getvalue(), io.BytesIO()
        pending.write(start)
        if pending.tell() >= MAX_RECORD or (lines and len(lines[0]) >= MAX_RECORD):
            raise Unreadable(f"it has a line of over {MAX_RECORD >> 20} MiB")
        if lines:
            yield lines
    if pending.tell():
        yield [pending.getvalue()]


def _chunks(chunk: bytes, stream: IO[bytes]) -> Iterator[bytes]:
    while chunk:
        yield chunk
        chunk = stream.read(_CHUNK)


def _inflated(packed: _Counted) -> Iterator[bytes]:
    import gzip
    import zlib

    source = gzip.GzipFile(fileobj=packed, mode="rb")  # type: ignore[call-overload]
    try:
        while chunk := source.read1(_CHUNK):
            if source.tell() > max(FREE_EXPANSION, packed.count * MAX_EXPANSION):
                raise Unreadable(f"it expands more than {MAX_EXPANSION} times")
            yield chunk
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise Unreadable(f"its compression is damaged: {error}") from None
