"""A wait is confirmed by its command and its interval, in a run told or built to wait so."""

from msgspec import structs

from ctxlint.api import CODE, DATA, Finding, Verification, judge, lazy_pattern
from ctxlint.api.cost import duration
from ctxlint.api.traces import Account, Step, ToolCall, TraceFinding, cache_age, quoted_call
from ctxlint.api.verdicts import Recording

from .ties import (
    commands_in,
    contradicted,
    is_in_code,
    may_have_been_told,
    spelled_nearby,
    was_told,
)

_POLLS = ("hot-poll", "foreground-poll")
_TURN_SECONDS = 30  # that a model may add to an interval
_KEEPS_WATCH = lazy_pattern(
    r"(?i)(?:monitor|keep.?alive|progress|job|tick)\w*(?:interval|every|period|sec)"
)


def _is_about(stated: float | None, observed: float | None) -> bool:
    return bool(stated and observed and 0.9 * stated <= observed <= 1.1 * stated + _TURN_SECONDS)


def _is_tied(
    finding: Finding,
    recording: Recording,
    account: Account,
    call: ToolCall | None,
    seconds: float | None,
) -> bool:
    on_time = _is_about(finding.evidence.seconds, seconds)
    if is_in_code(finding, recording):
        return on_time and recording.runs_project(account)
    command = spelled_nearby(finding, recording, call) if call else ""
    if call is None or not command:
        # An instruction that names no command is known by its interval.
        return on_time and was_told(finding, recording, account)
    is_unlogged = on_time and " " in command and account.steps[0].request.body is None
    return is_unlogged or may_have_been_told(finding, recording, account, command)


def polled(finding: Finding, recording: Recording) -> Verification | None:
    waste = []
    for found in recording.waste_of(*_POLLS):
        poll = next(
            (poll for poll in found.account.polls if found.turns[-1] is poll.steps[-1]), None
        )
        if poll and _is_tied(finding, recording, found.account, poll.check, poll.seconds):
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
            return contradicted(f"the checks run inside {quoted_call(call)}, with no model turns")
    return None


HOT = judge("hot-poll")(polled)
FOREGROUND = judge("foreground-poll")(polled)


@judge("wait-exceeds-ttl")
def outlasted(finding: Finding, recording: Recording) -> Verification | None:
    def is_tied(account: Account, step: Step) -> bool:
        calls: list[ToolCall | None] = [*step.previous.calls] if step.previous else []
        return any(
            _is_tied(finding, recording, account, call, cache_age(step)) for call in calls or [None]
        )

    waste = []
    for found in recording.waste_of(finding.rule):
        if misses := [step for step in found.misses if is_tied(found.account, step)]:
            waste.append(structs.replace(found, misses=misses))
    if waste:
        gap = duration(round(cache_age(waste[0].misses[0])))
        return recording.confirm(f"the cache is rebuilt after a wait of {gap}", waste)
    waits = [
        step
        for account, step in recording.pauses
        if _is_about(finding.evidence.seconds, cache_age(step)) and is_tied(account, step)
    ]
    if waits and all(step.request.usage.cache_read > step.kept / 2 for step in waits):
        return contradicted(
            f"the cache is still read after a wait of {duration(round(cache_age(waits[0])))}"
        )
    return None


@judge("dead-config")
def unwatched(finding: Finding, recording: Recording) -> Verification | None:
    """Only an interval at which a job is watched leaves a mark that can be tied to its setting."""
    seconds, file = finding.evidence.seconds, recording.file_of(finding)
    if not (seconds and file and _KEEPS_WATCH.search(file.line(finding.primary.span.line))):
        return None
    runs = [
        account
        for account in recording.accounts
        if account.rebuilds or account.polls
        if was_told(finding, recording, account)
        or (file.kind in CODE | DATA and recording.runs_project(account))
    ]
    waste = []
    for account in runs:
        silences = [
            rebuild.step
            for rebuild in account.rebuilds
            if rebuild.cause == "expiry" and rebuild.wait.on in ("tool", "notice")
            if cache_age(rebuild.step) > 1.1 * seconds + _TURN_SECONDS
        ]
        if silences:
            misses = [step for step in silences if seconds < step.rates.ttl]
            waste.append(
                TraceFinding(message="", help="", account=account, misses=misses, shown_by=silences)
            )
    if waste:
        longest = max(cache_age(step) for found in waste for step in found.shown_by)
        detail = (
            f"a job runs for {duration(round(longest))} with no check every {duration(seconds)}"
        )
        return recording.confirm(detail, waste)
    for account in runs:
        if any(_is_about(seconds, poll.interval) for poll in account.polls):
            return contradicted(f"the agent does check every {duration(seconds)}")
    return None
