"""Quantities as people write them in options and settings: `2.5M`, `90%`, `5 min`."""

import math
from collections.abc import Mapping
from string import ascii_lowercase

SECONDS: Mapping[str, float] = {
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), 60),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), 3_600),
    **dict.fromkeys(("d", "day", "days"), 86_400),
    **dict.fromkeys(("w", "week", "weeks"), 604_800),
}
MULTIPLES: Mapping[str, float] = {"k": 1e3, "m": 1e6, "b": 1e9}


def quantity(text: str, units: Mapping[str, float] | None = None) -> float | None:
    """Read a finite number, zero or more, that one of `units` may follow."""
    text = text.strip().lower()
    digits = text.rstrip(ascii_lowercase + "%")
    unit = text[len(digits) :]
    try:
        value = float(digits) * ((units or {})[unit] if unit else 1)
    except (KeyError, ValueError):
        return None
    return value if 0 <= value < math.inf else None
