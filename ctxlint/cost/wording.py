"""Quantities as reports and messages spell them."""


def amount(value: float) -> str:
    """Spell tokens or ITE to three figures: `950`, `26.6k`, `1.04M`."""
    rounded = float(f"{value:.3g}")
    for size, suffix in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if abs(rounded) >= size:
            return f"{rounded / size:g}{suffix}"
    return str(round(value))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def dollars(value: float) -> str:
    sign = "-" if value < 0 else ""
    return f"{sign}${abs(value):,.{4 if 0 < abs(value) < 0.1 else 2}f}"


def duration(seconds: float) -> str:
    """Spell a length of time: `30 s`, `4 min`, `1.5 h`."""
    if seconds >= 3600:
        return f"{round(seconds / 3600, 1):g} h"
    if seconds >= 60:
        return f"{round(seconds / 60, 1):g} min"
    return f"{round(seconds, 2):g} s"
