"""The request settings that are chosen anew inside a conversation."""

from collections.abc import Iterator

from msgspec import Struct

from ctxlint.code import ir
from ctxlint.code.calls import callees
from ctxlint.code.flow import Flow, Step
from ctxlint.code.ir import Block, BlockKind, Node, Write
from ctxlint.code.ir_questions import loop_around
from ctxlint.code.meanings import CONSTRUCTORS
from ctxlint.code.values import values
from ctxlint.code.variables import definition_of
from ctxlint.harness.model_call import ModelCall
from ctxlint.harness.origins import outlives
from ctxlint.harness.requests import model_calls
from ctxlint.harness.sources import source_kind
from ctxlint.patterns import lazy_pattern
from ctxlint.project.source import SourceFile

RECOVERY = lazy_pattern(r"(?i)err|fail|retr(?:y|ies)|attempt|fallback|overload|refus|status")
_COUNT = lazy_pattern(r"(?i)^[ik]$|step|turn|round|iter|index|count|messages|history")
_ARITHMETIC = ("*", "-", "//", "/")
_COMPARISONS = ("==", "!=", "<", ">", "<=", ">=")


class Switch(Struct, frozen=True):
    call: ModelCall
    setting: str
    decision: Node  # the condition or key that picks the value
    once: bool  # it compares a count with a bound, so it flips at one step only


def switches(file: SourceFile) -> Iterator[Switch]:
    for call in model_calls(file):
        for setting in call.form.settings:
            if "()" in setting:
                yield from _in_callback(call, setting)
            elif call.form.does == "request" and (region := _conversation(call)):
                yield from _in_region(call, setting, region)


def _in_callback(call: ModelCall, setting: str) -> Iterator[Switch]:
    """A callback runs at each step, so any decision on its parameters may change."""
    for step in call.given([setting]):
        scope = step.node.scope
        for decision in _decisions(call, step):
            if decision.node.scope is scope and _depends_on(decision, set(scope.params)):
                yield _switch(call, setting, decision.node)
                return


def _conversation(call: ModelCall) -> Block | None:
    """Return the loop, or the body of the method, that runs again as the history grows."""
    scope = call.call.scope
    blocks = list(call.call.block.outwards())
    adds_to_field = any(write.write is not Write.ASSIGN for write in scope.bindings(ir.THIS))
    if loop_around(call.call) is None and not adds_to_field:
        return None
    additions = [s.node for s in call.history.additions if isinstance(s.node, ir.Binding)]
    kept = any(write.name == ir.THIS and write.scope is scope for write in additions)
    if kept and scope.name not in CONSTRUCTORS:
        return blocks[-1]
    loops = (block for block in reversed(blocks) if block.kind is BlockKind.LOOP)
    return next((loop for loop in loops if any(outlives(w, loop) for w in additions)), None)


def _in_region(call: ModelCall, setting: str, region: Block) -> Iterator[Switch]:
    for step in call.given([setting]):
        for decision in _decisions(call, step):
            anchor = next(
                s.node for s in decision.route() if s.node.scope is region.scope or not s.previous
            )
            inside = anchor.scope is region.scope and region.holds(anchor.start)
            if inside and _depends_on(decision, _changing(call, region)):
                yield _switch(call, setting, decision.node)
                return


def _changing(call: ModelCall, region: Block) -> set[Node]:
    """Return what differs from one round of a region to the next."""
    facts = region.scope.facts_at(region.start)
    written = [b for each in facts.bindings.values() for b in each if region.holds(b.start)]
    found: set[Node] = {call.call}
    for write in written:
        is_element = _is_round(write, call)
        kept = write.name == ir.THIS or (region.kind is BlockKind.LOOP and outlives(write, region))
        if is_element or (write.write is not Write.ASSIGN and kept):
            found.add(write)
    # So does whatever goes into a new message, such as the user's text.
    for addition in call.history.additions:
        for node in addition.node.walk() if addition.node.scope is region.scope else ():
            if isinstance(node, ir.Name) and node.name != ir.THIS:
                found.update(w for w in written if w.name == node.name)
    return found


def _is_round(write: ir.Binding, call: ModelCall) -> bool:
    """Say whether a write is that of the variable of a loop that calls and adds to the history."""
    value = write.value.base if isinstance(write.value, ir.Attr) else write.value
    adds = any(write.block.holds(step.node.start) for step in call.history.additions)
    is_element = isinstance(value, ir.Index) and value.key is None
    return is_element and adds and write.block.holds(call.call.start)


def _decisions(call: ModelCall, given: Step) -> Iterator[Step]:
    """Yield the conditions and keys that pick among the values of a setting."""
    made = values(given.node, (), given.frame)
    alternatives = len({step.node.source_text for step in made}) > 1
    around = set(call.call.block.outwards())
    routes = [[*step.route(), *given.route()] for step in made or [given]]
    for step in made:
        for node in step.node.walk():
            # A budget that is worked out, or a value that is drawn by lot.
            if (isinstance(node, ir.Op) and node.operator in _ARITHMETIC) or _is_random(node):
                yield Step(node, frame=step.frame, previous=step)
    for route in routes:
        blocks = [block for step in route for block in step.node.block.outwards()]
        if any(block.kind is BlockKind.HANDLER and block not in around for block in blocks):
            continue
        for step in route:
            node = step.node
            tests = [node.key] if isinstance(node, ir.Index) and alternatives else []
            for block in node.block.outwards():
                # A branch that starts the round again handles a command, such as `/model`.
                handles = block.exits and node.scope is call.call.scope
                if block not in around and not handles:
                    tests += [arm.test for arm in block.arms]
            for test in tests:
                if test and not RECOVERY.search(test.source_text):
                    yield Step(test, frame=step.frame, previous=step)


def _is_random(node: Node) -> bool:
    return isinstance(node, ir.Call) and source_kind(node) == "random"


class _Dependence(Flow):
    most_climbs = 0
    most_steps = 300

    def __init__(self, changing: set[Node]) -> None:
        super().__init__()
        self.changing = changing
        self.found = False

    def visit(self, step: Step) -> bool:
        node = step.node
        self.found |= node in self.changing or _is_random(node)
        if isinstance(node, (ir.Op, ir.Choice)) or (
            isinstance(node, ir.Call) and not callees(node)
        ):
            self.follow_all(step, node.children(), ())
        elif isinstance(node, ir.Attr) and not (ir.name_of(node.base) == ir.THIS or step.path):
            self.follow(step, node.base, ())
        elif isinstance(node, ir.Exit):
            tests = [arm.test for block in node.block.outwards() for arm in block.arms]
            self.follow_all(step, filter(None, tests), ())
        return not self.found


def _depends_on(decision: Step, changing: set[Node]) -> bool:
    flow = _Dependence(changing)
    flow.run(decision)
    return flow.found


def _switch(call: ModelCall, setting: str, decision: Node) -> Switch:
    test = definition_of(decision)
    operands = test.operands if isinstance(test, ir.Op) and test.operator in _COMPARISONS else []
    periodic = any(isinstance(node, ir.Op) and node.operator == "%" for node in test.walk())
    counted = any(_COUNT.search(ir.name_of(node)) for each in operands for node in each.walk())
    return Switch(call, setting.rpartition("().")[2], decision, counted and not periodic)
