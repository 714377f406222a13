"""In a trace: one-off calls store prompts that nothing reads, or a marked prompt is too short."""

from collections.abc import Iterator

from ctxlint.api import Severity, trace_check
from ctxlint.api.cost import amount, laws
from ctxlint.api.traces import Ledger, Premium, Step, TraceFinding

_FEWEST_CALLS = 3  # a shorter record may end before the read


@trace_check("wasted-cache-write")
def unread_writes(ledger: Ledger) -> Iterator[TraceFinding]:
    accounts = [account for account in ledger.accounts if account.steps[0].request.sent]
    for account in accounts:
        if all(map(_is_too_short, account.steps)):
            yield TraceFinding(
                message="the marked prompt never reaches the model's minimum of"
                f" {account.steps[0].rates.min_prefix:,} tokens, so nothing is cached",
                help="drop the marker, or put it after enough stable content",
                account=account,
                shown_by=account.steps,
                severity=Severity.NOTE,
            )
            break
    one_offs = [one for one in accounts if len(one.steps) == 1 and one.usage.cache_write]
    is_reused = any(
        one.steps[0].missed or one.steps[0].request.usage.cache_read for one in accounts
    )
    if len(one_offs) < _FEWEST_CALLS or is_reused:
        return
    for account in one_offs:
        step, written = account.steps[0], account.usage.cache_write
        rates = step.rates
        if account.usage.cache_write_long and rates.long_ttl:
            rates = rates.with_ttl(rates.long_ttl)
        if premium := laws.unread_write_cost(written, rates):
            yield TraceFinding(
                message=f"a one-off call stores {amount(written)} tokens that no request reads",
                help="drop the marker from content that is sent once",
                account=account,
                premiums=[Premium(step, premium)],
            )


def _is_too_short(step: Step) -> bool:
    sent, usage = step.request.sent, step.request.usage
    is_uncached = not (usage.cache_read or usage.cache_write)
    return bool(sent and sent.markers) and is_uncached and step.context < step.rates.min_prefix
