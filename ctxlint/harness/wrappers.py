"""The project's own code that stands around a handler: a decorator, a wrapper or a base class."""

from collections.abc import Collection, Iterator

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.calls import callees, target_of
from ctxlint.code.ir_questions import expanded, holders_of, slices_in, words_of
from ctxlint.code.meanings import functions_meant, lineage
from ctxlint.code.modules import defined_scope, mentions
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.code.variables import definition_of
from ctxlint.harness.caps import Cap, slice_cap
from ctxlint.harness.short_reads import is_long_cut
from ctxlint.project.project import memo

_ASIDES = words("preview summary display log logger trace info debug print emit span record")


@memo
def wrapped_runs(handler: Scope) -> list[ir.Call]:
    """Return the calls by which such code runs a handler."""
    holder = handler.definition.parent if handler.definition else None
    given_to = [holder] if isinstance(holder, ir.Call) else []
    makers = (
        each.callee if isinstance(each, ir.Call) else each
        for each in (*handler.decorators, *given_to)
    )
    found = [run for maker in makers for each in functions_meant(maker) for run in _runs_in(each)]
    for base in lineage(handler.owner)[1:] if handler.owner and handler.name else ():
        found += _runs_of_method(base, handler.name)
    return found


@memo
def _runs_in(maker: Scope) -> list[ir.Call]:
    scopes = [maker]
    for scope in scopes:
        scopes += (each for each in scope.facts.scopes if each.kind is ScopeKind.FUNCTION)
    calls = (call for scope in scopes[1:] for call in scope.facts.calls)
    return [call for call in calls if isinstance(definition_of(target_of(call)), ir.Param)]


@memo
def _runs_of_method(base: Scope, name: str) -> list[ir.Call]:
    calls = (read.parent for read in mentions(base.file, name, None, (b"self.", b"this."), base))
    return [
        call
        for call in calls
        if isinstance(call, ir.Call)
        and target_of(call).source_text in (f"self.{name}", f"this.{name}")
    ]


def cuts_after(run: ir.Call) -> list[ir.Node]:
    """Return the cuts that a function makes to what one of its calls gave."""
    return list(_cuts_to(run.scope, {run})) if run.scope.kind is ScopeKind.FUNCTION else []


def is_cut_by_a_helper(run: ir.Call) -> bool:
    """Tell whether what a call gave is handed to a function that cuts it, whatever its name."""
    later = (call for call in run.scope.facts.calls if call is not run and _is_kept(call))
    given = (call for call in later if any(run in expanded(arg) for arg in call.args))
    helpers = (each for call in given for each in callees(call) if each.kind is ScopeKind.FUNCTION)
    scopes = (scope for helper in helpers for scope in (helper, *helper.facts.scopes))
    cuts = (cut for scope in scopes for cut in _cuts_to(scope, scope.params))
    return any(not isinstance(cut, ir.Slice) or _has_a_size(cut) for cut in cuts)


def _has_a_size(cut: ir.Slice) -> bool:
    cap = slice_cap(cut, None)
    return cap is not None and cap.limit is not None


def _is_kept(value: ir.Node) -> bool:
    holders = list(holders_of(value))
    is_taken = bool(holders) and isinstance(holders[-1], (ir.Binding, ir.Exit))
    return is_taken and not any(words_of(holder) & _ASIDES for holder in holders)


def _cuts_to(function: Scope, values: Collection[ir.Node]) -> Iterator[ir.Node]:
    for cut in filter(is_long_cut, (*slices_in(function), *function.facts.calls)):
        if _is_kept(cut) and any(part in values for part in expanded(cut)):
            yield cut


def wrapper_cap(handler: Scope) -> Cap | None:
    """Return the cap that such code, or the tool's own `toModelOutput`, puts on its result."""
    cuts = [cut for run in wrapped_runs(handler) for cut in cuts_after(run)]
    entry = handler.definition.parent if handler.definition else None
    tool = entry.parent if isinstance(entry, ir.Field) else None
    if isinstance(tool, ir.Record) and (converter := defined_scope(tool.get("toModelOutput"))):
        cuts += _cuts_to(converter, converter.params)
    only = cuts[0] if len(cuts) == 1 else None
    if isinstance(only, ir.Slice):
        return slice_cap(only, None)
    return Cap("some", cuts[0]) if cuts else None
