"""The collections whose order can differ between runs and that reach a prefix unsorted."""

from collections.abc import Iterator
from typing import NamedTuple

from ctxlint.code import ir
from ctxlint.code.calls import callees, callers
from ctxlint.code.flow import Step
from ctxlint.code.ir import THIS, Node, Write, name_of
from ctxlint.code.meanings import constructor
from ctxlint.code.modules import defined_scope, mentions, words_matching
from ctxlint.code.scopes import Part, Scope, ScopeKind
from ctxlint.code.variables import home
from ctxlint.findings import Confidence
from ctxlint.harness.listings import SORTS, gives_names, is_own_registry
from ctxlint.harness.matching import CALLED
from ctxlint.harness.prefix_flow import PrefixFlow
from ctxlint.harness.prefixes import prefixes
from ctxlint.harness.routes import run_reporting
from ctxlint.harness.sinks import Sink
from ctxlint.harness.sources import source_kind
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import memo
from ctxlint.project.source import Kind, SourceFile

_NOUNS = {
    "listing": "a directory listing",
    "file-search": "a directory listing",
    "tool-listing": "an MCP server's tool listing",
    "completion": "tasks as they finish",
}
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
    """An empty path asks for a collection with its order; an element has none."""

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
        if isinstance(node, (ir.Name, ir.Attr)) and _sorted_in_place(node):
            return False
        if noun := _unordered(step):
            self.found.setdefault(node, (noun, step))
            return False
        if isinstance(node, ir.Binding):
            asked = step.previous.path if step.previous else ()
            if node.write is not Write.ASSIGN and len(asked) <= len(node.path):
                self._fill_order(step, node, 2 if node.name == THIS else 0)
                # What a tool's own definition holds is looked at only near the request.
                if self.of_tools and node.write is Write.INSERT and step.hops > 1:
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
                self.follow_all(step, _loop_sources(item, node.block), ())
        elif not step.path and isinstance(node, ir.Call) and node.name in ("map", "flatMap"):
            self.follow_all(step, [node.receiver] if node.receiver else node.args[1:], ())
        return super().visit(step)

    def _fill_order(self, step: Step, write: Node, depth: int) -> None:
        """A collection that is filled in a loop takes the order of what the loop runs over."""
        for source in _loop_sources(write, None):
            self.follow_in(step.frame if write is step.node else None, step, source, ())
        each = _iterating_call(write.scope)
        if each and each.receiver and _is_concurrent(write.scope):
            local = isinstance(write, ir.Binding) and home(write) is write.scope
            if not local:
                self.found.setdefault(each, (_NOUNS["completion"], Step(each, previous=step)))
        elif each and each.receiver:
            self.follow(step, each.receiver, ())
        elif depth and step.climbs < self.most_climbs:
            for call in callers(write.scope.named):
                self._fill_order(step, call, depth - 1)


def _has_behaviour(scope: Scope) -> bool:
    """An object that is more than its fields does not pass their order on by being handed over."""
    return scope.kind is ScopeKind.CLASS and constructor(scope) is not None


def _loop_sources(node: Node, limit: ir.Block | None) -> Iterator[Node]:
    for block in node.block.outwards():
        if block is limit:
            return
        if block.source:
            yield block.source


def _iterating_call(scope: Scope) -> ir.Call | None:
    call = scope.definition.parent if scope.definition else None
    return call if isinstance(call, ir.Call) and call.name in ("map", "forEach") else None


def _is_concurrent(callback: Scope) -> bool:
    return callback.file.data.startswith(b"async", callback.start)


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
    """Tell a set that is written out as an option of a record, as permissions are."""
    made = step.node
    holder = made.parent.parent if isinstance(made.parent, ir.Field) else made.parent
    is_written_out = isinstance(made, ir.Call) and any(isinstance(a, ir.Items) for a in made.args)
    return is_written_out and isinstance(holder, ir.Call) and holder.name[:1].isupper()


def _unordered(step: Step) -> str:
    node = step.node
    if isinstance(node, ir.Items):
        several = len(node.items) > 1 or any(item.block is not node.block for item in node.items)
        # Far from the prompt, a set that is written out is mostly a filter.
        return "a set" if node.unordered and several and not step.path and step.hops < 3 else ""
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


def unordered_values(file: SourceFile) -> Iterator[Unordered]:
    flow = _Order()
    for sink in (*prefixes(file), *_tool_list_builders(file)):
        known, flow.of_tools = len(flow.found), sink.part == "tools"
        run_reporting(flow, Step(sink.node))
        for noun, step in list(flow.found.values())[known:]:
            yield Unordered(noun, step, sink)
