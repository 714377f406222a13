"""Whether a step tells the model itself to check on something again and again."""

import re

from ctxlint.patterns import lazy_pattern
from ctxlint.prose.actor import (
    Voice,
    directs,
    orders,
    requires,
    voice_before,
)
from ctxlint.prose.durations import Duration
from ctxlint.prose.hosts import Role
from ctxlint.prose.sentences import Sentence, plain_text, sentences_of
from ctxlint.prose.steps import Step
from ctxlint.prose.wording import closes, find, find_all, opens, says

_ONLY_CODE = lazy_pattern(r"[^a-z`]*`_+`[\s,]*(?:every|each|once|twice)?\s*")
_AFTER_THE_END = lazy_pattern(r"\buntil\b.*\bthen ")
_HABIT = 180  # seconds


def orders_checks(step: Step) -> bool:
    sentence = step.sentence
    said = sentence.said
    if _says_what_the_tool_does(step):
        return False
    if says("polls_people", said):
        return False
    if says("stay_busy", said):
        return says("look", step.context)
    looks = [*orders("look_or_looking", sentence), *orders("make_checks", sentence)]
    if any("poll" in verb[0] and opens("poll", said[verb.start() :]) for verb in looks):
        return _polls_for_a_job(step)
    if step.cadence:
        return _checks_at(step, step.cadence) and not says("busy_meanwhile", step.context)
    repeats = any(orders("repeat", sentence))
    insists = (
        repeats
        or any(closes("keeps_on", said[: verb.start()]) for verb in looks)
        or (bool(looks) and says("insistently", said))
        or _calls_back(step, looks)
    )
    if step.pause and _goes_round(step, insists):
        return not (says("retry_cause", said) or step.is_a_loop_of_work())
    acts = repeats or bool(looks) or _is_required(step)
    return acts and _checks_without_pause(step, looks, insists or bool(_again(sentence)), insists)


def _calls_back(step: Step, looks: list[re.Match[str]]) -> bool:
    """Whether a tool's result says "check again", as it will to every check until the end."""
    return (
        step.prompt.role is Role.RESULT
        and any(says("mere_look", verb[0]) for verb in looks)
        and _again(step.sentence) is not None
        and not says("retry_cause", step.context)
    )


def _checks_at(step: Step, cadence: Duration) -> bool:
    """Whether what happens at a stated pace is a check, by the model, on something awaited."""
    sentence, at = step.sentence, cadence.start
    verbs = [*orders("look_or_looking", sentence), *orders("report", sentence)]
    acts = (
        any(_governs(sentence.said, verb.start(), at) for verb in verbs)
        or _is_required(step)
        or _sets_the_pace(step)
        or (says("a_check", sentence.plain) and (directs(sentence, at) or _is_terse(step, at)))
        or _names_a_check(step, at)
    )
    if not acts:
        return False
    context = step.context
    if (
        says("until_anything", sentence.said)
        or says("until", context)
        or says("in_flight", context)
    ):
        return True
    if any(orders("report", sentence)) and not any(orders("look_or_looking", sentence)):
        return False  # updates during the model's own work take no turn of their own
    if _is_a_setting(step):
        return False
    if cadence.low > _HABIT:  # more often a habit than a wait
        return says("job", context) and says("a_check", sentence.plain)
    return (
        bool(sentence.code) or says("job", context) or says("status", plain_text(step.block.step))
    )


def _is_a_setting(step: Step) -> bool:
    """Whether a pace that has no end is one to be configured, as a probe's is."""
    block = step.block
    above = plain_text(list(block.introductions()))
    if block.kind == "row" and not says("status", step.sentence.plain):
        return not says("job", step.sentence.plain)
    return says("a_setting", step.context, above)


def _names_a_check(step: Step, at: int) -> bool:
    """Whether it is "one check every 10 s", with no program about that could make it."""
    return closes("one_check", step.sentence.said[:at]) and not says(
        "program_acts", *(each.said for each in step.neighbours)
    )


def _is_terse(step: Step, at: int) -> bool:
    """Whether it is a step with no verb: "`jobctl status` every 10 s"."""
    return _ONLY_CODE.fullmatch(step.sentence.said, 0, at) is not None


