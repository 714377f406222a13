"""Recorded HTTP calls, of which some are to a model."""

from collections.abc import Callable
from typing import Any

from ctxlint.trace.decoding import decode
from ctxlint.trace.recorder import Recorder
from ctxlint.trace.streams import unpack
from ctxlint.trace.wire.body import Json
from ctxlint.trace.wire.conversations import Conversations, Exchange
from ctxlint.trace.wire.reply import parse_reply

Payload = Json | list[Any] | str | bytes | None

_COUNTED = ("/v1/messages", "/chat/completions", "/responses")
_UNCOUNTED = (
    "generatecontent",
    "rawpredict",
    "/converse",
    "/converse-stream",
    "/invoke",
    "/invoke-with-response-stream",
    "/completions",
    "/api/chat",
    "/api/generate",
    "/v2/chat",
)
_OK, _BAD_REQUEST = 200, 400


def add_call(
    conversations: Conversations,
    recorder: Recorder,
    exchange: Exchange,
    url: str,
    status: int,
    bodies: Callable[[], tuple[Payload, Payload]],
) -> None:
    """Fill in and add an exchange, if it is with a model. Raise `ValueError` if it is malformed."""
    path = url.partition("?")[0].rstrip("/").lower()
    if not path.endswith(_COUNTED):
        recorder.notes.uncounted_calls += status == _OK and path.endswith(_UNCOUNTED)
        return
    if status not in (_OK, _BAD_REQUEST):
        return
    request, response = (unpack(body) if isinstance(body, bytes) else body for body in bodies())
    if isinstance(request, str | bytes) and request:
        request = decode(request, Json)
    exchange.request = request if isinstance(request, dict) else None
    if status == _OK:
        exchange.reply = parse_reply(response or "")
        conversations.add(exchange)
        return
    try:
        conversations.add(exchange)
    except ValueError:
        return  # the provider found it malformed too
