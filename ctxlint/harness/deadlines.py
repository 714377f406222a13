"""The commands that a model chooses, and whether anything ends the wait for them."""

from collections.abc import Iterator
from typing import NamedTuple

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.calls import callees, passed
from ctxlint.code.flow import Flow, Frame, Step
from ctxlint.code.ir import name_of
from ctxlint.code.ir_questions import conditions, expanded, facts_of
from ctxlint.code.meanings import library_names
from ctxlint.code.modules import mentions
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.code.stale import is_out_of_use
from ctxlint.code.values import option_values, values
from ctxlint.code.variables import definition_of, reaching
from ctxlint.harness.branches import is_tool_name
from ctxlint.harness.caps import limit_of
from ctxlint.harness.dispatch import files_that_run_tools, is_a_trial, tool_runs
from ctxlint.harness.inputs import subject_of
from ctxlint.harness.matching import CALLED
from ctxlint.harness.outputs import payloads
from ctxlint.harness.results import dispatches
from ctxlint.harness.schemas import is_required
from ctxlint.harness.sources import source_kind
from ctxlint.harness.spawns import BLOCKING, RUNNING_KINDS, handler_name, is_handler, spawns
from ctxlint.harness.tools import tools
from ctxlint.harness.wrappers import wrapped_runs
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project, memo
from ctxlint.project.source import Kind, SourceFile

_TIMERS = words(
    """setTimeout Timer alarm call_later timeout timeout_at wait_for fail_after move_on_after select
    settimeout expect expect_exact race"""
)
_STARTERS = words("Popen spawn create_subprocess_shell create_subprocess_exec")
_ISOLATES = lazy_pattern(rb"(?:Thread|Process|PoolExecutor|alarm|setitimer)\(")
_WAITS = lazy_pattern(r"(?i)promise|wait|communicate|^read|^join$|^poll$|^once$")
_TIMEOUT_OPTION = lazy_pattern(r"--(?!connect|stop)[\w.-]*(?:timeout|max-time)\b|g?timeout(?: |$)")
_TIME_LIMIT = lazy_pattern(r"(?i)timeout|deadline|elapsed|time_?limit|max_?wait")
_DETACHED = lazy_pattern(
    r"(?i)background|detach|daemon|\bbg\b|_bg|start_?(?:process|job|server|service)"
)


class Command(NamedTuple):
    call: ir.Call
    route: Step  # between the call and the tool
    tool: str
    has_deadline: bool


def _declared_default(node: ir.Node) -> ir.Node:
    if isinstance(node, ir.Call) and node.name == "Field":
        return node.option("default") or next(iter(node.args), node)
    is_optional = isinstance(node, ir.Call) and node.name == "getattr" and len(node.args) == 3
    return node.children()[-1] if is_optional else node


def _is_set(limits: list[Step]) -> bool:
    """A limit that is None unless the model gives one is no limit."""
    nodes = (_declared_default(step.node) for step in limits)
    constants = [node.value for node in nodes if isinstance(node, ir.Const)]
    return any(constants) or len(constants) < len(limits) or not limits


def _is_never_given(
    limit: ir.Node, frame: Frame | None, path: ir.Path = (), depth: int = 12
) -> bool:
    """Recognise `options.timeout` where the calls on this route pass no such option."""
    root, place = ir.place_of(definition_of(limit))
    made, path = definition_of(root), (*place, *path)
    if not depth or (isinstance(root, ir.Name) and len(reaching(root)) > 1):
        return False  # it is filled in later
    if isinstance(made, ir.Choice) and not path and _is_left_to_the_model(made, frame):
        return True
    if isinstance(made, ir.Record) and len(path) == 1 and all(e.name for e in made.fields):
        given = made.get(path[0])
        return given is None or _is_never_given(given, frame, (), depth - 1)
    while frame and isinstance(made, ir.Param) and frame.function is not made.scope:
        frame = frame.outer
    if not (isinstance(made, ir.Param) and frame and path):
        return False
    if arguments := passed(frame.call, made):
        return all(
            _is_never_given(arg, frame.outer, rest + path, depth - 1) for arg, rest in arguments
        )
    return made.default is None or _is_never_given(made.default, None, path, depth - 1)


def _is_left_to_the_model(limit: ir.Choice, frame: Frame | None) -> bool:
    """Recognise `input.timeout ? input.timeout * 1000 : undefined` in a tool."""
    otherwise = limit.options[-1]
    given = (definition_of(part) for part in (limit.test.walk() if limit.test else ()))
    params = [
        part for each in given for part in each.walk() if isinstance(definition_of(part), ir.Param)
    ]
    return (
        isinstance(otherwise, ir.Const)
        and otherwise.value is None
        and bool(params)
        and (is_handler(limit.scope) or not _is_set(values(limit.test or limit, (), frame)))
        and all(
            limit_of(part, None) is None
            for part in limit.walk()
            if _TIME_LIMIT.search(name_of(part))
        )
    )


