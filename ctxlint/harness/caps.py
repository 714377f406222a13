"""What bounds the size of a value, and the slices and names of calls that do."""

from typing import Literal

from ctxlint.code import ir
from ctxlint.code.builtins import ENDLESS, words
from ctxlint.code.flow import Frame
from ctxlint.code.identifiers import last_word
from ctxlint.code.ir import Node, Write, name_of
from ctxlint.code.ir_questions import expanded, measured
from ctxlint.code.modules import mentions
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.code.values import number
from ctxlint.code.variables import definition_of, reaching
from ctxlint.patterns import lazy_pattern, name_pattern
from ctxlint.project.source import Kind

# A limit of about a megabyte protects the process's memory, not the model's context.
NO_CAP = 900_000
PREVIEW = 300  # characters; a shorter cut makes a label or a line of a log
SMALLEST_BUDGET = 1000  # characters that a harness would allow a whole result
SMALLEST_LIMIT = 10  # below it, a test of length asks whether there is anything at all
_INPUTS = words("args arguments params input")
_ENDS = ("end", "stop", "last_line", "lastLine", "to_line", "toLine", "line_end", "lineEnd")
_NOTICES = words("hint notice note marker warning footer")  # these say that something was cut
MEASURES = name_pattern(
    r"(?i)len|length|size|byteLength|(?:count|estimate|num)\w*tokens?\w*|token_?count"
)
_SEARCHES = words("index find rfind indexOf lastIndexOf search start end")
_CAPPING_NAME = name_pattern(
    r"(?i)(?:^|_)(?:clip|cap|clamp|limit|shorten|elide|paginate|bound)(?:_|$|(?-i:[A-Z]))|truncat|trunc$|spill"
)
LIMIT_NAME = lazy_pattern(
    r"(?i)max|limit|cap|threshold|budget|size|len|chars|bytes|lines|keep|tail|^n$"
)
_DEFAULTED = lazy_pattern(rb": \w+(?:\s*\.\w+(?:\([^\n]*?\))?)*?\s*\.default\(")


class Cap:
    """What bounds a value. Flows need to tell caps apart only by the end that they keep."""

    def __init__(
        self, keeps: Literal["head", "tail", "some"], node: Node, limit: float | None = None
    ) -> None:
        self.keeps, self.node, self.limit = keeps, node, limit
        self._identity = node if keeps == "head" else keeps

    def __hash__(self) -> int:
        return hash(self._identity)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Cap) and self._identity == other._identity


def limit_of(node: Node, frame: Frame | None) -> float | None:
    """Evaluate a limit, also one that is a tool's argument with a default in its schema."""
    known = number(node, frame)
    if known is not None or not name_of(node) or node.file.kind is Kind.PYTHON:
        return known
    for entry in mentions(node.file, name_of(node), _DEFAULTED):
        for call in entry.value.walk() if isinstance(entry, ir.Field) else ():
            if isinstance(call, ir.Call) and call.name == "default":
                return number(call)
    return None


def slice_cap(node: ir.Slice, frame: Frame | None) -> Cap | None:
    low, high = node.low, node.high
    if high is not None and not _is_position(high):
        size = limit_of(_budget(high), frame)
        if (
            (size is None or size < SMALLEST_LIMIT)
            and _may_be_length(high)
            and not _has_default_limit(node.scope)
            and not _is_asked_for(node)
        ):
            return None
        if size is not None and not 0 < size < NO_CAP:
            return None
        from_start = low is None or (isinstance(low, ir.Const) and low.value == 0)
        return Cap("head" if from_start else "some", node, size)
    if low is None or high is not None:
        return None
    start = definition_of(low)
    if isinstance(start, ir.Op) and len(start.operands) == 1 and measured(start.operands[0]):
        return None  # as many as something else has
    from_end = any(isinstance(each, ir.Op) and each.operator == "-" for each in start.walk())
    size = number(start, frame)
    if size is not None and size < 0:
        return Cap("tail", node, -size) if -size < NO_CAP else None
    if not from_end or size is not None:
        return None
    is_rest = isinstance(start, ir.Op) and start.operator == "-" and len(start.operands) == 2
    return Cap("tail", node, number(start.children()[1], frame) if is_rest else None)


def _budget(bound: Node) -> Node:
    """Return the limit in `LIMIT - len(kept)`, also inside `max(0, ...)`."""
    made = definition_of(bound)
    if isinstance(made, ir.Call) and made.name == "max" and len(made.args) == 2:
        rest = [arg for arg in made.args if not isinstance(arg, ir.Const)]
        return _budget(rest[0]) if len(rest) == 1 and isinstance(rest[0], ir.Op) else bound
    is_rest = isinstance(made, ir.Op) and made.operator == "-" and len(made.operands) == 2
    return made.children()[0] if is_rest else bound


def _may_be_length(bound: Node, depth: int = 4) -> bool:
    """Recognise an end that falls back on the whole: `end_line or len(lines)`."""
    if isinstance(bound, (ir.Call, ir.Attr)) and bound.name in ("len", "length"):
        return True
    if name_of(bound) in ENDLESS:
        return True
    if isinstance(bound, ir.Param):
        is_optional = isinstance(bound.default, ir.Const) and bound.default.value is None
        return is_optional and bound.name.startswith(_ENDS)
    if isinstance(bound, ir.Const):
        return bound.value is None and isinstance(bound.parent, ir.Choice)
    if isinstance(bound, ir.Attr) and bound.name.startswith(_ENDS):
        given = definition_of(bound.base)
        return isinstance(given, ir.Param) and (not given.name or given.name in _INPUTS)
    if isinstance(bound, ir.Call) and bound.name in ("min", "int", "Number") and depth:
        return all(_may_be_length(arg, depth - 1) for arg in bound.args)
    options = bound.children() if isinstance(bound, (ir.Choice, ir.Concat)) else []
    if isinstance(bound, ir.Choice):
        options = bound.options
    if isinstance(bound, ir.Name):
        options = [binding.value for binding in reaching(bound) if binding.write is Write.ASSIGN]
    return depth > 0 and any(_may_be_length(option, depth - 1) for option in options)


def _is_asked_for(cut: ir.Slice) -> bool:
    """Recognise a range that is taken only if one is given. Other code serves a plain call."""
    tests = (test for block in cut.block.outwards() if block.exits and (test := block.test))
    made = (definition_of(part) for test in tests for part in test.walk())
    given = {each for each in made if isinstance(each, ir.Param)}
    bounds = (part for bound in cut.children()[1:] for part in expanded(bound))
    return bool(given) and not given.isdisjoint(bounds)


def _has_default_limit(scope: Scope) -> bool:
    params = scope.params if scope.kind is ScopeKind.FUNCTION else ()
    return any(
        (number(param) or 0) >= SMALLEST_LIMIT for param in params if LIMIT_NAME.search(param.name)
    )


def _is_position(bound: Node) -> bool:
    """Tell a place found in the text, or counted back from its end, from a size."""
    made = definition_of(bound)
    if isinstance(made, ir.Op) and made.operator == "-":
        return len(made.operands) == 1 or MEASURES.fullmatch(name_of(made.operands[0])) is not None
    return isinstance(made, ir.Call) and made.name in _SEARCHES and len(made.args) < 3


def is_capping_call(call: ir.Call) -> bool:
    return bool(_CAPPING_NAME.search(call.name)) and last_word(call.name) not in _NOTICES
