"""Matches the two sides task by task, and gathers the tasks into the groups that are resampled."""

from collections import defaultdict
from collections.abc import Callable

from ctxlint.compare.attempts import Attempt, Results
from ctxlint.errors import UsageError

Tasks = dict[str, list[Attempt]]


class Pairing:
    def __init__(self, baseline: Results, candidate: Results) -> None:
        self.sides = _by_task(baseline), _by_task(candidate)
        first, second = self.sides
        self.tasks = sorted(first.keys() & second.keys())
        self.only_baseline = sorted(first.keys() - second.keys())
        self.only_candidate = sorted(second.keys() - first.keys())
        if not self.tasks:
            raise UsageError(
                f"{baseline.path} and {candidate.path} have no task in common:"
                f" one has {self.only_baseline[0]!r}, the other {self.only_candidate[0]!r}"
            )
        self.groups = self.grouped(self.tasks)
        self.repeated = [
            [task for task in sorted(side) if len(side[task]) > 1] for side in self.sides
        ]
        self._weighted = [
            [
                (number, 1 / len(side[task]), attempt)
                for number, group in enumerate(self.groups)
                for task in group
                for attempt in side[task]
            ]
            for side in self.sides
        ]

    def grouped(self, tasks: list[str]) -> list[list[str]]:
        """Gather tasks by `group`. One with no group stands alone."""
        groups = defaultdict(list)
        for task in tasks:
            named = {a.group for side in self.sides for a in side.get(task, ()) if a.group}
            if len(named) > 1:
                raise UsageError(
                    f"the task {task!r} is in two groups, {min(named)!r} and {max(named)!r}"
                )
            groups[(named.pop(), True) if named else (task, False)].append(task)
        return list(groups.values())

    def attempts(self, side: int) -> list[Attempt]:
        return [attempt for task in self.tasks for attempt in self.sides[side][task]]

    def column(self, side: int, value: Callable[[Attempt], float]) -> list[float]:
        """Sum a value over each group. A task counts once, by the mean of its attempts."""
        sums = [0.0] * len(self.groups)
        for group, weight, attempt in self._weighted[side]:
            sums[group] += weight * value(attempt)
        return sums


def mean(attempts: list[Attempt], value: Callable[[Attempt], float]) -> float:
    return sum(map(value, attempts)) / len(attempts)


def _by_task(results: Results) -> Tasks:
    tasks = defaultdict(list)
    for attempt in results.attempts:
        tasks[attempt.task].append(attempt)
    return dict(tasks)
