"""Independent reads take one model turn each.

## Why it costs

Every turn reads the whole context again. Five files read one after another at 100,000 tokens of
context cost four more requests, about 40,000 ITE, than the same five read in one step. The cost
is what those extra requests paid to read the context.

## Example

Four or more requests in a row each read one file, and no file is named in the result before it.

## Use instead

Tell the model to issue independent calls in one step, and leave parallel tool calls switched on.

## Not reported

A read of a file that the last result names, further pages of one file, and a read after a failed
one. Only `ctxlint trace` and `ctxlint check --trace` report this rule.
"""

from __future__ import annotations

from collections.abc import Iterator

from ctxlint.api import page, trace_check, traces

PAGE = page("serial-tool-calls", __doc__)

_SHORTEST_RUN = 4


@trace_check("serial-tool-calls")
def in_traces(ledger: traces.Ledger) -> Iterator[traces.TraceFinding]:
    for account in ledger.accounts:
        if len(account.steps) >= _SHORTEST_RUN and (runs := list(_runs(account))):
            first = runs[0][0].request.calls[0]
            reads = sum(map(len, runs))
            yield traces.TraceFinding(
                message=f"{reads} independent reads, from {traces.quoted_call(first)} on,"
                f" take a request each where {len(runs)} would do",
                help="tell the model to issue independent reads in one step",
                account=account,
                rereads=[step for run in runs for step in run[1:]],
                precedence=-1,
                evidence=traces.evidence_of(first),
            )


def _runs(account: traces.Account) -> Iterator[list[traces.Step]]:
    run: dict[str, traces.Step] = {}
    for step in account.steps:
        calls = step.request.calls
        read = calls[0] if len(calls) == 1 and calls[0].kind == "read" else None
        if run and (
            read is None
            or read.follows
            or read.failed
            or read.path in run
            or step.request.prompted_by
        ):
            if len(run) >= _SHORTEST_RUN:
                yield list(run.values())
            run = {}
        if read and not read.failed:
            run[read.path] = step
    if len(run) >= _SHORTEST_RUN:
        yield list(run.values())
