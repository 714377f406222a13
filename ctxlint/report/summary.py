"""Wording that several formats share."""

from collections import Counter
from collections.abc import Iterator

from ctxlint.cost.wording import amount, counted, dollars
from ctxlint.findings import Finding, Severity, Span
from ctxlint.results import Report

_ALWAYS_COUNTED = ("file", "prompt", "tool", "loop")


def place(span: Span, report: Report) -> str:
    return f"{report.shown(span.path)}:{span.line}:{span.column}"


def recognised(report: Report) -> str:
    files, *rest = (
        counted(report.recognised.get(noun, 0), noun)
        for noun in dict.fromkeys([*_ALWAYS_COUNTED, *report.recognised])
    )
    return f"{files} ({', '.join(rest)})"


def closing_line(report: Report) -> str:
    """Say what was found and what was looked at, so that "no findings" means something."""
    levels = Counter(finding.severity for finding in report.findings)
    found = ", ".join(counted(levels[s], s) for s in reversed(list(Severity)) if levels[s])
    others = {
        "fixed": report.fixed,
        "hidden at lower confidence": report.hidden,
        "suppressed": report.suppressed,
        "in the baseline": report.baselined,
    }
    held = ", ".join(f"{number:,} {what}" for what, number in others.items() if number)
    sentence = f"Checked {recognised(report)}: {found or 'no findings'}{held and f'; {held}'}."
    return f"{sentence} The check is incomplete: see the errors." if report.failures else sentence


def footnotes(finding: Finding) -> Iterator[tuple[str, str]]:
    """Yield the titled remarks that follow a finding's message."""
    if finding.why:
        yield "why", finding.why
    if estimate := finding.estimate:
        yield "estimate", f"{amount(estimate.ite)} input-token equivalents; {estimate.assumptions}"
    if verdict := finding.verification:
        parts = [verdict.status, verdict.detail]
        if verdict.ite:
            price = f" ({dollars(verdict.usd)})" if verdict.usd else ""
            parts.append(f"measured {amount(verdict.ite)} input-token equivalents{price}")
        yield "trace", "; ".join(filter(None, parts))
    yield "help", finding.help
