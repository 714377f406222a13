"""Follows one object of options, where a field's name alone would match those of others."""

from collections.abc import Iterator

from ctxlint.code import ir
from ctxlint.code.calls import callees, callers, entered, passed
from ctxlint.code.ir import Node
from ctxlint.code.modules import mentions
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.code.variables import definition_of, home

_DEEPEST = 6


def reads_of_field(scope: Scope, variable: str, name: str, depth: int = 0) -> Iterator[Node | None]:
    """Yield the reads of one field of a variable's object, and None where the object is lost."""
    if depth > _DEEPEST or scope.kind is not ScopeKind.FUNCTION:
        yield None
        return
    for node in mentions(scope.file, variable, within=scope):
        if isinstance(node, ir.Name) and home(node) is scope:
            yield from _reads_from(node, name, depth + 1)


def _reads_from(node: Node, name: str, depth: int) -> Iterator[Node | None]:
    holder = node.parent
    if isinstance(holder, ir.Attr):
        is_method = isinstance(holder.parent, ir.Call) and holder.parent.callee is holder
        is_read = holder.name == name and not holder.file.data.startswith(b" = ", holder.end)
        yield from [None] if is_method else [holder] if is_read else ()
    elif isinstance(holder, ir.Binding) and not holder.path:
        yield from reads_of_field(home(holder) or holder.scope, holder.name, name, depth)
    elif isinstance(holder, ir.Exit) and depth <= _DEEPEST and (calls := callers(holder.scope)):
        for call in calls:
            yield from _reads_from(call, name, depth + 1)
    elif isinstance(holder, ir.Call):
        functions = filter(None, map(entered, callees(holder)))
        params = (param for function in functions for param in function.params)
        takers = [param for param in params if (node, ()) in passed(holder, param)]
        yield from () if takers else [None]
        for param in takers:
            is_plain = param.name and not param.rest
            yield from reads_of_field(param.scope, param.name, name, depth) if is_plain else [None]
    else:
        yield None


def options_behind(read: ir.Attr) -> ir.Param | None:
    """Return the parameter that a field is read from."""
    param = definition_of(read.base)
    return param if isinstance(param, ir.Param) and not param.rest else None


def is_never_given(read: ir.Attr) -> bool:
    """Tell `options.limit` where each caller writes the options out, and leaves that key out."""
    param = options_behind(read)
    if param is None or param.scope.name != "constructor" or not (calls := callers(param.scope)):
        return False
    if any(isinstance(argument, ir.Spread) for call in calls for argument in call.args):
        return False
    return all(
        isinstance(given, ir.Record) and all(f.name not in (None, read.name) for f in given.fields)
        for call in calls
        for given, _ in passed(call, param)
    )
