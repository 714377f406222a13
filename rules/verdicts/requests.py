"""A fault in how requests are built is confirmed in the runs that send that call's own prompt."""

from collections.abc import Callable, Sequence

from ctxlint.api import Finding, Verification, judge
from ctxlint.api.traces import Sent, TraceFinding
from ctxlint.api.verdicts import Recording

from .ties import contradicted, runs_of


def in_its_runs(finding: Finding, recording: Recording) -> Verification | None:
    waste = recording.waste_of(finding.rule)
    runs = runs_of(finding, recording, [found.account for found in waste])
    return _if_alone(finding, recording, [found for found in waste if found.account in runs])


def _in_any_run(finding: Finding, recording: Recording) -> Verification | None:
    """A provider class has no prompt of its own: it sends whatever the program gives it."""
    if finding.evidence.texts:
        return in_its_runs(finding, recording)
    waste = recording.waste_of(finding.rule)
    return _if_alone(finding, recording, [w for w in waste if recording.runs_project(w.account)])


def _if_alone(
    finding: Finding, recording: Recording, waste: list[TraceFinding]
) -> Verification | None:
    if not waste:
        return None
    alike = [
        f for f in recording.findings if (f.rule, f.evidence) == (finding.rule, finding.evidence)
    ]
    if len(alike) > 1:
        return Verification(
            "unobserved", f"the run has this fault, but {len(alike)} lines could cause it"
        )
    return recording.confirm(waste[0].message, waste)


def _ruled_out(
    finding: Finding, recording: Recording, is_sound: Callable[[Sequence[Sent]], bool], detail: str
) -> Verification | None:
    runs = [
        [step.request.sent for step in account.steps if step.request.sent]
        for account in runs_of(finding, recording, recording.accounts)
    ]
    runs = [sent for sent in runs if len(sent) > 2]
    return contradicted(detail) if runs and all(map(is_sound, runs)) else None


@judge("missing-cache-breakpoint")
def unmarked(finding: Finding, recording: Recording) -> Verification | None:
    return _in_any_run(finding, recording) or _ruled_out(
        finding,
        recording,
        lambda run: all(any(m.block >= sent.history_start for m in sent.markers) for sent in run),
        "every request with this prompt has a marker on its history",
    )


@judge("volatile-cache-key")
def changing_key(finding: Finding, recording: Recording) -> Verification | None:
    return _in_any_run(finding, recording) or _ruled_out(
        finding,
        recording,
        lambda run: all(sent.cache_key and sent.cache_key == run[0].cache_key for sent in run),
        "every request of a conversation with this prompt has the same key",
    )


@judge("unstable-order")
def reordered_tools(finding: Finding, recording: Recording) -> Verification | None:
    """A list of tools has no literal text beside it."""
    if finding.evidence.text_before or finding.evidence.text_after:
        return None
    waste = [found for found in recording.waste_of(finding.rule) if found.evidence.tool]
    return _if_alone(finding, recording, [w for w in waste if recording.runs_project(w.account)])


TOOLS = judge("tool-churn")(in_its_runs)
SETTINGS = judge("request-setting-churn")(in_its_runs)
MARKERS = judge("invalid-breakpoints")(in_its_runs)
WRITES = judge("wasted-cache-write")(in_its_runs)
