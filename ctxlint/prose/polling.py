"""The gaps between model turns that orders to poll make."""

import math
from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import memo
from ctxlint.prose.actor import (
    Voice,
    is_about_the_product,
    orders,
    voice_before,
    voice_in_fence,
)
from ctxlint.prose.checking import orders_checks
from ctxlint.prose.commands import is_shell_fence, snippets_in
from ctxlint.prose.durations import Duration
from ctxlint.prose.gaps import Gap, sleep_seconds, waiting_loops
from ctxlint.prose.hosts import Role
from ctxlint.prose.markdown import Block, Section
from ctxlint.prose.options import is_switched_off
from ctxlint.prose.prompt import Prompt, mentions
from ctxlint.prose.sentences import Sentence, lower, plain_text, sentences_of
from ctxlint.prose.steps import Step
from ctxlint.prose.timings import Sense, lengths
from ctxlint.prose.wording import closes, has_cue_word, opens, says

_INTERFACE = lazy_pattern(r"(?<![a-z])(?:api|sdk)(?![a-z])[^/]*$")
_MOST_SENTENCES = 500  # each is weighed with its neighbours, which takes up to a millisecond
_SHORT_JOB = 60  # seconds; a wait that is over this soon takes only a few checks


def polls_in(prompt: Prompt) -> list[Gap]:
    """Return a gap for each pace that a section orders, or the first poll if none states one."""
    gaps: dict[object, Gap] = {}
    candidates = (
        sentence
        for section in prompt.sections_about("may_poll")
        for sentence in _statements(prompt, section)
        if says("may_poll", sentence.plain) or says("repeat", sentence.said)
    )
    for sentence in islice(candidates, _MOST_SENTENCES):
        for gap in _gaps(Step(prompt, sentence)):
            pace = (sentence.block.section, gap.length.high) if gap.length else None
            gaps.setdefault((pace, gap.doubtful), gap)
    if unread := next(candidates, None):
        prompt.project.report_problem(
            prompt.file.path,
            f"analysis cut short: more than {_MOST_SENTENCES} sentences speak of polling; "
            f"those from line {prompt.span(unread.start, unread.end).line} are not checked for it",
        )
    is_stated = any(gap.length and not gap.doubtful for gap in gaps.values())
    return [gap for gap in gaps.values() if gap.length or not is_stated]


@memo
def _loop_steps(prompt: Prompt) -> set[float | None]:
    """Return the length of each sleep that stands in a shell loop."""
    sections = {prompt.document.section_at(at) for at in prompt.offsets([b"sleep"])}
    fences = (block for section in sections for block in section.blocks if block.kind == "fence")
    return {pause for block in fences for pause, _ in _loops_in(prompt, block)}


@memo
def _loops_in(prompt: Prompt, block: Block) -> list[tuple[float | None, float]]:
    """Return the sleep of each shell loop in a block, and the longest that the loop can take."""
    return [
        (sleep_seconds(command, snippet.script), longest)
        for snippet in (snippets_in(prompt, block) if "sleep" in block.text else ())
        for command, longest in waiting_loops(snippet)
    ]


def _statements(prompt: Prompt, section: Section) -> Iterator[Sentence]:
    """Yield the section's sentences, and the comments that speak in its shell fences."""
    for block in section.blocks:
        if block.kind != "fence" and has_cue_word("may_poll", block.text):
            yield from sentences_of(block)
        if is_shell_fence(block) and "sleep" in block.text and "#" in block.text:
            for snippet in snippets_in(prompt, block):
                for comment in snippet.script.comments:
                    start, text = block.start + comment.start, lower(comment.text)
                    if voice_in_fence(block, start) is Voice.ORDER:
                        yield Sentence(block, start, text, text)


