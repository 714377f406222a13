"""The clocks, ids, counters and live state that reach a prefix, and how often each changes."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from ctxlint.code import ir
from ctxlint.code.calls import callees
from ctxlint.code.flow import Flow, Step
from ctxlint.code.ir import THIS, Node, Write, name_of
from ctxlint.code.meanings import CONSTRUCTORS
from ctxlint.code.modules import defined_scope
from ctxlint.code.scopes import ScopeKind
from ctxlint.code.variables import home
from ctxlint.findings import Confidence
from ctxlint.harness.clocks import keeps_only_date
from ctxlint.harness.prefixes import usage
from ctxlint.harness.routes import run_reporting
from ctxlint.harness.sinks import Cadence, Sink
from ctxlint.harness.sources import source_kind
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import memo

VolatileKind = Literal["clock", "id", "counter", "state"]

_TIME_PARTS = ("hour", "minute", "second", "microsecond", "hex", "int", "tm_hour", "tm_min")
_METADATA = lazy_pattern(r"(?i)id$|^timestamp$|_?at$|^meta|^ts$|^time$")
_CACHING = ("cache", "lru_cache", "cached_property", "cached", "memoize")
_TODOS = lazy_pattern(r"(?i)_?(?:todos|todo_?(?:list|items))|(?:get|render|format)\w*todo\w*")
_TOKEN_COUNT = lazy_pattern(
    r"(?i)(?!.*(?:max|limit|threshold|window))_?(?:\w*context_?(?:size|usage)"
    r"|tokens_?(?:used|remaining|left)|(?:used|remaining|total)_?(?:tokens|cost))"
)
_RECALL = lazy_pattern(
    r"(?i)(?:\w*(?:memor|mem0|store|rag|vector|retriever|knowledge)\w*\.a?(?:search|recall|retrieve|query)"
    r"|\w*\.?_?(?:(?:search|recall|retrieve|get_?relevant)_?(?:relevant_?)?(?:memor|history|context)"
    r"|(?:get|list|fetch)_?(?:recent|latest)?_?events))\w*"
)


class Volatile(Struct, frozen=True):
    kind: VolatileKind
    noun: str  # "the clock", "the to-do list"
    step: Step  # at the read; its route ends at the sink
    cadence: Cadence
    confidence: Confidence


class Content(Struct, frozen=True):
    """What a sink's value is made of."""

    volatile: list[Volatile]
    literals: list[ir.Const]
    one_shot: bool


class PrefixFlow(Flow):
    """A flow from a sink. A function that is given as a prompt is asked for its result."""

    def visit(self, step: Step) -> bool:
        scope = defined_scope(step.node)
        if scope and scope.kind is ScopeKind.FUNCTION and _stands_for_prompt(step):
            self.follow_all(step, scope.results, step.path)
        return True


def _stands_for_prompt(step: Step) -> bool:
    """Tell a prompt callback from a tool's handler, which is a field of the tool."""
    return not any(isinstance(each.node, (ir.Record, ir.Concat)) for each in step.route())


class _Volatility(PrefixFlow):
    """The mark says that the value has been put into text."""

    def __init__(self) -> None:
        super().__init__()
        self.found: dict[Node, tuple[VolatileKind, str, Step]] = {}
        self.literals: dict[ir.Const, None] = {}

    def visit(self, step: Step) -> bool:
        node = step.node
        if isinstance(node, ir.Const):
            if isinstance(node.value, str) and not step.path:
                self.literals[node] = None
            return False
        if isinstance(node, ir.Field) and not step.mark and not step.path:
            return not _METADATA.search(node.name or "")
        if keeps_only_date(step):
            return False
        if described := _described(step):
            at = step.previous if isinstance(node, ir.Binding) and step.previous else step
            at = at.previous if name_of(at.node) == THIS and at.previous else at
            self.found.setdefault(at.node, (*described, at))
            return False
        if isinstance(node, ir.Concat) or name_of(node) in (
            "dumps",
            "stringify",
            "format",
            "render",
        ):
            step.mark = True
        return super().visit(step)


