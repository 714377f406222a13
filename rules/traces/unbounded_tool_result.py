"""In a trace: a call with no limit returns 10,000 tokens or more. The cost is their carry."""

from collections.abc import Iterator

from ctxlint.api import trace_check
from ctxlint.api.traces import Ledger, TraceFinding, large_results

_LARGE = 10_000  # tokens


@trace_check("unbounded-tool-result")
def large_result(ledger: Ledger) -> Iterator[TraceFinding]:
    return large_results(
        ledger,
        _LARGE,
        lambda call: call.kind in ("read", "search", "other") and not call.partial,
        "cap the result and offer an offset, or ask for only the part that is needed",
    )
