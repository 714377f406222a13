"""Prompts that print the run so far as text, and what they print ahead of it."""

from collections.abc import Iterator

from ctxlint.code import ir
from ctxlint.code.calls import callers
from ctxlint.code.ir import Node
from ctxlint.code.ir_questions import facts_of, holders_of, loops_around, words_under
from ctxlint.code.modules import module_of
from ctxlint.findings import Confidence
from ctxlint.harness.conversation.recurrence import recurs
from ctxlint.harness.conversation.turns import is_turn, may_ask
from ctxlint.harness.names import HISTORY_WORDS
from ctxlint.harness.occasions import is_occasional
from ctxlint.harness.sinks import Cadence, Sink
from ctxlint.patterns import lazy_pattern
from ctxlint.project.source import SourceFile

_MOST_CALLERS = 4
_HEADING_WORDS = (b"HISTORY", b"History", b"nHISTORY", b"nHistory")  # the last two follow `\n`
_LEADS_TO_A_SLOT = lazy_pattern(rb"\w+[^\n{}=(;]{0,60}(?:\n|\\n)\s*\$?\{")


def ahead_of_transcripts(file: SourceFile) -> Iterator[Sink]:
    """Yield the slots that come before the history in a text that is sent at every step."""
    for word in (each for each in _HEADING_WORDS if each in file.words):
        for at in (at for at in file.offsets(word) if _LEADS_TO_A_SLOT.match(file.data, at)):
            heading = module_of(file).innermost(at).facts_at(at).sentence_at(at)
            text = heading.parent if heading else None
            if heading is None or not isinstance(text, ir.Concat):
                continue
            after = text.parts.index(heading) + 1
            slots = [part for part in text.parts[:after] if not isinstance(part, ir.Const)]
            is_history = any(map(_is_the_whole_history, text.parts[after : after + 1]))
            if slots and is_history and _is_sent(text) and _is_of_a_step(text):
                yield from (Sink("system", s, Cadence.TURN, Confidence.MEDIUM) for s in slots)


def _is_the_whole_history(slot: Node) -> bool:
    """Of a history that is cut to its last few steps, nothing is cached in any case."""
    is_cut = any(isinstance(part, ir.Slice) for part in slot.walk())
    return not (is_cut or words_under(slot).isdisjoint(HISTORY_WORDS))


def _is_sent(text: Node) -> bool:
    holder, uses = text.parent, [text]
    if isinstance(holder, ir.Binding):
        uses += facts_of(text).mentions.get(holder.name, ())
    calls = (each for use in uses for each in holders_of(use) if isinstance(each, ir.Call))
    return any(is_turn(c) or (may_ask(c) and "agent" in words_under(c)) for c in calls)


def _is_of_a_step(text: Node) -> bool:
    places = (text, *callers(text.scope.named)[:_MOST_CALLERS])
    is_looped = any(loop.source is None for place in places for loop in loops_around(place))
    return (is_looped and not is_occasional(text)) or recurs(text)
