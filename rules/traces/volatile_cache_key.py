"""In a trace: `prompt_cache_key` is new in most requests of a conversation."""

from collections.abc import Iterator

from ctxlint.api import trace_check
from ctxlint.api.traces import Ledger, Step, TraceFinding


@trace_check("volatile-cache-key")
def changing_key(ledger: Ledger) -> Iterator[TraceFinding]:
    for account in ledger.accounts:
        if account.steps[-1].request.sent is None:
            continue
        steps = list(filter(_has_new_key, account.steps))
        if steps and len(steps) >= len(account.steps) / 2:
            yield TraceFinding(
                message=f"the cache key is new in {len(steps)} of {len(account.steps)} requests",
                help="use a key that lasts as long as the conversation",
                account=account,
                misses=steps,
                precedence=-1,
            )


def _has_new_key(step: Step) -> bool:
    now, before = step.request.sent, step.previous and step.previous.sent
    return bool(now and before and now.cache_key and before.cache_key not in ("", now.cache_key))
