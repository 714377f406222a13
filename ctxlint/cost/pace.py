"""What a gap between model turns means for the cache."""

from enum import Enum, auto

from ctxlint.cost import laws
from ctxlint.cost.rates import Rates

LONGEST_WAIT = 7200  # seconds in one tool call, where the host's own limit is not known
HOT_SECONDS = 30
_POLL_SHARE = 0.6  # of the longest warm wait; a longer gap is a deliberate tick


class Pace(Enum):
    HOT = auto()
    POLL = auto()
    TICK = auto()
    EXPIRES = auto()
    PAST_CROSSOVER = auto()  # one rebuild costs less than the ticks would


def tick_seconds(rates: Rates, longest_wait: int) -> int:
    """Return the seconds between checks that a host allows and that keep the cache warm."""
    return max(1, int(laws.tick_interval(rates.with_ttl(min(rates.ttl, longest_wait)))))


def pace_of(gap: float, rates: Rates, longest_wait: int = LONGEST_WAIT) -> Pace:
    if gap >= rates.ttl:  # the check itself adds to the gap
        crossover = laws.crossover_seconds(rates, tick_seconds(rates, longest_wait))
        return Pace.PAST_CROSSOVER if gap > crossover else Pace.EXPIRES
    if gap > _POLL_SHARE * min(rates.ttl, longest_wait):
        return Pace.TICK
    return Pace.HOT if gap <= HOT_SECONDS else Pace.POLL
