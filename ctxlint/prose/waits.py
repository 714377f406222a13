"""The gaps between model turns that a prompt orders, worked out once for all the waiting rules."""

from msgspec import Struct
from msgspec.structs import replace

from ctxlint.cost.pace import Pace
from ctxlint.project.project import memo
from ctxlint.prose.blocking import blocking_waits_in
from ctxlint.prose.gaps import Gap
from ctxlint.prose.lifetime import Lifetime, lifetime_of
from ctxlint.prose.polling import polls_in
from ctxlint.prose.prompt import Prompt, mentions


class Wait(Struct, frozen=True):
    gap: Gap
    pace: Pace
    lifetime: Lifetime


def _pace(gap: Gap, lifetime: Lifetime) -> Pace:
    if gap.length is None:
        return Pace.POLL
    low, high = gap.length.low, gap.length.high
    ttl = lifetime.rates.ttl
    if gap.is_bound or low < high:
        # A limit or a range that only reaches the lifetime leaves most waits inside it.
        if high > ttl and (gap.is_bound or low <= lifetime.crossover):
            return Pace.EXPIRES
        if high == ttl:
            return Pace.TICK
    return lifetime.pace(high)


@memo
def waits_in(prompt: Prompt) -> list[Wait]:
    """Return the polls, and the single waits that outlast the cache."""
    gaps = [*polls_in(prompt), *blocking_waits_in(prompt)]
    if not gaps:
        return []
    lifetime = lifetime_of(prompt)
    waits = []
    expired = set()
    for gap in gaps:
        pace = _pace(gap, lifetime)
        if pace is Pace.EXPIRES:
            # The sentences of a section that state one wait give one finding.
            section = (prompt.document.section_at(gap.start), gap.doubtful)
            if section in expired or _counts_on_the_long_cache(prompt, gap, lifetime):
                continue
            expired.add(section)
        if gap.repeats or pace is Pace.EXPIRES:
            # A rate limit orders no checks, but one past the lifetime makes each of them miss.
            doubtful = gap.doubtful or (gap.is_rate_limit and pace is not Pace.EXPIRES)
            waits.append(Wait(replace(gap, doubtful=doubtful), pace, lifetime))
    return waits


def _counts_on_the_long_cache(prompt: Prompt, gap: Gap, lifetime: Lifetime) -> bool:
    """Whether the prompt itself says that it runs with a lifetime that covers the gap."""
    covered = gap.length is not None and gap.length.high < (lifetime.rates.long_ttl or 0)
    return covered and mentions(prompt, "long_cache")
