"""Puts prompts through a model of the provider's cache."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from ctxlint.cost import laws
from ctxlint.cost.rates import Usage
from ctxlint.replay.context import Prompt
from ctxlint.replay.turns import Turn

NOTICEABLE_TOKENS = 1_024
_LOOK_BACK_REQUESTS = 9  # a breakpoint finds entries 20 blocks back, and a request adds two


class _Entry(Struct, gc=False):
    """Where a request stored its prompt."""

    end: int
    used_at: float | None
    request: int


def bill(prompts: Iterable[Prompt]) -> Iterator[tuple[Turn, Usage]]:
    entries: list[_Entry] = []  # those that the prompt in hand still starts with, shortest first
    last: Turn | None = None
    for number, prompt in enumerate(prompts):
        turn, shared = prompt.turn, round(prompt.shared)
        if last and last.model != turn.model:
            last, entries = None, []
        while entries and entries[-1].end > shared:
            entries.pop()

        read: float = 0
        if last and _is_alive(last.time, turn):
            stored = [round(position) for position in last.earlier_markers]
            if entries and _is_alive(entries[-1].used_at, turn):
                is_masked = prompt.is_masked and turn.rates.needs_markers
                if not is_masked or number - entries[-1].request <= _LOOK_BACK_REQUESTS:
                    stored.append(entries[-1].end)
                    entries[-1].used_at = turn.time
            read = laws.reusable(shared, stored if turn.marked else None, turn.rates)
        read = min(max(read, min(turn.warm, prompt.intact)) + turn.slack, turn.ceiling)

        covered = round(max(min(prompt.context - turn.unmarked_tail, turn.last_marker), 0))
        yield turn, _usage(turn, prompt.context, covered, round(max(min(read, covered), 0)))
        while entries and entries[-1].end >= covered:
            entries.pop()
        entries.append(_Entry(covered, turn.time, number))
        last = turn


def _usage(turn: Turn, context: int, covered: int, read: int) -> Usage:
    output, written = round(turn.output), covered - read
    if turn.marked:
        return Usage(context - covered, output, read, written, round(written * turn.long_share))
    return Usage(context - read, output, read)


def _is_alive(stored_at: float | None, turn: Turn) -> bool:
    return not (stored_at and turn.time and laws.expires(turn.time - stored_at, turn.rates))


def calibrate(turn: Turn, replayed: Usage) -> None:
    """Make a turn keep the part of its recorded read that the model does not predict.

    Then a projection differs from the recorded bill only by what the change does.
    """
    recorded = turn.step.request.usage.cache_read
    error = recorded - replayed.cache_read
    if error <= -NOTICEABLE_TOKENS:
        turn.ceiling = recorded
    elif error >= NOTICEABLE_TOKENS:
        turn.warm = recorded
    else:
        turn.slack = error
