"""Sliding windows: cuts that drop the oldest messages a few at a time."""

from collections.abc import Iterable, Iterator

from ctxlint.code import ir, text_outline
from ctxlint.code.builtins import words
from ctxlint.code.identifiers import words_in
from ctxlint.code.ir import Block, BlockKind, Call, Facts, Node
from ctxlint.code.ir_questions import (
    bindings_in,
    comparisons,
    conditions,
    expanded,
    facts_of,
    guards,
    loop_around,
    loops_around,
    measured,
    tests_of,
    words_of,
)
from ctxlint.code.values import largest, values
from ctxlint.code.variables import definition_of
from ctxlint.findings import Confidence
from ctxlint.harness.arguments import WIDE_WINDOW
from ctxlint.harness.conversation.history import (
    Change,
    Cut,
    Rewrite,
    holds_a_conversation,
    is_message_list,
    kept_from_end,
    role_lists,
    runs_backwards,
)
from ctxlint.harness.conversation.loading import newest_loaded
from ctxlint.harness.conversation.sending import Trail, request_of, request_of_changed
from ctxlint.harness.conversation.thresholds import (
    happens_every_turn,
    in_tokens,
    is_a_budget,
    is_a_cap,
    limit_in,
    limit_that_ends,
    scales,
)
from ctxlint.harness.conversation.trimmers import (
    kept_by_helper,
    search_for_a_fit,
    tails_in,
    trimmers,
)
from ctxlint.harness.conversation.turns import HISTORY, functions_run_by
from ctxlint.harness.conversation.views import is_a_view, is_restored_once, may_be_a_view
from ctxlint.harness.conversation.window_doubts import (
    is_cut_shorter,
    is_doubtful,
    is_given_no_size,
    keeps_all,
)
from ctxlint.harness.conversation.window_places import backward_loops, likely_cuts
from ctxlint.harness.conversation.window_purposes import is_meant_for_a_model
from ctxlint.project.project import memo
from ctxlint.project.source import SourceFile

_SMALLEST_WINDOW = 3  # a smaller cut picks the newest exchange
_LARGEST_WINDOW = 999  # a larger cut counts characters or records
_WIDGETS = words("input readline editor composer textarea")
_FEW = 4


def sliding_windows(file: SourceFile) -> Iterator[Rewrite]:
    return (each for each in _windows(file) if not _is_reported_in_store(each.node))


@memo
def _windows(file: SourceFile) -> list[Rewrite]:
    """Beside a window that is seen to be sent, one that is not only bounds what is stored."""
    found = list(_find_windows(file))
    counted = {each.node.scope for each in found if each.kept and each.trail}
    # A budget that follows a count in one function only backs it up.
    found = [each for each in found if each.kept or each.node.scope not in counted]
    sent = {each.node.scope.owner for each in found if each.trail}
    return [each for each in found if each.trail or each.node.scope.owner not in sent - {None}]


def _find_windows(file: SourceFile) -> Iterator[Rewrite]:
    if not holds_a_conversation(file):
        return
    # Two pops in a row are one cut.
    cuts = {
        (loop_around(cut.node) or cut.node.block, cut.keep, cut.made): cut
        for cut in reversed(list(_cuts(file)))
    }
    for cut in cuts.values():
        kept = largest(values(cut.keep, climbs=2))
        kept = abs(kept) if kept else None
        is_budget = is_a_budget(cut.keep) or isinstance(cut.made, ir.Binding)
        least = 2 if cut.changed or _is_stored_back(cut.node) else _SMALLEST_WINDOW
        if kept and not is_budget and not least <= kept <= _LARGEST_WINDOW:
            continue
        if keeps_all(cut.keep):
            continue
        is_constant = cut.is_ring or happens_every_turn(cut.node, cut.keep)
        if not is_constant and not may_be_a_view(cut):
            continue
        trail = request_of_changed(cut.changed) if cut.changed else request_of(cut.made or cut.node)
        if not (is_constant or (trail and is_a_view(trail))):
            continue
        if trail and _is_idle(cut, kept, trail):
            continue
        if not trail and (cut.made is cut.node or not is_meant_for_a_model(cut)):
            continue
        sure = is_constant and trail is not None and cut.made is None and not is_budget
        confidence = Confidence.HIGH if sure else Confidence.MEDIUM
        if is_doubtful(cut) or (cut.made and not is_budget and (kept or 0) >= WIDE_WINDOW):
            confidence = Confidence.LOW
        count = None if is_budget or cut.made else kept
        # Where a loop moves the start, what to change is that loop's test.
        test = cut.keep.parent
        in_loop = test and (loop := loop_around(test)) and loop.end <= cut.node.start
        shown = test if test and in_loop else cut.node
        yield Rewrite(Change.WINDOW, shown, trail, count, confidence)


