"""In a trace: requests store their prompt only up to content that the next one does not repeat."""

from collections.abc import Iterator

from ctxlint.api import trace_check
from ctxlint.api.traces import (
    Difference,
    Ledger,
    Step,
    TraceFinding,
    changes_in,
    described,
    evidence_of,
)

_HELP = "put a marker on the last block that stays the same"


@trace_check("volatile-breakpoint")
def marker_on_changing_content(ledger: Ledger) -> Iterator[TraceFinding]:
    for account in ledger.accounts:
        changes = [pair for pair in changes_in(account) if _follows_lost_marker(*pair)]
        if len(changes) > 1 or (changes and not account.usage.cache_read):
            found = changes[0][1]
            yield TraceFinding(
                message=f"the history's only marker is on content that changes in {len(changes)} of"
                f" {len(account.steps)} requests ({described(found)})",
                help=_HELP,
                account=account,
                misses=[step for step, _ in changes],
                evidence=evidence_of(found),
                precedence=-1,
            )
        elif _marks_only_its_own_text(account.steps[0]):
            yield TraceFinding(
                message="an earlier conversation had the same tools and system prompt, but the only"
                " marker comes after them, on a message that differs",
                help=_HELP,
                account=account,
                misses=account.steps[:1],
            )


def _follows_lost_marker(step: Step, found: Difference) -> bool:
    sent = step.previous and step.previous.sent
    if not (sent and step.missed and found.in_newest and step.request.usage.cache_write):
        return False
    marked = [marker.block for marker in sent.markers if marker.block >= sent.history_start]
    # A provider that needs no marker puts its own on the last block.
    return min(marked) >= found.block if marked else not step.rates.needs_markers


def _marks_only_its_own_text(step: Step) -> bool:
    sent = step.request.sent
    if not (sent and sent.markers and step.missed) or sent.difference:
        return False
    return not step.request.usage.cache_read and sent.markers[0].block >= sent.history_start
