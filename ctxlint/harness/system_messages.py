"""The system messages that code writes, and whether each stands ahead of a conversation."""

from collections.abc import Iterator
from itertools import takewhile
from typing import TypeGuard

from ctxlint.code import ir
from ctxlint.code.calls import callers, is_popular
from ctxlint.code.flow import Step
from ctxlint.code.ir import Node, Write, name_of
from ctxlint.code.ir_questions import (
    conditions,
    expanded,
    facts_of,
    holders_of,
    in_loop,
    loops_around,
)
from ctxlint.code.meanings import CONSTRUCTORS
from ctxlint.code.modules import mentions
from ctxlint.code.scopes import Scope
from ctxlint.code.values import number, values
from ctxlint.code.variables import definition_of, home, reaching, writes
from ctxlint.harness.given import is_left_empty
from ctxlint.harness.libraries import listed
from ctxlint.harness.matching import CALLED
from ctxlint.harness.model_call import call_of
from ctxlint.harness.names import ANY_HISTORY_WORD, HISTORY_OPTIONS, is_history
from ctxlint.harness.occasions import is_occasional, switches_a_setting
from ctxlint.harness.origins import origins
from ctxlint.harness.sinks import Cadence, Sink
from ctxlint.harness.system_edits import system_edits
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import memo
from ctxlint.project.source import SourceFile

_QUOTE = (b'"', b"'")
_ENDS_ROLE = lazy_pattern(rb"[\"'](?: as \w+)?(?:,|\s*\})")
_ROLE_TYPES = (b"Role.", b"Roles.", b"ROLE.", b"ROLES.")
_MESSAGE_TYPES = (b"Message.", b"Msg.")
_LEADS = lazy_pattern(r"(?i)^_?(?!add|create|new|make|to_?|append|convert)\w*system")
_HISTORY = lazy_pattern(f"(?i){ANY_HISTORY_WORD}|hist|past|recent|memory|turns")
# What stands for a part of the history changes only when that is cut.
_NOTICE = lazy_pattern(
    r"(?i)summar|compact|compress|dropped|omitted|truncated|removed|pruned|摘要|总结|压缩"
)
_NOTICE_LENGTH = 100
_PARTS_OF_A_MESSAGE = (ir.Concat, ir.Field, ir.Record)
_REPLACES = lazy_pattern(r"(?i)_?(?:set|replace|update)_?system(?:_?(?:message|prompt))?")
_ADDS = lazy_pattern(r"_?(?:add|append|push)(?:_?[Mm](?:essage|sg))?")


@memo
def system_messages(file: SourceFile) -> list[Sink]:
    """Return the system messages that stand ahead of a conversation."""
    placed = []
    for message, content in _written_messages(file):
        if (cadence := _placement(message)) is not None:
            one_shot = cadence is Cadence.SESSION and _used_once(message)
            if not is_notice(message, content):
                placed.append(Sink("system", content, cadence, one_shot=one_shot))
            elif not is_occasional(message):
                placed.append(Sink("system", content, Cadence.SESSION, one_shot=one_shot))
    return [*placed, *_overwritten(file)]


def is_notice(message: Node, content: Node) -> bool:
    joined = (
        content.receiver if isinstance(content, ir.Call) and content.name == "join" else content
    )
    parts = joined.children() if isinstance(joined, (ir.Concat, ir.Items)) else []
    text = "".join(filter(None, map(ir.text_of, parts)))[:_NOTICE_LENGTH]
    flags = (entry.name or "" for entry in message.children() if isinstance(entry, ir.Field))
    name = name_of(content)
    is_own_text = bool(parts) and isinstance(parts[0], ir.Const)
    return any(
        map(_NOTICE.search, [text * is_own_text, *flags, name * ("sys" not in name.lower())])
    )


def _written_messages(file: SourceFile) -> Iterator[tuple[Node, Node]]:
    for role in _roles(file):
        holder = role.parent
        if holder and _is_role(holder):
            yield from message_content(holder.parent)
        elif isinstance(holder, ir.Items) and len(holder.items) == 2 and holder.items[0] is role:
            yield holder, holder.items[1]
        elif isinstance(holder, ir.Call) and holder.args[1:] and holder.args[0] is role:
            yield holder, holder.args[1]
    makers = [
        *(
            n
            for name in listed(file.project, "system_messages")
            for n in mentions(file, name, CALLED)
        ),
        *mentions(file, "system", CALLED, _MESSAGE_TYPES),
    ]
    for node in makers:
        yield from message_content(call_of(node))


