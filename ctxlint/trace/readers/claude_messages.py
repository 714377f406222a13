"""The messages that Claude Code's logs and its stream-json output have in common."""

from msgspec import Raw, Struct

from ctxlint.cost.rates import Usage
from ctxlint.trace.model import Request, Speaker
from ctxlint.trace.recorder import Count, Recorder, Thread

_NOTHING = Raw()
_REFUSAL = b"\"The user doesn't want to "
_NOTICES = (b"<task-notification", b"<bash-notification", b"<agent-notification", b"<teammate-")


class _Lifetimes(Struct, gc=False):
    ephemeral_1h_input_tokens: Count | None = 0


class _Usage(Struct, gc=False):
    input_tokens: Count | None = 0
    output_tokens: Count | None = 0
    cache_read_input_tokens: Count | None = 0
    cache_creation_input_tokens: Count | None = 0
    cache_creation: _Lifetimes | None = None


class _Block(Struct, gc=False):
    type: str = ""
    id: str = ""
    name: str = ""
    input: Raw = _NOTHING
    tool_use_id: str = ""
    content: Raw = _NOTHING
    is_error: bool | None = None
    text: Raw = _NOTHING
    thinking: Raw = _NOTHING


class Message(Struct, gc=False):
    model: str = ""
    id: str = ""
    content: list[_Block] | str | None = None
    usage: _Usage | None = None


def add_reply(
    recorder: Recorder, thread: Thread, message: Message, line: int, time: float | None
) -> Request | None:
    """Add one line of a response. A response takes a line for each block, under one id."""
    given = message.usage
    if message.model == "<synthetic>":
        return None
    if given is None:
        recorder.notes.uncounted_calls += message.id not in recorder.by_id
        return None
    written = given.cache_creation_input_tokens or 0
    long = (given.cache_creation and given.cache_creation.ephemeral_1h_input_tokens) or 0
    usage = Usage(
        given.input_tokens or 0,
        given.output_tokens or 0,
        given.cache_read_input_tokens or 0,
        written,
        long if long < written else written,
    )
    request = recorder.by_id.get(message.id)
    if request is None:
        request = thread.request(message.id, message.model, usage, line, time)
        if message.id:
            recorder.by_id[message.id] = request
    else:
        if usage != request.usage:
            request.usage = _larger(usage, request.usage)
        requests = thread.agent.requests
        if not requests or requests[-1] is not request:  # a copy of a line that was read before
            return None
        request.end = time or request.end
    content = message.content
    if isinstance(content, list):
        for block in content:
            if block.type == "tool_use":
                thread.call(request, block.id, block.name, block.input, time)
            else:
                request.output_size += len(block.text) + len(block.thinking)
    elif content:
        request.output_size += len(content)
    return request


def _larger(a: Usage, b: Usage) -> Usage:
    return Usage(
        a.input if a.input > b.input else b.input,
        a.output if a.output > b.output else b.output,
        a.cache_read if a.cache_read > b.cache_read else b.cache_read,
        a.cache_write if a.cache_write > b.cache_write else b.cache_write,
        a.cache_write_long if a.cache_write_long > b.cache_write_long else b.cache_write_long,
    )


def add_input(thread: Thread, message: Message, time: float | None, typed: bool) -> None:
    """Add a line of tool results or text. `typed` is false for what the host itself adds."""
    content = message.content
    if isinstance(content, str):
        _add_text(thread, content.encode(), time, typed)
        return
    for block in content or ():
        if block.type != "tool_result":
            _add_text(thread, bytes(block.text), time, typed)
        elif not block.is_error:
            thread.result(block.tool_use_id, block.content, time)
        else:
            call = thread.result(block.tool_use_id, block.content, time, True)
            if call and bytes(block.content).startswith(_REFUSAL):
                call.kind = "person"


def _add_text(thread: Thread, text: bytes, time: float | None, typed: bool) -> None:
    speaker: Speaker = "person" if typed else ""
    if text[:30].lstrip(b'"').startswith(_NOTICES):
        speaker = "notice"
    thread.prompt(text, time, speaker)
