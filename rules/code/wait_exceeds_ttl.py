"""For the page: in code, a sleep, a timer or a blocking call between turns of one conversation.

Not reported: a schedule that starts a new conversation each time, or a back-off after an error.
"""

from collections.abc import Iterator

from ctxlint.api import CODE, Confidence, Evidence, Finding, SourceFile, check
from ctxlint.api.cost import duration, estimates
from ctxlint.api.loops import head_span, waits
from ctxlint.api.prompts import Pace


@check("wait-exceeds-ttl", CODE)
def long_waits_in_code(file: SourceFile) -> Iterator[Finding]:
    for wait in waits(file):
        if not wait.seconds or not wait.keeps_history or wait.pace is not Pace.EXPIRES:
            continue
        rates, seconds = wait.rates, max(wait.seconds, wait.rates.ttl + 1)
        length = f"{'up to ' * wait.is_upper_bound}{duration(wait.seconds)}"
        yield Finding(
            message=f"a wait of {length} outlasts the cache lifetime of {duration(rates.ttl)}",
            primary=head_span(wait.call).label("no model turn in this time"),
            related=(head_span(wait.turn).label("the conversation goes on here"),),
            why="the next request writes the whole context again",
            help=f"ask for the long lifetime, or {estimates.crossover_advice(rates)}",
            confidence=Confidence.MEDIUM if wait.is_upper_bound else Confidence.HIGH,
            estimate=estimates.expired_wait(
                rates,
                min(seconds, 2 * rates.ttl) if wait.is_upper_bound else seconds,
                repeats=wait.repeats,
            ),
            evidence=Evidence(seconds=wait.seconds),
        )
