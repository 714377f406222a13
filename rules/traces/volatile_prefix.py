"""In a trace: text in the tools, the system prompt or the opening message differs between requests.

Without request bodies, a cache that is rebuilt on most requests for no other reason is reported
at medium confidence. The cost is what the misses cost over reads.
"""

from collections.abc import Iterator

from ctxlint.api import Confidence, Severity, lazy_pattern, trace_check
from ctxlint.api.traces import (
    Account,
    Difference,
    Ledger,
    TraceFinding,
    changes_in,
    described,
    evidence_of,
)

_HELP = "move the value after the history, or compute it once and freeze it"
_DATE = lazy_pattern(r"\d{4}-\d\d-\d\d|\d\d?/\d\d?/\d{4}|\d,? \d{4}\b|\d [A-Z][a-z]+ \d{4}")
_CLOCK = lazy_pattern(r"\d:\d\d")
_FEWEST_UNEXPLAINED = 3


@trace_check("volatile-prefix")
def changing_prefix(ledger: Ledger) -> Iterator[TraceFinding]:
    for account in ledger.accounts:
        if account.steps[-1].request.sent is None:
            if len(account.rebuilds) >= _FEWEST_UNEXPLAINED:
                yield from _unexplained(account)
            continue
        changes = [(step, found) for step, found in changes_in(account) if _is_volatile(found)]
        telling = [found for step, found in changes if not found.in_newest and step.previous]
        if telling:
            misses = [step for step, _ in changes]
            yield TraceFinding(
                message=f"the prompt changes ahead of the history in {len(misses)} of"
                f" {len(account.steps)} requests ({described(telling[0])})",
                help=_HELP,
                account=account,
                misses=misses,
                severity=Severity.ERROR if any(s.missed for s in misses) else Severity.WARNING,
                evidence=evidence_of(telling[0]),
            )
        elif changes and changes[0][0].previous is None and changes[0][0].missed:
            step, found = changes[0]
            yield TraceFinding(
                message=f"the prompt differs from an earlier conversation's ({described(found)})",
                help="move the value after the part that conversations share",
                account=account,
                misses=[step],
                severity=Severity.NOTE,
                evidence=evidence_of(found),
            )


def _is_volatile(found: Difference) -> bool:
    if found.section == "system":
        return found.kind != "reordered" and not _is_new_day(found)
    return found.kind == "edited" and (found.section == "tools" or found.in_opening)


def _is_new_day(found: Difference) -> bool:
    near = found.before[-24:].rpartition("\n")[2] + found.new + found.after[:16].partition("\n")[0]
    is_short = len(found.new) < 32 and found.new.rstrip()[-1:].isdigit()
    return is_short and not _CLOCK.search(near) and _ends_in_date(found, near)


def _ends_in_date(found: Difference, near: str) -> bool:
    end = len(found.before[-24:].rpartition("\n")[2]) + len(found.new)
    return any(date.start() < end <= date.end() for date in _DATE.finditer(near))


def _unexplained(account: Account) -> Iterator[TraceFinding]:
    misses = [rebuild.step for rebuild in account.rebuilds if rebuild.cause == "unknown"]
    is_habit = len(misses) >= max(_FEWEST_UNEXPLAINED, len(account.steps) / 2)
    # A cache that records no writes is automatic, and may miss for reasons of its own.
    if is_habit and account.usage.cache_write:
        yield TraceFinding(
            message=f"{len(misses)} of {len(account.steps)} requests rebuild the cache within its"
            " lifetime, so something early in the prompt keeps changing",
            help=f"record request bodies to see what changes; then {_HELP}",
            account=account,
            misses=misses,
            confidence=Confidence.MEDIUM,
        )
