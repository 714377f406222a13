"""OpenTelemetry spans with GenAI attributes, as OTLP JSON or a Tempo export."""

from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct

from ctxlint.trace.file import TraceFile
from ctxlint.trace.model import Request
from ctxlint.trace.readers.otel_messages import reply_blocks, request_of
from ctxlint.trace.recorder import Count, Moment, Recorder, as_text
from ctxlint.trace.times import parse_time
from ctxlint.trace.wire.conversations import Conversations, Exchange
from ctxlint.trace.wire.reply import Reply
from ctxlint.trace.wire.usage import Billed, inclusive

_MODEL_CALLS = ("chat", "text_completion", "generate_content")
_ERROR = (2, "STATUS_CODE_ERROR")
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
    spans: list[_Span] = []


class _Resource(Struct, rename="camel"):
    scope_spans: list[_Scope] = []
    instrumentation_library_spans: list[_Scope] = []


class _Export(Struct, rename="camel"):
    resource_spans: list[_Resource] = []
    batches: list[_Resource] = []


class _Node(Struct, eq=False):
    number: int
    trace: str
    id: str
    parent: str
    start: float | None
    end: float | None
    failed: bool
    facts: dict[str, Any]  # the GenAI attributes, without their prefix

    def count(self, *names: str) -> int | None:
        given = (self.facts.get(f"usage.{name}") for name in names)
        value = next((value for value in given if value is not None), None)
        return msgspec.convert(value, Count | None, strict=False)

    def text(self, *names: str) -> str:
        return next((str(self.facts[name]) for name in names if self.facts.get(name)), "")

    @property
    def has_usage(self) -> bool:
        return "usage.input_tokens" in self.facts or "usage.prompt_tokens" in self.facts


Tree = dict[tuple[str, str], _Node]


def read(file: TraceFile, recorder: Recorder) -> None:
    tree = {(node.trace, node.id): node for node in _nodes(file)}
    # Stacked instrumentations report a call on several spans, and an agent's span may hold sums.
    outer = {above for node in tree.values() if node.has_usage for above in _ancestors(node, tree)}
    conversations = Conversations(file, recorder)
    latest: dict[tuple[str, str], Request] = {}
    for node in sorted(tree.values(), key=lambda node: node.start or 0):
        operation = node.facts.get("operation.name")
        if node in outer or not node.facts:
            continue
        chain = [node, *_ancestors(node, tree)]
        session = _inherited(chain, "conversation.id") or node.trace
        agent = _inherited(chain, "agent.name")
        try:
            if node.has_usage:
                if request := conversations.add(_exchange(node, session, agent)):
                    latest[session, agent] = request
            elif "tool.name" in node.facts and (request := latest.get((session, agent))):
                _add_tool(conversations, request, node)
            elif operation in _MODEL_CALLS and not any(above.has_usage for above in chain):
                recorder.notes.uncounted_calls += not node.failed
        except (ValueError, RecursionError) as error:
            file.corrupt(node.number, error, "span")


def _nodes(file: TraceFile) -> Iterator[_Node]:
    spans = (
        span
        for _, export in file.records(_Export)
        for resource in export.resource_spans + export.batches
        for scope in resource.scope_spans + resource.instrumentation_library_spans
        for span in scope.spans
    )
    for number, span in enumerate(spans, 1):
        facts = {
            attribute.key.removeprefix("gen_ai."): next(iter(attribute.value.values()), None)
            for attribute in span.attributes
            if attribute.key.startswith("gen_ai.")
        }
        yield _Node(
            number,
            span.trace_id,
            span.span_id or f"#{number}",
            span.parent_span_id or "",
            parse_time(span.start_time_unix_nano),
            parse_time(span.end_time_unix_nano),
            (span.status or {}).get("code") in _ERROR,
            facts,
        )


def _ancestors(node: _Node, tree: Tree) -> Iterator[_Node]:
    above: _Node | None = node
    for _ in range(_DEEPEST):
        above = above and tree.get((node.trace, above.parent))
        if above is None or above is node:
            return
        yield above


def _inherited(chain: list[_Node], name: str) -> str:
    return next(filter(None, (node.text(name) for node in chain)), "")


def _exchange(node: _Node, session: str, agent: str) -> Exchange:
    read = node.count("cache_read.input_tokens", "cache_read_input_tokens")
    written = node.count("cache_creation.input_tokens", "cache_creation_input_tokens")
    usage = inclusive(
        node.count("input_tokens", "prompt_tokens") or 0,
        node.count("output_tokens", "completion_tokens") or 0,
        read or 0,
        written or 0,
    )
    billed = Billed(usage, cache_known=read is not None or written is not None)
    model = node.text("response.model", "request.model")
    return Exchange(
        line=node.number,
        request=request_of(node.facts),
        reply=Reply(node.text("response.id"), model, billed, reply_blocks(node.facts)),
        time=node.start,
        end=node.end,
        session=session,
        agent=agent,
        id=f"{node.trace}:{node.id}" if node.trace else "",
        verbatim=False,
    )


def _add_tool(conversations: Conversations, request: Request, node: _Node) -> None:
    thread = conversations.thread_of(request)
    id = node.text("tool.call.id") or node.id
    if not thread.awaits(id):
        arguments = as_text(node.text("tool.call.arguments", "tool.input"))
        thread.call(request, id, node.text("tool.name"), arguments, node.start)
    if result := node.text("tool.call.result", "tool.output"):
        thread.result(id, as_text(result), node.end, node.failed)
