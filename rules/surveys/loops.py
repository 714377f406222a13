"""The agent loops of a project, for `ctxlint inspect` and for the count that closes a check."""

from __future__ import annotations

from collections.abc import Iterator

from ctxlint.api import CODE, Item, Row, SourceFile, Span, census, code, loops, survey


@census("loop", CODE)
def count_loops(file: SourceFile) -> Iterator[Span]:
    return (loop.span for loop in loops.agent_loops(file))


@survey("loop", CODE)
def describe_loops(file: SourceFile) -> Iterator[Item]:
    for loop in loops.agent_loops(file):
        cap = loops.cap_of(loop)
        rows = (
            Row("asks the model", code.head_span(loop.turn[-1])),
            Row("handles tool calls", code.head_span(loop.tool_run)),
            Row("capped", code.head_span(cap)) if cap else Row("no cap on steps, cost or time"),
        )
        name = loop.body.scope.named.name or "agent loop"
        yield Item(f"{name}, by recursion" if loop.recursion else name, loop.span, rows)
