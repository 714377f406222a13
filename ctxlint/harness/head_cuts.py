"""The places at which only the start of a command's output is kept for the model."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ctxlint.code.ir import Call, Node, Param, Slice, name_of, place_of
from ctxlint.code.ir_questions import slices_in
from ctxlint.code.stale import is_out_of_use
from ctxlint.code.unwired import is_in_unused_class
from ctxlint.code.variables import definition_of
from ctxlint.findings import Confidence, Label
from ctxlint.harness.bulk import bulk_of
from ctxlint.harness.caps import NO_CAP, PREVIEW, SMALLEST_BUDGET, Cap
from ctxlint.harness.late_cuts import feedback_cuts
from ctxlint.harness.lost_ends import BACKSTOP, is_head_only, is_only_reported
from ctxlint.harness.offers import offers
from ctxlint.harness.outputs import payloads, shared_head_cuts
from ctxlint.harness.promises import Promise
from ctxlint.harness.routes import head_span, hops
from ctxlint.harness.runners import runners
from ctxlint.harness.shell_tools import route_confidence
from ctxlint.harness.stream_cuts import (
    STREAMS,
    cuts_beside_a_shell,
    full_collectors,
    is_stream,
    quoted_streams,
)
from ctxlint.patterns import lazy_pattern
from ctxlint.project.source import SourceFile

_SUCCEEDED = lazy_pattern(r"\w+\.(?:status|returncode|exitCode) ===? 0")


class HeadCut(NamedTuple):
    cap: Cap
    tool: str
    related: tuple[Label, ...]
    confidence: Confidence = Confidence.HIGH

    @property
    def places(self) -> list[Node]:
        """The cut, and its twin on the command's other stream, which may have no finding."""
        cut = self.cap.node
        if not isinstance(cut, Slice) or cut.high is None or not is_stream(cut.base):
            return [cut]
        size = cut.high.source_text
        heads = (each for each in slices_in(cut.scope) if each.high and not each.low)
        alike = (each for each in heads if each.high and each.high.source_text == size)
        own = _streams_in(cut)
        twins = (each for each in alike if not is_only_reported(each) and each is not cut)
        return [cut, *(each for each in twins if _are_of_one_run(own, _streams_in(each)))]


def _streams_in(cut: Slice) -> dict[str, Node]:
    """Return the streams that a cut is made to, each with the result that it is a part of."""
    parts = (part for part in cut.base.walk() if name_of(part) in STREAMS)
    return {name_of(part): definition_of(place_of(definition_of(part))[0]) for part in parts}


def _are_of_one_run(one: dict[str, Node], other: dict[str, Node]) -> bool:
    # Buffers that callbacks fill start as literals, which do not tell their command.
    runs = {run for run in (*one.values(), *other.values()) if isinstance(run, (Call, Param))}
    return bool(other) and len(runs) <= 1


def head_cuts(file: SourceFile) -> Iterator[HeadCut]:
    """Yield those that this file's tools and messages lead to, and those that stand in it."""
    followed = list(_followed(file))
    for cut in followed:
        is_unused = is_out_of_use(cut.cap.node.file) or is_in_unused_class(cut.cap.node)
        yield cut._replace(confidence=Confidence.LOW) if is_unused else cut
    judged = {cut.cap.node.scope.named for cut in followed}
    for cap in (*_in_runners(file), *full_collectors(file), *quoted_streams(file)):
        if cap.node.scope.named not in judged and is_head_only(cap):
            judged.add(cap.node.scope.named)
            yield HeadCut(cap, "", (), Confidence.MEDIUM)
    beside = () if judged else filter(is_head_only, cuts_beside_a_shell(file))
    yield from (HeadCut(cap, "", (), Confidence.MEDIUM) for cap in islice(beside, 1))


def _in_runners(file: SourceFile) -> Iterator[Cap]:
    """Yield the cuts in functions that run any command, and that no tool here is seen to call."""
    for payload in runners(file):
        _, cap = payload.own_head_cut or (None, None)
        if (
            cap
            and not _is_on_success(cap)
            and SMALLEST_BUDGET <= (cap.limit or SMALLEST_BUDGET) < BACKSTOP
        ):
            yield cap


def _is_on_success(cap: Cap) -> bool:
    """What a program prints when it succeeds is its answer, with no error at the end."""
    return any(
        _SUCCEEDED.match(test.source_text) for b in cap.node.block.outwards() if (test := b.test)
    )


def _followed(file: SourceFile) -> Iterator[HeadCut]:
    """Yield those on the way from a tool of this file, or to one of its tool messages."""
    followed = [
        each for each in payloads(file) if each.first.is_output and each.ends_with_its_point
    ]
    cuts = (cut for each in followed for cut in (each.head_cut, *each.later_cuts) if cut)
    for route, cap in cuts:
        start = head_span(route.call).label("the command runs here")
        related = (start, *hops(route.step, "given to the model"))
        yield HeadCut(cap, route.tool_name, related, route_confidence(route))
    for cap, sender in feedback_cuts(file):
        if is_head_only(cap):
            yield HeadCut(cap, "", (head_span(sender).label("given to the model"),))
    judged = [*followed, *(e for e in payloads(file) if e.first.is_output and e.only_looks)]
    for offer in offers(file):
        if offer.promise is not Promise.OUTPUT or any(
            offer.holds(step.node) for each in judged for step in each.first.step.route()
        ):
            continue
        bulk = bulk_of(offer.handler, offer)
        if bulk.content and bulk.kind == "process" and all(c.keeps != "tail" for c in bulk.cuts):
            sizeable = (cap for cap in bulk.cuts if (cap.limit or 0) >= PREVIEW)
            heads = sorted(filter(is_head_only, sizeable), key=lambda cap: -(cap.limit or NO_CAP))
            given = head_span(bulk.place).label("given to the model")
            for cap in shared_head_cuts(file.project) if bulk.is_uncapped else heads[:1]:
                yield HeadCut(cap, offer.name, (given,))
