"""In a trace: a conversation with a provider that needs markers never has its history cached."""

from collections.abc import Iterator

from ctxlint.api import trace_check
from ctxlint.api.cost import amount
from ctxlint.api.traces import Ledger, Step, TraceFinding

_FEWEST_REPEATS = 2


@trace_check("missing-cache-breakpoint")
def uncached_history(ledger: Ledger) -> Iterator[TraceFinding]:
    for account in ledger.accounts:
        last = account.steps[-1]
        is_cached = bool(account.usage.cache_read or account.usage.cache_write)
        if (is_cached and last.request.sent is None) or not (
            last.rates.provider and last.rates.needs_markers
        ):
            continue
        misses = [
            step for step in account.steps if step.kept and step.missed >= step.rates.min_prefix
        ]
        if len(misses) < _FEWEST_REPEATS or not all(
            _leaves_history(s, is_cached) for s in account.steps
        ):
            continue
        if is_cached:  # the marked prefix has its own faults, if it is rebuilt
            rebuilt = {rebuild.step for rebuild in account.rebuilds}
            misses = [step for step in misses if step not in rebuilt]
        if misses:
            yield TraceFinding(
                message=f"no marker covers the history, so {len(misses)} requests send"
                f" {amount(sum(step.missed for step in misses))} tokens again at the full price",
                help="set `cache_control` on the last message, or at the top level of the request",
                account=account,
                misses=misses,
                precedence=1,  # with no marker, a stable prompt would miss too
            )


def _leaves_history(step: Step, is_cached: bool) -> bool:
    sent = step.request.sent
    if sent is None or not sent.verbatim:
        return not is_cached
    return all(marker.block < sent.history_start for marker in sent.markers)
