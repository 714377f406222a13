"""The five laws of context cost. Rules, traces and what-ifs all work from these.

Costs are input-token equivalents (ITE). `docs/cost-model.md` gives a worked example of each law.
"""

import math
from collections.abc import Iterable

from ctxlint.cost.rates import Rates, Usage

# Prefix: reuse stops at the first difference.

MOST_MARKERS = 4  # explicit breakpoints in one request


def reusable(shared: int, stored: Iterable[int] | None, rates: Rates) -> int:
    """Return how much of a prefix of `shared` equal tokens the cache serves.

    With explicit breakpoints, `stored` holds the positions at which earlier requests wrote.
    """
    if stored is not None:
        shared = max((position for position in stored if position <= shared), default=0)
    else:
        shared -= shared % rates.cache_step
    return shared if shared >= rates.min_prefix else 0


def cached_request(context: int, reused: int, output: int, rates: Rates) -> Usage:
    """Return the usage of a request that reads `reused` tokens and stores the rest."""
    if context < rates.min_prefix:
        return Usage(context, output)
    written = context - reused
    return Usage(0, output, reused, written, written if rates.holds_long else 0)


def growing_run(
    opening: int, requests: int, growth: int, output: int, rates: Rates, *, cached: bool = True
) -> list[Usage]:
    """Return the usage of each request of a loop that only appends to its history."""
    run = []
    previous = 0
    for step in range(requests):
        context = opening + step * growth
        if cached:
            run.append(cached_request(context, reusable(previous, None, rates), output, rates))
        else:
            run.append(Usage(context, output))
        previous = context
    return run


def rebuild_cost(tokens: float, rates: Rates) -> float:
    """Return the extra cost of writing tokens again that could have been read."""
    return tokens * (rates.write - rates.cache_read)


def unread_write_cost(tokens: float, rates: Rates) -> float:
    """Return the premium paid to store tokens that nothing reads."""
    return tokens * (rates.write - rates.input)


# Carry: a token in context is read by every request that remains.


def carry_cost(tokens: float, remaining_requests: int, rates: Rates) -> float:
    return tokens * rates.cache_read * remaining_requests


# Wait: a gap longer than the lifetime rebuilds the context, and a shorter one reads it.


def expires(gap: float, rates: Rates) -> bool:
    return gap > rates.ttl


def wait_cost(context: float, gap: float, rates: Rates) -> float:
    """Return the cost of the prompt of a request that comes `gap` seconds after the last."""
    return context * (rates.write if expires(gap, rates) else rates.cache_read)


def polling_cost(context: float, wait: float, interval: float, rates: Rates) -> float:
    """Return the cost of seeing out a wait with one request at the end of each interval."""
    return math.ceil(wait / interval) * wait_cost(context, min(interval, wait), rates)


def tick_interval(rates: Rates) -> float:
    """Return the seconds between ticks that keep the cache warm, with time left to reply."""
    return rates.ttl * 0.8


def crossover_ticks(rates: Rates) -> float:
    """Return the number of warm ticks that cost as much as one rebuild."""
    return rates.write / rates.cache_read if rates.cache_read else math.inf


def crossover_seconds(rates: Rates, interval: float | None = None) -> float:
    """Return the length of wait past which one rebuild is cheaper than ticking."""
    return crossover_ticks(rates) * (interval or tick_interval(rates))


# Reuse: a shorter prompt can cost more.


def prefill_change(prompt_change: float, hit_change: float) -> float:
    """Return the change in uncached prefill, from those in prompt tokens and cache hits."""
    return prompt_change - hit_change


def break_even_hit_fraction(removed: float, lost_reuse: float) -> float | None:
    """Return the share of reusable tokens served from cache above which a cut adds prefill."""
    return removed / lost_reuse if lost_reuse > 0 else None


# Quality: a cheaper policy counts only if it passes a success gate.


def cost_per_success(total_cost: float, successes: float) -> float | None:
    """Divide the cost of every attempt, failures included, among the successes."""
    return total_cost / successes if successes else None


def reaches_floor(success_rate: float, floor: float | None) -> bool:
    return floor is None or success_rate >= floor or math.isclose(success_rate, floor)


def clears_margin(lowest_change: float, margin: float) -> bool:
    """Tell whether the lowest plausible change in success rate is a loss of `margin` at most."""
    return reaches_floor(lowest_change, -margin)
