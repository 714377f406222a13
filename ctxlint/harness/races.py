"""Servers that are asked for their tools side by side, and that register them as they answer."""

from collections.abc import Iterator

from ctxlint.code import ir
from ctxlint.code.calls import callers, is_popular
from ctxlint.code.ir import Call, Node, Write, name_of
from ctxlint.code.ir_questions import facts_of, loop_around, words_of
from ctxlint.code.modules import defined_scope, mentions
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.code.variables import home
from ctxlint.harness.keeping import is_kept
from ctxlint.harness.model_call import call_of
from ctxlint.patterns import lazy_pattern
from ctxlint.project.source import SourceFile

_MOST_LEVELS, _MOST_CALLERS = 3, 4
_ASYNC_CALLBACK = lazy_pattern(rb"\(\s*async")
_TOOLS = lazy_pattern(r"(?i)tool(?:s|_?set|_?map|_?list)$")
_WAITS_FOR_ALL = ("all", "allSettled", "gather")


def racing_calls(listing: Call) -> Iterator[Node]:
    """Yield the places that run a listing for many servers at once, if each run registers tools."""
    return _races(listing, _MOST_LEVELS, is_registered=False)


def _races(call: Call, levels: int, is_registered: bool) -> Iterator[Node]:
    if is_registered and (task := _gathered(call)):
        yield task
        return
    is_registered = is_registered or _registers_after(call)
    if each := concurrent_map(call.scope):
        if is_registered:
            yield each
        return
    function = call.scope.named
    if levels and function.kind is ScopeKind.FUNCTION and not is_popular(function):
        for outer in callers(function)[:_MOST_CALLERS]:
            yield from _races(outer, levels - 1, is_registered)


def racing_maps(file: SourceFile) -> Iterator[Call]:
    """Yield each `map` whose callbacks run at once, and add to one collection of tools."""
    for call in filter(None, map(call_of, mentions(file, "map", _ASYNC_CALLBACK))):
        callback = defined_scope(call.args[0]) if call.args else None
        if callback is None or not concurrent_map(callback):
            continue
        scopes = (callback, *callback.facts.scopes)
        writes = (w for each in scopes for group in each.facts.bindings.values() for w in group)
        registers = any(words_of(each) >= {"register", "tools"} for each in callback.facts.calls)
        if registers or any(_adds_tools(write) and home(write) not in scopes for write in writes):
            yield call


def iterating_call(callback: Scope) -> Call | None:
    call = callback.definition.parent if callback.definition else None
    return call if isinstance(call, Call) and call.name in ("map", "forEach") else None


def concurrent_map(callback: Scope) -> Call | None:
    """Return the `map` that starts a callback for each item, and does not wait in between."""
    each = iterating_call(callback)
    is_async = callback.file.data.startswith(b"async", callback.start)
    return each if each and (is_async or _is_awaited_at_once(each)) else None


def _is_awaited_at_once(tasks: Call) -> bool:
    holder = tasks.parent
    named = facts_of(tasks).mentions.get(holder.name, ()) if isinstance(holder, ir.Binding) else ()
    return any(name_of(each.parent) in _WAITS_FOR_ALL for each in (tasks, *named))


def _gathered(call: Call) -> Call | None:
    """Recognise `gather(*(connect(each) for each in servers))`, also by way of a list."""
    if not loop_around(call) or call.file.data.endswith(b"await ", 0, call.start):
        return None
    later = (each for each in facts_of(call).calls if each.end >= call.end)
    return next((each for each in later if each.name == "gather"), None)


def _registers_after(call: Call) -> bool:
    facts = facts_of(call)
    if any(each.start > call.start and "register" in words_of(each) for each in facts.calls):
        return True
    writes = (write for group in facts.bindings.values() for write in group)
    return any(
        write.start > call.start and _adds_tools(write) and not _is_a_connections_own(write)
        for write in writes
    )


def _adds_tools(write: ir.Binding) -> bool:
    is_of_tools = _TOOLS.search(name_of(write))
    return write.write is not Write.ASSIGN and bool(is_of_tools) and is_kept(write)


def _is_a_connections_own(write: ir.Binding) -> bool:
    """An object that is not told which server to ask stands for one, and so does its list."""
    return write.name == ir.THIS and not write.scope.params