def _is_stored_back(cut: Node) -> bool:
    return (
        isinstance(cut, ir.Slice)
        and ir.name_of(cut.parent) == ir.name_of(cut.base)
        and isinstance(cut.parent, ir.Binding)
    )


def _is_idle(cut: Cut, kept: float | None, trail: Trail) -> bool:
    return (
        is_restored_once(trail) or is_given_no_size(cut.keep, trail) or is_cut_shorter(kept, trail)
    )


def _is_reported_in_store(load: Node) -> bool:
    stores = functions_run_by(load) if isinstance(load, Call) else []
    return any(each.node.scope is store for store in stores for each in _windows(store.file))


def _cuts(file: SourceFile) -> Iterator[Cut]:
    for at in likely_cuts(file):
        facts = text_outline.scope_at(file, at).facts_at(at)
        for node in _nodes_at(facts, at):
            cut = _tail(node) if isinstance(node, ir.Slice) else None
            cut = cut or _dropped_front(node, facts)
            if cut:
                yield cut
    for function in trimmers(file):
        cuts = [*map(_tail, tails_in(function)), search_for_a_fit(function)]
        yield from filter(None, cuts)
    for node, keep, made in newest_loaded(file):
        yield Cut(node, keep, made=made)
    for at in backward_loops(file):
        blocks = text_outline.scope_at(file, at).facts_at(at).blocks
        loops = [block for block in blocks if block.kind is BlockKind.LOOP and block.holds(at)]
        yield from _budget_walk(loops[-1]) if loops else ()


def _nodes_at(facts: Facts, at: int) -> list[Node]:
    """Return the slices, calls and deletions whose text holds an offset."""
    found: dict[Node, None] = {
        node: None for node in facts.deletions if node.start <= at < node.end
    }
    for node in (node for group in facts.mentions.values() for node in group):
        outer: Node | None = node if at - 300 < node.start <= at else None
        while outer is not None and outer.end <= at:
            outer = outer.parent
        if isinstance(outer, (ir.Attr, ir.Field)) and isinstance(outer.parent, Call):
            outer = outer.parent
        if isinstance(outer, (ir.Slice, Call)):
            found[outer] = None
    return list(found)


def _tail(node: ir.Slice) -> Cut | None:
    if node.high or not node.low or not (is_message_list(node.base) or _is_replayed(node)):
        return None
    keep = _limit_of_cursor(node.low) or _count_from_end(node) or kept_from_end(node.low)
    keep = keep or (kept_by_helper(node.low) if node.scope in trimmers(node.file) else None)
    stored = node.parent
    while isinstance(stored, (ir.Concat, ir.Choice, ir.Items, ir.Spread)):
        stored = stored.parent
    if keep is None and _is_few(node.low) and ir.name_of(stored) == ir.name_of(node.base):
        keep = _size_limit(node)
    if _is_split(node):
        return None
    in_place = isinstance(stored, ir.Binding) and ":]" in stored.source_text.partition("=")[0]
    return Cut(node, keep, node.base if in_place else None) if keep else None


def _is_replayed(tail: ir.Slice) -> bool:
    """Tell a list, whatever its name, whose items a loop turns into the model's own messages."""
    loops = (block for block in facts_of(tail).blocks if block.source is tail)
    roles = facts_of(tail).mentions.get("assistant", ())
    return any(loop.holds(role.start) for loop in loops for role in roles)


