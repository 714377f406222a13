"""The messages other than the system prompt that code puts ahead of a history."""

from collections.abc import Iterator

from ctxlint.code import ir
from ctxlint.code.ir import Node, Write, name_of
from ctxlint.code.ir_questions import are_exclusive, facts_of, holders_of
from ctxlint.code.modules import mentions
from ctxlint.code.variables import definition_of, home
from ctxlint.findings import Confidence
from ctxlint.harness.matching import CALLED, mentions_at
from ctxlint.harness.model_call import call_of
from ctxlint.harness.names import is_history
from ctxlint.harness.sinks import Cadence, Sink
from ctxlint.harness.system_messages import (
    adds_history,
    is_notice,
    later_writes,
    message_content,
    repeated,
    system_messages,
)
from ctxlint.patterns import lazy_pattern
from ctxlint.project.source import SourceFile
from ctxlint.scanning import matches_from

_INSERTED = lazy_pattern(rb"\([01], |(?<=unshift)\(")
_BEFORE_HISTORY = lazy_pattern(
    rb"\}(?:,\s*(?:\*|\.\.\.)|,?\s*\] \+ )[\w.]*(?:essages|istory|msgs)\b"
)
_ADDING_ALL = [b".extend(", b".push(..."]
_HISTORY_ADDED = lazy_pattern(rb"\.(?:extend\(|push\(\.\.\.)[\w.]*(?:istory|ecent_?[Mm]essages)\b")


def opening_messages(file: SourceFile) -> Iterator[Sink]:
    """Yield the other messages that are put ahead of a history, such as one with context."""
    for maker in mentions(file, "HumanMessage", CALLED) if b"SystemMessage" in file.words else ():
        if (made := call_of(maker)) and (placed := next(_lists_opened_by(made), None)):
            for _, content in message_content(made):
                yield from _opening_text(placed, content, is_kept=False)
    for sink in system_messages(file):
        for added in _between_it_and_history(sink):
            yield from _opening(added, is_kept=False)
    if b"role" not in file.words:
        return
    places = [match.start() for match in _BEFORE_HISTORY.finditer(file.data)]
    for role in mentions_at(file, "role", places):
        message = role.parent
        if message and isinstance(message.parent, ir.Items) and _precedes_history(message):
            yield from _opening(message, is_kept=False)
    for role in mentions_at(file, "role", _history_additions(file)):
        if (message := role.parent) and _is_added_before_history(message):
            yield from _opening(message, is_kept=False)
    for method in ("insert", "unshift", "splice"):
        for call in filter(None, map(call_of, mentions(file, method, _INSERTED, (b".",)))):
            is_first = method == "unshift" or call.source_text.partition("(")[2][:2] in ("0,", "1,")
            if call.args and is_first and is_history(name_of(call.receiver)):
                is_kept = isinstance(call.receiver, ir.Attr)
                yield from _opening(definition_of(call.args[-1]), is_kept)


def _between_it_and_history(system: Sink) -> Iterator[Node]:
    """Yield what is added to the list that a system message opens, before the history is."""
    holder = next((each for each in holders_of(system.node) if isinstance(each, ir.Binding)), None)
    if holder is None or not isinstance(holder.value, ir.Items):
        return
    writes = [write for write in later_writes(holder) if write.start > holder.start]
    first = next((at for at, write in enumerate(writes) if adds_history(write, holder)), 0)
    if not any(isinstance(item, ir.Spread) for item in holder.value.items):
        yield from (w.value for w in writes[:first] if not are_exclusive(w, writes[first]))


def _lists_opened_by(message: ir.Call) -> Iterator[Node]:
    """Yield the places at which a message, or its variable, stands in a list before a history."""
    holder, uses = message.parent, list[Node]([message])
    if isinstance(holder, ir.Binding) and not holder.path:
        uses = facts_of(holder).mentions.get(holder.name, [])
    return (use for use in uses if isinstance(use.parent, ir.Items) and _precedes_history(use))


def _history_additions(file: SourceFile) -> Iterator[int]:
    return (m.start() for m in matches_from(file.data, _ADDING_ALL, _HISTORY_ADDED))


def _is_added_before_history(message: Node) -> bool:
    """Tell a message that is written into a new list, to which the history is added later."""
    holder = message.parent
    target = holder.receiver if isinstance(holder, ir.Call) else holder and holder.parent
    if not isinstance(target, (ir.Name, ir.Binding)) or home(target) is not message.scope:
        return False
    added = [b for b in message.scope.bindings(target.name) if b.write is Write.EXTEND]
    first = next((b for b in added if _HISTORY_ADDED.search(b.source_text.encode())), None)
    is_new = all(
        isinstance(b.value, ir.Items) and not any(isinstance(i, ir.Spread) for i in b.value.items)
        for b in message.scope.bindings(target.name)
        if b.write is Write.ASSIGN
    )
    if not is_new or first is None:
        return False
    return message.end < first.start and not are_exclusive(message, first)


def _precedes_history(message: Node) -> bool:
    holder = message.parent
    joined = holder.parent if holder and isinstance(holder.parent, ir.Concat) else None
    parts = (part for each in (holder, joined) if each for part in each.children())
    later = (part for part in parts if part.start >= message.end)
    spread = (part.value if isinstance(part, ir.Spread) else part for part in later)
    mapped = (p.receiver if isinstance(p, ir.Call) and p.name == "map" else p for p in spread)
    return any(is_history(name_of(part)) for part in mapped)


def _opening(message: Node, is_kept: bool) -> Iterator[Sink]:
    """A message in a list that is kept comes anew only if the code around it runs again."""
    role = message.get("role") if isinstance(message, ir.Record) else None
    role = message.option("role") if isinstance(message, ir.Call) else role
    if ir.text_of(role) == "user" or name_of(message) == "HumanMessage":
        for _, content in message_content(message):
            yield from _opening_text(message, content, is_kept)


def _opening_text(message: Node, content: Node, is_kept: bool) -> Iterator[Sink]:
    cadence = repeated(message)
    if cadence >= Cadence.TURN and not is_notice(message, content):
        yield Sink("system", content, None if is_kept else cadence, Confidence.MEDIUM)
