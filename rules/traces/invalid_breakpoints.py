"""In a trace: a request has more than four markers, or a long lifetime after a short one."""

from collections.abc import Iterator
from itertools import pairwise

from ctxlint.api import Severity, trace_check
from ctxlint.api.traces import Ledger, Step, TraceFinding

_MOST_MARKERS = 4


@trace_check("invalid-breakpoints")
def refused_markers(ledger: Ledger) -> Iterator[TraceFinding]:
    for account in ledger.accounts + ledger.refused:
        if account.steps[-1].request.sent and (steps := list(filter(_fault, account.steps))):
            yield TraceFinding(
                message=f"a request has {_fault(steps[0])}, which the provider refuses",
                help=f"send at most {_MOST_MARKERS} markers, with the longer lifetimes first",
                account=account,
                shown_by=steps,
                severity=Severity.ERROR,
            )


def _fault(step: Step) -> str:
    sent = step.request.sent
    if sent is None or not step.rates.needs_markers:
        return ""
    if len(sent.markers) > _MOST_MARKERS:
        return f"{len(sent.markers)} cache markers"
    if any(later.long and not earlier.long for earlier, later in pairwise(sent.markers)):
        return "a marker with the long lifetime after one with the short"
    return ""
