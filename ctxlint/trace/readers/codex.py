"""Codex rollouts. A fork or subagent begins with a copy of its parent's records."""

from typing import Any

from msgspec import Raw, Struct

from ctxlint.patterns import lazy_pattern
from ctxlint.trace.file import TraceFile
from ctxlint.trace.model import Request
from ctxlint.trace.recorder import Count, Recorder, Thread, as_text
from ctxlint.trace.times import parse_time
from ctxlint.trace.wire.usage import inclusive

_USED = ("session_meta", "turn_context", "response_item", "event_msg", "compacted")
_CALLS = ("function_call", "custom_tool_call", "local_shell_call")
_RESULTS = ("function_call_output", "custom_tool_call_output")
_COPY_SECONDS = 0.5  # a copy is written at once, sooner than any model can answer
_FAILED = lazy_pattern(rb"(?:exited with code|Exit code:|exit_code\\?\":) ?[1-9]")


class _Tokens(Struct, frozen=True):
    input_tokens: Count = 0
    cached_input_tokens: Count = 0
    cache_write_input_tokens: Count = 0
    output_tokens: Count = 0


class _Info(Struct):
    last_token_usage: _Tokens | None = None
    total_token_usage: _Tokens | None = None


class _Payload(Struct):
    type: str = ""
    id: str | None = None
    forked_from_id: str | None = None
    source: Any = None
    model: str | None = None
    info: _Info | None = None
    role: str | None = None
    content: Raw = Raw()
    name: str | None = None
    call_id: str | None = None
    arguments: Any = None
    input: Any = None
    action: Any = None
    output: Raw = Raw()


class _Line(Struct):
    type: str
    payload: _Payload
    timestamp: str | None = None


class _Rollout:
    def __init__(self, file: TraceFile, recorder: Recorder, first: _Line) -> None:
        meta = first.payload if first.type == "session_meta" else _Payload()
        self._recorder = recorder
        self._id = meta.id or file.stem
        spawner = _spawner(meta.source)
        self._parent = meta.forked_from_id or spawner
        self._started = parse_time(first.timestamp)
        session = recorder.session(spawner or self._id, self._started)
        name = f"agent-{self._id[-8:]}" if spawner else "main"
        self._thread: Thread = recorder.thread(session, name, file, bool(spawner))
        self._model: str | None = None
        self._total: _Tokens | None = None
        self._reply: list[tuple[float | None, _Payload]] = []  # held until its tokens are known

    def add(self, number: int, line: _Line) -> None:
        payload, time = line.payload, parse_time(line.timestamp)
        if line.type == "turn_context":
            self._model = payload.model or ""
        elif line.type == "compacted":
            self._thread.compact()
        elif line.type == "response_item":
            is_output = payload.type in (*_CALLS, "reasoning") or payload.role == "assistant"
            if is_output or (self._reply and payload.type in _RESULTS):
                self._reply.append((time, payload))
            else:
                self._add_input(time, payload)
        elif payload.type == "token_count" and payload.info:
            self._add_tokens(number, time, payload.info)
        elif line.type not in _USED:
            self._recorder.notes.skipped_records += 1

    def _add_input(self, time: float | None, item: _Payload) -> None:
        if item.type in _RESULTS:
            failed = _FAILED.search(bytes(memoryview(item.output)[:1500])) is not None
            self._thread.result(item.call_id or "", item.output, time, failed)
        else:
            typed = item.role == "user" and not self._thread.agent.is_subagent
            self._thread.prompt(item.content, time, "person" if typed else "")

    def _add_tokens(self, number: int, time: float | None, info: _Info) -> None:
        last, total = info.last_token_usage, info.total_token_usage
        if last is None or (total is not None and total == self._total):
            return
        self._total = total
        reply, self._reply = self._reply, []
        mark = f"{total.input_tokens}:{total.output_tokens}" if total else f"line {number}"
        if self._is_copy(time):
            self._recorder.replayed.append(f"{self._id}:{mark}")
            self._thread.agent.continued = True
            return
        if not (last.input_tokens or last.output_tokens):
            return
        usage = inclusive(
            last.input_tokens,
            last.output_tokens,
            last.cached_input_tokens,
            last.cache_write_input_tokens,
        )
        replied = reply[0][0] if reply else time
        request = self._thread.request(
            f"{self._id}:{mark}", self._model or "", usage, number, replied
        )
        request.original = f"{self._parent}:{mark}" if self._parent else ""
        for moment, item in reply:
            self._add_output(request, moment, item)

    def _add_output(self, request: Request, time: float | None, item: _Payload) -> None:
        if item.type in _RESULTS:
            self._add_input(time, item)
            return
        request.end = time
        request.output_size += len(item.content)
        if item.type in _CALLS:
            arguments = as_text(item.arguments or item.input or item.action or "")
            self._thread.call(request, item.call_id or "", item.name or "shell", arguments, time)

    def _is_copy(self, time: float | None) -> bool:
        """Tell the copy from the file alone. If the parent is read too, its ids settle the rest."""
        if not self._parent:
            return False
        if self._model is None:
            return True
        return bool(time and self._started and 0 <= time - self._started < _COPY_SECONDS)


def _spawner(source: Any) -> str | None:
    for key in "subagent", "thread_spawn", "parent_thread_id":
        source = source.get(key) if isinstance(source, dict) else None
    return source if isinstance(source, str) else None


def read(file: TraceFile, recorder: Recorder) -> None:
    rollout = None
    for number, line in file.records(_Line, _USED):
        rollout = rollout or _Rollout(file, recorder, line)
        rollout.add(number, line)
