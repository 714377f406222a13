"""The clocks, ids, counters and live state that reach a prefix, and how often each changes."""

from itertools import takewhile
from typing import NamedTuple, cast

from msgspec import Struct
from msgspec.structs import replace

from ctxlint.code import ir
from ctxlint.code.builtins import SERIALISERS
from ctxlint.code.calls import callees
from ctxlint.code.flow import Step
from ctxlint.code.ir import THIS, Node, Write, name_of
from ctxlint.code.ir_questions import (
    expanded,
    facts_of,
    in_loop,
    inside,
    words_of,
)
from ctxlint.code.modules import defined_scope
from ctxlint.code.scopes import Scope
from ctxlint.code.stale import is_out_of_use
from ctxlint.code.unwired import is_in_unused_class
from ctxlint.findings import Confidence, Span
from ctxlint.harness.changing_values import (
    GIT_STATE,
    LOOKED_UP,
    SNAPSHOTS,
    VolatileKind,
    described,
    git_state,
)
from ctxlint.harness.clocks import keeps_only_date, prints_only_date
from ctxlint.harness.contributors import section_makers
from ctxlint.harness.given import is_opt_in, is_sent_as_message
from ctxlint.harness.keeping import limits, stores_on
from ctxlint.harness.names import is_history
from ctxlint.harness.places import (
    is_formatted,
    outermost_call,
    printing_read,
    reading_call,
    section_call,
)
from ctxlint.harness.prefix_flow import PrefixFlow
from ctxlint.harness.prefixes import usage
from ctxlint.harness.renderings import is_rendering, slots_for
from ctxlint.harness.routes import run_reporting
from ctxlint.harness.sinks import Cadence, Sink
from ctxlint.harness.sources import source_kind
from ctxlint.patterns import name_pattern
from ctxlint.project.project import memo
from ctxlint.scanning import contains

_METADATA = name_pattern(r"(?i)id$|^timestamp$|_?at$|^meta|^ts$|^time$")
# A function that is out of sight, and whose name says that it puts its arguments into words.
_WORDS_DATA = name_pattern(r"_?(?:assemble|compose|build|render_|format_|(?:render|format)[A-Z])")
_NOW = name_pattern(r"(?i)now|current_?(?:date_?)?time")
# Of the parts that a builder returns together, these go after the history.
_LATE_PART = name_pattern(r"(?i)^(?:dynamic|volatile|user)|suffix$|tail$")
_TEXT_MAKERS = SERIALISERS | {"join", "replace", "format", "render"}
# A time that travels further as data is mostly part of a record or of a calculation.
_MOST_SCOPES_AS_DATA = 2
_MOST_HOPS_OF_A_COUNT = 3  # further off, it is mostly part of a result or of an event
_MOST_HOPS_OF_A_STORED_STATE = 4
_MOST_CHANGING = 500  # judging each walks its route, and a generated prompt has thousands
_PLACES = {
    "clock": reading_call,
    "id": reading_call,
    "counter": printing_read,
    "state": section_call,
}
_TRAILED = (ir.Const, ir.Binding, ir.Call, ir.Attr, ir.Slice)


class Volatile(Struct, frozen=True):
    kind: VolatileKind
    noun: str  # "the clock", "the to-do list"
    step: Step  # at the read; its route ends at the sink
    cadence: Cadence
    confidence: Confidence
    reads: tuple[Step, ...] = ()  # of a variable that holds it, each on its way to the sink
    printed_at: Span | None = None  # in a template
    added_at: Step | None = None  # the call that adds its section to the prompt


class Content(Struct, frozen=True):
    """What a sink's value is made of."""

    volatile: list[Volatile]
    literals: list[ir.Const]
    one_shot: bool
    trail: list[Step]  # the texts, writes and calls on the way, nearest first


_Found = tuple[VolatileKind, str, Step]


class _Mark(NamedTuple):
    in_text: bool = False
    rendering: Step | None = None  # the nearest call that fills in a template
    variable: str = ""  # under which it is given the value


