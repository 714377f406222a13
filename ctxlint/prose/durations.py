"""Lengths of time as people and tools write them."""

import re
from collections.abc import Iterator

from msgspec import Struct

from ctxlint.cost.wording import duration
from ctxlint.patterns import lazy_pattern

MINUTE = 60
HOUR = 3600

_UNITS = {
    **dict.fromkeys(("ms", "msec", "msecs", "millisecond", "milliseconds", "毫秒"), 0.001),
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds", "秒"), 1),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes", "分钟", "分"), MINUTE),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours", "小时", "時間"), HOUR),
    **dict.fromkeys(("d", "day", "days"), 24 * HOUR),
}
_SMALL = (
    *("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"),
    *("twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_NUMBER_WORDS = {
    **{word: value for value, word in enumerate(_SMALL, 1)},
    **{word: 10 * value for value, word in enumerate(_TENS, 2)},
}
_ROUGH_WORDS = {"half": 0.5, "quarter": 0.25, "couple": 2, "few": 3, "several": 4, "many": 4}

_DIGITS = r"(?:\d{1,3}(?:[,_]\d{3}){1,3}|\d{1,12})(?:\.\d{1,6})?"
_COMPOUND = rf"(?:{'|'.join(_TENS)})[- ](?:{'|'.join(_SMALL[:9])})\b"
_WORDS = "|".join((_COMPOUND, *_TENS, *_SMALL))
_ROUGH = (
    r"half[- ](?:an?[- ])?|(?:a )?quarter[- ](?:of )?(?:an )?|(?:a )?couple (?:of )?"
    r"|(?:a )?few |several |many |an? |(?<=every )|(?<=each )|(?<=per )"
)
_UNIT = "|".join(sorted(_UNITS, key=len, reverse=True))
_RANGE = r" ?(?:[-\u2013\u2014~]|to|or) ?"
_DURATION = lazy_pattern(
    (
        rf"(?<![\w.$])(?:(?:(?!{_COMPOUND})(?P<low>{_DIGITS}|{_WORDS})"
        rf" ?(?P<low_unit>{_UNIT})?{_RANGE})?"
        rf"(?P<high>{_DIGITS}|{_WORDS})(?: \(\d+\))?\+?(?: ?|-)(?:more |full )?(?P<unit>{_UNIT})"
        rf"|(?P<rough>{_ROUGH})(?P<rough_unit>(?:second|minute|hour|day)s?))"
        rf"(?:(?P<half> and a half)| ?(?:and )?(?P<more>\d\d?) ?(?P<more_unit>{_UNIT}))?(?![\w'])"
    )
    .replace("[- ]", r"[-\s]")
    .replace(" ?", r"\s{0,3}")
    .replace(" ", r"\s"),
    re.ASCII,
)
_BARE_NUMBER = lazy_pattern(_DIGITS, re.ASCII)


class Duration(Struct, frozen=True):
    """A length or a range of lengths in seconds, and where it stands in the text."""

    low: float
    high: float
    start: int = 0
    end: int = 0

    def __str__(self) -> str:
        if self.low == self.high:
            return duration(self.high)
        return f"{duration(self.low)} to {duration(self.high)}"


def _number(text: str) -> float:
    if text[0].isdigit():
        return float(text.replace(",", ""))
    return sum(_NUMBER_WORDS[word] for word in text.replace("-", " ").split())


def find_durations(text: str) -> Iterator[Duration]:
    """Yield each length of time in lower-case text."""
    for match in _DURATION.finditer(text):
        if match["unit"]:
            unit = _UNITS[match["unit"]]
            low = high = _number(match["high"]) * unit
            if match["low"]:
                low = _number(match["low"]) * _UNITS[match["low_unit"] or match["unit"]]
        else:
            if match["rough_unit"] == "second" and _is_ordinal(text, match.end()):
                continue
            unit = _UNITS[match["rough_unit"]]
            amounts = (size for word, size in _ROUGH_WORDS.items() if word in match["rough"])
            low = high = next(amounts, 1) * unit
        extra = unit / 2 if match["half"] else 0
        if match["more"]:
            extra = int(match["more"]) * _UNITS[match["more_unit"]]
        yield Duration(min(low, high) + extra, max(low, high) + extra, *match.span())


_AFTER_A_SECOND = lazy_pattern(r"\s*(?:$|[^\w\s`]|(?:or|and|then|un?till?|while|between|for)\b)")


def _is_ordinal(text: str, end: int) -> bool:
    """Whether the word that ends here is the one in "a second signal"."""
    return not _AFTER_A_SECOND.match(text, end)


def parse_duration(text: str, unit: float = 1) -> float | None:
    """Return the seconds in an argument such as `90`, `10m` or `1h30m`, or None."""
    text = text.strip().lower()
    if _BARE_NUMBER.fullmatch(text):
        return _number(text) * unit
    found = next(find_durations(text), None)
    return found.high if found and (found.start, found.end) == (0, len(text)) else None
