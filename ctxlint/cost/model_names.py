"""Tells a mistyped model from one that is newer than the tables."""

import re

from ctxlint.cost.prices import priced_names, tiers_at
from ctxlint.cost.rates import known_names, maker_name, rates_for
from ctxlint.errors import did_you_mean

_MISTYPED = 0.87  # the least likeness of two names that are a slip of the hand apart


def fault_in(model: str) -> str | None:
    """Return a sentence on why a name is no model's, if it is not."""
    name = maker_name(model)
    if tiers_at(model) or name in known_names():
        return None
    if meant := _meant(name):
        return f"unknown model `{model}`; did you mean `{meant}`?"
    if rates_for(model=model).provider:
        return None
    return f"unknown model `{model}`{did_you_mean(name, known_names()) or '.'}"


def _meant(name: str) -> str | None:
    from difflib import get_close_matches

    # Another version of a known family may be real, so only names with the same digits count.
    name = re.sub(r"[-@](?:\d{8}|\d{4}-\d\d-\d\d|latest)$", "", name)
    alike = [known for known in priced_names() if _digits(known) == _digits(name)]
    nearest = get_close_matches(name, alike, n=1, cutoff=_MISTYPED)
    return nearest[0] if nearest and nearest != [name] else None


def _digits(name: str) -> list[str]:
    return re.findall(r"\d", name)
