"""One trace file as a stream of records."""

import io
import os
from codecs import BOM_UTF8
from collections.abc import Collection, Container, Iterable, Iterator
from itertools import chain
from typing import Any

from msgspec import Raw, Struct

from ctxlint.scanning import count
from ctxlint.trace.contents import Contents
from ctxlint.trace.decoding import Record, decode, decoder_of, reason_of
from ctxlint.trace.model import Notes

STDIN = "-"
_PROBLEMS_LISTED = 5


class _Typed(Struct):
    type: Any = None


class TraceFile:
    """An open file or standard input, which a reader goes through once."""

    def __init__(self, contents: Contents, name: str, notes: Notes) -> None:
        self.name = name
        self.notes = notes
        self._contents = contents
        self._problems = 0

    @property
    def stem(self) -> str:
        return os.path.basename(self.name).removesuffix(".gz").rsplit(".", 1)[0]

    @property
    def is_json(self) -> bool:
        return self._contents.is_json

    def lines(self) -> Iterator[bytes]:
        return self._contents.lines()

    def text(self) -> bytes:
        return self._contents.text()

    def document(self, shape: type[Record] | Any, lists: Collection[str] = ()) -> Record:
        """Decode the file as one JSON document.

        The lists under the keys in `lists` are not held in memory if they are long. The shape
        must make them `list[Raw]`, and only `entries` can read them.
        """
        return self._contents.decoded(self._contents.text(lists), shape)

    def records(
        self, shape: type[Record], types: Container[str] | None = None, lists: Collection[str] = ()
    ) -> Iterator[tuple[int, Record]]:
        """Yield each record that fits, with its line. Only those of `types` have to fit.

        For `lists`, see `document`.
        """
        if (values := self._contents.values(lists)) is not None:
            return self._one_by_one(values, 1, shape, types)
        return chain.from_iterable(self._block_by_block(shape, types))

    def _block_by_block(
        self, shape: type[Record], types: Container[str] | None
    ) -> Iterator[Iterable[tuple[int, Record]]]:
        decode_lines = decoder_of(shape).decode_lines
        first = 1
        for block in self._contents.blocks():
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
        decode_line = decoder_of(shape).decode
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
        for number, item in enumerate(self._contents.unfolded(items), 1):
            try:
                yield number, decode(item, shape)
            except ValueError as error:
                self.corrupt(number, error, unit)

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
                    not self._contents.is_array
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
            self.notes.problems.append(
                f"{self.name}: {unit} {number} is corrupt: {reason_of(error)}"
            )
        elif self._problems == _PROBLEMS_LISTED + 1:
            self.notes.problems.append(f"{self.name}: more is corrupt, from {unit} {number} on")
