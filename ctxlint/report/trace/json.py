"""The summary for programs to read, with a line for each entry of a list."""

from collections.abc import Iterator
from typing import TextIO

import msgspec

from ctxlint.report.terminal import json_text
from ctxlint.trace.summary import Summary

_ENTRIES_A_WRITE = 50


def write(summary: Summary, out: TextIO) -> None:
    for piece in _pieces(summary):
        out.write(json_text(piece, end=""))


def _pieces(summary: Summary) -> Iterator[bytes]:
    encode = msgspec.json.Encoder().encode
    fields = msgspec.structs.asdict(summary)
    del fields["requests"]
    if summary.what_if is None:
        del fields["what_if"]
    yield b'{\n  "version": 1'
    for name, value in fields.items():
        yield b',\n  "%b": ' % name.encode()
        if isinstance(value, list) and value:
            for at in range(0, len(value), _ENTRIES_A_WRITE):
                yield b",\n    " if at else b"[\n    "
                yield b",\n    ".join(map(encode, value[at : at + _ENTRIES_A_WRITE]))
            yield b"\n  ]"
        else:
            yield encode(value)
    yield b"\n}\n"
