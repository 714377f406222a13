"""The public API: what rules, plugins and programs may import."""

import sys
from importlib.util import LazyLoader, find_spec, module_from_spec
from types import ModuleType
from typing import TYPE_CHECKING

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
from ctxlint.project.source import (
    CODE,
    DATA,
    EVERY_KIND,
    INSTRUCTION_FILES,
    PROMPT_KINDS,
    STRUCTURED,
    Kind,
    SourceFile,
)
from ctxlint.rule import (
    RulePart,
    Topic,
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
    "INSTRUCTION_FILES",
    "PROMPT_KINDS",
    "STRUCTURED",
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
    "Topic",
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


def _area(name: str) -> ModuleType:
    """Give a submodule that loads on first use, so that a command imports only what it asks."""
    spec = find_spec(f"{__name__}.{name}")
    if spec is None or spec.loader is None:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    spec.loader = LazyLoader(spec.loader)
    module = sys.modules[spec.name] = globals()[name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


if not TYPE_CHECKING:  # a type checker would accept every misspelt name
    __getattr__ = _area
