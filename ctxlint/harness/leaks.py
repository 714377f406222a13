"""The outputs and results that may be large and that reach the model with no cap."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ctxlint.code import ir
from ctxlint.code.calls import callees, callers
from ctxlint.code.meanings import library_names, members
from ctxlint.code.modules import family, module_of, project_mentions
from ctxlint.code.stale import is_out_of_use
from ctxlint.code.unwired import is_in_unused_class
from ctxlint.findings import Confidence, Label, Span
from ctxlint.harness.bridges import uncut_bridges, uses_of
from ctxlint.harness.bulk import bulk_of
from ctxlint.harness.carry import Carried
from ctxlint.harness.leak_places import bypass, place_of_call, place_of_read
from ctxlint.harness.likely_caps import has_capping_worker, seems_to_cap_mcp, seems_to_cap_results
from ctxlint.harness.mcp import adapter_calls, starts_own_server
from ctxlint.harness.offers import Offer, offers
from ctxlint.harness.open_ended import is_open_ended, may_print_much
from ctxlint.harness.outputs import Payload, payloads
from ctxlint.harness.own_caps import is_cut_after_its_table, is_cut_by_its_loops
from ctxlint.harness.passthrough import passthroughs, server_cuts_results
from ctxlint.harness.promises import Promise
from ctxlint.harness.results import carried, dispatches
from ctxlint.harness.routes import head_span, hops
from ctxlint.harness.shared_caps import (
    library_caps,
    may_cut_results,
    shared_caps,
)
from ctxlint.harness.shell_tools import route_confidence
from ctxlint.harness.sources import OUTPUT_KINDS, source_kind
from ctxlint.harness.spawns import Spawn, gathers_uncut, has_cut, spawns
from ctxlint.harness.tools import tools
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project, memo
from ctxlint.project.source import SourceFile

_AS_ENTRY = lazy_pattern(rb"[:,]")


class Leak(NamedTuple):
    kind: str  # as in `Carried`
    span: Span  # where a cap belongs
    tool: str
    related: tuple[Label, ...]
    confidence: Confidence
    routes: tuple[Carried, ...] = ()  # those with no cap; none where no flow reaches the source


def _leak(file: SourceFile, leak: Leak) -> Leak:
    is_doubtful = (
        is_out_of_use(file)
        or is_out_of_use(file.project.get(leak.span.path) or file)
        or (leak.kind == "mcp" and (starts_own_server(file) or seems_to_cap_mcp(file.project)))
        or server_cuts_results(file)
        or seems_to_cap_results(file.project)
    )
    return leak._replace(confidence=Confidence.LOW) if is_doubtful else leak


def _traced(payload: Payload, route: Carried, place: ir.Node, confidence: Confidence) -> Leak:
    confidence = min(confidence, route_confidence(route), key=lambda level: level.rank)
    confidence = Confidence.LOW if is_in_unused_class(route.step.root.node) else confidence
    related = hops(route.step, "given to the model, whatever its size")
    if place.file is not route.call.file:
        related = (head_span(route.call).label("it comes from here"), *related)
    routes = tuple(each for each in payload.routes if each.cap is None)
    return _leak(
        place.file, Leak(route.kind, head_span(place), route.tool_name, related, confidence, routes)
    )


@memo
def _leaks(file: SourceFile) -> list[Leak]:
    followed = [*_followed_outputs(file), *_followed_results(file)]
    return [*followed, *_promised(file, followed), *_passed_on(file)]


def _passed_on(file: SourceFile) -> Iterator[Leak]:
    for answer, listings in passthroughs(file):
        related = tuple(span.label("this tool has no limit") for span in listings)
        yield _leak(file, Leak("service", head_span(answer), "", related, Confidence.MEDIUM))


def uncapped_outputs(file: SourceFile) -> list[Leak]:
    """Return the commands whose whole output a tool of this file returns, or that it starts."""
    return [leak for leak in _leaks(file) if leak.kind in OUTPUT_KINDS]


def uncapped_results(file: SourceFile) -> list[Leak]:
    """Return the files, pages, rows and MCP results that a tool returns whole."""
    return [leak for leak in _leaks(file) if leak.kind not in OUTPUT_KINDS]


def _promised(file: SourceFile, followed: list[Leak]) -> Iterator[Leak]:
    """Yield the tools that promise much and bound nothing, unless a flow has found the source."""
    for offer in offers(file):
        # A search may have two engines: a process, and the tool's own reading of files.
        is_search = offer.promise is Promise.MATCHES
        rivals = [leak for leak in followed if not (is_search and leak.kind in OUTPUT_KINDS)]
        if _is_reported(offer, rivals) or library_caps(file):
            continue
        if offer.branch and is_cut_by_its_loops(offer.handler):
            continue
        if any(is_cut_after_its_table(t) for t in tools(file) if t.handler is offer.handler):
            continue
        bulk = bulk_of(offer.handler, offer)
        if not bulk.reads_files and _is_reported(offer, followed):
            continue
        if bulk.content and bulk.is_uncapped and not shared_caps(file.project).in_every_loop:
            seen = head_span(bulk.content.node).label("this can be of any size")
            is_remote = offer.promise in (Promise.OUTPUT, Promise.LOG) and bulk.is_from_a_service
            is_doubtful = (
                is_remote and has_capping_worker(file.project)
            ) or _is_left_to_a_subclass(bulk.content.node)
            confidence = Confidence.LOW if is_doubtful else Confidence.MEDIUM
            leak = Leak(bulk.kind, head_span(bulk.place), offer.name, (seen,), confidence)
            if not _is_reported_from_message(offer, file):
                yield _leak(file, leak)


def _is_left_to_a_subclass(source: ir.Node) -> bool:
    """Recognise a base class's call of a method that only its users define, and may cap."""
    owner = source.scope.owner
    if not isinstance(source, ir.Call) or ir.name_of(source.receiver) != ir.THIS or not owner:
        return False
    is_a_base = owner.name.startswith(("Base", "Abstract"))
    return is_a_base and not callees(source) and not members(owner, source.name)


