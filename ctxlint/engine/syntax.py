"""Says whether files parse, whether or not a rule had a reason to parse them."""

from collections.abc import Sequence

from ctxlint.project.grammars import GRAMMARS, parser_for
from ctxlint.project.source import CODE, DATA, Kind, SourceFile

# Parsing everything would take most of a large run's time. There, a syntax error is named only
# in a file that a rule has to read.
_THOROUGH_BYTES = 250_000
_PARSED = CODE | DATA


def worth_parsing(files: Sequence[SourceFile]) -> set[str]:
    sizes = {file.path: file.size for file in files if file.kind in _PARSED}
    return set(sizes) if sum(sizes.values()) <= _THOROUGH_BYTES else set()


def report_syntax_errors(file: SourceFile) -> tuple[()]:
    if file.kind in CODE:
        from ctxlint.code.parsing import syntax_error

        if error := syntax_error(file):
            file.project.report_problem(file.path, error)
    else:
        from ctxlint.data import documents

        documents(file)
    return ()


def error_count(kind: Kind, data: bytes) -> int:
    """Count syntax errors. A grammar may lag its language, so only a rise proves a new one."""
    count = 0
    if kind in GRAMMARS:
        pending = [parser_for(kind).parse(data).root_node]
        while pending:
            node = pending.pop()
            count += node.is_error or node.is_missing
            pending += [child for child in node.children if child.has_error]
    return count + _is_rejected(kind, data.decode())


def _is_rejected(kind: Kind, text: str) -> bool:
    """Ask the language's own parser, where there is one: tree-sitter lets some errors pass."""
    import ast
    import warnings

    import yaml

    try:
        if kind is Kind.PYTHON:
            with warnings.catch_warnings(action="ignore"):
                ast.parse(text)
        elif kind is Kind.YAML:
            list(yaml.parse(text, yaml.CSafeLoader))
    except (SyntaxError, ValueError, RecursionError, MemoryError, yaml.YAMLError):
        return True
    return False
