"""What holds a file's records: lines, an array or one document, with or without gzip."""

import io
import os
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Collection, Container, Iterable, Iterator
from itertools import chain, islice
from typing import IO, TYPE_CHECKING, Any

from msgspec import Raw

from ctxlint.trace import streams
from ctxlint.trace.decoding import Keys, Record, decode, reason_of
from ctxlint.trace.streams import Unreadable

if TYPE_CHECKING:
    from ctxlint.trace.long_document import LongDocument
    from ctxlint.trace.spool import Spool

_LINES_SAMPLED = 100


class NoTrace(Unreadable):
    """Nothing suggests that a file was ever a trace."""


class Contents:
    """`samples` finds out what a stream holds, so it is called first."""

    def __init__(self, stream: IO[bytes], name: str) -> None:
        self._stream = stream
        self._name = name
        self._head: list[bytes] = []  # the blocks of lines that have been sampled
        self._rest: Iterator[bytes] = iter(())
        self._text: bytes | None = None
        self._items: list[Raw] | None = None  # of a file that is one array of records
        self._long: LongDocument | None = None
        self._spool: Spool | None = None

    def close(self) -> None:
        if self._spool is not None:
            self._spool.close()

    @property
    def is_array(self) -> bool:
        return self._items is not None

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
            self._items = self.decoded(self._held_text(), list[Raw])
            yield from self._keys_of(self._items[:_LINES_SAMPLED])
        elif opening == b"{" and not found:
            yield self.decoded(self._held_text(), Keys)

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
            from ctxlint.trace.spool import Spool

            store: streams.Store
            if is_file:
                store = self._stream
                self._long = scan(chunks, store, os.fstat(self._stream.fileno()).st_size)
            else:
                store = self._spool = Spool()
                try:
                    self._long = scan(self._spool.copied(chunks), store)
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
            self._text = streams.joined(self.blocks())
        return self._text

    def blocks(self) -> Iterator[bytes]:
        return chain(self._head, self._rest)

    def lines(self) -> Iterator[bytes]:
        return _lines_of([self.text()] if self._long else self.blocks())

    def text(self, lists: Container[str | None] = ()) -> bytes:
        return self._long.text(lists) if self._long else self._held_text()

    def values(self, lists: Collection[str]) -> Iterable[bytes | Raw] | None:
        """Return the items of an array, or the one document. None stands for lines."""
        if self._items is None:
            return [self.text(lists)] if self._long or self._text is not None else None
        if self._long:
            return self._long.items(self.decoded(self.text([None, *lists]), list[Raw]))
        return self._items

    def unfolded(self, items: Iterable[Raw]) -> Iterable[Raw]:
        return self._long.items(items) if self._long else items

    def decoded(self, text: bytes, shape: type[Record] | Any) -> Record:
        try:
            return decode(text, shape)
        except ValueError as error:
            # Among a folder's files, a config in lax JSON is no damaged trace.
            is_lax = self._name.endswith(".json") and "malformed" in str(error)
            fault = NoTrace if is_lax else Unreadable
            raise fault(f"it is not the JSON expected: {reason_of(error)}") from None


def _lines_of(blocks: Iterable[bytes]) -> Iterator[bytes]:
    return chain.from_iterable(map(io.BytesIO, blocks))


def _may_open_document(start: bytes) -> bool:
    """Tell whether a text starts with a JSON value that does not end on its first line."""
    is_json = start[:200].removeprefix(BOM_UTF8).lstrip().startswith((b"{", b"["))
    return is_json and not start[: start.find(b"\n") + 1].rstrip().endswith(b"}")
