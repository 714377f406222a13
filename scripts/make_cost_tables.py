"""Write the two JSON tables of `ctxlint/cost/`, whose sources are slow to load.

`providers.json` comes from `providers.yaml`. `prices.json` comes from genai-prices (MIT, Pydantic),
and holds each maker that a bare model name identifies. Run this when either source changes.
"""

import re
from collections import defaultdict
from datetime import UTC, datetime, time
from pathlib import Path
from typing import Any

import msgspec
import yaml
from genai_prices import types
from genai_prices.data_snapshot import get_snapshot

from ctxlint.cost import prices


def pattern_of(clause: Any) -> str:
    match clause:
        case types.ClauseEquals():
            return f"^{re.escape(clause.equals.lower())}$"
        case types.ClauseStartsWith():
            return f"^{re.escape(clause.starts_with.lower())}"
        case types.ClauseEndsWith():
            return f"{re.escape(clause.ends_with.lower())}$"
        case types.ClauseContains():
            return re.escape(clause.contains.lower())
        case types.ClauseOr():
            return "|".join(map(pattern_of, clause.or_))
        case types.ClauseAnd():
            return "^" + "".join(f"(?=.*(?:{pattern_of(part)}))" for part in clause.and_)
    return str(clause.regex)


def names_of(clause: Any) -> prices.Names:
    """Keep plain comparisons apart from patterns, which are slow to compile."""
    found: dict[str, list[str]] = defaultdict(list)
    pending = [clause]
    for part in pending:
        match part:
            case types.ClauseOr():
                pending.extend(part.or_)
            case types.ClauseEquals():
                found["equal"].append(part.equals.lower())
            case types.ClauseStartsWith():
                found["starts"].append(part.starts_with.lower())
            case types.ClauseContains():
                found["holds"].append(part.contains.lower())
            case _:
                found["patterns"].append(pattern_of(part))
    return prices.Names(**{kind: tuple(values) for kind, values in found.items()})


def tiers_of(price: Any) -> tuple[prices.Tier, ...]:
    def listed(name: str, otherwise: Any) -> Any:
        value = getattr(price, f"{name}_mtok", None)
        return otherwise if value is None else value

    def at(value: Any, size: int) -> float:
        if not isinstance(value, types.TieredPrices):
            return float(value)
        return float([value.base, *(tier.price for tier in value.tiers if tier.start <= size)][-1])

    plain = listed("input", None)
    if plain is None:
        return ()
    write = listed("cache_write", plain)
    columns = (
        plain,
        listed("output", 0),
        listed("cache_read", plain),
        write,
        listed("cache_write_1h", write),
    )
    sizes = {tier.start for value in columns for tier in getattr(value, "tiers", ())}
    return tuple(
        prices.Tier(size, *(at(value, size) for value in columns)) for size in sorted({0, *sizes})
    )


def period_of(price: Any) -> prices.Period:
    if not isinstance(price, types.ConditionalPrice):
        return prices.Period(tiers_of(price))
    tiers, when = tiers_of(price.prices), price.constraint
    if when is None:
        return prices.Period(tiers)
    if isinstance(when, types.StartDateConstraint):
        return prices.Period(tiers, int(datetime.combine(when.start_date, time(), UTC).timestamp()))
    start, end = (t.hour * 3600 + t.minute * 60 for t in (when.start_time, when.end_time))
    return prices.Period(tiers, daily=(start, end))


def entry_of(model: Any) -> prices.PricedModel:
    listed = model.prices if isinstance(model.prices, list) else [model.prices]
    periods = (period for period in map(period_of, listed) if period.tiers)
    return prices.PricedModel(names_of(model.match), tuple(periods))


def main() -> None:
    folder = Path(prices.__file__).parent
    providers = yaml.safe_load((folder / "providers.yaml").read_bytes())
    (folder / "providers.json").write_bytes(msgspec.json.encode(providers) + b"\n")
    makers = []
    for provider in get_snapshot().providers:
        if provider.model_match is not None:
            names = msgspec.json.encode(names_of(provider.model_match))
            models = b",\n".join(msgspec.json.encode(entry_of(model)) for model in provider.models)
            makers.append(b'{"names":%s,"models":[\n%s]}' % (names, models))
    (folder / "prices.json").write_bytes(b"[%s]\n" % b",\n".join(makers))


if __name__ == "__main__":
    main()
