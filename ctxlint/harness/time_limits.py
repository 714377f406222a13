"""Whether a time limit has a value when the model gives none."""

from ctxlint.code import ir
from ctxlint.code.calls import callers, is_popular, passed
from ctxlint.code.flow import Flow, Frame, Step
from ctxlint.code.ir import name_of
from ctxlint.code.ir_questions import conditions
from ctxlint.code.values import values
from ctxlint.code.variables import definition_of, reaching
from ctxlint.harness.caps import limit_of
from ctxlint.harness.schemas import is_required
from ctxlint.harness.spawns import (
    is_handler,
)
from ctxlint.patterns import lazy_pattern

TIME_LIMIT = lazy_pattern(r"(?i)timeout|deadline|elapsed|time_?limit|max_?wait")


def _declared_default(node: ir.Node) -> ir.Node:
    if isinstance(node, ir.Call) and node.name == "Field":
        return node.option("default") or next(iter(node.args), node)
    is_optional = isinstance(node, ir.Call) and node.name == "getattr" and len(node.args) == 3
    return node.children()[-1] if is_optional else node


def is_set(limits: list[Step]) -> bool:
    """A limit that is None unless the model gives one is no limit."""
    nodes = (_declared_default(step.node) for step in limits)
    constants = [node.value for node in nodes if isinstance(node, ir.Const)]
    return any(constants) or len(constants) < len(limits) or not limits


def is_never_given(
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
        return given is None or is_never_given(given, frame, (), depth - 1)
    if isinstance(made, ir.Choice):
        return all(is_never_given(each, frame, path, depth - 1) for each in made.options)
    if isinstance(made, ir.Param):
        return _is_never_passed(made, frame, path, depth - 1)
    return isinstance(made, ir.Const) and made.value is None


def _is_never_passed(param: ir.Param, frame: Frame | None, path: ir.Path, depth: int) -> bool:
    """Ask the call on this route or, where the route starts inside the function, every call."""
    function = param.scope
    while frame and frame.function is not function:
        frame = frame.outer
    is_open = frame or is_popular(function) or function.owner or not path
    calls = [frame.call] if frame else [] if is_open else callers(function)
    given = [passed(call, param) for call in calls]
    outer = frame.outer if frame else None
    return (
        bool(calls)
        and all(
            is_never_given(arg, outer, rest + path, depth) for each in given for arg, rest in each
        )
        and (all(given) or not param.default or is_never_given(param.default, None, path, depth))
    )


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
        and (is_handler(limit.scope) or not is_set(values(limit.test or limit, (), frame)))
        and all(
            limit_of(part, None) is None
            for part in limit.walk()
            if TIME_LIMIT.search(name_of(part))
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


def is_on_request(timer: ir.Call, frame: Frame | None) -> bool:
    """Recognise a timer that is set only if the model gives the tool a timeout."""
    tested = (part for test in conditions(timer) for part in test.walk())
    limit = next((part for part in tested if TIME_LIMIT.search(name_of(part))), None)
    if limit is None or len(timer.block.arms) > 1:
        return False
    flow = _Request()
    flow.run(Step(limit, frame=frame))
    return flow.is_an_input and not (flow.has_default or flow.cut_short)
