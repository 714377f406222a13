"""In a trace: a conversation opens with more tokens of tools and instructions than `prefix-budget`.

A host's own prompt is allowed for. The cost is the carry of what is over the budget.
"""

from collections.abc import Iterator

from ctxlint.api import Severity, trace_check
from ctxlint.api.cost import amount, estimates
from ctxlint.api.traces import Ledger, Load, TraceFinding

_HOST_PROMPT = 25_000  # tokens that a host sends whatever the project holds


@trace_check("oversized-prefix")
def large_opening(ledger: Ledger) -> Iterator[TraceFinding]:
    budget = ledger.config.prefix_budget + (_HOST_PROMPT if ledger.session.hosted else 0)
    for account in ledger.accounts:
        first = account.steps[0]
        if first.context <= budget or len(account.steps) < 2 or account.agent.continued:
            continue
        sent = first.request.sent
        if sent:
            tokens = first.context * sent.prefix_share
        elif first.request.prompt_size:
            tokens = first.context - estimates.tokens_in(first.request.prompt_size)
        else:
            continue  # the record does not tell the prefix from the task
        if tokens > budget:
            opening, excess = account.loads[0], tokens - budget
            yield TraceFinding(
                message=f"every request starts with about {amount(tokens)} tokens of tools and"
                f" instructions, against a budget of {amount(budget)}",
                help="load tools and instructions when they are needed",
                account=account,
                loads=[
                    Load(first, None, opening.source, excess, opening.ite * excess / opening.tokens)
                ],
                severity=Severity.NOTE,
            )
