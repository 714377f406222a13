"""Decides which of the rules' findings to report: suppression, rule settings, baseline, scope."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from zlib import crc32

from msgspec import structs

from ctxlint.config import Config, Override
from ctxlint.engine.suppression import Suppressor
from ctxlint.findings import Finding, Problem, Span, Suppression
from ctxlint.project.globs import Globs
from ctxlint.project.source import SourceFile
from ctxlint.registry import Registry
from ctxlint.results import Report
from ctxlint.rule import Check, SuppressionCheck


class Scope:
    """The files and folders that a run was asked about, relative to the root."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._paths = frozenset(paths)

    def __contains__(self, path: str) -> bool:
        while path and path not in self._paths:
            path = path.rpartition("/")[0]
        return path in self._paths or not self._paths

    def touches(self, finding: Finding) -> bool:
        return any(label.span.path in self for label in (finding.primary, *finding.related))


def triage(
    findings: list[Finding],
    suppressions: Iterable[Suppression],
    scope: Scope,
    config: Config,
    registry: Registry,
    report: Report,
) -> None:
    """Put into `report` the findings to show, and the counts of those that are held back."""
    settings, suppressor = _RuleSettings(config), Suppressor(suppressions)
    findings = [finding for finding in findings if _stands_in_project(finding, report)]
    findings, silenced = suppressor.split(findings)
    if not report.failures:
        idle, excused = suppressor.split(list(_idle_suppressions(suppressor, registry, report)))
        findings, silenced = merge(findings + idle), silenced + excused
    report.suppressed = sum(map(scope.touches, settings.apply(silenced)))
    findings = settings.apply(findings)
    known = _known(findings, scope, config.baseline, report) if config.baseline else set()
    shown = []
    for finding in filter(scope.touches, findings):
        if not settings.is_sure_enough(finding):
            report.hidden += 1
        elif finding in known:
            report.baselined += 1
        else:
            shown.append(finding)
    report.findings = _most_costly_first(_group_copies(shown, report.files))


def merge(findings: Iterable[Finding]) -> list[Finding]:
    """Keep the surest and gravest of the findings that share a rule and a place, and sort them."""
    ranked = sorted(findings, key=lambda f: (-f.confidence.rank, -f.severity.rank))
    best: dict[tuple[Span, str], Finding] = {}
    for finding in ranked:
        best.setdefault((finding.primary.span, finding.rule), finding)
    return [best[key] for key in sorted(best)]


def _stands_in_project(finding: Finding, report: Report) -> bool:
    for label in finding.primary, *finding.related:
        span, file = label.span, report.files.get(label.span.path)
        if not (file and 0 < span.line <= span.end_line <= len(file.line_starts)):
            place = f"{span.path}:{span.line}"
            report.failures.append(
                f"rule `{finding.rule}` gave a place that does not exist: {place}"
            )
            return False
    return True


def _idle_suppressions(
    suppressor: Suppressor, registry: Registry, report: Report
) -> Iterator[Finding]:
    ran = {check.rule for check in registry.parts(Check)} & report.pages.keys()
    for review in registry.parts(SuppressionCheck):
        if review.rule in report.pages:
            for idle in suppressor.idle(frozenset(registry.pages), ran):
                yield structs.replace(review.run(idle), rule=review.rule)


def _known(findings: list[Finding], scope: Scope, baseline: str, report: Report) -> set[Finding]:
    from ctxlint.engine.baseline import read_baseline, subtract

    known, left = subtract(findings, read_baseline(baseline), report.files)
    report.outdated = [
        Problem(entry.path, f"baseline entry no longer occurs: [{entry.rule}] {entry.message}")
        for entry in left
        if entry.path in scope and entry.rule in report.pages and not report.failures
    ]
    return known


class _RuleSettings:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._overrides = [(Globs.configured(entry.paths), entry) for entry in config.overrides]

    def apply(self, findings: Iterable[Finding]) -> list[Finding]:
        """Drop the findings of rules that are off for their path, and set the others' severity."""
        kept = []
        for finding in findings:
            overrides = self._overrides_for(finding)
            if not any(finding.rule in override.ignore for override in overrides):
                severity = self._config.severity.get(finding.rule, finding.severity)
                for override in overrides:
                    severity = override.severity.get(finding.rule, severity)
                kept.append(structs.replace(finding, severity=severity))
        return kept

    def is_sure_enough(self, finding: Finding) -> bool:
        least = self._config.min_confidence
        for override in self._overrides_for(finding):
            least = override.min_confidence or least
        return finding.confidence.rank >= least.rank

    def _overrides_for(self, finding: Finding) -> list[Override]:
        path = finding.primary.span.path
        return [override for globs, override in self._overrides if globs.match(path)]


def _group_copies(findings: list[Finding], files: Mapping[str, SourceFile]) -> list[Finding]:
    """Give one `group` to findings that say the same of the same lines of text."""

    def identity(finding: Finding) -> str:
        span = finding.primary.span
        file = files[span.path]
        text = "".join(file.line(number) for number in range(span.line, span.end_line + 1))
        return f"{finding.rule} {finding.severity} {finding.message} {''.join(text.split())}"

    identities = list(map(identity, findings))
    copies = Counter(identities)
    return [
        structs.replace(finding, group=f"{crc32(text.encode()):08x}")
        if copies[text] > 1
        else finding
        for finding, text in zip(findings, identities, strict=True)
    ]


def _most_costly_first(findings: list[Finding]) -> list[Finding]:
    """Order by measured cost. Findings that have none keep their order."""
    return sorted(findings, key=lambda f: -((f.verification and f.verification.ite) or 0))
