"""How a loop over messages tells the older ones, which it edits, from the newer."""

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.ir import Block, Node, Write
from ctxlint.code.ir_questions import (
    bindings_in,
    comparisons,
    conditions,
    expanded,
    facts_of,
    guards,
    measured,
    words_of,
    words_under,
)
from ctxlint.code.scopes import Scope
from ctxlint.code.values import number
from ctxlint.code.variables import definition_of
from ctxlint.harness.conversation.history import (
    is_rounded,
    kept_from_end,
    runs_backwards,
)
from ctxlint.harness.conversation.thresholds import (
    SIZES,
)

_KEEPING = words("keep recent max last preserve protect retain n limit window")


def moving_bound(write: Node, value: Node, loop: Block) -> Node | None:
    """Return what makes a result's edit depend on the others: a cutoff, or a share of a sum."""
    if loop.source is None or not _speaks_of_results(loop):
        return None
    own = sorted(bindings_in(loop), key=lambda binding: binding.start)
    is_counted = ir.name_of(loop.source) in ("enumerate", "range")
    index = own[0].name if own and is_counted else ""
    if loop.parent and loop.parent.scope is not loop.scope:  # the callback of a `map`
        index = next((param.name for param in loop.scope.params[1:]), "")
    for comparison in (each for test in guards(write, loop) for each in comparisons(test, 0)):
        position, bound = comparison.operands[0], comparison.operands[-1]
        is_worked_out = (
            isinstance(bound, (ir.Name, ir.Attr)) and not number(bound) and not is_rounded(bound)
        )
        if isinstance(position, ir.Name) and position.name == index and is_worked_out:
            return bound
    spent = {each.name for each in own if each.write is Write.EXTEND and not each.call}
    shares = (p for p in expanded(value, 2) if isinstance(p, ir.Op) and p.operator in ("/", "//"))
    return next((p for p in shares if ir.name_of(p.operands[0]) in spent), None)


def _speaks_of_results(loop: Block) -> bool:
    return not facts_of(loop).mentions.keys().isdisjoint(("tool", "tool_result", "ToolMessage"))


def age_test(write: Node, loop: Block) -> Node | None:
    """Return any other test by which a loop tells older messages from newer."""
    stepped = {b.name for b in bindings_in(loop) if not b.path and not b.call and not b.declared}
    for test in guards(write, loop):
        if runs_backwards(loop) and isinstance(test, ir.Name) and test.name in stepped:
            is_flag = isinstance(definition_of(test), ir.Name)  # it is set in more than one place
            return test if is_flag and not words_of(test) & SIZES else None
        for comparison in comparisons(test, 0):
            if any(map(measured, comparison.operands)) or is_rounded(comparison):
                continue
            sides = comparison.operands
            for side, other in zip(sides, reversed(sides), strict=True):
                if kept_from_end(side) and loop.holds(definition_of(side).start):
                    return other  # an age
                if _is_stamp(side, loop) or ir.name_of(side) == "age":
                    return other
                if any(ir.name_of(part) == "findLastIndex" for part in expanded(side, 1)):
                    return side
    source = loop.source
    about_results = any("ool" in test.source_text for test in conditions(write, loop))
    return (
        source.high if isinstance(source, ir.Slice) and about_results and _is_last(source) else None
    )


def _is_stamp(node: Node, loop: Block) -> bool:
    """Tell the number of the turn in which the loop's message was made."""
    if not isinstance(node, ir.Attr) or not words_of(node) & {"turn", "step", "iteration"}:
        return False
    return isinstance(node.base, ir.Name) and loop.holds(definition_of(node.base).start)


def _is_last(head: ir.Slice) -> bool:
    return head.high is not None and head.high.source_text == "-1"


def newest_spared(write: Node, loop: Block) -> Node | None:
    """Return how many of the newest items a loop leaves alone, if that is how it chooses."""
    for part in expanded(loop.source, 2) if loop.source else ():
        bound = part.high if isinstance(part, ir.Slice) else None
        if isinstance(part, ir.Call) and part.name == "range" and len(part.args) < 3:
            bound = part.args[-1] if part.args else None
        if bound and (keep := _more_than_last(kept_from_end(bound))):
            return keep
    tests = [*guards(write, loop), *([loop.test] if loop.test else [])]
    counted = {ir.name_of(b) for b in bindings_in(loop) if b.write is Write.EXTEND and not b.call}
    for comparison in (each for test in tests for each in comparisons(test, 1)):
        if any(map(is_rounded, comparison.operands)):
            return None
        for side, other in zip(comparison.operands, reversed(comparison.operands), strict=True):
            if not measured(other) and (keep := _more_than_last(kept_from_end(side))):
                return keep
            is_given = isinstance(definition_of(side), (ir.Const, ir.Param))
            is_count = is_given or words_under(side) & (_KEEPING | SIZES)
            if is_count and ir.name_of(other) in counted and runs_backwards(loop):
                return side
            if "last" in words_of(side) and words_of(side) & {"user", "human"}:
                return side  # the turn that has just ended is edited as the next begins
    # A window that the loop runs over spares none of the messages in it.
    walked = set(expanded(loop.source, 2)) if loop.source else set()
    for test in tests:
        for part in (each for each in expanded(test, 2) if each not in walked):
            bound = (part.low or part.high) if isinstance(part, ir.Slice) else None
            if bound and (keep := _more_than_last(kept_from_end(bound))):
                return keep
    return None


def newest_tier(value: Node, loop: Block) -> Node | None:
    """Return the rank up to which a loop from the newest item lets a text stay longer."""
    if loop.source is None or ir.name_of(loop.source) != "enumerate" or not runs_backwards(loop):
        return None
    ranks = {each.name for each in bindings_in(loop) if each.start < loop.source.start}
    parts = [part for part in expanded(value, 1) if loop.holds(part.start)]
    tests = (test for part in parts for test in conditions(part, loop))
    for comparison in (each for test in tests for each in comparisons(test, 0)):
        if isinstance(comparison.operands[0], ir.Name) and comparison.operands[0].name in ranks:
            return comparison.operands[-1]
    return None


def _more_than_last(keep: Node | None) -> Node | None:
    return None if isinstance(keep, ir.Const) and keep.value == 1 else keep


def number_kept(function: Scope) -> Node | None:
    """Return how many results a function spares that says so, however it goes on to choose."""
    if any(is_rounded(each.value) for group in function.facts.bindings.values() for each in group):
        return None
    return next((each for each in function.params if _says_what_is_kept(each)), None)


def _says_what_is_kept(size: Node) -> bool:
    own = words_of(size)
    return bool(own & {"keep", "protect", "preserve"} and own & {"recent", "last"})
