"""The prompts and completions on a span, put back into the shape of Chat Completions."""

from collections import defaultdict
from typing import Any

from ctxlint.trace.decoding import decode
from ctxlint.trace.model import Block
from ctxlint.trace.wire.body import Json, message_parts


def request_of(facts: Json) -> Json | None:
    messages = _listed(facts, "input.messages") or _numbered(facts, "prompt.")
    if not messages:
        return None
    system = _objects(facts.get("system_instructions"))
    opening = [_message({"role": "system", "parts": system})[0]] if system else []
    return {"messages": opening + messages, "tools": _objects(facts.get("tool.definitions"))}


def reply_blocks(facts: Json) -> list[Block]:
    messages = _listed(facts, "output.messages") or _numbered(facts, "completion.")
    return [block for message in messages[:1] for block, _ in message_parts(message)]


def _objects(value: Any) -> list[Json]:
    """Read a list that an attribute holds as JSON. Exporters cut long ones short."""
    try:
        return decode(value, list[Json]) if isinstance(value, str) else []
    except ValueError:
        return []


def _listed(facts: Json, name: str) -> list[Json]:
    return [message for given in _objects(facts.get(name)) for message in _message(given)]


def _message(given: Json) -> list[Json]:
    parts = given.get("parts")
    if not isinstance(parts, list):
        return [given]
    content: list[Json] = []
    results: list[Json] = []
    for part in parts:
        kind = part.get("type") if isinstance(part, dict) else None
        if kind == "tool_call":
            content.append({**part, "type": "tool_use"})
        elif kind == "tool_call_response":
            text = part.get("response", part.get("result"))
            results.append({"role": "tool", "tool_call_id": part.get("id"), "content": text})
        elif kind:
            content.append({"type": "text", "text": str(part.get("content", ""))})
    return [*results, {"role": given.get("role") or "user", "content": content}]


def _numbered(facts: Json, prefix: str) -> list[Json]:
    """Gather attributes such as `prompt.2.role` and `prompt.2.tool_calls.0.name`."""
    messages: defaultdict[int, Json] = defaultdict(dict)
    calls: defaultdict[int, defaultdict[str, Json]] = defaultdict(lambda: defaultdict(dict))
    for name, value in facts.items():
        if name.startswith(prefix):
            match name.split(".")[1:]:
                case [at, field] if at.isdecimal():
                    messages[int(at)][field] = value
                case [at, "tool_calls", call, field] if at.isdecimal():
                    calls[int(at)][call][field] = value
    return [
        {
            **messages[at],
            "tool_calls": [{"id": call.get("id"), "function": call} for call in calls[at].values()],
        }
        for at in sorted(messages)
    ]
