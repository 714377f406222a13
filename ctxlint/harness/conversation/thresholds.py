"""Whether an edit to the history happens on every turn, or rarely, when a threshold is passed."""

from collections.abc import Iterator
from enum import Enum, auto

from ctxlint.code import ir
from ctxlint.code.builtins import ORDERINGS, words
from ctxlint.code.calls import callers, passed
from ctxlint.code.identifiers import words_in
from ctxlint.code.ir import THIS, Block, BlockKind, Call, Node
from ctxlint.code.ir_questions import (
    calls_in,
    comparisons,
    conditions,
    expanded,
    facts_of,
    guards,
    inside,
    loop_around,
    measured,
    tests_of,
    words_of,
    words_under,
)
from ctxlint.code.scopes import Scope
from ctxlint.code.values import largest, number, values
from ctxlint.code.variables import definition_of
from ctxlint.harness.conversation.turns import HISTORY, first_turn
from ctxlint.harness.conversation.uses import unresolved_calls
from ctxlint.project.source import CODE

SIZES = words(
    "token tokens chars characters bytes budget usage ratio percent pct threshold estimate"
)
_COMPACTING = words(
    """compact compaction compacted summarize summarise summary summarization consolidate
    consolidation archive condense distill compress compression"""
)
SUMMARISING = words("summarize summarise summary")
_COMPACTION_WORDS = (b"compact", b"compaction", b"consolidate", b"consolidation")
_LOW_MARKS = words("target keep recent tail preserve protect retain")
_RECOVERING = words("recover recovery overflow emergency force forced retry fallback")
_OCCASIONAL = words(
    "undo reset reseed rewind fork restore resume switch command cmd slash migrate import"
)
# Work that a timer starts comes too seldom to find the cache warm.
_TIMED = words("idle expired heartbeat")
_PREDICATES = words("should needs need over exceeds exceeded overflow full near")
_LIMITS = words("max limit cap window keep size threshold budget target")
# A cut that frees no more than this many messages, or this share, is due again within two turns.
_LEAST_SLACK = 4
_LEAST_SHARE = 0.15
_MOST_CALLERS = 8


class Gate(Enum):
    NONE = auto()
    TIGHT = auto()  # it lets the edit through as soon as the history is longer than what is kept
    ROOMY = auto()


def _size_and_limit(comparison: ir.Op) -> tuple[Node, Node] | None:
    if comparison.operator not in ORDERINGS or len(comparison.operands) != 2:
        return None
    size, limit = comparison.operands
    is_limit = isinstance(size, ir.Const) or words_under(size) & _LIMITS
    if is_limit and not isinstance(limit, ir.Const) and not words_under(limit) & _LIMITS:
        size, limit = limit, size
    if isinstance(limit, ir.Const) and limit.value in (0, 1):
        return None
    parts = list(expanded(size, 2))
    sized = any(map(measured, parts)) or any(words_of(part) & SIZES for part in parts)
    return (size, limit) if sized or in_tokens(limit) or words_under(limit) & SIZES else None


def limit_in(comparison: ir.Op) -> Node | None:
    """Return what the size of a history is compared with."""
    sides = _size_and_limit(comparison)
    return sides[1] if sides else None


def _limit_passed(condition: Node, holds: bool) -> Node | None:
    """Return the limit that a history is larger than, given whether a condition holds."""
    sides = _size_and_limit(condition) if isinstance(condition, ir.Op) else None
    if sides is None or not isinstance(condition, ir.Op) or not _about_history(condition):
        return None
    says_larger = condition.operator.startswith(">") == (sides[0] is condition.operands[0])
    return sides[1] if says_larger == holds else None


def limit_that_ends(loop: Block | None) -> Node | None:
    """Return the size of history at which a loop stops, if it goes on only until that fits."""
    if loop is None:
        return None
    exits = (each for each in facts_of(loop).exits if loop_around(each) is loop)
    stops = (each for each in exits if each.keyword in ("break", "return"))
    tests = [(test, False) for stop in stops for test in tests_of(stop.block)]
    tests += [(loop.test, True)] if loop.test else []
    limits = (_limit_passed(each, holds) for test, holds in tests for each in comparisons(test, 0))
    return next((limit for limit in limits if limit and not words_under(limit) & _LOW_MARKS), None)


def in_tokens(node: Node) -> bool:
    own = words_under(node)
    return bool(own & (SIZES - {"threshold"})) or (
        {"context", "window"} <= own and bool(scales(node))
    )


def is_a_budget(keep: Node) -> bool:
    """Tell a size in tokens, by its own name or by what it is compared with."""
    test = keep.parent
    return in_tokens(test if isinstance(test, ir.Op) and test.operator in ORDERINGS else keep)


def is_a_cap(limit: Node) -> bool:
    """Tell a limit from the low mark of a compaction, which leaves room to grow."""
    own = words_under(limit)
    return bool(own & {"max", "limit", "budget", "cap", "available"}) and not own & _LOW_MARKS


