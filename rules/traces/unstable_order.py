"""In a trace: the same tools, or the same words of the system prompt, come in another order."""

from collections.abc import Iterator

from ctxlint.api import trace_check
from ctxlint.api.traces import Ledger, TraceFinding, broken_by


@trace_check("unstable-order")
def reordered_prefix(ledger: Ledger) -> Iterator[TraceFinding]:
    return broken_by(
        ledger,
        lambda found: found.kind == "reordered",
        "the same content comes in another order",
        "sort it before it enters the prompt",
        between_conversations=True,
    )
