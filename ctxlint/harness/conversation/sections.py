"""Live values that one helper gathers into a section of a prompt. Moving it mends them all."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, takewhile

from msgspec.structs import replace

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.calls import callees
from ctxlint.code.flow import Step
from ctxlint.code.identifiers import words_in
from ctxlint.code.ir_questions import words_of
from ctxlint.code.scopes import Scope
from ctxlint.findings import Confidence
from ctxlint.harness.sinks import Cadence
from ctxlint.harness.volatility import Volatile

_OF_THE_WHOLE = words("system prompt instructions messages")
_FEWEST_VALUES = 3


def by_section(changing: Sequence[Volatile]) -> list[Volatile]:
    """Let the call that adds a section stand for the live values in it, where they are many."""
    helpers = [_helpers(value) for value in changing]
    counts = Counter(node for calls in helpers for node in {call.node for call in calls})
    merged: dict[ir.Node, Volatile] = {}
    for value, calls in zip(changing, helpers, strict=True):
        # The innermost of the helpers that gather the most.
        call = max(calls, key=lambda each: counts[each.node], default=None)
        if call and counts[call.node] >= _FEWEST_VALUES:
            noun = f"the live state that `{ir.name_of(call.node)}` gathers"
            merged.setdefault(call.node, replace(value, kind="state", noun=noun, step=call))
        else:
            added = _addition(value)
            merged.setdefault((added or value.step).node, replace(value, added_at=added))
    return list(merged.values())


def _addition(value: Volatile) -> Step | None:
    """Return the call by which the builder of a prompt adds the section that holds some state."""
    if value.kind != "state" or value.confidence is Confidence.LOW:
        return None
    for inner, call in pairwise(value.step.route()):
        if _builds_the_prompt(inner.node.scope):
            return None
        if isinstance(inner.node, ir.Exit) and _adds_a_section(call):
            return call
    return None


def _adds_a_section(call: Step) -> bool:
    function = call.node.scope
    if not isinstance(call.node, ir.Call) or len(callees(call.node)) != 1:
        return False
    if not (_builds_the_prompt(function) or function is call.root.node.scope):
        return False
    near = takewhile(lambda each: each.node.scope is function, call.route())
    return not words_of(call.node) & _OF_THE_WHOLE and any(_joins(each.node) for each in near)


def _joins(node: ir.Node) -> bool:
    is_added = isinstance(node, ir.Binding) and node.write is not ir.Write.ASSIGN
    return is_added or isinstance(node, (ir.Concat, ir.Items))


def _builds_the_prompt(function: Scope) -> bool:
    return words_in(function.named.name) >= {"system", "prompt"}


def _helpers(value: Volatile) -> list[Step]:
    """Return the calls whose results hold a live value, short of those that build the prompt."""
    is_live = value.kind in ("state", "counter") and value.cadence >= Cadence.TURN
    if not is_live or value.confidence is Confidence.LOW:
        return []
    calls = []
    for inner, call in pairwise(value.step.route()):
        if isinstance(inner.node, ir.Exit) and isinstance(call.node, ir.Call):
            is_of_all = len(callees(call.node)) != 1  # a loop over all the makers of sections
            if is_of_all or words_of(call.node) & _OF_THE_WHOLE or call.previous is None:
                break
            calls.append(call)
    return calls
