"""Matches the two sides task by task, and gathers the tasks into the groups that are resampled."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property

from ctxlint.compare.attempts import Attempt, Results
from ctxlint.errors import UsageError

Tasks = dict[str, list[Attempt]]


class Pairing:
    def __init__(self, baseline: Results, candidate: Results) -> None:
        self.sides = _by_task(baseline), _by_task(candidate)
        first, second = self.sides
        self.tasks = sorted(filter(second.__contains__, first))
        self.only_baseline = sorted(first.keys() - second.keys())
        self.only_candidate = sorted(second.keys() - first.keys())
        if not self.tasks:
            raise UsageError(
                f"{baseline.path} and {candidate.path} have no task in common:"
                f" one has {self.only_baseline[0]!r}, the other {self.only_candidate[0]!r}"
            )
        self._has_groups = any(a.group for side in (baseline, candidate) for a in side.attempts)
        self.groups = self.grouped(self.tasks)
        self.repeated = [
            sorted(task for task, tries in side.items() if len(tries) > 1) for side in self.sides
        ]
        self.attempts = [  # of each side, group by group
            [attempt for group in self.groups for task in group for attempt in side[task]]
            for side in self.sides
        ]
        self._values: dict[tuple[int, str], list[float]] = {}

    def grouped(self, tasks: list[str]) -> list[list[str]]:
        """Gather tasks by `group`. One with no group stands alone."""
        if not self._has_groups:
            return [[task] for task in tasks]
        groups = defaultdict(list)
        for task in tasks:
            named = {a.group for side in self.sides for a in side.get(task, ()) if a.group}
            if len(named) > 1:
                raise UsageError(
                    f"the task {task!r} is in two groups, {min(named)!r} and {max(named)!r}"
                )
            groups[(named.pop(), True) if named else (task, False)].append(task)
        return list(groups.values())

    def values(self, side: int, name: str) -> list[float]:
        """Return a measure of each attempt."""
        if (side, name) not in self._values:
            self._values[side, name] = [attempt.measures[name] for attempt in self.attempts[side]]
        return self._values[side, name]

    def column(self, side: int, values: Iterable[float]) -> list[float]:
        """Sum the attempts' values by group. A task counts once, by the mean of its attempts."""
        if len(self.attempts[side]) == len(self.groups):
            return list(map(float, values))
        sums = [0.0] * len(self.groups)
        for (group, weight), value in zip(self._weights[side], values, strict=True):
            sums[group] += weight * value
        return sums

    @cached_property
    def _weights(self) -> list[list[tuple[int, float]]]:
        """The group of each attempt, and its share of its task."""
        return [
            [
                (number, 1 / len(side[task]))
                for number, group in enumerate(self.groups)
                for task in group
                for _ in side[task]
            ]
            for side in self.sides
        ]


def mean(attempts: list[Attempt], value: Callable[[Attempt], float]) -> float:
    return sum(map(value, attempts)) / len(attempts)


def _by_task(results: Results) -> Tasks:
    tasks = defaultdict(list)
    for attempt in results.attempts:
        tasks[attempt.task].append(attempt)
    return dict(tasks)
