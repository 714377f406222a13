"""Splits a regular expression into its choices, each with text that every match of it holds.

A look at the words of a text then rules out most choices before they are compiled or run.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ctxlint.patterns import lazy_pattern

# A match holds at least one of these. Each is a sign, or letters with a space on any side where
# they stand next to white space or the match's edge.
Needles = tuple[str, ...]
ANY_TEXT: Needles = ("",)
DIGIT = "0"  # the sign that stands for them all
OTHER = "?"  # the sign that stands for all that is not ASCII

_TOKEN = lazy_pattern(
    r"(?:(?P<letters>(?:[a-z](?![?*{+]))++)(?P<ending>[a-z]\?)?|<(?P<name>[a-z_]+)>"
    r"|(?P<open>\((?:\?(?::|<?[!=]))?)|(?P<bar>\|)|(?P<close>\))"
    r"|(?P<digit>\\d|\d|\[\d-\d])|(?P<sign>[`@&/:=%]|\\[.({|])"
    r"|(?P<symbols>\[(?:\\u.{4}|\\U.{8})+])"
    r"|\[(?:\\.|[^]\\])+]|\\(?:x..|u.{4}|U.{8}|.)|.)"
    r"(?P<optional>[?*]|\{0?,\d*})?(?P<repeats>(?:\{[\d,]+})?[+?]*)"
)
_SPACE = r"\s+"
_AFTER_A_WORD = (_SPACE, "|", ")")


class Choice(NamedTuple):
    source: str
    needs: list[Needles]  # a match holds one of each; the rarest are first


def choices_in(source: str, named: Callable[[str], Needles]) -> Iterator[Choice]:
    """Yield the choices of the top level. `named` gives the needles of a `<name>`."""
    source += "|"
    start = 0
    needs: list[Needles] = []  # of this choice
    earlier: Needles = ()  # of the choices before it in its group
    groups: list[tuple[list[Needles], Needles, str, bool]] = []
    at_start = True
    for token in _TOKEN.finditer(source):
        letters, ending, name, opening, bar, closing, digit, sign, symbols, optional, repeats = (
            token.groups()
        )
        needles: Needles = ()
        if letters:
            needles = (f" {letters} ", f" {letters}{ending[0]} ") if ending else (f" {letters} ",)
        elif bar and groups:
            needs, earlier = [], earlier + _rarest(needs)
        elif bar:
            needs.sort(key=_rarity, reverse=True)
            yield Choice(source[start : token.start()], needs or [ANY_TEXT])
            start, needs = token.end(), []
        elif opening:
            groups.append((needs, earlier, opening, at_start))
            needs, earlier = [], ()
        elif closing:
            inside = earlier + _rarest(needs)
            needs, earlier, opened_by, at_start = groups.pop()
            needles = inside if opened_by in ("(", "(?:") else ()
        elif name:
            needles = named(name)
        elif digit or sign or symbols:
            needles = (sign[-1] if sign else DIGIT if digit else OTHER,)
        if needles and not optional and "" not in needles:
            if repeats or not at_start:
                needles = tuple(map(str.lstrip, needles))
            if repeats or not source.startswith(_AFTER_A_WORD, token.end()):
                needles = tuple(map(str.rstrip, needles))
            needs.append(needles)
        at_start = bool(opening or bar) or token[0].startswith(_SPACE)


def _rarest(needs: list[Needles]) -> Needles:
    return needs[0] if len(needs) == 1 else max(needs, key=_rarity, default=ANY_TEXT)


def _rarity(needles: Needles) -> int:
    return min(map(len, needles))
