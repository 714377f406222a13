"""For the page: in code, a kill or an abort that follows from the time since the last output.

Not reported: a function that also reads CPU time, a stalled network stream, an idle session.
"""

from collections.abc import Iterator

from ctxlint.api import CODE, Evidence, Finding, SourceFile, check
from ctxlint.api.cost import duration
from ctxlint.api.loops import head_span, watchdogs


@check("silence-kill", CODE)
def silence_kills_in_code(file: SourceFile) -> Iterator[Finding]:
    for watchdog in watchdogs(file):
        quiet = f"for {duration(watchdog.seconds)}" if watchdog.seconds else "for a while"
        yield Finding(
            message=f"a job is stopped because it has been quiet {quiet}",
            primary=head_span(watchdog.test).label("silence is taken for death"),
            related=(head_span(watchdog.stop).label("the job is stopped here"),),
            why="a busy job can be silent for long, and the run then pays for its work twice",
            help="stop it only when its CPU time no longer grows, or at 1.5 times its time budget",
            confidence=watchdog.confidence,
            evidence=Evidence(seconds=watchdog.seconds),
        )
