"""What stops an agent loop when the model does not: a limit on steps, cost or time."""

from collections.abc import Iterator

from ctxlint.code import ir
from ctxlint.code.builtins import ORDERINGS, words
from ctxlint.code.calls import callers, passed
from ctxlint.code.ir import Block, BlockKind, Call, Node, Write
from ctxlint.code.ir_questions import (
    bindings_in,
    calls_in,
    comparisons,
    conditions,
    expanded,
    facts_of,
    inside,
    loop_around,
    measured,
    words_of,
    words_under,
)
from ctxlint.code.meanings import Instance, meanings, members
from ctxlint.code.modules import defined_scope
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.code.values import number
from ctxlint.code.variables import definition_of
from ctxlint.harness.conversation.loop_deadlines import deadline_on, deadlines_around
from ctxlint.harness.conversation.loops import AgentLoop, counts_of
from ctxlint.harness.conversation.reported_limits import reported_limits
from ctxlint.harness.conversation.tool_runs import runs_tool
from ctxlint.harness.conversation.turns import HISTORY, functions_run_by
from ctxlint.harness.conversation.unset_limits import is_never_set, is_off
from ctxlint.harness.conversation.uses import unresolved_calls

_STEPS = words(
    """step steps iteration iterations iter iters turn turns round rounds loop loops depth cycle
    cycles calls requests hops"""
)
_SPENT = _STEPS | words(
    "cost spent spend usd budget elapsed deadline duration monotonic remaining left"
)
# These count only in the loop's own code: in a helper they are mostly about something else.
_MAYBE_SPENT = words("max limit cap timeout time now tokens count")
# A count of failures in a row leaves a run that keeps succeeding unbounded.
_SETBACKS = words(
    """retry retries attempt attempts error errors failure failures fail failed consecutive empty
    repeat repeats repeated recovery recoveries malformed nudge nudges continuation continuations
    truncated truncation stuck streak identical same duplicate invalid denied denials rejected
    doom detect detection detector refusals tries"""
)
_VERDICTS = words("budget limit limits exceeded exhausted expired deadline quota remaining")
_CHECKING = _VERDICTS | words("check guard enforce tick consume charge increment ensure assert")
_PASSED = words("exceeded exhausted expired reached over out hit remaining")
_ERRORS = words("error err exc exception body")
_COMPACTING = words("context compact compaction compress trim fit truncate prune clip")
_MAKING_ROOM = words("compact compaction compress handover condense")
_POLICIES = words("middleware limiter governor guardrails termination")
_SENT = HISTORY | words("input inputs items prompt")
_PRACTICALLY_ENDLESS = 9999
_FEW = 5
_DEEPEST = 2


def cap_of(loop: AgentLoop) -> Node | None:
    """Return the expression that bounds a loop, if there is one."""
    own = loop.body.scope
    caps = (cap for cap in _caps(loop) if not _only_makes_room(cap))
    return next((cap for cap in caps if cap.scope is not own or not is_never_set(cap)), None)


def _only_makes_room(cap: Node) -> bool:
    """Tell a test of the context after which the history is compacted and the run goes on."""
    if words_under(cap) & _MAKING_ROOM:
        return True
    tested = (block for block in facts_of(cap).blocks if block.test and cap in block.test.walk())
    return any(
        block.kind is BlockKind.BRANCH
        and bool(words_under(block.test or cap) & {"token", "tokens", "context", "window"})
        and not any(each.block is block for each in _stops(cap))
        and any(words_of(call) & _MAKING_ROOM for call in calls_in(block))
        for block in tested
    )


def _stops(place: Node) -> list[ir.Exit]:
    """Return the ways out of a loop that the function at some place has."""
    return [each for each in facts_of(place).exits if each.keyword in ("return", "raise", "break")]