def _described(step: Step) -> tuple[VolatileKind, str] | None:
    node, name = step.node, name_of(step.node)
    if isinstance(node, ir.Call):
        return _described_call(step, node)
    if isinstance(node, ir.Attr) and _TODOS.fullmatch(name):
        return "state", "the to-do list"
    if isinstance(node, (ir.Attr, ir.Name)) and not step.path and _TOKEN_COUNT.fullmatch(name):
        return "counter", "a count of tokens"
    if isinstance(node, ir.Binding) and node.write is Write.EXTEND and not step.path:
        root = step.root.node
        counts = isinstance(node.value, ir.Const) and node.value.value == 1
        around = any(
            b.kind is ir.BlockKind.LOOP and b.holds(root.start) for b in node.block.outwards()
        )
        if (
            counts
            and (len(node.path) == (node.name == THIS))
            and (node.path or (around and node.scope is root.scope))
        ):
            return "counter", f"the counter `{name}`"
    return None


def _described_call(step: Step, call: ir.Call) -> tuple[VolatileKind, str] | None:
    kind = source_kind(call)
    whole = not step.path or step.path[0] in _TIME_PARTS
    if kind == "clock" and whole:
        # `new Date(stamp)` and `strftime(layout, stamp)` convert a time that they are given.
        given = len(call.args) - (call.name == "strftime")
        if not given or call.name in ("now", "utcnow"):
            return "clock", "the clock"
    if kind == "random" and whole:
        return "id", "a random value"
    if kind in ("process", "command-output"):
        text = call.source_text[:120]
        return ("state", "the git status") if "git" in text and "status" in text else None
    if _TODOS.fullmatch(call.name) and not callees(call):
        return "state", "the to-do list"
    if call.args and _RECALL.fullmatch(f"{name_of(call.receiver)}.{call.name}"):
        return "state", "what is looked up for this turn"
    return None


def _limits(step: Step) -> Iterator[Cadence]:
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
        elif isinstance(node, ir.Binding) and _is_kept(node):
            if node.scope.name in CONSTRUCTORS or _fills_gap(node):
                yield Cadence.SESSION


def _is_default(origin: Step, param: Step) -> bool:
    """Python evaluates a default argument once."""
    default = param.node.default if isinstance(param.node, ir.Param) else None
    is_python = param.node.file.path.endswith(".py")
    return is_python and any(each.node is default for each in origin.route())


def _is_kept(binding: ir.Binding) -> bool:
    """Tell whether a write outlives the call that makes it."""
    return binding.name == THIS or home(binding) is not binding.scope


def _fills_gap(binding: ir.Binding) -> bool:
    """Recognise `if not self.prompt: self.prompt = ...`."""
    name = name_of(binding)
    return any(
        name_of(node) == name
        for block in binding.block.outwards()
        if block.test
        for node in block.test.walk()
    )


def _confidence(kind: VolatileKind, step: Step, sink: Sink) -> Confidence:
    stored = [e.node for e in step.route() if isinstance(e.node, ir.Binding) and _is_kept(e.node)]
    # A time or id that is kept with a record describes the record, and does not change again.
    if kind in ("clock", "id") and any(b.write is Write.INSERT for b in stored):
        return Confidence.LOW
    return sink.confidence if kind in ("clock", "id") and not stored else Confidence.MEDIUM


@memo
def _content(node: Node, sink: Sink) -> Content:
    flow = _Volatility()
    run_reporting(flow, Step(node))
    cadence, one_shot = usage(sink) if flow.found else (Cadence.TURN, False)
    found = [
        Volatile(kind, noun, step, min([cadence, *_limits(step)]), _confidence(kind, step, sink))
        for kind, noun, step in flow.found.values()
    ]
    # State that is read once is as good as a constant.
    changing = [v for v in found if v.kind in ("clock", "id") or v.cadence >= Cadence.TURN]
    return Content(changing, list(flow.literals), one_shot)


def content_of(sink: Sink) -> Content:
    return _content(sink.node, sink)


def volatile_values(sink: Sink) -> list[Volatile]:
    return content_of(sink).volatile
