"""Cuts that look like a sliding window, but that seldom or never drop a message."""

from collections.abc import Callable, Iterator

from ctxlint.code import ir
from ctxlint.code.builtins import ENDLESS
from ctxlint.code.calls import callers, passed
from ctxlint.code.ir import Call, Node
from ctxlint.code.ir_questions import conditions, expanded, words_of
from ctxlint.code.modules import family, project_mentions
from ctxlint.code.unwired import is_in_unused_class
from ctxlint.code.values import number, values
from ctxlint.code.variables import definition_of
from ctxlint.harness.conversation.history import Cut, is_message_list
from ctxlint.harness.conversation.sending import Trail
from ctxlint.harness.conversation.thresholds import (
    is_a_safety_net,
    is_backstop,
    is_behind_compaction,
)
from ctxlint.patterns import lazy_pattern

_SET_TO_NUMBER = lazy_pattern(rb" = [1-9]")


def is_doubtful(cut: Cut) -> bool:
    """Tell a last resort, a window that is off by default, or a buffer emptied when full."""
    owner = cut.node.scope.owner
    if is_backstop(cut.keep) or _is_asked_for(cut.node) or _is_always_given_zero(cut.keep):
        return True
    if is_a_safety_net(cut.node, cut.keep) or is_in_unused_class(cut.node):
        return True
    if not cut.changed and is_behind_compaction(cut.node, cut.keep):
        return True
    if cut.is_ring and owner:
        return b"_full(" in owner.file.data[owner.start : owner.end]
    if number(cut.keep) or isinstance(cut.keep, ir.Choice):
        return False
    size = cut.keep.operands[0] if isinstance(cut.keep, ir.Op) else cut.keep  # as in `limit - 1`
    sizes = [step.node for step in values(size, climbs=2)]
    is_off = bool(sizes) and all(isinstance(size, ir.Const) and not size.value for size in sizes)
    return is_off and not any(map(_has_default_size, _settings_behind(cut.keep)))


def keeps_all(keep: Node, depth: int = 2) -> bool:
    """Tell a size for which every caller gives infinity."""
    param = definition_of(keep)
    if not isinstance(param, ir.Param) or not depth:
        return ir.name_of(param) in ENDLESS
    return _is_always_given(param, lambda size: keeps_all(size, depth - 1))


def _is_always_given(param: ir.Param, fits: Callable[[Node], bool]) -> bool:
    given = [passed(call, param) for call in callers(param.scope)]
    return bool(given) and all(each and fits(each[0][0]) for each in given)


def is_given_no_size(keep: Node, trail: Trail) -> bool:
    """Tell a cut on request, which the caller on the way to the model does not ask for."""
    param = definition_of(keep)
    if not isinstance(param, ir.Param) or not isinstance(param.default, ir.Const):
        return False
    calls = [] if param.default.value else callers(param.scope)
    call = next((node for node in trail.nodes() if node in calls), None)
    return isinstance(call, Call) and not passed(call, param)


def _is_asked_for(cut: Node) -> bool:
    """Tell a server's cut that its client switches on, with an option of the request."""
    parts = (part for test in conditions(cut) for part in test.walk())
    options = (part for part in parts if isinstance(part, ir.Attr) and "truncat" in part.name)
    return any(words_of(option.base) & {"body", "request", "req", "payload"} for option in options)


def _is_always_given_zero(keep: Node) -> bool:
    param = definition_of(keep)
    if not isinstance(param, ir.Param):
        return False
    return _is_always_given(param, lambda size: size.source_text == "0")


def _settings_behind(keep: Node) -> Iterator[ir.Attr]:
    """Yield the fields that callers pass for a size which is a parameter."""
    for param in (part for part in expanded(keep, 1) if isinstance(part, ir.Param)):
        for call in callers(param.scope):
            yield from (arg for arg, _ in passed(call, param) if isinstance(arg, ir.Attr))


def _has_default_size(setting: ir.Attr) -> bool:
    found = project_mentions(setting, setting.name, family(setting.file), _SET_TO_NUMBER)
    return any(isinstance(node, ir.Binding) and number(node.value) for node in found)


def is_cut_shorter(kept: float | None, trail: Trail) -> bool:
    """Tell a cut that a narrower one on the way to the request makes idle."""
    tails = (node for node in trail.nodes()[1:] if isinstance(node, ir.Slice) and not node.high)
    starts = (number(tail.low) for tail in tails if tail.low and is_message_list(tail.base))
    return any(start and start < 0 and (kept is None or -start < kept) for start in starts)
