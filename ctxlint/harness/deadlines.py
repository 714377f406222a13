"""The commands that a model chooses, and whether anything ends the wait for them."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.calls import callees, callers
from ctxlint.code.flow import Frame, Step
from ctxlint.code.ir import name_of
from ctxlint.code.ir_questions import expanded, facts_of
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.code.stale import is_out_of_use
from ctxlint.code.values import option_values, values
from ctxlint.code.variables import definition_of
from ctxlint.findings import Confidence
from ctxlint.harness.branches import is_tool_name
from ctxlint.harness.dispatch import files_that_run_tools, is_a_trial, tool_runs
from ctxlint.harness.inputs import subject_of
from ctxlint.harness.outputs import payloads
from ctxlint.harness.results import dispatches
from ctxlint.harness.shell_tools import is_shell_tool, shell_tools
from ctxlint.harness.sources import source_kind
from ctxlint.harness.spawns import (
    BLOCKING,
    RUNNING_KINDS,
    evaluations,
    handler_name,
    is_evaluation,
    is_handler,
    spawns,
)
from ctxlint.harness.time_limits import TIME_LIMIT, is_never_given, is_on_request, is_set
from ctxlint.harness.wrappers import wrapped_runs
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project, memo
from ctxlint.project.source import SourceFile

_TIMERS = words(
    """setTimeout Timer alarm call_later timeout timeout_at wait_for fail_after move_on_after select
    settimeout expect expect_exact race"""
)
_STARTERS = words("Popen spawn create_subprocess_shell create_subprocess_exec")
_BLOCKS = words("get result sleep is_alive")
_ISOLATES = lazy_pattern(rb"(?:Thread|Process|PoolExecutor|alarm|setitimer)\(")
_WAITS = lazy_pattern(r"(?i)promise|wait|communicate|^read|^join$|^poll$|^once$")
_TIMEOUT_OPTION = lazy_pattern(r"--(?!connect|stop)[\w.-]*(?:timeout|max-time)\b|g?timeout(?: |$)")
_DETACHED = lazy_pattern(
    r"(?i)background|detach|daemon|\bbg\b|_bg|start_?(?:process|job|server|service)"
)


class Command(NamedTuple):
    call: ir.Call
    route: Step  # between the call and the tool
    tool: str
    has_deadline: bool

    @property
    def confidence(self) -> Confidence:
        """A function that is only taken for a tool may be timed by the code that calls it."""
        on_route = {step.node.scope for step in self.route.route()}
        guessed = [tool.handler for tool in shell_tools(self.call.file) if tool.handler in on_route]
        users = (call.scope.owner or call.scope for each in guessed for call in callers(each))
        texts = (user.file.data[user.start : user.end].decode(errors="ignore") for user in users)
        if any(map(TIME_LIMIT.search, texts)):
            return Confidence.LOW
        return Confidence.MEDIUM if guessed else Confidence.HIGH


def _sets_deadline(call: ir.Call, frame: Frame | None) -> bool:
    limit = next(filter(None, map(call.option, ("timeout", "timeoutMs", "timeout_ms"))), None)
    if limit is not None and is_never_given(limit, frame):
        return False
    if limit is not None:
        made = definition_of(limit)
        is_fallback = isinstance(made, ir.Choice) and made.test is None  # `given or default`
        return is_set(values(made.children()[-1] if is_fallback else limit, (), frame, climbs=1))
    if call.name == "setTimeout":  # `setTimeout(resolve, delay)` is a sleep
        is_timer = bool(call.args) and not isinstance(definition_of(call.args[0]), ir.Param)
        return is_timer and not (is_never_given(call.args[-1], frame) or is_on_request(call, frame))
    return call.name in _TIMERS or (call.name == "wait" and bool(call.args))


def _follows_reading(wait: ir.Call) -> bool:
    """Recognise `wait(timeout)` after a loop that reads the output to its end, and so too late."""
    facts = wait.scope.facts_at(wait.start)
    return wait.name == "wait" and any(
        block.kind is ir.BlockKind.LOOP and block.end <= wait.start and block.holds(read.start)
        for read in facts.mentions.get("stdout", ())
        if isinstance(read, ir.Attr) and name_of(read.base) == name_of(wait.receiver)
        for block in facts.blocks
    )


def _bounds_something_else(call: ir.Call) -> bool:
    is_other = source_kind(call) in RUNNING_KINDS or any(map(_runs_its_own, callees(call)))
    return is_other or _follows_reading(call) or _bounds_the_start(call)


def _is_timed(dispatch: ir.Node) -> bool:
    """Tell whether the call that runs a tool stands inside a deadline."""
    around = [block.test for block in dispatch.block.outwards() if block.kind is ir.BlockKind.WITH]
    node: ir.Node | None = dispatch
    while node is not None:
        around.append(node)
        node = node.parent
    return any(
        isinstance(call, ir.Call) and (_sets_deadline(call, None) or TIME_LIMIT.search(call.name))
        for call in around
        if not (isinstance(call, ir.Call) and _bounds_something_else(call))
    )


def _times_every_tool(dispatch: ir.Node) -> bool:
    tested = (
        part for block in dispatch.block.outwards() if block.test for part in block.test.walk()
    )
    named = (part.parent for part in tested if is_tool_name(part))
    is_for_some = any(
        isinstance(test, ir.Op) and test.operator in ("==", "in") and _lists_names(test)
        for test in named
    )
    return not is_for_some and _is_timed(dispatch)


@memo
def _times_tools(project: Project) -> bool:
    """Tell whether the loop or, if none is seen, a registry gives each tool a deadline."""
    runs = [step.node for step in dispatches(project)] or [
        call
        for file in files_that_run_tools(project)
        for call in tool_runs(file)
        if any(map(is_tool_name, call.scope.named.params[:1])) and not is_a_trial(file)
    ]
    return any(map(_times_every_tool, runs))


def _lists_names(test: ir.Op) -> bool:
    return any(ir.text_of(part) for part in test.walk())


def _has_deadline(
    scope: Scope, frame: Frame | None, route: set[ir.Node], beside: Scope | None, depth: int = 1
) -> bool:
    """The helpers on the route are left out, since each is judged with what it is given."""
    if scope.kind is not ScopeKind.FUNCTION or scope is beside:
        return False
    facts = scope.facts
    compared = (
        operand
        for block in facts.blocks
        for node in (block.test.walk() if block.test else ())
        if isinstance(node, ir.Op) and node.operator in ("<", "<=", ">", ">=")
        if not _waits_for_a_line(block)
        if not any(isinstance(side, ir.Const) for side in node.operands)
        for operand in node.walk()
    )
    return (
        any(
            _sets_deadline(call, frame) and not _bounds_something_else(call) for call in facts.calls
        )
        or any(TIME_LIMIT.search(name_of(operand)) for operand in compared)
        or any(_has_deadline(nested, frame, route, beside, depth) for nested in facts.scopes)
        or any(
            _has_deadline(helper, None, route, beside, depth - 1)
            for call in (facts.calls if depth else ())
            if call not in route
            for helper in callees(call)
            if not _runs_its_own(helper)
        )
    )


def _waits_for_a_line(block: ir.Block) -> bool:
    """Recognise a loop over a process's lines. It cannot look at the clock while none comes."""
    sources = (each.source for each in block.outwards() if each.source)
    parts = (part for source in sources for part in source.walk())
    streams = (part for part in parts if isinstance(part, ir.Attr) and part.name == "stdout")
    return any(name_of(definition_of(stream.base)) in _STARTERS for stream in streams)


