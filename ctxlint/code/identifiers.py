"""Splits identifiers of any case style into words."""

from functools import lru_cache

from ctxlint.patterns import lazy_pattern

_PART = lazy_pattern(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")


@lru_cache(maxsize=4096)
def parts(name: str) -> tuple[str, ...]:
    """Return the lower-case words and the numbers of a name, in order."""
    return tuple(map(str.lower, _PART.findall(name)))


def split_words(name: str) -> list[str]:
    return [part for part in parts(name) if not part.isdigit()]


@lru_cache(maxsize=4096)
def words_in(name: str) -> frozenset[str]:
    return frozenset(split_words(name))


@lru_cache(maxsize=4096)
def last_word(name: str) -> str:
    found = split_words(name)
    return found[-1] if found else ""
