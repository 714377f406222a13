"""The public API: what rules, plugins and programs may import."""

from ctxlint.findings import (
    Confidence,
    Edit,
    Estimate,
    Evidence,
    Finding,
    Fix,
    Label,
    Severity,
    Span,
)
from ctxlint.project.project import Project, memo
from ctxlint.project.source import CODE, DATA, EVERY_KIND, Kind, SourceFile
from ctxlint.rule import check, fixer, page, trace_check

__all__ = [
    "CODE",
    "DATA",
    "EVERY_KIND",
    "Confidence",
    "Edit",
    "Estimate",
    "Evidence",
    "Finding",
    "Fix",
    "Kind",
    "Label",
    "Project",
    "Severity",
    "SourceFile",
    "Span",
    "check",
    "fixer",
    "memo",
    "page",
    "trace_check",
]
