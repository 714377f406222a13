"""What an agent's config says of its loop and its waits."""

from collections.abc import Iterator

from msgspec import Struct

from ctxlint.data import Value, documents, values
from ctxlint.patterns import lazy_pattern
from ctxlint.project.source import CODE, SourceFile
from ctxlint.prose.discovery import prompts_in
from ctxlint.prose.prompt import Prompt
from ctxlint.settings import ownership
from ctxlint.settings.names import is_monitor_interval, known, limit_words, snake, spellings
from ctxlint.settings.options import gate_in_prose
from ctxlint.settings.passages import Passage, uses_outside_code
from ctxlint.settings.stored import seconds_of

_NEXT_WORD = lazy_pattern(r"[ }`*]{1,8}([A-Za-z]+)")


class Interval(Struct, frozen=True):
    """A pause between checks that the model itself makes."""

    value: Value
    seconds: float
    prompt: Prompt  # the one that tells the model to wait so long
    use: Passage | None


def switched_off_caps(file: SourceFile) -> Iterator[list[Value]]:
    """Yield the caps of each agent that has some, and all of them switched off."""
    if not any(snake(word) in known("loop_caps") for word in limit_words(file)):
        return
    if ownership.is_host_file(file.path):
        return  # a person sits at that loop
    for document in filter(_defines_an_agent, documents(file)):
        agents: dict[Value, list[Value]] = {}
        for value in document.walk():
            if value.shape == "scalar" and snake(value.key) in known("loop_caps"):
                agents.setdefault(_agent_of(value), []).append(value)
        shared = agents.get(document, [])
        for caps in agents.values():
            if all(map(_is_off, caps + shared)):
                yield caps


def _defines_an_agent(document: Value) -> bool:
    keys = {snake(value.key) for value in document.walk()}
    return not keys.isdisjoint(known("agent_keys")) and not ownership.is_foreign_document(document)


def _agent_of(value: Value) -> Value:
    """Return the entry of `agents` that holds a value, or else its document."""
    while value.parent is not None and value.parent.key != "agents":
        value = value.parent
    return value


def _is_off(cap: Value) -> bool:
    if cap.number is not None:
        return cap.number <= 0
    return not cap.scalar or str(cap.scalar).lower() in known("no_cap")


def model_intervals(file: SourceFile) -> Iterator[Interval]:
    """Yield the polling intervals that a prompt acts on. Those that code reads take no turns."""
    if ownership.is_translation(file.path) or not any(map(is_monitor_interval, limit_words(file))):
        return
    if _chooses_a_lifetime(file):
        return
    project = file.project
    for value in values(file):
        seconds = seconds_of(value, value.key) if is_monitor_interval(value.key) else None
        if not seconds or any(project.holds(f.encode(), CODE) for f in spellings(value.key)):
            continue
        for prompt in prompts_in(file):
            if value.key in prompt.text:
                yield from _interval(value, prompt, None)
        for use in uses_outside_code(project, value.key):
            if use and gate_in_prose(use, value.key) is None:
                for prompt in prompts_in(use.file):
                    yield from _interval(value, prompt, use)


def _interval(value: Value, prompt: Prompt, use: Passage | None) -> Iterator[Interval]:
    """A prompt may give the unit that the name lacks: "every {poll_interval} seconds"."""
    unit = _NEXT_WORD.match(prompt.text.partition(value.key)[2])
    if seconds := seconds_of(value, value.key, unit[1] if unit else ""):
        yield Interval(value, seconds, prompt, use)


def _chooses_a_lifetime(file: SourceFile) -> bool:
    return any(
        snake(value.key) in known("lifetime_keys") and value.text.lower() in ("1h", "24h", "long")
        for value in values(file)
    )
