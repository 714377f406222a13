"""In a trace: the model, thinking or tool choice switches inside a conversation.

In a host's log one switch is a person's choice, so it takes two.
"""

from collections.abc import Iterator

from ctxlint.api import trace_check
from ctxlint.api.traces import Ledger, TraceFinding, quoted


@trace_check("request-setting-churn")
def switched_settings(ledger: Ledger) -> Iterator[TraceFinding]:
    for account in ledger.accounts:
        steps = [found.step for found in account.rebuilds if found.cause in ("model", "settings")]
        if len(steps) >= (1 if account.steps[-1].request.sent else 2):
            names = {name for step in steps for name in step.request.changed_settings or ["model"]}
            yield TraceFinding(
                message=f"a change of {' or '.join(map(quoted, sorted(names)))} rebuilds the cache"
                f" in {len(steps)} of {len(account.steps)} requests",
                help="keep these settings fixed, or use them in a separate conversation",
                account=account,
                misses=steps,
            )
