"""Looks up the phrases of `knowledge/wording/` in lower-case text.

A phrase is a list of regular expressions, matched as whole words. A space is any white space, ` ~ `
is up to five words, ` ~~ ` up to fourteen, `<name>` is another phrase, and `_+` between backticks
is inline code.
"""

import re
from collections.abc import Iterator
from functools import cache

from ctxlint.prose.knowledge import load

_REACH = 160  # how far back a phrase that ends a text may start
_SPACING = {" ~~ ": r"\S*(?:\s+\S+){0,14}?\s+", " ~ ": r"\S*(?:\s+\S+){0,5}?\s+", " ": r"\s+"}
# A phrase neither starts nor ends inside a word.
_START = r"(?:(?<![\w-])|(?!\w))"
_FILTER_START = r"(?:(?<!\w)|(?!\w))"  # a filter also passes "half-hour" and "--timeout"
_END = r"(?:(?![\w-])|(?<!\w))"


@cache
def phrases() -> dict[str, list[str]]:
    topics = ("filters", "actors", "checks", "waits", "reads")
    return {name: forms for topic in topics for name, forms in load(f"wording/{topic}").items()}


@cache
def _source(name: str) -> str:
    source = "|".join(phrases()[name]).replace("'", "['\u2019]")
    for sign, spacing in _SPACING.items():
        source = source.replace(sign, spacing)
    return f"(?:{re.sub(r'<([a-z_]+)>', lambda match: _source(match[1]), source)})"


@cache
def _pattern(name: str, tail: str = "") -> re.Pattern[str]:
    start = _FILTER_START if name in load("cues") else _START
    return re.compile(f"{start}{_source(name)}{_END}{tail}", re.ASCII)


def find(name: str, text: str) -> re.Match[str] | None:
    return _pattern(name).search(text)


def find_all(name: str, text: str) -> Iterator[re.Match[str]]:
    return _pattern(name).finditer(text)


def says(name: str, *texts: str) -> bool:
    return any(map(_pattern(name).search, texts))


def opens(name: str, text: str) -> bool:
    return _pattern(name).match(text.lstrip()) is not None


def closes(name: str, text: str) -> bool:
    text = text.rstrip()
    return _pattern(name, r"\Z").search(text, max(0, len(text) - _REACH)) is not None


@cache
def cue_words(name: str) -> frozenset[bytes]:
    """Return the words of which one must stand in a prompt for a phrase to be looked for."""
    return frozenset(load("cues")[name].encode().split())
