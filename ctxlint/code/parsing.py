"""Parses a file, or as little of it as a question needs, and says where it is broken."""

from collections.abc import Iterator
from typing import cast

from tree_sitter import Node as Syntax
from tree_sitter import Range

from ctxlint.code import outline
from ctxlint.patterns import lazy_pattern
from ctxlint.project.grammars import parser_for
from ctxlint.project.project import memo
from ctxlint.project.source import Kind, SourceFile
from ctxlint.scanning import contains

# The grammar lacks most uses of `import("a").Type`, so a name stands in for the module.
_IMPORTED_TYPE = lazy_pattern(rb"import\([\"'][\w@.:/-]+[\"']\)(?=\.[A-Z])")


def _parse(kind: Kind, data: bytes, start: int = 0) -> Syntax:
    """Parse some text that stands at an offset of its file."""
    if kind is not Kind.PYTHON and contains(data, b"import("):
        data = _IMPORTED_TYPE.sub(lambda match: b"_" * len(match[0]), data)
    if contains(data, b"\0"):  # a script's string may hold it, but the lexer takes it for the end
        data = data.replace(b"\0", b" ")
    return cast(Syntax, parser_for(kind).parse(data).root_node_with_offset(start, (0, 0)))


def _parse_around(kind: Kind, data: bytes, start: int, blocks: list[tuple[int, int]]) -> Syntax:
    """Parse some text as if there were nothing between the braces of some blocks."""
    firsts = [0, *(end - 1 for _, end in blocks)]
    lasts = [*(first + 1 for first, _ in blocks), len(data)]
    parser = parser_for(kind)
    parser.included_ranges = [
        Range((0, first), (0, last), first, last) for first, last in zip(firsts, lasts, strict=True)
    ]
    try:
        return _parse(kind, data, start)
    finally:
        del parser.included_ranges


@memo
def _whole(file: SourceFile) -> Syntax:
    return _parse(file.kind, file.data)


def parse_range(file: SourceFile, start: int, end: int) -> Syntax | None:
    """Parse a run of statements, unless it has an error. See `is_left_out` for what is missing."""
    text = file.data[start:end]
    if file.kind is not Kind.PYTHON and (bodies := outline.script_bodies(text)):
        root = _parse_around(file.kind, text, start, bodies)
        are_blocks = (_is_block(root, start + first, start + last) for first, last in bodies)
        if not _first_error(root, file.data) and all(are_blocks):
            return root
    root = _parse(file.kind, text, start)
    return None if _first_error(root, file.data) else root


def _is_block(root: Syntax, start: int, end: int) -> bool:
    syntax = root.descendant_for_byte_range(start, end)
    return bool(syntax and syntax.type == "statement_block" and syntax.byte_range == (start, end))


def is_left_out(block: Syntax) -> bool:
    """Say whether a block of a script was passed over, to be parsed if it is ever lowered."""
    return (
        not block.named_child_count and block.end_byte - block.start_byte >= outline.SMALLEST_BODY
    )


def statements_despite_errors(file: SourceFile, start: int, end: int) -> tuple[list[Syntax], str]:
    """Return the statements of a range that does not parse alone, and the file's error, if any."""
    if error := syntax_error(file):
        return _parse(file.kind, file.data[start:end], start).named_children, error
    return list(_statements_from_whole(file, start, end)), ""


def syntax_error(file: SourceFile) -> str:
    """Parse all of a file and describe its first syntax error, if it has one."""
    error = _first_error(_whole(file), file.data)
    if error is None:
        return ""
    return f"syntax error at line {error.start_point.row + 1}; the code around it is not checked"


def _first_error(root: Syntax, data: bytes) -> Syntax | None:
    """Pass over errors in types and JSX text: the grammar lags there, and neither is analysed."""
    pending = [root] if root.has_error else []
    while pending:
        syntax = pending.pop()
        broken = [child for child in syntax.children if child.has_error]
        if syntax.is_error or not broken:
            # Where recovery fails, one error covers the whole text.
            return broken[0] if broken and syntax.start_byte == root.start_byte else syntax
        pending += [child for child in reversed(broken) if not _is_inert(child, data)]
    return None


def _is_inert(syntax: Syntax, data: bytes) -> bool:
    if syntax.is_error and syntax.parent and syntax.parent.type == "jsx_element":
        return data.startswith(b"&", syntax.start_byte)
    if syntax.type == "export_statement":
        return data.startswith((b"export type ", b"export { type "), syntax.start_byte)
    return syntax.type in ("interface_declaration", "type_alias_declaration", "type_annotation")


def _statements_from_whole(file: SourceFile, start: int, end: int) -> Iterator[Syntax]:
    pending = [_whole(file)]
    while pending:
        for child in pending.pop().named_children:
            if start <= child.start_byte < end:
                yield child
            elif child.start_byte < start < child.end_byte:
                pending.append(child)
