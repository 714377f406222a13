"""Findings for programs to read."""

from collections.abc import Callable
from typing import Any, TextIO

import msgspec

from ctxlint.findings import Finding, Span
from ctxlint.report.terminal import json_text
from ctxlint.results import Report


def write(report: Report, out: TextIO) -> None:
    document = {
        "version": 1,
        "findings": [_finding(finding, report.shown) for finding in report.findings],
        **troubles(report),
        "summary": {
            "files": report.recognised.get("file", 0),
            "hidden": report.hidden,
            "suppressed": report.suppressed,
            "baselined": report.baselined,
            "fixed": report.fixed,
        },
    }
    dump(document, out)


def troubles(report: Report) -> dict[str, Any]:
    problems = (*report.problems, *report.outdated)
    return {
        "problems": [{"path": report.shown(p.path), "message": p.message} for p in problems],
        "failures": report.failures,
    }


def dump(document: object, out: TextIO) -> None:
    out.write(json_text(msgspec.json.format(msgspec.json.encode(document))))


def place(span: Span, shown: Callable[[str], str]) -> dict[str, Any]:
    return {**msgspec.structs.asdict(span), "path": shown(span.path)}


def _finding(finding: Finding, shown: Callable[[str], str]) -> dict[str, Any]:
    entry = {
        "rule": finding.rule,
        "severity": finding.severity,
        "confidence": finding.confidence,
        **place(finding.primary.span, shown),
        "message": finding.message,
        "label": finding.primary.message,
        "why": finding.why,
        "help": finding.help,
        "related": [
            {**place(step.span, shown), "message": step.message} for step in finding.related
        ],
    }
    optional = {
        "group": finding.group,
        "estimate": finding.estimate,
        "verification": finding.verification,
    }
    return entry | {key: value for key, value in optional.items() if value}