def _count_from_end(tail: ir.Slice) -> Node | None:
    """Return the number of turns after which a loop from the newest message cuts."""
    moves: Iterable[Node] = facts_of(tail).bindings.get(ir.name_of(tail.low), ())
    made = definition_of(tail.low) if tail.low else None
    if isinstance(made, ir.Attr) and made.name == "-1":  # the last of the starts that it collects
        starts = facts_of(tail).bindings.get(ir.name_of(made.base), ())
        filled = {loop_around(each) for each in starts}
        moves = [each for each in facts_of(tail).exits if loop_around(each) in filled]
    for place in (tail, *moves):
        loop = loop_around(place)
        if loop is None or not runs_backwards(loop):
            continue
        counts = {b.name for b in bindings_in(loop) if b.write is not ir.Write.ASSIGN}
        for test in conditions(place, loop):
            sides = test.operands if isinstance(test, ir.Op) else []
            is_count = len(sides) == 2 and ir.name_of(measured(sides[0]) or sides[0]) in counts
            if is_count and not in_tokens(test):
                return sides[1]
    return None


def _is_split(tail: ir.Slice) -> bool:
    """Tell the second half of a list whose first half is kept too, as it is or in another form."""
    sources = _collected_from(facts_of(tail))
    rejoined = (each.value for each in tail.scope.results if each.value and _joins(each.value))
    parts = (_unspread(part) for joined in rejoined for part in joined.children())
    heads = [part for source in sources for part in expanded(source, 1)]
    heads += map(definition_of, parts)
    return any(
        isinstance(head, ir.Slice)
        and head.high is not None
        and tail.low is not None
        and (head.base.source_text, head.high.source_text)
        == (tail.base.source_text, tail.low.source_text)
        for head in heads
    )


def _joins(node: Node) -> bool:
    return isinstance(node, (ir.Items, ir.Concat))


def _unspread(node: Node) -> Node:
    return node.value if isinstance(node, ir.Spread) else node


def _collected_from(facts: Facts) -> list[Node]:
    """Return what the loops that add to a list run over."""
    additions = (each for group in facts.bindings.values() for each in group if each.call)
    loops = dict.fromkeys(loop for each in additions for loop in loops_around(each))
    return [loop.source for loop in loops if loop.source]


def _limit_of_cursor(position: Node) -> Node | None:
    """Return the limit that a loop moves a position up to, one message at a time."""
    for move in facts_of(position).bindings.get(ir.name_of(position), ()):
        loop = loop_around(move)
        if loop is None or loop.holds(position.start):
            continue
        stops = (e for e in facts_of(loop).exits if e.keyword == "break" and loop_around(e) is loop)
        tests = [*filter(None, [loop.test]), *(t for e in stops for t in tests_of(e.block))]
        for comparison in (each for test in tests for each in comparisons(test, 0)):
            limit = limit_in(comparison)
            if limit and is_a_cap(limit) and not any(map(measured, expanded(limit, 2))):
                return limit
    return None


def _is_few(node: Node | None) -> bool:
    return isinstance(node, ir.Const) and isinstance(node.value, int) and 0 <= node.value <= _FEW


def _size_limit(node: Node) -> Node | None:
    """Return the limit of the innermost test of size that a node runs under."""
    repeated = [loop.test for loop in loops_around(node) if loop.test]
    tests = [*conditions(node, loop_around(node)), *repeated]
    # A loop that looks at the first message only tidies up after the cut.
    tests += [] if any(map(_looks_at_first, repeated)) else guards(node)
    limits = list(filter(None, (limit_in(each) for test in tests for each in comparisons(test, 1))))
    # A small literal only makes sure that something is left.
    return min(limits, key=_is_few, default=None)


def _is_taken(pop: Call) -> bool:
    """Tell one message that is set aside or handed on from one that is dropped."""
    is_handed_on = isinstance(pop.parent, Call) and not loop_around(pop) and bool(pop.args)
    is_picked = is_handed_on and isinstance(pop.args[0], ir.Name)
    return is_picked or "system" in words_of(pop.parent)


def _looks_at_first(test: Node) -> bool:
    return any(isinstance(part, ir.Attr) and part.name == "0" for part in test.walk())


