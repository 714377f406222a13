"""A task puts one question to one file. Its answer records what it rests on."""

from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct, structs

from ctxlint.errors import UsageError, describe
from ctxlint.findings import Finding, Item, Problem, Span, Suppression
from ctxlint.project.project import Answer, Input
from ctxlint.project.source import Kind, SourceFile
from ctxlint.rule import Census, Check, Survey, Topic


class Scan(Struct, frozen=True):
    """The engine's own search for suppression comments or syntax errors."""

    noun: str
    kinds: frozenset[Kind]
    run: Callable[[SourceFile], Iterable[Suppression]]
    topic: Topic | None = None


Question = Check | Survey | Census | Scan
Task = tuple[str, int]  # a file's path, and the question's position in the session's list
Outcomes = dict[Task, Answer]  # the value of each is a Result


class Result(Struct, frozen=True, array_like=True, omit_defaults=True):
    findings: tuple[Finding, ...] = ()
    items: tuple[Item, ...] = ()
    suppressions: tuple[Suppression, ...] = ()
    failure: tuple[str, str] | None = None  # what failed, and how


_NOTHING = Result()


def perform(question: Question, file: SourceFile) -> Answer | None:
    """Return None when the task found nothing and asked nothing of the project, as most do."""
    project, result = file.project, _NOTHING
    inputs: list[Input] = []
    outer, project.inputs = project.inputs, inputs
    try:
        if found := list(question.run(file)):
            result = _label(question, found)
    except UsageError:
        raise
    except RecursionError:
        inputs.append(Problem(file.path, "analysis cut short: the code is nested too deeply"))
    except (Exception, SystemExit) as error:
        result = Result(failure=(_name_of(question), describe(error)))
    finally:
        project.inputs = outer
    return Answer(inputs, result) if inputs or result is not _NOTHING else None


def _name_of(question: Question) -> str:
    if isinstance(question, Check):
        return f"rule `{question.rule}` of {question.run.__module__.partition('.')[0]}"
    return f"the search for {question.noun}s"


def _label(question: Question, found: Sequence[object]) -> Result:
    findings, items, suppressions = [], [], []
    for value in found:
        match question, value:
            case Check(rule=rule), Finding(primary=primary):
                if not isinstance(getattr(primary, "span", None), Span):
                    raise TypeError("a finding's `primary` must be a Label")
                findings.append(structs.replace(value, rule=rule))
            case Survey(noun=noun), Item():
                items.append(structs.replace(value, kind=noun))
            case Census(noun=noun), Span():
                items.append(Item("", value, kind=noun))
            case Scan(), Suppression():
                suppressions.append(value)
            case _:
                raise TypeError(f"it yielded a {type(value).__name__}")
    return Result(tuple(findings), tuple(items), tuple(suppressions))
