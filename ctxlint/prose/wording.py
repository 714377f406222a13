"""Looks up the phrases of `knowledge/wording/` in lower-case text.

A phrase is a list of regular expressions, matched as whole words. A space is any white space, ` ~ `
is up to five words, ` ~~ ` up to fourteen, `<name>` is another phrase, and `_+` between backticks
is inline code.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import repeat
from string import ascii_letters, digits, whitespace
from typing import NamedTuple

from msgspec import Struct

from ctxlint.patterns import lazy_pattern
from ctxlint.prose.choices import DIGIT, Choice, Needles, choices_in
from ctxlint.prose.knowledge import load
from ctxlint.scanning import contains, translate

_REACH = 160  # how far back a phrase that ends a text may start
_SPACING = {" ~~ ": r"\S*(?:\s+\S+){0,14}?\s+", " ~ ": r"\S*(?:\s+\S+){0,5}?\s+", " ": r"\s+"}
# A phrase neither starts nor ends inside a word.
_START, _FILTER_START, _END = r"(?!(?<=[\w-])\w)", r"(?!(?<=\w)\w)", r"(?!(?<=\w)[\w-])"
_WORD = f"{ascii_letters}{digits}_"
_LETTERS = bytes(b if bytes([b]).isalpha() else ord(" ") for b in range(256)).lower()
_SIGNS = bytes.maketrans(digits.encode(), DIGIT.encode() * len(digits))
_NO_SIGNS = (ascii_letters + whitespace).encode()
_NAME = lazy_pattern(r"<([a-z_]+)>")
# A letter, or a group whose choices each start with one.
_FIRST_LETTERS = lazy_pattern(
    r"(?:[a-z]|\(\?:(?:[a-z](?![?*{])(?:[^()|]|\([^()]*\))*+(?:\||(?=\))))++(?<!\|)\))(?![?*{])"
)


@cache
def phrases() -> dict[str, list[str]]:
    topics = ("filters", "actors", "checks", "waits", "reads")
    return {name: forms for topic in topics for name, forms in load(f"wording/{topic}").items()}


@cache
def _source(name: str) -> str:
    source = "|".join(phrases()[name]).replace("'", "['\u2019]")
    for sign, spacing in _SPACING.items():
        source = source.replace(sign, spacing)
    return source


def _expanded(source: str) -> str:
    return _NAME.sub(lambda match: f"(?:{_expanded(_source(match[1]))})", source)


@cache
def _choices(name: str) -> list[Choice]:
    choices = []
    for choice in choices_in(_source(name), _needles):
        other = _NAME.fullmatch(choice.source)
        choices += _choices(other[1]) if other else [choice]
    return choices


@cache
def _needles(name: str) -> Needles:
    return tuple({needle: None for choice in _choices(name) for needle in choice.needs[0]})


class _Need(Struct):
    """Needles, sorted by where they are looked up."""

    words: frozenset[bytes]
    parts: list[bytes]


class _Text(Struct):
    words: frozenset[bytes]
    traits: bytes  # its words between spaces, and then its signs


@cache
def _need(needles: Needles) -> _Need:
    words = {needle for needle in needles if needle[:1] == needle[-1:] == " "}
    parts = [needle.encode() for needle in needles if needle not in words]
    return _Need(frozenset("".join(words).encode().split()), parts)


class _Matcher:
    """A compiled choice."""

    def __init__(self, is_filter: bool, source: str, tail: str) -> None:
        # A filter also passes "half-hour" and "--timeout".
        self._inside = _WORD if is_filter else f"{_WORD}-"
        source = _expanded(source)
        # `re` skips ahead to the first letters of a pattern, unless an assertion leads them.
        if not _FIRST_LETTERS.match(source):
            source = (_FILTER_START if is_filter else _START) + source
            self._inside = ""
        pattern = re.compile(f"{source}{_END}{tail}", re.ASCII)
        self.match, self._search = pattern.match, pattern.search

    def search(self, text: str, at: int = 0) -> re.Match[str] | None:
        while (match := self._search(text, at)) and (at := match.start()):
            if text[at - 1] not in self._inside:
                break
            at += 1
        return match


_matcher = cache(_Matcher)


class _Option:
    """A choice of one phrase, whose further needs and patterns are made when first asked for."""

    def __init__(self, choice: Choice, is_filter: bool) -> None:
        self._choice, self._is_filter = choice, is_filter
        self.needs: list[_Need] | None = None
        self.matchers: dict[str, _Matcher] = {}  # by what must follow

    def further_needs(self) -> list[_Need]:
        self.needs = list(map(_need, self._choice.needs[1:]))
        return self.needs

    def compiled(self, tail: str) -> _Matcher:
        self.matchers[tail] = _matcher(self._is_filter, self._choice.source, tail)
        return self.matchers[tail]


class _Phrase:
    """The choices of a phrase as bits, by the needles that they need most."""

    def __init__(self, name: str) -> None:
        is_filter = name in load("cues")
        self.options = [_Option(choice, is_filter) for choice in _choices(name)]
        self.by_word: dict[bytes, int] = {}
        by_part: dict[bytes, int] = {}
        for number, choice in enumerate(_choices(name)):
            need = _need(choice.needs[0])
            for word in need.words:
                self.by_word[word] = self.by_word.get(word, 0) | 1 << number
            for part in need.parts:
                by_part[part] = by_part.get(part, 0) | 1 << number
        self.words = frozenset(self.by_word)
        self.by_part = list(by_part.items())


_phrase = cache(_Phrase)


def letters_of(text: str) -> bytes:
    """Return the text's letters in lower case and spaces for the rest, with a byte a character."""
    return translate(text.encode("ascii", "replace"), _LETTERS)


