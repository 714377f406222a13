"""Tells the operations that leave nothing finer than a day of a clock's value."""

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.flow import Step
from ctxlint.code.values import number, strings, values
from ctxlint.patterns import lazy_pattern
from ctxlint.templates import Slot

_DATE_PARTS = words(
    """date year month day weekday isoweekday isocalendar tzinfo tzname utcoffset timezone zoneName
    tm_year tm_mon tm_mday tm_zone toDateString toISODate toLocaleDateString to_date_string
    getFullYear getMonth getDate getDay getUTCFullYear getUTCMonth getUTCDate getUTCDay
    getTimezoneOffset startOf days"""
)
_STRFTIME_TIME = lazy_pattern(r"%[-_#]?[HIklMSfXTRrcs]")
_PATTERN_TIME = lazy_pattern(r"HH|hh|\b[Hh]:|:mm|LT|LLL|\b[tT]{1,4}\b|\bp{1,4}\b")
_TIME_OPTIONS = ("hour", "minute", "second", "timeStyle")
_DAY_LENGTHS = (86_400, 86_400_000)
_DATE_LENGTH = len("2000-01-01")


def keeps_only_date(step: Step) -> bool:
    node = step.node
    if isinstance(node, ir.Attr):
        return node.name in _DATE_PARTS and node.name != "date"
    if isinstance(node, ir.Slice):
        high = number(node.high, step.frame) if node.high else None
        return high is not None and 0 < high <= _DATE_LENGTH and _is_timestamp(node.base)
    if isinstance(node, ir.Op) and node.operator == "format":
        return shows_date_only(strings(node.operands[1]))
    if isinstance(node, ir.Op) and node.operator in ("/", "//"):
        return number(node.operands[-1], step.frame) in _DAY_LENGTHS
    if not isinstance(node, ir.Call):
        return False
    if node.name in ("toLocaleString", "toLocaleDateString"):
        return _locale_date_only(node, step)
    if node.name == "replace" and node.args:
        return node.args[0].source_text.startswith(("/T.*", "/T.+"))
    if node.name == "split":
        return step.path[:1] == ("0",) and (
            not node.args or ir.text_of(node.args[0]) in ("T", " ", ",")
        )
    if node.name == "format" and isinstance(node.receiver, ir.Node):
        for made in values(node.receiver, (), step.frame):
            if isinstance(made.node, ir.Call) and made.node.name == "DateTimeFormat":
                return not any(made.node.option(name) for name in _TIME_OPTIONS)
    if node.name in ("strftime", "format", "toFormat") and node.args:
        if node.name == "format" and isinstance(node.receiver, ir.Const):
            return False
        layout = node.args[0] if node.receiver or node.name == "strftime" else node.args[-1]
        layouts = strings(layout, step.frame)
        return shows_date_only(layouts, node.name != "strftime")
    return node.name in _DATE_PARTS


def prints_only_date(slot: Slot) -> bool:
    layouts = [str(argument) for step in slot.steps for argument in step.arguments]
    names = [*slot.path, *(step.name for step in slot.steps)]
    return shows_date_only(layouts) or not _DATE_PARTS.isdisjoint(names)


def _is_timestamp(node: ir.Node) -> bool:
    """Tell a cut of a date from the first characters of an id."""
    return "uuid" not in node.source_text.lower() and ir.name_of(node) != "hex"


def shows_date_only(layouts: list[str], patterns: bool = False) -> bool:
    if patterns:
        dated = [layout for layout in layouts if "yy" in layout.lower() or "MM" in layout]
        return bool(dated) and not any(map(_PATTERN_TIME.search, dated))
    dated = [layout for layout in layouts if "%" in layout[:-1]]
    return bool(dated) and not any(map(_STRFTIME_TIME.search, dated))


def _locale_date_only(call: ir.Call, step: Step) -> bool:
    options = [s.node for arg in call.args[1:] for s in values(arg, (), step.frame)]
    keys = {ir.name_of(entry) for option in options for entry in option.children()}
    if keys.intersection(_TIME_OPTIONS):
        return False
    return call.name == "toLocaleDateString" or bool(
        keys & {"year", "month", "day", "weekday", "dateStyle"}
    )