def _caps(loop: AgentLoop) -> Iterator[Node]:
    body = loop.body
    ranges = [each for each in counts_of(body) if isinstance(each, Call) and each.name == "range"]
    yield from (each for each in ranges if each.args and _ends_in_practice(each.args[-1], body))
    if body.test:
        yield from filter(_compares_size, expanded(body.test, 0))
    yield from deadlines_around(body)
    counters, mishaps = _counters(loop), _counted_mishaps(loop)
    for test in _stop_conditions(loop):
        limits = _limits(test, counters, _DEEPEST)
        yield from (each for each in limits if mishaps.isdisjoint(map(ir.name_of, each.walk())))
    yield from reported_limits(loop)
    for call in loop.turn[1:] if loop.recursion else ():
        yield from _withdrawals(call, counters)
    helpers = [call.scope for call in (*loop.turn[1:], *loop.recursion[1:])]
    helpers += _other_parts(loop)
    for call in calls_in(body):
        own = words_of(call)
        if own & _CHECKING and not own & _COMPACTING and not inside(BlockKind.HANDLER, call, body):
            functions = functions_run_by(call)
            helpers += functions
            if not functions and _is_verdict(call):
                yield call
    for helper in helpers:
        yield from _limits_in(helper, _DEEPEST - 1)
    yield from filter(names_a_cap, loop.turn[0].keywords)
    runs = (loop.tool_run, *filter(runs_tool, calls_in(body)))
    for run in (run for run in dict.fromkeys(runs) if isinstance(run, Call)):
        yield from filter(names_a_cap, run.keywords)
        yield from _call_limits(run, _DEEPEST)
    if loop.recursion:
        yield from (d for d in body.scope.decorators if words_under(d) & {"limit", "depth"})
    calls = callers(body.scope) if body.scope.kind is ScopeKind.FUNCTION else []
    deadlines = [deadline_on(call) for call in calls]
    if all(deadlines):
        yield from filter(None, deadlines)
    if any(each.keyword == "yield" for each in facts_of(body).exits):
        stops = [next(_consumers_limits(c), None) for c in calls or unresolved_calls(body.scope)]
        yield from filter(None, stops) if all(stops) else ()


def _other_parts(loop: AgentLoop) -> Iterator[Scope]:
    """Yield the helper that handles each reply, and what a recursion enters before its closure."""
    function = loop.body.scope
    if loop.tool_run.scope is not function:
        yield loop.tool_run.scope
    while loop.recursion and not function.name and function.definition:
        function = function.definition.scope
        yield function


def _consumers_limits(events: Call) -> Iterator[Node]:
    """Yield the limits on steps at which a loop over a generator's events stops it."""
    facts = facts_of(events)
    loops = [each for each in facts.blocks if each.source and definition_of(each.source) is events]
    aborts = (call for call in facts.calls if words_of(call) & {"abort", "cancel"})
    for stop in (*_stops(events), *aborts) if loops else ():
        tests = conditions(stop, loops[0]) if loops[0].holds(stop.start) else []
        yield from (each for test in tests for each in comparisons(test, 0) if names_a_cap(each))


def _ends_in_practice(end: Node, loop: Block) -> bool:
    if isinstance(end, ir.Const):
        return (number(end) or 0) < _PRACTICALLY_ENDLESS
    return len(counts_of(loop)) == 1 or not is_off(end)


def names_a_cap(node: Node) -> bool:
    own = words_under(node)
    return bool(own & {"max", "limit"} and own & (_STEPS | {"call"}) and not own & _SETBACKS)


def _call_limits(run: Call, depth: int) -> Iterator[Node]:
    """Yield the limits on the number of calls that the code which runs tools enforces."""
    for function in functions_run_by(run):
        tests = (block.test for block in function.facts.blocks if block.test and block.exits)
        yield from (each for test in tests for each in comparisons(test, 0) if names_a_cap(each))
        for call in filter(runs_tool, function.facts.calls if depth > 1 else ()):
            yield from _call_limits(call, depth - 1)


def _compares_size(node: Node) -> bool:
    """Tell `steps < most` from `len(calls) > 0`."""
    if not isinstance(node, ir.Op) or node.operator not in ORDERINGS:
        return False
    small = any(isinstance(side, ir.Const) and side.value in (0, 1) for side in node.operands)
    return not (small and any(map(measured, node.operands)))


def _counters(loop: AgentLoop) -> set[str]:
    """Return the names that change by arithmetic as the loop goes on and are never set back."""
    stepped, reset = set(), set()
    for binding in bindings_in(loop.body):
        name, value = ir.name_of(binding), binding.value
        adds = isinstance(value, (ir.Concat, ir.Op)) and name in map(ir.name_of, value.children())
        if ir.ANY in binding.path:
            continue  # a count for each key, such as of one call's repeats
        if adds or (binding.write is Write.EXTEND and binding.call is None):
            if not conditions(binding, loop.body) or not words_of(binding) & _SETBACKS:
                stepped |= set() if inside(BlockKind.HANDLER, binding, loop.body) else {name}
        elif isinstance(value, ir.Const) and not loop.recursion:
            reset.add(name)
    for call in loop.recursion:
        for part in call.walk():
            if isinstance(part, (ir.Concat, ir.Op)) and not words_under(part) & _SETBACKS:
                stepped.add(ir.name_of(part.children()[0]))
    return {name for name in stepped - reset if name}


