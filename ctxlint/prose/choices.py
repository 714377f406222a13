"""Splits a regular expression into its choices, each with letters that every match of it holds.

A look at the words of a text then rules out most choices before they are compiled or run.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ctxlint.patterns import lazy_pattern


class Needle(NamedTuple):
    """Letters in a match, and whether they stand next to white space or the match's edge."""

    letters: str
    starts_word: bool
    ends_word: bool


Needles = tuple[Needle, ...]  # a match holds at least one of them
ANY_TEXT: Needles = (Needle("", False, False),)

_TOKEN = lazy_pattern(
    r"(?:(?P<letters>(?:[a-z](?![?*{+]))++)(?P<ending>[a-z]\?)?|<(?P<name>[a-z_]+)>"
    r"|(?P<open>\((?:\?(?::|<?[!=]))?)|(?P<bar>\|)|(?P<close>\))"
    r"|\[(?:\\.|[^]\\])+]|\\(?:x..|u.{4}|U.{8}|.)|.)"
    r"(?P<optional>[?*]|\{0?,\d*})?(?P<repeats>(?:\{[\d,]+})?[+?]*)"
)
_SPACE = r"\s+"


class Choice(NamedTuple):
    source: str
    needles: Needles


def choices_in(source: str, named: Callable[[str], Needles]) -> Iterator[Choice]:
    """Yield the choices of the top level. `named` gives the needles of a `<name>`."""
    source += "|"
    start = 0
    best = ANY_TEXT  # of this choice
    earlier: Needles = ()  # of the choices before it in its group
    groups: list[tuple[Needles, Needles, str, bool]] = []
    at_start = True
    for token in _TOKEN.finditer(source):
        letters, ending, name, opening, bar, closing, optional, repeats = token.groups()
        needles = named(name) if name else ()
        if letters:
            forms = (letters, letters + ending[0]) if ending else (letters,)
            needles = tuple(Needle(form, True, True) for form in forms)
        elif opening:
            groups.append((best, earlier, opening, at_start))
            best, earlier = ANY_TEXT, ()
        elif bar and groups:
            best, earlier = ANY_TEXT, earlier + best
        elif bar:
            yield Choice(source[start : token.start()], best)
            start, best = token.end(), ANY_TEXT
        elif closing:
            inside = earlier + best
            best, earlier, opened_by, at_start = groups.pop()
            needles = inside if opened_by in ("(", "(?:") else ()
        if needles and not optional:
            at_end = source.startswith((_SPACE, "|", ")"), token.end())
            if repeats or not (at_start and at_end):
                at_start, at_end = at_start and not repeats, at_end and not repeats
                needles = tuple(Needle(n, s and at_start, e and at_end) for n, s, e in needles)
            best = needles if best is ANY_TEXT or _rarity(needles) > _rarity(best) else best
        at_start = bool(opening or bar) or token[0].startswith(_SPACE)


def _rarity(needles: Needles) -> int:
    return min(len(letters) + (starts and ends) for letters, starts, ends in needles)
