"""The collections whose order can differ between runs and that reach a prefix unsorted."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ctxlint.code import ir
from ctxlint.code.calls import callees, callers
from ctxlint.code.flow import Frame, Step
from ctxlint.code.ir import THIS, Node, Write, name_of
from ctxlint.code.ir_questions import between, conditions
from ctxlint.code.meanings import constructor, field_writes
from ctxlint.code.modules import defined_scope, mentions, words_matching
from ctxlint.code.scopes import Part, Scope, ScopeKind
from ctxlint.code.stale import is_out_of_use
from ctxlint.code.unwired import is_uncalled
from ctxlint.code.variables import home
from ctxlint.findings import Confidence
from ctxlint.harness.listings import (
    COMPLETION,
    MCP_LISTING,
    common_caller,
    is_for_the_model,
    is_own_registry,
    offers_tools,
)
from ctxlint.harness.matching import CALLED
from ctxlint.harness.prefix_flow import PrefixFlow
from ctxlint.harness.prefixes import prefixes, usage
from ctxlint.harness.races import concurrent_map, iterating_call
from ctxlint.harness.routes import run_reporting
from ctxlint.harness.sinks import Sink
from ctxlint.harness.sorting import SORTS, gives_names, sorts
from ctxlint.harness.sources import source_kind
from ctxlint.harness.system_messages import later_writes
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import memo
from ctxlint.project.source import Kind, SourceFile

_NOUNS = {
    "listing": "a directory listing",
    "file-search": "a directory listing",
    "tool-listing": MCP_LISTING,
    "completion": COMPLETION,
}
_MOST_HOPS_OF_A_TEXT = 5  # from further off, it is mostly a result that was stored
_TOOL_LIST_WORDS = (
    lazy_pattern(rb"ools(?:_?[Rr]egistry)?\b"),
    lazy_pattern(rb"efinitions\b"),
    lazy_pattern(rb"chemas\b"),
)
_TOOL_LIST_NAME = lazy_pattern(
    r"(?i)_?(?:get|prepare|build)_?(?:\w*(?:mcp|all|native|openai|anthropic)\w*|tool_?)?"
    r"(?:tools|definitions|schemas)(?:_?registry)?"
)


class Unordered(NamedTuple):
    noun: str
    step: Step
    sink: Sink


class _Order(PrefixFlow):
    """An empty path asks for a collection with its order; an element has none.

    A step is marked where a loop runs over it, which takes no order from inside the elements.
    """

    follows_constants = False

    def __init__(self) -> None:
        super().__init__()
        self.found: dict[Node, tuple[str, Step]] = {}

    def visit(self, step: Step) -> bool:
        node = step.node
        if isinstance(node, ir.Call) and (node.name in SORTS or node.option("sort_keys")):
            return False
        if isinstance(node, ir.Call) and not step.path and any(map(_has_behaviour, callees(node))):
            return False
        if isinstance(node, ir.Call) and node.name == "keys" and step.path:
            return False  # one key
        if isinstance(node, (ir.Name, ir.Attr)) and _sorted_in_place(node):
            return False
        if step.climbs > 1 and step.hops > _MOST_HOPS_OF_A_TEXT and not self.of_tools:
            return False
        if noun := _unordered(step):
            if noun == "a set" and self.of_tools and _is_given_as_it_is(step):
                return False
            self.found.setdefault(node, (noun, step))
            return False
        is_run_over = bool(step.mark) and not step.path
        if isinstance(node, ir.Binding):
            asked = step.previous.path if step.previous else ()
            if _adds_to_a_set(node) or _adds_up(node):
                return False
            if node.write is not Write.ASSIGN and len(asked) <= len(node.path):
                self._fill_order(step, node, 2 if node.name == THIS else 0)
                # What a tool's own definition holds is looked at only near the request.
                is_far = self.of_tools and step.hops > 1
                if node.write is Write.INSERT and (is_run_over or is_far):
                    return False
        elif (
            isinstance(node, ir.Items)
            and self.of_tools
            and isinstance(node.parent, ir.Exit)
            and not step.path
            and "[" not in node.source_text[:1]
        ):
            self.follow_all(step, node.items[:1], ())  # the tools, then other things
            return False
        elif not step.path and isinstance(node, (ir.Items, ir.Record)):
            for item in node.children()[:1]:
                self._run_over(step, step.frame, _loop_sources(item, node.block))
            if is_run_over:
                self.follow_all(step, filter(_is_spread, node.children()), ())
                return False
        elif not step.path and isinstance(node, ir.Call) and node.name in ("map", "flatMap"):
            self._run_over(step, step.frame, [node.receiver] if node.receiver else node.args[1:])
            if is_run_over and node.name == "map":
                return False
        return super().visit(step)

    def _run_over(self, step: Step, frame: Frame | None, sources: Iterable[Node]) -> None:
        mark, step.mark = step.mark, True
        for source in sources:
            self.follow_in(frame, step, source, ())
        step.mark = mark

    def _fill_order(self, step: Step, write: Node, depth: int) -> None:
        """A collection that is filled in a loop takes the order of what the loop runs over."""
        self._run_over(step, step.frame if write is step.node else None, _loop_sources(write, None))
        each = iterating_call(write.scope)
        if each and each.receiver and concurrent_map(write.scope):
            local = isinstance(write, ir.Binding) and home(write) is write.scope
            if not local:
                self.found.setdefault(each, (_NOUNS["completion"], Step(each, previous=step)))
        elif each and each.receiver:
            self._run_over(step, step.frame, [each.receiver])
        elif depth and step.climbs < self.most_climbs:
            # Calls in one block have the same loops around them.
            for call in {each.block: each for each in callers(write.scope.named)}.values():
                self._fill_order(step, call, depth - 1)


def _has_behaviour(scope: Scope) -> bool:
    """An object that is more than its fields does not pass their order on by being handed over."""
    return scope.kind is ScopeKind.CLASS and constructor(scope) is not None


def _loop_sources(node: Node, limit: ir.Block | None) -> Iterator[Node]:
    loops = [block for block in between(node, limit) if block.source]
    if len(loops) > 1 and any(map(_is_a_match, conditions(node, loops[0]))):
        loops = loops[1:]  # the inner loop only searches for the outer one's item
    return (block.source for block in loops if block.source)


def _is_a_match(test: Node) -> bool:
    if isinstance(test, ir.Op) and test.operator == "and":
        return any(map(_is_a_match, test.operands))
    is_equality = isinstance(test, ir.Op) and test.operator == "=="
    return is_equality and not any(isinstance(side, ir.Const) for side in test.children())


def _is_spread(entry: Node) -> bool:
    return isinstance(entry.value if isinstance(entry, ir.Field) else entry, ir.Spread)


def _adds_to_a_set(write: ir.Binding) -> bool:
    """A Python set has an order of its own, whatever the order of the additions."""
    return write.file.kind is Kind.PYTHON and name_of(write.call) == "add"


def _adds_up(write: ir.Binding) -> bool:
    first = write.value.operands[0] if isinstance(write.value, ir.Op) else write.value
    is_a_number = name_of(first) in ("int", "float", "len", "st_size")
    is_a_number |= isinstance(first, ir.Const) and isinstance(first.value, (int, float))
    return write.write is Write.EXTEND and is_a_number


def _sorted_in_place(node: Node) -> bool:
    receivers = _sorted_by(node.scope, node.scope.part_at(node.start))
    return bool(receivers) and node.source_text in receivers


@memo
def _sorted_by(scope: Scope, part: Part) -> set[str]:
    if scope.file.data.find(b".sort(", part.start, part.end) < 0:
        return set()
    calls = part.facts.calls
    return {call.receiver.source_text for call in calls if call.name == "sort" and call.receiver}


def _fills_a_field(step: Step) -> bool:
    """Tell whether a loop only orders calls that store things, far from the prompt."""
    return step.hops > 3 or any(
        isinstance(each.node, ir.Binding)
        and each.node.name == THIS
        and each.node.write is Write.INSERT
        and each.node.scope is not step.node.scope
        for each in step.route()
    )


def _is_a_flag_set(step: Step) -> bool:
    """Tell a set that is written out with one item, or as an option of a record."""
    made = step.node
    holder = made.parent.parent if isinstance(made.parent, ir.Field) else made.parent
    lists = [a for a in made.args if isinstance(a, ir.Items)] if isinstance(made, ir.Call) else []
    if lists and not any(map(_has_several, lists)):
        return bool(lists[0].items) and not _is_added_to(made)
    return bool(lists) and isinstance(holder, ir.Call) and holder.name[:1].isupper()


def _is_added_to(collection: Node) -> bool:
    holder = collection.parent
    if isinstance(holder, ir.Binding) and holder.name == THIS and holder.scope.owner:
        writes = field_writes(holder.scope.owner, name_of(holder))
        return any(write.write is not Write.ASSIGN for write in writes)
    return bool(later_writes(holder))


def _has_several(listed: ir.Items) -> bool:
    is_open = (item.block is not listed.block or _is_spread(item) for item in listed.items)
    return len(listed.items) > 1 or any(is_open)


def _is_given_as_it_is(step: Step) -> bool:
    """No request takes a set for its tools, so this one names those that are allowed."""
    passing = (ir.Name, ir.Binding, ir.Choice)
    route = list(step.route())[1:]
    return not step.mark and all(isinstance(each.node, passing) for each in route)


def _unordered(step: Step) -> str:
    node = step.node
    if isinstance(node, ir.Items):
        # Far from the prompt, a set that is written out is mostly a filter.
        is_near = node.unordered and not step.path and step.hops < 3
        return "a set" if is_near and (_has_several(node) or _is_added_to(node)) else ""
    if isinstance(node, ir.Op) and node.operator in ("-", "&", "|") and not step.path:
        is_of_keys = any(
            isinstance(each, ir.Call) and each.name == "keys" for each in node.operands
        )
        return "a set" if is_of_keys and step.hops < 3 else ""
    if name_of(node) in ("set", "frozenset") and (_fills_a_field(step) or _is_a_flag_set(step)):
        return ""
    if not isinstance(node, ir.Call) or step.path not in ((), ("tools",)):
        return ""
    if node.file.kind is Kind.PYTHON and node.name in ("set", "frozenset") and not node.receiver:
        return (
            ""
            if step.path
            or not (node.args or isinstance(node.parent, ir.Binding))
            or node.source_text == "frozenset()"
            else "a set"
        )
    if node.name == "walk" and any(
        call.name in SORTS for call in node.scope.facts_at(node.start).calls
    ):
        return ""  # a walk is sorted from within
    return "" if is_own_registry(node) else _NOUNS.get(source_kind(node), "")


def _tool_list_builders(file: SourceFile) -> Iterator[Sink]:
    """Yield the functions that are named for making the model's tool list."""
    for name in words_matching(file, _TOOL_LIST_WORDS):
        for node in (
            mentions(file, name, CALLED, (b"def ", b"function ", b"async ", b"  "))
            if _TOOL_LIST_NAME.fullmatch(name)
            else ()
        ):
            builder = defined_scope(node.value) if isinstance(node, ir.Binding) else None
            if isinstance(node, ir.Binding) and builder and not gives_names(builder):
                yield Sink("tools", node.value, confidence=Confidence.MEDIUM)


