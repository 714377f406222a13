"""The values that an expression may have: literals, records, and numbers folded from constants."""

import math
import operator
from collections.abc import Callable
from functools import reduce

from ctxlint.code import ir
from ctxlint.code.calls import arguments_of, callees
from ctxlint.code.flow import Flow, Frame, Step
from ctxlint.code.ir import Node, Path

_MADE_HERE = (ir.Const, ir.Concat, ir.Op, ir.Items, ir.Record, ir.Slice, ir.Definition)
_ARITHMETIC: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "**": math.pow,
    "<<": lambda value, bits: value * math.pow(2, bits),
}
_CONVERSIONS = frozenset({"int", "float", "Number", "parseInt", "parseFloat", "floor", "ceil"})
_WITH_DEFAULT = frozenset({"getenv", "get", "getint", "default", "pop"})


class _Values(Flow):
    most_steps = 400

    def __init__(self, climbs: int) -> None:
        super().__init__()
        self.most_climbs = climbs
        self.found: list[Step] = []

    def visit(self, step: Step) -> bool:
        node = step.node
        if step.path:
            return True
        if isinstance(node, _MADE_HERE) or (isinstance(node, ir.Call) and not callees(node)):
            self.found.append(step)
            return False
        return True


def values(node: Node, path: Path = (), frame: Frame | None = None, climbs: int = 0) -> list[Step]:
    """Return where a value, or the part `path` of it, may be made.

    Each step's node is a literal, an operation or a call into a library. With `climbs`, a
    parameter is also followed to that many levels of callers.
    """
    flow = _Values(climbs)
    flow.run(Step(node, path, frame))
    return flow.found


def option_values(
    call: ir.Call, name: str, frame: Frame | None = None, climbs: int = 0
) -> list[Step]:
    """Return the values of a call's option, given as a keyword, by `**` or in an object."""
    holders = [*call.keywords, *(a for a in arguments_of(call) if not isinstance(a, ir.Const))]
    flow = _Values(climbs)
    flow.run(*(Step(holder, (name,), frame) for holder in holders))
    return flow.found


def strings(node: Node, frame: Frame | None = None, climbs: int = 0) -> list[str]:
    """Return the string literals that an expression may be."""
    texts = (ir.text_of(step.node) for step in values(node, (), frame, climbs))
    return [text for text in texts if text is not None]


def number(node: Node, frame: Frame | None = None, depth: int = 4) -> float | None:
    """Return the largest number that an expression has by default, where constants tell."""
    if type(node) is ir.Const:
        return _fold(node, frame, depth - 1) if depth else None
    return largest(values(node, (), frame), depth)


def largest(steps: list[Step], depth: int = 4) -> float | None:
    folded = (_fold(step.node, step.frame, depth - 1) for step in steps) if depth else ()
    return max((value for value in folded if value is not None), default=None)


def _fold(node: Node, frame: Frame | None, depth: int) -> float | None:
    if isinstance(node, ir.Const):
        if isinstance(node.value, str):
            return float(node.value) if node.value.isdecimal() else None
        return None if isinstance(node.value, bool) else node.value
    if isinstance(node, ir.Call):
        return _fold_call(node, frame, depth)
    sign = node.operator if isinstance(node, ir.Op) else "+" if isinstance(node, ir.Concat) else ""
    if sign not in _ARITHMETIC:
        return None
    operands = [number(operand, frame, depth) for operand in node.children()]
    known = [value for value in operands if value is not None]
    if len(known) < len(operands) or not known:
        return None
    try:
        return -known[0] if sign == "-" and len(known) == 1 else reduce(_ARITHMETIC[sign], known)
    except (ArithmeticError, ValueError):
        return None


def _fold_call(call: ir.Call, frame: Frame | None, depth: int) -> float | None:
    name = call.name
    if name in ("min", "max"):
        known = [value for arg in call.args if (value := number(arg, frame, depth)) is not None]
        return (min if name == "min" else max)(known, default=None)
    given = call.option("default")
    if not given and call.args and name in _WITH_DEFAULT:
        given = call.args[-1]
    elif not given and call.args and (name in _CONVERSIONS or name == "Field"):
        given = call.args[0]
    return number(given, frame, depth) if given else None
