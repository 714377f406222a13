"""Live state in a system prompt that no source and no name gives away.

The prompt is shown to be rebuilt on every turn, and a part of it shows a sign of changing.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ctxlint.code import builtins, ir
from ctxlint.code.builtins import words
from ctxlint.code.calls import callees, callers
from ctxlint.code.flow import Step, is_positional
from ctxlint.code.identifiers import words_in
from ctxlint.code.ir import THIS, Node, Write, name_of
from ctxlint.code.ir_questions import expanded, measured, words_of
from ctxlint.code.modules import project_mentions
from ctxlint.code.scopes import ScopeKind
from ctxlint.code.values import strings, values
from ctxlint.code.variables import definition_of, home
from ctxlint.findings import Confidence
from ctxlint.harness.announcements import announced_slot, announces, only_names_memory
from ctxlint.harness.changing_values import LOOKED_UP, VolatileKind
from ctxlint.harness.conversation.frozen import is_frozen, printed_arguments
from ctxlint.harness.conversation.memory import (
    NO_RECALL,
    is_memory_searched,
    is_memory_written,
    reads_memory,
    reads_whole_memory,
)
from ctxlint.harness.conversation.recurrence import (
    ELSEWHERE,
    counts_steps,
    is_made_for_a_turn,
    is_newest_message,
    keeps_history,
    recurs,
)
from ctxlint.harness.conversation.state_reports import PLAIN_CALLS, reports_state, shows_the_plan
from ctxlint.harness.given import is_discarded
from ctxlint.harness.keeping import builder_site, is_kept, is_set_once, limits, stores_on
from ctxlint.harness.model_call import call_of
from ctxlint.harness.names import is_history
from ctxlint.harness.occasions import is_occasional
from ctxlint.harness.places import outermost_call, section_call
from ctxlint.harness.prefixes import usage
from ctxlint.harness.requests import library_sinks
from ctxlint.harness.sinks import Cadence, Sink
from ctxlint.harness.tools import tools
from ctxlint.harness.volatility import Volatile, content_of, is_never_run
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import memo

_SETS_UP = lazy_pattern(r"(?i)regist|load|scan|discover|connect|install|configur|enable")
# Fields that are filled on first use, or that change on an occasion only.
_STEADY = lazy_pattern(
    r"(?i)regist|config|cache|tools|skill|plugin|mcp|prompt|summary|mode|cwd|sessions"
)
_RAISED = lazy_pattern(rb" \+= 1\b|\+\+")
_EDITING = words("write edit read create delete todo task note plan")
_NEAR = 3  # hops from the prompt
_RETRIEVED = words("rag retrieved recalled")
_RETRIEVING = words("retrieve aretrieve recall relevant similar similarity semantic")
_CHOOSING = _RETRIEVING | words("select match search route classify detect pick")
_NO_LOOKUP = words("convert normalize split hook hooks callback callbacks emit submit messages")
_MOST_SIGNS = 2  # a prompt that has more is reported often enough


class _Sign(NamedTuple):
    kind: VolatileKind
    noun: str
    step: Step
    is_memory: bool = False  # it changes only if something writes to it
    is_container: bool = False


def live_state(sink: Sink) -> Iterator[Volatile]:
    """Yield the changing parts of a prompt, in the functions where no other state is known."""
    content = content_of(sink)
    if sink.part != "system" or sink.one_shot or words_of(sink.node) & ELSEWHERE:
        return
    reported = [
        value
        for value in content.volatile
        if value.kind in ("state", "counter") and value.cadence >= Cadence.TURN
    ]
    known = [value.step for value in reported if value.confidence is not Confidence.LOW]
    doubted = [value.step for value in reported if value.confidence is Confidence.LOW]
    clocks = [
        value.step
        for value in content.volatile
        if value.kind == "clock" and value.confidence is not Confidence.LOW
    ]
    # The prompts of a memory's own module ask a model to curate it, once.
    curates = "memor" in sink.node.file.path.lower()
    signs = [
        sign for sign in map(_sign, content.trail) if sign and not (sign.is_memory and curates)
    ]
    nouns = set()
    for sign in sorted(signs, key=_rank):
        step = section_call(sign.step) if sign.kind == "state" else sign.step
        if sign.noun in nouns or any(_overlap(step, other) for other in known):
            continue
        if any(_is_part_of(step, other) or _is_part_of(other, step) for other in doubted):
            continue
        if sign.is_container and any(_is_part_of(each, sign.step) for each in clocks):
            continue
        # Of several memories, the one that is known to change is likely the only one that does.
        if (sign.is_memory and known) or not _is_rebuilt(sign.step, sink):
            continue
        if sign.kind == "state" and _only_words_a_frozen_text(sign.step):
            continue
        project = sink.node.project
        if not sign.is_memory or is_memory_written(project) or is_memory_searched(project):
            known.append(step)
            nouns.add(sign.noun)
            confidence = Confidence.LOW if is_never_run(step) else Confidence.MEDIUM
            yield Volatile(sign.kind, sign.noun, step, Cadence.TURN, confidence)
            if len(nouns) == _MOST_SIGNS:
                return


def _rank(sign: _Sign) -> tuple[bool, bool]:
    """The call that builds the whole prompt, or a list of its parts, tells least."""
    builds_all = isinstance(sign.step.node, ir.Call) and "system" in words_of(sign.step.node)
    return builds_all, sign.is_memory or sign.is_container


def _overlap(first: Step, second: Step) -> bool:
    """Tell two values of one function, or of which one is a part of the other."""
    is_nested = _is_part_of(first, second) or _is_part_of(second, first)
    return is_nested or first.node.scope.named is second.node.scope.named


def _is_part_of(inner: Step, outer: Step) -> bool:
    return any(each.node is outer.node for each in inner.route())


def _sign(step: Step) -> _Sign | None:
    node = step.node
    if isinstance(node, ir.Const):
        if (announced := announced_slot(step)) and _is_fresh(announced[1]):
            heading, slot = announced
            is_memory = only_names_memory(heading, node.scope.named.name)
            return _Sign("state", f'the part headed "{heading}"', slot, is_memory)
    elif isinstance(node, ir.Binding):
        if step.climbs < 2 and counts_steps(node):
            return _Sign("counter", f"the counter `{node.name}`", step.previous or step)
        if _changes_in_run(step, node):
            noun = f"`{name_of(node)}`, which the run writes to,"
            return _Sign("state", noun, _read_of(step), is_container=True)
    elif isinstance(node, ir.Slice):
        is_tail = node.low is not None and node.low.source_text.startswith("-") and not node.high
        if is_tail and is_history(name_of(node.base)):
            return _Sign("state", "the end of the history", step)
    elif isinstance(node.parent, ir.Concat) and is_history(name_of(measured(node))):
        return _Sign("counter", "the length of the history", step)
    elif isinstance(node, ir.Call) and (lookup := _lookup_behind(step)):
        return _Sign("state", "what is chosen for the newest message", lookup)
    elif isinstance(node, ir.Call):
        return _sign_in_name(step, node)
    elif isinstance(node, ir.Attr) and words_of(node) & _RETRIEVED and not call_of(node):
        return _Sign("state", LOOKED_UP, step)
    elif isinstance(node, ir.Attr) and step.hops <= _NEAR and _is_counted_up(node):
        return _Sign("counter", f"the counter `{node.name}`", step)
    return None


def _is_counted_up(field: ir.Attr) -> bool:
    """Tell a printed field that a tool or a turn raises, through whatever object."""
    if not isinstance(field.parent, ir.Concat) or len(words_of(field)) < 2:
        return False
    writes = project_mentions(field, field.name, after=_RAISED, before=(b".",))
    return any(
        isinstance(write, ir.Binding)
        and write.write is Write.EXTEND
        and ("tools" in words_in(write.file.path) or recurs(write))
        for write in writes
    )


def _is_fresh(slot: Step) -> bool:
    """Say whether a value may be made anew, and is no constant or copy from the start."""
    if isinstance(slot.node, ir.Const):
        return True
    if _is_left_out(slot):
        return False
    made = [
        each
        for each in values(slot.node, (), slot.frame, climbs=1)
        if not (isinstance(each.node.parent, ir.Choice) and ir.text_of(each.node) == "")
    ]
    if not made:
        return name_of(ir.place_of(slot.node)[0]) != THIS or not isinstance(slot.node, ir.Attr)
    return any(
        not isinstance(each.node, ir.Const)
        and (recurs(each.node) if _is_from_afar(each) else not is_occasional(each.node))
        and _is_renewed(each, _stores(each))
        for each in made
    )


def _is_left_out(slot: Step) -> bool:
    """Tell an option that the record which the builder is given does not have."""
    read = slot.node.receiver if isinstance(slot.node, ir.Call) else slot.node
    if not isinstance(read, ir.Attr) or not isinstance(definition_of(read.base), ir.Param):
        return False
    given = [each.node for each in values(read.base, (), slot.frame, climbs=1)]
    return bool(given) and all(
        isinstance(each, ir.Record) and all(f.name not in (None, read.name) for f in each.fields)
        for each in given
    )


def _is_from_afar(made: Step) -> bool:
    """Tell a value that a caller gives, or that other code puts into a field."""
    writes = (each.node for each in made.route())
    return bool(made.climbs) or any(isinstance(w, ir.Binding) and w.path for w in writes)


def _only_words_a_frozen_text(step: Step) -> bool:
    """Tell a text from the start of the session, also as a helper puts it under a heading."""
    texts = printed_arguments(step.node) if isinstance(step.node, ir.Call) else [step.node]
    return bool(texts) and all(is_frozen(text, step.frame) for text in texts)


def _lookup_behind(step: Step) -> Step | None:
    """Return the call, in or behind an expression, that is given the newest message."""
    if not all(map(is_positional, step.path)) and _is_followed(step.node):
        return None  # only one field of its result is used, and the flow goes on to that
    call = _lookup_in(step.node, 2 if step.hops < 2 else 0)
    return Step(call, (), step.frame, previous=step.previous) if call else None


def _is_followed(node: Node) -> bool:
    """A lookup that is named as one counts whatever part of its result is used."""
    return isinstance(node, ir.Call) and not words_of(node) & _CHOOSING and bool(callees(node))


@memo
def _lookup_in(node: Node, depth: int) -> ir.Call | None:
    parts = expanded(node, depth)
    return next((part for part in parts if isinstance(part, ir.Call) and _looks_up(part)), None)


def _looks_up(call: ir.Call) -> bool:
    given = (*call.args, *(entry.value for entry in call.keywords))
    said = next(filter(is_newest_message, given), None)
    if said is None or name_of(said) == name_of(call.parent):  # it only cleans the message
        return False
    return not (call.name in PLAIN_CALLS or words_of(call) & _NO_LOOKUP or is_discarded(said))


def _sign_in_name(step: Step, call: ir.Call) -> _Sign | None:
    own = words_of(call)
    if shows_the_plan(call):
        return _Sign("state", "the plan or task list", step)
    is_plain = call.name in PLAIN_CALLS and not reads_whole_memory(call)
    if is_plain or call.name in builtins.EACH or call.name[:1].isupper():
        return None
    is_whole = not step.path or is_positional(step.path[0])
    if own & _RETRIEVING and (call.args or call.keywords) and is_whole and not own & NO_RECALL:
        return _Sign("state", LOOKED_UP, step)
    if reads_memory(call):
        return _Sign("state", "the memory that the run writes to", step, is_memory=True)
    if "count" in own and any(is_history(name_of(each)) for each in call.args):
        return _Sign("counter", "a count over the history", step)
    is_report = step.hops <= _NEAR and all(map(is_positional, step.path)) and reports_state(call)
    if (announces(call.name) or is_report) and not is_history(call.name):
        return _Sign("state", f"what `{call.name}` returns", step)
    return None


def _changes_in_run(step: Step, write: ir.Binding) -> bool:
    function, name = write.scope.named, name_of(write)
    if function.kind is not ScopeKind.FUNCTION or step.hops > _NEAR or not is_kept(write):
        return False
    if (
        builder_site(step)
        or _STEADY.search(name)
        or is_history(name)
        or _SETS_UP.search(function.name)
    ):
        return False
    if write.name != THIS and (write.path or _is_of_a_closure(step, write)):
        return False
    if is_set_once(write) or is_occasional(write) or _is_read_by_key(step, write):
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


def _is_read_by_key(step: Step, write: ir.Binding) -> bool:
    """Tell a store with a `set(key, value)` and a `get(key)`, whose keys seldom meet."""
    read = _read_of(step).previous
    is_set = write.key is not None and isinstance(definition_of(write.key), ir.Param)
    if not is_set or read is None:
        return False
    key = read.node.key if isinstance(read.node, ir.Index) else None
    key = key or (read.node.args[0] if isinstance(read.node, ir.Call) and read.node.args else None)
    return key is not None and bool(strings(key, read.frame))


def _is_of_a_closure(step: Step, write: ir.Binding) -> bool:
    """Tell a variable that the function around makes anew each time it builds the prompt."""
    owner = home(write)
    if owner is None or owner.kind is not ScopeKind.FUNCTION:
        return False
    results = (each.node for each in step.route() if isinstance(each.node, ir.Exit))
    is_called = owner is write.scope.named or any(result.scope is owner for result in results)
    return is_called or keeps_history(owner)


def _read_of(write: Step) -> Step:
    read = write.previous or write
    while isinstance(read.node, (ir.Import, ir.Binding)) and read.previous:
        read = read.previous
    return read.previous if name_of(read.node) == THIS and read.previous else read


def _stores(step: Step) -> list[ir.Binding]:
    last = step.root.node.parent
    return stores_on(step) + ([last] if isinstance(last, ir.Binding) and is_kept(last) else [])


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
    site = outermost_call(step)
    if not step.climbs and any(_is_of_a_getter(each.node) for each in step.route()):
        site = next(each.node for each in step.route() if each.node.scope is sink.node.scope)
    if sink.cadence is None or site.scope is not sink.node.scope:
        return recurs(site) or is_made_for_a_turn(site)
    if is_occasional(site):
        return False
    if sink.cadence is Cadence.REQUEST and sink in library_sinks(sink.node.file):
        return True
    return _is_placed_by_a_keeper(sink.node) or recurs(site)


def _is_of_a_getter(node: Node) -> bool:
    """A property is entered without a frame."""
    return isinstance(node, ir.Exit) and node.scope.is_getter


def _is_placed_by_a_keeper(content: Node) -> bool:
    """Tell a message whose function, or the one that it is returned to, goes on with a history."""
    message = content.parent.parent if content.parent else None
    if message and name_of(message.parent) == "0" and callers(content.scope):
        return False  # it replaces the first message, as often as its callers say
    is_returned = isinstance(message, ir.Record) and isinstance(message.parent, ir.Exit)
    calls = callers(content.scope) if is_returned else []
    scopes = [content.scope, *(call.scope for call in calls)]
    return any(each.kind is ScopeKind.FUNCTION and keeps_history(each) for each in scopes)