class _Request(Flow):
    """Finds out whether a limit is a tool's optional input, and whether it has a default."""

    most_steps = 200
    through_unknown = True
    is_an_input = has_default = False

    def visit(self, step: Step) -> bool:
        node = step.node
        if isinstance(node, ir.Param) and is_handler(node.scope):
            self.is_an_input |= not is_required(node, step.path)
        elif isinstance(node, ir.Choice) and node.test is None:
            self.has_default = True
        elif isinstance(node, (ir.Name, ir.Attr)) and not step.path:
            self.has_default |= bool(limit_of(node, step.frame))
        return not self.has_default


def _is_on_request(timer: ir.Call, frame: Frame | None) -> bool:
    """Recognise a timer that is set only if the model gives the tool a timeout."""
    tested = (part for test in conditions(timer) for part in test.walk())
    limit = next((part for part in tested if _TIME_LIMIT.search(name_of(part))), None)
    if limit is None or len(timer.block.arms) > 1:
        return False
    flow = _Request()
    flow.run(Step(limit, frame=frame))
    return flow.is_an_input and not (flow.has_default or flow.cut_short)


def _sets_deadline(call: ir.Call, frame: Frame | None) -> bool:
    limit = next(filter(None, map(call.option, ("timeout", "timeoutMs", "timeout_ms"))), None)
    if limit is not None and _is_never_given(limit, frame):
        return False
    if limit is not None:
        made = definition_of(limit)
        is_fallback = isinstance(made, ir.Choice) and made.test is None  # `given or default`
        return _is_set(values(made.children()[-1] if is_fallback else limit, (), frame, climbs=1))
    if call.name == "setTimeout":  # `setTimeout(resolve, delay)` is a sleep
        is_timer = bool(call.args) and not isinstance(definition_of(call.args[0]), ir.Param)
        return is_timer and not (
            _is_never_given(call.args[-1], frame) or _is_on_request(call, frame)
        )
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
        isinstance(call, ir.Call) and (_sets_deadline(call, None) or _TIME_LIMIT.search(call.name))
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
    scope: Scope, frame: Frame | None, depth: int = 1, beside: Scope | None = None
) -> bool:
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
        or any(_TIME_LIMIT.search(name_of(operand)) for operand in compared)
        or any(_has_deadline(nested, frame, depth, beside) for nested in facts.scopes)
        or any(
            _has_deadline(helper, None, depth - 1, beside)
            for call in (facts.calls if depth else ())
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
    limits = option_values(call, "timeout", frame, climbs=2)
    given = call.option("timeout")
    module = "" if _is_waited_for(call) else call.file.path.rpartition("/")[2]
    bounded = (
        (
            not _is_never_given(given, frame) and _is_set(limits)
            if given
            else bool(limits) and _is_set(limits)
        )
        # No timer beside a call that blocks can end it, but one around it can.
        or any(
            _has_deadline(s, f, beside=call.scope if call.name in BLOCKING else None)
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
    found = [each for each in found if not _is_left_running(each.call)]
    return found if all(each.has_deadline for each in found) or not is_out_of_use(file) else []


def _is_left_running(spawn: ir.Call) -> bool:
    """Recognise a job whose starter returns at once, so that nothing waits for it."""
    function = spawn.scope
    if spawn.name not in ("spawn", "Popen") or not is_handler(function):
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


def _may_wait(call: ir.Call) -> bool:
    """Tell a helper that reads a process or waits for it from one that only keeps it."""
    helpers = (each.facts for each in callees(call) if each.kind is ScopeKind.FUNCTION)
    return any(
        any(_WAITS.search(inner.name) or callees(inner) for inner in facts.calls)
        or any(block.kind is ir.BlockKind.LOOP for block in facts.blocks)
        for facts in helpers
    )


def _is_in_process(call: ir.Call) -> bool:
    is_exec = call.file.kind is Kind.PYTHON and library_names(call.callee) == ["exec"]
    return is_exec and not _ISOLATES.search(call.file.data)


def _evaluations(file: SourceFile) -> Iterator[Command]:
    """Yield the calls of Python's `exec` that run a model's code in the harness's own process."""
    is_possible = file.kind is Kind.PYTHON and b"exec" in file.words and tools(file)
    for name in mentions(file, "exec", CALLED, (b" ",)) if is_possible else ():
        call = name.parent
        if isinstance(name, ir.Name) and isinstance(call, ir.Call) and call.callee is name:
            at = subject_of(call, None, is_handler, climbs=2).chosen_at
            if at and _is_in_process(call):
                yield _command(call, at, None, handler_name(at.node.scope) or "")
