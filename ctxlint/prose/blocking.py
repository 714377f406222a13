"""Orders that hold the model in one wait: a sleep, a slow command or a blocking tool call."""

from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from ctxlint.patterns import lazy_pattern
from ctxlint.prose.actor import (
    Voice,
    is_about_the_product,
    is_in_an_order,
    orders,
    voice_before,
    voice_in_fence,
)
from ctxlint.prose.commands import commands_in, is_detached, snippets_in, traits_of
from ctxlint.prose.durations import Duration, parse_duration
from ctxlint.prose.gaps import Gap, sleep_seconds, waiting_loops
from ctxlint.prose.markdown import SOURCE_LANGUAGES, Block
from ctxlint.prose.prompt import Prompt
from ctxlint.prose.sentences import Sentence, lower, plain_text, sentences_in, sentences_of
from ctxlint.prose.timings import Sense, Timing, lengths, timings_in
from ctxlint.prose.wording import find_all, says

_LIMIT_ARGUMENT = lazy_pattern(
    r"(?P<name>(?<![\w-])(?:--)?(?:(?:wait|max)[-_])?(?:timeout|block_until|wait(?=[-_])|yield_time)"
    r"(?:[-_]?(?:ms|s|secs?|seconds))?)[\"'`]?(?:\s*[:=]\s*|\s+(?:(?:of|to)\s+)?)[\"'`]?"
    r"(?P<value>\d[\d_,]*\d(?:\s?ms|[smh])?|\d[mh])(?![\w.]\w|\s*(?:sec|min|hour))"
)
_TOOL_CALL = lazy_pattern(
    r"\b(?:[A-Z]\w+Output|\w*(?:[Bb]ash|shell|exec|wait)\w*)\s*\(|(?m:^\s*command:)"
)
_VERB_AFTER = 9  # characters in which "a 10-minute wait" names its pause
_QUICK_JOB = 180  # seconds
_HOST_CALL = lazy_pattern(r"(?m)^\s*(?:Bash|TaskOutput)\(")
_MILLISECONDS_FROM = 10_000  # a round number this large, with no unit, is not in seconds


def blocking_waits_in(prompt: Prompt) -> Iterator[Gap]:
    for section in prompt.sections_about("may_wait"):
        for block in section.blocks:
            if says("may_wait", plain_text([block])):
                yield from _Reading(prompt, block).gaps()