def _gaps(step: Step) -> Iterator[Gap]:
    if gap := _gap(step):
        yield gap
        # "every 60 s, or 5 minutes for long runs" orders a second pace.
        plain = step.sentence.plain
        for length in lengths([step.sentence], Sense.OTHER, Sense.LENGTH) if gap.length else ():
            if closes("alternative", plain[: length.start]) and opens(
                "in_a_case", plain[length.end :]
            ):
                yield replace(gap, length=length)


def _gap(step: Step) -> Gap | None:
    sentence = step.sentence
    if not orders_checks(step) or is_about_the_product(sentence):
        return None
    if says("new_session", sentence.said):
        return None
    if says("few_tries", *(each.said for each in step.neighbours[:4])):
        return None
    loops = [
        longest
        for block in step.near
        if _is_about(step, block)
        for _, longest in _loops_in(step.prompt, block)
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
        length = step.interval()
    job = max((each.high for each in lengths(step.neighbours, Sense.LENGTH)), default=None)
    limit = max((each.high for each in lengths([sentence], Sense.BOUND)), default=math.inf)
    if limit <= _SHORT_JOB or (length is None and _each_check_waits(step)):
        return None
    return Gap(
        start=sentence.start,
        end=sentence.end,
        length=length,
        repeats=True,
        is_rate_limit=says("a_floor", sentence.said) and says("a_fallback", sentence.said),
        doubtful=_is_doubtful(step, length),
        job_seconds=job if job and job > _SHORT_JOB else None,
    )


def _is_about(step: Step, block: Block) -> bool:
    refers_back = block.index < step.block.index and says("repeat", step.sentence.said)
    return refers_back or abs(block.index - step.block.index) <= 1


def _each_check_waits(step: Step) -> bool:
    """Whether what is repeated is itself a long wait, whose length is judged on its own."""
    code = [
        lower(code)
        for each in step.neighbours[:3]
        for at, code in each.code
        if voice_before(each, at - each.start) is Voice.ORDER
    ]
    code += [plain_text([block]) for block in step.near if block.kind == "fence"]
    return says("blocking_call", *code)


def _documents_an_interface(prompt: Prompt) -> bool:
    """Whether it is a manual of an API, whose advice is mostly for code that calls it."""
    return prompt.role is Role.REFERENCE and bool(_INTERFACE.search(prompt.file.path.lower()))


def _is_a_loops_pace(step: Step, length: Duration) -> bool:
    """Whether a shell loop sleeps for just that long, or one close by for a time in the range."""
    return length.high in _loop_steps(step.prompt) or any(
        length.low <= (pause or 0) <= length.high
        for block in step.near
        for pause, _ in _loops_in(step.prompt, block)
    )


def _awaits_a_signal(step: Step) -> bool:
    """Whether it waits for an event, with no sign that this takes long."""
    return says("an_event", step.sentence.said) and not (
        says("slow", step.context) or lengths(step.neighbours, Sense.LENGTH)
    )


def _only_stays_busy(step: Step) -> bool:
    """Whether the model must keep its turn, but is given no check to repeat."""
    return says("stay_busy", step.sentence.said) and not any(
        says("mere_look", verb[0]) or says("poll", verb[0])
        for each in step.neighbours[:4]
        for verb in orders("look_or_looking", each)
    )


@memo
def _delegates(_prompt: Prompt, block: Block) -> bool:
    return says("delegated", *(sentence.said for sentence in sentences_of(block)))


def _is_doubtful(step: Step, length: Duration | None) -> bool:
    earlier = step.block.section.blocks[max(0, step.block.index - 12) : step.block.index + 1]
    return (
        any(_delegates(step.prompt, block) for block in earlier)
        or (length is None and step.interval_name is not None)
        or (length is not None and _is_a_loops_pace(step, length))
        or (length is None and _awaits_a_signal(step))
        or (length is None and mentions(step.prompt, "long_poll"))
        or (length is None and _only_stays_busy(step))
        or (length is None and says("with_restraint", step.sentence.said))
        or _documents_an_interface(step.prompt)
        or is_switched_off(step.prompt, step.block)
    )
