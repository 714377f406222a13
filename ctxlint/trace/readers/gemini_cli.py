"""Gemini CLI's chats: one document, or a log that writes a message again when its tools finish."""

from collections.abc import Iterator

from msgspec import Raw, Struct, field

from ctxlint.trace.file import TraceFile
from ctxlint.trace.recorder import Count, Recorder, Thread
from ctxlint.trace.times import parse_time
from ctxlint.trace.wire.usage import inclusive

_BOOKKEEPING = ("", "info", "warning", "error")


class _Tokens(Struct):
    input: Count = 0
    output: Count = 0
    cached: Count = 0
    thoughts: Count = 0
    tool: Count = 0


class _Call(Struct):
    id: str = ""
    name: str = ""
    args: Raw = Raw()
    result: Raw = Raw()
    status: str = ""
    timestamp: str | None = None


class _Record(Struct, rename="camel"):
    """A message, the header, or a whole document."""

    id: str = ""
    type: str = ""
    timestamp: str | None = None
    content: Raw = Raw()
    model: str | None = None
    tokens: _Tokens | None = None
    tool_calls: list[_Call] | None = None
    session_id: str = ""
    kind: str | None = None
    start_time: str | None = None
    messages: list[Raw] = field(default_factory=list)


def read(file: TraceFile, recorder: Recorder) -> None:
    thread = None
    for number, record in _records(file):
        if thread is None or record.session_id:
            session = recorder.session(
                record.session_id or file.stem, parse_time(record.start_time)
            )
            is_subagent = record.kind == "subagent"
            name = f"agent-{file.stem[-8:]}" if is_subagent else "main"
            thread = recorder.thread(session, name, file, is_subagent)
        time = parse_time(record.timestamp)
        if record.type == "gemini":
            _add_reply(recorder, thread, record, number, time)
        elif record.type == "user":
            thread.prompt(record.content, time, "" if thread.agent.is_subagent else "person")
        elif record.type not in _BOOKKEEPING:
            recorder.notes.skipped_records += 1


def _records(file: TraceFile) -> Iterator[tuple[int, _Record]]:
    for number, record in file.records(_Record, ("", "gemini", "user"), lists=["messages"]):
        yield number, record
        yield from file.entries(record.messages, _Record)


def _add_reply(
    recorder: Recorder, thread: Thread, record: _Record, number: int, time: float | None
) -> None:
    given = record.tokens
    if given is None:
        return
    usage = inclusive(given.input + given.tool, given.output + given.thoughts, given.cached)
    id = record.id and f"{record.id}:{record.timestamp}"
    request = recorder.by_id.get(record.id) if record.id else None
    if request is None:
        request = thread.request(id, record.model or "", usage, number, time)
        request.output_size = len(record.content)
        recorder.by_id[record.id] = request
    request.usage = usage
    for call in (record.tool_calls or ())[len(request.calls) :]:
        thread.call(request, call.id, call.name, call.args)
        thread.result(call.id, call.result, parse_time(call.timestamp), call.status == "error")
