"""What a list of messages or a text is made of, as far as the code around it shows."""

from collections.abc import Iterable

from ctxlint.code import builtins, ir
from ctxlint.code.calls import callees
from ctxlint.code.flow import Flow, Step
from ctxlint.code.ir import BlockKind, Write
from ctxlint.code.variables import home


class Origins(Flow):
    """Follows a value back without looking inside the messages of a list."""

    most_climbs = 0
    most_steps = 250

    def __init__(self) -> None:
        super().__init__()
        self.literals: list[ir.Const] = []
        self.lists: list[Step] = []  # list displays
        self.additions: list[Step] = []  # each `append`, `push` and `+=`
        self.parameters: list[ir.Param] = []  # those that no call explains
        self.calls: list[ir.Call] = []  # into libraries
        self.is_open = False  # part of it comes from somewhere that was not followed

    @property
    def texts(self) -> list[str]:
        return [text for node in self.literals if (text := ir.text_of(node))]

    @property
    def grows(self) -> bool:
        return any(map(_is_repeated, self.additions))

    @property
    def is_fixed(self) -> bool:
        """It is a text, or a list whose length the code spells out."""
        known = not (self.is_open or self.parameters or self.cut_short or self.grows)
        return bool(self.lists and known) or bool(self.literals and not self.lists)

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
        elif isinstance(node, ir.Call) and not callees(node):
            self.calls.append(node)
            if node.name in builtins.EACH and node.receiver:
                self.follow(step, node.receiver, ())
                return False
            self.is_open |= node.name not in builtins.SAME and node.name not in builtins.TEXT
        return not isinstance(node, ir.Record) or bool(step.path)

    def unexplained(self, step: Step, param: ir.Param) -> None:
        self.parameters.append(param)
        super().unexplained(step, param)


def _is_repeated(step: Step) -> bool:
    """Say whether an addition is made in a loop, or to a list that outlives the function."""
    binding = step.node
    in_loop = any(block.kind is BlockKind.LOOP for block in binding.block.outwards())
    return in_loop or (isinstance(binding, ir.Binding) and home(binding) is not binding.scope)


def origins(steps: Iterable[Step], climbs: int = 0) -> Origins:
    flow = Origins()
    flow.most_climbs = climbs
    flow.run(*steps)
    return flow
