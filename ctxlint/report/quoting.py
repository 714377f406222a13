"""What a report may repeat of a checked file. Reports end up in the logs of CI."""

from msgspec.structs import replace

from ctxlint.credentials import REACH, starred
from ctxlint.findings import Finding
from ctxlint.patterns import lazy_pattern
from ctxlint.project.source import CODE, Kind, SourceFile
from ctxlint.results import Report

# A switch or a small quantity is what a finding is about, and is no secret.
_ENV_VALUE = lazy_pattern(
    r"""(?i)=(?!\s*+["']?(?:true|false|on|off|yes|no|[\d.]{1,7}[a-z]{0,3})?["']?\s*+$)(.*)"""
)


def shown_line(file: SourceFile, number: int, around: int) -> str:
    """Return a line of the same length, with stars for the credentials near an index."""
    line = file.line(number)
    if file.kind is Kind.ENV:
        line = _ENV_VALUE.sub(lambda match: "=" + "*" * len(match[1]), line)
    start, end = max(around - REACH, 0), around + REACH
    return line[:start] + starred(line[start:end], is_code=file.kind in CODE) + line[end:]


def without_credentials(report: Report) -> Report:
    """Star what the findings' words quote, such as a command that the help rewrites."""
    return replace(report, findings=list(map(_starred_finding, report.findings)))


def _starred_finding(finding: Finding) -> Finding:
    primary, *related = (
        replace(label, message=starred(label.message))
        for label in (finding.primary, *finding.related)
    )
    return replace(
        finding,
        message=starred(finding.message),
        why=starred(finding.why),
        help=starred(finding.help),
        primary=primary,
        related=tuple(related),
    )
