"""pi's session files."""

from msgspec import Raw, Struct

from ctxlint.cost.rates import Usage
from ctxlint.trace.file import TraceFile
from ctxlint.trace.recorder import Count, Moment, Recorder, Thread
from ctxlint.trace.times import parse_time

_BOOKKEEPING = ("session", "model_change", "label", "session_info")


class _Usage(Struct, rename="camel"):
    input: Count = 0
    output: Count = 0
    cache_read: Count = 0
    cache_write: Count = 0


class _Block(Struct):
    type: str = ""
    id: str = ""
    name: str = ""
    arguments: Raw = Raw()
    text: Raw = Raw()
    thinking: Raw = Raw()
    data: Raw = Raw()


class _Message(Struct, rename="camel"):
    role: str = ""
    content: list[_Block] | str = ""
    model: str = ""
    usage: _Usage | None = None
    timestamp: Moment = None
    tool_call_id: str = ""
    is_error: bool | None = None
    output: Raw = Raw()

    @property
    def text(self) -> bytes:
        if isinstance(self.content, str):
            return self.content.encode() or bytes(self.output)
        return b"".join(block.text or block.data for block in self.content)


class _Line(Struct):
    type: str
    id: str | None = None
    timestamp: Moment = None
    message: _Message | None = None


def read(file: TraceFile, recorder: Recorder) -> None:
    thread = None
    for number, line in file.records(_Line, ("message",)):
        time, message = parse_time(line.timestamp), line.message
        if thread is None or line.type == "session":
            thread = recorder.thread(recorder.session(line.id or file.stem, time), "main", file)
        if line.type == "compaction":
            thread.compact()
        elif line.type == "thinking_level_change":
            thread.change_setting("thinking")
        elif message is None:
            recorder.notes.skipped_records += line.type not in _BOOKKEEPING
        elif message.role == "assistant":
            _add_reply(thread, message, number, time)
        elif message.role == "toolResult":
            thread.result(message.tool_call_id, message.text, time, bool(message.is_error))
        else:
            thread.prompt(message.text, time, "person")


def _add_reply(thread: Thread, message: _Message, number: int, time: float | None) -> None:
    given = message.usage or _Usage()
    usage = Usage(given.input, given.output, given.cache_read, given.cache_write)
    if not (usage.context or usage.output):
        return
    sent = parse_time(message.timestamp)
    # Early files have no ids, and a fork copies its parent's entries as they are.
    id = f"pi:{sent}:{time}:{usage.context}:{usage.output}" if time else ""
    request = thread.request(id, message.model, usage, number, sent=sent or time)
    request.end = time
    for block in message.content if isinstance(message.content, list) else ():
        if block.type == "toolCall":
            thread.call(request, block.id, block.name, block.arguments)
        else:
            request.output_size += len(block.text) + len(block.thinking)
