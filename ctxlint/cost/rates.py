"""What a model charges, in input-token equivalents (ITE), and how its prompt cache behaves."""

import math
import os
from functools import cache
from typing import Any, Protocol

from msgspec import Struct, json, structs

from ctxlint.config import Config
from ctxlint.errors import UsageError, did_you_mean
from ctxlint.patterns import lazy_pattern

WEIGHT_NAMES = ("input", "output", "cache-read", "cache-write", "cache-write-long")

# A router's or cloud's label ahead of the maker's name: `openai/`, `anthropic:`, `us.anthropic.`.
_ROUTE = lazy_pattern(r"^(?:.*/)?(?:[a-z-]+:(?=[a-z]+-))?(?:(?:[a-z-]+\.)?(?:anthropic|amazon)\.)?")
_VARIANT = lazy_pattern(r"(?:-v\d+:\d+|\[\w+\])$")


class Usage(Struct, frozen=True, gc=False):
    """The tokens of one request or the sum of many."""

    input: int = 0  # uncached input only
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0
    cache_write_long: int = 0  # the part of `cache_write` stored with the long lifetime

    @property
    def context(self) -> int:
        """Every token of the prompt."""
        return self.input + self.cache_read + self.cache_write

    @property
    def prefill(self) -> int:
        """The tokens of the prompt that the cache did not serve."""
        return self.input + self.cache_write

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.input + other.input,
            self.output + other.output,
            self.cache_read + other.cache_read,
            self.cache_write + other.cache_write,
            self.cache_write_long + other.cache_write_long,
        )


class Weights(Protocol):
    """What a token of each kind costs, in any unit."""

    @property
    def input(self) -> float: ...
    @property
    def output(self) -> float: ...
    @property
    def cache_read(self) -> float: ...
    @property
    def cache_write(self) -> float: ...
    @property
    def cache_write_long(self) -> float: ...


class Rates(Struct, frozen=True, kw_only=True, cache_hash=True):
    """The defaults are those of most Claude models, and stand in for an unknown model."""

    provider: str = ""
    input: float = 1.0
    output: float = 5.0
    cache_read: float = 0.1
    cache_write: float = 1.25  # with the short lifetime
    cache_write_long: float = 2.0
    short_ttl: int = 300  # seconds
    long_ttl: int | None = 3600  # None where no longer lifetime is on offer
    ttl: int = 300  # the lifetime in force
    min_prefix: int = 1024  # a shorter prefix is not cached
    cache_step: int = 1  # a prefix is reused in whole steps of this many tokens
    batch: float = 0.5  # the share of the price that a request in a batch pays
    needs_markers: bool = True  # nothing is cached unless the request asks

    @property
    def holds_long(self) -> bool:
        return self.long_ttl is not None and self.ttl > self.short_ttl

    @property
    def write(self) -> float:
        """The weight of a cache write with the lifetime in force."""
        return self.cache_write_long if self.holds_long else self.cache_write

    def with_ttl(self, seconds: int) -> "Rates":
        return structs.replace(self, ttl=seconds)

    def ite(self, usage: Usage) -> float:
        return weighed(self, usage)


def weighed(weights: Weights, usage: Usage) -> float:
    # With the float on the left, Python does not try the integer's product first.
    return (
        weights.input * usage.input
        + weights.output * usage.output
        + weights.cache_read * usage.cache_read
        + weights.cache_write * (usage.cache_write - usage.cache_write_long)
        + weights.cache_write_long * usage.cache_write_long
    )


def maker_name(model: str) -> str:
    """Return a model's name as its maker spells it, without a router's or cloud's additions."""
    return _VARIANT.sub("", _ROUTE.sub("", model.strip().lower()))


def rates_for(config: Config | None = None, model: str | None = None) -> Rates:
    """Return the rates of `model`, or else of the configured one, with the config's overrides."""
    config = config or Config()
    return _rates(model or config.model, config.cache_ttl, tuple(config.weights.items()))


@cache
def _rates(model: str | None, ttl: int | None, weights: tuple[tuple[str, float], ...]) -> Rates:
    fields = _fields_of(model) if model else {}
    for key, weight in weights:
        if key.replace("_", "-") not in WEIGHT_NAMES:
            raise UsageError(f"unknown weight `{key}`{did_you_mean(key, WEIGHT_NAMES)}")
        if not 0 <= weight < math.inf:
            raise UsageError(f"the weight `{key}` must be zero or more, not {weight}")
        fields[key.replace("-", "_")] = weight
    rates = Rates(**fields)
    return rates.with_ttl(ttl or rates.short_ttl)


def _fields_of(model: str) -> dict[str, Any]:
    """Start from the provider's entry, and apply each family that matches, in order."""
    name = maker_name(model).replace(".", "-") + "-"

    def matches(entry: dict[str, Any]) -> bool:
        return any(name.startswith(f"{start}-") for start in entry["models"])

    for provider, entry in _providers().items():
        if matches(entry) or provider == model:
            fields = {"provider": provider, **entry["rates"]}
            for family in filter(matches, entry.get("families", ())):
                fields.update(family["rates"])
            return fields
    return {}


def known_names() -> list[str]:
    """Return the names of the providers and of their families of models."""
    entries = [e for entry in _providers().values() for e in (entry, *entry.get("families", ()))]
    return [*_providers(), *(name for entry in entries for name in entry["models"])]


@cache
def marker_keys() -> tuple[str, ...]:
    """Return the keys that set a cache breakpoint in a request to any provider."""
    return tuple(key for entry in _providers().values() for key in entry.get("markers", ()))


@cache
def _providers() -> dict[str, Any]:
    # Made from providers.yaml, since importing a YAML parser takes longer than many a run.
    with open(os.path.join(os.path.dirname(__file__), "providers.json"), "rb") as stream:
        return json.decode(stream.read(), type=dict[str, Any])