def _roles(file: SourceFile) -> Iterator[Node]:
    for role in ("system", "developer"):
        yield from (n for n in mentions(file, role, _ENDS_ROLE, _QUOTE) if isinstance(n, ir.Const))
    for role in ("SYSTEM", "System"):
        yield from (n for n in mentions(file, role, before=_ROLE_TYPES) if isinstance(n, ir.Attr))


def message_content(message: Node | None) -> Iterator[tuple[Node, Node]]:
    content = None
    if isinstance(message, ir.Record):
        content = message.get("content") or message.get("text") or message.get("parts")
    elif isinstance(message, ir.Call):
        content = message.option("content") or next(iter(message.args), None)
    if message and content:
        yield message, content


def _overwritten(file: SourceFile) -> Iterator[Sink]:
    for edit, text in system_edits(file):
        # What is added to it is mostly added once, and a setter runs when its callers say.
        is_told = not isinstance(edit, ir.Binding) or (
            edit.write is Write.ASSIGN and not _is_setter(edit)
        )
        yield Sink("system", text, repeated(edit) if is_told else None)


def _is_setter(write: ir.Binding) -> bool:
    return write.name == ir.THIS and isinstance(definition_of(write.value), ir.Param)


def _is_system(item: Node) -> bool:
    return "system" in item.source_text[:60].lower()


def _placement(message: Node) -> Cadence | None:
    """Say how often a message is put ahead of a conversation; None if it is put at its end."""
    holder = message.parent
    if isinstance(holder, ir.Items):
        return _in_list(message, holder)
    if isinstance(holder, ir.Call) and holder.receiver and _ADDS.fullmatch(holder.name):
        return _when_added(holder, holder.receiver)
    if isinstance(message, ir.Call) and message.receiver and _ADDS.fullmatch(message.name):
        return _when_added(message, message.receiver)
    if isinstance(holder, ir.Call):
        leads = holder.name == "unshift" or (holder.name == "insert" and _is_front(holder.args[0]))
        leads = leads or bool(_REPLACES.fullmatch(holder.name))
        if leads and _fills_a_gap(holder):
            return Cadence.SESSION
        return repeated(message) if leads else None
    if isinstance(holder, ir.Exit) and _LEADS.search(holder.scope.name):
        return Cadence.TURN
    if isinstance(holder, ir.Exit) and isinstance(message, ir.Record) and not holder.block.parent:
        calls = [] if is_popular(holder.scope) else callers(holder.scope)
        placed = (_placement(call) for call in calls[:3] if not isinstance(call.parent, ir.Exit))
        return next(filter(None, placed), None)
    return _when_kept(holder) if isinstance(holder, ir.Binding) else None


def _fills_a_gap(insertion: ir.Call) -> bool:
    """Tell a system message that is put in only where there is none, and then stays."""
    history = insertion.receiver
    if not isinstance(history, ir.Attr) and not _is_handed_back(name_of(history), insertion.scope):
        return False
    # A later arm of the branch mostly replaces the message that is there.
    tests = (b.test for b in insertion.block.outwards() if b.test and b.arms[-1:] == [b])
    parts = (part for test in tests for part in expanded(test, 1))
    tested = [part.source_text for part in parts if isinstance(part, (ir.Op, ir.Call))]
    return any("role" in text and "system" in text for text in tested)


def _is_handed_back(history: str, function: Scope, levels: int = 1) -> bool:
    """Tell a list that gains the replies and is returned, from a copy for one request."""
    parts = (part for result in function.results for part in expanded(result, 1))
    if not any(name_of(part) == history and _is_whole(part) for part in parts):
        return False
    if any(write.write is Write.INSERT and in_loop(write) for write in function.bindings(history)):
        return True
    holders = [call.parent for call in callers(function)] if levels else []
    return bool(holders) and all(
        isinstance(each, ir.Binding) and _is_handed_back(each.name, each.scope, levels - 1)
        for each in holders
    )


