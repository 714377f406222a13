"""Finds what a program sends ahead of the history: system prompts and tool lists.

Most are far from any SDK call, so they are also recognised by their shape and by their name.
"""

from collections.abc import Iterator

from ctxlint.code import ir
from ctxlint.code.calls import callers
from ctxlint.code.ir import Node, Write, name_of
from ctxlint.code.ir_questions import in_loop
from ctxlint.code.meanings import CONSTRUCTORS
from ctxlint.code.modules import defined_scope, mentions, words_matching
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.code.variables import home, reaching, writes
from ctxlint.findings import Confidence
from ctxlint.harness.libraries import listed
from ctxlint.harness.matching import CALLED, ENDS_VALUE
from ctxlint.harness.names import ANY_HISTORY_WORD, HISTORY_OPTIONS
from ctxlint.harness.requests import library_sinks
from ctxlint.harness.sinks import Cadence, Sink
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import memo
from ctxlint.project.source import SourceFile

_QUOTE = (b'"', b"'")
_GIVEN = lazy_pattern(rb"[\"']?\]?(?::\s(?!str\b|string\b|list\b|Optional)|=| \+?= )(?!None|\[\])")
_MADE = lazy_pattern(
    rb"\(|[\"']?\]?(?::[^=\n]+(?= = ))?(?::\s| ?\+?= ?)"
    rb"(?!None|null|str\b|string\b|Optional|[\w.]*(?i:system_?prompt)[,\n;)])"
)
_ADDED_TO = lazy_pattern(rb" \+ ")
_PROMPT_WORDS = (
    lazy_pattern(rb"ys(?:tem)?_?(?:[Pp]rompt|[Mm]essage|[Ii]nstructions?)\b"),
    lazy_pattern(rb"YSTEM_(?:PROMPT|MESSAGE|INSTRUCTIONS?)\b"),
    lazy_pattern(rb"et_?[Ii]nstructions\b"),
)
# A "system message" that is created or added is mostly a notice in a transcript.
_PROMPT_NAME = lazy_pattern(
    r"(?i).*sys(?:tem)?_?(?:prompt|instructions?)|_?get_?instructions"
    r"|_?(?:(?:get|build)_?)?system_?message"
)
_LEADS = lazy_pattern(r"(?i)^_?(?!add|create|new|make|to_?|append|convert)\w*system")
_HISTORY = lazy_pattern(f"(?i){ANY_HISTORY_WORD}|hist|past|recent|memory|turns")
_REQUEST_KEYS = HISTORY_OPTIONS | {"model", "tool_choice"}


@memo
def prefixes(file: SourceFile) -> list[Sink]:
    """Return a file's sinks, the surest first."""
    found = [*library_sinks(file), *system_messages(file), *_request_fields(file), *_named(file)]
    return list({sink.node: sink for sink in reversed(found)}.values())[::-1]


@memo
def system_messages(file: SourceFile) -> list[Sink]:
    """Return the system messages that stand ahead of a conversation."""
    return [
        Sink(
            "system", content, cadence, one_shot=cadence is Cadence.SESSION and _used_once(message)
        )
        for message, content in _written_messages(file)
        if (cadence := _placement(message)) is not None
    ]


def _written_messages(file: SourceFile) -> Iterator[tuple[Node, Node]]:
    for role in ("system", "developer"):
        for node in mentions(file, role, ENDS_VALUE, _QUOTE):
            holder = node.parent if isinstance(node, ir.Const) else None
            if isinstance(holder, ir.Field) and holder.name == "role":
                yield from _content_of(holder.parent)
            elif (
                isinstance(holder, ir.Items) and len(holder.items) == 2 and holder.items[0] is node
            ):
                yield holder, holder.items[1]
    for name in listed(file.project, "system_messages"):
        for node in mentions(file, name, CALLED):
            if isinstance(node.parent, ir.Call) and node.parent.callee is node:
                yield from _content_of(node.parent)


def _content_of(message: Node | None) -> Iterator[tuple[Node, Node]]:
    content = None
    if isinstance(message, ir.Record):
        content = message.get("content") or message.get("text") or message.get("parts")
    elif isinstance(message, ir.Call):
        content = message.option("content") or next(iter(message.args), None)
    if message and content:
        yield message, content


def _is_system(item: Node) -> bool:
    return "system" in item.source_text[:60].lower()


