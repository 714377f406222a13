"""What the findings about a library's own hazards have in common."""

from __future__ import annotations

from ctxlint.api import Estimate, Evidence, Finding, Severity, requests


def exposure_finding(
    found: requests.Exposure,
    *,
    message: str,
    label: str,
    why: str,
    help: str,
    severity: Severity = Severity.WARNING,
    estimate: Estimate | None = None,
) -> Finding:
    """The library's model may replace the rule's advice and lower its severity."""
    return Finding(
        message=message,
        primary=found.span.label(label),
        why=why,
        help=found.hazard.help or help,
        severity=found.severity(severity),
        confidence=found.confidence,
        estimate=estimate,
        evidence=Evidence(texts=requests.system_texts(found.call)),
    )
