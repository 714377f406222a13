"""A wait is confirmed by its command and its interval, in a run told or built to wait so."""

from __future__ import annotations

from ctxlint.api import Finding, Verification, traces, verdicts

from .attribution import (
    commands_in,
    contradicted,
    is_in_code,
    may_have_been_told,
    spelled_nearby,
    was_told,
)

_POLLS = ("hot-poll", "foreground-poll")
TURN_SECONDS = 30  # that a model may add to an interval


def is_about(stated: float | None, observed: float | None) -> bool:
    return bool(stated and observed and 0.9 * stated <= observed <= 1.1 * stated + TURN_SECONDS)


def is_its_wait(
    finding: Finding,
    recording: verdicts.Recording,
    account: traces.Account,
    call: traces.ToolCall | None,
    seconds: float | None,
) -> bool:
    on_time = is_about(finding.evidence.seconds, seconds)
    if is_in_code(finding, recording):
        return on_time and recording.runs_project(account)
    command = spelled_nearby(finding, recording, call) if call else ""
    if call is None or not command:
        # An instruction that names no command is known by its interval.
        return on_time and was_told(finding, recording, account)
    is_unlogged = on_time and " " in command and account.steps[0].request.body is None
    return is_unlogged or may_have_been_told(finding, recording, account, command)


def polled(finding: Finding, recording: verdicts.Recording) -> Verification | None:
    waste = []
    for found in recording.waste_of(*_POLLS):
        poll = next(
            (poll for poll in found.account.polls if found.turns[-1] is poll.steps[-1]), None
        )
        if poll and is_its_wait(finding, recording, found.account, poll.check, poll.seconds):
            waste.append(found)
    if waste:
        return recording.confirm(max(waste, key=lambda found: found.ite).message, waste)
    for account, _, call in recording.calls_with("sleep"):
        loops = any(each.name == "sleep" and each.loop for each in commands_in(call.command))
        if (
            loops
            and spelled_nearby(finding, recording, call)
            and was_told(finding, recording, account)
        ):
            return contradicted(
                f"the checks run inside {traces.quoted_call(call)}, with no model turns"
            )
    return None