def _may_be_sent(builder: Sink) -> bool:
    """Only a name says that a builder's list is sent as it is."""
    project = builder.node.project
    # In a project that calls no model, it is there for the project's users.
    is_spare = offers_tools(project) and builder.function.owner and is_uncalled(builder.function)
    return not (is_spare or sorts(project, "tools"))


def unordered_values(file: SourceFile) -> Iterator[Unordered]:
    flow, builders, listers = _Order(), list(_tool_list_builders(file)), set()
    # A request that is sent once has no earlier one whose order it could keep.
    for sink in (*(each for each in prefixes(file) if not each.one_shot), *builders):
        known, flow.of_tools = len(flow.found), sink.part == "tools"
        run_reporting(flow, Step(sink.node))
        found = list(flow.found.values())[known:]
        if found and (usage(sink)[1] or (sink in builders and not _may_be_sent(sink))):
            flow = _Order()  # so that the next sink may take the same way
            continue
        for noun, step in sorted(found, key=lambda each: each[1].node.start):
            place, function = step.node, step.node.scope.named
            if noun == MCP_LISTING and isinstance(place, ir.Call):
                if function in listers or not is_for_the_model(place):
                    continue
                listers.add(function)
                shared = common_caller(place)
                step = next((each for each in step.route() if each.node is shared), step)
            if not is_out_of_use(place.file):
                yield Unordered(noun, step, sink)
