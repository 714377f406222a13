"""What stands ahead of a cache marker: content that changes, is used once, or is too short."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from ctxlint.code import ir
from ctxlint.code.flow import Step
from ctxlint.code.ir import Node
from ctxlint.code.ir_questions import loop_around
from ctxlint.code.values import values
from ctxlint.code.variables import definition_of, home, writes
from ctxlint.findings import Confidence, Span
from ctxlint.harness.arguments import parts, satisfying
from ctxlint.harness.breakpoints import Marker, marked_calls
from ctxlint.harness.markers import MarkerSite, excludes, marker_sites
from ctxlint.harness.model_call import ModelCall
from ctxlint.harness.origins import origins
from ctxlint.harness.prefixes import prefixes
from ctxlint.harness.requests import call_sinks, model_calls
from ctxlint.harness.sinks import Cadence, Sink
from ctxlint.harness.volatility import Volatile, content_of, volatile_values
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project, memo
from ctxlint.project.source import CODE, SourceFile

_CUTTING = ("split", "partition", "rpartition", "rsplit")
_CLOCK_WORDS = (b"now", b"toISOString", b"toLocaleString")
_PROMPT_BUILDER = lazy_pattern(rb"(?:def|function) \w*[Ss]ystem_?(?:[Pp]rompt|[Mm]essage)")
_SUBAGENT = lazy_pattern(r"(?i)sub_?agent")
_TIDYING = ("dedent", "strip", "trim", "cleandoc")


class Unstable(Struct, frozen=True):
    """A marker with no stable one before it, and a value that changes ahead of it."""

    span: Span
    value: Volatile
    confidence: Confidence
    after_history: bool = False


def unstable_markers(file: SourceFile) -> Iterator[Unstable]:
    sites = marker_sites(file)
    on_system = [site for site in sites if _part_of(site) == "system"]
    for site in on_system if not any(_part_of(site) == "tools" for site in sites) else ():
        if not any(_precedes(other, site) for other in on_system):
            yield from _unstable_system(site)
    for call, markers in marked_calls(file):
        if found := unstable_tail(call):
            tail, value = found
            if all(not m.part or tail.start <= m.step.node.start < tail.end for m in markers):
                yield Unstable(markers[0].span, value, value.confidence, after_history=True)


def _part_of(site: MarkerSite) -> str:
    """Say what a site marks: by the call that sends it, or else by the names around it."""
    for _, markers in marked_calls(site.written.file):
        for marker in markers:
            if marker.step.node is site.written.value:
                return marker.part
    return "system" if site.is_on_system else "tools" if site.is_on_tools else ""


def _precedes(first: MarkerSite, second: MarkerSite) -> bool:
    one, other = first.written, second.written
    return one.scope is other.scope and one.start < other.start and not excludes(one, other)


def _unstable_system(site: MarkerSite) -> Iterator[Unstable]:
    blocks = site.siblings
    ahead = [*blocks[: blocks.index(site.block)], *filter(None, [site.content])]
    for node in ahead:
        sink = _system_sink(node)
        if sink.cadence is None and _SUBAGENT.search(node.scope.named.name):
            return  # its prompt is built once, for its one task
        for value in volatile_values(sink):
            if value.cadence >= Cadence.TURN and not any(map(_is_cut, value.step.route())):
                # With no call in sight, how often the prompt is built is a guess.
                guessed = sink.cadence is None and value.confidence is Confidence.HIGH
                yield Unstable(site.span, value, Confidence.MEDIUM if guessed else value.confidence)
                return
    # A provider class gets the whole system prompt through an interface that flow cannot cross.
    is_example = "examples" in site.written.file.path.split("/")  # the project's prompt is not its
    if (
        site.content
        and isinstance(site.block.parent, ir.Items)
        and len(blocks) == 1
        and not is_example
    ):
        made = origins([Step(site.content)])
        whole = made.parameters and not any(call.name in _CUTTING for call in made.calls)
        if whole and not any(map(_is_sentence, origins([Step(site.content)], climbs=2).texts)):
            for value in _clocks_in_prompts(site.written.project)[:1]:
                yield Unstable(site.span, value, Confidence.MEDIUM)


def _is_sentence(text: str) -> bool:
    return len(text.split()) > 2


def _system_sink(node: Node) -> Sink:
    """Take the cadence from the call that sends a block, where the file has that."""
    for call in model_calls(node.file):
        for sink in call_sinks(call):
            sent = definition_of(sink.node)
            blocks = [sent, *map(definition_of, sent.children())]
            if any(b.file is node.file and b.start <= node.start < b.end for b in blocks):
                return Sink("system", node, sink.cadence)
    return Sink("system", node)


def _is_cut(step: Step) -> bool:
    """A prompt that is cut in two may have its changing part in the other half."""
    cuts = isinstance(step.node, ir.Slice) or ir.name_of(step.node) in _CUTTING
    return cuts and not any(isinstance(each.node, ir.Concat) for each in step.route())


def _changing_prompts(files: Iterable[SourceFile]) -> list[Volatile]:
    """Return the values that change a conversation's system prompt in any of some files."""
    return [
        value
        for file in files
        for sink in prefixes(file)
        if sink.part == "system" and not content_of(sink).one_shot
        for value in volatile_values(sink)
        if value.cadence >= Cadence.TURN and value.confidence is not Confidence.LOW
    ]


