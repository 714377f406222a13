"""A string literal of the IR as decoded text that still knows its place in the file."""

from collections.abc import Iterator

from ctxlint.code import ir
from ctxlint.project.excerpt import Excerpt


def excerpt_of(literal: ir.Node) -> Excerpt:
    """Join the text of a literal or a concatenation. Anything else in it stands as `{}`."""
    file = literal.file
    return Excerpt.joined(
        Excerpt.decoded(file, part.text_start, part.end, part.value)
        if isinstance(part, ir.Const) and isinstance(part.value, str)
        else Excerpt(file, "{}", ((0, part.start),))
        for part in _flattened(literal)
    )


def _flattened(node: ir.Node) -> Iterator[ir.Node]:
    if isinstance(node, ir.Concat) and node.parts:
        for part in node.parts:
            yield from _flattened(part)
    else:
        yield node
