"""A seeded bootstrap over groups. Every statistic is a function of sums, so one pass serves all."""

import math
import random
import struct
from collections.abc import Sequence

RESAMPLES = 2_000
# More groups than this are dealt at random into as many lots, and the lots are resampled.
# Sums of independent groups are independent, so the interval is the same and the time is bounded.
MAX_LOTS = 1_000
_SEED = 0
_PRECISION_BITS = 48  # with 11 for the count of lots and a sign, a sum fits in 64


def resampled_sums(columns: Sequence[Sequence[float]]) -> list[list[float]]:
    """Draw groups with replacement, and return each column's sum in each resample.

    A column has one value for each group. All columns share the draws, which pairs them.
    """
    rng = random.Random(_SEED)
    if len(columns[0]) > MAX_LOTS:
        order = rng.sample(range(len(columns[0])), len(columns[0]))
        lots = [order[start::MAX_LOTS] for start in range(MAX_LOTS)]
        columns = [[sum(map(column.__getitem__, lot)) for lot in lots] for column in columns]

    # Each group is packed into one integer, 64 bits a column, so a resample is a single `sum`.
    # The scales are powers of two, which keeps counts exact.
    shifts = [_PRECISION_BITS - math.frexp(max(map(abs, column)))[1] for column in columns]
    offset = 1 << _PRECISION_BITS
    layout = struct.Struct(f"<{len(columns)}Q")
    lanes = [
        [round(math.ldexp(value, shift)) + offset for value in column]
        for column, shift in zip(columns, shifts, strict=True)
    ]
    groups = [int.from_bytes(layout.pack(*row), "little") for row in zip(*lanes, strict=True)]
    totals = [
        layout.unpack(sum(rng.choices(groups, k=len(groups))).to_bytes(layout.size, "little"))
        for _ in range(RESAMPLES)
    ]
    return [
        [math.ldexp(total - offset * len(groups), -shift) for total in lane]
        for lane, shift in zip(zip(*totals, strict=True), shifts, strict=True)
    ]


def quantile(ordered: Sequence[float], share: float) -> float:
    """Return the smallest value that at least `share` of the values do not exceed."""
    rank = math.ceil(round(share * len(ordered), 9))
    return ordered[min(max(rank, 1), len(ordered)) - 1]


def interval(draws: Sequence[float | None]) -> tuple[float, float] | None:
    """Return the middle 95% of a statistic's draws, unless too many of them are undefined."""
    defined = sorted(draw for draw in draws if draw is not None)
    if not defined or len(defined) < 0.975 * len(draws):
        return None
    return quantile(defined, 0.025), quantile(defined, 0.975)
