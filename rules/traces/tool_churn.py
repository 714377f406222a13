"""In a trace: a tool is added or removed inside a conversation."""

from collections.abc import Iterator

from ctxlint.api import trace_check
from ctxlint.api.traces import Ledger, TraceFinding, broken_by


@trace_check("tool-churn")
def changing_tools(ledger: Ledger) -> Iterator[TraceFinding]:
    return broken_by(
        ledger,
        lambda found: found.section == "tools" and found.kind in ("added", "removed"),
        "the list of tools changes",
        "send one list for the whole conversation, and restrict the choice instead",
    )
