"""An unchanged file is read again while it is in context, or a call keeps failing the same way.

## Why it costs

A second copy of a file is written to the cache and then read by every later request, and tells the
model nothing. Each repeat of a failing call costs a whole request.

## Example

Two reads of `schema.sql` return the same text, with no compaction between them. Or `npm run e2e`
fails with the same output three times, with no edit between.

## Use instead

Have the read tool answer that the file is unchanged since it was last read. Stop after two equal
failures, and tell the model to change its approach.

## Not reported

A read that returns other text, a read after a compaction, a result under 200 tokens, and a retry
after an edit or a new message. Only `ctxlint trace` and `ctxlint check --trace` report this rule.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from ctxlint.api import page, trace_check, traces
from ctxlint.api.cost import amount

PAGE = page("repeated-work", __doc__)

_SMALLEST_READ = 200  # tokens
_FEWEST_FAILURES = 3


@trace_check("repeated-work")
def in_traces(ledger: traces.Ledger) -> Iterator[traces.TraceFinding]:
    for account in ledger.accounts:
        calls = [call for load in account.loads if (call := load.call) is not None]
        digests = [call.result_digest for call in calls if call.result_digest]
        if len(set(digests)) < len(digests):
            reads = [(call.path, call.result_digest) for call in calls if call.kind == "read"]
            if len(set(reads)) < len(reads):
                yield from _repeated_reads(account)
            if len([call for call in calls if call.failed]) >= _FEWEST_FAILURES:
                yield from _repeated_failures(account)


def _repeated_reads(account: traces.Account) -> Iterator[traces.TraceFinding]:
    held: set[tuple[str, int]] = set()
    again = []
    compactions = [step.number for step in reversed(account.steps) if step.is_compaction]
    for load in account.loads:
        while compactions and compactions[-1] <= load.step.number:
            compactions.pop()
            held.clear()
        call = load.call
        if call and call.kind == "read" and not call.failed and load.tokens >= _SMALLEST_READ:
            if (call.path, call.result_digest) in held:
                again.append(load)
            held.add((call.path, call.result_digest))
    if again and (call := max(again, key=lambda load: load.ite).call):
        others = f", as do {len(again) - 1} more reads" if len(again) > 1 else ""
        yield traces.TraceFinding(
            message=f"{traces.quoted_call(call)} returns text that is already in context{others}:"
            f" {amount(sum(load.tokens for load in again))} tokens",
            help="reuse the earlier result, or have the tool answer that the file is unchanged",
            account=account,
            loads=again,
            precedence=3,
            evidence=traces.evidence_of(call),
        )


def _repeated_failures(account: traces.Account) -> Iterator[traces.TraceFinding]:
    polls = {step for poll in account.polls for step in poll.steps}
    failures: defaultdict[tuple[int, int, int], list[traces.Load]] = defaultdict(list)
    changes = 0
    for load in account.loads:
        call = load.call
        if call and call.failed and call.kind != "person" and load.step not in polls:
            failures[changes, call.signature, call.result_digest].append(load)
        is_change = call is None or (call.kind in ("write", "edit") and not call.failed)
        changes += is_change or load.step.request.prompted_by == "person"
    for loads in failures.values():
        if len(loads) >= _FEWEST_FAILURES and (call := loads[0].call):
            # A result enters with the request after the one that made the call.
            callers = dict.fromkeys(
                account.steps[load.step.number - 2] for load in loads[1:] if load.step.number > 1
            )
            yield traces.TraceFinding(
                message=f"{traces.quoted_call(call)} fails the same way {len(loads)} times",
                help="stop after two equal failures, and tell the model to change its approach",
                account=account,
                turns=[step for step in callers if len(step.request.calls) == 1],
                loads=loads[1:],
                evidence=traces.evidence_of(call),
            )
