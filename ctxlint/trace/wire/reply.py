"""A response, whole or streamed, as its usage and its blocks."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec
from msgspec import Struct

from ctxlint.trace.decoding import decode
from ctxlint.trace.model import Block
from ctxlint.trace.wire.body import Json, message_parts
from ctxlint.trace.wire.usage import Billed, billed


class Reply(Struct, frozen=True):
    id: str
    model: str
    billed: Billed | None
    blocks: list[Block]


class _Function(Struct):
    name: str | None = None
    arguments: str | None = None


class _CallDelta(Struct):
    index: int | None = 0
    id: str | None = None
    function: _Function | None = None


class _Delta(Struct):
    text: str | None = None
    partial_json: str | None = None
    content: Any = None
    tool_calls: list[_CallDelta] | None = None


class _Choice(Struct):
    message: Json | None = None
    delta: _Delta | None = None


class _Response(Struct):
    """A whole response, or one event of a stream."""

    id: str | None = None
    model: str | None = None
    modelVersion: str | None = None
    model_version: str | None = None
    usage: Json | None = None
    usageMetadata: Json | None = None
    usage_metadata: Json | None = None
    content: list[Json] | str | None = None
    output: list[Json] | Json | str | None = None
    choices: list[_Choice] | None = None
    message: "_Response | str | None" = None
    response: "_Response | None" = None
    index: int = 0
    content_block: Json | None = None
    delta: _Delta | str | None = None


class _Assembly:
    def __init__(self) -> None:
        self.id = self.model = ""
        self.usage: Json = {}
        self.whole: list[Json] = []  # messages that arrived complete
        self.heads: dict[int, tuple[str, str]] = {}  # the name and id of each streamed call
        self.pieces: defaultdict[int, list[str]] = defaultdict(list)

    def add(self, event: _Response) -> None:
        for inner in event.message, event.response:
            if isinstance(inner, _Response):
                self.add(inner)
        self.id = event.id or self.id
        self.model = event.model or event.modelVersion or event.model_version or self.model
        usage = event.usage or event.usageMetadata or event.usage_metadata or {}
        self.usage.update((name, value) for name, value in usage.items() if value is not None)
        if event.content:
            self.whole = [{"role": "assistant", "content": event.content}]
        elif isinstance(event.output, list) and event.output:
            self.whole = event.output
        if event.content_block and event.content_block.get("type") == "tool_use":
            head = event.content_block
            self._start_call(event.index, str(head.get("name")), str(head.get("id")))
        if isinstance(event.delta, _Delta):
            self.pieces[event.index].append(event.delta.text or event.delta.partial_json or "")
        for choice in (event.choices or ())[:1]:
            if choice.message:
                self.whole = [{**choice.message, "role": "assistant"}]
            elif choice.delta:
                self._add_chat_delta(choice.delta)

    def _start_call(self, index: int, name: str, id: str) -> None:
        self.heads[index] = name, id
        self.pieces[index].append("")

    def _add_chat_delta(self, delta: _Delta) -> None:
        if isinstance(delta.content, str):
            self.pieces[-1].append(delta.content)
        for call in delta.tool_calls or ():
            function = call.function or _Function()
            if function.name:
                self._start_call(call.index or 0, function.name, call.id or "")
            self.pieces[call.index or 0].append(function.arguments or "")

    def blocks(self) -> Iterator[Block]:
        for message in self.whole:
            yield from (block for block, _ in message_parts(message))
        for index, pieces in self.pieces.items():
            text = "".join(pieces)
            if index in self.heads:
                yield Block("messages", "assistant", "call", text, *self.heads[index])
            elif text:
                yield Block("messages", "assistant", "text", text)


def parse_reply(response: Json | list[Any] | str | bytes) -> Reply:
    """Read an object, a list of events, or the text of either or of an event stream."""
    assembly = _Assembly()
    for event in _events(response):
        assembly.add(msgspec.convert(event, _Response))
    return Reply(assembly.id, assembly.model, billed(assembly.usage), list(assembly.blocks()))


def _events(response: Json | list[Any] | str | bytes) -> Iterable[Any]:
    if isinstance(response, dict):
        return [response]
    if isinstance(response, list):
        return response
    text = response.encode() if isinstance(response, str) else response
    if text.lstrip().startswith((b"{", b"[")):
        return _events(decode(text, Json | list[Any]))
    fields = (line[5:].strip() for line in text.splitlines() if line.startswith(b"data:"))
    return (decode(field, Any) for field in fields if field.startswith(b"{"))
