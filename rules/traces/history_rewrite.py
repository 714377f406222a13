"""In a trace: earlier messages are edited or dropped twice or more, in a sixth of the requests."""

from collections.abc import Iterator

from ctxlint.api import trace_check
from ctxlint.api.traces import Ledger, TraceFinding, broken_by


@trace_check("history-rewrite")
def rewritten_history(ledger: Ledger) -> Iterator[TraceFinding]:
    return broken_by(
        ledger,
        lambda found: (
            found.section == "messages"
            and not found.in_newest
            and not (found.in_opening and found.kind == "edited")
        ),
        "earlier messages are edited or dropped",
        "only append to the history, and compact it in large, rare steps",
        habitually=True,
    )
