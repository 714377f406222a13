"""Names for findings that survive moved lines and reformatting."""

import hashlib

from ctxlint.findings import Finding
from ctxlint.patterns import lazy_pattern
from ctxlint.project.source import SourceFile

# A formatter changes spaces, quotes, brackets and commas, but no word.
_WORD = lazy_pattern(r"\w+")
_CONTEXT_BYTES = 600
_CONTEXT_WORDS = 4


def code_of(finding: Finding, file: SourceFile) -> str:
    """Identify the text that a finding points at."""
    return _hash(_WORD.findall(file.source(finding.primary.span)))


def context_of(finding: Finding, file: SourceFile) -> str:
    """Identify the text ahead of a finding, which tells it from a copy in the same file."""
    start = file.offset(finding.primary.span.line, finding.primary.span.column)
    ahead = file.data[max(0, start - _CONTEXT_BYTES) : start].decode(errors="ignore")
    return _hash(_WORD.findall(ahead)[-_CONTEXT_WORDS:])


def _hash(words: list[str]) -> str:
    return hashlib.sha256(" ".join(words).lower().encode()).hexdigest()[:16]
