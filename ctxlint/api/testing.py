"""Helpers for testing rules on projects that exist only in memory."""

import re
from collections.abc import Iterable, Mapping
from textwrap import dedent
from typing import Any

import msgspec

from ctxlint.config import Config
from ctxlint.engine.session import analyse, make_project, merge
from ctxlint.findings import Confidence, Finding
from ctxlint.project.kinds import kind_of
from ctxlint.project.project import Project
from ctxlint.project.reading import normalize
from ctxlint.project.source import Kind, SourceFile
from ctxlint.registry import installed
from ctxlint.rule import Check

__all__ = ["assert_marked", "findings_in", "project_of"]

_MARK = re.compile(r"[ \t]*(?:#|//|<!--) *fires\b(?:: *([\w, -]*\w))?(?: *-->)?[ \t]*$")


def project_of(files: Mapping[str, str], config: Mapping[str, Any] | None = None) -> Project:
    """Build a project from `{path: text}`. Texts are dedented; `config` has the config's keys."""
    sources = []
    for path, text in files.items():
        kind = kind_of(path) or Kind.MARKDOWN
        sources.append(SourceFile(path, kind, normalize(dedent(text).encode(), kind)))
    return make_project(sources, msgspec.convert(config or {}, Config), installed().library_models)


def findings_in(
    files: Mapping[str, str],
    select: str | Iterable[str] = (),
    config: Mapping[str, Any] | None = None,
) -> list[Finding]:
    """Return what `ctxlint check` would report. A rule that raises fails the test."""
    project, registry = project_of(files, config), installed()
    rules = registry.selected([select] if isinstance(select, str) else select, ())
    sources = [file for path in project.paths() if (file := project.get(path))]
    analysis = analyse(sources, [c for c in registry.parts(Check) if c.rule in rules])
    if failures := registry.failures + analysis.failures:
        raise AssertionError("\n".join(failures))
    least: Confidence = project.config.min_confidence
    return [f for f in merge(analysis.findings) if f.confidence.rank >= least.rank]


def assert_marked(
    files: Mapping[str, str], select: str | Iterable[str], config: Mapping[str, Any] | None = None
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
