"""The ways by which a function comes back to itself: directly, through others, or by a timer."""

from collections.abc import Iterator

from ctxlint.code import ir, text_outline
from ctxlint.code.builtins import words
from ctxlint.code.calls import target_of
from ctxlint.code.ir import BlockKind, Call
from ctxlint.code.ir_questions import facts_of, inside, words_of
from ctxlint.code.scopes import Scope
from ctxlint.code.values import number
from ctxlint.code.variables import definition_of
from ctxlint.harness.conversation.tool_runs import TOOL_WORDS, runs_tool
from ctxlint.harness.conversation.turns import Route, first_turn, functions_run_by

_WAITING = words(
    "input readline question recv receive consume listen accept updates dequeue stdin prompt ask"
)
_BESIDE_WAITING = words(
    "get read wait for next user cli async sync message line inbound text json multiline styled"
)
_READING = words("read prompt ask wait smart interactive terminal console boxed")
_WAKERS = words("setInterval on once addEventListener")
_SCHEDULERS = words("setTimeout setImmediate queueMicrotask nextTick then")
_LONGEST_PAUSE = 1000  # milliseconds; such a timer only paces the steps of one run


def waits_for_input(call: Call) -> bool:
    own, holder = words_of(target_of(call)), words_of(call.receiver)
    if own & {"get", "empty"} and holder & {"input", "inbox"}:
        return True
    if own == {"get"}:
        return "queue" in holder
    if own & {"prompt", "ask"} and (holder & {"llm", "model", "agent"} or "get" in own):
        return False
    if "input" in own and own & _READING and not own & TOOL_WORDS:
        return True
    return bool(own & _WAITING) and own <= _WAITING | _BESIDE_WAITING


def parts_of(function: Scope) -> Iterator[Scope]:
    """Yield a function, and the nameless ones in it that run as part of it."""
    yield function
    for each in function.facts.scopes:
        yield from () if each.name or _is_woken(each) else parts_of(each)


def taker_of(callback: Scope) -> Call | None:
    call = callback.definition.parent if callback.definition else None
    return call if isinstance(call, Call) else None


def _is_woken(callback: Scope) -> bool:
    """Tell a callback that runs when a person answers, an event comes or a timer is due."""
    call = taker_of(callback)
    if call is None:
        return False
    if call.name == "setTimeout":
        delay = number(call.args[1]) if len(call.args) > 1 else 0
        return delay is None or delay > _LONGEST_PAUSE
    return call.name in _WAKERS or waits_for_input(call)


def way_back(function: Scope, goal: Scope, depth: int) -> Route:
    """Return the calls, within one file, that lead from a function to another."""
    local = {stretch.name.decode() for stretch in text_outline.stretches(goal.file)}
    routes = [
        route
        for route in _onward_calls(function)
        if route[-1].name in local and not any(inside(BlockKind.HANDLER, call) for call in route)
    ]
    named = (route for route in routes if route[-1].name == goal.name)
    if direct := [route for route in named if goal in _own_callees(route[-1])]:
        return next((route for route in direct if _follows_tools(route[0])), direct[0])
    for route in routes if depth > 1 else ():
        for callee in _own_callees(route[-1]):
            if callee.file is goal.file and (rest := way_back(callee, goal, depth - 1)):
                return (*route, *rest)
    return ()


def _onward_calls(function: Scope) -> Iterator[Route]:
    """Yield a function's calls, the last first, and then those that it puts off for a moment."""
    yield from ((call,) for call in reversed(function.facts.calls))
    for callback in function.facts.scopes:
        timer = taker_of(callback)
        is_timed = timer and timer.name in _SCHEDULERS and not _is_woken(callback)
        if timer and (is_timed or _awaits_a_reply(timer)):
            yield from ((timer, call) for call in callback.facts.calls)


def _awaits_a_reply(listening: Call) -> bool:
    """Tell `stream.on(...)`, where the stream is that of a model's reply."""
    stream = definition_of(listening.receiver) if listening.receiver else None
    return listening.name in _WAKERS and isinstance(stream, Call) and bool(first_turn([stream], 0))


def _own_callees(call: Call) -> list[Scope]:
    """Set aside a method of another object, which may only share a name with one of ours."""
    if ir.name_of(call.receiver) in ("", ir.THIS):
        return functions_run_by(call)
    if not any(ir.name_of(part) in ("get", "getState") for part in call.callee.walk()):
        return []
    # The actions of a store reach each other through its getter.
    named = (each for each in text_outline.stretches(call.file) if each.name.decode() == call.name)
    return list(filter(None, (text_outline.function_of(call.file, each) for each in named)))


def _follows_tools(call: Call) -> bool:
    """Tell the call that goes on after tools have run from one that retries a bad reply."""
    branches = [block for block in call.block.outwards() if block.kind is BlockKind.BRANCH]
    return any(
        run.start < call.start and any(b.holds(run.start) for b in branches) and runs_tool(run)
        for run in facts_of(call).calls
    )