@lru_cache(maxsize=256)
def _read(text: str) -> _Text:
    data = text.encode("ascii", "replace")
    letters = translate(data, _LETTERS)
    signs = data.translate(_SIGNS, _NO_SIGNS)
    return _Text(frozenset(letters.split()), b" %b %b" % (letters, signs))


def _words_of(text: str) -> frozenset[bytes]:
    return _read(text).words


def _matchers(name: str, text: str, tail: str = "") -> Iterator[_Matcher]:
    """Yield, in their order, the choices of a phrase that the text does not rule out."""
    phrase, read = _phrase(name), _read(text)
    words, traits = read.words, read.traits
    bits = 0
    for word in phrase.words & words:
        bits |= phrase.by_word[word]
    for part, its_bits in phrase.by_part:
        if contains(traits, part):
            bits |= its_bits
    while bits:
        option = phrase.options[(bits & -bits).bit_length() - 1]
        bits &= bits - 1
        for need in option.further_needs() if option.needs is None else option.needs:
            if words.isdisjoint(need.words) and not any(map(contains, repeat(traits), need.parts)):
                break
        else:
            yield option.matchers.get(tail) or option.compiled(tail)


def find(name: str, text: str) -> re.Match[str] | None:
    return next(find_all(name, text), None)


def find_all(name: str, text: str) -> Iterator[re.Match[str]]:
    """Yield what one pattern of all the choices would: the leftmost match, of the first choice."""
    ahead = {match: each for each in _matchers(name, text) if (match := each.search(text))}
    while ahead:
        first = min(ahead, key=re.Match.start)
        yield first
        at = max(first.end(), first.start() + 1)
        ahead = {
            renewed: each
            for match, each in (ahead.items() if at <= len(text) else ())
            if (renewed := match if match.start() >= at else each.search(text, at))
        }


def says(name: str, *texts: str) -> bool:
    for text in texts:
        for matcher in _matchers(name, text):
            if matcher.search(text):
                return True
    return False


def opens(name: str, text: str) -> bool:
    text = text.lstrip()
    return any(matcher.match(text) for matcher in _matchers(name, text))


def closes(name: str, text: str) -> bool:
    text = text.rstrip()
    start = max(0, len(text) - _REACH)
    return any(matcher.search(text, start) for matcher in _matchers(name, text[start:], r"\Z"))


class Cue(NamedTuple):
    """An entry of `knowledge/cues.yaml`."""

    words: frozenset[bytes]
    near: frozenset[bytes]
    reach: int


@cache
def cues(name: str) -> list[Cue]:
    """Return the words that must stand in a prompt for a phrase to be looked for."""
    return [
        Cue(_words_of(cue["words"]), _words_of(cue.get("near", "")), cue.get("reach", 0))
        for cue in load("cues")[name]
    ]


def has_cue_word(name: str, text: str) -> bool:
    return any(not cue.words.isdisjoint(_words_of(text)) for cue in cues(name))