def _is_reported(offer: Offer, leaks: Iterable[Leak]) -> bool:
    return any(
        leak.tool == offer.name
        or any(offer.holds(step.node) for route in leak.routes for step in route.step.route())
        for leak in leaks
    )


def _is_reported_from_message(offer: Offer, file: SourceFile) -> bool:
    senders = dict.fromkeys(step.root.node.file for step in dispatches(file.project))
    others = (sender for sender in senders if sender is not file)
    return any(
        _is_reported(offer, (*_followed_outputs(other), *_followed_results(other)))
        for other in others
    )


def _followed_outputs(file: SourceFile) -> Iterator[Leak]:
    for payload in payloads(file):
        confidence = may_print_much(payload) if payload.first.is_output else None
        if confidence and (route := payload.uncapped):
            confidence = Confidence.LOW if _is_injected(route.call) else confidence
            yield _traced(payload, route, bypass(route) or place_of_call(route), confidence)
    for spawn in _untraced_outputs(file):
        chosen = head_span(spawn.route.node).label("the model chooses the command")
        related = (chosen,) if spawn.tool else ()
        yield _leak(
            file, Leak("process", head_span(spawn.call), spawn.tool, related, Confidence.MEDIUM)
        )


def _is_injected(call: ir.Call) -> bool:
    """Recognise a runner that the project supplies in a record, and whose code was not seen."""
    if source_kind(call) or callees(call) or library_names(call.callee) or not call.receiver:
        return False
    entries = project_mentions(call, call.name, family(call.file), _AS_ENTRY)
    return any(isinstance(entry, ir.Field) for entry in entries)


def _followed_results(file: SourceFile) -> Iterator[Leak]:
    for payload in payloads(file):
        if not payload.first.is_output and is_open_ended(payload) and (route := payload.uncapped):
            by_name = route.kind in ("document", "listing", "picture")
            confidence = Confidence.MEDIUM if by_name else Confidence.HIGH
            yield _traced(payload, route, place_of_read(route), confidence)
    for call in _untraced_mcp_results(file):
        yield _leak(file, Leak("mcp", head_span(call), "", (), Confidence.MEDIUM))


def _untraced_outputs(file: SourceFile) -> Iterator[Spawn]:
    """Yield the model's commands whose output no flow reaches, and that nothing seems to cut."""
    for spawn in spawns(file):
        if gathers_uncut(spawn) and not shared_caps(file.project).on_errors_too:
            traced = _traced_calls(file.project, *(scope.file for scope in spawn.scopes))
            yield from () if spawn.call in traced else [spawn]


def _untraced_mcp_results(file: SourceFile) -> Iterator[ir.Call]:
    """Yield the calls to MCP tools that no flow reaches, in a harness that cuts no result."""
    for call in uncut_bridges(file):
        files = (file, *(use.file for use in uses_of(call)))
        if call not in _traced_calls(file.project, *files):
            function = call.scope.named
            is_adapter = function.name == call.name and "text" not in call.scope.facts.mentions
            yield next(iter(callers(function)), call) if is_adapter else call
    for call in adapter_calls(file):
        if not may_cut_results(file.project) and not has_cut(module_of(file)):
            yield call


def _traced_calls(project: Project, *files: SourceFile) -> set[ir.Call]:
    """Return the sources that flows reach from some files' tools or from a tool message."""
    senders = (step.root.node.file for step in dispatches(project))
    return {
        route.call for file in dict.fromkeys((*files, *senders)) for route in carried(file, False)
    }
