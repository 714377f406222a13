"""A rewritten history is confirmed by a change of the shape and size that the line would make."""

from msgspec import structs

from ctxlint.api import Finding, Verification, judge
from ctxlint.api.traces import Step
from ctxlint.api.verdicts import Recording

from .ties import runs_of

_SLACK_BLOCKS = 2
_SLACK_CHARACTERS = 100  # for a note that a result was cut


@judge("history-rewrite")
def rewritten(finding: Finding, recording: Recording) -> Verification | None:
    waste = []
    for found in recording.waste_of(finding.rule):
        misses = [step for step in found.misses if _fits(step, finding.evidence.limit)]
        if len(misses) > 1 and runs_of(finding, recording, [found.account]):
            waste.append(structs.replace(found, misses=misses))
    return recording.confirm("earlier messages change as this line would change them", waste)


def _fits(step: Step, kept: float | None) -> bool:
    """`kept` is a window's messages, a mask's whole results or a stored result's characters."""
    body, change = step.request.body, step.request.sent and step.request.sent.difference
    if not (body and change and change.block < len(body.blocks)):
        return False
    changed, *later = body.blocks[change.block :]
    if change.kind == "removed":
        is_oldest = change.block <= body.history_start + _SLACK_BLOCKS
        return is_oldest and len(later) + _SLACK_BLOCKS >= (kept or 0)
    if changed.kind != "result":
        return False
    whole = sum(block.kind == "result" for block in later)
    return (
        kept is None
        or abs(whole - kept) <= _SLACK_BLOCKS
        or abs(len(changed.text) - kept) <= min(_SLACK_CHARACTERS, kept / 2)
    )