class _Reading:
    """One block, read with its neighbours."""

    def __init__(self, prompt: Prompt, block: Block) -> None:
        self.prompt = prompt
        self.block = block
        self.near = block.around(2, 2)
        self.sentences = sentences_in(self.near)

    def gaps(self) -> Iterator[Gap]:
        yield from self._sleeps()
        stated = (timing for each in sentences_of(self.block) for timing in timings_in(each))
        for gap in (*self._limits(), *filter(None, map(self._stated_wait, stated))):
            yield replace(gap, doubtful=self._is_usually_quick(gap))

    def _is_usually_quick(self, gap: Gap) -> bool:
        """Whether the wait is a limit, on a job that the section says is soon over."""
        if not (gap.is_bound or "timeout" in lower(self.prompt.text[gap.start : gap.end])):
            return False
        return self._job_is_quick

    @cached_property
    def _job_is_quick(self) -> bool:
        usual = [each for each in sentences_in(self.block.around(4, 6)) if says("usual", each.said)]
        stated = lengths(usual, Sense.LENGTH)
        return bool(stated) and all(length.high <= _QUICK_JOB for length in stated)

    def _is_detached(self, blocks: list[Block]) -> bool:
        """Whether the blocks send the work to the background."""
        for sentence in sentences_in(blocks):
            for found in find_all("detached", sentence.plain):
                if voice_before(sentence, found.start()) is not Voice.BAN:
                    return True
        fences = [block for block in blocks if block.kind == "fence"]
        return says("detached", plain_text(fences)) or any(
            is_detached(ordered.command) for ordered in commands_in(self.prompt, blocks)
        )

    def _own_step(self) -> list[Block]:
        lead_in = self.block.lead_in if self.block.kind == "fence" else None
        return [lead_in, self.block] if lead_in else self.block.step

    @cached_property
    def _step_is_detached(self) -> bool:
        return self._is_detached(self._own_step())

    @cached_property
    def _is_near_a_detached_job(self) -> bool:
        return self._is_detached(self.near)

    @cached_property
    def _job_length(self) -> Duration | None:
        stated = lengths(self.sentences, Sense.LENGTH)
        return max(stated, key=lambda length: length.high, default=None)

    def _sleeps(self) -> Iterator[Gap]:
        if "sleep" not in self.block.text:
            return
        lead_in = [self.block.lead_in] if self.block.lead_in else []
        if self._is_detached(lead_in if self.block.kind == "fence" else []):
            return
        for snippet in snippets_in(self.prompt, self.block):
            if snippet.sentence and says("run_in_background", snippet.sentence.plain):
                continue
            loops = dict(waiting_loops(snippet))
            for command in snippet.script.commands:
                seconds = sleep_seconds(command, snippet.script)
                is_detached_loop = command in loops and says(
                    "detached", " ".join(command.words[:2])
                )
                if is_detached(command) or is_detached_loop or not (seconds or command in loops):
                    continue
                if not snippet.is_ordered(command):
                    continue
                start, end = snippet.offset + command.start, snippet.offset + command.end
                text = self.prompt.text[start:end]
                if seconds:
                    yield Gap(start=start, end=end, length=Duration(seconds, seconds), command=text)
                job = self._job_length
                if command in loops and job and not self._step_is_detached:
                    longest = min(loops[command], job.high)
                    length = Duration(min(job.low, longest), longest)
                    yield Gap(start=start, end=end, length=length, command=text)

    def _limits(self) -> Iterator[Gap]:
        """Yield the time limits of calls that block on a slow job."""
        block, text = self.block, lower(self.block.text)
        for match in _LIMIT_ARGUMENT.finditer(text):
            name, value = match["name"], match["value"]
            number = parse_duration(value) or 0
            is_flag = name.startswith("--") or text[match.end("name")] == " "
            in_ms = name.endswith("ms") or (
                number >= _MILLISECONDS_FROM and number % 1000 == 0 and not name.endswith("s")
            )
            seconds = parse_duration(value, 0.001 if in_ms else 1)
            start = block.start + match.start()
            call = self._call_at(start, is_flag)
            if seconds and call is not None and self._blocks_on_a_slow_job(call):
                job = self._job_length
                known = job is not None and job.high <= seconds
                length = job if known else Duration(seconds, seconds)
                yield Gap(
                    start=start, end=block.start + match.end(), length=length, is_bound=not known
                )

    def _call_at(self, offset: int, is_flag: bool) -> str | None:
        """Return the text of the ordered call that holds an offset."""
        for ordered in commands_in(self.prompt, [self.block]) if is_flag else ():
            if ordered.start <= offset < ordered.end:
                command = ordered.command
                return (
                    None
                    if is_detached(command)
                    else lower(ordered.text) + " slow" * traits_of(command).slow
                )
        if self.block.kind == "fence":
            is_call = _HOST_CALL.search(self.block.text) or (
                _TOOL_CALL.search(self.block.text) and self.block.language not in SOURCE_LANGUAGES
            )
            is_ordered = voice_in_fence(self.block, offset) is Voice.ORDER
            return lower(self.block.text) if is_call and is_ordered else None
        for sentence in sentences_of(self.block):
            if sentence.start <= offset < sentence.end and is_in_an_order(
                sentence, offset - sentence.start
            ):
                return sentence.plain
        return None

    def _blocks_on_a_slow_job(self, call: str) -> bool:
        if says("waiter", call) and not says("run_in_background", call):
            return not says("short_wait", call)
        if says("detached", call) or self._step_is_detached:
            return False
        return bool(self._job_length) or says("slow", call, plain_text(self._own_step()))

    def _stated_wait(self, timing: Timing) -> Gap | None:
        sentence, length = timing.sentence, timing.length
        if sentence.said[length.start] == "_" or says("not_a_job", sentence.said):
            return None
        if says("new_session", sentence.said):
            return None
        if is_about_the_product(sentence) or not self._holds_the_model(timing):
            return None
        is_bound = timing.sense is Sense.BOUND
        return Gap(start=sentence.start, end=sentence.end, length=length, is_bound=is_bound)

    def _holds_the_model(self, timing: Timing) -> bool:
        sentence, length, sense = timing.sentence, timing.length, timing.sense
        if sense is Sense.PAUSE:
            pauses = any(orders("pause", sentence, length.end + _VERB_AFTER))
            is_own = is_in_an_order(sentence, length.start)
            return pauses and is_own and not says("run_in_background", sentence.plain)
        if sense is Sense.CADENCE or self._checks_meanwhile:
            return False
        if sense is Sense.OTHER and not says("blocking", sentence.said):
            return False
        if sense is Sense.BOUND and not says("job_takes", sentence.said[: length.start]):
            return self._waits_up_to(sentence, length)
        return self._runs_in_the_foreground(sentence, length)

    @cached_property
    def _checks_meanwhile(self) -> bool:
        """Whether the model takes turns while the job runs, so that its length is not the gap."""
        return bool(lengths(self.sentences, Sense.CADENCE)) or any(
            says("checks_meanwhile", each.said) and says("may_poll", each.plain)
            for each in self.sentences
        )

    def _waits_up_to(self, sentence: Sentence, length: Duration) -> bool:
        if not is_in_an_order(sentence, length.start):
            return False
        return any(orders("wait", sentence)) or self._blocks_on_a_slow_job(sentence.plain)

    def _runs_in_the_foreground(self, sentence: Sentence, length: Duration) -> bool:
        """Whether the model is told to sit through the job whose length the sentence gives."""
        if voice_before(sentence, 0) is not Voice.ORDER:
            return False
        blocks = self._is_told_to_block
        if blocks and says("waiter", sentence.plain) and is_in_an_order(sentence, length.start):
            return not says("run_in_background", sentence.plain)
        if self._is_near_a_detached_job:
            return False
        if blocks:
            return any(any(orders("run", each)) for each in self._wider_step)
        is_its_length = (
            bool(sentence.code)
            or says("job_or_it", sentence.said)
            or any(orders("run_command", sentence))
        )
        return is_its_length and self._runs_a_command

    @cached_property
    def _wider_step(self) -> list[Sentence]:
        """The step and the prose on either side. A fence above stands for its lead-in."""
        above = [
            each.lead_in if each.kind == "fence" and each.lead_in else each
            for each in self.block.around(1, 0)[:-1]
        ]
        return sentences_in([*above, *self.block.step, *self.block.around(0, 1)[1:]])

    @cached_property
    def _is_told_to_block(self) -> bool:
        return any(
            voice_before(each, found.start()) is Voice.ORDER
            for each in self._wider_step
            for found in find_all("blocking", each.said)
        )

    @cached_property
    def _runs_a_command(self) -> bool:
        return (
            any(any(orders("run_command", each)) for each in sentences_in(self.block.step))
            and any(commands_in(self.prompt, self.block.step))
            and not says("returns_at_once", plain_text(self.near))
        )
