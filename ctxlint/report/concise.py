"""One line a finding."""

from typing import TextIO

from ctxlint.report.summary import closing_line, place
from ctxlint.report.terminal import Style, plain
from ctxlint.results import Report


def write(report: Report, out: TextIO) -> None:
    style = Style.of(out)
    for finding in report.findings:
        title = style.level(finding.severity, f"{finding.severity}[{finding.rule}]")
        verdict = f" ({finding.verification.status})" if finding.verification else ""
        where = plain(place(finding.primary.span, report))
        out.write(f"{where}: {title} {plain(finding.message)}{verdict}\n")
    out.write(closing_line(report) + "\n")
