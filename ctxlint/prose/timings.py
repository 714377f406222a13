"""What each length of time in a sentence is the length of."""

from collections.abc import Iterator
from enum import Enum, auto

from msgspec import Struct

from ctxlint.patterns import lazy_pattern
from ctxlint.prose.durations import Duration, find_durations
from ctxlint.prose.sentences import Sentence, remembered
from ctxlint.prose.wording import closes, opens

_TIMES = lazy_pattern(r"(?:(once)|(twice)|(\w+)\s+times)\s*$")
_BARE_SLEEP = lazy_pattern(r"\bsleep (\d{1,6})(?=[,;)]|\.?$|\. | (?:and|then|between)\b)")
_COUNTS = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "ten": 10, "few": 3, "several": 4}


class Sense(Enum):
    CADENCE = auto()  # "every 10 s"
    PAUSE = auto()  # "wait 10 s", "again in 10 s"
    BOUND = auto()  # "up to 10 minutes"
    LENGTH = auto()  # "takes 10 minutes"
    OTHER = auto()


class Timing(Struct, frozen=True):
    sense: Sense
    length: Duration  # its offsets are indexes into the sentence
    sentence: Sentence


@remembered
def timings_in(sentence: Sentence) -> tuple[Timing, ...]:
    return tuple(_timings(sentence))


def _timings(sentence: Sentence) -> Iterator[Timing]:
    text = sentence.plain
    for sleep in _BARE_SLEEP.finditer(sentence.said):
        seconds = int(sleep[1])
        yield Timing(Sense.PAUSE, Duration(seconds, seconds, *sleep.span(1)), sentence)
    for length in find_durations(text):
        before, after = text[: length.start], text[length.end :]
        times = _TIMES.search(before.removesuffix("per ").removesuffix("every ")[-30:])
        if times and not text[length.start].isdigit():
            count = 2 if times[2] else _count(times[3] or "1")
            share = Duration(length.low / count, length.high / count, length.start, length.end)
            yield Timing(Sense.CADENCE, share, sentence)
        else:
            yield Timing(_sense(before, after), length, sentence)


def _count(word: str) -> int:
    return max(1, int(word)) if word.isdecimal() and len(word) < 5 else _COUNTS.get(word, 1)


def _sense(before: str, after: str) -> Sense:
    if closes("before_cadence", before) or opens("after_cadence", after):
        return Sense.CADENCE
    if closes("before_bound", before) or opens("after_bound", after):
        return Sense.BOUND
    if closes("before_pause", before) or opens("after_pause", after):
        return Sense.PAUSE
    if closes("before_length", before) or opens("after_length", after):
        return Sense.LENGTH
    return Sense.OTHER


def lengths(sentences: list[Sentence], *senses: Sense) -> list[Duration]:
    """Return the lengths of time of some senses that the sentences state."""
    return [
        timing.length
        for sentence in sentences
        for timing in timings_in(sentence)
        if timing.sense in senses
    ]