def _goes_round(step: Step, insists: bool) -> bool:
    """Whether the sentence closes a loop around a pause."""
    sentence = step.sentence
    if insists:
        return True
    if again := _again(sentence):
        is_conditional = says("condition", *(each.said for each in step.neighbours[:3]))
        return directs(sentence, again.end()) and (is_conditional or step.is_under_a_wait())
    until = find("until_anything", sentence.said)
    return (
        until is not None
        and says("a_pause", sentence.plain[: until.start()])
        and says("a_check", sentence.plain)
        and directs(sentence, until.start())
    )


def _is_required(step: Step) -> bool:
    return requires("looked_at", step.sentence) or _is_said_of_the_model(step)


def _says_what_the_tool_does(step: Step) -> bool:
    """A tool's description opens in the imperative: "Start a job and poll it"."""
    is_opening = not step.prompt.text[: step.sentence.start].strip()
    return (
        step.prompt.role is Role.TOOL and is_opening and not says("this_tool", step.sentence.said)
    )


def _is_said_of_the_model(step: Step) -> bool:
    """Whether it is "the agent checks...": an order in the third person."""
    found = find("model_acts", step.sentence.said)
    return (
        found is not None
        and step.prompt.role is not Role.TOOL  # there, "the agent" is what the tool starts
        and voice_before(step.sentence, found.start()) is Voice.ORDER
    )


def _polls_for_a_job(step: Step) -> bool:
    plain = step.sentence.plain
    if step.cadence or step.pause or step.stated_nearby:
        return True
    if says("at_a_step", plain) and not says("until_anything", plain):
        return False
    if says("until_anything", plain) or says("until", plain):
        return True
    return says("in_flight", step.context) and (says("status", plain) or says("job", plain))


def _checks_without_pause(
    step: Step, looks: list[re.Match[str]], again: bool, insists: bool
) -> bool:
    """With no time in it, only a look at a status tells a poll from a loop of work."""
    sentence = step.sentence
    if step.is_a_loop_of_work():
        return False
    looks = [verb for verb in looks if not _AFTER_THE_END.search(sentence.said, 0, verb.start())]
    if looks and all(says("passive_watch", verb[0]) for verb in looks):
        return False  # watching may be one blocking command
    if says("not_a_status", sentence.said):
        return False
    only_looks = any(says("mere_look", verb[0]) for verb in looks)
    has_an_end = says("until_anything", sentence.said) or step.is_under_a_wait()
    if only_looks and has_an_end and (insists or says("often", sentence.said)):
        return True
    if says("often", sentence.said):
        return says("status", sentence.plain) and _is_waiting_for_an_end(step)
    if again:
        if only_looks and opens("state_condition", sentence.plain):
            return True
        near = step.neighbours[:4]
        if any(says("vague_pause", each.said) for each in near):
            return step.is_under_a_wait()
        shows_status = any(
            says("status", each.plain) and any(orders("look_or_looking", each)) for each in near
        ) or says("status", plain_text([b for b in step.near if b.kind == "fence"]))
        is_of_a_job = says("job", step.context) or says("unfinished", step.context)
        return shows_status and is_of_a_job and step.is_under_a_wait()
    until = find("until", sentence.plain)
    if until is None or not until[0].startswith(("until", "till")):
        return False
    return any(
        says("status", sentence.plain[verb.start() : until.start()])
        and _governs(sentence.said, verb.start(), until.start())
        for verb in looks
    )


def _is_waiting_for_an_end(step: Step) -> bool:
    return step.is_under_a_wait() or says("in_flight", step.context)


def _sets_the_pace(step: Step) -> bool:
    """Whether it is "10 s between checks", "poll interval: 10 s" or "every 10 s:"."""
    sentence = step.sentence
    if says("check_noun", sentence.said):
        return not says("program_acts", *(each.said for each in step.neighbours))
    return (
        opens("before_cadence", sentence.said)
        and voice_before(sentence, 0) is Voice.ORDER
        and any(
            block.kind == "fence"
            or block.text.startswith("`")
            or any(orders("look", sentences_of(block)[0]))
            for block in step.block.step[1:2]
        )
    )


def _again(sentence: Sentence) -> re.Match[str] | None:
    words = find_all("again", sentence.said)
    return next((w for w in words if voice_before(sentence, w.start()) is Voice.ORDER), None)


def _governs(said: str, verb: int, phrase: int) -> bool:
    """Whether a verb and a phrase stand in one statement, with no other actor between them."""
    if phrase < verb:
        return opens("adverbial", said) or not says("third_person", said[:phrase])
    return not says("another_statement", said[verb:phrase])
