"""How a prompt has a job looked after: a way to wait for it, and a way to judge it dead."""

from collections.abc import Iterator

from msgspec import Struct

from ctxlint.prose.actor import (
    Voice,
    is_about_the_product,
    orders,
    requires,
    voice_before,
)
from ctxlint.prose.commands import commands_in, is_detached
from ctxlint.prose.durations import find_durations
from ctxlint.prose.markdown import Block, Section
from ctxlint.prose.options import is_switched_off
from ctxlint.prose.prompt import Prompt
from ctxlint.prose.references import find_references
from ctxlint.prose.sentences import Sentence, lower, plain_text, sentences_in, sentences_of
from ctxlint.prose.timings import Sense, lengths
from ctxlint.prose.waits import waits_in
from ctxlint.prose.wording import closes, find, find_all, opens, says

_VERDICT_REACH = 5  # sentences
_LONG_JOB = 600  # seconds


class SilenceVerdict(Struct, frozen=True):
    silence: Sentence
    verdict: Sentence
    seconds: float | None


def silence_verdicts(prompt: Prompt) -> Iterator[SilenceVerdict]:
    """Yield each order to stop or give up on a job only because it has been quiet."""
    for section in prompt.sections_about("may_judge_silence"):
        text = lower(section.text)
        if not says("quiet", text) or says("liveness", text):
            continue
        for block in section.blocks:
            if says("quiet", lower(block.text)) and (found := _silence_verdict(block)):
                yield found
                break


def _silence_verdict(block: Block) -> SilenceVerdict | None:
    silence = next((each for each in sentences_of(block) if says("quiet", each.plain)), None)
    if silence is None or is_about_the_product(silence) or says("other_silence", silence.said):
        return None
    scope = sentences_in(block.step)
    following = block.around(0, 1)[1:]
    if len(block.step) == 1 and following and opens("consequence", lower(following[0].text)):
        scope += sentences_in(following)
    at = scope.index(silence)
    before, scope = scope[max(0, at - _VERDICT_REACH) : at], scope[at : at + _VERDICT_REACH]
    texts = [each.said for each in scope]
    seconds = next((d.high for each in scope for d in find_durations(each.plain)), None)
    is_judged = (
        seconds
        or says("over_time", *texts, *(each.said for each in before))
        or says("is_dead", *texts)
    )
    is_of_a_job = says("running_thing", *(each.plain for each in (*before[-1:], *scope[:2])))
    if not (is_judged and is_of_a_job) or any(any(orders("asks_first", s)) for s in scope):
        return None
    verdict = next(filter(_gives_up, scope), None)
    return SilenceVerdict(silence, verdict, seconds) if verdict else None


def _gives_up(sentence: Sentence) -> bool:
    if any(orders("kill", sentence)) or requires("killed", sentence):
        return True
    return any(
        says("kill_command", lower(code))
        and voice_before(sentence, at - sentence.start) is Voice.ORDER
        for at, code in sentence.code
    )


class Omission(Struct, frozen=True):
    """A ban on polling, or the launch of a long job, with no way to wait."""

    start: int
    end: int
    is_ban: bool


def missing_ways_to_wait(prompt: Prompt) -> Iterator[Omission]:
    """Yield the first omission: one protocol would serve the whole prompt."""
    for section in prompt.sections_about("may_launch"):
        omission = _ban(section) or _long_launch(prompt, section)
        if omission and not _has_a_way_to_wait(prompt, section):
            yield omission
            return


def _ban(section: Section) -> Omission | None:
    if not (says("banned_wait", lower(section.text)) and _has_a_job_in_flight(section)):
        return None
    for sentence in sentences_in(section.blocks):
        for verb in find_all("banned_wait", sentence.plain):
            is_banned = opens("banned_after", sentence.said[verb.end() :]) or (
                closes("ban", sentence.said[: verb.start()])
                and voice_before(sentence, 0) is Voice.ORDER
            )
            if is_banned and not is_about_the_product(sentence):
                return Omission(sentence.start, sentence.end, is_ban=True)
    return None


def _has_a_job_in_flight(section: Section) -> bool:
    text = "\n".join(lower(each.text) for each in section.around(1, 0))
    if says("detach_flag", text) and says("very_slow", text):
        return True
    return says("job", text) and (says("in_flight", text) or says("a_start", text))


def _long_launch(prompt: Prompt, section: Section) -> Omission | None:
    text = lower(section.text)
    if not says("may_be_long", text) or says("never_ends", text):
        return None
    if any(section.start <= wait.gap.start < section.end for wait in waits_in(prompt)):
        return None  # the model blocks on the job, which is a way to wait
    for block in section.blocks:
        near = block.around(2, 2)
        stated = lengths(sentences_in(near), Sense.LENGTH, Sense.BOUND)
        if not (any(d.high >= _LONG_JOB for d in stated) or says("very_slow", plain_text(near))):
            continue
        own = sentences_of(block)
        for sentence in own:
            if _launches(sentence, own) and not is_about_the_product(sentence):
                return Omission(sentence.start, sentence.end, is_ban=False)
        for ordered in commands_in(prompt, [block]):
            command = ordered.command
            is_left = says("detach_flag", ordered.text) and "up" not in command.words  # a service
            if is_left or is_detached(command) or says("detached", command.name):
                return Omission(ordered.start, ordered.end, is_ban=False)
    return None


def _launches(sentence: Sentence, paragraph: list[Sentence]) -> bool:
    """Whether it starts a job and leaves it running."""
    for each in paragraph:
        if detached := find("detached", each.plain):
            is_meant = voice_before(each, detached.start()) is Voice.ORDER
            return is_meant and any(orders("launch", sentence))
    return any(orders("hand_over", sentence)) and says("job", sentence.plain)


def _has_a_way_to_wait(prompt: Prompt, section: Section) -> bool:
    """Look on the default path: near the launch for any way, and further for a plain one."""
    if any(wait.gap.repeats and not wait.gap.doubtful for wait in waits_in(prompt)):
        return True
    near = section.around(1, 2)
    for other in prompt.document.sections:
        if other not in near and not says("way_to_wait", lower(other.text)):
            continue
        for block in other.blocks:
            if _gives_a_way(prompt, block, other is section) and not is_switched_off(prompt, block):
                return True
    return False


def _gives_a_way(prompt: Prompt, block: Block, is_local: bool) -> bool:
    text = lower(block.text)
    if block.kind == "fence":
        return says("waiting_call", text) or says("way_to_wait", text)
    for sentence in sentences_of(block):
        ways = [*find_all("way_to_wait", sentence.plain)]
        ways += find_all("local_way_to_wait", sentence.said) if is_local else ()
        places = [way.start() for way in ways]
        places += [
            at - sentence.start for at, code in sentence.code if says("waiting_call", lower(code))
        ]
        if any(voice_before(sentence, at) is not Voice.BAN for at in places):
            return True
        if block.kind != "row" and lengths([sentence], Sense.CADENCE, Sense.PAUSE):
            return True
        for reference in find_references(prompt.file, sentence.text):
            if reference.path.endswith(".md") and says("about_waiting", sentence.plain):
                return True
            if reference.target and says("way_to_wait", lower(reference.target.text)):
                return True
    return False
