"""Finds the method of a front end that lowers each type of syntax."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from tree_sitter import Node as Syntax

from ctxlint.code.ir import Node
from ctxlint.project.grammars import grammar_of
from ctxlint.project.source import Kind

Handler = Callable[[Any, Syntax], Node | None]
H = TypeVar("H", bound=Handler)


def handles(*syntax_types: str) -> Callable[[H], H]:
    def mark(method: H) -> H:
        method.syntax_types = syntax_types  # type: ignore[attr-defined]
        return method

    return mark


@cache
def handlers_of(front_end: type, kind: Kind) -> dict[int, Handler]:
    """Return a front end's handlers by the numbers that a grammar gives its types of syntax."""
    methods = [getattr(front_end, name) for name in dir(front_end)]
    by_type = {each: m for m in methods for each in getattr(m, "syntax_types", ())}
    grammar = grammar_of(kind)
    types = map(grammar.node_kind_for_id, range(grammar.node_kind_count))
    return {number: by_type[each] for number, each in enumerate(types) if each in by_type}
