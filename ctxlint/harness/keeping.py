"""The places at which a value is kept and reused, so that it changes less often than it is read."""

from collections.abc import Iterator

from ctxlint.code import ir
from ctxlint.code.flow import Step
from ctxlint.code.ir import THIS, Node, Write, name_of
from ctxlint.code.ir_questions import (
    guards,
    loops_around,
)
from ctxlint.code.meanings import CONSTRUCTORS
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.code.variables import home
from ctxlint.harness.names import is_history
from ctxlint.harness.origins import reads_itself
from ctxlint.harness.sinks import Cadence
from ctxlint.project.project import memo

_CACHING = ("cache", "lru_cache", "cached_property", "cached", "memoize")


def limits(step: Step) -> Iterator[Cadence]:
    """Yield the cadence of each place on a route at which the value is kept and reused."""
    for each in step.route():
        node = each.node
        if isinstance(node, ir.Param) and each is not step and _is_default(step, each):
            yield Cadence.IMPORT
        elif isinstance(node, ir.Exit) and any(
            name_of(d) in _CACHING for d in node.scope.decorators
        ):
            yield Cadence.SESSION
        elif node.scope.kind is not ScopeKind.FUNCTION and isinstance(node, ir.Call):
            yield Cadence.IMPORT
        elif isinstance(node, ir.Binding) and is_set_once(node):
            yield Cadence.SESSION
        elif (
            isinstance(node, ir.Binding)
            and each.previous
            and _precedes_loop(node, each.previous.node)
        ):
            yield Cadence.SESSION if _starts_conversation(node.scope) else Cadence.TURN


def _precedes_loop(binding: ir.Binding, read: Node) -> bool:
    loops = [
        block for block in loops_around(read) if block.test or name_of(block.source) == "range"
    ]
    return read.scope is binding.scope and bool(loops) and not loops[-1].holds(binding.start)


def _starts_conversation(function: Scope) -> bool:
    """Tell whether a function makes the history that its loop adds to, and is given none."""
    histories = [
        b for name, found in function.facts.bindings.items() if is_history(name) for b in found
    ]
    # A compaction makes the history from itself.
    assigned = (b for b in histories if b.write is Write.ASSIGN and not b.path)
    made = [b.value for b in assigned if not reads_itself(b)]
    return bool(made) and all(
        isinstance(value, ir.Items) and not any(isinstance(item, ir.Spread) for item in value.items)
        for value in made
    )


def _is_default(origin: Step, param: Step) -> bool:
    """Python evaluates a default argument once."""
    default = param.node.default if isinstance(param.node, ir.Param) else None
    is_python = param.node.file.path.endswith(".py")
    return is_python and any(each.node is default for each in origin.route())


@memo
def is_kept(binding: ir.Binding) -> bool:
    """Tell whether a write outlives the call that makes it."""
    return binding.name == THIS or home(binding) is not binding.scope


def is_set_once(binding: ir.Binding) -> bool:
    return is_kept(binding) and (binding.scope.name in CONSTRUCTORS or _fills_gap(binding))


def _fills_gap(binding: ir.Binding) -> bool:
    """Recognise `if not self.prompt: self.prompt = ...`, also after an early return."""
    name = name_of(binding)
    tests = [block.test for block in binding.block.outwards() if block.test]
    is_returned = any(name_of(result.value) == name for result in binding.scope.results)
    tests += guards(binding) if is_returned else []
    return any(name_of(node) == name for test in tests for node in test.walk())
