"""A value in the prefix is confirmed where two requests first differ, between its literal text."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import pairwise

from ctxlint.api import Evidence, Finding, Verification, lazy_pattern, traces, verdicts
from ctxlint.api.cost import duration

from .attribution import contradicted, is_run_of

_ANCHOR = 40  # characters of the literal on each side
_TELLING = 6
_SHORT_VALUE = 48
_TIME = lazy_pattern(r"\d\d:\d\d(:\d\d)?")
_NEVER_REPEATS = lazy_pattern(r"\d\d:\d\d:\d\d\.\d{6}|[0-9a-f]{8}-?[0-9a-f]{4}-?4[0-9a-f]{3}")


class _Place:
    """Where a value stands in a prompt. Dedenting spares a literal's nearest line."""

    def __init__(self, evidence: Evidence) -> None:
        self._before = evidence.text_before.strip().rpartition("\n")[2].strip()[-_ANCHOR:]
        self._after = evidence.text_after.strip().partition("\n")[0].strip()[:_ANCHOR]
        self._literals = verdicts.fragments(f"{evidence.text_before}\n{evidence.text_after}")
        self._starts_a_line = evidence.text_before.rstrip(" ").endswith("\n")
        self.is_known = max(len(self._before), len(self._after)) >= _TELLING
        self.is_unmistakable = len(self._before + self._after) > _ANCHOR

    def holds(self, text: str, offset: int) -> bool:
        return self._is_in(text) and self._spans(text, offset)

    def _is_in(self, text: str) -> bool:
        """Two prompts of one program often share the line beside the value, but not the next."""
        return all(literal in text for literal in self._literals)

    def _spans(self, text: str, offset: int) -> bool:
        before, after = self._before, self._after
        if len(before) < _TELLING:
            end = text.find(after, offset)
            return 0 <= end - offset <= _SHORT_VALUE and "\n" not in text[offset:end].rstrip()
        start = text.rfind(before, 0, offset)
        passed = text[start + len(before) : offset].lstrip()
        if start < 0 or (after and text.find(after, offset) < 0):
            return False
        if len(after) >= _TELLING:
            return after not in passed
        if "\n" not in passed:  # a bracket or a comma that ends the value may be inside it too
            return len(passed) <= _SHORT_VALUE or not (after and after in passed)
        return self._starts_a_line and (after or "\n\n") not in passed

    def value_in(self, body: traces.Body) -> str | None:
        """Return the first line of the value, if the tools or the system prompt hold it."""
        for block in body.blocks[: body.history_start] if len(self._before) >= _TELLING else ():
            _, found, rest = block.text.partition(self._before)
            if found and self._is_in(block.text):
                line = rest.lstrip().partition("\n")[0]
                return line.partition(self._after)[0] if self._after else line
        return None


def differs_there(
    finding: Finding, recording: verdicts.Recording, is_fault: Callable[[traces.Difference], bool]
) -> Verification | None:
    place = _Place(finding.evidence)
    waste = []
    example = None
    for account in recording.accounts if place.is_known else ():
        changes = {
            step: found
            for step, found in traces.changes_in(account)
            if is_fault(found) and not (found.in_newest and finding.rule != "volatile-breakpoint")
            if (body := step.request.body) and found.block < len(body.blocks)
            if place.holds(body.blocks[found.block].text, found.offset)
        }
        if changes and (place.is_unmistakable or is_run_of(finding, recording, account)):
            example = example or next(iter(changes.values()))
            # With no cache in use, a stable prompt would have missed as well.
            rebuilt = {rebuild.step for rebuild in account.rebuilds}
            misses = [step for step in changes if step in rebuilt or step.previous is None]
            waste.append(
                traces.TraceFinding(
                    message="",
                    help="",
                    rule=finding.rule,
                    account=account,
                    misses=misses,
                    shown_by=list(changes),
                )
            )
    if example is None:
        return None
    return recording.confirm(f"requests first differ here, in {traces.described(example)}", waste)


def stays_the_same(finding: Finding, recording: verdicts.Recording) -> Verification | None:
    """Contradict it if a clock or an id stays as it is when the finding says that it would not."""
    place, every = _Place(finding.evidence), finding.evidence.every
    proof = None
    for account in recording.accounts:
        chances = list(_chances(place, account, every))
        if chances and is_run_of(finding, recording, account):
            if any(old != new for (_, old), (_, new) in pairwise(chances)):
                return None
            (first, value), (last, _) = chances[0], chances[-1]
            elapsed = (last.request.time or 0) - (first.request.time or 0)
            clock = _TIME.search(value)
            if last is not first and (
                _NEVER_REPEATS.search(value) or (clock and elapsed > (2 if clock[1] else 61))
            ):
                proof = (
                    f"the value stays the same over {len(chances)} {every}s and {duration(elapsed)}"
                )
    return contradicted(proof) if proof else None


def _chances(
    place: _Place, account: traces.Account, every: str
) -> Iterator[tuple[traces.Step, str]]:
    """Yield the value at each request at which it is said to be read anew."""
    for step in account.steps:
        request = step.request
        is_due = every == "request" or (every == "turn" and request.prompted_by == "person")
        if is_due and request.body and (value := place.value_in(request.body)) is not None:
            yield step, value
