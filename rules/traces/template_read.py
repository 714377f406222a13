"""In a trace: the model reads a template, leaves it unchanged, and writes out a file of its size.

Large templates that are read at the start of a run are reported at medium confidence even if no
such file follows. The cost is the carry of the templates.
"""

from bisect import bisect_left
from collections.abc import Iterator

from ctxlint.api import Confidence, trace_check
from ctxlint.api.cost import amount
from ctxlint.api.traces import Account, Ledger, Load, TraceFinding, evidence_of, quoted_call

_SMALLEST = 200  # tokens
_LARGE = 2_000
_OPENING_REQUESTS = 10
_WRITES_TRIED = 50


@trace_check("template-read")
def templates_read(ledger: Ledger) -> Iterator[TraceFinding]:
    for account in ledger.accounts:
        if account.source_tokens["template reads"] >= _SMALLEST:
            yield from _findings(account)


def _findings(account: Account) -> Iterator[TraceFinding]:
    calls = [(step.number, call) for step in account.steps for call in step.request.calls]
    edited = {call.path for _, call in calls if call.kind in ("write", "edit")}
    writes = [
        (number, call.argument_size)
        for number, call in calls
        if call.kind == "write" or (call.kind == "shell" and "<<" in call.command)
    ]
    reads = [
        load
        for load in account.loads
        if load.source == "template reads" and load.tokens >= _SMALLEST
        if load.call and not load.call.partial and load.call.path not in edited
    ]
    copied = {load for load in reads if _is_copied(load, writes)}
    loads = [
        load
        for load in reads
        if load in copied or (load.tokens >= _LARGE and load.step.number <= _OPENING_REQUESTS)
    ]
    if loads and (call := max(loads, key=lambda load: load.ite).call):
        others = f" and {len(loads) - 1} more" if len(loads) > 1 else ""
        yield TraceFinding(
            message=f"{amount(sum(load.tokens for load in loads))} tokens of templates"
            f" ({quoted_call(call)}{others}) stay in context from request {loads[0].step.number}"
            f" of {len(account.steps)}",
            help="render the template on disk, and assert that no placeholder survives",
            account=account,
            loads=loads,
            precedence=2,
            confidence=Confidence.HIGH if copied else Confidence.MEDIUM,
            evidence=evidence_of(call),
        )


def _is_copied(load: Load, writes: list[tuple[int, int]]) -> bool:
    size = load.call.result_size if load.call else 0
    first = bisect_left(writes, (load.step.number, 0))
    return any(
        size / 2 <= written <= size * 2 for _, written in writes[first : first + _WRITES_TRIED]
    )
