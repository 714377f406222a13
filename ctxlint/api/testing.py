"""Helpers for testing rules on projects that exist only in memory."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from textwrap import dedent
from typing import Any

from ctxlint.engine.configuration import parse_config
from ctxlint.engine.fixing import Fixing
from ctxlint.engine.memory import MemoryWorkspace
from ctxlint.engine.workspace import Workspace
from ctxlint.findings import Finding, Item
from ctxlint.project.project import Project
from ctxlint.registry import installed
from ctxlint.results import Report

__all__ = ["assert_marked", "findings_in", "fixed", "items_in", "project_of"]

_MARK = re.compile(r"[ \t]*(?:#|//|<!--) *fires\b(?:: *([\w, -]*\w))?(?: *-->)?[ \t]*$")


_Config = Mapping[str, Any] | None


def project_of(files: Mapping[str, str], config: _Config = None) -> Project:
    """Build a project from `{path: text}`. Texts are dedented; `config` has the config's keys."""
    workspace = _workspace(files, (), config)
    workspace.project.set_files(workspace.discover(())[0])
    return workspace.project


def findings_in(
    files: Mapping[str, str], select: str | Iterable[str] = (), config: _Config = None
) -> list[Finding]:
    """Return what `ctxlint check` would report. A rule that raises fails the test."""
    return _complete(_workspace(files, select, config).check()).findings


def items_in(files: Mapping[str, str], config: _Config = None) -> list[Item]:
    """Return what `ctxlint inspect` would show."""
    items, report = _workspace(files, (), config).inspect()
    _complete(report)
    return items


def fixed(
    files: Mapping[str, str], select: str | Iterable[str] = (), config: _Config = None
) -> dict[str, str]:
    """Return the texts after `--fix --unsafe-fixes`. A fix that is refused fails the test."""
    workspace = _workspace(files, select, config)
    fixing = Fixing(workspace, workspace.check, unsafe=True)
    _complete(fixing.report)
    if fixing.refusals:
        raise AssertionError("\n".join(f"{p.path}: {p.message}" for p in sorted(fixing.refusals)))
    return {path: data.decode() for path, data in workspace.buffers.items()}


def _workspace(files: Mapping[str, str], select: str | Iterable[str], config: _Config) -> Workspace:
    table = dict(config or {})
    if rules := [select] if isinstance(select, str) else list(select):
        table["select"] = rules
    texts = {path: dedent(text) for path, text in files.items()}
    return MemoryWorkspace(texts, parse_config(table, Path.cwd(), installed()))


def _complete(report: Report) -> Report:
    if report.failures:
        raise AssertionError("\n".join(report.failures))
    return report


def assert_marked(
    files: Mapping[str, str], select: str | Iterable[str], config: _Config = None
) -> list[Finding]:
    """Assert that exactly the marked lines have findings, and return those.

    A mark ends its line: `# fires`, `// fires` or `<!-- fires -->`. When several rules are
    selected, it names them: `# fires: one-rule, another`. Rules never see the marks.
    """
    rules = [select] if isinstance(select, str) else list(select)
    expected = set()
    unmarked = {}
    for path, text in files.items():
        lines = text.split("\n")
        for number, line in enumerate(lines, 1):
            if mark := _MARK.search(line):
                names = mark[1].replace(",", " ").split() if mark[1] else rules
                expected |= {(path, number, name) for name in names}
        unmarked[path] = "\n".join(_MARK.sub("", line) for line in lines)
    findings = findings_in(unmarked, rules, config)
    actual = {(f.primary.span.path, f.primary.span.line, f.rule): f.message for f in findings}
    wrong = [f"{p}:{n}: {rule} did not fire" for p, n, rule in sorted(expected - actual.keys())]
    wrong += [
        f"{p}:{n}: {rule} fired: {actual[p, n, rule]}"
        for p, n, rule in sorted(actual.keys() - expected)
    ]
    if wrong:
        raise AssertionError("\n".join(wrong))
    return findings
