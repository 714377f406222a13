"""In a trace: four or more checks, each a model turn, at most 60% of the cache lifetime apart.

The cost is every request of the run but the first, and the carry of the results.
"""

from collections.abc import Iterator

from ctxlint.api import trace_check
from ctxlint.api.traces import Ledger, Poll, TraceFinding, polling

_SHARE_OF_LIFETIME = 0.6


@trace_check("foreground-poll")
def frequent_checks(ledger: Ledger) -> Iterator[TraceFinding]:
    return polling(ledger, _is_frequent)


def _is_frequent(poll: Poll) -> bool:
    return not poll.is_hot and (poll.seconds or 0) <= poll.steps[-1].rates.ttl * _SHARE_OF_LIFETIME
