"""How a rule is declared: its page, and the checks, trace checks and fixers under its name."""

from collections.abc import Callable, Iterable
from typing import Any

from msgspec import Struct

from ctxlint.findings import Finding, Fix
from ctxlint.project.source import Kind, SourceFile

FileCheck = Callable[[SourceFile], Iterable[Finding]]
Fixer = Callable[[Finding, SourceFile], Fix | None]


class Page(Struct, frozen=True):
    """A rule's documentation, in Markdown. Its first line is the summary."""

    rule: str
    text: str

    @property
    def summary(self) -> str:
        return self.text.strip().partition("\n")[0]


class Check(Struct, frozen=True):
    """A question put to each file of some kinds. Its findings may stand in any file."""

    rule: str
    kinds: frozenset[Kind]
    run: FileCheck


class TraceCheck(Struct, frozen=True):
    """A question put to the ledger of a recorded run."""

    rule: str
    run: Callable[[Any], Iterable[Any]]


class FixMaker(Struct, frozen=True):
    """Makes the fix for a finding in its file. It runs only when a fix is asked for."""

    rule: str
    run: Fixer


RulePart = Page | Check | TraceCheck | FixMaker


def page(rule: str, text: str | None) -> Page:
    return Page(rule, text or rule)


def check(rule: str, kinds: Iterable[Kind]) -> Callable[[FileCheck], Check]:
    return lambda run: Check(rule, frozenset(kinds), run)


def trace_check(rule: str) -> Callable[[Callable[[Any], Iterable[Any]]], TraceCheck]:
    return lambda run: TraceCheck(rule, run)


def fixer(rule: str) -> Callable[[Fixer], FixMaker]:
    return lambda run: FixMaker(rule, run)
