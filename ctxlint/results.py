"""The outcome of a check, as reporters and programs receive it."""

import os
from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct

from ctxlint.findings import Finding, Problem, Severity
from ctxlint.project.source import SourceFile
from ctxlint.rule import Page


def shown_path(root: Path, path: str) -> str:
    """Return a path as the user would type it: relative to the working folder."""
    return os.path.relpath(os.path.join(root, path)).replace(os.sep, "/")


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
    outdated: list[Problem] = []  # baseline entries that no longer occur

    def shown(self, path: str) -> str:
        return shown_path(self.root, path)

    def fails(self, threshold: Severity) -> bool:
        """Say whether a finding is at or above `threshold`, and no recorded run contradicts it."""
        return any(
            finding.severity.rank >= threshold.rank
            and not (finding.verification and finding.verification.status == "contradicted")
            for finding in self.findings
        )
