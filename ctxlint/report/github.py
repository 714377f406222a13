"""Workflow commands, which GitHub Actions shows as annotations."""

import os
from typing import TextIO

from ctxlint.findings import Finding, Severity
from ctxlint.report.summary import footnotes, place
from ctxlint.report.terminal import plain
from ctxlint.results import Report

_COMMANDS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.NOTE: "notice"}
_DATA_ESCAPES = str.maketrans({"%": "%25", "\n": "%0A"})
_PROPERTY_ESCAPES = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})


def write(report: Report, out: TextIO) -> None:
    for finding in report.findings:
        properties = ",".join(
            f"{key}={plain(str(value)).translate(_PROPERTY_ESCAPES)}"
            for key, value in _properties(finding, report).items()
        )
        lines = [
            # The log shows only the message, so it repeats the place.
            f"{place(finding.primary.span, report)}: {finding.message}",
            *(f"{place(step.span, report)}: {step.message}" for step in finding.related),
            *(
                line
                for title, text in footnotes(finding)
                for line in f"{title}: {text}".split("\n")
            ),
        ]
        message = "\n".join(map(plain, lines)).translate(_DATA_ESCAPES)
        out.write(f"::{_COMMANDS[finding.severity]} {properties}::{message}\n")


def _properties(finding: Finding, report: Report) -> dict[str, object]:
    span = finding.primary.span
    # GitHub reads the path from the top of the repository, wherever the step runs.
    top = os.path.realpath(os.environ.get("GITHUB_WORKSPACE") or ".")
    path = os.path.relpath(report.root / span.path, top).replace(os.sep, "/")
    title = f"ctxlint ({finding.rule})"
    properties = {"title": title, "file": path, "line": span.line, "endLine": span.end_line}
    if span.line == span.end_line:  # it takes columns only within one line
        properties |= {"col": span.column, "endColumn": span.end_column}
    return properties
