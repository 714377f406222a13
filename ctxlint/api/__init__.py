"""The public API: what rules, plugins and programs may import."""

from ctxlint.errors import UsageError
from ctxlint.findings import (
    Confidence,
    Edit,
    Estimate,
    Evidence,
    Finding,
    Fix,
    Item,
    Label,
    Row,
    Severity,
    Span,
)
from ctxlint.hooks import hookimpl
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project, memo
from ctxlint.project.source import CODE, DATA, EVERY_KIND, Kind, SourceFile
from ctxlint.rule import RulePart, census, check, fixer, judge, page, parts_in, survey, trace_check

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
    "Item",
    "Kind",
    "Label",
    "Project",
    "Row",
    "RulePart",
    "Severity",
    "SourceFile",
    "Span",
    "UsageError",
    "census",
    "check",
    "fixer",
    "hookimpl",
    "judge",
    "lazy_pattern",
    "memo",
    "page",
    "parts_in",
    "survey",
    "trace_check",
]
