"""The summary for programs to read, with a line for each entry of a list."""

from collections.abc import Iterator
from itertools import islice
from math import trunc
from typing import TextIO

import msgspec

from ctxlint.report.terminal import json_text
from ctxlint.trace.ledger import Account
from ctxlint.trace.rows import AgentRow
from ctxlint.trace.summary import Summary

_ENTRIES_A_WRITE = 50
_encode = msgspec.json.Encoder().encode


def pack_requests(account: Account, agent: AgentRow) -> bytes:
    """Return an agent's whole entry, which ends in lists with one figure for each request."""
    steps = account.steps if agent.requests else []
    entry = msgspec.structs.asdict(agent)
    del entry["peak_context"]
    entry["context"] = [step.context for step in steps]
    entry["added"] = [step.context - step.kept for step in steps]
    entry["carry"] = [trunc(step.carry_ite + 0.5) for step in steps]
    return _encode(entry)


def write(summary: Summary, out: TextIO) -> None:
    for piece in _pieces(summary):
        out.write(json_text(piece, end=""))


def _pieces(summary: Summary) -> Iterator[bytes]:
    fields = msgspec.structs.asdict(summary)
    del fields["requests"]
    if summary.what_if is None:
        del fields["what_if"]
    yield b'{\n  "version": 1'
    for name, value in fields.items():
        yield b',\n  "%b": ' % name.encode()
        if not (isinstance(value, list) and value):
            yield _encode(value)
        elif name == "agents":
            yield from _list(iter(summary.requests))
        else:
            yield from _list(map(_encode, value))
    yield b"\n}\n"


def _list(entries: Iterator[bytes]) -> Iterator[bytes]:
    opening = b"[\n    "
    while some := list(islice(entries, _ENTRIES_A_WRITE)):
        yield opening + b",\n    ".join(some)
        opening = b",\n    "
    yield b"\n  ]"
