"""A fault in how requests are built is confirmed in the runs that send that call's own prompt."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ctxlint.api import Finding, Verification, traces, verdicts

from .attribution import contradicted, runs_of


def in_its_runs(finding: Finding, recording: verdicts.Recording) -> Verification | None:
    waste = recording.waste_of(finding.rule)
    runs = runs_of(finding, recording, [found.account for found in waste])
    return if_alone(finding, recording, [found for found in waste if found.account in runs])


def in_any_run(finding: Finding, recording: verdicts.Recording) -> Verification | None:
    """A provider class has no prompt of its own: it sends whatever the program gives it."""
    if finding.evidence.texts:
        return in_its_runs(finding, recording)
    waste = recording.waste_of(finding.rule)
    return if_alone(finding, recording, [w for w in waste if recording.runs_project(w.account)])


def if_alone(
    finding: Finding, recording: verdicts.Recording, waste: list[traces.TraceFinding]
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


def ruled_out(
    finding: Finding,
    recording: verdicts.Recording,
    is_sound: Callable[[Sequence[traces.Sent]], bool],
    detail: str,
) -> Verification | None:
    runs = [
        [step.request.sent for step in account.steps if step.request.sent]
        for account in runs_of(finding, recording, recording.accounts)
    ]
    runs = [sent for sent in runs if len(sent) > 2]
    return contradicted(detail) if runs and all(map(is_sound, runs)) else None
