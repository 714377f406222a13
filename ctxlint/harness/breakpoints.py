"""Which cache markers a request has together, and whether their number is bounded."""

from collections.abc import Iterator

from msgspec import Struct

from ctxlint.code import ir
from ctxlint.code.builtins import ORDERINGS
from ctxlint.code.flow import Step
from ctxlint.code.ir import Block, BlockKind, Node, Write, name_of
from ctxlint.code.ir_questions import loops_around
from ctxlint.code.meanings import CONSTRUCTORS
from ctxlint.code.values import number, values
from ctxlint.code.variables import definition_of
from ctxlint.cost.laws import MOST_MARKERS
from ctxlint.findings import Span
from ctxlint.harness.markers import MarkerSite, lifetimes, marker_sites
from ctxlint.harness.model_call import ModelCall
from ctxlint.harness.names import ANY_HISTORY_WORD
from ctxlint.harness.origins import outlives
from ctxlint.harness.requests import model_calls
from ctxlint.harness.routes import head_span
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import memo
from ctxlint.project.source import SourceFile

_MANY = lazy_pattern(rf"(?i)(?:tools|tool_?(?:def|schema|spec)\w*|{ANY_HISTORY_WORD})$")
_FEW = lazy_pattern(r"(?i)sys|last|recent|final|tail|cache|mark")
_SELECTING = ORDERINGS | {"%"}


class Marker(Struct, frozen=True):
    step: Step  # at its value
    part: str  # tools, system or messages; empty for the one on the whole request
    conditions: frozenset[Block | Node]  # the branches and choices that it depends on

    @property
    def span(self) -> Span:
        node = self.step.node
        return head_span(node.parent or node)

    @property
    def lifetime(self) -> str | None:
        """Its `ttl`, if the code leaves no doubt."""
        found = lifetimes(self.step.node)
        return (found[0] or "5m") if len(found) == 1 and found != ["?"] else None


@memo
def marked_calls(file: SourceFile) -> list[tuple[ModelCall, list[Marker]]]:
    """Return the calls of a file that writes markers, each with its markers in cache order."""
    found = []
    for call in model_calls(file) if marker_sites(file) else ():
        markers = []
        for place in call.form.markers:
            part = place.partition(".*")[0].rpartition(".")[2] if "*" in place else ""
            steps = sorted(call.given([place]), key=_position)
            markers += [Marker(step, part, frozenset(_conditions(step, call))) for step in steps]
        if markers:
            found.append((call, markers))
    return found


def _position(step: Step) -> list[int]:
    return [each.node.start for each in step.route()][::-1]


def _conditions(marker: Step, call: ModelCall) -> Iterator[Block | Node]:
    around = set(call.call.block.outwards())
    inner = marker.node
    for step in marker.route():
        node = step.node
        for block in node.block.outwards():
            if block.kind in (BlockKind.BRANCH, BlockKind.HANDLER) and block not in around:
                yield block
        alternatives = isinstance(node, ir.Exit) and len(node.scope.results) > 1
        if alternatives or isinstance(node, (ir.Slice, ir.Index)):
            yield node
        elif isinstance(node, ir.Choice):
            yield inner
        inner = node


def together(markers: list[Marker]) -> list[Marker]:
    """Return the most markers that are certain to be sent whenever one of them is."""
    groups = ([m for m in markers if m.conditions <= each.conditions] for each in markers)
    return max(groups, key=len)


def is_left_behind(marker: Marker, call: ModelCall) -> bool:
    """Say whether a marker is written into the kept history before each request."""
    if marker.part != "messages" or any(map(_is_rationed, marker.conditions)):
        return False
    loops = list(loops_around(call.call))
    for step in marker.step.route():
        write = step.node
        if isinstance(write, ir.Binding) and (
            write.write is not Write.ASSIGN or "-1" in write.path
        ):
            if write.name == ir.THIS and write.scope.name not in CONSTRUCTORS:
                return True
            if any(outlives(write, loop) and not _is_short(loop) for loop in loops):
                return True
    return False


def _is_rationed(condition: Block | Node) -> bool:
    """Say whether a condition may keep a count, or pick out a few steps."""
    if not isinstance(condition, Block):
        return True
    tests = [node for arm in condition.arms if arm.test for node in arm.test.walk()]
    return not tests or any(
        (isinstance(node, ir.Op) and node.operator in _SELECTING)
        or (isinstance(node, ir.Const) and type(node.value) is int)
        or _FEW.search(name_of(node))
        for node in tests
    )


def _is_short(loop: Block) -> bool:
    bound = loop.source.args[-1] if isinstance(loop.source, ir.Call) and loop.source.args else None
    rounds = number(bound) if bound else None
    return rounds is not None and rounds <= MOST_MARKERS


def marked_throughout(site: MarkerSite) -> Node | None:
    """Return the list of tools or messages of which a site marks every element."""
    source, scope = None, site.written.scope
    for block in site.written.block.outwards():
        if block.kind is BlockKind.LOOP:
            source = block.source if _runs_to_its_end(block) else None
            break
        if block.kind is BlockKind.BRANCH and not _picks_a_role(block):
            return None
    else:
        call = scope.definition.parent if scope.definition else None
        whole = len(scope.facts.exits) <= 1 if scope.definition else False
        if whole and isinstance(call, ir.Call) and call.name in ("map", "forEach"):
            source = call.receiver
    if isinstance(source, ir.Choice) and source.test is None:
        source = source.options[0]  # `tools or []`
    if source is None or not _MANY.search(name_of(source)) or _FEW.search(name_of(source)):
        return None
    if isinstance(site.written.value, ir.Choice) or isinstance(definition_of(source), ir.Slice):
        return None
    made = [step.node for step in values(source)]
    listed = all(
        isinstance(node, ir.Items) and 0 < len(node.items) <= MOST_MARKERS for node in made
    )
    return None if made and listed and "tool" in name_of(source).lower() else source


def _runs_to_its_end(loop: Block) -> bool:
    scope, source = loop.scope, loop.source
    facts = scope.facts_at(loop.start)
    if source is None or any(loop.holds(exit.start) for exit in facts.exits):
        return False
    # In a comprehension, what follows the source is a filter.
    is_comprehension = not scope.file.data.startswith((b"for", b"async"), loop.start)
    return not (is_comprehension and scope.file.data[source.end : loop.end - 1].strip())


def _picks_a_role(branch: Block) -> bool:
    test = branch.test
    if not isinstance(test, ir.Op) or test.operator != "==":
        return False
    return name_of(test.operands[0]) == "role" and ir.text_of(test.operands[1]) == "user"
