"""Routers that pick the model for each message of one conversation."""

from collections.abc import Iterator
from typing import NamedTuple

from ctxlint.code import ir, text_outline
from ctxlint.code.builtins import words
from ctxlint.code.ir import BlockKind, Call, Node
from ctxlint.code.ir_questions import (
    expanded,
    facts_of,
    inside,
    loop_around,
    words_of,
)
from ctxlint.harness.conversation.tool_changes import continues_conversation, message_parameters
from ctxlint.harness.conversation.turns import HISTORY, first_turn
from ctxlint.patterns import lazy_pattern
from ctxlint.project.source import SourceFile

_ROUTED = lazy_pattern(rb"odel\w* = (?:await )?[\w.]*(?i:rout|select|pick|choose)[\w.]*\((?!\))")
_ROUTING = words("route router select pick choose")


class Routing(NamedTuple):
    decision: Call
    request: Call


def routings(file: SourceFile) -> Iterator[Routing]:
    for match in _ROUTED.finditer(file.data) if text_outline.speaks_of_messages(file) else ():
        facts = text_outline.scope_at(file, match.start()).facts_at(match.start())
        for call in facts.calls:
            if match.start() < call.start < match.end() and (request := _request_after(call)):
                yield Routing(call, request)


def _request_after(choice: Call) -> Call | None:
    """Return the request of a continuing conversation whose model a call has just chosen."""
    stored = choice.parent
    if not isinstance(stored, ir.Binding) or inside(BlockKind.HANDLER, choice):
        return None
    if not (words_of(choice) | words_of(choice.receiver)) & _ROUTING:
        return None
    later = (call for call in facts_of(choice).calls if call.start > choice.end)
    turn = first_turn(call for call in later if _is_given(call, ir.name_of(stored)))
    if not turn:
        return None
    given = [part for each in (*choice.args, *choice.keywords) for part in expanded(each, 2)]
    loop = loop_around(choice)
    if loop and loop.holds(turn[0].start) and any(words_of(part) & HISTORY for part in given):
        return turn[-1]
    said = message_parameters(choice.scope)
    by_message = any(isinstance(part, ir.Name) and part.name in said for part in given)
    return turn[-1] if by_message and _keeps_history(turn[0]) else None


def _is_given(call: Call, name: str) -> bool:
    given: list[Node] = [*call.args, *call.keywords]
    return any(ir.name_of(part) == name for each in given for part in each.walk())


def _keeps_history(request: Call) -> bool:
    fields = (node for group in facts_of(request).mentions.values() for node in group)
    return continues_conversation(request, request.scope) or any(
        isinstance(node, ir.Attr)
        and words_of(node) & HISTORY
        and node.parent is not None
        and not isinstance(node.parent, ir.Attr)
        and ir.name_of(ir.place_of(node)[0]) == ir.THIS
        for node in fields
    )
