"""A fault in how requests are built is confirmed in the runs that send that call's own prompt."""

from collections.abc import Callable, Sequence

from ctxlint.api import Finding, Verification, judge
from ctxlint.api.traces import Sent
from ctxlint.api.verdicts import Recording

from .ties import contradicted, runs_of


def in_its_runs(finding: Finding, recording: Recording) -> Verification | None:
    waste = recording.waste_of(finding.rule)
    runs = runs_of(finding, recording) if waste else []
    ours = [found for found in waste if found.account in runs]
    return recording.confirm(ours[0].message, ours) if ours else None


def _ruled_out(
    finding: Finding, recording: Recording, is_sound: Callable[[Sequence[Sent]], bool], detail: str
) -> Verification | None:
    runs = [
        [step.request.sent for step in account.steps if step.request.sent]
        for account in runs_of(finding, recording)
    ]
    runs = [sent for sent in runs if len(sent) > 2]
    return contradicted(detail) if runs and all(map(is_sound, runs)) else None


@judge("missing-cache-breakpoint")
def unmarked(finding: Finding, recording: Recording) -> Verification | None:
    return in_its_runs(finding, recording) or _ruled_out(
        finding,
        recording,
        lambda run: all(any(m.block >= sent.history_start for m in sent.markers) for sent in run),
        "every request with this prompt has a marker on its history",
    )


@judge("volatile-cache-key")
def changing_key(finding: Finding, recording: Recording) -> Verification | None:
    return in_its_runs(finding, recording) or _ruled_out(
        finding,
        recording,
        lambda run: all(sent.cache_key and sent.cache_key == run[0].cache_key for sent in run),
        "every request of a conversation with this prompt has the same key",
    )


TOOLS = judge("tool-churn")(in_its_runs)
HISTORY = judge("history-rewrite")(in_its_runs)
SETTINGS = judge("request-setting-churn")(in_its_runs)
MARKERS = judge("invalid-breakpoints")(in_its_runs)
WRITES = judge("wasted-cache-write")(in_its_runs)
