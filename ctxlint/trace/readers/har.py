"""HTTP archives, from a proxy, a browser or Polly.JS."""

from base64 import b64decode
from functools import partial

from msgspec import Raw, Struct

from ctxlint.trace.decoding import decode
from ctxlint.trace.file import TraceFile
from ctxlint.trace.recorder import Recorder
from ctxlint.trace.times import parse_time
from ctxlint.trace.wire.conversations import Conversations, Exchange
from ctxlint.trace.wire.http import Payload, add_call

_DAY_MS = 86_400_000


class _Content(Struct):
    text: str | None = None
    encoding: str | None = None

    def payload(self) -> Payload:
        if self.encoding != "base64" or not self.text:
            return self.text
        is_chunked = self.text.startswith("[")
        chunks: list[str] = decode(self.text, list[str]) if is_chunked else [self.text]
        return b"".join(map(b64decode, chunks))


class _Request(Struct):
    url: str
    postData: _Content | None = None


class _Response(Struct):
    status: int = 0
    content: _Content | None = None


class _Entry(Struct):
    request: _Request
    response: _Response
    startedDateTime: str | None = None
    time: float | None = None  # milliseconds


class _Log(Struct):
    entries: list[Raw]


class _Archive(Struct):
    log: _Log


def _bodies(entry: _Entry) -> tuple[Payload, Payload]:
    sent, received = entry.request.postData, entry.response.content
    return sent.payload() if sent else None, received.payload() if received else None


def read(file: TraceFile, recorder: Recorder) -> None:
    conversations = Conversations(file, recorder)
    archive: _Archive = file.document(_Archive, lists=["entries"])
    for number, entry in file.entries(archive.log.entries, _Entry):
        time = parse_time(entry.startedDateTime)
        end = time + entry.time / 1000 if time and entry.time and 0 < entry.time < _DAY_MS else None
        exchange = Exchange(line=number, request=None, reply=None, time=time, end=end)
        url, status = entry.request.url, entry.response.status
        try:
            add_call(conversations, recorder, exchange, url, status, partial(_bodies, entry))
        except (ValueError, RecursionError) as error:
            file.corrupt(number, error, "entry")