def _placement(message: Node) -> Cadence | None:
    """Say how often a message is put ahead of a conversation; None if it is put at its end."""
    holder = message.parent
    if isinstance(holder, ir.Items):
        if not all(map(_is_system, holder.items[: holder.items.index(message)])):
            return None
        joined = holder.parent.parts if isinstance(holder.parent, ir.Concat) else [holder]
        if joined[0] is not holder and not _is_system(joined[0]):
            return None
        if len(joined) > 1 or any(isinstance(item, ir.Spread) for item in holder.items[1:]):
            return _repeated(message)
        return _by_later_writes(holder.parent, message)
    if isinstance(holder, ir.Call) and holder.receiver and holder.name in ("append", "push"):
        earlier = reaching(holder.receiver) if isinstance(holder.receiver, ir.Name) else ()
        if earlier and all(_is_opening(b) for b in earlier if b.end < holder.start):
            return _by_later_writes(earlier[0], message)
        return None
    if isinstance(holder, ir.Call):
        leads = holder.name == "unshift" or (
            holder.name == "insert" and holder.args[0].source_text == "0"
        )
        return _repeated(message) if leads else None
    if isinstance(holder, ir.Exit) and _LEADS.search(holder.scope.name):
        return Cadence.TURN
    if isinstance(holder, ir.Binding) and (
        name_of(holder) == "0" or "sys" in name_of(holder).lower()
    ):
        return _repeated(message)
    return None


def _is_opening(binding: ir.Binding) -> bool:
    value = binding.value
    return all(map(_is_system, value.items)) if isinstance(value, ir.Items) else _is_system(value)


def _repeated(message: Node) -> Cadence:
    return Cadence.REQUEST if in_loop(message) else Cadence.TURN


def _later_writes(holder: Node | None) -> list[ir.Binding]:
    scope = home(holder) if isinstance(holder, ir.Binding) and not holder.path else None
    if not isinstance(holder, ir.Binding) or scope is None:
        return []
    return [b for b in writes(scope, holder.name) if b.write is not Write.ASSIGN]


def _by_later_writes(holder: Node | None, message: Node) -> Cadence:
    """A list that is then given an earlier history is built anew for each turn."""
    for binding in _later_writes(holder):
        added = [block.source for block in binding.block.outwards() if block.source]
        added += [binding.value] if binding.write is Write.EXTEND else []
        if any(_HISTORY.search(source.source_text[:80]) for source in added):
            return _repeated(message)
    return Cadence.SESSION


def _used_once(message: Node) -> bool:
    holder = message.parent.parent if isinstance(message.parent, ir.Items) else None
    if isinstance(holder, ir.Binding):
        returned = any(name_of(exit.value) == holder.name for exit in holder.scope.results)
        return not (holder.path or returned or _later_writes(holder))
    return isinstance(holder, (ir.Field, ir.Call))


def _request_fields(file: SourceFile) -> Iterator[Sink]:
    """Yield `system` and `tools` where they are given beside the other parts of a request."""
    if b"messages" not in file.words:
        return
    for part in ("system", "tools"):
        for node in mentions(file, part, _GIVEN):
            if isinstance(node, ir.Field) and node.parent and node.name == part:
                beside = {name_of(entry) for entry in node.parent.children()}
                if beside & _REQUEST_KEYS:
                    yield Sink(part, node.value)
            elif isinstance(node, ir.Binding) and node.path == (part,) and node.name != ir.THIS:
                yield Sink(part, node.value, confidence=Confidence.MEDIUM)


def _named(file: SourceFile) -> Iterator[Sink]:
    for name in words_matching(file, _PROMPT_WORDS):
        for node in mentions(file, name, _MADE) if _PROMPT_NAME.fullmatch(name) else ():
            if isinstance(node, (ir.Binding, ir.Field)) and not isinstance(
                node.value, (ir.Param, ir.Import)
            ):
                scope = defined_scope(node.value)
                if scope is None or scope.kind is ScopeKind.FUNCTION:
                    yield Sink("system", node.value, confidence=Confidence.MEDIUM)
    # An agent's definition is copied with more text after its prompt.
    for node in mentions(file, "prompt", _ADDED_TO, (b".",)):
        if isinstance(node, ir.Field) and isinstance(node.value, ir.Concat):
            extends = name_of(node.value.parts[0]) == "prompt"
            if extends and "agent" in (node.scope.name + file.path).lower():
                yield Sink("system", node.value, confidence=Confidence.MEDIUM)


def usage(sink: Sink) -> tuple[Cadence, bool]:
    """Return how often a sink's value is computed, and whether it serves one request only."""
    if sink.cadence is not None:
        return sink.cadence, sink.one_shot
    return _usage_in(defined_scope(sink.node) or sink.node.scope, 3)


def _usage_in(scope: Scope, depth: int) -> tuple[Cadence, bool]:
    if scope.kind is not ScopeKind.FUNCTION:
        return Cadence.IMPORT, False
    if scope.name in CONSTRUCTORS:
        return Cadence.SESSION, False
    placed = (*system_messages(scope.file), *library_sinks(scope.file))
    uses = [
        (sink.cadence, sink.one_shot)
        for sink in placed
        if sink.node.scope is scope and sink.cadence is not None and sink.part == "system"
    ]
    if not uses and depth:
        uses = [_usage_in(call.scope, depth - 1) for call in callers(scope)[:6]]
    if not uses:
        return Cadence.TURN, False
    return max(cadence for cadence, _ in uses), all(once for _, once in uses)
