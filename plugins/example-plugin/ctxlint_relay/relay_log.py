"""Relay's log, which has a line of JSON for each request."""

from msgspec import Struct

from ctxlint.api.cost import Usage
from ctxlint.api.traces import Reader, Recorder, TraceFile


class _Line(Struct):
    relay_id: str
    conversation: str
    model: str
    sent: float  # Unix time
    uncached: int
    cached: int
    stored: int
    generated: int


def _read(file: TraceFile, recorder: Recorder) -> None:
    for number, line in file.records(_Line):
        thread = recorder.thread(recorder.session(line.conversation), "main", file)
        usage = Usage(
            input=line.uncached,
            output=line.generated,
            cache_read=line.cached,
            cache_write=line.stored,
        )
        thread.request(line.relay_id, line.model, usage, number, sent=line.sent)


READER = Reader("relay", recognises=lambda keys: "relay_id" in keys, read=_read)
