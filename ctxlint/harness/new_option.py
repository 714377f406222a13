"""Writes one more option into a call or a record, in the layout of the options that it has."""

from collections.abc import Sequence

from ctxlint.code import ir
from ctxlint.code.ir import Node
from ctxlint.findings import Edit
from ctxlint.harness.model_call import ModelCall
from ctxlint.project.source import Kind


def add_option(call: ModelCall, path: Sequence[str], text: str) -> Edit | None:
    """Return the edit that gives a request a string at `path`, which it does not have yet."""
    holder = _holder(call)
    if holder is None or call.given(path[:1]):
        return None
    if holder.file.kind is Kind.PYTHON:
        return _in_python(holder, path, text)
    first = holder.children()[0]
    value = f'"{text}"'
    for key in reversed(path[1:]):
        value = f"{{ {key}: {value} }}"
    indent = _indent(first)
    gap = " " if indent is None else f"\n{indent}"
    return Edit(holder.file.span(first.start, first.start), f"{path[0]}: {value},{gap}")


def _holder(call: ModelCall) -> ir.Call | ir.Record | None:
    if call.call.file.kind is Kind.PYTHON and not call.is_http:
        return call.call if call.call.keywords else None
    entries = [step.node.parent for step in call.messages]
    records = [entry.parent for entry in entries if isinstance(entry, ir.Field)]
    if len(records) == 1 and isinstance(records[0], ir.Record):
        return records[0]
    return None


def _indent(node: Node) -> str | None:
    """Return the indentation of a node that begins its line."""
    data = node.file.data
    before = data[data.rfind(b"\n", 0, node.start) + 1 : node.start]
    return None if before.strip() else before.decode()


def _in_python(holder: ir.Call | ir.Record, path: Sequence[str], text: str) -> Edit | None:
    import libcst as cst

    def string(content: str) -> cst.SimpleString:
        return cst.SimpleString(f'"{content}"')

    value: cst.BaseExpression = string(text)
    for key in reversed(path[1:]):
        value = cst.Dict([cst.DictElement(string(key), value)])
    indent = _indent(holder.keywords[0] if isinstance(holder, ir.Call) else holder.fields[0])
    comma = cst.Comma(
        whitespace_after=cst.SimpleWhitespace(" ")
        if indent is None
        else cst.ParenthesizedWhitespace(last_line=cst.SimpleWhitespace(indent))
    )
    # The parentheses let an expression that runs over several lines stand alone.
    old = cst.parse_expression(f"({holder.source_text})").with_changes(lpar=(), rpar=())
    new: cst.BaseExpression
    if isinstance(old, cst.Call):
        tight = cst.AssignEqual(cst.SimpleWhitespace(""), cst.SimpleWhitespace(""))
        at = next(i for i, arg in enumerate(old.args) if arg.keyword or arg.star == "**")
        added = cst.Arg(value, cst.Name(path[0]), tight, comma)
        new = old.with_changes(args=[*old.args[:at], added, *old.args[at:]])
    elif isinstance(old, cst.Dict):
        entry = cst.DictElement(string(path[0]), value, comma)
        new = old.with_changes(elements=[entry, *old.elements])
    else:
        return None
    return Edit(holder.span, cst.Module([]).code_for_node(new))
