"""Finds suppression comments by each kind's own syntax, so that text in a string is not one."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from ctxlint.findings import Suppression
from ctxlint.patterns import lazy_pattern
from ctxlint.project.grammars import GRAMMARS, parser_for
from ctxlint.project.source import Kind, SourceFile
from ctxlint.scanning import occurrences

if TYPE_CHECKING:
    from tree_sitter import Node

_DIRECTIVE = lazy_pattern(
    rb"ctxlint: *ignore(?P<file>-file)?(?: ?\[(?P<names>[^\]\n]*)\]|(?![\w-]))"
)
# What people write from their habits with other linters, and misspellings.
_MISTAKEN = lazy_pattern(
    rb"ctxlint(?:: *|-)(?:disable|enable|noqa|nolint|off|skip|suppress|ignor)[\w-]*"
    rb"|ctxlint (?:disable|enable|noqa|nolint|off|skip|suppress|ignore)(?= *(?:$|\n|\w+-\w))"
    rb"|ctxlint(?:: *|[ -])[\w-]+(?=[\[=])"
)
# A directive opens its comment, or follows another tool's: `# ctxlint: ...`.
_OPENER = lazy_pattern(rb"(?:#|//|/\*+|<!--|\{#-?|\{\{!(?:--)?)\s*\Z")
_OPENER_REACH = 40
_CLOSERS = {b"/*": b"*/", b"<!--": b"-->", b"{#": b"#}", b"{{!": b"}}"}
_STRINGS = frozenset({"string", "template_string", "concatenated_string", "heredoc_body"})

_Lines = tuple[int, int]


class _Syntax(Struct):
    # Given the offsets of an opener and of the directive after it.
    is_comment: Callable[[bytes, int, int], bool]
    # The lines of the string or block that touches a line, which one comment covers together.
    unit_at: Callable[[int], _Lines] = lambda line: (line, line)
    front_matter_lines: int = 0


def suppressions_in(file: SourceFile) -> Iterator[Suppression]:
    data = file.data
    syntax = None
    for at in occurrences(data, b"ctxlint"):
        directive = _DIRECTIVE.match(data, at)
        attempt = directive or _MISTAKEN.match(data, at)
        if attempt and (opener := _OPENER.search(data, max(0, at - _OPENER_REACH), at)):
            syntax = syntax or _syntax_of(file)
            if not syntax.is_comment(opener[0], opener.start(), at):
                continue
            if directive:
                yield _suppression(file, syntax, opener, directive)
            else:
                file.project.report_problem(
                    file.path,
                    f"`{attempt[0].decode()}` at line {file.position(at)[0]} has no effect; "
                    "write `ctxlint: ignore[rule]` or `ctxlint: ignore-file[rule]`",
                )


def unit_around(file: SourceFile, line: int) -> tuple[int, bool]:
    """Return the line above which a comment covers `line`, and whether it is in front matter."""
    syntax = _syntax_of(file)
    while (first := syntax.unit_at(line)[0]) < line:
        line = first
    return line, line <= syntax.front_matter_lines


def _suppression(
    file: SourceFile, syntax: _Syntax, opener: re.Match[bytes], directive: re.Match[bytes]
) -> Suppression:
    closer = next((c for o, c in _CLOSERS.items() if opener[0].startswith(o)), b"\n")
    end = file.data.find(closer, directive.end())
    end = len(file.data) if end < 0 else end + len(closer.strip())
    comment = file.span(opener.start(), end)
    names = directive.span("names") if directive["names"] is not None else (directive.end(),) * 2
    rules = tuple((directive["names"] or b"").decode().replace(",", " ").split())
    if directive["file"]:
        return Suppression(comment, file.span(*names), rules, None)
    before = file.line(comment.line)[: comment.column - 1]
    after = file.line(comment.end_line)[comment.end_column - 1 :]
    line = comment.line
    if not before.strip(" \t{>") and not after.strip(" \t}"):
        line = _next_line(file, comment.end_line)
    return Suppression(comment, file.span(*names), rules, syntax.unit_at(line))


def _next_line(file: SourceFile, line: int) -> int:
    """Return the first line after `line` that is neither blank nor a comment."""
    comments = ("<!--", "{#", "{{!") if file.kind in (Kind.MARKDOWN, Kind.TEMPLATE) else ("#", "//")
    for number in range(line + 1, len(file.line_starts) + 1):
        text = file.line(number).strip()
        if text and not text.startswith(comments):
            return number
    return line


def _syntax_of(file: SourceFile) -> _Syntax:
    if file.kind in GRAMMARS:
        return _tree_syntax(file)
    if file.kind is Kind.MARKDOWN:
        return _markdown_syntax(file)
    if file.kind is Kind.YAML:
        return _yaml_syntax(file, file.text)
    return _Syntax(lambda opener, *_: opener.startswith((b"<!--", b"{#", b"{{!")))


def _tree_syntax(file: SourceFile) -> _Syntax:
    root = parser_for(file.kind).parse(file.data).root_node

    def around(offset: int) -> Iterator["Node"]:
        node = root.descendant_for_byte_range(offset, offset + 1)
        while node:
            yield node
            node = node.parent

    def is_comment(_: bytes, start: int, at: int) -> bool:
        return any(node.type == "comment" for node in around(start))

    def unit_at(line: int) -> _Lines:
        # A string that crosses a line's start or end holds the line break there.
        breaks = [start - 1 for start in file.line_starts[line - 1 : line + 1] if start]
        strings = [node for offset in breaks for node in around(offset) if node.type in _STRINGS]
        rows = [row + 1 for node in strings for row in (node.start_point[0], node.end_point[0])]
        first, last = min([line, *rows]), max([line, *rows])
        while first > 1 and file.line(first - 1).endswith("\\"):
            first -= 1
        while last < len(file.line_starts) and file.line(last).endswith("\\"):
            last += 1
        return first, last

    return _Syntax(is_comment, unit_at)


def _yaml_syntax(file: SourceFile, text: str) -> _Syntax:
    import yaml

    scalars: list[Any]
    try:
        scalars = [t for t in yaml.scan(text, yaml.CSafeLoader) if isinstance(t, yaml.ScalarToken)]
    except yaml.YAMLError:
        scalars = []

    by_line = defaultdict(list)
    for scalar in scalars:
        first, last = scalar.start_mark, scalar.end_mark
        # A block scalar ends at the start of the line after it.
        lines = (first.line + 1, last.line + bool(last.column))
        for line in range(lines[0], lines[1] + 1):
            by_line[line].append((scalar, lines))

    def is_comment(opener: bytes, start: int, _: int) -> bool:
        line, column = file.position(start)
        for scalar, lines in by_line[line]:
            first, last = scalar.start_mark, scalar.end_mark
            if (first.line, first.column) <= (line - 1, column - 1) < (last.line, last.column):
                return scalar.style in ("|", ">") and line == lines[0]  # after the block's header
        return opener.startswith(b"#")

    def unit_at(line: int) -> _Lines:
        edges = [line, *(edge for _, lines in by_line[line] for edge in lines)]
        return min(edges), max(edges)

    return _Syntax(is_comment, unit_at)


def _markdown_syntax(file: SourceFile) -> _Syntax:
    from markdown_it import MarkdownIt

    head = file.text[: file.text.find("\n---") + 1] if file.text.startswith("---\n") else ""
    head_lines = head.count("\n")
    front_matter = _yaml_syntax(file, head) if head else None
    tokens = MarkdownIt().parse("\n" * head_lines + file.text[len(head) :])
    blocks = {
        line: (token, (token.map[0] + 1, token.map[1]))
        for token in tokens
        if token.map and not token.nesting
        for line in range(token.map[0] + 1, token.map[1] + 1)
    }

    def is_comment(opener: bytes, start: int, at: int) -> bool:
        line, column = file.position(at)
        if front_matter and line <= head_lines:
            return front_matter.is_comment(opener, start, at)
        if not opener.startswith(b"<!--") or line not in blocks:
            return False
        token, _ = blocks[line]
        directive = file.line(line)[column - 1 :].partition("-->")[0].strip()
        html = (child.content for child in token.children or () if child.type == "html_inline")
        return token.type == "html_block" or any(directive in text for text in html)

    def unit_at(line: int) -> _Lines:
        if front_matter and line <= head_lines:
            return front_matter.unit_at(line)
        return blocks[line][1] if line in blocks else (line, line)

    return _Syntax(is_comment, unit_at, head_lines)
