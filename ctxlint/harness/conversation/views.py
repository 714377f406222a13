"""Cuts that shape one request and are never stored, so that a threshold gives them no rest."""

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.calls import callers
from ctxlint.code.ir import Node, Write
from ctxlint.code.ir_questions import (
    calls_in,
    conditions,
    expanded,
    facts_of,
    loop_around,
    loops_around,
    words_of,
)
from ctxlint.code.scopes import Scope
from ctxlint.code.variables import definition_of, home
from ctxlint.harness.conversation.history import Cut
from ctxlint.harness.conversation.loop_cycles import waits_for_input
from ctxlint.harness.conversation.loops import repeats_freely
from ctxlint.harness.conversation.sending import Trail
from ctxlint.harness.conversation.thresholds import SUMMARISING, is_given_a_summary, is_routine
from ctxlint.harness.conversation.turns import Route, first_turn, is_turn

_STORING = words("set replace save store persist splice reset rewrite commit update extend push")
_COPYING = words("list copy deepcopy slice structuredClone")
_MOST_RETURNS = 3
_SESSIONS = words("sessions conversations histories agents chats")


def may_be_a_view(window: Cut) -> bool:
    """A summary that a model wrote is too dear to be thrown away."""
    cut = window.node
    new = _copy_behind(window.changed) if window.changed else cut
    if new is None or (new is cut and not isinstance(cut, (ir.Slice, ir.Op))):
        return False
    if not is_routine(cut) or _is_kept(new):
        return False
    if is_given_a_summary(cut.scope):
        return False
    test = cut.block.test
    if isinstance(test, ir.Op) and test.operator == "not":
        return False  # a fallback, for when nothing else is left
    calls = facts_of(cut).calls
    return not first_turn((call for call in calls if words_of(call) & SUMMARISING), 2)


def _copy_behind(changed: Node) -> Node | None:
    """Return the copy that a function makes of a list, to cut it in place."""
    facts = facts_of(changed)
    bindings = facts.bindings.get(changed.name, ()) if isinstance(changed, ir.Name) else ()
    made = next((each.value for each in bindings if not each.call and not each.path), None)
    is_spread = isinstance(made, ir.Items) and any(isinstance(p, ir.Spread) for p in made.items)
    is_copy = is_spread or isinstance(made, ir.Slice) or ir.name_of(made) in _COPYING
    return made if is_copy and not first_turn(facts.calls, 0) else None


def is_a_view(trail: Trail) -> bool:
    """Tell whether no function on the way to the request keeps the shortened list."""
    nodes = trail.nodes()
    entries = {node.scope: node for node in reversed(nodes)}.values()
    # A list that opens with a system message ends a trail, and may yet be returned and stored.
    is_only_built = isinstance(nodes[-1], (ir.Items, ir.Concat))
    asking = trail.previous.entered_by if trail.previous and not is_only_built else ()
    if any(_is_kept(node, asking) or not is_routine(node) for node in entries):
        return False
    if is_only_built and _is_stored_by_a_caller(nodes[-1].scope, _MOST_RETURNS):
        return False
    return not any(map(_replaces_its_source, nodes))


def _is_stored_by_a_caller(function: Scope, depth: int) -> bool:
    takers = filter(None, (call.parent for call in callers(function)) if depth else ())
    return any(
        _is_stored_by_a_caller(each.scope, depth - 1)
        if isinstance(each, ir.Exit)
        else _replaces_its_source(each)
        for each in takers
    )


def _is_kept(value: Node, asking: Route = ()) -> bool:
    """Tell whether its function puts a list into a field, or hands it to something that stores."""
    facts = facts_of(value)
    writes = (b for group in facts.bindings.values() for b in group if _outlasts_the_call(b))
    stores = (call for call in facts.calls if words_of(call) & _STORING and _is_an_objects(call))
    takers: list[Node] = [*(write.value for write in writes), *stores]
    given = (list(expanded(taker, 4)) for taker in takers)
    return any(
        value in parts and not any(p in asking or _replies_to(value, p) for p in parts)
        for parts in given
    )


def _replies_to(history: Node, node: Node) -> bool:
    return isinstance(node, ir.Call) and is_turn(node) and history in expanded(node, 3)


def _outlasts_the_call(binding: ir.Binding) -> bool:
    is_in_place = ":]" in binding.source_text.partition("=")[0]
    return binding.write is Write.ASSIGN and (bool(binding.path) or is_in_place)


def _is_an_objects(call: ir.Call) -> bool:
    """Set aside an addition to a list that the function has just made."""
    made = definition_of(call.receiver) if call.receiver else None
    if not isinstance(made, ir.Items):
        return True
    loops = (loop for loop in loops_around(call) if not loop.holds(made.start))
    return made.scope is not call.scope or any(map(_may_span_turns, loops))


def _may_span_turns(loop: ir.Block) -> bool:
    return repeats_freely(loop) or bool(first_turn(calls_in(loop), 1))


def _replaces_its_source(node: Node) -> bool:
    """Tell `history = fit(history)`, where the variable lives on, or is a caller's to keep."""
    if not isinstance(node, ir.Binding):
        return False
    if node.path or home(node) is not node.scope:
        return True
    if not node.declared and (loop := loop_around(node)):
        earlier = facts_of(node).bindings.get(node.name, ())
        return node.write is Write.ASSIGN and any(each.end <= loop.start for each in earlier)
    if node.declared:
        return False
    own = (
        part for part in node.value.walk() if isinstance(part, ir.Name) and part.name == node.name
    )
    return any(not isinstance(definition_of(name), ir.Param) for name in own)


def is_restored_once(trail: Trail) -> bool:
    """Tell a list that is loaded only as a session starts, and from then on grows."""
    _, *nodes = trail.nodes()
    if any(map(_finds_no_session, (test for node in nodes for test in conditions(node)))):
        return True
    loads = (node for node in nodes if isinstance(node, ir.Call) and not loop_around(node))
    return any(_is_in_a_dialogue(node) for load in loads for node in nodes if _follows(node, load))


def _follows(node: Node, load: Node) -> bool:
    return node.scope is load.scope and node.start > load.end


def _is_in_a_dialogue(node: Node) -> bool:
    calls = (call for loop in loops_around(node) for call in calls_in(loop))
    return any(call.start < node.start and waits_for_input(call) for call in calls)


def _finds_no_session(test: Node) -> bool:
    if not isinstance(test, ir.Op):
        return {"empty", "checkpoint"} <= words_of(test)
    asked = test.operands[-1]
    if test.operator == "not" and isinstance(asked, ir.Call) and asked.name == "has":
        return bool(words_of(asked.receiver) & _SESSIONS)
    return (
        test.operator.startswith("not")
        and len(test.operands) == 2
        and bool(words_of(asked) & _SESSIONS)
    )
