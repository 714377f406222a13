"""An agent holds the wrong cache lifetime for the way that it waits.

## Why it costs

The long lifetime makes every cache write dearer: 2 times the input price on Claude, against 1.25.
An agent that never pauses for longer than the short lifetime pays that for nothing. An agent that
waits for long jobs with the short one writes its whole context again after each wait.

Those rebuilds are charged to `wait-exceeds-ttl` when that rule reports them too. This finding then
shows them as shared, with what the long lifetime would have saved.

## Example

A subagent waits 10 minutes for each of five builds on the 5-minute cache, while the main agent,
which answers within seconds, writes to the 1-hour cache.

## Use instead

Give the long lifetime to the agent that waits, and the short one to the others. With the Messages
API, set `ttl` in `cache_control`. In Claude Code, set `promptCacheTtl` and
`subagentPromptCacheTtl`.

## Not reported

Waits that the long lifetime would not pay for, a person who was away, and runs of fewer than five
requests or with no times. Only `ctxlint trace` and `ctxlint check --trace` report this rule.
"""

from __future__ import annotations

from collections.abc import Iterator

from ctxlint.api import Severity, page, trace_check, traces
from ctxlint.api.cost import amount, duration, laws

PAGE = page("ttl-mismatch", __doc__)

_FEWEST_REQUESTS = 5


@trace_check("ttl-mismatch")
def in_traces(ledger: traces.Ledger) -> Iterator[traces.TraceFinding]:
    for account in ledger.accounts:
        if account.usage.cache_write_long:
            yield from _needlessly_long(account)
        elif account.rebuilds:
            yield from _too_short(account)


def _needlessly_long(account: traces.Account) -> Iterator[traces.TraceFinding]:
    steps, rates = account.steps, account.steps[0].rates
    if len(steps) < _FEWEST_REQUESTS or not all(step.request.time for step in steps):
        return
    longest = max(map(traces.cache_age, steps))
    if longest > rates.short_ttl or rates.cache_write_long <= rates.cache_write:
        return
    # A person who has not paused yet may well do so next time.
    is_attended = any(step.request.prompted_by == "person" for step in steps[1:])
    yield traces.TraceFinding(
        message=f"{amount(account.usage.cache_write_long)} tokens are stored with the long"
        f" lifetime, but the longest pause is {duration(round(longest))}",
        help=f"give this agent the lifetime of {duration(rates.short_ttl)}",
        account=account,
        premiums=[
            traces.Premium(step, tokens * (step.rates.cache_write_long - step.rates.cache_write))
            for step in steps
            if (tokens := step.request.usage.cache_write_long)
        ],
        severity=Severity.NOTE if is_attended else Severity.WARNING,
    )


def _too_short(account: traces.Account) -> Iterator[traces.TraceFinding]:
    rates = account.steps[-1].rates
    expired = [
        rebuild.step
        for rebuild in account.rebuilds
        if rebuild.cause == "expiry" and rebuild.wait.on in ("tool", "notice")
        if not laws.expires(traces.cache_age(rebuild.step), rates.with_ttl(rates.long_ttl or 0))
    ]
    if not expired or not rates.long_ttl:
        return
    still_written = max(account.usage.cache_write - sum(step.missed for step in expired), 0)
    premium = still_written * (rates.cache_write_long - rates.cache_write)
    saving = sum(step.miss_ite for step in expired) - premium
    if saving > 0:
        yield traces.TraceFinding(
            message=f"this agent waits past the lifetime of {duration(rates.short_ttl)} in"
            f" {len(expired)} of {len(account.steps)} requests; the long lifetime would save a"
            f" projected {amount(saving)} ITE",
            help=f"give this agent the lifetime of {duration(rates.long_ttl)}",
            account=account,
            misses=expired,
            precedence=-2,
        )
