"""The branches of a helper that one call rules out, by a constant argument or by a default."""

from collections.abc import Iterator

from ctxlint.code import ir
from ctxlint.code.flow import Frame
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.code.values import values
from ctxlint.code.variables import definition_of
from ctxlint.project.project import memo


def is_ruled_out(node: ir.Node, frame: Frame | None) -> bool:
    """Recognise `text[-n:]` under `if keep_tail:` where that is false, and the converse."""
    if frame is None:
        return False
    return any(_outcome(test, frame) is (not needed) for test, needed in _flags_before(node))


def depends_on_a_flag(node: ir.Node) -> bool:
    return any(_flags_before(node))


def _flags_before(node: ir.Node) -> Iterator[tuple[ir.Node, bool]]:
    """Yield each test of a flag that decides whether a node runs, and the outcome that it needs."""
    around = set(node.block.outwards())
    for block in _flag_branches(node.scope):
        is_rival = not around.isdisjoint(block.arms) or (block.exits and block.parent in around)
        if block.test and block.start <= node.start and (block in around or is_rival):
            yield block.test, block in around


@memo
def _flag_branches(function: Scope) -> list[ir.Block]:
    blocks = function.facts.blocks if function.kind is ScopeKind.FUNCTION else ()
    return [b for b in blocks if b.kind is ir.BlockKind.BRANCH and b.test and _flag(b.test)]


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
