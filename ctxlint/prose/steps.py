"""A sentence read with the steps around it: what it waits for, and at what pace."""

import re
from functools import cached_property

from ctxlint.patterns import lazy_pattern
from ctxlint.prose.actor import (
    Voice,
    is_in_an_order,
    orders,
    voice_before,
)
from ctxlint.prose.commands import Snippet, snippets_in
from ctxlint.prose.durations import Duration
from ctxlint.prose.gaps import plain_sleeps
from ctxlint.prose.markdown import Block
from ctxlint.prose.options import default_seconds
from ctxlint.prose.prompt import Prompt
from ctxlint.prose.sentences import (
    Sentence,
    lower,
    plain_text,
    remembered,
    sentences_in,
    sentences_of,
)
from ctxlint.prose.timings import Sense, timings_in
from ctxlint.prose.wording import find_all, says

_NAMED_INTERVAL = lazy_pattern(
    r"(?i:every|sleep|wait)\s+[`${<]*([A-Za-z]\w*[_.][\w.]*\w|[A-Z]{4,}|(?=\}))[`}>]*\s*(min)?"
)


class Step:
    def __init__(self, prompt: Prompt, sentence: Sentence) -> None:
        self.prompt = prompt
        self.sentence = sentence
        self.block = sentence.block

    @cached_property
    def near(self) -> list[Block]:
        return self.block.around(3, 2)

    @cached_property
    def neighbours(self) -> list[Sentence]:
        """The nearest sentences, this one first."""
        at = self.sentence.start
        others = [each for each in sentences_in(self.near) if each is not self.sentence]
        return [self.sentence, *sorted(others, key=lambda each: abs(each.start - at))[:7]]

    @cached_property
    def context(self) -> str:
        fences = [block for block in self.near if block.kind == "fence"]
        texts = [each.plain for each in self.neighbours]
        return "\n".join((*texts, plain_text(fences), *map(lower, self.block.section.titles[:1])))

    @cached_property
    def snippets(self) -> list[Snippet]:
        blocks = [block for block in self.near if "sleep" in block.text]
        return [snippet for block in blocks for snippet in snippets_in(self.prompt, block)]

    @cached_property
    def cadence(self) -> Duration | None:
        sentence = self.sentence
        for timing in timings_in(sentence):
            is_spacing = timing.sense is not Sense.LENGTH and says("between_checks", sentence.said)
            if (timing.sense is not Sense.CADENCE and not is_spacing) or not timing.length.low:
                continue
            # "Don't let more than 20 s pass" is a ban on longer gaps.
            at = 0 if says("no_longer_than", sentence.said) else timing.length.start
            if voice_before(sentence, at) is Voice.ORDER:
                return timing.length
        return None

    @cached_property
    def pause(self) -> Duration | None:
        """The pause that this step or a neighbouring one orders."""
        for sentence in self.neighbours[:5]:
            for timing in timings_in(sentence):
                at = timing.length.start
                if timing.sense is Sense.PAUSE and is_in_an_order(sentence, at):
                    return timing.length
        for snippet in self.snippets:
            for command, seconds in plain_sleeps(snippet):
                if snippet.is_ordered(command):
                    return Duration(seconds, seconds)
        return None

    def interval(self) -> Duration | None:
        return self.cadence or self.pause or self.named_interval or self.stated_nearby

    @cached_property
    def stated_nearby(self) -> Duration | None:
        for sentence in self.neighbours:
            for timing in timings_in(sentence):
                is_own = voice_before(sentence, timing.length.start) is Voice.ORDER
                if timing.sense is Sense.CADENCE and is_own:
                    return timing.length
        return None

    @cached_property
    def interval_name(self) -> re.Match[str] | None:
        return _NAMED_INTERVAL.search(self.sentence.text)

    @property
    def named_interval(self) -> Duration | None:
        name = self.interval_name
        seconds = default_seconds(self.prompt, name[1], 60 if name[2] else 1) if name else None
        return Duration(seconds, seconds) if seconds else None

    def is_under_a_wait(self) -> bool:
        """Whether the step hangs on a condition such as "while it is still running"."""
        above = [
            sentence for block in self.block.introductions() for sentence in sentences_of(block)
        ]
        return any(
            voice_before(each, found.start()) is not Voice.BAN
            for each in (*self.neighbours[:3], *above)
            for found in find_all(
                "until" if each is self.sentence or each in above else "unfinished", each.plain
            )
        )

    def is_a_loop_of_work(self) -> bool:
        if self._is_a_whole_loop():
            return _orders_work(self.sentence)
        return any(map(_orders_work, (*self.neighbours[:5], *sentences_in(self.block.step))))

    def _is_a_whole_loop(self) -> bool:
        """Whether it is "while it runs, pause and look again", which repeats no other step."""
        sentence = self.sentence
        return (
            says("pause_and_look", sentence.said)
            and says("unfinished", sentence.plain)
            and not says("repeat", sentence.said)
        )


@remembered
def _orders_work(sentence: Sentence) -> bool:
    return any(orders("work", sentence)) or says("paging", sentence.said)
