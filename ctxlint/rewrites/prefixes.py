"""Edits that make a prefix stable."""

from ctxlint.code import ir
from ctxlint.code.flow import Step
from ctxlint.findings import Edit
from ctxlint.harness.sources import source_kind
from ctxlint.harness.volatility import Volatile
from ctxlint.rewrites.expressions import is_python, operand, quoted

_DATE = "%Y-%m-%d"


def date_only(clock: Volatile) -> list[Edit]:
    """Reduce a clock to its date, at each place where it becomes text."""
    read = clock.step.node
    if not isinstance(read, ir.Call) or source_kind(read) != "clock":
        return []
    edits = [
        _date_edit(read, step)
        for step in (clock.reads if read.name != "strftime" else ()) or (clock.step,)
    ]
    return [edit for edit in edits if edit] if all(edits) else []


def _date_edit(read: ir.Call, clock: Step) -> Edit | None:
    gives_date = read.name in ("now", "utcnow", "today") if is_python(read) else read.name == "Date"
    inner = clock.node
    for step in clock.route():
        node = step.node
        if isinstance(node, ir.Call) and node.name == "strftime" and node.args:
            weekday = " (%A)" * ("%A" in node.args[0].source_text)
            return Edit(node.args[0].span, quoted(_DATE + weekday, node))
        if not gives_date or isinstance(node, ir.Exit):
            return None
        if isinstance(node, ir.Op) and node.operator == "format":
            return Edit(node.operands[1].span, _DATE)
        if isinstance(node, ir.Call) and node.receiver and (code := _date_call(node.name)):
            return Edit(node.file.span(node.callee.end - len(node.name), node.end), code)
        if isinstance(node, ir.Concat):
            return Edit(
                inner.span, operand(inner) + (".date()" if is_python(node) else ".toDateString()")
            )
        if (
            node is not read
            and isinstance(node, (ir.Call, ir.Op))
            and ir.name_of(node) != "astimezone"
        ):
            return None
        inner = node
    return None


def _date_call(method: str) -> str:
    if method in ("toLocaleString", "toLocaleTimeString", "toString", "toUTCString"):
        return "toDateString()"
    return {"isoformat": "date().isoformat()", "toISOString": "toISOString().slice(0, 10)"}.get(
        method, ""
    )


def sorted_order(source: Step) -> Edit | None:
    """Sort a collection where it is first run through."""
    origin = source.node
    kind = source_kind(origin) if isinstance(origin, ir.Call) else ""
    node = next((step.node for step in source.route() if _is_iterated(step.node)), None)
    if (
        node is None
        or node.scope is not origin.scope
        or ir.name_of(origin) in ("walk", "as_completed")
    ):
        return None
    if not is_python(node):
        compare = "(a, b) => a.name.localeCompare(b.name)"
        return (
            Edit(node.span, f"[...{node.source_text}].sort({compare})")
            if kind == "tool-listing"
            else None
        )
    by_name = kind == "tool-listing" or ir.name_of(origin) == "scandir"
    key = ", key=lambda each: each.name" if by_name else "" if kind else ", key=str"
    return Edit(node.span, f"sorted({node.source_text}{key})")


def _is_iterated(node: ir.Node) -> bool:
    holder = node.parent
    if isinstance(holder, ir.Index):
        return holder.key is None
    if isinstance(holder, ir.Attr):
        return holder.name == "map"
    return isinstance(holder, ir.Call) and holder.name in ("join", "list") and node in holder.args
