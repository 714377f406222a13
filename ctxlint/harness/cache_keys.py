"""The cache and routing keys that are new on every request."""

from collections.abc import Iterator

from msgspec import Struct

from ctxlint.code import ir
from ctxlint.code.calls import callees
from ctxlint.code.flow import Flow, Step
from ctxlint.code.ir import Node, name_of
from ctxlint.code.ir_questions import loop_around
from ctxlint.code.values import number
from ctxlint.code.variables import home
from ctxlint.findings import Confidence
from ctxlint.harness.arguments import spellings
from ctxlint.harness.clocks import keeps_only_date
from ctxlint.harness.libraries import libraries
from ctxlint.harness.matching import holds, mentions_at, occurrences
from ctxlint.harness.names import MESSAGE_LIST_WORDS
from ctxlint.harness.origins import outlives
from ctxlint.harness.requests import model_calls
from ctxlint.harness.sinks import Cadence, Sink
from ctxlint.harness.sources import source_kind
from ctxlint.harness.volatility import Volatile, volatile_values
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project, memo
from ctxlint.project.source import Kind, SourceFile

_HASHING = lazy_pattern(r"(?i)hash|^sha\d|^md5$|^blake2|^crc32$|^update$|^uuid5$|^xxh")
_ANY_LIST = "|".join(sorted(MESSAGE_LIST_WORDS))
_HISTORY = lazy_pattern(f"(?i)_?(?:(?:chat|api|all)_?)?(?:{_ANY_LIST})|input_?items")
_HISTORY_OPTIONS = ("input", "messages")


class ChangingKey(Struct, frozen=True):
    written: ir.Field | ir.Binding
    noun: str  # what it is made from
    origin: Node
    confidence: Confidence


@memo
def _key_names(project: Project, kind: Kind) -> list[str]:
    names = (name for library in libraries(project) for name in library.cache_keys)
    return list(dict.fromkeys(spelt for name in names for spelt in spellings(name, kind)))


def changing_keys(file: SourceFile) -> Iterator[ChangingKey]:
    for name in _key_names(file.project, file.kind):
        for node in mentions_at(file, name, occurrences(file, name)) if holds(file, name) else ():
            is_option = isinstance(node, ir.Field) or (isinstance(node, ir.Binding) and node.path)
            if is_option and isinstance(node, (ir.Field, ir.Binding)):
                yield from _changes(node)[:1]


class _Ingredients(Flow):
    """Finds the history, clocks and random values among the things that a key is made from."""

    most_climbs = 0
    most_steps = 300
    through_unknown = True

    def __init__(self, key: Node) -> None:
        super().__init__()
        self.key = key
        self.histories: list[Step] = []
        self.drawn: list[Step] = []
        self.rounds: list[Step] = []  # variables of loops over a range

    def visit(self, step: Step) -> bool:
        node = step.node
        if keeps_only_date(step):
            return False
        if isinstance(node, ir.Call) and source_kind(node) in ("clock", "random"):
            self.drawn.append(step)
            return False
        if isinstance(node, ir.Slice) and not isinstance(node.base, (ir.Call, ir.Concat)):
            opening = node.high is not None and (number(node.high, step.frame) or 0) > 0
            return not (opening and _HISTORY.fullmatch(name_of(node.base)))
        if isinstance(node, ir.Call) and not callees(node):
            if _HASHING.search(node.name) or node.name == "len":
                self.follow_all(step, [*node.args, *filter(None, [node.receiver])], ())
                return False
            return node.name not in ("filter", "find", "next")
        if isinstance(node, ir.Index) and node.key is None and name_of(node.base) == "range":
            self.rounds.append(step)
        is_read = isinstance(node, (ir.Name, ir.Attr)) and step.path[:1] in ((), ("-1",))
        if is_read and node.scope is self.key.scope and _HISTORY.fullmatch(name_of(node)):
            self.histories.append(step)
            return False
        return True


def _changes(written: ir.Field | ir.Binding) -> list[ChangingKey]:
    flow = _Ingredients(written)
    if not _is_sent_here(written):
        return []
    flow.run(Step(written.value))
    routes = [("the whole history", [*step.route()]) for step in flow.histories]
    routes += [("the step number", [*s.route()]) for s in flow.rounds if _counts_requests(s.node)]
    for step in flow.drawn:
        route = [*step.route()]
        routes += [(value.noun, route) for value in _volatile(step.node) if _is_fresh(route)]
    counters = (value for value in _volatile(written.value) if value.kind == "counter")
    routes += [(value.noun, [*value.step.route()]) for value in counters]
    found = [
        ChangingKey(written, noun, route[0].node, _confidence(route)) for noun, route in routes
    ]
    return sorted(found, key=lambda key: -key.confidence.rank)


def _counts_requests(element: Node) -> bool:
    """Say whether each round of a loop is one more request of the same conversation."""
    writes = (step.node for call in model_calls(element.file) for step in call.history.additions)
    return any(isinstance(w, ir.Binding) and outlives(w, element.block) for w in writes)


def _volatile(node: Node) -> list[Volatile]:
    values = volatile_values(Sink("system", node, Cadence.REQUEST))
    return [value for value in values if value.cadence is Cadence.REQUEST]


def _is_fresh(route: list[Step]) -> bool:
    """Say whether a value is computed again each time that the key is."""
    key = route[-1].node
    loop = loop_around(key)
    for node in (step.node for step in route):
        if isinstance(node, ir.Binding) and (node.name == ir.THIS or home(node) is not node.scope):
            return False
        if isinstance(node, ir.Exit) and any("cache" in name_of(d) for d in node.scope.decorators):
            return False
        if node.scope is not key.scope and node.scope in key.scope.outwards():
            return False
        if loop and node.scope is key.scope and not loop.holds(node.start):
            return False
    return True


def _is_sent_here(written: Node) -> bool:
    """Tell the key of one request from one in the settings of a whole conversation."""
    scope = written.scope
    facts = scope.facts_at(written.start)
    for call in model_calls(written.file):
        if call.call.scope is scope:
            loop = loop_around(call.call)
            repeated = loop and call.history.accumulates and not loop.holds(written.start)
            return call.form.does != "setup" and not repeated
    if "-" in name_of(written):
        return False  # any service may take a header of this name
    options = (node for name in _HISTORY_OPTIONS for node in facts.mentions.get(name, ()))
    return any(isinstance(node, ir.Field) for node in options)


def _confidence(route: list[Step]) -> Confidence:
    """A value that stands in only where no key is given may never be used."""
    key = route[-1].node
    for node in (step.node for step in route):
        optional = node.block.arms and not (node.scope is key.scope and node.block.holds(key.start))
        if optional or isinstance(node, ir.Choice):
            return Confidence.LOW
    return Confidence.HIGH
