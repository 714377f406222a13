"""Whether a project sorts its tools or skills anywhere, other than to show them."""

from functools import partial
from typing import Literal

from ctxlint.code import ir, text_outline
from ctxlint.code.builtins import words
from ctxlint.code.calls import callers
from ctxlint.code.identifiers import last_word, words_in
from ctxlint.code.ir import Call, Node, name_of
from ctxlint.code.ir_questions import expanded, holders_of, is_logged, words_of, words_under
from ctxlint.code.modules import mentions
from ctxlint.code.scopes import Scope
from ctxlint.harness.keeping import is_kept
from ctxlint.harness.matching import CALLED
from ctxlint.harness.model_call import call_of
from ctxlint.harness.names import is_display
from ctxlint.harness.sources import source_kind
from ctxlint.project.project import Project, memo
from ctxlint.project.source import CODE, SourceFile

SORTS = ("sorted", "sort", "toSorted", "sortBy", "orderBy")
FOLDER_KINDS = ("listing", "file-search")
OF_TOOL_CALLS = (b"functionResponse", b"tool_calls", b"toolCalls", b"bind_tools")
_REACH = 300  # bytes from the name of a function to a sort in it
_SUBJECTS = {
    "tools": words("tools definitions schemas defs"),
    "skills": words("skills"),
}
_STATISTICS = words(
    """call calls slots usage count counts stats unmatched unknown missing active permission
    permissions denied disabled blocked"""
)
_SHOWING = words("print echo show display help cmd command commands table complete completions")
_DESCRIBING = words("schemas schema definitions specs prompt openai anthropic")

Subject = Literal["tools", "skills"]


def is_sorted_when_read(listing: Call) -> bool:
    """Tell a listing that goes into a collection, whatever its name, which its file sorts."""
    scopes = (listing.scope, *listing.scope.facts_at(listing.start).scopes)
    groups = (each.facts_at(listing.start).bindings.values() for each in scopes)
    writes = (write for bindings in groups for group in bindings for write in group)
    filled = {name_of(w) for w in writes if w.write is not ir.Write.ASSIGN and is_kept(w)}
    named = (node for name in SORTS if filled for node in mentions(listing.file, name, CALLED))
    return any(
        not filled.isdisjoint(map(name_of, _sorted_items(call).walk())) and _serves_model(call)
        for call in filter(None, map(call_of, named))
    )


def _sorted_items(sort: Call) -> Node:
    return sort.receiver or next(iter(sort.args), sort)


@memo
def sorts(project: Project, subject: Subject) -> bool:
    sorts_them = partial(_sorts_in, subject=subject)
    return any(project.some(sorts_them, name.encode(), CODE) for name in SORTS)


@memo
def _sorts_in(file: SourceFile, subject: Subject) -> bool:
    nouns = _SUBJECTS[subject]
    is_home = subject[:-1] in file.path.lower()

    def may_be_about(at: int) -> bool:
        line = text_outline.line_at(file.data, at).decode(errors="ignore")
        if words_in(line) & nouns or (is_home and "name" in line):
            return True
        return "name" in line and subject[1:-1].encode() in file.data[max(at - _REACH, 0) : at]

    for name in SORTS:
        for call in filter(None, map(call_of, mentions(file, name, CALLED, where=may_be_about))):
            items = _sorted_items(call)
            about = {last_word(name_of(part)) for part in (*items.walk(), call.parent)}
            in_registry = is_home and (subject == "skills" or "regist" in file.path.lower())
            in_registry = in_registry or _is_the_list_of(subject, call)
            is_other = bool((words_under(items) | words_of(call.parent)) & _STATISTICS)
            is_other = is_other or (subject == "tools" and _only_names_them(call))
            is_other = is_other or is_logged(call) or _is_of_a_folder(call)
            if (about & nouns or in_registry) and not is_other and _serves_model(call):
                return True
    return False


def _is_of_a_folder(sort: Call) -> bool:
    """A sorted folder puts only its own files in order, and no other listing."""
    parts = _sorted_items(sort).walk()
    return any(isinstance(each, Call) and source_kind(each) in FOLDER_KINDS for each in parts)


def _is_the_list_of(subject: Subject, sort: Call) -> bool:
    """Tell a sort whose result a function such as `getToolDefinitions` returns."""
    function = sort.scope
    is_named = last_word(function.name) in _SUBJECTS[subject]
    if not is_named or words_in(function.name).isdisjoint((subject, subject[:-1])):
        return False
    is_returned = any(sort in expanded(result, 1) for result in function.results)
    return is_returned and not gives_names(function)


def gives_names(function: Scope) -> bool:
    """A list of the tools' names is mostly for permissions or for display."""
    return "[str]" in function.annotation or "string[]" in function.annotation


def _only_names_them(sort: Call) -> bool:
    """Tell a sort of the difference between two sets, or of names that a message lists."""
    holders = holders_of(sort)
    is_told = any(isinstance(e, ir.Exit) and e.keyword == "raise" for e in holders)
    is_printed = isinstance(sort.parent, ir.Concat) and sort.parent.interpolated
    is_joined, items = name_of(sort.parent) == "join", _sorted_items(sort)
    is_a_difference = isinstance(items, ir.Op) and items.operator != "|"
    return is_told or is_printed or is_joined or is_a_difference or _words_them(sort.scope.named)


def _words_them(function: Scope) -> bool:
    """Where tools go to the provider as definitions, a text about them is not their list."""
    return (
        function.annotation.lstrip(": ") in ("str", "string")
        and not any(isinstance(each, ir.Field) for each in function.facts.mentions.get("tools", ()))
        and any(function.project.holds(word, CODE) for word in OF_TOOL_CALLS)
    )


def _serves_model(sort: Call) -> bool:
    function = sort.scope.named
    if "names" in words_in(function.name):
        return any(words_in(call.scope.named.name) & _DESCRIBING for call in callers(function))
    return not (is_for_display(sort) or is_display(sort.file))


def is_for_display(node: Node) -> bool:
    return bool(words_in(f"{node.scope.named.name} {node.file.path.rpartition('/')[2]}") & _SHOWING)
