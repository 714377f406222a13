"""What `ctxlint inspect` shows of the prompts and tools in code, and what `check` counts."""

from __future__ import annotations

from collections.abc import Iterator

from ctxlint.api import CODE, Item, Row, SourceFile, Span, Topic, census, code, survey
from ctxlint.api.cost import amount, estimates

_SOURCES = {
    "file": "a file",
    "http": "an HTTP response",
    "database": "rows",
    "mcp": "an MCP result",
    "document": "a document",
    "listing": "a listing",
}


def _prompts(file: SourceFile) -> list[code.Sink]:
    """Return one sink for each prompt: the surest of those that share its longest text."""
    found: dict[Span, code.Sink] = {}
    for sink in code.prefixes(file):
        if sink.part == "system" and code.content_of(sink).literals:
            found.setdefault(_longest_text(sink), sink)
    return list(found.values())


def _longest_text(sink: code.Sink) -> Span:
    return max(code.content_of(sink).literals, key=lambda text: text.end - text.start).span


@census("prompt", CODE, Topic.PREFIXES)
def count_prompts(file: SourceFile) -> Iterator[Span]:
    """Count by the longest text, so that a prompt which is passed on counts once."""
    for sink in _prompts(file):
        yield _longest_text(sink)


@census("tool", CODE, Topic.TOOLS)
def count_tools(file: SourceFile) -> Iterator[Span]:
    for tool in code.tools(file):
        yield tool.handler.file.span(tool.handler.start, tool.handler.start)


@survey("prompt", CODE, Topic.PREFIXES)
def describe_prompts(file: SourceFile) -> Iterator[Item]:
    for sink in _prompts(file):
        beside = [
            s for s in code.prefixes(file) if s.part == "tools" and s.node.scope is sink.node.scope
        ]
        parts = [*(_part("tools", each) for each in beside[:1]), _part("system prompt", sink)]
        then = Row("one request" if code.usage(sink)[1] else "history")
        title = sink.function.name or "system prompt"
        yield Item(title, code.head_span(sink.node), (*parts, then))


def _part(title: str, sink: code.Sink) -> Row:
    content = code.content_of(sink)
    tokens = estimates.tokens_in(sum(len(str(text.value)) for text in content.literals))
    changing = [
        Row(f"{value.noun}: changes {value.cadence.phrase}", code.head_span(value.step.node))
        for value in content.volatile
    ]
    fixed = Row(f"fixed text: about {amount(tokens)} tokens")
    return Row(f"{title}, built {code.usage(sink)[0].phrase}", rows=(fixed, *changing))


@survey("tool", CODE, Topic.TOOLS)
def describe_tools(file: SourceFile) -> Iterator[Item]:
    for tool in code.tools(file):
        rows = {
            _carried(payload): None
            for payload in code.payloads(file, True)
            if payload.first.tool is tool
        }
        yield Item(tool.name or "tool dispatcher", code.head_span(tool.declared), tuple(rows))


def _carried(payload: code.Payload) -> Row:
    source = _SOURCES.get(payload.first.kind, "command output")
    caps = [route.cap for route in payload.routes if route.cap] + payload.shared_caps
    if payload.uncapped or not caps:
        return Row(f"returns {source}: no cap", code.head_span(payload.call))
    limit = max((cap.limit for cap in caps if cap.limit), default=None)
    ends = " and ".join(sorted({cap.keeps for cap in caps} - {"some"}))
    size = f" at {amount(limit)}" if limit else ""
    return Row(
        f"returns {source}: capped{size}" + (f", keeps the {ends}" if ends else ""),
        code.head_span(caps[0].node),
    )
