"""What becomes of parameters: those that a function discards, and those that no caller sets."""

from collections.abc import Iterator

from ctxlint.code import ir
from ctxlint.code.calls import callees, callers, is_popular, passed
from ctxlint.code.flow import Frame, Step
from ctxlint.code.ir import Node
from ctxlint.code.ir_questions import words_of
from ctxlint.code.modules import mentions, project_mentions, search_word
from ctxlint.code.scopes import ScopeKind
from ctxlint.code.variables import definition_of
from ctxlint.project.project import memo
from ctxlint.project.source import CODE

_MOST_CALLS = 2  # through which a parameter is followed


def is_discarded(argument: Node, depth: int = _MOST_CALLS) -> bool:
    """Tell an argument that the function which is given it makes no use of."""
    param = _parameter_for(argument)
    if param is None or not param.name:
        return False
    function = param.scope
    # One that does nothing at all is there to be overridden.
    if not function.facts.calls or any(c.name == "locals" for c in function.facts.calls):
        return False
    named = mentions(function.file, param.name, within=function)
    return all(
        _is_thrown_away(read) or (depth > 1 and is_discarded(read, depth - 1))
        for read in named
        if isinstance(read, ir.Name)
    )


def is_sent_as_message(value: Node) -> bool:
    """Tell a variable that, whatever its name, is only ever given as the user's message."""
    held = value.parent
    if not isinstance(held, ir.Binding) or held.path or held.scope.kind is not ScopeKind.FUNCTION:
        return False
    named = mentions(held.file, held.name, within=held.scope)
    reads = [node for node in named if isinstance(node, ir.Name)]
    return bool(reads) and all("user" in words_of(_parameter_for(read)) for read in reads)


def _parameter_for(argument: Node) -> ir.Param | None:
    call = argument.parent.parent if isinstance(argument.parent, ir.Field) else argument.parent
    if not isinstance(call, ir.Call) or len(functions := callees(call)) != 1:
        return None
    params = functions[0].params
    return next((p for p in params if any(node is argument for node, _ in passed(call, p))), None)


def _is_thrown_away(read: ir.Name) -> bool:
    holder = read.parent.parent if isinstance(read.parent, ir.Items) else read.parent
    return isinstance(holder, ir.Binding) and holder.name == "_"


def is_left_empty(value: Node, depth: int = _MOST_CALLS) -> bool:
    """Tell `False` or `[]`, and a parameter with such a default that no caller sets otherwise."""
    made = definition_of(value)
    if not isinstance(made, ir.Param):
        is_empty = isinstance(made, ir.Items) and not made.items
        return (is_empty and made is value) or _is_false(made)
    if not depth or made.default is None or not is_left_empty(made.default):
        return False
    return all(is_left_empty(node, depth - 1) for node in _settings_of(made))


def _settings_of(param: ir.Param) -> Iterator[Node]:
    if is_popular(param.scope):  # too many calls to follow, so any option of that name counts
        options = (n for n in project_mentions(param, param.name) if isinstance(n, ir.Field))
        return (each.value for each in options if definition_of(each.value) is not param)
    return (node for call in callers(param.scope) for node, path in passed(call, param) if not path)


def is_opt_in(read: Step) -> bool:
    """Tell a value that only arrives under a flag which is off, and which no caller switches on."""
    if any(_is_switched_off(each.node) for each in read.route()):
        return True
    function = read.node.scope.named
    if function.kind is not ScopeKind.FUNCTION or not function.name:
        return False
    if function.project.count(search_word(function.name), CODE) != 2:  # defined, and used once
        return False
    uses = (node for node in mentions(function.file, function.name) if isinstance(node, ir.Name))
    return any(map(_is_switched_off, uses))


def _is_switched_off(node: Node) -> bool:
    return any(map(is_left_empty, _flags_around(node)))


def _flags_around(node: Node) -> Iterator[ir.Param]:
    tests = (b.test for b in node.block.outwards() if b.test and b.kind is ir.BlockKind.BRANCH)
    for flag in map(definition_of, tests):
        if isinstance(flag, ir.Param) and isinstance(flag.default, ir.Const):
            yield flag


def is_skipped(statement: Node, frame: Frame) -> bool:
    """Tell a statement under a flag that the call of its function switches off."""
    if statement.block.parent is None or frame.function is not statement.scope:
        return False
    if not _gives_false(frame.call):
        return False
    given = (each for flag in _flags_around(statement) for each in passed(frame.call, flag))
    return any(_is_false(node) for node, _ in given)


@memo
def _gives_false(call: ir.Call) -> bool:
    return any(map(_is_false, call.walk()))


def _is_false(node: Node) -> bool:
    return isinstance(node, ir.Const) and node.value is False