def _bounds_the_start(call: ir.Call) -> bool:
    """Recognise `wait_for(create_subprocess_shell(...))`, which ends as soon as it is started."""
    return call.name == "wait_for" and any(name_of(arg) in _STARTERS for arg in call.args)


def _runs_its_own(helper: Scope) -> bool:
    scopes = (helper, *helper.facts.scopes) if helper.kind is ScopeKind.FUNCTION else ()
    return any(call.name in ("Popen", "spawn") for scope in scopes for call in scope.facts.calls)


def _is_told_a_limit(call: ir.Call) -> bool:
    """Recognise a command line that starts with `timeout`, or that has one as an option."""
    texts = (ir.text_of(part) or "" for arg in call.args[:1] for part in expanded(arg, 2))
    return any(map(_TIMEOUT_OPTION.match, texts))


def _is_waited_for(spawn: ir.Call) -> bool:
    waits = (call for call in facts_of(spawn).calls if call.name in ("communicate", "wait"))
    runs = (definition_of(call.receiver) for call in waits if call.receiver)
    return spawn.name in BLOCKING or spawn in runs


def _command(call: ir.Call, route: Step, frame: Frame | None, tool: str) -> Command:
    scopes = {step.node.scope.named: step.frame for step in route.route()}
    entered: set[ir.Node] = {step.frame.call for step in route.route() if step.frame}
    limits = option_values(call, "timeout", frame, climbs=2)
    given = call.option("timeout")
    module = "" if _is_waited_for(call) else call.file.path.rpartition("/")[2]
    bounded = (
        (
            not is_never_given(given, frame) and is_set(limits)
            if given
            else bool(limits) and is_set(limits)
        )
        # No timer beside a call that blocks can end it, but one around it can.
        or any(
            _has_deadline(s, f, entered, call.scope if call.name in BLOCKING else None)
            for s, f in scopes.items()
        )
        or any(
            _is_timed(step.node)
            for step in route.route()
            if isinstance(step.node, ir.Call) and step.node is not call
        )
        or _is_told_a_limit(call)
        or any(map(_DETACHED.search, (tool, module, *(scope.name for scope in scopes))))
        or any(_DETACHED.search(b.test.source_text) for b in call.block.outwards() if b.test)
        or any(_is_timed(run) for scope in scopes for run in wrapped_runs(scope))
        or _times_tools(call.project)
    )
    return Command(call, route, tool, bounded)


