"""In a trace: a setting is sent and has no effect.

Either markers ask for the long lifetime and the cache is written with the short one, or a call
runs far past its `timeout` and still succeeds. The cost is that of the rebuilds that followed.
"""

from collections.abc import Iterator

from ctxlint.api import Confidence, trace_check
from ctxlint.api.cost import duration
from ctxlint.api.traces import (
    Account,
    Ledger,
    ToolCall,
    TraceFinding,
    cache_age,
    evidence_of,
    quoted_call,
)

_GRACE_SECONDS = 30


@trace_check("dead-config")
def settings_without_effect(ledger: Ledger) -> Iterator[TraceFinding]:
    for account in ledger.accounts:
        if account.usage.cache_write and account.steps[-1].request.sent:
            yield from _dropped_lifetime(account)
        # Under a host, the time may have gone on a permission prompt.
        if not ledger.session.hosted:
            yield from _ignored_timeout(account)


def _dropped_lifetime(account: Account) -> Iterator[TraceFinding]:
    steps = [
        step
        for step in account.steps
        if (sent := step.request.sent) and sent.markers and all(m.long for m in sent.markers)
        if step.request.usage.cache_write and not step.request.usage.cache_write_long
    ]
    if steps and (long := steps[0].rates.long_ttl):
        expired = [rebuild.step for rebuild in account.rebuilds if rebuild.cause == "expiry"]
        yield TraceFinding(
            message=f"markers ask for a lifetime of {duration(long)}, but {len(steps)} requests"
            " are billed for the short one",
            help="pass `ttl` through every gateway on the way, or remove it",
            account=account,
            misses=[step for step in expired if cache_age(step) <= long],
            shown_by=steps,
            precedence=1,
        )


def _ignored_timeout(account: Account) -> Iterator[TraceFinding]:
    # Parallel calls may all be logged as ending with the slowest.
    late = {
        step: calls[0]
        for step in account.steps
        if step.previous and len(calls := step.previous.calls) == 1 and _overran(calls[0])
    }
    for call in list(late.values())[:1]:
        yield TraceFinding(
            message=f"{quoted_call(call)} ran for {duration(_seconds(call))} and succeeded,"
            f" although it was given a timeout of {call.timeout:g}",
            help="apply the `timeout` argument in the tool, or remove it",
            account=account,
            misses=[
                found.step
                for found in account.rebuilds
                if found.step in late and found.cause == "expiry"
            ],
            shown_by=list(late),
            precedence=-1,
            confidence=Confidence.MEDIUM,
            evidence=evidence_of(call, _seconds(call)),
        )


def _seconds(call: ToolCall) -> float:
    return call.end - call.start if call.start and call.end else 0.0


def _overran(call: ToolCall) -> bool:
    """Take the timeout as seconds, the longest that it can mean."""
    return not call.failed and 0 < (call.timeout or 0) < (_seconds(call) - _GRACE_SECONDS) / 2
