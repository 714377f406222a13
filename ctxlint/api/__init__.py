"""The public API: what rules, plugins and programs may import."""

from ctxlint.errors import UsageError, did_you_mean
from ctxlint.findings import (
    Confidence,
    Edit,
    Estimate,
    Evidence,
    Finding,
    Fix,
    IdleSuppression,
    Item,
    Label,
    Row,
    Severity,
    Span,
    Verification,
)
from ctxlint.hooks import hookimpl
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project, memo
from ctxlint.project.source import CODE, DATA, EVERY_KIND, Kind, SourceFile
from ctxlint.rule import (
    RulePart,
    census,
    check,
    fixer,
    judge,
    page,
    parts_in,
    suppression_check,
    survey,
    trace_check,
)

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
    "IdleSuppression",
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
    "Verification",
    "census",
    "check",
    "did_you_mean",
    "fixer",
    "hookimpl",
    "judge",
    "lazy_pattern",
    "memo",
    "page",
    "parts_in",
    "suppression_check",
    "survey",
    "trace_check",
]
