"""Puts a list of questions to a project."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from msgspec import Struct

from ctxlint.config import Config
from ctxlint.engine.tasks import Question, perform
from ctxlint.findings import Finding, Item, Problem
from ctxlint.project.libraries import parse_model, read_model
from ctxlint.project.project import Answer, Input, Project
from ctxlint.project.source import SourceFile


class Analysis(Struct):
    findings: list[Finding]
    items: list[Item]
    problems: set[Problem]
    failures: list[str]


def make_project(files: Iterable[SourceFile], config: Config, models: Sequence[Path]) -> Project:
    @cache
    def libraries() -> list[Mapping[str, Any]]:
        return [parse_model(str(path), read_model(path)) for path in models]

    return Project(files, config, libraries)


def analyse(files: Sequence[SourceFile], questions: Sequence[Question]) -> Analysis:
    analysis = Analysis([], [], set(), [])
    pending: list[Input] = []
    for file in files:
        for question in questions:
            if file.kind in question.kinds and (outcome := perform(question, file)):
                analysis.findings += outcome.value.findings
                analysis.items += outcome.value.items
                analysis.failures += filter(None, [outcome.value.failure])
                pending += outcome.inputs
    seen = set()
    while pending:
        entry = pending.pop()
        if isinstance(entry, Problem):
            analysis.problems.add(entry)
        elif isinstance(entry, Answer) and entry not in seen:
            seen.add(entry)
            pending += entry.inputs
    return analysis


def merge(findings: Iterable[Finding]) -> list[Finding]:
    """Keep the surest and gravest of the findings that share a rule and a place, and sort them."""
    ranked = sorted(findings, key=lambda f: (-f.confidence.rank, -f.severity.rank, len(f.related)))
    best: dict[Any, Finding] = {}
    for finding in ranked:
        best.setdefault((finding.primary.span, finding.rule), finding)
    return [best[key] for key in sorted(best)]
