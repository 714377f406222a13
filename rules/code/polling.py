"""What the two polling rules say of a loop in harness code."""

from collections.abc import Iterator

from ctxlint.api import Confidence, Evidence, Finding, SourceFile
from ctxlint.api.cost import duration, estimates
from ctxlint.api.loops import head_span, waits
from ctxlint.api.prompts import Pace


def polls_at(file: SourceFile, pace: Pace) -> Iterator[Finding]:
    for wait in waits(file):
        if wait.is_poll and wait.pace is pace:
            seconds = wait.seconds
            interval = f", every {duration(seconds)}" if seconds else ""
            yield Finding(
                message=f"loop takes a model turn for each check{interval}",
                primary=head_span(wait.call).label("waits here, then asks again"),
                related=(head_span(wait.turn).label("each check is a model turn"),),
                why="every check reads the whole context again",
                help="test the job's state in code, and ask the model once, when it has changed",
                confidence=Confidence.MEDIUM,
                estimate=estimates.polls(wait.rates, seconds) if seconds else None,
                evidence=Evidence(seconds=seconds),
            )
