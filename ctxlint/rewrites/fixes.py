"""From a finding to the file that made it, and from edits to a fix."""

from ctxlint.findings import Edit, Finding, Fix
from ctxlint.project.source import SourceFile


def sink_file(finding: Finding, file: SourceFile) -> SourceFile:
    """Return the file at the end of a finding's route: the one whose check made it."""
    return file.project.get((finding.related or (finding.primary,))[-1].span.path) or file


def fix_of(title: str, *edits: Edit | None) -> Fix | None:
    """Make an unsafe fix of the edits that exist, without any that lies within another."""
    given = dict.fromkeys(edit for edit in edits if edit)
    found = tuple(edit for edit in given if not any(_encloses(other, edit) for other in given))
    return Fix(title, found) if found else None


def _encloses(outer: Edit, inner: Edit) -> bool:
    a, b = outer.span, inner.span
    starts_first = (a.line, a.column) <= (b.line, b.column)
    return (
        a != b
        and a.path == b.path
        and starts_first
        and (a.end_line, a.end_column) >= (b.end_line, b.end_column)
    )
