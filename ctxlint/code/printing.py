"""What becomes text when an object whose class says how to print it is printed."""

from ctxlint.code import builtins, ir
from ctxlint.code.calls import callees
from ctxlint.code.ir import THIS, Write, name_of
from ctxlint.code.meanings import members
from ctxlint.code.modules import defined_scope
from ctxlint.code.scopes import Scope
from ctxlint.code.steps import Step
from ctxlint.project.source import Kind

_TAKES_ONE = builtins.ELEMENT | {"get"}


def printed_fields(built: Step, cls: Scope) -> list[str] | None:
    """Return the fields that reach the text, or None if any of them may."""
    found = members(cls, "__str__" if cls.file.kind is Kind.PYTHON else "toString")
    method = defined_scope(found[0].value) if found else None
    if method is None or not _is_printed(built):
        return None
    facts = method.facts
    uses = [node.parent for node in facts.mentions.get(THIS, ()) if isinstance(node, ir.Name)]
    fields = [use.name for use in uses if isinstance(use, ir.Attr) and use.name != "__dict__"]
    declared = (binding.value for name in fields for binding in members(cls, name))
    calls = {name_of(call.callee) for call in facts.calls}
    runs_more = facts.scopes or "super" in calls or any(map(defined_scope, declared))
    return None if runs_more or len(fields) < len(uses) else fields


def _is_printed(built: Step) -> bool:
    """Tell whether the object itself is printed: a list or a serialiser would show all of it."""
    for step in built.route():
        node = step.node
        if step is built or step.path:
            continue
        if isinstance(node, ir.Concat):
            return node.interpolated and "!r" not in node.source_text
        if isinstance(node, ir.Call) and not callees(node) and node.name not in _TAKES_ONE:
            return node.name in ("str", "String", "toString")
        is_stored = isinstance(node, ir.Binding) and (node.path or node.write is not Write.ASSIGN)
        is_read_whole = step.previous is not None and not step.previous.path
        if isinstance(node, (ir.Items, ir.Field)) or (is_stored and is_read_whole):
            return False
    return False