def _dropped_front(node: Node, facts: Facts) -> Cut | None:
    target: Node | None = None
    amount: Node | None = None  # None for one message
    if node in facts.deletions and isinstance(node, ir.Slice) and node.high:
        target, amount = node.base, node.high
    elif (node in facts.deletions and isinstance(node, ir.Attr) and node.name in ("0", "1")) or (
        node in facts.deletions and isinstance(node, ir.Index)
    ):
        target = node.base
    elif isinstance(node, Call) and (size := node.option("maxlen")):
        holder = _holder_of(node)
        is_history = words_of(holder) & (HISTORY | {"turns", "memory", "conversations"})
        return (
            Cut(node, size) if is_history or ir.name_of(holder) in role_lists(node.file) else None
        )
    elif isinstance(node, Call) and node.name == "splice" and len(node.args) == 2:
        target, amount = node.receiver, node.args[1]
    elif isinstance(node, Call) and node.name in ("pop", "popleft", "shift"):
        is_early = any(
            _is_few(arg) or isinstance(arg, ir.Name) or ir.name_of(arg) == "0" for arg in node.args
        )
        target = node.receiver if (node.name != "pop" or is_early) and not _is_taken(node) else None
    if target is None or not is_message_list(target) or _holds_typed_lines(target, facts):
        return None
    keep = _size_limit(node) if amount is None or _is_few(amount) else kept_from_end(amount)
    keep = (_limit_of_cursor(amount) if amount else None) or keep
    if keep is None and (amount is None or (isinstance(amount, ir.Name) and not scales(amount))):
        keep = limit_that_ends(loop_around(node))
    if keep is None and node.scope.owner and "sliding" in words_in(node.scope.owner.name):
        keep = next((test for test in _conditions_outwards(node) if _tests_fullness(test)), None)
    return Cut(node, keep, target) if keep else None


def _conditions_outwards(node: Node) -> Iterator[Node]:
    """Yield the conditions around a node, and around the callback that it stands in."""
    yield from conditions(node)
    if not node.scope.name and node.scope.definition:
        yield from _conditions_outwards(node.scope.definition)


def _tests_fullness(test: Node) -> bool:
    return bool(words_of(test) & {"overflow", "full", "exceeds", "exceeded"})


def _holds_typed_lines(target: Node, facts: Facts) -> bool:
    """Tell what an input box recalls: a list of plain texts, where no one has a role."""
    additions = [
        call.args[0]
        for call in facts.calls
        if call.name in ("push", "append") and call.args and call.receiver
        if call.receiver.source_text == target.source_text
    ]
    texts = (ir.name_of(definition_of(each)) in ("trim", "strip") for each in additions)
    is_widget = words_in(target.file.path.rpartition("/")[2]) & _WIDGETS
    return bool(additions) and (all(texts) or bool(is_widget and not target.file.holds(b"role")))


def _holder_of(node: Node | None) -> Node | None:
    """Return the assignment that a value is part of, also from inside a factory function."""
    while node is not None and not isinstance(node, ir.Binding):
        node = node.scope.definition if isinstance(node, ir.Exit) else node.parent
    return node


def _budget_walk(loop: Block) -> Iterator[Cut]:
    """Yield a loop that keeps the newest messages for as long as they fit a budget."""
    kept = next((binding for binding in bindings_in(loop) if binding.call), None)
    if kept is None:
        return
    stops = [e for e in facts_of(loop).exits if e.keyword == "break" and loop_around(e) is loop]
    tests = [test for stop in stops for test in tests_of(stop.block)] or conditions(kept, loop)
    sums = {b.name for b in bindings_in(loop) if b.write is ir.Write.EXTEND and not b.call}
    for comparison in (each for test in tests for each in comparisons(test, 0)):
        limit = limit_in(comparison) or _budget_left(comparison)
        is_summed = any(ir.name_of(part) in sums for part in comparison.walk())
        if limit and (is_summed or (stops and in_tokens(comparison))):
            yield Cut(comparison, limit, made=kept)
            return


def _budget_left(comparison: ir.Op) -> Node | None:
    """Return the `budget` of `budget - cost < 0`."""
    left, bound = comparison.operands[0], comparison.operands[-1]
    is_difference = isinstance(left, ir.Op) and left.operator == "-" and bound.source_text == "0"
    return left.children()[0] if is_difference and in_tokens(left) else None
