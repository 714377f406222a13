"""Finds what a call is given for an option, wherever its arguments are put together."""

from collections.abc import Iterable, Sequence

from ctxlint.code import ir
from ctxlint.code.builtins import ENDLESS, SERIALISERS
from ctxlint.code.calls import arguments_of
from ctxlint.code.flow import Flow, Step
from ctxlint.code.ir import Node, Path, Write
from ctxlint.code.ir_questions import expanded
from ctxlint.code.meanings import functions_meant
from ctxlint.code.scopes import Scope
from ctxlint.code.values import number, values
from ctxlint.project.source import Kind

# Few conversations fill a window of this many runs or messages.
WIDE_WINDOW = 200
_RECEIVER = "_"
_NO_OPTION = "?"
_ENCODERS = ("encode", "bytes")
_CARRIERS = (ir.Field, ir.Binding, ir.Exit, ir.Spread)


def spellings(name: str, kind: Kind) -> list[str]:
    """Return a name and, for JavaScript, its camel-case form."""
    if name.startswith(f"{_RECEIVER}."):
        return [name[:2] + each for each in spellings(name[2:], kind)]
    first, *rest = name.split("_")
    if kind is Kind.PYTHON or not rest or not first:
        return [name]
    return [name, first + "".join(word[:1].upper() + word[1:] for word in rest)]


class _Parts(Flow):
    most_steps = 400
    most_hops = 3
    longest_path = 7  # a marker stands five steps deep in a request

    def __init__(self, climbs: int) -> None:
        super().__init__()
        self.most_climbs = climbs
        self.found: list[Step] = []
        self.is_open = False

    def unexplained(self, step: Step, param: ir.Param) -> None:
        self.is_open = True
        super().unexplained(step, param)

    def library_call(self, step: Step, call: ir.Call) -> None:
        self.is_open = True
        super().library_call(step, call)

    def visit(self, step: Step) -> bool:
        node = step.node
        if isinstance(node, ir.Field) and node.key is not None:
            self._follow_copy(step, node, step.path)
            return False
        if isinstance(node, ir.Binding) and node.write is Write.INSERT and not step.path:
            return False  # stored under a computed key, which may be any option
        if step.path and isinstance(node, ir.Call) and node.name in SERIALISERS:
            self.follow_all(step, node.args[:1], step.path)
            return False
        if step.path and isinstance(node, ir.Call) and node.name in _ENCODERS:
            self.follow_all(step, filter(None, [node.receiver, *node.args[:1]]), step.path)
            return False
        if step.path or isinstance(node, _CARRIERS):
            return True
        self.found.append(step)
        return False

    def _follow_copy(self, step: Step, entry: ir.Field, path: Path) -> None:
        """See through `{k: v for k, v in options.items() if ...}`."""
        source = entry.block.source
        if isinstance(source, ir.Call) and source.name == "items" and source.receiver:
            self.follow(step, source.receiver, path)


def parts(holders: Iterable[Step], path: Path, climbs: int = 0) -> list[Step]:
    """Return the expressions that are written for the part `path` of some values."""
    flow = _Parts(climbs)
    flow.run(*(Step(each.node, each.path + path, each.frame, previous=each) for each in holders))
    return flow.found


def functions_in(node: Node) -> list[Scope]:
    """Return the functions that an expression is, or lists."""
    nodes = node.items if isinstance(node, ir.Items) else [node]
    return [function for each in nodes for function in functions_meant(each)]


def option_holders(call: ir.Call) -> list[Step]:
    """Return what may hold a call's named options: keywords, or in JavaScript, objects."""
    if call.file.kind is Kind.PYTHON:
        return [Step(entry) for entry in call.keywords]
    return [Step(arg) for arg in arguments_of(call) if not isinstance(arg, (ir.Const, ir.Concat))]


def has_unseen_options(holders: Sequence[Step]) -> bool:
    """Say whether some options come from a parameter, or from a call into a library."""
    flow = _Parts(climbs=0)
    flow.run(*(Step(holder.node, (_NO_OPTION,)) for holder in holders))
    return flow.is_open


def given(call: ir.Call, holders: Sequence[Step], place: str, climbs: int = 0) -> list[Step]:
    """Return what a call has at a place: `system`, `0`, `config.tools` or `prepare().model`."""
    if place == _RECEIVER:
        return [Step(call.receiver)] if call.receiver else []
    outer, called, inner = place.partition("()")
    found = []
    for spelling in spellings(outer, call.file.kind):
        path, roots = tuple(spelling.split(".")), holders
        if path[0].isdigit():
            position = int(path[0])
            path, roots = path[1:], [Step(a) for a in arguments_of(call)[position : position + 1]]
        found += parts(roots, path, climbs)
    if not called:
        return found
    results = [Step(r) for step in found for f in functions_in(step.node) for r in f.results]
    return parts(results, tuple(filter(None, inner.split("."))))


def is_off(step: Step) -> bool:
    """Say whether a value can only be false, null or empty."""
    if not isinstance(step.node, (ir.Const, ir.Items, ir.Record)):
        return False
    return not (step.node.value if isinstance(step.node, ir.Const) else step.node.children())


def satisfying(call: ir.Call, condition: str, surely: bool = True) -> list[Step]:
    """Return the arguments that meet a library model's condition: `name` or `name=a|b`.

    A value that the code does not show counts as switched on, unless that must be so `surely`.
    """
    place, _, wanted = condition.partition("=")
    found = []
    for step in given(call, option_holders(call), place):
        made = values(step.node, (), step.frame)
        if wanted == "varying":
            met = bool(step.node.block.arms) or [type(each.node) for each in made] != [ir.Items]
        elif wanted == "tail":
            met = _keeps_only_the_last_few(step.node)
        elif wanted:
            elements = values(step.node, (ir.ANY,), step.frame)
            names = [_value_name(each.node) for each in (*made, *elements)]
            # A parameter that defaults to null is there to be given something else.
            exact = wanted != "null" or isinstance(step.node, ir.Const)
            names += ["empty"] * (isinstance(step.node, ir.Items) and not step.node.items)
            met = exact and any(name in wanted.split("|") for name in names)
        else:
            met = not all(map(is_off, made)) if surely else not is_off(step)
        found += [step] * met
    return found


def _keeps_only_the_last_few(made: Node) -> bool:
    slices = [part for part in expanded(made, 2) if isinstance(part, ir.Slice)]
    if any(each.high and (number(each.high) or 0) < 0 for each in slices):
        return False  # the others are kept too
    return any(each.low and -WIDE_WINDOW < (number(each.low) or 0) < -1 for each in slices)


def _value_name(node: Node) -> str:
    if isinstance(node, ir.Call) and len(node.args) == 1 and ir.name_of(node.args[0]) in ENDLESS:
        return "endless"
    if isinstance(node, ir.Const):
        return "null" if node.value is None else str(node.value)
    return "function" if isinstance(node, ir.Definition) else ir.name_of(node)


def meets(call: ir.Call | None, when: Sequence[str], unless: Sequence[str] = ()) -> bool:
    if call is None:
        return not when
    return all(satisfying(call, condition) for condition in when) and not any(
        satisfying(call, condition, surely=False) for condition in unless
    )
