"""Small questions about the IR: the loops and conditions around a node, and the words in it."""

from collections.abc import Iterator

from ctxlint.code import ir
from ctxlint.code.builtins import ORDERINGS
from ctxlint.code.identifiers import words_in
from ctxlint.code.ir import Block, BlockKind, Facts, Node
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.code.variables import reaching

_LOGGING = frozenset({"debug", "info", "warn", "warning", "error", "log", "print"})


def words_of(node: Node | None) -> frozenset[str]:
    return words_in(ir.name_of(node))


def words_under(node: Node) -> frozenset[str]:
    """Return the words of every name in an expression."""
    return frozenset().union(*map(words_of, node.walk()))


def facts_of(place: Node | Block) -> Facts:
    return place.scope.facts_at(place.start)


def holders_of(node: Node) -> Iterator[Node]:
    """Yield the expressions around a node, and then the statement that takes their value."""
    while node.parent is not None:
        node = node.parent
        yield node


def slices_in(function: Scope) -> list[ir.Slice]:
    uses = (node for found in function.facts.mentions.values() for node in found)
    cuts = {cut for use in uses for cut in holders_of(use) if isinstance(cut, ir.Slice)}
    return sorted(cuts, key=lambda cut: cut.start)


def calls_in(block: Block) -> list[ir.Call]:
    return [call for call in facts_of(block).calls if block.holds(call.start)]


def bindings_in(block: Block) -> list[ir.Binding]:
    groups = facts_of(block).bindings.values()
    return [binding for group in groups for binding in group if block.holds(binding.start)]


def mentioned_in(block: Block) -> list[str]:
    """Return the names and one-word strings in a block."""
    mentions = facts_of(block).mentions.items()
    return [word for word, nodes in mentions if any(block.holds(node.start) for node in nodes)]


def loops_around(node: Node) -> Iterator[Block]:
    """Yield the loops of its own function that hold a node, from the inside out."""
    return (block for block in node.block.outwards() if block.kind is BlockKind.LOOP)


def loop_around(node: Node) -> Block | None:
    return next(loops_around(node), None)


def in_loop(node: Node) -> bool:
    return loop_around(node) is not None


def between(node: Node, outer: Block | None) -> Iterator[Block]:
    """Yield the blocks around a node, from the inside out, up to but without `outer`."""
    for block in node.block.outwards():
        if block is outer:
            return
        yield block


def inside(kind: BlockKind, node: Node, outer: Block | None = None) -> bool:
    return any(block.kind is kind for block in between(node, outer))


def tests_of(block: Block) -> list[Node]:
    """Return the conditions that decide whether a branch runs: for an `else`, those before it."""
    if block.kind is not BlockKind.BRANCH:
        return []
    return [block.test] if block.test else [arm.test for arm in block.arms if arm.test]


def conditions(node: Node, outer: Block | None = None) -> list[Node]:
    """Return the tests of the branches around a node."""
    return [test for block in between(node, outer) for test in tests_of(block)]


def are_exclusive(one: Node, other: Node) -> bool:
    """Tell two nodes that stand in different arms of a branch."""
    arms = (arm for block in one.block.outwards() for arm in block.arms if arm is not block)
    return any(arm.holds(other.start) for arm in arms)


def guards(node: Node, outer: Block | None = None) -> list[Node]:
    """Return a node's conditions, and those of earlier branches that leave before it."""
    around = set(node.block.outwards())
    return conditions(node, outer) + [
        test
        for block in facts_of(node).blocks
        if block.exits and block.end <= node.start and block.parent in around
        if outer is None or outer.holds(block.start)
        for test in tests_of(block)
    ]


def expanded(node: Node, depth: int = 3) -> Iterator[Node]:
    """Yield the parts of an expression and of what its function's variables were assigned."""
    for part in node.walk():
        yield part
        if depth and isinstance(part, ir.Name) and part.name != ir.THIS:
            for binding in reaching(part) if _is_local(part) else ():
                if not binding.path and binding.call is None:
                    yield from expanded(binding.value, depth - 1)


def _is_local(name: ir.Name) -> bool:
    """Tell a variable of a function, or of the script's top level, without parsing any more."""
    scopes = (scope for scope in name.scope.outwards() if scope.kind is ScopeKind.FUNCTION)
    facts = (facts_of(name), *(scope.facts for scope in scopes))
    return any(name.name in each.bindings for each in facts)


def comparisons(node: Node, depth: int = 3) -> list[ir.Op]:
    """Return the comparisons of size in a condition, also those behind a variable."""
    parts = expanded(node, depth)
    return [part for part in parts if isinstance(part, ir.Op) and part.operator in ORDERINGS]


def measured(node: Node) -> Node | None:
    """Return the `x` of `len(x)` or `x.length`."""
    if isinstance(node, ir.Call) and node.name == "len" and node.args:
        return node.args[0]
    return node.base if isinstance(node, ir.Attr) and node.name == "length" else None


def is_logged(node: Node) -> bool:
    return any(isinstance(each, ir.Call) and each.name in _LOGGING for each in holders_of(node))
