"""mini-swe-agent's trajectories: one linear history of shell commands."""

from msgspec import Raw, Struct

from ctxlint.trace.file import TraceFile
from ctxlint.trace.recorder import Count, Moment, Recorder, Thread, as_text
from ctxlint.trace.times import parse_time
from ctxlint.trace.wire.body import Json
from ctxlint.trace.wire.usage import billed


class _Response(Struct):
    model: str | None = None
    usage: Json | None = None


class _Action(Struct):
    command: str = ""


class _Extra(Struct):
    response: _Response | str | None = None
    actions: list[_Action] = []
    timestamp: Moment = None
    returncode: int | None = None


class _Message(Struct):
    role: str = ""
    content: Raw = Raw()
    output: Raw = Raw()
    # With the Responses API, the message is the response.
    model: str | None = None
    usage: Json | None = None
    extra: _Extra | None = None


class _Stats(Struct):
    api_calls: Count = 0


class _Info(Struct):
    model_stats: _Stats | None = None


class _Trajectory(Struct):
    messages: list[Raw]
    info: _Info | None = None


def read(file: TraceFile, recorder: Recorder) -> None:
    for line, trajectory in file.records(_Trajectory, lists=["messages"]):
        session = recorder.session(file.name + (f":{line}" if line > 1 else ""))
        thread = recorder.thread(session, "main", file)
        waiting: list[str] = []  # actions that have no result yet
        for number, message in file.entries(trajectory.messages, _Message):
            try:
                _add(thread, message, number, waiting)
            except ValueError as error:
                file.corrupt(number, error, "entry")
        stats = (trajectory.info and trajectory.info.model_stats) or _Stats()
        recorder.notes.uncounted_calls += max(stats.api_calls - len(thread.agent.requests), 0)


def _add(thread: Thread, message: _Message, number: int, waiting: list[str]) -> None:
    extra = message.extra or _Extra()
    time = parse_time(extra.timestamp)
    response = extra.response if isinstance(extra.response, _Response) else message
    if found := billed(response.usage or {}):
        request = thread.request("", response.model or "", found.usage, number, time)
        request.cache_known = found.cache_known
        request.output_size = len(message.content)
        waiting[:] = (f"{number}.{at}" for at in range(len(extra.actions)))
        for id, action in zip(waiting, extra.actions, strict=True):
            thread.call(request, id, "bash", as_text(action))
    elif waiting and message.role != "exit":
        thread.result(
            waiting.pop(0), message.content or message.output, time, bool(extra.returncode)
        )
    else:
        thread.prompt(message.content, time)
