"""Gives each finding its verdict, by asking the judges of its rule."""

from collections.abc import Sequence
from contextlib import closing

from msgspec import structs

from ctxlint.errors import UsageError, describe
from ctxlint.findings import Confidence, Finding, Problem, Verification
from ctxlint.project.project import Project
from ctxlint.registry import Registry
from ctxlint.results import Report
from ctxlint.rule import Judge, TraceCheck
from ctxlint.trace.loading import load
from ctxlint.trace.reading import Window
from ctxlint.trace.text_store import TextStore
from ctxlint.verify.origins import traced_back
from ctxlint.verify.recording import Recording


def verify(
    findings: list[Finding],
    project: Project,
    paths: Sequence[str],
    registry: Registry,
    report: Report,
) -> list[Finding]:
    """Return the findings with their verdicts, and those that only the traces reveal."""
    with closing(TextStore()) as store:
        trace = load(paths, registry.trace_readers, project.config, Window(), store.keep)
        if not trace.ledgers:
            raise UsageError(f"--trace: no model request is recorded in {', '.join(paths)}")
        for problem in trace.notes.problems:
            path, _, message = problem.partition(": ")
            report.problems.append(Problem(path, message))
        checks = [check for check in registry.parts(TraceCheck) if check.rule in report.pages]
        recording = Recording(trace.ledgers, store, checks, project, findings)
        return _judged(recording, registry.parts(Judge), report) + list(traced_back(recording))


def _judged(recording: Recording, judges: list[Judge], report: Report) -> list[Finding]:
    verified = []
    for finding in recording.findings:
        verdict = _verdict(
            finding, [j for j in judges if j.rule == finding.rule], recording, report
        )
        confidence = Confidence.HIGH if verdict.status == "confirmed" else finding.confidence
        verified.append(structs.replace(finding, verification=verdict, confidence=confidence))
    return verified


def _verdict(
    finding: Finding, judges: list[Judge], recording: Recording, report: Report
) -> Verification:
    for judge in judges:
        try:
            if verdict := judge.run(finding, recording):
                return verdict
        except Exception as error:  # a plugin's judge may raise anything
            path = finding.primary.span.path
            report.failures.append(
                f"the judge of `{judge.rule}` failed on {path}: {describe(error)}"
            )
    if judges:
        return Verification("unobserved", "the recorded runs neither show it nor rule it out")
    return Verification("unobserved", "this rule is not checked against recorded runs")
