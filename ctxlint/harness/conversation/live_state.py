"""Live state in a system prompt that no source and no name gives away.

The prompt is shown to be rebuilt on every turn, and a part of it shows a sign of changing.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ctxlint.code import builtins, ir
from ctxlint.code.builtins import words
from ctxlint.code.flow import Step, is_positional
from ctxlint.code.identifiers import words_in
from ctxlint.code.ir import THIS, Node, Write, name_of
from ctxlint.code.ir_questions import expanded, measured, words_of
from ctxlint.code.scopes import ScopeKind
from ctxlint.code.values import values
from ctxlint.code.variables import definition_of
from ctxlint.findings import Confidence
from ctxlint.harness.announcements import announced_slot
from ctxlint.harness.changing_values import VolatileKind
from ctxlint.harness.conversation.recurrence import (
    ELSEWHERE,
    counts_steps,
    is_newest_message,
    keeps_history,
    recurs,
)
from ctxlint.harness.given import is_discarded
from ctxlint.harness.model_call import call_of
from ctxlint.harness.names import is_history, spellings
from ctxlint.harness.occasions import is_occasional
from ctxlint.harness.prefixes import usage
from ctxlint.harness.sinks import Cadence, Sink
from ctxlint.harness.tools import tools
from ctxlint.harness.volatility import Volatile, content_of, is_kept, is_set_once, limits
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project, memo
from ctxlint.project.source import CODE

_SETS_UP = lazy_pattern(r"(?i)regist|load|scan|discover|connect|install|configur|enable")
# Fields that are filled on first use, or that change on an occasion only.
_STEADY = lazy_pattern(
    r"(?i)regist|config|cache|tools|skill|plugin|mcp|prompt|summary|mode|cwd|sessions"
)
_EDITING = words("write edit read create delete todo task note plan")
_NEAR = 3  # hops from the prompt
_MEMORY = words("memory memories recall journal")
_NO_RECALL = words(
    "dir path file paths instructions guidance guidelines enabled config usage rules"
)
_MEMORY_TOOLS = sorted(
    words(
        """remember save_memory memory_save write_memory memory_write add_memory memory_add
        store_memory memory_store update_memory memory_update"""
    )
)
_NAMES_TOOL = (b'"', b"'", b"tool\ndef ", b"tool\nasync def ")
_RETRIEVED = words("rag retrieved recalled")
_PLAIN_CALLS = (builtins.TEXT | builtins.SAME | builtins.ELEMENT | builtins.OPAQUE) - {
    "search",
    "match",
}
_NO_LOOKUP = words("convert normalize split hook hooks submit messages")
_MOST_SIGNS = 2  # a prompt that has more is reported often enough


class _Sign(NamedTuple):
    kind: VolatileKind
    noun: str
    step: Step


def live_state(sink: Sink) -> Iterator[Volatile]:
    """Yield the changing parts of a prompt, in the functions where no other state is known."""
    content = content_of(sink)
    if sink.part != "system" or sink.one_shot or words_of(sink.node) & ELSEWHERE:
        return
    told = {
        value.step.node.scope.named
        for value in content.volatile
        if value.kind in ("state", "counter") and value.cadence >= Cadence.TURN
    }
    nouns = set()
    most = len(told) + _MOST_SIGNS
    for sign in filter(None, map(_sign, content.trail)):
        function = sign.step.node.scope.named
        is_new = function not in told and sign.noun not in nouns
        if is_new and _is_rebuilt(sign.step, sink):
            told.add(function)
            nouns.add(sign.noun)
            yield Volatile(*sign, Cadence.TURN, Confidence.MEDIUM)
            if len(told) == most:
                return


def _sign(step: Step) -> _Sign | None:
    node = step.node
    if isinstance(node, ir.Const):
        if (announced := announced_slot(step)) and _is_fresh(announced[1]):
            return _Sign("state", f'the part headed "{announced[0]}"', announced[1])
    elif isinstance(node, ir.Binding):
        if counts_steps(node):
            return _Sign("counter", f"the counter `{node.name}`", step.previous or step)
        if _changes_in_run(step, node):
            return _Sign("state", f"`{name_of(node)}`, which the run writes to,", _read_of(step))
    elif isinstance(node.parent, ir.Concat) and is_history(name_of(measured(node))):
        return _Sign("counter", "the length of the history", step)
    elif isinstance(node, ir.Call) and (lookup := _lookup_behind(step)):
        return _Sign("state", "what is chosen for the newest message", lookup)
    elif isinstance(node, ir.Call) and _reads_memory(node):
        return _Sign("state", "the memory that the model writes to", step)
    elif isinstance(node, ir.Attr) and words_of(node) & _RETRIEVED and not call_of(node):
        return _Sign("state", "what is looked up for this turn", step)
    return None


def _is_fresh(slot: Step) -> bool:
    """Say whether a value may be made anew, and is no constant or copy from the start."""
    if isinstance(slot.node, ir.Const):
        return True
    made = values(slot.node, (), slot.frame, climbs=1)
    if not made:
        return name_of(ir.place_of(slot.node)[0]) != THIS or not isinstance(slot.node, ir.Attr)
    return any(
        not isinstance(each.node, ir.Const)
        and (recurs(each.node) if _is_from_afar(each) else not is_occasional(each.node))
        and _is_renewed(each, _stores(each))
        for each in made
    )


def _is_from_afar(made: Step) -> bool:
    """Tell a value that a caller gives, or that other code puts into a field."""
    writes = (each.node for each in made.route())
    return bool(made.climbs) or any(isinstance(w, ir.Binding) and w.path for w in writes)


def _lookup_behind(step: Step) -> Step | None:
    """Return the call, in or behind an expression, that is given the newest message."""
    call = _lookup_in(step.node, 2 if step.hops < 2 else 0)
    return Step(call, (), step.frame, previous=step.previous) if call else None


@memo
def _lookup_in(node: Node, depth: int) -> ir.Call | None:
    parts = expanded(node, depth)
    return next((part for part in parts if isinstance(part, ir.Call) and _looks_up(part)), None)


def _looks_up(call: ir.Call) -> bool:
    given = (*call.args, *(entry.value for entry in call.keywords))
    said = next(filter(is_newest_message, given), None)
    if said is None or name_of(said) == name_of(call.parent):  # it only cleans the message
        return False
    return not (call.name in _PLAIN_CALLS or words_of(call) & _NO_LOOKUP or is_discarded(said))


def _reads_memory(call: ir.Call) -> bool:
    own = words_of(call)
    if (
        not (own | words_of(call.receiver)) & _MEMORY
        or own & _NO_RECALL
        or call.name in _PLAIN_CALLS | builtins.EACH
    ):
        return False
    if call.name[:1].isupper() or is_history(call.name):
        return False
    return "recall" in own or _has_memory_tool(call.project)


@memo
def _has_memory_tool(project: Project) -> bool:
    names = (name for snake in _MEMORY_TOOLS for name in (snake, spellings(snake)[3]))
    return any(project.holds(name.encode(), CODE, _NAMES_TOOL) for name in names)


def _changes_in_run(step: Step, write: ir.Binding) -> bool:
    function, name = write.scope.named, name_of(write)
    if function.kind is not ScopeKind.FUNCTION or step.hops > _NEAR or not is_kept(write):
        return False
    if _STEADY.search(name) or is_history(name) or _SETS_UP.search(function.name):
        return False
    if write.name != THIS and write.path:
        return False
    if is_set_once(write) or is_occasional(write):
        return False
    is_for_tools = write.write is not Write.ASSIGN and "tools" in words_in(write.file.path)
    if (is_for_tools and words_in(function.name) & _EDITING) or any(
        tool.handler is function for tool in tools(write.file)
    ):
        return True
    is_given = isinstance(definition_of(write.value), ir.Param) and all(
        map(is_positional, step.path)
    )
    return (write.write is not Write.ASSIGN or (is_given and write.name == THIS)) and recurs(write)


def _read_of(write: Step) -> Step:
    read = write.previous or write
    while isinstance(read.node, (ir.Import, ir.Binding)) and read.previous:
        read = read.previous
    return read.previous if name_of(read.node) == THIS and read.previous else read


def _stores(step: Step) -> list[ir.Binding]:
    """Return the fields and globals in which a value waits on its way."""
    passed = [*(each.node for each in step.route()), step.root.node.parent]
    return [node for node in passed if isinstance(node, ir.Binding) and is_kept(node)]


def _is_renewed(step: Step, stores: list[ir.Binding]) -> bool:
    if min(limits(step), default=Cadence.TURN) < Cadence.TURN:
        return False
    return not any(map(is_set_once, stores)) and all(map(recurs, stores))


def _is_rebuilt(step: Step, sink: Sink) -> bool:
    stores = _stores(step)
    if not _is_renewed(step, stores):
        return False
    if any(isinstance(each.node, ir.Exit) and is_occasional(each.node) for each in step.route()):
        return False
    if stores:
        return True
    cadence, one_shot = usage(sink)
    if one_shot or cadence < Cadence.TURN:
        return False
    site: Node = step.node
    frame = step.frame
    while frame:
        site, frame = frame.call, frame.outer
    if sink.cadence is None or site.scope is not sink.node.scope:
        return recurs(site)
    if is_occasional(site):
        return False
    return (site.scope.kind is ScopeKind.FUNCTION and keeps_history(site.scope)) or recurs(site)
