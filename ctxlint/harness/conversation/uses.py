"""Where a variable, a field or a function's result is used: the steps of a walk forwards."""

from __future__ import annotations

from collections.abc import Iterator

from ctxlint.code import ir, text_outline
from ctxlint.code.calls import callees, callers
from ctxlint.code.identifiers import words_in
from ctxlint.code.ir import THIS, Call, Node
from ctxlint.code.ir_questions import words_of
from ctxlint.code.meanings import Instance, lineage, meanings
from ctxlint.code.modules import family, mentions, project_mentions, search_word
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.code.variables import home

MOST_FILES = 12
_OWN = (b"self.", b"this.")


def variable_reads(variable: ir.Name | ir.Binding) -> list[ir.Name]:
    scope = home(variable)
    if scope is None:
        return []
    if scope.kind is ScopeKind.FUNCTION and not scope.facts.scopes:
        found = scope.facts.mentions.get(variable.name, [])
    else:
        found = mentions(scope.file, variable.name, within=scope)
    return [node for node in found if isinstance(node, ir.Name) and home(node) is scope]


def field_reads(holder: Node, name: str) -> Iterator[Node]:
    """Yield the reads of an object's field: in its own file first, then where it is likely used."""
    classes = [each.of for each in meanings(holder) if isinstance(each, Instance)]
    known_as = frozenset().union(*(words_in(cls.name) for cls in classes))
    if ir.name_of(holder) != THIS:
        known_as |= words_of(holder)
    known_as -= {"base", "manager"}
    near = list(dict.fromkeys([holder.file, *(cls.file for cls in classes)]))

    def is_same_object(read: Node) -> bool:
        if not isinstance(read, ir.Attr):
            return False
        if ir.name_of(read.base) == THIS and (owner := read.scope.owner):
            return any(cls in lineage(owner) for cls in classes)
        return bool(words_of(read.base) & known_as)

    for file in near:
        yield from filter(is_same_object, mentions(file, name))
    if name.startswith("_"):
        return
    spellings = sorted({*known_as, *map(str.title, known_as)})
    named = tuple(f"{word}.".encode() for word in spellings)
    heirs = [f"{word}{mark}".encode() for word in spellings for mark in ("):", " {")]
    users = holder.project.containing(search_word(name), family(holder.file), named + _OWN)
    for file in users[: 8 * MOST_FILES]:
        if file not in near and text_outline.holds_any(
            file.data, b"llm", b"model", b"provider", b"tools"
        ):
            leads = named + _OWN if classes and text_outline.holds_any(file.data, *heirs) else named
            yield from filter(is_same_object, mentions(file, name, before=leads) if leads else ())


def likely_callers(function: Scope) -> list[Call]:
    """Return a function's calls or, if none resolves, unresolved ones of its distinctive name."""
    calls = callers(function)
    if not calls and function.owner and len(words_in(function.name)) > 1:
        calls = unresolved_calls(function)
    return calls[:MOST_FILES]


def unresolved_calls(method: Scope) -> list[Call]:
    """Return the calls of a method's name on objects whose class is not known."""
    found = project_mentions(method, method.name or "_", family(method.file), before=(b".",))
    named = (node.parent for node in found if isinstance(node, ir.Attr))
    return [call for call in named if isinstance(call, Call) and not callees(call)]
