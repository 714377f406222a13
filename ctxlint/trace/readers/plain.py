"""ctxlint's own format: a line for each call, with its request, response, time and agent."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from ctxlint.trace.decoding import decode
from ctxlint.trace.file import TraceFile
from ctxlint.trace.recorder import Moment, Recorder
from ctxlint.trace.times import parse_time
from ctxlint.trace.wire.body import Json
from ctxlint.trace.wire.conversations import Conversations, Exchange
from ctxlint.trace.wire.reply import parse_reply


class _Line(Struct):
    response: Json | list[Any] | str | None
    request: Json | str | None = None
    time: Moment = None
    seconds: Annotated[float, Meta(ge=0, le=1e7)] | None = None
    agent: str | int | None = None
    session: str | int | None = None


def read(file: TraceFile, recorder: Recorder) -> None:
    conversations = Conversations(file, recorder)
    for number, line in file.records(_Line):
        try:
            conversations.add(_exchange(number, line))
        except (ValueError, RecursionError) as error:
            file.corrupt(number, error)


def _exchange(number: int, line: _Line) -> Exchange:
    time = parse_time(line.time)
    if line.time and time is None:
        raise ValueError("`time` is neither ISO 8601 nor a Unix time")
    response = line.response
    refused = response is None or (isinstance(response, dict) and response.get("error"))
    return Exchange(
        line=number,
        request=decode(line.request, Json) if isinstance(line.request, str) else line.request,
        reply=None if refused or response is None else parse_reply(response),
        time=time,
        end=time + line.seconds if time and line.seconds is not None else None,
        session="" if line.session is None else str(line.session),
        agent="" if line.agent is None else str(line.agent),
    )
