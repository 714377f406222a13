"""`opencode export`, and the events of `opencode run --format json`."""

from msgspec import Raw, Struct

from ctxlint.cost.rates import Usage
from ctxlint.trace.file import TraceFile
from ctxlint.trace.model import Request
from ctxlint.trace.recorder import Count, Moment, Recorder, Thread
from ctxlint.trace.times import parse_time


class _Cache(Struct):
    read: Count = 0
    write: Count = 0


class _Tokens(Struct):
    input: Count = 0
    output: Count = 0
    reasoning: Count = 0
    cache: _Cache | None = None


class _Times(Struct, frozen=True):
    start: Moment = None
    end: Moment = None
    created: Moment = None
    completed: Moment = None


class _State(Struct):
    status: str = ""
    input: Raw = Raw()
    output: Raw = Raw()
    error: Raw = Raw()
    time: _Times = _Times()


class _Part(Struct):
    type: str = ""
    id: str = ""
    text: Raw = Raw()
    tool: str = ""
    callID: str = ""
    state: _State | None = None
    tokens: _Tokens | None = None


class _Info(Struct):
    id: str = ""
    parentID: str | None = None
    role: str = ""
    modelID: str = ""
    tokens: _Tokens | None = None
    time: _Times = _Times()


class _Message(Struct):
    info: _Info
    parts: list[_Part] = []


class _Record(Struct):
    """An event, or a whole export."""

    timestamp: Moment = None
    sessionID: str = ""
    part: _Part | None = None
    info: _Info | None = None
    messages: list[Raw] = []


def read(file: TraceFile, recorder: Recorder) -> None:
    steps: dict[str, tuple[float | None, list[_Part]]] = {}  # under way, by session
    for number, record in file.records(_Record, lists=["messages"]):
        if record.info:
            _read_export(file, recorder, record.info, record.messages)
        elif (part := record.part) is None:
            recorder.notes.skipped_records += 1
        else:
            time = parse_time(record.timestamp)
            sent, parts = steps.setdefault(record.sessionID, (time, []))
            parts.append(part)
            if part.type == "step-finish":
                del steps[record.sessionID]
                thread = recorder.thread(recorder.session(record.sessionID), "main", file)
                info = _Info(part.id, tokens=part.tokens, time=_Times(None, None, sent, time))
                _add_reply(recorder, thread, _Message(info, parts), number)
    recorder.notes.uncounted_calls += len(steps)


def _read_export(file: TraceFile, recorder: Recorder, info: _Info, messages: list[Raw]) -> None:
    session = recorder.session(info.parentID or info.id, parse_time(info.time.created))
    name = f"agent-{info.id[-8:]}" if info.parentID else "main"
    thread = recorder.thread(session, name, file, bool(info.parentID))
    summarising = False
    for number, message in file.entries(messages, _Message):
        if message.info.role == "assistant":
            _add_reply(recorder, thread, message, number)
            if summarising:  # that reply was the summary, which replaces the history
                thread.compact()
            summarising = False
            continue
        for part in message.parts:
            summarising |= part.type == "compaction"
            time = parse_time(message.info.time.created)
            thread.prompt(part.text, time, "" if info.parentID else "person")


def _add_reply(recorder: Recorder, thread: Thread, message: _Message, number: int) -> None:
    info = message.info
    given = info.tokens or _Tokens()
    cache = given.cache or _Cache()
    usage = Usage(given.input, given.output + given.reasoning, cache.read, cache.write)
    if not (usage.context or usage.output):
        return
    request = thread.request(
        info.id, info.modelID, usage, number, sent=parse_time(info.time.created)
    )
    request.cache_known = given.cache is not None
    request.end = parse_time(info.time.completed)
    for part in message.parts:
        request.output_size += len(part.text)
        if part.state:
            _add_call(thread, request, part, part.state)


def _add_call(thread: Thread, request: Request, part: _Part, state: _State) -> None:
    start = parse_time(state.time.start)
    if start and not request.calls:  # a message is `completed` only when its tools are
        request.end = start
    thread.call(request, part.callID, part.tool, state.input, start)
    failed = state.status == "error"
    thread.result(part.callID, state.output or state.error, parse_time(state.time.end), failed)
