"""A report's findings in the protocol's terms: diagnostics, code actions and hovers."""

from collections.abc import Callable, Iterator
from pathlib import Path

from lsprotocol import types as lsp

from ctxlint.api import Finding, Fix, Severity, Span
from ctxlint.api.checking import Report, Workspace

from .documents import Documents

_SEVERITIES = {
    Severity.ERROR: lsp.DiagnosticSeverity.Error,
    Severity.WARNING: lsp.DiagnosticSeverity.Warning,
    Severity.NOTE: lsp.DiagnosticSeverity.Information,
}


class View:
    def __init__(self, workspace: Workspace, report: Report, documents: Documents) -> None:
        self._workspace, self._report, self._documents = workspace, report, documents

    def diagnostics(self) -> dict[Path, list[lsp.Diagnostic]]:
        by_path: dict[Path, list[lsp.Diagnostic]] = {}
        for finding in self._report.findings:
            path = self._path(finding.primary.span)
            by_path.setdefault(path, []).append(self._diagnostic(finding))
        return by_path

    def actions(
        self, path: Path, selection: lsp.Range, on_failure: Callable[[str], object]
    ) -> Iterator[lsp.CodeAction]:
        """Yield the fix and the suppression of each finding on the selected lines."""
        for finding, place in self._findings_in(path):
            if place.start.line <= selection.end.line and selection.start.line <= place.end.line:
                if fix := self._workspace.fix_for(finding, on_failure):
                    title = fix.title if fix.safe else f"{fix.title} (unsafe)"
                    yield self._action(title, fix, finding, preferred=fix.safe)
                if comment := self._workspace.suppression_for(finding):
                    yield self._action(comment.title, comment, finding, preferred=False)

    def hover(self, path: Path, position: lsp.Position) -> lsp.Hover | None:
        """Return the page of each rule that has a finding at a position."""
        here = (f for f, place in self._findings_in(path) if place.start <= position <= place.end)
        pages = [self._report.pages[rule].markdown for rule in sorted({f.rule for f in here})]
        content = lsp.MarkupContent(lsp.MarkupKind.Markdown, "\n\n---\n\n".join(pages))
        return lsp.Hover(content) if pages else None

    def _findings_in(self, path: Path) -> Iterator[tuple[Finding, lsp.Range]]:
        relative = self._workspace.relative(path)
        for finding in self._report.findings:
            if finding.primary.span.path == relative:
                yield finding, self._range(finding.primary.span)

    def _diagnostic(self, finding: Finding) -> lsp.Diagnostic:
        route = [
            lsp.DiagnosticRelatedInformation(
                lsp.Location(self._uri(step.span), self._range(step.span)), step.message
            )
            for step in finding.related
        ]
        return lsp.Diagnostic(
            range=self._range(finding.primary.span),
            message=f"{finding.message}\nhelp: {finding.help}",
            severity=_SEVERITIES[finding.severity],
            code=finding.rule,
            source="ctxlint",
            related_information=route or None,
        )

    def _action(self, title: str, fix: Fix, finding: Finding, preferred: bool) -> lsp.CodeAction:
        changes: dict[str, list[lsp.TextEdit]] = {}
        for edit in fix.edits:
            line_end = "\r\n" if "\r\n" in self._documents.text(self._path(edit.span)) else "\n"
            change = lsp.TextEdit(self._range(edit.span), edit.text.replace("\n", line_end))
            changes.setdefault(self._uri(edit.span), []).append(change)
        return lsp.CodeAction(
            title=title[:1].upper() + title[1:],
            kind=lsp.CodeActionKind.QuickFix,
            diagnostics=[self._diagnostic(finding)],
            is_preferred=preferred,
            edit=lsp.WorkspaceEdit(changes=changes),
        )

    def _path(self, span: Span) -> Path:
        return self._report.root / span.path

    def _uri(self, span: Span) -> str:
        return self._documents.uri(self._path(span))

    def _range(self, span: Span) -> lsp.Range:
        return lsp.Range(
            self._position(span, span.line, span.column),
            self._position(span, span.end_line, span.end_column),
        )

    def _position(self, span: Span, line: int, column: int) -> lsp.Position:
        """Count in the units that were agreed with the editor, which are UTF-16 by default."""
        before = self._report.files[span.path].line(line)[: column - 1]
        if line == 1 and self._documents.text(self._path(span)).startswith("\ufeff"):
            before = f"\ufeff{before}"  # ctxlint's columns leave it out
        return lsp.Position(line - 1, self._documents.codec.client_num_units(before))
