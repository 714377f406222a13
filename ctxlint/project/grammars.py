"""The tree-sitter parser for each kind of file that has one. Grammars load on first use."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from ctxlint.project.source import Kind

if TYPE_CHECKING:
    from tree_sitter import Language, Parser

GRAMMARS = {
    Kind.PYTHON: ("tree_sitter_python", "language"),
    Kind.JAVASCRIPT: ("tree_sitter_javascript", "language"),
    Kind.TYPESCRIPT: ("tree_sitter_typescript", "language_typescript"),
    Kind.TYPES: ("tree_sitter_typescript", "language_typescript"),
    Kind.TSX: ("tree_sitter_typescript", "language_tsx"),
    Kind.SHELL: ("tree_sitter_bash", "language"),
    Kind.ENV: ("tree_sitter_bash", "language"),
    Kind.JSON: ("tree_sitter_json", "language"),
    Kind.TOML: ("tree_sitter_toml", "language"),
}


@cache
def grammar_of(kind: Kind) -> "Language":
    from tree_sitter import Language

    module, function = GRAMMARS[kind]
    return Language(getattr(import_module(module), function)())


@cache
def parser_for(kind: Kind) -> "Parser":
    from tree_sitter import Parser

    return Parser(grammar_of(kind))
