"""What the findings of the waiting rules have in common."""

from __future__ import annotations

from collections.abc import Iterator

from ctxlint.api import Confidence, Evidence, Finding, Severity, SourceFile, code, loops, prompts
from ctxlint.api.cost import duration, estimates

UNSTATED_INTERVAL = 10  # seconds; about one model turn, when nothing makes the model pause
_MILD_INTERVAL = 180


def waits_at(file: SourceFile, pace: prompts.Pace) -> Iterator[tuple[prompts.Prompt, prompts.Wait]]:
    for prompt in prompts.prompts_in(file):
        yield from ((prompt, wait) for wait in prompts.waits_in(prompt) if wait.pace is pace)


def evidence_of(prompt: prompts.Prompt, wait: prompts.Wait) -> Evidence:
    gap = wait.gap
    seconds = gap.length.high if gap.length else None
    return Evidence(texts=(prompt.line_at(gap.start),), command=gap.command, seconds=seconds)


def confidence_of(wait: prompts.Wait) -> Confidence:
    gap = wait.gap
    if gap.doubtful:
        return Confidence.LOW
    return Confidence.HIGH if gap.length and not gap.is_bound else Confidence.MEDIUM


def poll_finding(prompt: prompts.Prompt, wait: prompts.Wait) -> Finding:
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
        help=prompts.waiting_help(lifetime, "let the shell do the checking, with these steps"),
        severity=Severity.NOTE if interval > _MILD_INTERVAL else Severity.WARNING,
        confidence=confidence_of(wait),
        estimate=estimates.polls(
            lifetime.rates, interval, gap.job_seconds or estimates.JOB_SECONDS
        ),
        evidence=evidence_of(prompt, wait),
    )


def polling_loops(file: SourceFile, pace: prompts.Pace) -> Iterator[Finding]:
    for wait in loops.waits(file):
        if wait.is_poll and wait.pace is pace:
            seconds = wait.seconds
            interval = f", every {duration(seconds)}" if seconds else ""
            yield Finding(
                message=f"loop takes a model turn for each check{interval}",
                primary=code.head_span(wait.call).label("waits here, then asks again"),
                related=(code.head_span(wait.turn).label("each check is a model turn"),),
                why="every check reads the whole context again",
                help="test the job's state in code, and ask the model once, when it has changed",
                confidence=Confidence.MEDIUM,
                estimate=estimates.polls(wait.rates, seconds) if seconds else None,
                evidence=Evidence(seconds=seconds),
            )
