"""In a trace: a run of 40 requests or more loads 20,000 tokens of whole files in its first eight.

Files that the agent goes on to edit are left out. The cost is the carry of the rest.
"""

from collections.abc import Iterator
from itertools import takewhile

from ctxlint.api import trace_check
from ctxlint.api.cost import amount
from ctxlint.api.traces import Ledger, TraceFinding, evidence_of, quoted_call

_LONG_RUN = 40  # requests
_OPENING_REQUESTS = 8
_BULK = 20_000  # tokens


@trace_check("early-bulk-read")
def bulk_at_the_start(ledger: Ledger) -> Iterator[TraceFinding]:
    for account in ledger.accounts:
        if len(account.steps) < _LONG_RUN or account.agent.continued:
            continue
        edited = {
            call.path
            for step in account.steps
            for call in step.request.calls
            if call.kind in ("write", "edit")
        }
        loads = [
            load
            for load in takewhile(lambda load: load.step.number <= _OPENING_REQUESTS, account.loads)
            if (call := load.call) and call.kind == "read" and load.source != "template reads"
            if not call.partial and call.path not in edited
        ]
        tokens = sum(load.tokens for load in loads)
        if tokens >= _BULK and (call := max(loads, key=lambda load: load.ite).call):
            yield TraceFinding(
                message=f"{amount(tokens)} tokens of files, such as {quoted_call(call)}, are"
                f" loaded in the first {loads[-1].step.number} of {len(account.steps)} requests",
                help="read each file when it is needed, or have a subagent read them and sum up",
                account=account,
                loads=loads,
                precedence=1,
                evidence=evidence_of(call),
            )
