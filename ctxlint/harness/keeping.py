"""The places at which a value is kept and reused, so that it changes less often than it is read."""

from collections.abc import Iterator

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.calls import callees, callers, is_popular
from ctxlint.code.flow import Step
from ctxlint.code.ir import THIS, Node, Write, name_of
from ctxlint.code.ir_questions import (
    expanded,
    facts_of,
    guards,
    loops_around,
    words_of,
    words_under,
)
from ctxlint.code.meanings import CONSTRUCTORS
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.code.variables import definition_of, home
from ctxlint.harness.names import is_history
from ctxlint.harness.occasions import precedes_dialogue
from ctxlint.harness.origins import reads_itself
from ctxlint.harness.sinks import Cadence
from ctxlint.project.project import memo

_CACHING = ("cache", "lru_cache", "cached_property", "cached", "memoize")
_EXPIRY = words("ttl now monotonic expires expired expiry stale dirty mtime")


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
        elif isinstance(node, ir.Binding) and (is_set_once(node) or _is_set_at_start(node)):
            yield Cadence.REQUEST if builder_site(each) else Cadence.SESSION
        elif _is_given_at_start(each) or (isinstance(node, ir.Exit) and _is_memoised(node)):
            yield Cadence.SESSION
        elif (
            isinstance(node, ir.Binding)
            and each.previous
            and _precedes_loop(node, each.previous.node)
        ):
            yield Cadence.SESSION if _starts_conversation(node.scope) else Cadence.TURN


def _is_set_at_start(write: ir.Binding) -> bool:
    """Tell a field that is written only before the user's first message is read."""
    function = write.scope.named
    if not is_kept(write) or function.kind is not ScopeKind.FUNCTION or is_popular(function):
        return False
    calls = callers(function)
    return bool(calls) and all(
        precedes_dialogue(call) or call.scope.name in CONSTRUCTORS for call in calls
    )


def _is_given_at_start(given: Step) -> bool:
    """Tell a caller's value, or an entry of a graph's state, that is made before the dialogue."""
    has_climbed = given.previous is not None and given.climbs > given.previous.climbs
    return has_climbed and (given.node.scope.name in CONSTRUCTORS or precedes_dialogue(given.node))


@memo
def _is_memoised(result: ir.Exit) -> bool:
    """Recognise a result that is also stored, where an earlier return gives what was stored."""
    facts = facts_of(result)
    kept = (b for group in facts.bindings.values() for b in group if is_kept(b))
    stores = [
        b for b in kept if b.value is result.value or _are_one_variable(b.value, result.value)
    ]
    if not stores or _expires(result.scope):
        return False
    earlier = (each.value for each in result.scope.results if each.start < stores[0].start)
    returned = {name_of(part) for value in earlier if value for part in expanded(value, 1)}
    return any(_is_coalescing(store) or name_of(store) in returned for store in stores)


def _are_one_variable(first: Node, second: Node | None) -> bool:
    return isinstance(first, ir.Name) and isinstance(second, ir.Name) and first.name == second.name


def _is_coalescing(write: ir.Binding) -> bool:
    """Recognise `prompt ??= build()` and `prompt = prompt or build()`."""
    value = write.value
    if isinstance(value, ir.Choice) and not value.test:
        return name_of(value.options[0]) == name_of(write) and isinstance(value.options[0], ir.Attr)
    return write.file.data[write.start : value.start].rstrip().endswith((b"??=", b"||="))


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


def stores_on(step: Step) -> list[ir.Binding]:
    """Return the fields and globals in which a value waits on its way."""
    writes = (each for each in step.route() if not builder_site(each))
    return [e.node for e in writes if isinstance(e.node, ir.Binding) and is_kept(e.node)]


def builder_site(write: Step) -> Scope | None:
    """Return the function that makes an object, fills this field of it and asks for its text."""
    frame = write.frame
    if not isinstance(write.node, ir.Binding) or write.node.name != THIS:
        return None
    while frame and name_of(frame.call.receiver) == THIS:
        frame = frame.outer
    if frame is None or frame.function.owner is not write.node.scope.owner:
        return None
    holder = frame.call.receiver
    while isinstance(holder, ir.Call) and holder.receiver:
        holder = holder.receiver
    made = definition_of(holder) if holder else None
    is_new = isinstance(made, ir.Call) and frame.function.owner in callees(made)
    site = frame.call.scope
    is_local = made and made.scope is site and site.kind is ScopeKind.FUNCTION
    return site if is_new and is_local and "builder" in words_of(made) else None


def is_set_once(binding: ir.Binding) -> bool:
    return is_kept(binding) and (binding.scope.name in CONSTRUCTORS or _fills_gap(binding))


def _fills_gap(binding: ir.Binding) -> bool:
    """Recognise `if not self.prompt: self.prompt = ...`, also after an early return."""
    if _is_coalescing(binding):
        return True
    name = name_of(binding)
    tests = [block.test for block in binding.block.outwards() if block.test]
    is_returned = any(name_of(result.value) == name for result in binding.scope.results)
    tests += guards(binding) if is_returned else []
    is_tested = any(name_of(node) == name for test in tests for node in test.walk())
    return is_tested and not _expires(binding.scope)


def _expires(function: Scope) -> bool:
    """Tell a cache that is filled again after a time, or when it is marked as out of date."""
    if function.kind is not ScopeKind.FUNCTION:
        return False
    tests = (block.test for block in function.facts.blocks if block.test)
    return any(words_under(test) & _EXPIRY for test in tests)
