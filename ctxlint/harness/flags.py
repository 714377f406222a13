"""The branches of a helper that one call rules out, by a constant argument or by a default."""

from ctxlint.code import ir
from ctxlint.code.flow import Frame
from ctxlint.code.ir_questions import facts_of, guards
from ctxlint.code.values import values
from ctxlint.code.variables import definition_of


def is_ruled_out(node: ir.Node, frame: Frame | None) -> bool:
    """Recognise `text[-n:]` under `if keep_tail:` where that is false, and the converse."""
    if frame is None or not depends_on_a_flag(node):
        return False
    around = set(node.block.outwards())
    for block in facts_of(node).blocks:
        if block.kind is not ir.BlockKind.BRANCH or not block.test or block.start > node.start:
            continue
        is_rival = not around.isdisjoint(block.arms) or (block.exits and block.parent in around)
        if (block in around or is_rival) and _outcome(block.test, frame) is (block not in around):
            return True
    return False


def depends_on_a_flag(node: ir.Node) -> bool:
    return any(_flag(test) for test in guards(node))


def _flag(test: ir.Node) -> ir.Node | None:
    """Return the parameter in `if flag`, `if not flag` or `if mode == "tail"`."""
    if isinstance(test, ir.Op) and test.operator in ("not", "=="):
        is_plain = all(isinstance(each, ir.Const) for each in test.operands[1:])
        return _flag(test.operands[0]) if is_plain else None
    param = definition_of(test) if isinstance(test, ir.Name) else None
    return test if isinstance(param, ir.Param) and isinstance(param.default, ir.Const) else None


def _outcome(test: ir.Node, frame: Frame) -> bool | None:
    flag = _flag(test)
    made = [step.node for step in values(flag, (), frame)] if flag else []
    if flag is None or len(made) != 1 or not isinstance(made[0], ir.Const):
        return None
    outcome, holder = made[0].value, flag
    while holder is not test and isinstance(holder.parent, ir.Op):
        other = holder.parent.operands[-1]
        outcome = outcome == other.value if isinstance(other, ir.Const) else not outcome
        holder = holder.parent
    return bool(outcome)