@memo
def _clocks_in_prompts(project: Project) -> list[Volatile]:
    """Look only where a clock is read beside a prompt, so that few edits affect the answer."""
    timed = (file for word in _CLOCK_WORDS for file in project.containing(word, CODE))
    files = [file for file in dict.fromkeys(timed) if _PROMPT_BUILDER.search(file.data)]
    return [value for value in _changing_prompts(files) if value.kind == "clock"]


def has_volatile_prefix(call: ModelCall) -> bool:
    """Say whether something that keeps changing may come before the end of a request."""
    own = (value for sink in call_sinks(call) for value in volatile_values(sink))
    if unstable_tail(call) or any(value.cadence >= Cadence.TURN for value in own):
        return True
    handed_in = call.history.parameters or origins(call.system).parameters
    files = filter(None, map(call.project.get, call.project.paths()))
    return bool(handed_in and _changing_prompts(file for file in files if file.kind in CODE))


def unstable_tail(call: ModelCall) -> tuple[Node, Volatile] | None:
    """Find a changing message that is sent after the history and is not kept in it."""
    for step in call.messages:
        sent = definition_of(step.node)
        joined = isinstance(sent, ir.Concat) and not sent.interpolated
        last = sent.children()[-1] if joined else sent
        if not isinstance(last, ir.Items) or not last.items or _is_kept(step.node):
            continue
        item = last.items[-1]
        tail = definition_of(item)
        if isinstance(item, ir.Name) and _is_read_again(item):
            continue
        follows = joined or any(isinstance(item, ir.Spread) for item in last.items)
        if follows and isinstance(tail, ir.Record):
            for value in volatile_values(Sink("system", tail, Cadence.REQUEST)):
                if value.cadence >= Cadence.TURN and not value.step.climbs:
                    return tail, value
    return None


def _is_read_again(read: ir.Name) -> bool:
    uses = read.scope.facts_at(read.start).mentions[read.name]
    return sum(isinstance(use, ir.Name) for use in uses) > 1


def _is_kept(given: Node) -> bool:
    """Say whether a list that has a name goes on to become the history."""
    if not isinstance(given, ir.Name):
        return False
    scope = home(given)
    returned = any(ir.name_of(n) == given.name for e in given.scope.results for n in e.walk())
    return returned or scope is None or len(writes(scope, given.name)) > 1


def short_prefix(call: ModelCall, markers: list[Marker]) -> int | None:
    """Return the bytes of a system prompt that is all literal text and all that is marked."""
    if call.tools or call.has_unseen_options or any(m.part != "system" for m in markers):
        return None
    if not all(_part_of(site) == "system" for site in marker_sites(call.call.file)):
        return None
    if any(isinstance(s.node, ir.Param) for m in markers for s in m.step.route()):
        return None
    lists = origins(call.system)
    blocks = [item for step in lists.lists for item in step.node.children()]
    if lists.additions or lists.parameters or lists.is_open or len(lists.lists) != 1:
        return None
    marked = {step.node for marker in markers for step in marker.step.route()}
    while blocks and blocks[-1] not in marked:
        blocks.pop()
    texts = parts([Step(block, frame=lists.lists[0].frame) for block in blocks], ("text",))
    sizes = [_literal_size(text) for text in texts]
    known = [size for size in sizes if size is not None]
    return sum(known) if known and len(known) == len(sizes) else None


def _literal_size(step: Step, depth: int = 5) -> int | None:
    made = origins([step])
    if made.parameters or made.is_open or not depth:
        return None
    total = None
    for each in values(step.node, (), step.frame):
        node = each.node
        if (text := ir.text_of(node)) is not None:
            sizes: list[int | None] = [len(text.encode())]
        elif isinstance(node, ir.Concat):
            sizes = [_literal_size(Step(part, frame=each.frame), depth - 1) for part in node.parts]
        elif isinstance(node, ir.Call) and node.name in _TIDYING:
            text_node = node.args[0] if node.args else node.receiver or node
            sizes = [_literal_size(Step(text_node, frame=each.frame), depth - 1)]
        else:
            return None
        if None in sizes:
            return None
        total = (total or 0) + sum(filter(None, sizes))
    return total


def used_once(call: ModelCall, markers: list[Marker]) -> Marker | None:
    """Find a marker that ends a lone request, on content that is new each time."""
    history, marker = call.history, markers[-1]
    if not call.is_one_shot or history.additions or len(history.lists) != 1:
        return None
    sent = history.lists[0].node
    alone = sum(each.call.scope is call.call.scope for each in model_calls(sent.file)) == 1
    warms = satisfying(call.call, "max_tokens=0")
    if not alone or warms or len(sent.children()) != 1 or _is_kept(call.messages[0].node):
        return None
    message = definition_of(sent.children()[0])
    content = message.get("content") if isinstance(message, ir.Record) else None
    blocks = definition_of(content).children() if content else ()
    listed = content and isinstance(definition_of(content), ir.Items) and blocks
    last = definition_of(blocks[-1]) if listed else content
    if last is None or (marker.part and last not in (s.node for s in marker.step.route())):
        return None
    loop = loop_around(call.call)
    for node in last.walk():
        made = definition_of(node) if isinstance(node, ir.Name) else None
        if loop and made and made.scope is loop.scope and loop.holds(made.start):
            return marker
        if not loop and made and origins([Step(node)]).parameters:
            return marker
    return None
