"""The quality gate: whether the candidate succeeds often enough for its cost to count."""

import math
from operator import attrgetter
from typing import Literal

from msgspec import Struct

from ctxlint.compare.bootstrap import interval, resampled_sums
from ctxlint.compare.measures import Measure
from ctxlint.compare.pairing import Pairing, mean
from ctxlint.cost import laws

MIN_GROUPS = 10  # a bootstrap of fewer says little


class Gate(Struct, frozen=True):
    status: Literal["passed", "failed", "undecided", "unchecked"]
    reason: str


def points(share: float) -> str:
    return f"{round(share * 100, 1) + 0:g}"


def _change_in_words(change: float, lowest: float, highest: float) -> str:
    size = points(abs(change))
    verb = "rises" if change > 0 else "falls"
    words = "success is unchanged" if size == "0" else f"success {verb} by {size} points"
    if points(lowest) == points(highest):
        return words
    return f"{words} (95% interval: {points(lowest)} to {points(highest)})"


def judge(pairing: Pairing, success: Measure, margin: float, floor: float | None) -> Gate:
    assert success.candidate is not None and success.change is not None and success.change_interval
    lowest, highest = success.change_interval
    count = len(pairing.groups)
    unit = "task" if count == len(pairing.tasks) else "group"
    limit = f"the margin of {points(margin)} points"
    change = _change_in_words(success.change, lowest, highest)

    if not laws.reaches_floor(success.candidate, floor):
        return Gate(
            "failed",
            f"success is {points(success.candidate)}%, under the floor of {points(floor or 0)}%",
        )
    if not success.candidate:
        return Gate("failed", "the candidate never succeeds")
    if count < MIN_GROUPS:
        return Gate(
            "undecided", f"too few {unit}s to decide: {count}, where the gate needs {MIN_GROUPS}"
        )
    if not laws.clears_margin(lowest, margin):
        room = success.change + margin
        if room < 1e-9:
            return Gate("failed", f"{change}, which does not clear {limit}")
        needed = math.ceil(count * ((success.change - lowest) / room) ** 2)
        return Gate(
            "undecided",
            f"too few {unit}s to decide: {change}, which does not clear {limit};"
            f" about {needed:,} {unit}s like these would",
        )
    if pairing.only_baseline and not _passes_with_missing_failed(pairing, margin, floor):
        return Gate(
            "undecided",
            f"the candidate lacks {len(pairing.only_baseline):,} of the baseline's tasks,"
            " and does not pass if it failed them",
        )
    return Gate("passed", f"{change}, within {limit}")


def blind_spot(pairing: Pairing, success: Measure, margin: float) -> str | None:
    """A bootstrap draws only what it saw, so warn when a rare loss could have been missed."""
    unseen = 1 - 0.025 ** (1 / len(pairing.groups))
    if (
        success.change_interval
        and success.change_interval[0] >= 0
        and unseen > margin + (success.change or 0)
    ):
        return (
            f"No loss was seen, but the sample is small: one that strikes {points(unseen)}% of"
            " tasks could have been missed."
        )
    return None


def _passes_with_missing_failed(pairing: Pairing, margin: float, floor: float | None) -> bool:
    """A run that crashed often leaves no row, and that must not help a candidate."""
    groups = pairing.grouped(sorted(pairing.sides[0]))
    baseline, candidate = (
        [sum(mean(side[t], attrgetter("success")) for t in group if t in side) for group in groups]
        for side in pairing.sides
    )
    draws = resampled_sums([baseline, candidate, [len(group) for group in groups]])
    bounds = interval([(after - before) / size for before, after, size in zip(*draws, strict=True)])
    rate = sum(candidate) / len(pairing.sides[0])
    return bool(bounds and laws.clears_margin(bounds[0], margin)) and laws.reaches_floor(
        rate, floor
    )