class _Volatility(PrefixFlow):
    def __init__(self) -> None:
        super().__init__()
        self.found: list[_Found] = []
        self.literals: dict[ir.Const, None] = {}
        self.reads: list[Step] = []
        self.trail: list[Step] = []
        self.summed: list[Step] = []  # reads of the git status whose value may not arrive

    def visit(self, step: Step) -> bool:
        node, mark = step.node, cast(_Mark, step.mark)
        if isinstance(node, _TRAILED):
            self.trail.append(step)
        if isinstance(node, ir.Const):
            if isinstance(node.value, str) and not step.path:
                self.literals[node] = None
            return False
        if isinstance(node, (ir.Field, ir.Binding)):
            key = name_of(node) if isinstance(node, ir.Field) or node.path else ""
            if mark.rendering and not mark.variable:
                step.mark = mark._replace(variable=key)
            if isinstance(node, ir.Field):
                is_metadata = not mark.in_text and not step.path and _METADATA.search(key)
                is_late = not step.path and _LATE_PART.search(key) and _is_returned(node)
                return not (is_metadata or is_late) and super().visit(step)
        elif keeps_only_date(step):
            return False
        if isinstance(node, ir.Name):
            self.reads.append(step)
        if what := described(step, mark.in_text):
            at = step.previous if isinstance(node, ir.Binding) and step.previous else step
            at = at.previous if name_of(at.node) == THIS and at.previous else at
            self.found.append((*what, at))
            return False
        if isinstance(node, ir.Op) and node.operator == "-" and _reads_clock(node.operands[0]):
            self.follow(step, node.operands[0], step.path)  # the start stays as it is
            return False
        if isinstance(node, ir.Exit) and not step.path and _may_tell_of_git(node):
            self._summarised_git(step)
        if isinstance(node, ir.Call) and _fills_a_template(node):
            self.follow_all(step, node.children()[:1] if not node.receiver else [node.receiver], ())
            step.mark = _Mark(True, step)
            self.follow_all(step, node.children()[1:], ())
            return False
        if not mark.in_text and _makes_text(node):
            step.mark = mark._replace(in_text=True)
        if isinstance(node, ir.Call) and not step.path and _WORDS_DATA.match(node.name):
            self.follow_all(step, () if callees(node) else node.args, ())
        if isinstance(node, ir.Call) and (factory := node.option("default_factory")):
            maker = defined_scope(factory)
            self.follow_all(step, maker.results if maker else (), step.path)
        return super().visit(step)

    def _summarised_git(self, result: Step) -> None:
        """A function that asks for the git status tells of it, if only by a count or a word."""
        for call in facts_of(result.node).calls:
            if git_state(call) == GIT_STATE[0] or words_of(call) >= {"git", "status"}:
                self.summed.append(Step(call, (), result.frame, result.mark, result))


@memo
def _may_tell_of_git(result: ir.Exit) -> bool:
    """Tell a report from a label, such as a version."""
    if not _speaks_of_git(result.scope):
        return False
    worded = (text for text in facts_of(result).sentences if isinstance(text.parent, ir.Concat))
    return any(" " in (ir.text_of(part) or "") for part in (*expanded(result, 2), *worded))


def _reads_clock(node: Node) -> bool:
    return isinstance(node, ir.Call) and source_kind(node) == "clock"


def _fills_a_template(call: ir.Call) -> bool:
    return is_rendering(call) and not (callees(call) or section_makers(call))


def _is_returned(entry: ir.Field) -> bool:
    return isinstance(entry.parent, ir.Record) and isinstance(entry.parent.parent, ir.Exit)


def _speaks_of_git(function: Scope) -> bool:
    data, start, end = function.file.data, function.start, function.end
    return contains(data, b"git", start, end) or contains(data, b"Git", start, end)


def _makes_text(node: Node) -> bool:
    return (
        isinstance(node, ir.Concat) and (node.interpolated or any(map(ir.text_of, node.parts)))
    ) or (
        isinstance(node, ir.Call)
        and node.name in _TEXT_MAKERS
        and bool(node.args or node.name != "replace")
    )


def _makes_prose(node: Node) -> bool:
    parts = node.parts if isinstance(node, ir.Concat) else ()
    return any((ir.text_of(part) or "").count(" ") > 2 for part in parts)


def is_never_run(read: Step) -> bool:
    """Tell a value that is read, or put into a prompt, by code that the program leaves out."""
    ends = (read.node, read.root.node)
    return any(is_out_of_use(node.file) or is_in_unused_class(node) for node in ends)


def _confidence(kind: VolatileKind, step: Step, sink: Sink) -> Confidence:
    if kind == "state" and (is_opt_in(step) or is_never_run(step)):
        return Confidence.LOW
    if kind == "counter" and step.hops > _MOST_HOPS_OF_A_COUNT:
        return Confidence.LOW
    stored = stores_on(step)
    if kind == "state" and stored and step.climbs and step.hops > _MOST_HOPS_OF_A_STORED_STATE:
        return Confidence.LOW
    # A time or id that is kept with a record describes the record, and does not change again.
    unworded = takewhile(lambda each: not _makes_text(each.node), step.route())
    is_printed = kind == "clock" and not stored and is_formatted(step)
    is_now = kind == "clock" and not stored and _NOW.fullmatch(_field_of(step))
    most = _MOST_SCOPES_AS_DATA + 2 * (is_printed + bool(is_now))
    if kind in ("clock", "id") and len({each.node.scope for each in unworded}) > most:
        return Confidence.LOW
    if kind == "id" and any(
        isinstance(each.node, (ir.Attr, ir.Index)) and each.node.scope is not step.node.scope
        for each in takewhile(lambda each: not _makes_prose(each.node), step.route())
    ):
        return Confidence.LOW
    of_record = kind == "id" or len(stored) > 1 or step.climbs > 1
    if kind in ("clock", "id") and any(of_record or b.write is Write.INSERT for b in stored):
        return Confidence.LOW
    return sink.confidence if kind in ("clock", "id") and not stored else Confidence.MEDIUM


