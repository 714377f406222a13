"""Cassettes in the layouts of vcrpy, pydantic-ai, go-vcr and Ruby VCR."""

from base64 import b64decode
from email.utils import mktime_tz, parsedate_tz
from functools import partial
from typing import Any

import msgspec
from msgspec import Raw, Struct

from ctxlint.trace.file import TraceFile
from ctxlint.trace.readers.yaml_stream import items_under
from ctxlint.trace.recorder import Recorder
from ctxlint.trace.times import parse_time
from ctxlint.trace.wire.conversations import Conversations, Exchange
from ctxlint.trace.wire.http import Payload, add_call

_Other = dict[str, Any] | str | float | bool | None  # another program's file may use these keys


class _Status(Struct):
    code: int = 0


class _Side(Struct):
    uri: str = ""
    url: str = ""
    body: Any = None
    parsed_body: Any = None
    content: Any = None  # vcrpy's older layout for httpx
    headers: dict[str, Any] | None = None
    status: _Status | int | str | None = None
    status_code: int = 0
    code: int = 0

    def payload(self) -> Payload:
        body = self.parsed_body or self.body or self.content
        if body is self.body and isinstance(body, dict):
            packed = body.get("base64_string")
            body = b64decode(packed) if isinstance(packed, str) else body.get("string")
        return body if isinstance(body, dict | list | str | bytes) else None

    def date(self) -> float | None:
        for name, value in (self.headers or {}).items():
            if name.lower() == "date":
                parts = parsedate_tz(str(value[0] if isinstance(value, list) and value else value))
                return parse_time(mktime_tz(parts)) if parts else None
        return None


class _Interaction(Struct):
    request: _Side
    response: _Side


class _Cassette(Struct):
    interactions: list[Raw] | _Other = None
    http_interactions: list[Raw] | _Other = None


def _bodies(interaction: _Interaction) -> tuple[Payload, Payload]:
    return interaction.request.payload(), interaction.response.payload()


def read(file: TraceFile, recorder: Recorder) -> None:
    conversations = Conversations(file, recorder)
    for line, item in _items(file):
        try:
            interaction = msgspec.convert(item, _Interaction, strict=False)
            request, response = interaction.request, interaction.response
            status = response.status.code if isinstance(response.status, _Status) else 0
            add_call(
                conversations,
                recorder,
                Exchange(line=line, request=None, reply=None, time=response.date()),
                request.uri or request.url,
                status or response.code or response.status_code,
                partial(_bodies, interaction),
            )
        except (ValueError, OverflowError) as error:
            file.corrupt(line, error, "the call at line")


def _items(file: TraceFile) -> Any:
    keys = "interactions", "http_interactions"
    if not file.is_json:
        return items_under(file.lines(), keys)
    cassette: _Cassette = file.document(_Cassette, lists=keys)
    items = cassette.interactions or cassette.http_interactions
    return file.entries(items if isinstance(items, list) else (), Any)
