"""Orders to check on something again and again, with a model turn for each check."""

import math
import re
from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import memo
from ctxlint.prose.actor import (
    Voice,
    directs,
    is_about_the_product,
    orders,
    requires,
    voice_before,
    voice_in_fence,
)
from ctxlint.prose.commands import Snippet, is_shell_fence, snippets_in
from ctxlint.prose.durations import Duration
from ctxlint.prose.gaps import Gap, plain_sleeps, sleep_seconds, waiting_loops
from ctxlint.prose.hosts import Role
from ctxlint.prose.markdown import Block, Section
from ctxlint.prose.options import default_seconds, is_switched_off
from ctxlint.prose.prompt import Prompt, mentions
from ctxlint.prose.sentences import Sentence, lower, plain_text, sentences_in, sentences_of
from ctxlint.prose.timings import Sense, lengths, timings_in
from ctxlint.prose.wording import closes, find, find_all, opens, says

_NAMED_INTERVAL = lazy_pattern(
    r"(?i:every|sleep|wait)\s+[`${<]*([A-Za-z]\w*[_.][\w.]*\w|[A-Z]{4,}|(?=\}))[`}>]*\s*(min)?"
)
_ONLY_CODE = lazy_pattern(r"[^a-z`]*`_+`[\s,]*(?:every|each|once|twice)?\s*")
_HABIT = 180  # seconds
_SHORT_JOB = 60  # seconds; a wait that is over this soon takes only a few checks


def polls_in(prompt: Prompt) -> list[Gap]:
    """Return a gap for each pace that a section orders, or the first poll if none states one."""
    gaps: dict[object, Gap] = {}
    for section in prompt.sections_about("may_poll"):
        for sentence in _statements(prompt, section):
            if says("may_poll", sentence.plain) or says("repeat", sentence.said):
                for gap in _Reading(prompt, sentence).gaps():
                    pace = (section, gap.length.high) if gap.length else None
                    gaps.setdefault((pace, gap.doubtful), gap)
    is_stated = any(gap.length and not gap.doubtful for gap in gaps.values())
    return [gap for gap in gaps.values() if gap.length or not is_stated]


@memo
def _loop_steps(prompt: Prompt) -> set[float | None]:
    """Return the length of each sleep that stands in a shell loop."""
    sections = {prompt.document.section_at(at) for at in prompt.offsets([b"sleep"])}
    return {
        sleep_seconds(command, snippet.script)
        for section in sections
        for block in section.blocks
        if block.kind == "fence" and "sleep" in block.text
        for snippet in snippets_in(prompt, block)
        for command, _ in waiting_loops(snippet)
    }


def _statements(prompt: Prompt, section: Section) -> Iterator[Sentence]:
    """Yield the section's sentences, and the comments that speak in its shell fences."""
    for block in section.blocks:
        yield from sentences_of(block)
        if is_shell_fence(block) and "sleep" in block.text and "#" in block.text:
            for snippet in snippets_in(prompt, block):
                for comment in snippet.script.comments:
                    start, text = block.start + comment.start, lower(comment.text)
                    if voice_in_fence(block, start) is Voice.ORDER:
                        yield Sentence(block, start, text, text)


def _governs(said: str, verb: int, phrase: int) -> bool:
    """Whether a verb and a phrase stand in one statement, with no other actor between them."""
    if phrase < verb:
        return opens("adverbial", said) or not says("third_person", said[:phrase])
    return not says("another_statement", said[verb:phrase])


