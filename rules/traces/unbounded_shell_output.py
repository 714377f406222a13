"""In a trace: a command puts 5,000 tokens or more into the context. The cost is their carry."""

from collections.abc import Iterator

from ctxlint.api import trace_check
from ctxlint.api.traces import Ledger, TraceFinding, large_results

_LARGE = 5_000  # tokens


@trace_check("unbounded-shell-output")
def large_output(ledger: Ledger) -> Iterator[TraceFinding]:
    return large_results(
        ledger,
        _LARGE,
        lambda call: call.kind in ("shell", "wait"),
        "log the output to a file, and return the status, the tail and the path",
    )
