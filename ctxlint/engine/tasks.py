"""A task puts one question to one file. Its outcome records what the answer rests on."""

from collections.abc import Sequence

from msgspec import Struct, structs

from ctxlint.errors import UsageError, describe
from ctxlint.findings import Finding, Item, Problem, Span
from ctxlint.project.project import Input
from ctxlint.project.source import SourceFile
from ctxlint.rule import Census, Check, Survey

Question = Check | Survey | Census
Task = tuple[int, str]  # the question's position in the run's list, and the file's path


class Yield(Struct, frozen=True, array_like=True):
    findings: tuple[Finding, ...] = ()
    items: tuple[Item, ...] = ()
    failure: str = ""


class Outcome(Struct, frozen=True):
    value: Yield
    inputs: list[Input]


_NOTHING = Yield()


def perform(question: Question, file: SourceFile) -> Outcome | None:
    """Return None when the task found nothing and looked at no other file, as most do."""
    inputs: list[Input] = []
    file.project.inputs = inputs
    value = _NOTHING
    try:
        if found := list(question.run(file)):
            value = _label(question, found)
    except UsageError:
        raise
    except RecursionError:
        inputs.append(Problem(file.path, "analysis cut short: nested too deeply"))
    except (Exception, SystemExit) as error:
        value = Yield(failure=f"{name_of(question)} failed on {file.path}: {describe(error)}")
    return Outcome(value, inputs) if inputs or value is not _NOTHING else None


def name_of(question: Question) -> str:
    if isinstance(question, Check):
        return f"rule `{question.rule}`"
    return f"the search for {question.noun}s"


def _label(question: Question, found: Sequence[object]) -> Yield:
    findings, items = [], []
    for value in found:
        match question, value:
            case Check(rule=rule), Finding():
                findings.append(structs.replace(value, rule=rule))
            case Survey(noun=noun), Item():
                items.append(structs.replace(value, kind=noun))
            case Census(noun=noun), Span():
                items.append(Item("", value, kind=noun))
            case _:
                raise TypeError(f"it yielded a {type(value).__name__}")
    return Yield(tuple(findings), tuple(items))
