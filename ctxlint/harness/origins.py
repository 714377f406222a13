"""What a list of messages or a text is made of, as far as the code around it shows."""

from collections.abc import Iterable

from ctxlint.code import builtins, ir
from ctxlint.code.calls import callees, passed
from ctxlint.code.flow import Flow, Step
from ctxlint.code.ir import Block, BlockKind, Write
from ctxlint.code.ir_questions import loop_around, loops_around
from ctxlint.code.meanings import CONSTRUCTORS
from ctxlint.code.scopes import ScopeKind
from ctxlint.code.variables import home
from ctxlint.harness.names import is_history


class Origins(Flow):
    """Follows a value back without looking inside the messages of a list."""

    most_climbs = 0
    most_steps = 200
    most_hops = 3

    def __init__(self) -> None:
        super().__init__()
        self.literals: list[ir.Const] = []
        self.lists: list[Step] = []  # list displays
        self.additions: list[Step] = []  # each `append`, `push` and `+=`
        self.parameters: list[ir.Param] = []  # those that no call explains
        self.calls: list[ir.Call] = []  # into libraries
        self.is_added_to_by_helper = False  # in the loop that reads it
        self.is_open = False  # part of it comes from somewhere that was not followed
        self.has_unseen_callers = False

    @property
    def texts(self) -> list[str]:
        return [text for node in self.literals if (text := ir.text_of(node))]

    @property
    def grows(self) -> bool:
        return self.is_added_to_by_helper or any(map(_is_repeated, self.additions))

    @property
    def accumulates(self) -> bool:
        """It is added to between requests, which copying one list into another is not."""
        return self.is_added_to_by_helper or any(map(_is_between_requests, self.additions))

    @property
    def is_fixed(self) -> bool:
        """It is a text, or a list whose length the code spells out."""
        known = not (self.is_open or self.parameters or self.cut_short or self.grows)
        if any(is_history(param.name) for param in self.parameters):
            return False
        return bool(self.lists and known) or bool(self.literals and not self.lists)

    @property
    def is_written_out_by_callers(self) -> bool:
        unknown = self.is_open or self.has_unseen_callers or self.cut_short or self.additions
        return not unknown and any(step.climbs and step.node.children() for step in self.lists)

    def visit(self, step: Step) -> bool:
        node = step.node
        if step.path:
            self.is_open |= isinstance(node, ir.Call) and not callees(node)
        elif isinstance(node, ir.Const):
            self.literals += [node] if node.value is not None else []
        elif isinstance(node, ir.Items):
            self.lists.append(step)
            for item in node.items:
                if isinstance(item, ir.Spread):
                    self.follow(step, item, ())
                elif item.block.source is not None and item.block is not node.block:
                    self.follow(step, item.block.source, ())
            return False
        elif isinstance(node, ir.Binding) and (node.write is not Write.ASSIGN):
            self.additions.append(step)
            return node.write is Write.EXTEND
        elif isinstance(node, ir.Binding) and _rebuilds_itself(node):
            self.additions.append(step)
        elif isinstance(node, ir.Name):
            self.is_added_to_by_helper |= _is_added_to_by_helper(node)
        elif isinstance(node, ir.Call) and not callees(node):
            self.calls.append(node)
            if node.name in builtins.EACH and node.receiver:
                self.follow(step, node.receiver, ())
                return False
            self.is_open |= node.name not in builtins.SAME and node.name not in builtins.TEXT
        return not isinstance(node, ir.Record) or bool(step.path)

    def unexplained(self, step: Step, param: ir.Param) -> None:
        self.parameters.append(param)
        self.has_unseen_callers |= not self._callers(step, param.scope)
        super().unexplained(step, param)


def reads_itself(write: ir.Binding) -> bool:
    return any(ir.name_of(node) == ir.name_of(write) for node in write.value.walk())


def _rebuilds_itself(write: ir.Binding) -> bool:
    """Recognise `log = [*log, new]` and `log = log + [new]`."""
    value = write.value
    spreads = isinstance(value, ir.Items) and any(isinstance(i, ir.Spread) for i in value.items)
    joins = isinstance(value, ir.Concat) and not value.interpolated
    return (spreads or joins or ir.name_of(value) == "concat") and reads_itself(write)


def _is_added_to_by_helper(read: ir.Name) -> bool:
    loop = loop_around(read)
    if loop is None or _is_made_anew(read.name, loop):
        return False
    for use in read.scope.facts_at(read.start).mentions.get(read.name, ()):
        call = use.parent.parent if isinstance(use.parent, ir.Field) else use.parent
        if not isinstance(call, ir.Call) or call.callee is use or not loop.holds(use.start):
            continue
        for helper in (each for each in callees(call) if each.kind is ScopeKind.FUNCTION):
            params = (p for p in helper.params if any(v is use for v, _ in passed(call, p)))
            if any(w.write is not Write.ASSIGN for p in params for w in helper.bindings(p.name)):
                return True
    return False


def _is_repeated(step: Step) -> bool:
    """Say whether an addition is made in a loop, or to a list that outlives the function."""
    binding = step.node
    if not isinstance(binding, ir.Binding):
        return False
    if any(outlives(binding, loop) for loop in loops_around(binding)):
        return True
    scope = binding.scope
    return home(binding) is not scope or any(param.name == binding.name for param in scope.params)


def _is_between_requests(step: Step) -> bool:
    write = step.node
    if not isinstance(write, ir.Binding):
        return False
    if home(write) is not write.scope:
        return write.scope.name not in CONSTRUCTORS
    # A helper may make the addition, and a loop keep the list that it returns.
    route = [each.node for each in step.route()]
    last_read = {node.scope: node for node in route}
    return any(
        block.kind is BlockKind.LOOP and outlives(kept, block)
        for kept in route
        if isinstance(kept, ir.Binding)
        for block in last_read[kept.scope].block.outwards()
    )


def outlives(write: ir.Binding, loop: Block) -> bool:
    """Say whether a write in a loop is still there in the next round."""
    inside = write.scope is loop.scope and loop.holds(write.start)
    return inside and not _is_made_anew(write.name, loop)


def _is_made_anew(name: str, loop: Block) -> bool:
    return any(
        each.write is Write.ASSIGN
        and not each.path
        and each.block is loop
        and not reads_itself(each)
        for each in loop.scope.bindings(name)
    )


def origins(steps: Iterable[Step], climbs: int = 0) -> Origins:
    flow = Origins()
    flow.most_climbs = climbs
    flow.most_steps *= 1 + climbs
    flow.most_hops += climbs
    flow.run(*steps)
    return flow
