"""Lays turns out as prompts: how long each is, and how much of the last one it leaves intact."""

import math
from collections import deque
from collections.abc import Iterable, Iterator

from msgspec import Struct

from ctxlint.replay.changes import Policy
from ctxlint.replay.edits import inserted_before
from ctxlint.replay.turns import Turn

SUMMARY_TOKENS = 2_000  # written at a compaction or a split, and carried on
MASK_TOKENS = 10  # stand in for a masked observation


class Prompt(Struct, gc=False):
    turn: Turn
    context: int
    shared: float  # with the last prompt
    intact: float  # the position ahead of which the policy rewrote nothing
    is_masked: bool = False  # an observation has just been masked


def lay_out(turns: Iterable[Turn], opening: int, policy: Policy) -> Iterator[Prompt]:
    held = 0.0
    masker = _Masker(policy.mask)
    splits = set(policy.split)
    for turn in turns:
        added = turn.other + sum([observation.tokens for observation in turn.observations])
        kept = held * turn.survival
        shared = min(kept, held * turn.history_break, turn.prefix_break)
        intact = math.inf
        masker.shrink(turn.survival)
        is_full = (
            policy.compact and kept + added > policy.compact and kept > opening + SUMMARY_TOKENS
        )
        if is_full or (turn.step.number in splits and kept > opening):
            splits.discard(turn.step.number)
            yield Prompt(
                inserted_before(turn, turn.time, SUMMARY_TOKENS), round(held), held, intact
            )
            kept, intact = opening + SUMMARY_TOKENS, opening
            masker.shrink(0)
        removed, first = masker.add(turn, kept + turn.other) if policy.mask else (0, math.inf)
        held, intact = kept + added - removed, min(intact, first)
        yield Prompt(turn, round(held), min(shared, intact), intact, is_masked=removed > 0)


class _Masker:
    """Keeps the newest observations, and puts a placeholder for each older one."""

    def __init__(self, keep: int | None) -> None:
        self._keep = keep or 0
        self._removed = 0.0
        self._whole: deque[tuple[float, float]] = (
            deque()
        )  # starts as if none were masked, and sizes

    def shrink(self, survival: float) -> None:
        if survival < 1:
            self._whole = deque(
                (at * survival, size * survival) for at, size in self._whole if survival
            )
            self._removed *= survival

    def add(self, turn: Turn, position: float) -> tuple[float, float]:
        """Return the tokens that a turn's observations push out, and where the first stood."""
        before, first = self._removed, math.inf
        for observation in turn.observations:
            self._whole.append((position + before, observation.tokens))
            position += observation.tokens
        while len(self._whole) > self._keep:
            start, size = self._whole.popleft()
            if size > MASK_TOKENS:
                first = min(first, start - before)
                self._removed += size - MASK_TOKENS
        return self._removed - before, first
