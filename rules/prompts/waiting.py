"""What the findings of the waiting rules have in common."""

from collections.abc import Iterator

from ctxlint.api import Confidence, Evidence, Finding, Severity, SourceFile
from ctxlint.api.cost import duration, estimates
from ctxlint.api.prompts import Pace, Prompt, Wait, prompts_in, waiting_help, waits_in

UNSTATED_INTERVAL = 10  # seconds; about one model turn, when nothing makes the model pause
_MILD_INTERVAL = 180


def waits_at(file: SourceFile, pace: Pace) -> Iterator[tuple[Prompt, Wait]]:
    for prompt in prompts_in(file):
        yield from ((prompt, wait) for wait in waits_in(prompt) if wait.pace is pace)


def evidence_of(prompt: Prompt, wait: Wait) -> Evidence:
    gap = wait.gap
    seconds = gap.length.high if gap.length else None
    return Evidence(texts=(prompt.line_at(gap.start),), command=gap.command, seconds=seconds)


def confidence_of(wait: Wait) -> Confidence:
    gap = wait.gap
    if gap.doubtful:
        return Confidence.LOW
    return Confidence.HIGH if gap.length and not gap.is_bound else Confidence.MEDIUM


def poll_finding(prompt: Prompt, wait: Wait) -> Finding:
    gap, lifetime = wait.gap, wait.lifetime
    interval = gap.length.high if gap.length else UNSTATED_INTERVAL
    pace = f"every {gap.length}" if gap.length else "with no interval"
    return Finding(
        message=f"the model is told to poll {pace}",
        primary=prompt.span(gap.start, gap.end).label("each check is a model turn"),
        why=(
            "every check reads the whole context again and adds to it; a check every"
            f" {duration(lifetime.tick)} is enough to keep the cache warm"
        ),
        help=waiting_help(lifetime, "let the shell do the checking, with these steps"),
        severity=Severity.NOTE if interval > _MILD_INTERVAL else Severity.WARNING,
        confidence=confidence_of(wait),
        estimate=estimates.polls(
            lifetime.rates, interval, gap.job_seconds or estimates.JOB_SECONDS
        ),
        evidence=evidence_of(prompt, wait),
    )
