"""The outcome of a check, as reporters and programs receive it."""

import os
from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct

from ctxlint.findings import Finding, Problem, Severity
from ctxlint.project.source import SourceFile
from ctxlint.rule import Page


class Report(Struct, kw_only=True):
    """Paths in a report are relative to `root`."""

    root: Path
    findings: list[Finding]
    files: Mapping[str, SourceFile]  # of the whole project
    pages: Mapping[str, Page]  # of the rules that ran
    recognised: dict[str, int] = {}  # by noun: files, prompts, tools, loops
    problems: list[Problem] = []
    failures: list[str] = []  # of plugins and rules: the findings may be incomplete
    hidden: int = 0  # below the minimum confidence
    suppressed: int = 0
    baselined: int = 0
    fixed: int = 0

    def shown(self, path: str) -> str:
        """Return a path as the user would type it: relative to the working folder."""
        return os.path.relpath(self.root / path).replace(os.sep, "/")

    def fails(self, threshold: Severity) -> bool:
        return any(finding.severity.rank >= threshold.rank for finding in self.findings)