def is_backstop(limit: Node) -> bool:
    """Tell a cut at the model's whole context window, in a project that compacts before that."""
    if not any({"context", "window"} <= words_of(part) for part in expanded(limit, 3)):
        return False
    return any(limit.project.holds(word, CODE) for word in _COMPACTION_WORDS)


def is_behind_compaction(cut: Node, keep: Node) -> bool:
    """Tell a window whose caller first compacts a history that has grown to the window's size."""
    param = definition_of(keep)
    for use in (cut, *callers(cut.scope)[:_MOST_CALLERS]):
        size = keep
        if use is not cut and isinstance(use, Call) and isinstance(param, ir.Param):
            size = next((value for value, _ in passed(use, param)), keep)
        if any(_is_at_most(limit, size) for limit in _compaction_limits(use)):
            return True
    return False


def is_a_safety_net(cut: Node, keep: Node) -> bool:
    """Tell a cut to a budget that every caller makes just after it has compacted, if need be."""

    def follows_compaction(call: Call) -> bool:
        earlier = (words_of(each) for each in facts_of(call).calls if each.end <= call.start)
        return any("compact" in own and own & {"auto", "maybe", "needed"} for own in earlier)

    calls = callers(cut.scope)[:_MOST_CALLERS] if in_tokens(keep) else []
    return bool(calls) and all(map(follows_compaction, calls))


def _compaction_limits(use: Node) -> Iterator[Node]:
    """Yield the numbers of messages at which a function compacts before it comes to a node."""
    for block in facts_of(use).blocks:
        if block.kind is not BlockKind.BRANCH or block.test is None or block.end > use.start:
            continue
        names = (part for call in calls_in(block) for part in words_of(call))
        if not _COMPACTING.isdisjoint(names):
            tests = (test for test, holds in _atoms(block.test, True, 1) if holds)
            limits = (_limit_passed(test, holds=True) for test in tests if not in_tokens(test))
            yield from filter(None, limits)


def _is_at_most(limit: Node, size: Node) -> bool:
    if limit.source_text == size.source_text:
        return True
    most, kept = (largest(values(each, climbs=2)) for each in (limit, size))
    return bool(most and kept and most <= abs(kept))


def _names(node: Node) -> set[str]:
    parts = (part for part in expanded(node, 2) if not isinstance(part.parent, ir.Attr))
    callees = {part.name for part in expanded(node, 2) if isinstance(part, Call)}
    return set(map(ir.name_of, parts)) - callees - {"", THIS, "length"}


def scales(node: Node) -> list[str]:
    parts = expanded(node, 1)
    scaling = (p for p in parts if isinstance(p, ir.Op) and p.operator in ("*", "/", "//", ">>"))
    return sorted({p.operator + p.operands[-1].source_text for p in scaling})


def _leaves_room(limit: Node, keep: Node) -> bool:
    if limit.source_text == keep.source_text:
        return False
    most, kept = number(limit), number(keep)
    if most is not None and kept is not None:
        return most - abs(kept) > max(_LEAST_SLACK, most * _LEAST_SHARE)
    return not _names(limit) & _names(keep) or scales(limit) != scales(keep)


def _requirements(node: Node) -> Iterator[tuple[Node, bool]]:
    """Yield the simple conditions on the way to a node, each with whether it must hold."""
    entered = {block.test for block in node.block.outwards()}
    for test in guards(node):
        yield from _atoms(test, test in entered, 1)


def _atoms(test: Node, holds: bool, depth: int) -> Iterator[tuple[Node, bool]]:
    if isinstance(test, ir.Op) and test.operator == "not":
        yield from _atoms(test.operands[0], not holds, depth)
    elif isinstance(test, ir.Choice) or (isinstance(test, ir.Op) and test.operator == "and"):
        for part in test.children():
            yield from _atoms(part, holds, depth)
    else:
        yield test, holds
        if depth and isinstance(test, ir.Name) and (value := definition_of(test)) is not test:
            yield from _atoms(value, holds, depth - 1)


def _is_rare(condition: Node) -> bool:
    """Tell `should_compact()`, a failure, a person's `/command`, or a test for every nth step."""
    own = words_of(condition)
    if own & _PREDICATES and own & (_COMPACTING | SIZES | {"context", "prune", "trim"}):
        return True
    if any({"compact", "level"} <= words_of(part) for part in expanded(condition, 1)):
        return True
    if _tells_of_compaction(condition) or own & {"err", "error"}:
        return True
    return _is_asked_or_counted(condition)


def _is_asked_or_counted(condition: Node) -> bool:
    return any(
        (ir.text_of(part) or "").startswith("/")
        or (isinstance(part, ir.Op) and part.operator == "%")
        for part in condition.walk()
    )


def _tells_of_compaction(condition: Node) -> bool:
    """Tell a test that a provider or a helper has just compacted, from a switch that allows it."""
    said = words_under(condition).union(*(words_in(ir.text_of(p) or "") for p in condition.walk()))
    return bool(said & {"compaction", "compacted"} and said & {"reason", "content", "result"})


