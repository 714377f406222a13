"""Dollar prices: the makers' list prices, from a table made by `scripts/make_cost_tables.py`."""

import math
import os
import re
import time
from functools import cache

import msgspec
from msgspec import Struct

from ctxlint.cost.rates import Usage, maker_name, weighed

PRICED_TOKENS = 1e6
_DAY = 86_400


class Names(Struct, frozen=True, omit_defaults=True):
    """The names that one entry answers to."""

    equal: tuple[str, ...] = ()
    starts: tuple[str, ...] = ()
    holds: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()

    def match(self, name: str) -> bool:
        return (
            name in self.equal
            or name.startswith(self.starts)
            or any(part in name for part in self.holds)
            or any(re.search(pattern, name) for pattern in self.patterns)
        )


class Tier(Struct, frozen=True, array_like=True):
    """Dollars per million tokens, for a request whose context is above some size."""

    above: int
    input: float
    output: float
    cache_read: float
    cache_write: float
    cache_write_long: float


class Period(Struct, frozen=True, omit_defaults=True):
    tiers: tuple[Tier, ...]  # smallest first
    since: int = 0  # Unix time
    daily: tuple[int, int] | None = None  # from and to, in seconds after midnight UTC

    def covers(self, at: float) -> bool:
        if self.daily is None:
            return at >= self.since
        start, end = self.daily
        return (at - start) % _DAY < (end - start) % _DAY


class PricedModel(Struct, frozen=True):
    names: Names
    periods: tuple[Period, ...]  # the last that covers a time applies


class Maker(Struct, frozen=True):
    names: Names
    models: tuple[PricedModel, ...]


def usd(
    model: str | None, usage: Usage, at: float | None = None, *, requests: float = 1
) -> float | None:
    """Price `requests` of one size made at Unix time `at`, or now. An unknown model has none."""
    return usd_in(tiers_at(model, at), usage, requests)


def usd_in(tiers: tuple[Tier, ...], usage: Usage, requests: float) -> float | None:
    if not tiers:
        return None
    context = usage.context / requests if requests else math.inf
    return weighed(tier_for(tiers, context), usage) / PRICED_TOKENS


def tiers_at(model: str | None, at: float | None = None) -> tuple[Tier, ...]:
    """Return a model's prices at a time, or nothing for an unknown model."""
    periods = _periods(model) if model else ()
    if len(periods) < 2:
        return periods[0].tiers if periods else ()
    moment = time.time() if at is None else at
    return next((period for period in reversed(periods) if period.covers(moment)), periods[0]).tiers


def tier_for(tiers: tuple[Tier, ...], context: float) -> Tier:
    tier = tiers[0]
    for higher in tiers:
        if context > higher.above:
            tier = higher
    return tier


def usd_of_ite(model: str | None, ite: float, at: float | None = None) -> float | None:
    """Price a cost in input-token equivalents at the model's base input price."""
    one_token = usd(model, Usage(input=1), at)
    return None if one_token is None else ite * one_token


def priced_names() -> list[str]:
    """Return the names, and the starts of names, that have a price."""
    entries = [entry.names for maker in _table() for entry in maker.models]
    return [name for names in entries for name in (*names.equal, *names.starts)]


@cache
def _periods(model: str) -> tuple[Period, ...]:
    name = maker_name(model)
    maker = next((maker for maker in _table() if maker.names.match(name)), None)
    models = maker.models if maker else ()
    return next((entry.periods for entry in models if entry.names.match(name)), ())


@cache
def _table() -> tuple[Maker, ...]:
    with open(os.path.join(os.path.dirname(__file__), "prices.json"), "rb") as stream:
        return msgspec.json.decode(stream.read(), type=tuple[Maker, ...])
