"""The agent loops of a project, for `ctxlint inspect` and for the count that closes a check."""

from collections.abc import Iterator

from ctxlint.api import CODE, Item, Row, SourceFile, Span, census, survey
from ctxlint.api.loops import agent_loops, cap_of, head_span


@census("loop", CODE)
def count_loops(file: SourceFile) -> Iterator[Span]:
    return (loop.span for loop in agent_loops(file))


@survey("loop", CODE)
def describe_loops(file: SourceFile) -> Iterator[Item]:
    for loop in agent_loops(file):
        cap = cap_of(loop)
        rows = (
            Row("asks the model", head_span(loop.turn[-1])),
            Row("handles tool calls", head_span(loop.tool_run)),
            Row("capped", head_span(cap)) if cap else Row("no cap on steps, cost or time"),
        )
        name = loop.body.scope.named.name or "agent loop"
        yield Item(f"{name}, by recursion" if loop.recursion else name, loop.span, rows)