def _counted_mishaps(loop: AgentLoop) -> set[str]:
    """Return the counters that only go up in a branch which a round of tool calls need not take."""
    steps = [b for b in bindings_in(loop.body) if b.write is Write.EXTEND and not b.call]

    def is_mishap(step: ir.Binding) -> bool:
        branch = step.block
        if branch.kind is not BlockKind.BRANCH or words_of(step) & _SPENT:
            return False
        # What is counted before the turn is something else, such as a message from outside.
        is_early = isinstance(step.value, ir.Const) and branch.end <= loop.turn[0].start
        is_early &= any(words_of(each) & _SENT for each in bindings_in(branch))
        return (branch.exits or is_early) and not branch.holds(loop.tool_run.start)

    aside = {ir.name_of(step) for step in steps if is_mishap(step)}
    return aside - {ir.name_of(step) for step in steps if not is_mishap(step)}


def _withdrawals(request: Call, counters: set[str]) -> Iterator[Node]:
    """Yield a test of a recursion's depth by which the helper that asks stops offering tools."""
    offers = facts_of(request).mentions.get("tools", ())
    for offer in (each for each in offers if isinstance(each, ir.Field)):
        tests = comparisons(offer.value, 2)
        yield from (
            each for each in tests if not counters.isdisjoint(map(ir.name_of, each.operands))
        )


def _stop_conditions(loop: AgentLoop) -> Iterator[Node]:
    body = loop.body
    tests = [body.test] if body.test else []
    for exit in facts_of(body).exits:
        leaves = exit.keyword in ("return", "raise") or (
            exit.keyword == "break" and _breaks_out(exit, body)
        )
        # Where the body ends by leaving, a `continue` is the only way round.
        decides = leaves or (body.exits and loop_around(exit) is body)
        if decides and body.holds(exit.start) and not inside(BlockKind.HANDLER, exit, body):
            tests += conditions(exit, body)
    for call in filter(_ends_the_program, calls_in(body)):
        tests += conditions(call, body) if not inside(BlockKind.HANDLER, call, body) else []
    for call in loop.recursion:
        tests += conditions(call)
    flags = {ir.name_of(part) for test in tests for part in test.walk()} - {"", ir.THIS}
    yield from tests
    for binding in bindings_in(body):
        # Taking the tools away makes the model answer, which ends the loop too.
        if ir.name_of(binding) in flags or words_of(binding) & {"tools", "choice"}:
            yield from conditions(binding, body)
    for option in ("tools", "tool_choice", "toolChoice"):
        if value := loop.turn[0].option(option):
            yield value


def _ends_the_program(call: Call) -> bool:
    return call.name == "exit" and ir.name_of(call.receiver) in ("", "sys", "process")


def _breaks_out(exit: ir.Exit, body: Block) -> bool:
    labelled = exit.source_text.rstrip("; ") != "break"
    return labelled or loop_around(exit) is body


def _limits(test: Node, counters: set[str] | None, depth: int) -> Iterator[Node]:
    """Yield the limits that a condition tests. A helper's condition has no `counters`."""
    for part in expanded(test, 2):
        if isinstance(part, ir.Op) and _is_limit(part, counters):
            yield part
    for part in expanded(test, 1):
        if isinstance(part, (Call, ir.Attr, ir.Name)) and _is_verdict(part):
            yield from [part] if counters is not None or _is_verdict_on_the_run(part) else ()
        if counters is not None and isinstance(part, Call) and _is_asked_about_a_cap(part):
            yield part
        if counters and isinstance(part, Call):
            yield from _limits_on_arguments(part, counters)
    for part in expanded(test, 1) if depth else ():
        for function in _deciders(part):
            yield from _limits_in(function, depth - 1)


def _limits_on_arguments(call: Call, counters: set[str]) -> Iterator[Node]:
    """Yield the tests by which a function that is given a loop's counter compares it."""
    given = (*call.args, *(entry.value for entry in call.keywords))
    counted = [each for each in given if ir.name_of(each) in counters]
    for function in functions_run_by(call) if counted else ():
        names = {p.name for p in function.params if any(v in counted for v, _ in passed(call, p))}
        tests = (block.test for block in function.facts.blocks if block.test and block.exits)
        for comparison in (each for test in tests for each in comparisons(test, 0)):
            if ir.name_of(comparison.operands[0]) in names and not _is_about_one_round(comparison):
                yield comparison


def _is_asked_about_a_cap(call: Call) -> bool:
    """Tell `state.can_continue(max_steps)`, whose code need not be in sight."""
    asks = words_of(call) & {"can", "should", "may", "within", "has", "is"}
    return bool(asks) and any(map(names_a_cap, (*call.args, *call.keywords)))


