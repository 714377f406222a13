"""The tools that are known only by where they stand, and by the fact that no code calls them.

Tools are registered in more ways than can be recognised: by a scan of a folder, by a wrapper of the
project's own, or by a library's user. What they share is that only a dispatcher runs them.
"""

from collections.abc import Iterator

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.calls import callers, is_popular
from ctxlint.code.identifiers import last_word, words_in
from ctxlint.code.modules import family, module_of, search_word
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.harness.branches import is_tool_name
from ctxlint.harness.handlers import HANDLER_NAMES, Tool
from ctxlint.harness.matching import CALLED
from ctxlint.harness.names import is_a_test, is_display
from ctxlint.harness.promises import promised_by_name
from ctxlint.harness.usual_tools import WEB_ROUTES, calls_a_model
from ctxlint.patterns import lazy_pattern
from ctxlint.project.source import Kind, SourceFile
from ctxlint.scanning import matches_at

_HOMES = words("tool tools toolkit toolkits toolbox toolset toolsets")
_SHARED = words("util utils helper helpers common base scripts registry loader")
# A public function whose first arguments name what it runs, reads or fetches.
_SUBJECT = (
    rb"\([^)]{0,120}?\b(?:command|cmd|code|script|url|sql|query|(?:file_?)?[pP]ath|file_?[nN]ame)\b"
)
_HEAD = lazy_pattern(rb"[a-z]\w*" + _SUBJECT)
_FETCHES = lazy_pattern(
    rb"subprocess|popen|spawn|exec(?:Sync|File|Async)?\(|open\(|read_text|readFile|requests\.|httpx"
    rb"|(?:run|execute)_command\(|fetchall|aiohttp|fetch\(|axios"
)
_PARSES = words("parse config json yaml hash")


def uncalled(file: SourceFile, known: list[Tool]) -> Iterator[Tool]:
    """Yield such functions of a file among the tools, unless it declares tools of its own."""
    said = words_in(file.path)
    if known or said.isdisjoint(_HOMES) or said & _SHARED or not _FETCHES.search(file.data):
        return
    lead = b"def " if file.kind is Kind.PYTHON else b"function "
    for head in matches_at(file.data, lead, _HEAD):
        if not _FETCHES.search(file.data, head.end(), module_of(file).part_at(head.start()).end):
            continue
        function = module_of(file).innermost(head.start())
        if function.definition and _may_be_a_tool(function) and _is_never_called(function):
            yield Tool(function.name, function, function.definition, is_guessed=True)


def _may_be_a_tool(function: Scope) -> bool:
    file, parent = function.file, function.parent
    if function.kind is not ScopeKind.FUNCTION or not parent or parent.kind is ScopeKind.FUNCTION:
        return False
    # A Python tool is described to the model by its docstring. A script's takes one record.
    if file.kind is Kind.PYTHON:
        is_described = file.data.find(b'"""', function.start, function.end) >= 0
    else:
        is_described = [param.name for param in function.params[:1]] == [""]
    return (
        is_described
        and function.name not in HANDLER_NAMES
        and not words_in(function.name) & _PARSES
        and ("load" not in words_in(function.name) or bool(promised_by_name(function.name)))
        and not any(map(is_tool_name, function.params[:1]))
        and not any(_is_for_people(each) for each in function.decorators)
        and not is_display(file)
        and calls_a_model(file.project)
    )


def _is_for_people(decorator: ir.Node) -> bool:
    return last_word(ir.name_of(decorator)) in (*WEB_ROUTES, "command")


def _is_never_called(function: Scope) -> bool:
    if function.owner:  # a call on a value of unknown type may be one of this method
        word, kinds = search_word(function.name), family(function.file)
        return function.project.count(word, kinds, after=CALLED) == 1
    return not is_popular(function) and all(is_a_test(call.file) for call in callers(function))
