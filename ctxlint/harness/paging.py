"""Whether the model can get all of a result in pieces, though a plain call gives it whole.

A limit alone does that for rows and matches, since a narrower query reaches the rest. A text also
needs a place to start from: with only its head or tail on offer, the middle costs a whole read.
"""

from collections.abc import Iterator

from ctxlint.code import ir
from ctxlint.code.flow import Flow, Frame, Step
from ctxlint.code.ir import Node, name_of
from ctxlint.code.ir_questions import holders_of
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.harness.branches import branch_test, tool_in_branch
from ctxlint.harness.caps import INPUTS
from ctxlint.harness.limits import LIMIT
from ctxlint.harness.sources import OUTPUT_KINDS
from ctxlint.harness.spawns import is_handler
from ctxlint.patterns import lazy_pattern

_UNIT = r"(?:line|page|char|byte|row|index|pos)"
_START = lazy_pattern(
    rf"(?i)\w*offset|skip|cursor|page(?:_?(?:num|number|token))?|start"
    rf"|(?:start|from|first)_?{_UNIT}|{_UNIT}_?(?:start|from)"
)
_END = lazy_pattern(rf"(?i)end|length|(?:end|to|last)_?{_UNIT}|{_UNIT}_?(?:end|to|count)")
_RANGE = lazy_pattern(rf"(?i)(?:view|read|{_UNIT})_?ranges?|pages|page_?numbers")
_SELECTED = ("database", "matches", "listing")


class _Inputs(Flow):
    """Finds the names of the tool's inputs that a value is made from."""

    most_steps = 100
    most_climbs = 0

    def __init__(self, entry: Scope) -> None:
        super().__init__()
        self.entry = entry
        self.names: set[str] = set()

    def visit(self, step: Step) -> bool:
        node = step.node
        is_entry = isinstance(node, ir.Param) and node.scope is self.entry
        is_given = is_entry or (bool(step.path) and name_of(node) in INPUTS and not step.frame)
        if is_given:
            self.names.add(step.path[-1] if step.path else name_of(node))
        return not is_given


def offers_paging(source: Step, kind: str) -> bool:
    names = [] if kind in OUTPUT_KINDS else list(_applied_inputs(source))
    has_limit = any(map(LIMIT.fullmatch, names))
    has_end = has_limit or any(map(_END.fullmatch, names))
    return (
        (has_limit and kind in _SELECTED)
        or (has_end and any(map(_START.fullmatch, names)))
        or any(map(_RANGE.fullmatch, names))
    )


def _applied_inputs(source: Step) -> Iterator[str]:
    """Yield the inputs for paging that the code between a source and its tool makes use of."""
    route = [step for step in source.route() if step.node.scope.kind is ScopeKind.FUNCTION]
    entries = (s for s in route if tool_in_branch(s.node) or is_handler(s.node.scope.named))
    entry = next(entries, None) or next(reversed(route), None)
    if entry is None:
        return
    frames: dict[Scope, Frame | None] = {}
    for step in route[: route.index(entry) + 1]:
        frames.setdefault(step.node.scope, step.frame)
    entered = {block for step in route for block in step.node.block.outwards()}
    flow = _Inputs(entry.node.scope.named)
    for function, frame in frames.items():
        for read in filter(_is_put_to_use, _paging_reads(function)):
            # Another tool, or another operation of this one, may have paging of its own.
            if all(
                block in entered or not branch_test(block)[1] for block in read.block.outwards()
            ):
                flow.run(Step(read, frame=frame))
    yield from flow.names


def _paging_reads(function: Scope) -> Iterator[Node]:
    for name, found in function.facts.mentions.items():
        if any(pattern.fullmatch(name) for pattern in (LIMIT, _START, _END, _RANGE)):
            yield from (node for node in found if isinstance(node, (ir.Name, ir.Attr)))


def _is_put_to_use(read: Node) -> bool:
    """Tell a bound, a comparison or an argument from a value that is only unpacked or echoed."""
    holders = list(holders_of(read))
    for holder in holders:
        if isinstance(holder, ir.Concat) and holder.interpolated:
            return isinstance(holders[-1], ir.Binding)  # a query or an address
        if isinstance(holder, (ir.Slice, ir.Call, ir.Op, ir.Concat)):
            return True
    return (
        bool(holders) and isinstance(last := holders[-1], ir.Binding) and _is_an_option(last, read)
    )


def _is_an_option(write: ir.Binding, read: Node) -> bool:
    return bool(write.path) or write.key is not None or isinstance(read.parent, ir.Field)
