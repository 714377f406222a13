"""Questions that several trace checks put to a ledger, each with its own test and words."""

from collections.abc import Callable, Iterator

from ctxlint.cost import estimates
from ctxlint.cost.wording import amount, duration
from ctxlint.findings import Confidence
from ctxlint.patterns import lazy_pattern
from ctxlint.trace.findings import TraceFinding, evidence_of
from ctxlint.trace.ledger import Ledger, Load, Poll
from ctxlint.trace.masking import described, quoted_call
from ctxlint.trace.model import Difference, ToolCall
from ctxlint.trace.rebuilds import changes_in

_DATE = lazy_pattern(r"\d{4}-\d\d-\d\d|\d\d?/\d\d?/\d{4}|\d,? \d{4}\b|\d [A-Z][a-z]+ \d{4}")
_CLOCK = lazy_pattern(r"\d:\d\d")

_HABIT = 1 / 6  # of an agent's requests


def broken_by(
    ledger: Ledger,
    is_fault: Callable[[Difference], bool],
    fault: str,
    help: str,
    *,
    habitually: bool = False,
    between_conversations: bool = False,
) -> Iterator[TraceFinding]:
    """Yield a finding for each agent whose requests differ in some way from the ones before."""
    for account in ledger.accounts:
        if account.steps[-1].request.sent is None:
            continue
        changes = [
            (step, found)
            for step, found in changes_in(account)
            if is_fault(found) and (step.previous or between_conversations)
        ]
        if len(changes) >= (max(2, len(account.steps) * _HABIT) if habitually else 1):
            first = changes[0][1]
            yield TraceFinding(
                message=f"{fault} in {len(changes)} of {len(account.steps)} requests"
                f" ({described(first)})",
                help=help,
                account=account,
                misses=[step for step, _ in changes],
                evidence=evidence_of(first),
            )


def large_results(
    ledger: Ledger, tokens: int, applies: Callable[[ToolCall], bool], help: str
) -> Iterator[TraceFinding]:
    """Yield a finding for each tool that gave an agent results of `tokens` or more."""
    least = float(tokens)
    for account in ledger.accounts:
        by_tool: dict[str, list[Load]] = {}
        for load in account.loads:
            if load.tokens >= least and load.call and applies(load.call):
                by_tool.setdefault(load.call.name, []).append(load)
        for loads in by_tool.values():
            worst = max(loads, key=lambda load: load.ite)
            assert worst.call
            others = f"; {len(loads) - 1} more of its tool's results are large" * (len(loads) > 1)
            yield TraceFinding(
                message=f"{quoted_call(worst.call)} puts {amount(worst.tokens)} tokens in context"
                f" at request {worst.step.number} of {len(account.steps)}{others}",
                help=help,
                account=account,
                loads=loads,
                evidence=evidence_of(worst.call),
            )


def polling(ledger: Ledger, is_fault: Callable[[Poll], bool]) -> Iterator[TraceFinding]:
    """Yield a finding for each run of polls. Its first request would be needed anyway."""
    for account in ledger.accounts:
        if not account.polls:
            continue
        load_of = {load.call: load for load in account.loads}
        for poll in filter(is_fault, account.polls):
            turns = poll.steps[1:]
            calls = [call for step in turns for call in step.request.calls]
            pace = "" if poll.seconds is None else f", {duration(round(poll.seconds))} apart"
            yield TraceFinding(
                message=f"{quoted_call(poll.check)} is checked {poll.checks} times{pace}, with a"
                f" model turn at {amount(poll.steps[0].context)} tokens of context for each",
                help="wait inside one call that returns when the job ends, and"
                f" {estimates.crossover_advice(poll.steps[-1].rates)}",
                account=account,
                turns=turns,
                loads=[load_of[call] for call in calls if call in load_of],
                precedence=4,
                confidence=Confidence.HIGH if poll.waits else Confidence.MEDIUM,
                evidence=evidence_of(poll.check, poll.seconds),
            )


def is_new_day(found: Difference) -> bool:
    """Tell whether the text that differs is a date with no time of day."""
    near = found.before[-24:].rpartition("\n")[2] + found.new + found.after[:16].partition("\n")[0]
    is_short = len(found.new) < 32 and found.new.rstrip()[-1:].isdigit()
    return is_short and not _CLOCK.search(near) and _ends_in_date(found, near)


def _ends_in_date(found: Difference, near: str) -> bool:
    end = len(found.before[-24:].rpartition("\n")[2]) + len(found.new)
    return any(date.start() < end <= date.end() for date in _DATE.finditer(near))
