"""Runs of requests in which a model does nothing but check on something and wait."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby, pairwise
from operator import eq

from ctxlint.trace.ledger import Account, Poll, Step
from ctxlint.trace.model import Request, ToolCall

FEWEST_CHECKS = 4  # fewer are a few retries
_REACH = 3  # the most requests in one round of checking and sleeping
_PASSIVE = frozenset(["shell", "wait", "read", "search", "other"])
_STATUS_BYTES = 2_000
_NO_DIGITS = dict.fromkeys(b"0123456789")
_ONLY_SLEEPS = ""
_SLEEPS = {_ONLY_SLEEPS}


def find_polls(account: Account) -> None:
    """Fill in an account's polls."""
    steps = account.steps
    if len(steps) < FEWEST_CHECKS:
        return
    calls = [call for step in steps for call in step.request.calls if call.kind in _PASSIVE]
    if len(calls) < FEWEST_CHECKS:
        return
    signatures = sorted([call.signature for call in calls])
    repeats = any(map(eq, signatures, signatures[FEWEST_CHECKS - 1 :]))
    if not repeats and len([call for call in calls if "sleep" in call.command]) < FEWEST_CHECKS:
        return
    keys = [_keys(step.request) for step in steps]
    for start, end in _stretches(keys, 0):
        recurring = [_recurs(keys, at) for at in range(start, end)]
        for first, last in _stretches(recurring, start):
            if poll := _poll(steps[first:last]):
                account.polls.append(poll)


def _stretches(marks: Iterable[object], start: int) -> Iterator[tuple[int, int]]:
    """Yield where each run of true marks starts and ends, if it is long enough for a poll."""
    for is_marked, run in groupby(marks, bool):
        end = start + len(list(run))
        if is_marked and end - start >= FEWEST_CHECKS:
            yield start, end
        start = end


def _keys(request: Request) -> set[object]:
    """Return what a request checks, or nothing if it does anything else."""
    keys: set[object] = set()
    if request.prompted_by != "person":
        for call in request.calls:
            if call.kind not in _PASSIVE:
                return set()
            keys.add(_check(call)[0])
    return keys


def _recurs(keys: list[set[object]], at: int) -> bool:
    before, after = keys[at - _REACH if at > _REACH else 0 : at], keys[at + 1 : at + 1 + _REACH]
    if before and after and before[-1] == _SLEEPS == after[0]:
        return True
    return not keys[at].difference(_SLEEPS, *before, *after)


def _check(call: ToolCall) -> tuple[object, float | None]:
    """Return what tells a check from others, and the seconds that it sleeps, if it waits."""
    if call.kind == "shell" and "sleep" in call.command:
        return _without_sleeps(call.command)
    return (call.name, call.signature), 0.0 if call.kind == "wait" else None


@lru_cache(1024)
def _without_sleeps(text: str) -> tuple[str, float | None]:
    from ctxlint.prose.durations import parse_duration
    from ctxlint.shell import parse_shell

    commands = parse_shell(text).commands
    sleeps = [command for command in commands if command.name == "sleep"]
    if not sleeps:
        return text, None
    rest = " ".join(" ".join(c.words) for c in commands if c.name not in ("sleep", "echo"))
    # How long a loop sleeps shows only on the clock.
    seconds = sum(parse_duration(c.words[-1]) or 0 for c in sleeps if not c.loop)
    return rest.translate(_NO_DIGITS), seconds


def _poll(steps: list[Step]) -> Poll | None:
    made = [(step, call, *_check(call)) for step in steps for call in step.request.calls]
    counts = Counter(key for key, _ in dict.fromkeys((key, step) for step, _, key, _ in made))
    often = [key for key, count in counts.most_common() if count >= FEWEST_CHECKS]
    if not often:
        return None
    check = next((key for key in often if key != _ONLY_SLEEPS), _ONLY_SLEEPS)
    checks = {step: call for step, call, key, _ in made if key == check}
    sleeps = [seconds for *_, seconds in made if seconds is not None]
    if not sleeps and not all(map(_gives_status, checks.values())):
        return None
    times = [step.request.time for step in checks]
    gaps = [b - a for a, b in pairwise(times) if a and b and b >= a]
    slept = [seconds for seconds in sleeps if seconds]
    call = next(iter(checks.values()))
    return Poll(steps, call, len(checks), _median(gaps), _median(slept), waits=bool(sleeps))


def _gives_status(call: ToolCall) -> bool:
    return call.kind in ("shell", "other") and not call.failed and call.result_size < _STATUS_BYTES


def _median(values: list[float]) -> float | None:
    return sorted(values)[len(values) // 2] if values else None
