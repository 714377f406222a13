"""Applies suppression comments to findings, and writes new ones."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Set

from ctxlint.engine.comments import unit_around
from ctxlint.findings import Edit, Finding, Fix, IdleSuppression, Span, Suppression
from ctxlint.project.source import CODE, Kind, SourceFile

_COMMENTS = {
    **dict.fromkeys(CODE | {Kind.TYPES}, "// {}"),
    **dict.fromkeys((Kind.PYTHON, Kind.SHELL, Kind.YAML, Kind.TOML, Kind.ENV), "# {}"),
    Kind.MARKDOWN: "<!-- {} -->",
}
_TEMPLATE_COMMENTS = {
    (".j2", ".jinja", ".jinja2"): "{{# {} #}}",
    (".hbs", ".handlebars", ".mustache"): "{{{{! {} }}}}",
    (".jsonc",): "// {}",
}


class Suppressor:
    """Remembers which comments silenced a finding."""

    def __init__(self, suppressions: Iterable[Suppression]) -> None:
        self._suppressions = list(suppressions)
        # By path and by each line that a comment covers or stands on. Line 0 is the whole file.
        self._at: dict[tuple[str, int], list[Suppression]] = defaultdict(list)
        for suppression in self._suppressions:
            first, last = suppression.lines or (0, 0)
            for line in {suppression.comment.line, *range(first, last + 1)}:
                self._at[suppression.comment.path, line].append(suppression)
        self._used: set[tuple[Suppression, str]] = set()

    def split(self, findings: Iterable[Finding]) -> tuple[list[Finding], list[Finding]]:
        """Return the findings that stand, and those that are silenced."""
        standing: list[Finding] = []
        silenced: list[Finding] = []
        for finding in findings:
            (silenced if self._silences(finding) else standing).append(finding)
        return standing, silenced

    def _silences(self, finding: Finding) -> bool:
        span = finding.primary.span
        matching = {
            (suppression, finding.rule)
            for line in (0, span.line, span.end_line)
            for suppression in self._at.get((span.path, line), ())
            if finding.rule in suppression.rules and _covers(suppression, span)
        }
        self._used |= matching
        return bool(matching)

    def idle(self, known: frozenset[str], ran: Set[str]) -> Iterator[IdleSuppression]:
        for suppression in self._suppressions:
            rules = tuple(
                rule
                for rule in suppression.rules
                if (rule not in known or rule in ran) and (suppression, rule) not in self._used
            )
            if rules or not suppression.rules:
                yield IdleSuppression(suppression, rules, known)


def _covers(suppression: Suppression, span: Span) -> bool:
    if suppression.lines is None:
        return True
    first, last = suppression.lines
    # A formatter that wraps a call leaves the comment after its last line.
    return first <= span.line <= last or suppression.comment.line == span.end_line


def suppressing_fix(finding: Finding, file: SourceFile) -> Fix | None:
    """Return the edit that silences a finding, if the file's syntax has comments."""
    by_suffix = (form for ends, form in _TEMPLATE_COMMENTS.items() if file.path.endswith(ends))
    form = next(by_suffix, _COMMENTS.get(file.kind))
    if form is None:
        return None
    line, in_front_matter = unit_around(file, finding.primary.span.line)
    text = file.line(line)
    indent = text[: len(text) - len(text.lstrip(" \t"))]
    comment = ("# {}" if in_front_matter else form).format(f"ctxlint: ignore[{finding.rule}]")
    edit = Edit(Span(file.path, line, 1, line, 1), f"{indent}{comment}\n")
    return Fix(f"Ignore {finding.rule} here", (edit,), safe=file.kind is not Kind.MARKDOWN)