def _is_whole(history: Node) -> bool:
    """Tell a list that is returned, alone or in a record, from one that a reply is made from."""
    holder = history.parent
    if isinstance(holder, ir.Field) and isinstance(holder.parent, ir.Call):
        return holder.parent.name[:1].isupper()
    return isinstance(holder, (ir.Exit, ir.Field, ir.Items)) or name_of(holder) == "list"


def appends_system_message(function: Scope) -> bool:
    """Tell a function that adds a system message to a kept history, where it then stays."""
    for message, _ in _written_messages(function.file):
        addition = message if name_of(message) else message.parent
        if message.scope is function and isinstance(addition, ir.Call) and addition.receiver:
            is_kept = name_of(ir.place_of(addition.receiver)[0]) == ir.THIS
            if is_kept and _ADDS.fullmatch(addition.name):
                return True
    return False


def _is_front(index: Node) -> bool:
    """Tell the first place in a list, and one that only other system messages may precede."""
    is_fixed = all(isinstance(step.node, ir.Const) for step in values(index))
    return is_fixed and number(index) in (0, 1, 2)


def _in_list(message: Node, holder: ir.Items) -> Cadence | None:
    if not all(map(_is_system, holder.items[: holder.items.index(message)])):
        return None
    joined = holder.parent.parts if isinstance(holder.parent, ir.Concat) else [holder]
    if not all(map(_is_system, joined[: joined.index(holder)])):
        return None
    spread = (item for item in holder.items[1:] if isinstance(item, ir.Spread))
    if len(joined) > 1 or not all(map(_is_omitted, spread)):
        return repeated(message)
    return _by_later_writes(holder.parent, message)


def _is_omitted(item: Node) -> bool:
    """A parameter for an earlier history holds none if the function's callers all leave it out."""
    if not isinstance(item, ir.Spread):
        return False
    given = definition_of(item.value)
    return isinstance(given, ir.Param) and is_left_empty(given) and bool(callers(given.scope))


def _when_added(addition: ir.Call, history: Node) -> Cadence | None:
    earlier = reaching(history) if isinstance(history, ir.Name) else ()
    if earlier and all(_is_opening(b) for b in earlier if b.end < addition.start):
        return _by_later_writes(earlier[0], addition)
    is_empty = any(
        isinstance(test, ir.Op)
        and (test.operator == "not" or test.source_text.endswith("= 0"))
        and history.source_text in test.source_text
        for test in conditions(addition)
    )
    return Cadence.SESSION if is_empty or addition.scope.name in CONSTRUCTORS else None


def _when_kept(holder: ir.Binding) -> Cadence | None:
    """Judge a message that is stored by its place or its name, or by the lists that it opens."""
    if name_of(holder) == "0" or "sys" in name_of(holder).lower():
        return None if is_sent_after_history(holder) else repeated(holder)
    reads = () if holder.path else facts_of(holder).mentions.get(holder.name, ())
    cadences = (_placement(read) for read in reads if isinstance(read.parent, (ir.Items, ir.Call)))
    return next(filter(None, cadences), None)


def is_sent_after_history(variable: Node | None) -> bool:
    """Tell a variable that is only ever listed behind a history."""
    if not isinstance(variable, ir.Binding) or variable.path:
        return False
    named = facts_of(variable).mentions.get(variable.name, ())
    reads = [each for each in named if isinstance(each, ir.Name)]
    return bool(reads) and all(_follows_history(_message_around(read)) for read in reads)


def _message_around(text: Node) -> Node:
    holders = takewhile(lambda each: isinstance(each, _PARTS_OF_A_MESSAGE), holders_of(text))
    return next((each for each in holders if isinstance(each, ir.Record)), text)


def _follows_history(item: Node) -> bool:
    if isinstance(call := item.parent, ir.Call) and call.receiver and _ADDS.fullmatch(call.name):
        is_given = isinstance(definition_of(call.receiver), ir.Param)
        is_users = isinstance(item, ir.Record) and ir.text_of(item.get("role")) == "user"
        return is_given and is_users and is_history(name_of(call.receiver))
    items = item.parent.items if isinstance(item.parent, ir.Items) else []
    earlier = (each for each in items if isinstance(each, ir.Spread) and each.end <= item.start)
    return any(is_history(name_of(each.value)) for each in earlier)


