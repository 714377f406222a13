"""Deadlines that stop an agent loop from outside."""

from collections.abc import Iterator

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.ir import Block, BlockKind, Call, Node

_DEADLINES = words("timeout timeout_at fail_after move_on_after")


def deadlines_around(block: Block) -> Iterator[Node]:
    managers = (each.test for each in block.outwards() if each.kind is BlockKind.WITH)
    yield from (each for each in managers if isinstance(each, Call) and each.name in _DEADLINES)


def deadline_on(call: Call) -> Node | None:
    if ir.name_of(call.parent) == "wait_for":
        return call.parent
    return next(deadlines_around(call.block), None)
