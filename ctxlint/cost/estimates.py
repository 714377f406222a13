"""What a fault seen in source would cost in one typical run, with the assumptions in words.

Each figure is the cost beyond that of the same run without the fault.
"""

import math
from typing import Literal

from ctxlint.cost import laws
from ctxlint.cost.rates import Rates
from ctxlint.cost.wording import amount, duration
from ctxlint.findings import Estimate

Cadence = Literal["request", "turn", "session"]

# The typical run.
REQUESTS = 50
TURNS = 10  # messages from the user
OPENING_TOKENS = 10_000
TOKENS_ADDED = 1_000  # by each request
WAITING_CONTEXT = OPENING_TOKENS + REQUESTS * TOKENS_ADDED  # a long job starts late in a run
JOB_SECONDS = 1_800
CHARACTERS_PER_TOKEN = 4

_RUN = (
    f"{REQUESTS} requests that open at {amount(OPENING_TOKENS)} tokens"
    f" and add {amount(TOKENS_ADDED)} each"
)


def tokens_in(characters: float) -> int:
    """Guess the tokens in text of some length."""
    return math.ceil(characters / CHARACTERS_PER_TOKEN)


def _reads(rates: Rates, every: Cadence) -> list[int]:
    """Return the tokens that the healthy run reads at the start of each request or turn."""
    run = laws.growing_run(OPENING_TOKENS, REQUESTS, TOKENS_ADDED, 0, rates)
    return [usage.cache_read for usage in run[:: REQUESTS // TURNS if every == "turn" else 1]]


def _when(every: Cadence) -> str:
    return f"on each of {TURNS} turns" if every == "turn" else "on each request"


def _estimate(ite: float, assumptions: str) -> Estimate:
    return Estimate(float(round(max(ite, 0))), assumptions)


def broken_prefix(rates: Rates, every: Cadence = "request", kept_tokens: int = 0) -> Estimate:
    """Something ahead of the history changes. `kept_tokens` before it are still read."""
    if every == "session":
        return _estimate(
            laws.rebuild_cost(OPENING_TOKENS - kept_tokens, rates),
            f"a new session writes {amount(OPENING_TOKENS)} opening tokens that it could have read",
        )
    lost = sum(max(read - kept_tokens, 0) for read in _reads(rates, every))
    return _estimate(laws.rebuild_cost(lost, rates), f"{_RUN}; the cache is lost {_when(every)}")


def uncached_loop(rates: Rates) -> Estimate:
    """A loop never asks for caching."""
    plain, cached = (
        sum(
            map(
                rates.ite,
                laws.growing_run(OPENING_TOKENS, REQUESTS, TOKENS_ADDED, 0, rates, cached=on),
            )
        )
        for on in (False, True)
    )
    return _estimate(plain - cached, f"{_RUN}; none is cached")


def rewritten_history(
    rates: Rates, every: Cadence = "request", window_tokens: int | None = None
) -> Estimate:
    """Earlier messages change, so the history is written again: at most `window_tokens` of it."""
    histories = (max(read - OPENING_TOKENS, 0) for read in _reads(rates, every))
    lost = sum(min(history, window_tokens or history) for history in histories)
    extent = f"{amount(window_tokens)} tokens of history are" if window_tokens else "the history is"
    return _estimate(
        laws.rebuild_cost(lost, rates), f"{_RUN}; {extent} written again {_when(every)}"
    )


def carried(rates: Rates, tokens: int, *, from_start: bool = False) -> Estimate:
    """Tokens enter the context, at the first request or half way, and stay to the end."""
    at = 1 if from_start else REQUESTS // 2
    return _estimate(
        tokens * rates.write + laws.carry_cost(tokens, REQUESTS - at, rates),
        f"{amount(tokens)} tokens enter at request {at} of {REQUESTS} and stay",
    )


def polls(rates: Rates, interval: float, wait: float = JOB_SECONDS) -> Estimate:
    """The model takes a turn every `interval` seconds until a job ends."""
    interval = max(interval, 1)  # a model turn takes at least this
    cost = laws.polling_cost(WAITING_CONTEXT, wait, interval, rates)
    return _estimate(
        cost - _cheapest_wait(rates, wait),
        f"a check every {duration(interval)} through a wait of {duration(wait)},"
        f" at {amount(WAITING_CONTEXT)} tokens of context",
    )


def expired_wait(rates: Rates, seconds: float, *, repeats: bool = False) -> Estimate:
    """One gap outlasts the lifetime or, with `repeats`, each of five gaps in a row does."""
    gaps = 5 if repeats else 1
    cost = gaps * laws.wait_cost(WAITING_CONTEXT, seconds, rates)
    return _estimate(
        cost - _cheapest_wait(rates, gaps * seconds),
        f"{f'{gaps} waits' if repeats else 'one wait'} of {duration(seconds)} at"
        f" {amount(WAITING_CONTEXT)} tokens of context, with a lifetime of {duration(rates.ttl)}",
    )


def _cheapest_wait(rates: Rates, wait: float) -> float:
    ticking = laws.polling_cost(WAITING_CONTEXT, wait, laws.tick_interval(rates), rates)
    return min(ticking, laws.wait_cost(WAITING_CONTEXT, wait, rates))


def crossover_advice(rates: Rates) -> str:
    """Return a clause for a finding's help, on how often to tick and when not to."""
    advice = f"check every {duration(laws.tick_interval(rates))} to keep the cache warm"
    crossover = laws.crossover_seconds(rates)
    if math.isinf(crossover):
        return advice
    return f"{advice}; past {duration(crossover)}, one long wait and one rebuild is cheaper"


def wasted_write(rates: Rates, tokens: int = OPENING_TOKENS, requests: int = REQUESTS) -> Estimate:
    """Requests pay the write premium for tokens that nothing reads."""
    return _estimate(
        laws.unread_write_cost(tokens * requests, rates),
        f"{amount(tokens)} tokens are stored and never read"
        + (f", on each of {requests} requests" if requests > 1 else ""),
    )
