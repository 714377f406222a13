"""One line a finding."""

from typing import TextIO

from ctxlint.results import Report


def write(report: Report, out: TextIO) -> None:
    for finding in report.findings:
        span = finding.primary.span
        place = f"{report.shown(span.path)}:{span.line}:{span.column}"
        out.write(f"{place}: {finding.severity}[{finding.rule}] {finding.message}\n")