def _field_of(read: Step) -> str:
    """Return the key under which a value is put, as it is or formatted."""
    holder = read.node.parent
    while isinstance(holder, (ir.Attr, ir.Call)):
        holder = holder.parent
    return name_of(holder) if isinstance(holder, ir.Field) else ""


def _reads_of(step: Step, reads: list[Step]) -> tuple[Step, ...]:
    holder = step.node.parent
    if not isinstance(holder, ir.Binding):
        return ()
    return tuple(
        r for r in reads if name_of(r.node) == holder.name and r.node.scope is holder.scope
    )


def _is_surely_repeated(sink: Sink, step: Step) -> bool:
    beside = facts_of(outermost_call(step)).mentions
    is_made_there = not step.climbs or any(map(is_history, beside))
    return (sink.cadence is not None and is_made_there) or any(
        in_loop(each.node)
        for each in step.route()
        if each.node.scope is not step.node.scope and isinstance(each.node, ir.Call)
    )


def _as_rendered(value: Volatile) -> Volatile | None:
    """A value that is handed to a template counts only if the template prints it."""
    mark = cast(_Mark, value.step.mark)
    if mark.rendering is None or not mark.variable:
        return value
    slots = slots_for(mark.rendering, mark.variable)
    if slots is None:
        named = any(name_of(node) == mark.variable for node in mark.rendering.node.walk())
        named = named or bool(_NOW.fullmatch(mark.variable))
        return replace(
            value,
            confidence=min(
                value.confidence,
                Confidence.MEDIUM if named else Confidence.LOW,
                key=lambda c: c.rank,
            ),
        )
    slot = next((slot for slot in slots if not prints_only_date(slot)), None)
    return replace(value, printed_at=slot.span) if slot else None


def _one_for_git(found: list[_Found]) -> list[_Found]:
    """The status, the log and the diff are one snapshot, which the first of them stands for."""
    asked = {noun for _, noun, _ in found}
    others = [noun for noun in GIT_STATE if noun in asked][1:]
    return [each for each in found if each[1] not in others]


def _cause(value: Volatile, place: Node) -> object:
    """One function's lookups are one section, and a read in a handler repeats the one it tried."""
    is_tried = inside(ir.BlockKind.TRY, place) or inside(ir.BlockKind.HANDLER, place)
    if is_tried or value.noun == LOOKED_UP:
        return place.scope, value.noun
    return place.span.path, place.span.line


@memo
def _content(node: Node, sink: Sink) -> Content:
    flow = _Volatility()
    if sink.part == "tools":
        flow.of_tools = True
        flow.most_hops, flow.most_climbs = 3, 0  # a description is made near its tool
    run_reporting(flow, Step(node, mark=_Mark(in_text=isinstance(node.parent, ir.Concat))))
    if all(noun != GIT_STATE[0] for _, noun, _ in flow.found):
        flow.found += [("state", GIT_STATE[0], step) for step in flow.summed[:1]]
    if flow.found and sink.cadence is None and is_sent_as_message(node):
        flow.found = []
    cadence, one_shot = usage(sink) if flow.found else (Cadence.TURN, False)
    changing: dict[object, Volatile] = {}
    if len(flow.found) > _MOST_CHANGING:
        node.project.report_problem(
            node.file.path,
            f"only {_MOST_CHANGING} changing values that reach line {node.span.line} are judged",
        )
    for kind, noun, step in _one_for_git(flow.found[:_MOST_CHANGING]):
        value = Volatile(
            kind, noun, step, min([cadence, *limits(step)]), _confidence(kind, step, sink)
        )
        # State that is read once is as good as a constant.
        changes = kind in ("clock", "id") or value.cadence >= Cadence.TURN
        if noun in SNAPSHOTS and not _is_surely_repeated(sink, step):
            value = replace(value, cadence=min(value.cadence, Cadence.SESSION))
            changes = False
        changes = changes or noun in GIT_STATE  # it differs between sessions as a clock does
        if changes and (rendered := _as_rendered(value)):
            place = _PLACES[kind](step)
            changing.setdefault(
                _cause(value, place.node),
                replace(rendered, step=place, reads=_reads_of(step, flow.reads)),
            )
    return Content(list(changing.values()), list(flow.literals), one_shot, flow.trail)


def content_of(sink: Sink) -> Content:
    return _content(sink.node, sink)


def volatile_values(sink: Sink) -> list[Volatile]:
    return content_of(sink).volatile
