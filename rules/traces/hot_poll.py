"""In a trace: four or more checks, each a model turn, 30 seconds or less apart.

The cost is every request of the run but the first, and the carry of the results.
"""

from collections.abc import Iterator

from ctxlint.api import trace_check
from ctxlint.api.traces import Ledger, TraceFinding, polling


@trace_check("hot-poll")
def rapid_checks(ledger: Ledger) -> Iterator[TraceFinding]:
    return polling(ledger, lambda poll: poll.is_hot)
