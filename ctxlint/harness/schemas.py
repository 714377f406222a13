"""What a tool's signature or schema says of one of its inputs."""

from collections.abc import Iterator

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.ir import Node, name_of
from ctxlint.code.ir_questions import holders_of
from ctxlint.code.scopes import Scope
from ctxlint.code.variables import definition_of
from ctxlint.harness.tools import tools
from ctxlint.project.source import Kind

_MAY_BE_LEFT_OUT = words("optional nullish nullable default partial Optional")


def schema_parts(declared: Node | None) -> Iterator[Node]:
    """Yield the parts of a tool's declaration, and of the schemas that it names."""
    for node in declared.walk() if isinstance(declared, (ir.Record, ir.Call)) else ():
        yield from definition_of(node).walk() if isinstance(node, ir.Name) else [node]


def schema_entries(handler: Scope) -> list[ir.Field]:
    served = (tool for tool in tools(handler.file) if tool.handler is handler)
    parts = (part for tool in served for part in schema_parts(tool.declared))
    return [part for part in parts if isinstance(part, ir.Field)]


def is_required(given: ir.Param, path: ir.Path) -> bool:
    """Tell whether the model must give the part `path` of a handler's parameter."""
    if not path:
        return given.file.kind is Kind.PYTHON and not given.default and not given.rest
    entries = schema_entries(given.scope)
    listed = (part for entry in entries if entry.name == "required" for part in entry.walk())
    return path[-1] in map(ir.text_of, listed) or any(
        _is_plain_type(entry.value) and "partial" not in map(name_of, holders_of(entry))
        for entry in entries
        if entry.name == path[-1]
    )


def _is_plain_type(schema: Node) -> bool:
    """Recognise `z.number().min(1)`, which a builder of schemas takes for required."""
    said = set(map(name_of, schema.walk()))
    return not said.isdisjoint(("number", "Number")) and said.isdisjoint(_MAY_BE_LEFT_OUT)
