"""Applies edits to a file as it was saved, keeping every byte that they do not touch."""

from collections.abc import Iterable

from ctxlint.findings import Edit
from ctxlint.patterns import lazy_pattern
from ctxlint.project.reading import encoding_of
from ctxlint.project.source import Kind

_LINE_END = lazy_pattern(r"\r\n?|\n")


def overlap(one: Edit, other: Edit) -> bool:
    """Two insertions at one place overlap, since their order is unknown. Equal edits do not."""
    a, b = one.span, other.span
    if one == other or a.path != b.path:
        return False
    start_a, start_b = (a.line, a.column), (b.line, b.column)
    crossing = start_a < (b.end_line, b.end_column) and start_b < (a.end_line, a.end_column)
    return crossing or start_a == start_b


def apply_edits(raw: bytes, kind: Kind, edits: Iterable[Edit]) -> bytes:
    """Raise ValueError if edits cross, lie outside the file or do not fit its encoding."""
    encoding = encoding_of(raw, kind)
    text = raw.decode(encoding)
    if text.encode(encoding) != raw:
        raise ValueError(f"{encoding} would not keep the other bytes")
    breaks = list(_LINE_END.finditer(text))
    starts = [int(text.startswith("\ufeff")), *(found.end() for found in breaks)]
    ends = [*(found.start() for found in breaks), len(text)]

    def index(line: int, column: int) -> int:
        if not (0 < line <= len(starts) and 0 < column <= ends[line - 1] - starts[line - 1] + 1):
            raise ValueError(f"there is no line {line}, column {column}")
        return starts[line - 1] + column - 1

    pieces, done = [], 0
    for edit in sorted(dict.fromkeys(edits), key=lambda edit: edit.span):
        span = edit.span
        start, end = index(span.line, span.column), index(span.end_line, span.end_column)
        if not done <= start <= end:
            raise ValueError("its edits overlap")
        line_end = breaks[min(span.line, len(breaks)) - 1][0] if breaks else "\n"
        pieces += [text[done:start], edit.text.replace("\n", line_end)]
        done = end
    return "".join([*pieces, text[done:]]).encode(encoding)
