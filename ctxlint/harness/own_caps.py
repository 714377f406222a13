"""The caps that serve some tools and not all: one after a table of handlers, or in one loop."""

from ctxlint.code import ir
from ctxlint.code.calls import callees
from ctxlint.code.flow import Step
from ctxlint.code.ir_questions import expanded
from ctxlint.code.modules import mentions
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.harness.dispatch import is_dispatch
from ctxlint.harness.handlers import Tool
from ctxlint.harness.results import dispatches
from ctxlint.harness.wrappers import cuts_after
from ctxlint.project.project import memo


def is_cut_after_its_table(tool: Tool) -> bool:
    """Tell whether the code that looks a handler up in a table cuts what it returns."""
    table = tool.declared.parent if isinstance(tool.declared, ir.Field) else None
    return table is not None and isinstance(table.parent, ir.Binding) and _is_cut(table.parent)


@memo
def _is_cut(table: ir.Binding) -> bool:
    is_local = table.scope.kind is ScopeKind.FUNCTION and not table.path
    reads = mentions(table.file, ir.name_of(table), within=table.scope if is_local else None)
    users = dict.fromkeys(read.scope for read in reads if read.scope.kind is ScopeKind.FUNCTION)
    calls = (call for user in users for call in user.facts.calls if is_dispatch(Step(call)))
    return any(
        cuts_after(call) for call in calls if not set(reads).isdisjoint(expanded(call.callee))
    )


def is_cut_by_its_loops(dispatcher: Scope) -> bool:
    """Tell whether each loop that calls a dispatcher cuts the result, whatever other loops do."""
    steps = dispatches(dispatcher.project)
    own = [s for s in steps if isinstance(s.node, ir.Call) and callees(s.node) == [dispatcher]]
    return bool(own) and all(step.mark for step in own)
