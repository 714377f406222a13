"""A request's body as blocks in cache order: Messages, Chat Completions or Responses."""

from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct

from ctxlint.cost.rates import marker_keys
from ctxlint.trace.model import Block, Body, Marker, Section

Json = dict[str, Any]

_REMEMBERED_BYTES = 4 << 20
_PIECE_BYTES = 500  # of memory, beside its text
_LONG = ("1h", "12h")
_SYSTEM_ROLES = ("system", "developer")
_SETTINGS = ("tool_choice", "thinking", "reasoning_effort", "reasoning", "output_config", "speed")
_CALLS = ("tool_use", "function_call", "custom_tool_call")
_RESULTS = ("tool_result", "function_call_output", "custom_tool_call_output")


class _Body(Struct):
    model: str | None = None
    tools: list[Json] | None = None
    system: str | list[Json] | None = None
    instructions: str | list[Json] | None = None
    messages: list[Json] | None = None
    input: str | list[Json] | None = None
    prompt_cache_key: str | None = None
    previous_response_id: str | None = None


class _Piece(Struct, frozen=True, gc=False):
    """The blocks of some tools or of a message. Its markers count from its first block."""

    blocks: list[Block]
    markers: list[Marker]


class BodyParser:
    """Each request repeats most of an earlier one, so the parser remembers their recent pieces."""

    def __init__(self) -> None:
        self._recent: dict[tuple[str, bytes], _Piece] = {}
        self._size = 0

    def parse(self, request: Json) -> Body | None:
        """Return None if the request has no messages. Raise `ValueError` if it is malformed."""
        given = msgspec.convert(request, _Body)
        messages = given.messages or given.input
        if not messages:
            return None
        if self._size > _REMEMBERED_BYTES:
            self._recent, self._size = {}, 0
        pieces = [
            self._piece("tools", given.tools),
            self._piece("instructions", given.system or given.instructions),
        ]
        opening = len(pieces)
        section = "system"
        for message in [{"content": messages}] if isinstance(messages, str) else messages:
            if message.get("role") not in _SYSTEM_ROLES:
                section = "messages"
            pieces.append(self._piece(section, message))
            opening += section == "system"
        blocks: list[Block] = []
        markers: dict[int, Marker] = {}
        for piece in pieces:
            for marker in piece.markers:
                at = len(blocks) + marker.block
                markers[at] = Marker(at, marker.long)
            blocks += piece.blocks
        if automatic := _marker(len(blocks) - 1, request):
            markers.setdefault(automatic.block, automatic)
        return Body(
            given.model or "",
            tuple(blocks),
            tuple(markers.values()),
            sum([len(piece.blocks) for piece in pieces[:opening]]),
            {name: _json(request[name]) for name in _SETTINGS if request.get(name)},
            given.prompt_cache_key or "",
            given.previous_response_id or "",
        )

    def _piece(self, place: str, value: Any) -> _Piece:
        key = place, msgspec.json.encode(value)  # equal dictionaries may differ in their order
        piece = self._recent.get(key)
        if piece is None:
            parts = list(_parts(place, value))
            markers = [_marker(at, part) for at, (_, part) in enumerate(parts)]
            piece = _Piece([block for block, _ in parts], list(filter(None, markers)))
            self._recent[key] = piece
            self._size += len(key[1]) + _PIECE_BYTES
        return piece


def _parts(place: str, value: Any) -> Iterator[tuple[Block, Json]]:
    if place == "tools":
        # A deferred tool is not in the prompt until the model asks for it.
        return ((_tool(tool), tool) for tool in value or () if not tool.get("defer_loading"))
    if place == "instructions":
        return _content(value, "system", "system")
    return message_parts(value, "system" if place == "system" else "messages")


def message_parts(message: Json, section: Section = "messages") -> Iterator[tuple[Block, Json]]:
    """Yield each block of a message, with the object that may hold its marker."""
    role = str(message.get("role") or "")
    if role == "tool":
        id, content = _string(message, "tool_call_id"), message.get("content")
        marked = content[-1] if isinstance(content, list) and content else None
        holder = marked if isinstance(marked, dict) and _marker(0, marked) else message
        yield Block(section, role, "result", _words(content), "", id), holder
    elif not role and message.get("type") not in (None, "message"):  # an item of Responses
        is_result = str(message["type"]).endswith("_output")
        yield _block(message, section, "tool" if is_result else "assistant"), message
    else:
        parts = list(_content(message.get("content"), section, role or "user"))
        for call in _objects(message.get("tool_calls")):
            function = call.get("function")
            if isinstance(function, dict):
                text, name = _words(function.get("arguments")), _string(function, "name")
                parts.append((Block(section, role, "call", text, name, _string(call, "id")), call))
        if parts and _marker(0, message):
            parts[-1] = parts[-1][0], message
        yield from parts


def _content(content: Any, section: Section, role: str) -> Iterator[tuple[Block, Json]]:
    if isinstance(content, str) and content:
        yield Block(section, role, "text", content), {}
    for part in _objects(content):
        yield _block(part, section, role), part


def _block(part: Json, section: Section, role: str) -> Block:
    kind = part.get("type")
    if kind in _CALLS:
        arguments = _words(part.get("arguments", part.get("input")))
        id = _string(part, "call_id") or _string(part, "id")
        return Block(section, role, "call", arguments, _string(part, "name"), id)
    if kind in _RESULTS:
        text = _words(part.get("content", part.get("output")))
        id = _string(part, "tool_use_id") or _string(part, "call_id")
        return Block(section, role, "result", text, "", id, part.get("is_error") is True)
    if isinstance(part.get("text"), str):
        return Block(section, role, "text", part["text"])
    return Block(section, role, "other", _unmarked(part))


def _tool(tool: Json) -> Block:
    function = tool.get("function")
    named = function if isinstance(function, dict) else tool
    name = _string(named, "name") or _string(tool, "type")
    return Block("tools", "", "tool", _unmarked(tool), name)


def _marker(at: int, part: Json) -> Marker | None:
    mark = next(filter(None, map(part.get, marker_keys())), None)
    return Marker(at, mark.get("ttl") in _LONG) if isinstance(mark, dict) else None


def _objects(value: Any) -> list[Json]:
    return [part for part in value if isinstance(part, dict)] if isinstance(value, list) else []


def _string(part: Json, name: str) -> str:
    value = part.get(name)
    return value if isinstance(value, str) else ""


def _words(content: Any) -> str:
    if isinstance(content, list):
        return "\n".join(_string(part, "text") or _unmarked(part) for part in _objects(content))
    return content if isinstance(content, str) else "" if content is None else _json(content)


def _unmarked(part: Json) -> str:
    return _json({name: value for name, value in part.items() if name not in marker_keys()})


def _json(value: Any) -> str:
    return msgspec.json.encode(value).decode()