def _is_verdict(node: Node) -> bool:
    """Tell a call or flag such as `budget.exhausted`, whose code need not be in sight."""
    if isinstance(node.parent, ir.Op) and node.parent.operator in ORDERINGS:
        return False
    own = words_under(node.callee) if isinstance(node, Call) else words_of(node)
    if ir.name_of(node) in ("budget_tokens", "budgetTokens"):
        return False  # of one reply's thinking
    unrelated = _SETBACKS | {"rate", "context", "thinking", "output", "result", "token", "wait"}
    reached = bool(own & {"max"} and own & _SPENT and own & {"reached", "hit", "is", "at"})
    policed = isinstance(node, Call) and words_of(node.receiver) & _POLICIES
    # What remains may be anything, such as the calls that have no answer yet.
    is_of_a_budget = own == {"remaining"} or bool(own & (_SPENT - {"remaining"} | {"time"}))
    verdicts = _VERDICTS if is_of_a_budget or isinstance(node, Call) else _VERDICTS - {"remaining"}
    return bool(own & verdicts or reached or policed) and not own & unrelated


def _is_verdict_on_the_run(verdict: Node) -> bool:
    """A helper has limits of its own: on a text, a stream or one request."""
    own = words_under(verdict.callee if isinstance(verdict, Call) else verdict)
    is_of_an_error = isinstance(verdict, Call) and words_under(verdict) & _ERRORS
    return bool(own & _PASSED and own & (_SPENT | {"limit", "verdict"})) and not is_of_an_error


def _deciders(node: Node) -> list[Scope]:
    """Return the functions or properties whose result a condition uses."""
    if isinstance(node, Call):
        return functions_run_by(node) if node.name not in ("len", "isinstance") else []
    if isinstance(node, ir.Attr) and words_of(node) & {"should", "can", "is", "done", "has"}:
        classes = [each.of for each in meanings(node.base) if isinstance(each, Instance)]
        scopes = [defined_scope(b.value) for cls in classes for b in members(cls, node.name)]
        return [scope for scope in scopes if scope and scope.is_getter]
    return []


def _is_limit(comparison: ir.Op, counters: set[str] | None) -> bool:
    names = {ir.name_of(part) for part in comparison.walk()}
    if comparison.operator in ("==", "!=", "not"):
        sizes = [side for side in comparison.operands if not isinstance(side, ir.Const)]
        if counters and any(ir.name_of(side) in counters for side in sizes):
            return not any(side.value in (0, 1) for side in _constants(comparison))
        return len(sizes) == 2 and {"max"} < words_under(comparison) & (_SPENT | {"max"})
    if not _compares_size(comparison) or _is_about_one_round(comparison):
        return False
    if counters and names & counters:
        return True
    own = words_under(comparison)
    is_switch = comparison.operator == ">" and any(c.value == 0 for c in _constants(comparison))
    if {"loop", "threshold"} <= own:
        return False  # how many repeats count as going in circles
    if own & _SETBACKS or (is_switch and not own & {"remaining", "left", "budget"}):
        return False
    if counters is None:
        return bool(own & _SPENT) and not any(map(measured, comparison.operands))
    if not own & _SPENT and any((number(each) or 0) <= _FEW for each in _constants(comparison)):
        return False  # a few of something that the loop does not count up are repeats
    return bool(own & (_SPENT | _MAYBE_SPENT | HISTORY))


def _is_about_one_round(comparison: ir.Op) -> bool:
    """Tell a test for the first round, of one reply's calls, or of one call's repeats."""
    if comparison.operator == ">" and any(side.value == 1 for side in _constants(comparison)):
        return True
    lists = filter(None, map(measured, comparison.operands))
    if any(isinstance(each, ir.Attr) and _is_of_a_reply(each) for each in lists):
        return True
    made = definition_of(comparison.operands[0])
    return bool(words_under(made) & {"seen", "signature", "signatures", "fingerprint"})


def _is_of_a_reply(calls: ir.Attr) -> bool:
    return {"tool", "calls"} <= words_of(calls) and isinstance(definition_of(calls.base), Call)


def _constants(operation: ir.Op) -> list[ir.Const]:
    return [side for side in operation.operands if isinstance(side, ir.Const)]


def _limits_in(function: Scope, depth: int) -> Iterator[Node]:
    """Yield the limits by which a function decides what to return, raise or mark."""
    facts = function.facts
    for block in facts.blocks:
        decides = block.kind is BlockKind.BRANCH and _decides(block)
        if decides and block.test and not inside(BlockKind.HANDLER, block.test):
            yield from _limits(block.test, None, 0)
    for result in function.results:
        if isinstance(result.value, (ir.Op, ir.Choice, Call)):
            yield from _limits(result.value, None, depth)
    for call in facts.calls if depth else ():
        if words_of(call) & _CHECKING:
            for helper in functions_run_by(call):
                yield from _limits_in(helper, depth - 1)


def _decides(branch: Block) -> bool:
    return branch.exits or any(binding.path for binding in bindings_in(branch))