def _is_opening(binding: ir.Binding) -> bool:
    value = binding.value
    return all(map(_is_system, value.items)) if isinstance(value, ir.Items) else _is_system(value)


def repeated(message: Node) -> Cadence:
    is_at_start = message.scope.name == "main" and not in_loop(message)
    if is_at_start or is_occasional(message) or switches_a_setting(message.scope):
        return Cadence.SESSION
    return Cadence.REQUEST if in_loop(message) else Cadence.TURN


def later_writes(holder: Node | None) -> list[ir.Binding]:
    scope = home(holder) if isinstance(holder, ir.Binding) and not holder.path else None
    if not isinstance(holder, ir.Binding) or scope is None:
        return []
    return [b for b in writes(scope, holder.name) if b.write is not Write.ASSIGN]


def _by_later_writes(holder: Node | None, message: Node) -> Cadence:
    """A list that is then given an earlier history is built anew for each turn."""
    if isinstance(holder, ir.Binding) and not holder.path:
        for read in facts_of(holder).mentions.get(holder.name, ()):
            if _is_joined_to_more(read):
                return repeated(message)
    goes_on = any(adds_history(write, message) for write in later_writes(holder))
    return repeated(message) if goes_on else Cadence.SESSION


def adds_history(write: ir.Binding, opening: Node) -> bool:
    """Tell a write that puts earlier messages into a list, all at once or one by one."""
    loops = [loop for loop in loops_around(write) if not loop.holds(opening.start)]
    is_stepwise = any(loop.source is None or name_of(loop.source) == "range" for loop in loops)
    if is_stepwise and write.write is Write.EXTEND:
        return False  # the replies of a loop of steps
    added = [block.source for block in write.block.outwards() if block.source]
    added += [write.value] if write.write is Write.EXTEND else []
    # A role that varies is that of an earlier message, which is being copied.
    copies = added and any(_is_role(n) and _varies(n.value) for n in write.walk())
    if copies or any(_HISTORY.search(source.source_text[:80]) for source in added):
        return True
    return any(is_history(each.name) for each in origins(map(Step, added)).parameters)


def _is_joined_to_more(read: Node) -> bool:
    """Recognise `opening + history` and `[*opening, *history]`."""
    first = read.parent if isinstance(read.parent, ir.Spread) else read
    parts = first.parent.children() if isinstance(first.parent, (ir.Concat, ir.Items)) else ()
    at = next((i for i, part in enumerate(parts) if part is first), None)
    if at is None or not all(map(_is_system, parts[:at])):
        return False
    rest = (part.value if isinstance(part, ir.Spread) else part for part in parts[at + 1 :])
    return any(
        isinstance(part, (ir.Name, ir.Attr, ir.Slice))
        or (isinstance(part, ir.Call) and _HISTORY.search(part.source_text[:80]))
        for part in rest
    )


def _is_role(node: Node) -> TypeGuard[ir.Field]:
    return isinstance(node, ir.Field) and node.name == "role"


def _varies(role: Node) -> bool:
    return not isinstance(role, ir.Const) and not role.source_text[:1].isupper()


def _used_once(message: Node) -> bool:
    beside = message.parent.children() if message.parent else ()
    if any(_is_omitted(each) or name_of(each) == "MessagesPlaceholder" for each in beside):
        return False  # it has room for a history, so it opens a conversation
    holder = message.parent.parent if isinstance(message.parent, ir.Items) else None
    if isinstance(holder, ir.Binding):
        returned = any(name_of(exit.value) == holder.name for exit in holder.scope.results)
        return not (holder.path or returned or later_writes(holder))
    if isinstance(holder, ir.Field) and is_history(holder.name or "") and len(beside) == 1:
        return holder.name in HISTORY_OPTIONS and not _is_stored(holder)
    return isinstance(holder, (ir.Field, ir.Call))


def _is_stored(entry: ir.Field) -> bool:
    """Tell a field of a record that is returned or assigned, from an option of a request."""
    record = entry.parent
    return isinstance(record, ir.Record) and isinstance(record.parent, (ir.Exit, ir.Binding))
