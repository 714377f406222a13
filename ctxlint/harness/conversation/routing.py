"""Choices of the model that are made for each message or step of one conversation.

They are found where they are made, since the way from there to a request is often out of sight.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ctxlint.code import ir, text_outline
from ctxlint.code.builtins import words
from ctxlint.code.ir import BlockKind, Call, Node, name_of
from ctxlint.code.ir_questions import (
    comparisons,
    conditions,
    expanded,
    facts_of,
    in_loop,
    inside,
    loops_around,
    words_of,
)
from ctxlint.code.modules import mentions, words_matching
from ctxlint.code.scopes import ScopeKind
from ctxlint.code.variables import definition_of, reaching
from ctxlint.harness.conversation.recurrence import (
    counts_steps,
    holds_turns,
    is_newest_message,
    keeps_history,
    said_in,
)
from ctxlint.harness.conversation.tool_changes import message_parameters
from ctxlint.harness.conversation.turns import HISTORY, first_turn, is_agent_run
from ctxlint.harness.matching import CALLED
from ctxlint.harness.model_call import call_of
from ctxlint.harness.names import is_history
from ctxlint.harness.occasions import is_occasional
from ctxlint.harness.switches import RECOVERY
from ctxlint.patterns import lazy_pattern
from ctxlint.project.source import SourceFile
from ctxlint.scanning import contains, matches_at

_ASSIGNED = lazy_pattern(
    rb"(?:_?(?:[Nn]ame|[Ii]d|[Cc]hoice))?(?=(?:, \w+)?(?:: \w+)? = |(?:=|: )[\w.]+\()"
)
_CHANGING = lazy_pattern(
    rb"(?:\bif [^\n]*?|\w\([^)]*?|= (?=[^\n]*\?))"
    rb"\b(?:\w*(?:text|[Mm]essages?|msg|[Ii]nput)|prompt|query|task"
    rb"|question|instruction|history|[inq]|step|turn|iteration|round)\b(?![\"'=])"
    rb"|(?i:model)\w* if \w+ else |\w \? [\w.]*(?i:model)"
)
_ROUTER_WORDS = (
    lazy_pattern(rb"[Rr]oute(?:_\w+|[A-Z]\w*)?\b"),
    lazy_pattern(rb"(?:elect|ick|hoose|ecide|scalate|lassify)\w*\b"),
)
_LINE, _REACH = 160, 1200  # bytes
_ROUTING = words("route router select pick choose decide escalate classify")
_MODEL = words("model llm tier")
_NO_MODEL = words(
    "embedding embed image vision tts voice summary title compact info list tool tools"
)


class Routing(NamedTuple):
    decision: Node
    request: Call | None


def routings(file: SourceFile) -> Iterator[Routing]:
    """Yield the first choice in each function."""
    if not text_outline.speaks_of_messages(file):
        return
    decisions = sorted({*_assignments(file), *_routers(file)}, key=lambda node: node.start)
    told = set()
    for decision in decisions:
        if decision.scope not in told and _is_in_conversation(decision):
            told.add(decision.scope)
            yield Routing(decision, _request_after(decision))


def _assignments(file: SourceFile) -> Iterator[Node]:
    """Yield what decides a variable that is named for the model."""
    data = file.data
    for match in matches_at(data, b"odel", _ASSIGNED):
        at = match.end()
        if not _may_change(data, at):
            continue
        facts = text_outline.scope_at(file, at).facts_at(at)
        written = (each for group in facts.bindings.values() for each in group)
        options = (each for each in facts.mentions.get("model", ()) if isinstance(each, ir.Field))
        writes: list[ir.Binding | ir.Field] = [*written, *options]
        for write in writes:
            if write.start < at <= write.value.start and _names_model(words_of(write)):
                yield from filter(_changes, _deciders(write))


def _may_change(data: bytes, at: int) -> bool:
    """It only decides what to parse: the value, or a test just above it, names what changes."""
    start = text_outline.line_start(data, at)
    value = data[at : at + _LINE].partition(b"\n")[0]
    above = data[max(start - _LINE, 0) : max(start - 1, 0)].rpartition(b"\n")[2].lstrip(b" \t}")
    is_branch = above.startswith((b"if ", b"elif ", b"else if ")) and b"(" not in value
    return _CHANGING.search(above if is_branch else value) is not None


def _deciders(write: ir.Binding | ir.Field) -> Iterator[Node]:
    value = write.value.base if isinstance(write.value, ir.Attr) else write.value
    if isinstance(value, Call):
        if _is_router(value) or any(map(is_newest_message, _given(value))):
            yield value
    elif isinstance(value, ir.Choice) and value.test:
        yield value.test
    elif isinstance(write, ir.Binding) and (
        isinstance(write.value, (ir.Const, ir.Attr)) or name_of(value).isupper()
    ):
        yield from conditions(write)[:1]


def _routers(file: SourceFile) -> Iterator[Call]:
    """Yield the calls that are named for choosing, and of whose result a model is read."""
    for name in words_matching(file, _ROUTER_WORDS):
        for call in filter(
            None, map(call_of, mentions(file, name, CALLED, where=lambda at: _is_stored(file, at)))
        ):
            if _is_router(call) and _gives_model(call) and _changes(call):
                yield call


def _is_stored(file: SourceFile, at: int) -> bool:
    """It only decides what to parse: the result is kept, and a model is named soon after."""
    data = file.data
    return (
        contains(data, b" = ", text_outline.line_start(data, at), at)
        and contains(data, b"odel", at - min(at, _LINE), at + _REACH)
        and _CHANGING.search(data, at, at + _LINE) is not None
    )


def _is_router(call: Call) -> bool:
    own = words_of(call) | words_of(call.receiver)
    return bool(own & _ROUTING) and "error" not in own


def _names_model(name: frozenset[str]) -> bool:
    return bool(name & _MODEL) and not name & _NO_MODEL


def _gives_model(call: Call) -> bool:
    if _names_model(words_of(call) | words_of(call.receiver)):
        return True
    groups = facts_of(call).bindings.values()
    writes = [each for group in groups for each in group if each.end > call.start]
    results = {w.name for w in writes if ir.place_of(w.value)[0] is call and not w.path}
    return any(
        _names_model(words_of(write))
        and ((root := ir.place_of(write.value)[0]) is call or name_of(root) in results)
        for write in writes
    ) or any(
        isinstance(read, ir.Attr) and name_of(read.base) in results
        for read in facts_of(call).mentions.get("model", ())
    )


def _given(call: Call) -> list[Node]:
    return [*call.args, *(entry.value for entry in call.keywords)]


def _changes(decision: Node) -> bool:
    """Say whether a decision rests on the newest message, the history or the count of steps."""
    if decision.scope.kind is not ScopeKind.FUNCTION and not in_loop(decision):
        return False
    if not isinstance(decision, Call) and RECOVERY.search(decision.source_text):
        return False
    said = message_parameters(decision.scope) if decision.scope.kind is ScopeKind.FUNCTION else ()
    if isinstance(decision, ir.Name) and _is_set_at_each_step(decision):
        return True
    for part in (part for each in decision.children() for part in expanded(each, 2)):
        if is_newest_message(part) or (in_loop(decision) and words_of(part) & HISTORY):
            return True
        if isinstance(part, ir.Name) and (
            part.name in said or any(map(counts_steps, reaching(part)))
        ):
            return True
    return False


def _is_set_at_each_step(flag: ir.Name) -> bool:
    """Tell a flag that a loop works out by comparing something that it has just measured."""
    loops = [loop for loop in loops_around(flag) if holds_turns(loop)]
    sides = (side for each in comparisons(flag, 1) for side in each.operands)
    names = (side for side in sides if isinstance(side, ir.Name))
    writes = (write for name in names for write in reaching(name))
    return not RECOVERY.search(definition_of(flag).source_text) and any(
        loop.holds(write.start) for write in writes for loop in loops
    )


def _is_in_conversation(decision: Node) -> bool:
    if is_occasional(decision) or inside(BlockKind.HANDLER, decision):
        return False
    if any(map(holds_turns, loops_around(decision))):
        return True
    function = decision.scope
    if function.kind is not ScopeKind.FUNCTION or not keeps_history(function):
        return False
    later = (call for call in function.facts.calls if call.start > decision.end)
    hands_on = any(is_history(name_of(each)) for call in later for each in _given(call)[:2])
    return bool(
        said_in(function) or _request_after(decision) or (hands_on and _reads_last(decision))
    )


def _reads_last(decision: Node) -> bool:
    return any(isinstance(part, ir.Attr) and is_newest_message(part) for part in decision.walk())


def _request_after(decision: Node) -> Call | None:
    later = [call for call in facts_of(decision).calls if call.start > decision.end]
    turn = first_turn(later)
    return turn[-1] if turn else next(filter(is_agent_run, later), None)
