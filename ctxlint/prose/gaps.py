"""A gap between two model turns, and the gaps that shell commands make."""

import math
from collections.abc import Iterator

from msgspec import Struct

from ctxlint.patterns import lazy_pattern
from ctxlint.prose.commands import Snippet, is_detached
from ctxlint.prose.durations import Duration, parse_duration
from ctxlint.prose.knowledge import load
from ctxlint.shell import Command, Loop, Script, parse_shell

_ROUNDS = lazy_pattern(
    r"\{[01]\.\.(\d{1,6})\}|seq (?:[01] )?(\d{1,6})\s*[)`]|(?:<=?|-l[te]) *(\d{1,6})\b"
)


class Gap(Struct, frozen=True, kw_only=True):
    """An order that makes the model wait, once or between checks."""

    start: int
    end: int
    length: Duration | None  # None when the prompt does not say
    repeats: bool = False
    is_bound: bool = False  # the wait may end sooner
    is_rate_limit: bool = False  # the least interval of a loop that is only a fallback
    doubtful: bool = False
    job_seconds: float | None = None
    command: str = ""


def sleep_seconds(command: Command, script: Script) -> float | None:
    if command.name != "sleep" or len(command.words) < 2:
        return None
    values = {a.name.text: a.value.text for a in script.assignments if a.value}
    parts = [parse_duration(values.get(word.strip("${}"), word)) for word in command.words[1:]]
    return None if None in parts else sum(filter(None, parts))


def time_limit(command: Command) -> float | None:
    """Return the seconds after which `timeout` stops the command that it runs."""
    if command.name not in load("commands")["time_limits"]:
        return None
    return next(filter(None, map(parse_duration, command.words[1:4])), None)


def _rounds(loop: Loop) -> float:
    if match := _ROUNDS.search(loop.header):
        return int(match[match.lastindex or 0])
    is_listed = loop.values and all(value.literal for value in loop.values)
    return len(loop.values) if is_listed else math.inf


def waiting_loops(snippet: Snippet) -> Iterator[tuple[Command, float]]:
    """Yield each command that sleeps in a loop, with the longest that the loop can take."""
    script = snippet.script
    for command in script.commands:
        if command.name == "sleep" and command.loop:
            seconds = sleep_seconds(command, script)
            yield command, seconds * _rounds(command.loop) if seconds else math.inf
        elif "-c" in command.words[:-1]:
            inner = parse_shell(command.words[command.words.index("-c") + 1])
            if any(each.name == "sleep" and each.loop for each in inner.commands):
                yield command, time_limit(command) or math.inf


def plain_sleeps(snippet: Snippet) -> Iterator[tuple[Command, float]]:
    """Yield each sleep that holds up the call and is not part of a loop."""
    for command in snippet.script.commands:
        seconds = sleep_seconds(command, snippet.script)
        if seconds and not command.loop and not is_detached(command):
            yield command, seconds