@memo
def commands(file: SourceFile) -> list[Command]:
    """Return those whose output a tool of this file returns, and those that this file starts."""
    found = [
        _command(payload.call, route.step, route.step.frame, route.tool_name)
        for payload in payloads(file)
        if (route := payload.first).is_output
        and source_kind(payload.call) in RUNNING_KINDS  # an unknown sandbox may have its own
        and payload.may_never_end
    ]
    found += (
        _command(each.call, each.first.step, each.first.step.frame, each.first.tool_name)
        for each in payloads(file)
        if each.call.file is not file and _is_in_process(each.call) and each.subject.chosen_at
    )
    traced = {command.call for command in found}
    for spawn in spawns(file):
        if spawn.call not in traced and spawn.route.previous:
            found.append(_command(spawn.call, spawn.route, None, spawn.tool))
    found += _evaluations(file)
    found = [each for each in found if not (_is_left_running(each.call) or _is_aside(each.call))]
    return found if all(each.has_deadline for each in found) or not is_out_of_use(file) else []


def _is_left_running(spawn: ir.Call) -> bool:
    """Recognise a job whose starter returns at once, so that nothing waits for it."""
    function = spawn.scope
    is_kept = isinstance(spawn.parent, ir.Binding) and spawn.parent.name == ir.THIS
    stdin = spawn.option("stdin")
    is_a_session = is_kept and stdin is not None and name_of(stdin) != "DEVNULL"
    if spawn.name not in ("spawn", "Popen") or not (is_a_session or is_handler(function)):
        return False
    facts = function.facts
    later = [call for call in facts.calls if call.end > spawn.end]
    return not (
        any(_WAITS.search(call.name) for call in later)
        or any(spawn in map(definition_of, call.args) and _may_wait(call) for call in later)
        or any(
            block.kind is ir.BlockKind.LOOP and block.start > spawn.end for block in facts.blocks
        )
        or function.file.data.find(b"await ", spawn.end, function.end) >= 0
    )


def _is_aside(spawn: ir.Call) -> bool:
    """Recognise a job that only a thread waits for, while the function that starts it goes on."""
    worker, starter = spawn.scope, spawn.scope.parent
    calls = starter.facts.calls if starter and starter.kind is ScopeKind.FUNCTION else ()
    threads = (
        c for c in calls if c.name == "Thread" and name_of(c.option("target")) == worker.name
    )
    return any(
        not any(
            call.start > thread.end and (_WAITS.search(call.name) or call.name in _BLOCKS)
            for call in calls
        )
        for thread in threads
    )


def _may_wait(call: ir.Call) -> bool:
    """Tell a helper that reads a process or waits for it from one that only keeps it."""
    helpers = (each.facts for each in callees(call) if each.kind is ScopeKind.FUNCTION)
    return any(
        any(_WAITS.search(inner.name) or callees(inner) for inner in facts.calls)
        or any(block.kind is ir.BlockKind.LOOP for block in facts.blocks)
        for facts in helpers
    )


def _is_in_process(call: ir.Call) -> bool:
    return is_evaluation(call) and not _ISOLATES.search(call.file.data)


def _evaluations(file: SourceFile) -> Iterator[Command]:
    """Yield the calls of Python's `exec` that run a model's code in the harness's own process."""
    for call in filter(_is_in_process, evaluations(file)):
        at = subject_of(call, None, partial(is_shell_tool, file), climbs=3).chosen_at
        if at:
            yield _command(call, at, None, handler_name(at.node.scope) or "")
