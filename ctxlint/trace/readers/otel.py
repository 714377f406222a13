"""OpenTelemetry spans with GenAI attributes, as OTLP JSON or a Tempo export."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any

import msgspec
from msgspec import Raw, Struct

from ctxlint.trace.file import TraceFile
from ctxlint.trace.model import Request
from ctxlint.trace.readers.otel_messages import reply_blocks, request_of
from ctxlint.trace.recorder import Count, Moment, Recorder, as_text
from ctxlint.trace.spool import Spool
from ctxlint.trace.times import parse_time
from ctxlint.trace.wire.conversations import Conversations, Exchange
from ctxlint.trace.wire.reply import Reply
from ctxlint.trace.wire.usage import Billed, inclusive

_MODEL_CALLS = ("chat", "text_completion", "generate_content")
_ERROR = (2, "STATUS_CODE_ERROR")
_LISTS = ("resourceSpans", "batches", "spans")
_DEEPEST = 200  # spans between one and the agent that it belongs to


class _Attribute(Struct):
    key: str
    value: dict[str, Any] = {}


class _Span(Struct, rename="camel"):
    trace_id: str = ""
    span_id: str = ""
    parent_span_id: str | None = None
    start_time_unix_nano: Moment = None
    end_time_unix_nano: Moment = None
    attributes: list[_Attribute] = []
    status: dict[str, Any] | None = None


class _Scope(Struct):
    spans: list[Raw] = []


class _Resource(Struct, rename="camel"):
    scope_spans: list[_Scope] = []
    instrumentation_library_spans: list[_Scope] = []


class _Export(Struct, rename="camel"):
    resource_spans: list[Raw] = []
    batches: list[Raw] = []


class _Node(Struct, eq=False, gc=False):
    """What places a span among the others. Spans come in any order, so all are held."""

    number: int
    trace: str
    id: str
    parent: str
    start: float | None
    end: float | None
    failed: bool
    has_usage: bool
    session: str
    agent: str
    offset: int  # of its facts in the spool
    size: int


class _Facts(dict[str, Any]):
    """A span's GenAI attributes, without their prefix."""

    def count(self, *names: str) -> int | None:
        for name in names:
            if (value := self.get(f"usage.{name}")) is not None:
                return msgspec.convert(value, Count, strict=False)
        return None

    def text(self, *names: str) -> str:
        for name in names:
            if value := self.get(name):
                return str(value)
        return ""


Tree = dict[tuple[str, str], _Node]


def read(file: TraceFile, recorder: Recorder) -> None:
    conversations = Conversations(file, recorder)
    latest: dict[tuple[str, str], Request] = {}
    for chain, facts in _in_order(file):
        node = chain[0]
        session = next((above.session for above in chain if above.session), node.trace)
        agent = next((above.agent for above in chain if above.agent), "")
        try:
            if node.has_usage:
                if request := conversations.add(_exchange(node, facts, session, agent)):
                    latest[session, agent] = request
            elif "tool.name" in facts and (request := latest.get((session, agent))):
                _add_tool(conversations, request, node, facts)
            elif facts.get("operation.name") in _MODEL_CALLS:
                is_counted = any(above.has_usage for above in chain)
                recorder.notes.uncounted_calls += not (is_counted or node.failed)
        except (ValueError, RecursionError) as error:
            file.corrupt(node.number, error, "span")


def _in_order(file: TraceFile) -> Iterator[tuple[list[_Node], _Facts]]:
    """Yield each GenAI span with its ancestors, and its facts, in the order that they began."""
    with closing(Spool()) as store:
        tree = {(node.trace, node.id): node for node in _nodes(file, store)}
        # Stacked instrumentations report a call on several spans, and an agent's may hold sums.
        outer = {up for node in tree.values() if node.has_usage for up in _ancestors(node, tree)}
        for node in sorted(tree.values(), key=lambda node: node.start or 0):
            if node.size and node not in outer:
                store.seek(node.offset)
                facts = _Facts(msgspec.json.decode(store.read(node.size)))
                yield [node, *_ancestors(node, tree)], facts


def _spans(file: TraceFile) -> Iterator[_Span]:
    for line, export in file.records(_Export, lists=_LISTS):
        resources = export.resource_spans + export.batches
        for _, resource in file.entries(resources, _Resource, f"line {line}, resource"):
            for scope in resource.scope_spans + resource.instrumentation_library_spans:
                yield from (
                    span for _, span in file.entries(scope.spans, _Span, f"line {line}, span")
                )


def _nodes(file: TraceFile, store: Spool) -> Iterator[_Node]:
    offset = 0
    for number, span in enumerate(_spans(file), 1):
        facts = _Facts(
            (attribute.key.removeprefix("gen_ai."), next(iter(attribute.value.values()), None))
            for attribute in span.attributes
            if attribute.key.startswith("gen_ai.")
        )
        size = store.write(msgspec.json.encode(facts)) if facts else 0
        yield _Node(
            number,
            span.trace_id,
            span.span_id or f"#{number}",
            span.parent_span_id or "",
            parse_time(span.start_time_unix_nano),
            parse_time(span.end_time_unix_nano),
            (span.status or {}).get("code") in _ERROR,
            "usage.input_tokens" in facts or "usage.prompt_tokens" in facts,
            facts.text("conversation.id"),
            facts.text("agent.name"),
            offset,
            size,
        )
        offset += size


def _ancestors(node: _Node, tree: Tree) -> Iterator[_Node]:
    above: _Node | None = node
    for _ in range(_DEEPEST):
        above = above and tree.get((node.trace, above.parent))
        if above is None or above is node:
            return
        yield above


def _exchange(node: _Node, facts: _Facts, session: str, agent: str) -> Exchange:
    read = facts.count("cache_read.input_tokens", "cache_read_input_tokens")
    written = facts.count("cache_creation.input_tokens", "cache_creation_input_tokens")
    usage = inclusive(
        facts.count("input_tokens", "prompt_tokens") or 0,
        facts.count("output_tokens", "completion_tokens") or 0,
        read or 0,
        written or 0,
    )
    billed = Billed(usage, cache_known=read is not None or written is not None)
    model = facts.text("response.model", "request.model")
    return Exchange(
        line=node.number,
        request=request_of(facts),
        reply=Reply(facts.text("response.id"), model, billed, reply_blocks(facts)),
        time=node.start,
        end=node.end,
        session=session,
        agent=agent,
        id=f"{node.trace}:{node.id}" if node.trace else "",
        verbatim=False,
    )


def _add_tool(conversations: Conversations, request: Request, node: _Node, facts: _Facts) -> None:
    thread = conversations.thread_of(request)
    id = facts.text("tool.call.id") or node.id
    if not thread.awaits(id):
        arguments = as_text(facts.text("tool.call.arguments", "tool.input"))
        thread.call(request, id, facts.text("tool.name"), arguments, node.start)
    if result := facts.text("tool.call.result", "tool.output"):
        thread.result(id, as_text(result), node.end, node.failed)