class _Reading:
    """One sentence, read with the steps around it."""

    def __init__(self, prompt: Prompt, sentence: Sentence) -> None:
        self.prompt = prompt
        self.sentence = sentence
        self.block = sentence.block

    @cached_property
    def _near(self) -> list[Block]:
        return self.block.around(3, 2)

    @cached_property
    def _neighbours(self) -> list[Sentence]:
        """The nearest sentences, this one first."""
        at = self.sentence.start
        others = [each for each in sentences_in(self._near) if each is not self.sentence]
        return [self.sentence, *sorted(others, key=lambda each: abs(each.start - at))[:7]]

    @cached_property
    def _context(self) -> str:
        fences = [block for block in self._near if block.kind == "fence"]
        texts = [each.plain for each in self._neighbours]
        return "\n".join((*texts, plain_text(fences), *map(lower, self.block.section.titles[:1])))

    @cached_property
    def _snippets(self) -> list[Snippet]:
        blocks = [block for block in self._near if "sleep" in block.text]
        return [snippet for block in blocks for snippet in snippets_in(self.prompt, block)]

    def gaps(self) -> Iterator[Gap]:
        if gap := self._gap():
            yield gap
            # "every 60 s, or 5 minutes for long runs" orders a second pace.
            plain = self.sentence.plain
            for length in lengths([self.sentence], Sense.OTHER, Sense.LENGTH) if gap.length else ():
                if closes("alternative", plain[: length.start]) and opens(
                    "in_a_case", plain[length.end :]
                ):
                    yield replace(gap, length=length)

    def _gap(self) -> Gap | None:
        sentence = self.sentence
        if not self._orders_checks() or is_about_the_product(sentence):
            return None
        if says("few_tries", *(each.said for each in self._neighbours[:4])):
            return None
        loops = [
            longest
            for snippet in self._snippets
            if self._is_about(snippet.block)
            for _, longest in waiting_loops(snippet)
        ]
        if loops:
            # The loop does the checking. The model's own turn comes when the call returns.
            repeats_it = any(orders("repeat", sentence)) and says("until", sentence.plain)
            if not repeats_it or math.isinf(loops[0]):
                return None
            length: Duration | None = Duration(loops[0], loops[0])
        elif says("one_call", sentence.said):
            return None
        else:
            length = self._interval()
        job = max((each.high for each in lengths(self._neighbours, Sense.LENGTH)), default=None)
        limit = max((each.high for each in lengths([sentence], Sense.BOUND)), default=math.inf)
        if limit <= _SHORT_JOB or (length is None and self._each_check_waits()):
            return None
        return Gap(
            start=sentence.start,
            end=sentence.end,
            length=length,
            repeats=True,
            doubtful=self._is_doubtful(length),
            job_seconds=job if job and job > _SHORT_JOB else None,
        )

    def _is_about(self, block: Block) -> bool:
        refers_back = block.index < self.block.index and says("repeat", self.sentence.said)
        return refers_back or abs(block.index - self.block.index) <= 1

    def _orders_checks(self) -> bool:
        sentence = self.sentence
        said = sentence.said
        if self._says_what_the_tool_does():
            return False
        if says("stay_busy", said):
            return says("look", self._context)
        looks = [*orders("look_or_looking", sentence), *orders("make_checks", sentence)]
        if any("poll" in verb[0] and opens("poll", said[verb.start() :]) for verb in looks):
            return self._polls_for_a_job()
        if self._cadence:
            return self._checks_at(self._cadence) and not says("busy_meanwhile", self._context)
        repeats = any(orders("repeat", sentence))
        insists = (
            repeats
            or any(closes("keeps_on", said[: verb.start()]) for verb in looks)
            or (bool(looks) and says("insistently", said))
        )
        if self._pause and self._goes_round(insists):
            return not (says("retry_cause", said) or self._is_a_loop_of_work())
        acts = repeats or bool(looks) or self._is_required()
        return acts and self._checks_without_pause(looks, insists or says("again", said), insists)

    def _checks_at(self, cadence: Duration) -> bool:
        """Whether what happens at a stated pace is a check, by the model, on something awaited."""
        sentence, at = self.sentence, cadence.start
        verbs = [*orders("look_or_looking", sentence), *orders("report", sentence)]
        acts = (
            any(_governs(sentence.said, verb.start(), at) for verb in verbs)
            or self._is_required()
            or self._sets_the_pace()
            or (says("a_check", sentence.plain) and (directs(sentence, at) or self._is_terse(at)))
            or self._names_a_check(at)
        )
        if not acts:
            return False
        context = self._context
        if (
            says("until_anything", sentence.said)
            or says("until", context)
            or says("in_flight", context)
        ):
            return True
        if cadence.low > _HABIT:  # more often a habit than a wait
            return says("job", context) and says("a_check", sentence.plain)
        return bool(sentence.code) or says("job", context) or says("status", context)

    def _names_a_check(self, at: int) -> bool:
        """Whether it is "one check every 10 s", with no program about that could make it."""
        return closes("one_check", self.sentence.said[:at]) and not says(
            "program_acts", *(each.said for each in self._neighbours)
        )

    def _is_terse(self, at: int) -> bool:
        """Whether it is a step with no verb: "`jobctl status` every 10 s"."""
        return _ONLY_CODE.fullmatch(self.sentence.said, 0, at) is not None

    def _goes_round(self, insists: bool) -> bool:
        """Whether the sentence closes a loop around a pause."""
        sentence = self.sentence
        if insists:
            return True
        if again := find("again", sentence.said):
            is_conditional = says("condition", *(each.said for each in self._neighbours[:3]))
            return directs(sentence, again.end()) and (is_conditional or self._is_under_a_wait())
        until = find("until_anything", sentence.said)
        return (
            until is not None
            and says("a_pause", sentence.plain[: until.start()])
            and says("a_check", sentence.plain)
            and directs(sentence, until.start())
        )

    def _is_required(self) -> bool:
        return requires("looked_at", self.sentence) or self._is_said_of_the_model()

    def _says_what_the_tool_does(self) -> bool:
        """A tool's description opens in the imperative: "Start a job and poll it"."""
        is_opening = not self.prompt.text[: self.sentence.start].strip()
        return (
            self.prompt.role is Role.TOOL
            and is_opening
            and not says("this_tool", self.sentence.said)
        )

    def _is_said_of_the_model(self) -> bool:
        """Whether it is "the agent checks...": an order in the third person."""
        found = find("model_acts", self.sentence.said)
        return (
            found is not None
            and self.prompt.role is not Role.TOOL  # there, "the agent" is what the tool starts
            and voice_before(self.sentence, found.start()) is Voice.ORDER
        )

    def _is_a_loop_of_work(self) -> bool:
        steps = [*self._neighbours[:5], *sentences_in(self.block.step)]
        return any(any(orders("work", each)) or says("paging", each.said) for each in steps)

    def _polls_for_a_job(self) -> bool:
        plain = self.sentence.plain
        if self._cadence or self._pause or self._stated_nearby:
            return True
        if says("at_a_step", plain) and not says("until_anything", plain):
            return False
        if says("until_anything", plain) or says("until", plain):
            return True
        return says("in_flight", self._context) and (says("status", plain) or says("job", plain))

    def _checks_without_pause(self, looks: list[re.Match[str]], again: bool, insists: bool) -> bool:
        """With no time in it, only a look at a status tells a poll from a loop of work."""
        sentence = self.sentence
        if self._is_a_loop_of_work():
            return False
        if looks and all(says("passive_watch", verb[0]) for verb in looks):
            return False  # watching may be one blocking command
        if says("not_a_status", sentence.said):
            return False
        only_looks = any(says("mere_look", verb[0]) for verb in looks)
        has_an_end = says("until_anything", sentence.said) or self._is_under_a_wait()
        if only_looks and has_an_end and (insists or says("often", sentence.said)):
            return True
        if says("often", sentence.said):
            return says("status", sentence.plain) and self._is_waiting_for_an_end()
        if again:
            if only_looks and opens("state_condition", sentence.plain):
                return True
            near = self._neighbours[:4]
            if any(says("vague_pause", each.said) for each in near):
                return self._is_under_a_wait()
            shows_status = any(
                says("status", each.plain) and any(orders("look_or_looking", each)) for each in near
            ) or says("status", plain_text([b for b in self._near if b.kind == "fence"]))
            return shows_status and says("job", self._context) and self._is_under_a_wait()
        until = find("until", sentence.plain)
        if until is None or not until[0].startswith(("until", "till")):
            return False
        return any(
            says("status", sentence.plain[verb.start() : until.start()])
            and _governs(sentence.said, verb.start(), until.start())
            for verb in looks
        )

    def _is_waiting_for_an_end(self) -> bool:
        return self._is_under_a_wait() or says("in_flight", self._context)

    def _is_under_a_wait(self) -> bool:
        """Whether the step hangs on a condition such as "while it is still running"."""
        above = [
            sentence for block in self.block.introductions() for sentence in sentences_of(block)
        ]
        return any(
            voice_before(each, found.start()) is not Voice.BAN
            for each in (*self._neighbours[:3], *above)
            for found in find_all(
                "until" if each is self.sentence or each in above else "unfinished", each.plain
            )
        )

    def _sets_the_pace(self) -> bool:
        """Whether it is "10 s between checks", "poll interval: 10 s" or "every 10 s:"."""
        sentence = self.sentence
        if says("check_noun", sentence.said):
            return not says("program_acts", *(each.said for each in self._neighbours))
        return (
            opens("before_cadence", sentence.said)
            and voice_before(sentence, 0) is Voice.ORDER
            and any(
                block.kind == "fence"
                or block.text.startswith("`")
                or any(orders("look", sentences_of(block)[0]))
                for block in self.block.step[1:2]
            )
        )

    @cached_property
    def _cadence(self) -> Duration | None:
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
    def _pause(self) -> Duration | None:
        """The pause that this step or a neighbouring one orders."""
        for sentence in self._neighbours[:5]:
            for timing in timings_in(sentence):
                at = timing.length.start
                if timing.sense is Sense.PAUSE and voice_before(sentence, at) is Voice.ORDER:
                    return timing.length
        for snippet in self._snippets:
            for command, seconds in plain_sleeps(snippet):
                if snippet.is_ordered(command):
                    return Duration(seconds, seconds)
        return None

    def _interval(self) -> Duration | None:
        return self._cadence or self._pause or self._named_interval or self._stated_nearby

    @cached_property
    def _stated_nearby(self) -> Duration | None:
        for sentence in self._neighbours:
            for timing in timings_in(sentence):
                is_own = voice_before(sentence, timing.length.start) is Voice.ORDER
                if timing.sense is Sense.CADENCE and is_own:
                    return timing.length
        return None

    @cached_property
    def _name(self) -> re.Match[str] | None:
        return _NAMED_INTERVAL.search(self.sentence.text)

    @property
    def _named_interval(self) -> Duration | None:
        name = self._name
        seconds = default_seconds(self.prompt, name[1], 60 if name[2] else 1) if name else None
        return Duration(seconds, seconds) if seconds else None

    def _each_check_waits(self) -> bool:
        """Whether what is repeated is itself a long wait, whose length is judged on its own."""
        code = [
            lower(code)
            for each in self._neighbours[:3]
            for at, code in each.code
            if voice_before(each, at - each.start) is Voice.ORDER
        ]
        code += [plain_text([block]) for block in self._near if block.kind == "fence"]
        return says("blocking_call", *code)

    def _is_doubtful(self, length: Duration | None) -> bool:
        earlier = self.block.section.blocks[max(0, self.block.index - 12) : self.block.index + 1]
        return (
            says("delegated", *(sentence.said for sentence in sentences_in(earlier)))
            or (length is None and self._name is not None)
            or (length is not None and length.high in _loop_steps(self.prompt))
            or (length is None and mentions(self.prompt, "long_poll"))
            or is_switched_off(self.prompt, self.block)
        )
