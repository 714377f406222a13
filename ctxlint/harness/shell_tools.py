"""The tools that run commands, found by climbing from the process call to where it is asked for.

Tools are registered in more ways than can be recognised. But an agent's function that takes any
command, runs it and gives back the output serves the model, unless it plainly serves a person.
"""

from collections.abc import Iterator
from pathlib import PurePosixPath

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.calls import callers, is_popular
from ctxlint.code.identifiers import last_word, words_in
from ctxlint.code.ir_questions import expanded
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.code.unwired import is_never_read
from ctxlint.findings import Confidence
from ctxlint.harness.branches import tool_in_branch
from ctxlint.harness.carry import Carried
from ctxlint.harness.handlers import HANDLER_NAMES, Tool
from ctxlint.harness.inputs import subject_of
from ctxlint.harness.names import is_a_test, path_words
from ctxlint.harness.promises import Promise, promised_by_name
from ctxlint.harness.spawns import evaluations, is_handler, may_serve_a_model, shell_calls
from ctxlint.harness.tools import tools
from ctxlint.harness.usual_tools import WEB_ROUTES
from ctxlint.project.project import Project, memo
from ctxlint.project.source import CODE, SourceFile

_MOST_LEVELS = 3
_HOMES = words("tool tools toolkit skill skills action actions capabilities executor")
_SHELLS = words("bash shell command cmd terminal")
_RUNNABLE = _SHELLS | words("code script argv")
_FOR_PEOPLE = words(
    """cli commands slash server router routers routes gateway dashboard onboarding interface eval
    bench benchmark baselines"""
)


@memo
def shell_tools(file: SourceFile) -> list[Tool]:
    """Return the functions that lead to a command of this file, where no known tool does."""
    calls = [*shell_calls(file), *evaluations(file)]
    found: dict[Scope, Tool] = {}
    for call in calls if calls and may_serve_a_model(file) else ():
        if not _takes_command(call.scope.named, call, climbs=0):
            continue
        entries = list(_entries(call.scope.named, call, _MOST_LEVELS))
        for entry in () if any(map(_is_known, entries)) else entries:
            if entry.definition and _is_for_a_model(entry):
                found[entry] = Tool(_name_of(entry), entry, entry.definition, is_guessed=True)
    return list(found.values()) if found and not _has_known_shell(file.project) else []


def is_shell_tool(file: SourceFile, function: Scope) -> bool:
    """Tell whether a function is a known tool, or one that runs the commands of a file."""
    return is_handler(function) or any(tool.handler is function for tool in shell_tools(file))


def route_confidence(route: Carried) -> Confidence:
    return Confidence.MEDIUM if route.tool and route.tool.is_guessed else Confidence.HIGH


def _takes_command(function: Scope, run: ir.Call, climbs: int) -> bool:
    if function.kind is not ScopeKind.FUNCTION:
        return False
    subject = subject_of(run, None, lambda scope: scope is function, climbs)
    at = subject.chosen_at
    names = (ir.name_of(at.node), *at.path) if at else ()
    return subject.is_any_command and any(words_in(name) & _RUNNABLE for name in names)


@memo
def _has_known_shell(project: Project) -> bool:
    """Beside a known shell tool, another runner is its backend or serves the program itself."""
    return any(project.some(_has_a_shell, word, CODE) for word in (b"command", b"cmd"))


def _has_a_shell(file: SourceFile) -> bool:
    return any(
        words_in(tool.name) & _SHELLS and promised_by_name(tool.name) for tool in tools(file)
    )


def _users(function: Scope) -> list[ir.Call]:
    calls = [] if is_popular(function) else callers(function)
    return [call for call in calls if not is_a_test(call.file) and call.scope is not function]


def _entries(function: Scope, run: ir.Call, levels: int) -> Iterator[Scope]:
    """Yield the outermost functions that are given the command and hand back what it printed."""
    users = _users(function) if levels and not is_handler(function) else []
    wrappers = [
        scope
        for scope in dict.fromkeys(call.scope for call in users if _is_returned(call))
        if _takes_command(scope, run, _MOST_LEVELS)
    ]
    for wrapper in wrappers:
        yield from _entries(wrapper, run, levels - 1)
    if not wrappers:
        yield function


def _is_returned(call: ir.Call) -> bool:
    return any(call in expanded(result) for result in call.scope.results)


def _is_known(function: Scope) -> bool:
    users = _users(function)
    return is_handler(function) or any(is_handler(c.scope) or tool_in_branch(c) for c in users)


def _name_of(function: Scope) -> str:
    if function.name and function.name not in HANDLER_NAMES:
        return function.name.lstrip("_")
    return function.owner.name if function.owner else PurePosixPath(function.file.path).stem


def _is_for_a_model(function: Scope) -> bool:
    if _is_for_people(function) or (is_popular(function) and function.name not in HANDLER_NAMES):
        return False
    is_at_home = bool(path_words(function.file) & _HOMES)
    if users := _users(function):
        return is_at_home and not all(_is_for_people(c.scope) or _fixes_command(c) for c in users)
    is_named = promised_by_name(_name_of(function)) is Promise.OUTPUT
    return is_at_home or (is_named and not function.owner and not is_never_read(function))


def _is_for_people(function: Scope) -> bool:
    said = path_words(function.file) | words_in(function.name)
    decorators = function.decorators if function.kind is ScopeKind.FUNCTION else ()
    return (
        not may_serve_a_model(function.file)
        or bool(said & _FOR_PEOPLE)
        or any(last_word(ir.name_of(each)) in (*WEB_ROUTES, "command") for each in decorators)
    )


def _fixes_command(call: ir.Call) -> bool:
    subject = subject_of(call, None, is_handler, climbs=1)
    return bool(subject.openings) or not (call.args or call.keywords)
