"""Where a developer would take a changing value out of a prompt."""

from itertools import takewhile

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.calls import callers
from ctxlint.code.flow import Step
from ctxlint.code.identifiers import words_in
from ctxlint.code.ir import Node, name_of
from ctxlint.code.ir_questions import words_of
from ctxlint.patterns import lazy_pattern

_FORMATS = lazy_pattern(r"strftime|(?:iso)?format|to[A-Z]|hex")
_HOLDERS = (ir.Concat, ir.Field, ir.Items)
_SECTIONS = words("memory memories recall retrieve relevant semantic search rag knowledge")


def section_call(step: Step) -> Step:
    """Move from inside a helper that recalls something to where its section is added."""
    frame = step.frame
    if frame is None or frame.function is not step.node.scope.named:
        return step
    own = words_in(frame.function.name) | words_in(name_of(frame.call.receiver))
    if not own & _SECTIONS or own & {"system", "with"}:
        return step
    call = next((each for each in step.route() if each.node is frame.call), None)
    return section_call(call) if call else step


def printing_read(step: Step) -> Step:
    """Move from where a count is made to the read that prints it."""
    for each in step.route():
        text = each.previous.node if each.previous else None
        if isinstance(text, ir.Concat) and (text.interpolated or any(map(ir.text_of, text.parts))):
            is_in_place = each.node.scope is step.node.scope
            return step if is_in_place and not isinstance(step.node.parent, ir.Binding) else each
    return step


def outermost_call(step: Step) -> Node:
    """Return the call by which a flow entered the helpers around a read, or else the read."""
    site: Node = step.node
    frame = step.frame
    while frame:
        site, frame = frame.call, frame.outer
    return site


def is_formatted(read: Step) -> bool:
    near = takewhile(lambda each: each.node.scope is read.node.scope, read.route())
    return any(_FORMATS.match(name_of(each.node)) for each in near)


def reading_call(step: Step) -> Step:
    """Move from a read to the call of its function, where other callers need that as it is."""
    frame = step.frame
    if frame is None or frame.function is not step.node.scope:
        return step
    inside = list(takewhile(lambda each: each.node is not frame.call, step.route()))
    others = [call for call in callers(frame.function) if call.scope is not frame.call.scope]
    only_hands_on = not any(isinstance(each.node, (ir.Concat, ir.Record)) for each in inside)
    call = inside[-1].previous
    formats = any(_FORMATS.match(name_of(each.node)) for each in inside)
    if call and (
        (only_hands_on and (len(others) > 1 or not formats))
        or any(map(_fills_user_message, others))
    ):
        return reading_call(call)
    return step


def _fills_user_message(value: Node, depth: int = 4) -> bool:
    holder = value.parent
    while holder and (isinstance(holder, _HOLDERS) or name_of(holder) == "join"):
        holder = holder.parent
    if isinstance(holder, ir.Binding) and depth:
        uses = holder.scope.facts_at(holder.start).mentions.get(holder.name, ())
        return any(_fills_user_message(use, depth - 1) for use in uses if isinstance(use, ir.Name))
    role = holder.get("role") if isinstance(holder, ir.Record) else None
    return bool(holder and role and "user" in (ir.text_of(role), *words_of(holder.parent)))
