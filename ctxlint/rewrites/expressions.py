"""Edits that replace one expression."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from ctxlint.code import ir
from ctxlint.code.ir import Node
from ctxlint.findings import Edit
from ctxlint.project.source import Kind

if TYPE_CHECKING:
    from libcst import BaseExpression


def is_python(node: Node) -> bool:
    return node.file.kind is Kind.PYTHON


def is_plain(node: Node) -> bool:
    """Tell whether an expression can be written twice without running anything twice."""
    return all(isinstance(each, (ir.Name, ir.Attr, ir.Const)) for each in node.walk()) and (
        "(" not in node.source_text
    )


def operand(node: Node) -> str:
    """Return an expression's text in a form that a slice or a method can follow."""
    binds_tightly = isinstance(node, (ir.Name, ir.Attr, ir.Index, ir.Call, ir.Slice, ir.Const))
    return node.source_text if binds_tightly else f"({node.source_text})"


def quoted(text: str, near: Node) -> str:
    """Quote text so that it can stand in the f-string that holds a node, if one does."""
    holder = near.parent
    while holder and not (isinstance(holder, ir.Concat) and holder.interpolated):
        holder = holder.parent
    opening = holder.source_text.lstrip("fFrR")[:1] if holder else "'"
    return f"'{text}'" if opening == '"' else f'"{text}"'


def _edited_python(node: Node, change: Callable[["BaseExpression"], "BaseExpression"]) -> Edit:
    import libcst

    # The brackets let an expression that runs over several lines parse by itself.
    holder = libcst.ensure_type(libcst.parse_expression(f"[{node.source_text}]"), libcst.List)
    return Edit(node.span, libcst.Module([]).code_for_node(change(holder.elements[0].value)))


def with_option(call: ir.Call, name: str, code: str) -> Edit:
    """Add a keyword argument or, in JavaScript, a field of the options object."""
    if is_python(call):
        return _edited_python(call, lambda expression: _with_keyword(expression, name, code))
    last = next(arg for arg in reversed(call.args) if not isinstance(arg, ir.Definition))
    if isinstance(last, ir.Record):
        return Edit(call.file.span(last.start, last.start + 1), f"{{ {name}: {code},")
    if last is not call.args[0] and "opt" in ir.name_of(last).lower():
        return Edit(last.span, f"{{ {name}: {code}, ...{last.source_text} }}")
    return Edit(call.file.span(last.end, last.end), f", {{ {name}: {code} }}")


def _with_keyword(expression: "BaseExpression", name: str, code: str) -> "BaseExpression":
    import libcst

    call = libcst.ensure_type(expression, libcst.Call)
    tight = libcst.SimpleWhitespace("")
    added = libcst.Arg(
        libcst.parse_expression(code), libcst.Name(name), libcst.AssignEqual(tight, tight)
    )
    if not call.args:
        return call.with_changes(args=[added])
    *earlier, last = call.args
    # The new argument takes over what closed the list, and follows the last as the others do.
    added = added.with_changes(comma=last.comma, whitespace_after_arg=last.whitespace_after_arg)
    comma = earlier[-1].comma if earlier else libcst.MaybeSentinel.DEFAULT
    if "#" in libcst.Module([]).code_for_node(call):
        comma = libcst.MaybeSentinel.DEFAULT  # a comment lives in the comma before it
    last = last.with_changes(comma=comma, whitespace_after_arg=tight)
    return call.with_changes(args=[*earlier, last, added])
