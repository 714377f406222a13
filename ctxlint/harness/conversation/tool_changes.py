"""Tool lists that differ between the steps of an agent loop."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.identifiers import words_in
from ctxlint.code.ir import Block, BlockKind, Call, Node, Write
from ctxlint.code.ir_questions import (
    bindings_in,
    conditions,
    expanded,
    inside,
    words_of,
    words_under,
)
from ctxlint.code.modules import mentions
from ctxlint.code.scopes import Scope
from ctxlint.findings import Confidence
from ctxlint.harness.conversation.loops import agent_loops
from ctxlint.harness.conversation.turns import (
    HISTORY,
    TOOL_LISTS,
    tools_given,
)
from ctxlint.project.source import SourceFile

_OF_TOOLS = TOOL_LISTS | words("tool toolset allowed available")
_SAID = words("query question utterance input message msg text prompt")
_NOT_SAID = words("system id type config options count tokens")
_LEFT_OUT = words("disabled broken failed blocked banned excluded exhausted dropped")
_SETTLED = words("support supports supported enabled disabled native capabilities provider mode")


class ToolChange(Struct, eq=False):
    node: Node  # where the list is chosen
    request: Node  # where it is sent
    every: Literal["request", "turn"]
    confidence: Confidence
    is_switch: bool = False  # a phase or a mode has its own list


def changes_in_loops(file: SourceFile) -> Iterator[ToolChange]:
    for loop in agent_loops(file):
        for tools in () if loop.recursion else tools_given(loop.turn[0]):
            yield from _changed_in_loop(tools, loop.body)


def _changed_in_loop(tools: Node, loop: Block) -> Iterator[ToolChange]:
    varying = {ir.name_of(binding) for binding in bindings_in(loop) if _varies(binding, loop)}
    for place, inputs in _choices(tools, loop):
        read = [part for each in inputs for part in each.walk()]
        by_history = selects_tools(place) and any(words_of(part) & HISTORY for part in read)
        if by_history or any(ir.name_of(part) in varying for part in read):
            if selects_tools(place):  # its other arguments may well be settled
                inputs = [part for part in read if ir.name_of(part) in varying]
            behind = (part for each in inputs for part in expanded(each, 1))
            doubts = _SETTLED - {"mode"} if _switches_mode(loop) else _SETTLED
            doubtful = any(words_of(part) & doubts for part in behind)
            confidence = Confidence.LOW if doubtful else Confidence.MEDIUM
            yield ToolChange(place, tools, "request", confidence)
            return
    for part in (part for part in expanded(tools, 2) if loop.holds(part.start)):
        if _follows_history(part, loop) or _is_filtered_by_outcomes(part, loop):
            yield ToolChange(part, tools, "request", Confidence.MEDIUM)
            return


def _switches_mode(loop: Block) -> bool:
    return any("mode" in words_of(each) and conditions(each, loop) for each in bindings_in(loop))


def _is_filtered_by_outcomes(tools: Node, loop: Block) -> bool:
    """Tell a list that leaves out, or keeps, the names which the loop collects as it goes."""
    is_filter = isinstance(tools, ir.Items) or ir.name_of(tools) == "filter"
    if not is_filter and not (isinstance(tools, Call) and words_of(tools) & TOOL_LISTS):
        return False
    collected = (each for each in bindings_in(loop) if each.call and each.call.name == "add")
    return any(
        tools.start < node.start < tools.end
        for each in collected
        if is_filter or words_of(each) & _LEFT_OUT  # a helper may want the set for anything
        for node in mentions(tools.file, ir.name_of(each), within=loop.scope)
    )


def _follows_history(node: Node, loop: Block) -> bool:
    """Tell a call for tools that is given something worked out from the messages at this step."""
    if not isinstance(node, Call) or not words_of(node) & TOOL_LISTS:
        return False
    given = (part for each in (*node.args, *node.keywords) for part in expanded(each, 1))
    return any(
        words_of(part) & HISTORY and loop.holds(part.start) and isinstance(part.parent, Call)
        for part in given
    )


def _choices(tools: Node, loop: Block) -> Iterator[tuple[Node, list[Node]]]:
    """Yield the places in a loop that choose what a list holds, each with what it goes by."""
    for part in (part for part in expanded(tools, 3) if loop.holds(part.start)):
        if isinstance(part, ir.Choice) and part.test:
            if part is tools or words_under(part.parent or part) & _OF_TOOLS:
                yield part, [part.test]
        elif isinstance(part, Call) and selects_tools(part):
            yield part, [*part.args, *part.keywords]
        elif words_of(part) & TOOL_LISTS and (write := _conditional_write(part, loop)):
            yield write, conditions(write, loop)


def _varies(binding: ir.Binding, loop: Block) -> bool:
    """Tell a variable that may differ from one step to the next."""
    if binding.call or inside(BlockKind.HANDLER, binding, loop) or words_of(binding) & TOOL_LISTS:
        return False
    if binding.write is Write.EXTEND or conditions(binding, loop):
        return True
    value = binding.value
    return isinstance(value, (ir.Index, ir.Op)) or (isinstance(value, Call) and bool(value.args))


def _conditional_write(tools: Node, loop: Block) -> ir.Binding | None:
    """Return a write in a branch of the loop to a list that lives across its steps."""
    writes = [b for b in bindings_in(loop) if ir.name_of(b) == ir.name_of(tools)]
    return next(
        (
            write
            for write in writes
            if conditions(write, loop) and not inside(BlockKind.HANDLER, write, loop)
        ),
        None,
    )


def selects_tools(node: Node) -> bool:
    picking = {"select", "filter", "pick", "choose", "relevant", "retrieve", "route", "rank"}
    if not isinstance(node, Call) or not words_of(node) & picking:
        return False
    return bool(words_under(node.callee) & {"tools", "tool"} or words_of(node.parent) & TOOL_LISTS)


def message_parameters(function: Scope) -> set[str]:
    """Return the parameters that hold what the user has just said."""
    return {
        param.name
        for param in function.params
        if (own := words_in(param.name)) & _SAID and not own & _NOT_SAID
    }
