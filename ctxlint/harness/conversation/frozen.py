"""Texts that an object is given when it is made, which stay the same in each of its prompts."""

from ctxlint.code import ir
from ctxlint.code.calls import callees, callers, passed
from ctxlint.code.flow import Flow, Frame, Step
from ctxlint.code.ir import THIS, Node, name_of
from ctxlint.code.meanings import CONSTRUCTORS
from ctxlint.code.modules import project_mentions
from ctxlint.harness.conversation.recurrence import recurs
from ctxlint.patterns import lazy_pattern

_HANDING_ON = (ir.Name, ir.Attr, ir.Param, ir.Binding, ir.Choice, ir.Const)
_TEXT_METHODS = ("strip", "trim", "dedent", "join")
_ASSIGNED = lazy_pattern(rb" \+?= ")


class _Fields(Flow):
    most_climbs = 2
    most_steps = 200

    def __init__(self) -> None:
        super().__init__()
        self.writes: list[ir.Binding] = []
        self.is_open = False  # the text may also come from elsewhere

    def visit(self, step: Step) -> bool:
        node = step.node
        if isinstance(node, ir.Binding) and node.name == THIS:
            self.writes.append(node)
            self.is_open |= bool(step.path) or node.scope.name not in CONSTRUCTORS
            return False
        self.is_open |= not isinstance(node, _HANDING_ON)
        return not self.is_open

    def unexplained(self, step: Step, param: ir.Param) -> None:
        self.is_open |= bool(step.path) or not self._callers(step, param.scope)
        super().unexplained(step, param)


def is_frozen(text: Node, frame: Frame | None) -> bool:
    """Tell a text that comes only from fields which a constructor sets, once a session."""
    flow = _Fields()
    flow.run(Step(text, (), frame))
    return bool(flow.writes) and not flow.is_open and not any(map(_is_set_again, flow.writes))


def _is_set_again(field: ir.Binding) -> bool:
    named = project_mentions(field, name_of(field), after=_ASSIGNED, before=(b".",))
    if any(isinstance(each, ir.Binding) and each.path and each.name != THIS for each in named):
        return True
    return any(map(recurs, callers(field.scope)))


def printed_arguments(call: ir.Call) -> list[Node]:
    """Return the arguments of a function that does nothing but put them into a fixed text."""
    functions = callees(call)
    if len(functions) != 1 or any(c.name not in _TEXT_METHODS for c in functions[0].facts.calls):
        return []
    function = functions[0]
    params = {param.name for param in function.params}
    parts = (part for result in function.results for part in result.walk())
    for part in parts:
        is_other = isinstance(part, ir.Name) and part.name not in params
        if is_other or (isinstance(part, ir.Attr) and part.name not in _TEXT_METHODS):
            return []
    return [node for param in function.params for node, _ in passed(call, param)]
