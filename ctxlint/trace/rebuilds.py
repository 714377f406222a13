"""Which requests built the cache again, and why."""

import math

from ctxlint.cost import laws
from ctxlint.trace.ledger import Account, Cause, Rebuild, Step, Wait
from ctxlint.trace.model import Difference, Request, Session, ToolCall

# A rebuild loses this share of what was cached, or this many tokens. Its read is often not zero.
_LOST_SHARE = 0.2
_LOST_TOKENS = 20_000
_FEWEST_TOKENS = 1_024
_INSTANT = ("read", "search", "write", "edit")
INSTANT_SECONDS = 30.0  # a call that is open this much longer than it can run awaited permission
_SHORTEST_TIMEOUT = 5_000
_SECTION_CAUSES: dict[str, Cause] = {"tools": "tools", "system": "system", "messages": "history"}


def find_rebuilds(account: Account, session: Session) -> None:
    """Fill in an account's rebuilds."""
    records_writes = account.usage.cache_write > 0
    for step in account.steps:
        if step.missed == 0 or (step.missed < _FEWEST_TOKENS and not step.request.sent):
            continue
        previous, sent = step.previous, step.request.sent
        if previous is None:
            continue
        difference = sent.difference if sent else None
        cause = _cause(step, previous, difference)
        if records_writes or (step.rates.provider and step.rates.needs_markers):
            stored = previous.usage.cache_read + previous.usage.cache_write
        elif cause == "unknown":  # an automatic cache may simply lag behind
            stored = previous.usage.cache_read
        elif account.usage.cache_read or difference:
            stored = previous.usage.context
        else:
            continue  # nothing shows that there is a cache
        expected = min(stored, step.context)
        lost = expected - step.request.usage.cache_read
        if lost >= _LOST_TOKENS or lost > (
            0 if difference else max(expected * _LOST_SHARE, _FEWEST_TOKENS - 1)
        ):
            wait = waiting_on(previous, step.request, session)
            account.rebuilds.append(Rebuild(step, cause, gap_before(step), wait, difference))


def _cause(step: Step, previous: Request, difference: Difference | None) -> Cause:
    request = step.request
    if step.is_compaction:
        return "compaction"
    if request.model != previous.model:
        return "model"
    if difference and difference.section != "messages":
        return _SECTION_CAUSES[difference.section]
    if laws.expires(cache_age(step), step.rates):
        return "expiry"
    if request.changed_settings:
        return "settings"
    return "history" if difference else "unknown"


def cache_age(step: Step) -> float:
    """Return the seconds since the cache was renewed, which is when the last request began."""
    began = step.previous and step.previous.time
    return step.request.time - began if began and step.request.time else 0.0


def gap_before(step: Step) -> float | None:
    """Return the seconds of silence between the last reply and this one."""
    previous, request = step.previous, step.request
    start = previous and (previous.end or previous.time)
    end = request.replied or request.time
    return end - start if start and end and end >= start else None


def waiting_on(previous: Request, request: Request, session: Session) -> Wait:
    """Return what took up most of the time between two requests."""
    start = previous.end or previous.time or 0.0
    call = max(previous.calls, key=lambda call: call.end or start, default=None)
    if call is not None:
        done = call.end or (start if request.prompted_by else request.time) or start
        if not request.prompted_by or done - start > (request.time or done) - done:
            if call.kind == "person":
                return Wait("person", call)
            asked = session.hosted and done - start > _longest_run(call) + INSTANT_SECONDS
            return Wait("permission" if asked else "tool", call)
    return Wait(request.prompted_by or "unknown")


def _longest_run(call: ToolCall) -> float:
    """Return the seconds that a host's tool can take. Hosts give timeouts in milliseconds."""
    if call.kind in _INSTANT:
        return 0
    is_limited = call.kind == "shell" and call.timeout and call.timeout >= _SHORTEST_TIMEOUT
    return (call.timeout or 0) / 1000 if is_limited else math.inf


def changes_in(account: Account) -> list[tuple[Step, Difference]]:
    """Return the requests whose body departs from the last one's, unless the cache held anyway."""
    if account.steps[-1].request.sent is None:
        return []
    rebuilt = {rebuild.step for rebuild in account.rebuilds}
    return [
        (step, sent.difference)
        for step in account.steps
        if (sent := step.request.sent)
        and sent.difference
        and not step.is_compaction
        and (step in rebuilt or not step.request.usage.cache_read)
    ]
