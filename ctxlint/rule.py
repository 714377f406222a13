"""How a rule is declared: its page, and the checks, trace checks and fixers under its name."""

from collections.abc import Callable, Iterable
from enum import IntEnum, auto
from types import ModuleType
from typing import Any

from msgspec import Struct

from ctxlint.findings import Finding, Fix, IdleSuppression, Item, Span, Verification
from ctxlint.project.source import Kind, SourceFile

FileCheck = Callable[[SourceFile], Iterable[Finding]]
FileSurvey = Callable[[SourceFile], Iterable[Item]]
FileCensus = Callable[[SourceFile], Iterable[Span]]
Judgement = Callable[[Finding, Any], Verification | None]
SuppressionReview = Callable[[IdleSuppression], Finding]
Fixer = Callable[[Finding, SourceFile], Fix | None]


class Topic(IntEnum):
    """What a question about code builds on. Those of one topic are kept in one process.

    Two processes meet in the middle of this order. It affects speed and nothing else.
    """

    TOOLS = auto()
    REQUESTS = auto()
    SETTINGS = auto()
    PREFIXES = auto()  # with the prose in code, which is found by the same flows


class Page(Struct, frozen=True):
    """A rule's documentation, in Markdown. Its first line is the summary."""

    rule: str
    text: str

    @property
    def summary(self) -> str:
        return self.text.strip().partition("\n")[0]

    @property
    def markdown(self) -> str:
        return f"# {self.rule}\n\n{self.text.strip()}"


class Check(Struct, frozen=True):
    """A question put to each file of some kinds. Its findings may stand in any file."""

    rule: str
    kinds: frozenset[Kind]
    run: FileCheck
    topic: Topic | None = None


class TraceCheck(Struct, frozen=True):
    """A question put to the ledger of a recorded run."""

    rule: str
    run: Callable[[Any], Iterable[Any]]


class Judge(Struct, frozen=True):
    """Says whether a recorded run confirms or contradicts a finding from source."""

    rule: str
    run: Judgement


class SuppressionCheck(Struct, frozen=True):
    """Words the finding for a suppression comment that was not needed."""

    rule: str
    run: SuppressionReview


class FixMaker(Struct, frozen=True):
    """Makes the fix for a finding in its file. It runs only when a fix is asked for."""

    rule: str
    run: Fixer


class Survey(Struct, frozen=True):
    """Describes the things of one sort ("prompt", "tool", "loop") for `ctxlint inspect`."""

    noun: str
    kinds: frozenset[Kind]
    run: FileSurvey
    topic: Topic | None = None


class Census(Struct, frozen=True):
    """Says where the things of one sort stand. Every check counts them, so it must be cheap."""

    noun: str
    kinds: frozenset[Kind]
    run: FileCensus
    topic: Topic | None = None


RulePart = Page | Check | TraceCheck | Judge | SuppressionCheck | FixMaker | Survey | Census


def _checked(topic: Topic | None) -> Topic | None:
    """Refuse what is no topic, since no process would be given its questions."""
    return None if topic is None else Topic(topic)


def page(rule: str, text: str | None) -> Page:
    return Page(rule, text or rule)


def check(
    rule: str, kinds: Iterable[Kind], topic: Topic | None = None
) -> Callable[[FileCheck], Check]:
    return lambda run: Check(rule, frozenset(kinds), run, _checked(topic))


def trace_check(rule: str) -> Callable[[Callable[[Any], Iterable[Any]]], TraceCheck]:
    return lambda run: TraceCheck(rule, run)


def judge(rule: str) -> Callable[[Judgement], Judge]:
    return lambda run: Judge(rule, run)


def suppression_check(rule: str) -> Callable[[SuppressionReview], SuppressionCheck]:
    return lambda run: SuppressionCheck(rule, run)


def fixer(rule: str) -> Callable[[Fixer], FixMaker]:
    return lambda run: FixMaker(rule, run)


def survey(
    noun: str, kinds: Iterable[Kind], topic: Topic | None = None
) -> Callable[[FileSurvey], Survey]:
    return lambda run: Survey(noun, frozenset(kinds), run, _checked(topic))


def census(
    noun: str, kinds: Iterable[Kind], topic: Topic | None = None
) -> Callable[[FileCensus], Census]:
    return lambda run: Census(noun, frozenset(kinds), run, _checked(topic))


def parts_in(*modules: ModuleType) -> list[RulePart]:
    """Collect the pages, checks and other parts that some modules define, each once."""
    values = (value for module in modules for value in vars(module).values())
    # `isinstance` would load a lazy module to ask for its class.
    return list(dict.fromkeys(value for value in values if issubclass(type(value), RulePart)))
