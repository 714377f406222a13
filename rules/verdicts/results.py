"""What enters the context is confirmed by the tool's name, the command or the path read."""

from collections import defaultdict
from collections.abc import Callable

from msgspec import structs

from ctxlint.api import Finding, Verification, judge, lazy_pattern
from ctxlint.api.cost import amount
from ctxlint.api.traces import Account, Step, ToolCall, TraceFinding, quoted_call
from ctxlint.api.verdicts import Command, Recording

from .ties import (
    commands_in,
    contradicted,
    is_our_tool,
    may_have_been_told,
    obeys,
    shared_path,
    was_told,
)

Tie = Callable[[Account, ToolCall], bool]

_CUT = lazy_pattern(
    r"(?i)(?:[\[(<]|\.\.\.|…)[^\n]{0,40}\b(?:truncated|omitted|elided)\b[^\n]{0,80}(?:[\])>]|\.\.\.|…)"
)
_SMALLEST_CAP = 1_000  # characters
_LARGEST_CAP = 500_000  # a cap above this is itself the fault
_SAME_CAP = 0.02


def _tie_of(finding: Finding, recording: Recording) -> Tie:
    evidence = finding.evidence

    def is_tied(account: Account, call: ToolCall) -> bool:
        if evidence.tool:
            return is_our_tool(finding, recording, account, call)
        clue = obeys(call, evidence.command) or shared_path(evidence.path, call.path)
        if not (clue and evidence.texts):
            return bool(clue) and recording.runs_project(account)
        return may_have_been_told(finding, recording, account, clue)

    return is_tied


def carried(finding: Finding, recording: Recording) -> Verification | None:
    is_tied = _tie_of(finding, recording)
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
        f"{quoted_call(worst.call)} put {amount(worst.tokens)} tokens in context", waste
    )


def _tied_calls(finding: Finding, recording: Recording) -> list[tuple[Account, Step, ToolCall]]:
    is_tied = _tie_of(finding, recording)
    calls = recording.calls_with(finding.evidence.tool or _file_name(finding))
    return [(account, step, call) for account, step, call in calls if is_tied(account, call)]


def _file_name(finding: Finding) -> str:
    return finding.evidence.path.rpartition("/")[2]


def uncapped(finding: Finding, recording: Recording) -> Verification | None:
    """Small results say nothing about a cap. Long ones that stop at one size, and say so, do."""
    if finding.evidence.tool:
        calls = [call for *_, call in _tied_calls(finding, recording)]
        largest = max((len(call.result) for call in calls), default=0)
        at_cap = [call for call in calls if len(call.result) >= largest * (1 - _SAME_CAP)]
        if (
            _SMALLEST_CAP <= largest < _LARGEST_CAP
            and len(at_cap) > 1
            and all(_CUT.search(call.result) for call in at_cap)
        ):
            return contradicted(
                f"{len(at_cap)} results of this tool are cut at about {amount(largest)} characters"
            )
    return carried(finding, recording)


SHELL = judge("unbounded-shell-output")(uncapped)
TOOL = judge("unbounded-tool-result")(uncapped)


@judge("head-only-truncation")
def cut_short(finding: Finding, recording: Recording) -> Verification | None:
    limit = finding.evidence.limit or 0
    steps = defaultdict(list)
    if finding.evidence.tool and limit >= _SMALLEST_CAP:
        for account, step, call in _tied_calls(finding, recording):
            if call.result_size >= limit:
                steps[account].append(step)
    waste = [TraceFinding(message="", help="", account=a, shown_by=steps[a]) for a in steps]
    return recording.confirm("a result reaches the cap, so its end is lost", waste)


@judge("early-bulk-read")
def read_early(finding: Finding, recording: Recording) -> Verification | None:
    is_tied = _tie_of(finding, recording)
    waste = [
        found
        for found in recording.waste_of(finding.rule)
        if any(load.call and is_tied(found.account, load.call) for load in found.loads)
    ]
    return recording.confirm(waste[0].message, waste) if waste else None


@judge("template-read")
def template_carried(finding: Finding, recording: Recording) -> Verification | None:
    if verdict := carried(finding, recording):
        return verdict
    path = finding.evidence.path
    if not path or any(
        c.kind == "read" and not c.partial for *_, c in _tied_calls(finding, recording)
    ):
        return None
    for account, _, call in recording.calls_with(_file_name(finding)):
        is_quiet = call.kind == "shell" and not call.failed and call.result_size < _SMALLEST_CAP
        if is_quiet and _renders(call.command, path) and was_told(finding, recording, account):
            return contradicted(f"the model never reads it, and runs {quoted_call(call)}")
    return None


def _renders(command: str, path: str) -> bool:
    """Tell whether a command takes a template and writes to a file."""
    return any(
        each.stdout_diverted and any(shared_path(path, word) for word in _operands(each))
        for each in commands_in(command)
    )


def _operands(command: Command) -> list[str]:
    inputs = (r.target.text for r in command.redirects if r.target and r.operator == "<")
    return [*command.words, *inputs]