def _returns_if_it_fits(node: Node, keep: Node) -> bool:
    """Tell a cut to the very size at which an earlier, nested test lets the history pass."""
    exits = (each for each in node.scope.results if each.end <= node.start)
    tests = (part for each in exits for test in conditions(each) for part in comparisons(test, 0))
    limits = filter(None, (_limit_passed(test, holds=False) for test in tests))
    return any(_names(limit) & _names(keep) and scales(limit) == scales(keep) for limit in limits)


def gate_at(node: Node, keep: Node) -> Gate:
    """Judge the conditions under which a node runs, against the size that an edit keeps."""
    gate = Gate.NONE
    for condition, holds in _requirements(node):
        is_inequality = isinstance(condition, ir.Op) and condition.operator == "!="
        if holds != is_inequality and _is_rare(condition):
            return Gate.ROOMY
        if limit := _limit_passed(condition, holds):
            is_few = isinstance(limit, ir.Const) and 0 < (number(limit) or 0) <= _LEAST_SLACK
            if in_tokens(condition) > is_a_budget(keep) or (
                not is_few and _leaves_room(limit, keep)
            ):
                return Gate.ROOMY
            # A small literal only makes sure that there is something to cut.
            if not isinstance(limit, ir.Const) or abs(number(keep) or 0) > _LEAST_SLACK:
                gate = Gate.TIGHT
    if gate is Gate.NONE and limit_that_ends(loop_around(node)) is keep:
        return Gate.TIGHT
    return Gate.TIGHT if gate is Gate.NONE and _returns_if_it_fits(node, keep) else gate


def _about_history(comparison: ir.Op) -> bool:
    """Set aside a test of one message's length."""
    sized = [inner for part in comparison.walk() if (inner := measured(part))]
    texts = {"content", "text", "result", "output", "input", "args", "str"}
    return not any(words_under(inner) & texts and not words_of(inner) & HISTORY for inner in sized)


def happens_every_turn(node: Node, keep: Node, *, compacts_rarely: bool = True) -> bool:
    """Tell whether some way to a node has no threshold that leaves room before the next edit.

    With `compacts_rarely`, a function named for compaction is taken at its word.
    """
    return _every_turn(node, keep, compacts_rarely, 3)


def is_routine(node: Node) -> bool:
    """Tell whether some way to a node needs no command and no failure, only a long history."""
    own = words_in(node.scope.name)
    if own & (_OCCASIONAL | _RECOVERING) or inside(BlockKind.HANDLER, node):
        return False
    tests = (test for test, holds in _requirements(node) if holds)
    return not any(_is_asked_or_counted(test) or _tells_of_compaction(test) for test in tests)


def is_given_a_summary(function: Scope) -> bool:
    """Tell a function that takes the summary of what it drops, or a way to make one."""
    return any(words_in(param.name) & SUMMARISING for param in function.params)


def _runs_each_round(call: Call) -> bool:
    loop = call.block
    return (
        loop.kind is BlockKind.LOOP
        and not guards(call, loop)
        and bool(first_turn(calls_in(loop), 0))
    )


def _namesakes_called(method: Scope) -> list[Call]:
    """A name of several words is unlikely to be another class's too."""
    return unresolved_calls(method) if method.owner and len(words_in(method.name)) > 1 else []


def _has_a_model_compact(function: Scope) -> bool:
    own = words_in(function.name) | words_in(function.owner.name if function.owner else "")
    return bool(own & (_COMPACTING | {"compactor"}) and first_turn(function.facts.calls, 0))


def _is_made_rarely(function: Scope, keep: Node) -> bool:
    """Tell a callback, such as a stage of a compaction, that only exists past a threshold."""
    made = function.definition
    return bool(made and conditions(made) and gate_at(made, keep) is Gate.ROOMY)


def _every_turn(node: Node, keep: Node, trust_names: bool, depth: int) -> bool:
    function = node.scope
    own = words_in(function.name)
    gate = gate_at(node, keep)
    if gate is Gate.ROOMY or _is_made_rarely(function, keep):
        return False
    if own & _OCCASIONAL or inside(BlockKind.HANDLER, node):
        return False
    summarises = (
        first_turn(function.facts.calls, 0)
        or any(words_of(call) & SUMMARISING for call in function.facts.calls)
        or any(words_in(name) & (SUMMARISING - {"summary"}) for name in function.facts.bindings)
        or is_given_a_summary(function)
    )
    may_be_compaction = trust_names
    trust_names = trust_names and (gate is not Gate.TIGHT or bool(summarises))
    if trust_names and own & _COMPACTING and not summarises and not guards(node):
        return any(map(_runs_each_round, callers(function)[:_MOST_CALLERS]))
    if (trust_names and own & _COMPACTING) or (own & _RECOVERING and gate is not Gate.TIGHT):
        return False
    if trust_names and _has_a_model_compact(function):
        return False
    if not depth or not function.name or first_turn(function.facts.calls, 0):
        return True
    calls = (callers(function) or _namesakes_called(function))[:_MOST_CALLERS]
    routine = (
        call
        for call in calls
        if not words_in(call.scope.name) & _TIMED
        if not (may_be_compaction and _has_a_model_compact(call.scope))
    )
    return not calls or any(_every_turn(call, keep, trust_names, depth - 1) for call in routine)
