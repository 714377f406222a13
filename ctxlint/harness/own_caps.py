"""The caps that serve some tools and not all: one after a table of handlers, or in one loop."""

from ctxlint.code import ir
from ctxlint.code.calls import callees
from ctxlint.code.flow import Step
from ctxlint.code.ir_questions import expanded, slices_in
from ctxlint.code.modules import mentions
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.harness.dispatch import is_dispatch
from ctxlint.harness.handlers import Tool
from ctxlint.harness.results import dispatches
from ctxlint.harness.short_reads import is_long_cut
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
    return any(_cuts_what_it_runs(user, reads) for user in users)


def _cuts_what_it_runs(function: Scope, table: list[ir.Node]) -> bool:
    calls = function.facts.calls
    runs = {c for c in calls if any(part in table for part in expanded(c.callee))}
    runs = {call for call in runs if is_dispatch(Step(call))}
    cuts = (cut for cut in (*slices_in(function), *calls) if runs and is_long_cut(cut))
    return any(not runs.isdisjoint(expanded(cut)) and _is_kept(cut) for cut in cuts)


def _is_kept(cut: ir.Node) -> bool:
    holder = cut.parent.parent if isinstance(cut.parent, ir.Concat) else cut.parent
    return isinstance(holder, (ir.Binding, ir.Exit)) and "preview" not in ir.name_of(holder)


def is_cut_by_its_loops(dispatcher: Scope) -> bool:
    """Tell whether each loop that calls a dispatcher cuts the result, whatever other loops do."""
    steps = dispatches(dispatcher.project)
    own = [s for s in steps if isinstance(s.node, ir.Call) and callees(s.node) == [dispatcher]]
    return bool(own) and all(step.mark for step in own)
