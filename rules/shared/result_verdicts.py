"""What enters the context is confirmed by the tool's name, the command or the path read."""

from __future__ import annotations

from collections.abc import Callable

from msgspec import structs

from ctxlint.api import Finding, Verification, lazy_pattern, traces, verdicts
from ctxlint.api.cost import amount

from .attribution import contradicted, is_our_tool, may_have_been_told, obeys, shared_path

_CUT = lazy_pattern(
    r"(?i)(?:[\[(<]|\.\.\.|…)[^\n]{0,40}\b(?:truncated|omitted|elided)\b[^\n]{0,80}(?:[\])>]|\.\.\.|…)"
)
SMALLEST_CAP = 1_000  # characters
_LARGEST_CAP = 500_000  # a cap above this is itself the fault
_SAME_CAP = 0.02


def tie_of(
    finding: Finding, recording: verdicts.Recording
) -> Callable[[traces.Account, traces.ToolCall], bool]:
    evidence = finding.evidence

    def is_tied(account: traces.Account, call: traces.ToolCall) -> bool:
        if evidence.tool:
            return is_our_tool(finding, recording, account, call)
        clue = obeys(call, evidence.command) or shared_path(evidence.path, call.path)
        if not (clue and evidence.texts):
            return bool(clue) and recording.runs_project(account)
        return may_have_been_told(finding, recording, account, clue)

    return is_tied


def carried(finding: Finding, recording: verdicts.Recording) -> Verification | None:
    is_tied = tie_of(finding, recording)
    waste = []
    for found in recording.waste_of(finding.rule):
        if loads := [
            load for load in found.loads if load.call and is_tied(found.account, load.call)
        ]:
            waste.append(structs.replace(found, loads=loads))
    worst = max(
        (load for found in waste for load in found.loads), key=lambda load: load.ite, default=None
    )
    if worst is None or worst.call is None:
        return None
    return recording.confirm(
        f"{traces.quoted_call(worst.call)} put {amount(worst.tokens)} tokens in context", waste
    )


def tied_calls(
    finding: Finding, recording: verdicts.Recording
) -> list[tuple[traces.Account, traces.Step, traces.ToolCall]]:
    is_tied = tie_of(finding, recording)
    calls = recording.calls_with(finding.evidence.tool or file_name(finding))
    return [(account, step, call) for account, step, call in calls if is_tied(account, call)]


def file_name(finding: Finding) -> str:
    return finding.evidence.path.rpartition("/")[2]


def uncapped(finding: Finding, recording: verdicts.Recording) -> Verification | None:
    """Small results say nothing about a cap. Long ones that stop at one size, and say so, do."""
    if finding.evidence.tool:
        calls = [call for *_, call in tied_calls(finding, recording)]
        largest = max((len(call.result) for call in calls), default=0)
        at_cap = [call for call in calls if len(call.result) >= largest * (1 - _SAME_CAP)]
        if (
            SMALLEST_CAP <= largest < _LARGEST_CAP
            and len(at_cap) > 1
            and all(_CUT.search(call.result) for call in at_cap)
        ):
            return contradicted(
                f"{len(at_cap)} results of this tool are cut at about {amount(largest)} characters"
            )
    return carried(finding, recording)
