"""Each figure of the two sides, with paired 95% intervals."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Literal

from msgspec import Struct

from ctxlint.compare.bootstrap import interval, quantile, resampled_sums
from ctxlint.compare.pairing import Pairing
from ctxlint.cost.laws import cost_per_success

Section = Literal["quality", "spend", "latency", "other"]
Interval = tuple[float, float]

COSTS = ("usd", "ite")
COUNTS = ("requests", "prompt_tokens", "cache_hits", "uncached_prefill", "output_tokens")
_LATENCY_WORDS = frozenset(
    {"latency", "wall", "walltime", "duration", "elapsed", "runtime", "ttft"}
)
_LATENCY_NAMES = frozenset({"seconds", "time", "time_s", "time_ms", "time_seconds"})


class Measure(Struct, frozen=True):
    name: str
    section: Section
    baseline: float | None  # None where it is undefined, as cost per success is with no success
    candidate: float | None
    change: float | None
    baseline_interval: Interval | None = None
    candidate_interval: Interval | None = None
    change_interval: Interval | None = None


def difference(baseline: float | None, candidate: float | None) -> float | None:
    return None if baseline is None or candidate is None else candidate - baseline


class _Statistic(Struct):
    """A function of two sums over groups, given as positions in a list of columns."""

    top: int
    bottom: int
    of: Callable[[float, float], float | None]
    varies: bool = True


def _ratio(top: float, bottom: float) -> float:
    return top / bottom


def _shifted_quantile(ordered: list[float], target: float, below: float, count: float) -> float:
    return quantile(ordered, target - below / count)


class Measurer:
    def __init__(self, pairing: Pairing, build_cost_per_attempt: float = 0) -> None:
        self._pairing = pairing
        self._surcharge = build_cost_per_attempt
        self._columns: list[list[float]] = [[len(group) for group in pairing.groups]]
        self._successes = [
            self._column(side, [attempt.success for attempt in attempts])
            for side, attempts in enumerate(pairing.attempts)
        ]

    def measures(self, names: list[str]) -> list[Measure]:
        """Return the success rate, then the figures for each named measure of the attempts."""
        rates = [_Statistic(column, 0, _ratio) for column in self._successes]
        wanted: list[tuple[str, Section, list[_Statistic]]] = [("success_rate", "quality", rates)]
        for name in names:
            wanted += self._statistics(name)
        sums = [sum(column) for column in self._columns]
        draws = resampled_sums(self._columns)
        return [_measure(*entry, sums, draws) for entry in wanted]

    def _column(self, side: int, values: Iterable[float]) -> int:
        self._columns.append(self._pairing.column(side, values))
        return len(self._columns) - 1

    def _total(self, side: int, name: str) -> int:
        values = self._pairing.values(side, name)
        if side and name == "usd":
            values = [value + self._surcharge for value in values]
        return self._column(side, values)

    def _statistics(self, name: str) -> Iterator[tuple[str, Section, list[_Statistic]]]:
        if name in _LATENCY_NAMES or not _LATENCY_WORDS.isdisjoint(name.split("_")):
            for percent in (50, 95):
                yield (
                    f"{name}_p{percent}",
                    "latency",
                    [self._quantile(s, name, percent / 100) for s in (0, 1)],
                )
            return
        totals = [self._total(side, name) for side in (0, 1)]
        section: Section = "spend" if name in COSTS + COUNTS else "other"
        yield f"{name}_per_attempt", section, [_Statistic(total, 0, _ratio) for total in totals]
        if name in COSTS:
            pairs = zip(totals, self._successes, strict=True)
            yield f"{name}_per_success", section, [_Statistic(*p, cost_per_success) for p in pairs]

    def _quantile(self, side: int, name: str, share: float) -> _Statistic:
        """Woodruff's method: resample the share of values up to the quantile, and map it back."""
        values = self._pairing.values(side, name)
        ordered = sorted(values)
        point = quantile(ordered, share)
        below = self._column(side, [value <= point for value in values])
        target = share + sum(self._columns[below]) / len(self._pairing.tasks)
        # A sample with nothing above its quantile does not show how high that may be.
        return _Statistic(
            below, 0, partial(_shifted_quantile, ordered, target), point < ordered[-1]
        )


def _measure(
    name: str,
    section: Section,
    sides: list[_Statistic],
    sums: list[float],
    draws: list[list[float]],
) -> Measure:
    baseline, candidate = (side.of(sums[side.top], sums[side.bottom]) for side in sides)
    first, second = (
        list(map(side.of, draws[side.top], draws[side.bottom])) if side.varies else []
        for side in sides
    )
    return Measure(
        name,
        section,
        baseline,
        candidate,
        difference(baseline, candidate),
        interval(first),
        interval(second),
        interval(list(map(difference, first, second))),
    )
