"""Edits to code, for fixers."""

from ctxlint.findings import Edit, Finding, Fix
from ctxlint.project.source import SourceFile
from ctxlint.rewrites.commands import head_and_tail, keep_tail, with_timeout
from ctxlint.rewrites.expressions import with_option
from ctxlint.rewrites.prefixes import date_only, sorted_order

__all__ = [
    "date_only",
    "fix_of",
    "head_and_tail",
    "keep_tail",
    "sink_file",
    "sorted_order",
    "with_option",
    "with_timeout",
]


def sink_file(finding: Finding, file: SourceFile) -> SourceFile:
    """Return the file at the end of a finding's route: the one whose check made it."""
    return file.project.get((finding.related or (finding.primary,))[-1].span.path) or file


def fix_of(title: str, *edits: Edit | None) -> Fix | None:
    """Make an unsafe fix of the edits that exist, each once."""
    found = tuple(dict.fromkeys(edit for edit in edits if edit))
    return Fix(title, found) if found else None
