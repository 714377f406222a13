"""What a reader writes to: it turns events, in the order that they happened, into requests."""

from collections.abc import Callable
from enum import IntEnum
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from ctxlint.cost.rates import Usage
from ctxlint.scanning import contains, digest
from ctxlint.trace.decoding import Keys, decode
from ctxlint.trace.file import TraceFile
from ctxlint.trace.model import Agent, Notes, Request, Session, Speaker, ToolCall
from ctxlint.trace.tools import Text, tool_call

Count = Annotated[int, Meta(ge=0, le=10**12)]
Moment = str | float | None
# Turns a message or a result into what is kept of it, whose `str` is its words.
KeepText = Callable[[Text], object]


class Kept(IntEnum):
    """How much of a request is kept. Each level has all of the one before."""

    FIGURES = 0
    LAYOUT = 1
    BODIES = 2


class Thread:
    """The conversation of one agent."""

    __slots__ = (
        "_changed",
        "_compacted",
        "_keep_text",
        "_last_read",
        "_open",
        "_prompt",
        "_prompt_size",
        "_prompted_by",
        "_ready",
        "agent",
    )

    def __init__(self, agent: Agent, keep_text: KeepText | None) -> None:
        self.agent = agent
        self._keep_text = keep_text
        self._open: dict[str, ToolCall] = {}
        self._prompt: list[object] = []
        self._prompt_size = 0
        self._prompted_by: Speaker = ""
        self._compacted = False
        self._changed: tuple[str, ...] = ()
        self._ready: float | None = None  # when the last input arrived
        self._last_read: bytes | None = None

    def prompt(self, text: Text, time: float | None, speaker: Speaker = "") -> None:
        """Note a message for the model. The host's own additions have no speaker."""
        self._prompt_size += len(text)
        if speaker:
            self._prompted_by = speaker
        if time:
            self._ready = time
        if self._keep_text:
            self._prompt.append(self._keep_text(text))

    def compact(self) -> None:
        self._compacted = True

    def change_setting(self, name: str) -> None:
        if self.agent.requests and name not in self._changed:
            self._changed += (name,)

    def request(
        self,
        id: str,
        model: str,
        usage: Usage,
        line: int,
        replied: float | None = None,
        sent: float | None = None,
    ) -> Request:
        """Note a model call. Unless `sent` is given, it went out when its last input arrived."""
        request = Request(
            id,
            model,
            usage,
            line,
            sent or self._ready or replied,
            replied,
            replied,
            [],
            self._prompt_size,
            self._prompted_by,
            self._compacted,
            self._changed,
        )
        self._changed = ()
        if self._prompt:
            request.kept_messages = tuple(self._prompt)
            self._prompt.clear()
        self._prompt_size, self._prompted_by, self._compacted, self._ready = 0, "", False, None
        self.agent.requests.append(request)
        return request

    def call(
        self, request: Request, id: str, name: str, arguments: Text, time: float | None = None
    ) -> ToolCall:
        call = self._open[id] = tool_call(name, arguments, time or request.end or request.time)
        request.calls.append(call)
        request.output_size += call.argument_size
        if self._last_read is not None and call.kind == "read" and len(request.calls) == 1:
            stem = call.path.replace("\\", "/").rpartition("/")[2].partition(".")[0]
            call.follows = not stem or contains(self._last_read, stem.encode())
        self._last_read = None
        return call

    def awaits(self, id: str) -> bool:
        """Tell whether a call has been made and has no result yet."""
        return id in self._open

    def result(
        self, id: str, text: Text, time: float | None = None, failed: bool = False
    ) -> ToolCall | None:
        """Note what the model received for a call."""
        call = self._open.pop(id, None)
        if call is None:
            self.prompt(text, time)
            return None
        if time:
            call.end = self._ready = time
        call.result_size = len(text)
        if failed or call.kind == "read":
            copy = bytes(text)  # a `Raw` would keep all the lines around it
            call.result_digest = digest(copy) if copy else 0
            if failed:
                call.failed = True
            else:
                self._last_read = copy
        if self._keep_text:
            call.kept_result = self._keep_text(text)
        return call


class Recorder:
    """Gathers the sessions of files that are read together."""

    def __init__(
        self, paths: list[str], *, kept: Kept = Kept.FIGURES, keep_text: KeepText | None = None
    ) -> None:
        self.paths = paths
        self.kept = kept
        self.keep_text = keep_text
        self.notes = Notes()
        self.sessions: dict[tuple[str, str], Session] = {}
        self.by_id: dict[str, Request] = {}  # for readers that meet a request more than once
        self.copies: set[Request] = set()  # recorded by a subagent, and then met in its parent
        self.replayed: list[str] = []  # ids of requests that a file repeats from its parent
        self.reader: Reader  # the one at work
        self._threads: dict[tuple[Session, str], Thread] = {}

    def session(self, id: str, started: float | None = None) -> Session:
        key = self.reader.name, id
        if key not in self.sessions:
            self.sessions[key] = Session(id, self.reader.name, self.reader.hosted, started)
        return self.sessions[key]

    def thread(self, session: Session, name: str, file: TraceFile, sub: bool = False) -> Thread:
        thread = self._threads.get((session, name))
        if thread is None:
            agent = Agent(name, file.name, is_subagent=sub)
            thread = self._threads[session, name] = Thread(agent, self.keep_text)
            session.agents.append(agent)
        return thread


class Reader(Struct, frozen=True):
    """A trace format. `recognises` sees the top-level keys of a file's first records in turn."""

    name: str
    recognises: Callable[[Keys], bool]
    read: Callable[[TraceFile, Recorder], None]
    hosted: bool = False  # written by an agent host, which has its own prompt and asks permission


def as_text(value: Any) -> bytes:
    """Return a decoded value as the bytes that a `Thread` takes."""
    return value.encode() if isinstance(value, str) else msgspec.json.encode(value)


def plain_text(text: Text) -> str:
    """Return the words of a message, whether it is plain, a JSON string or a list of blocks."""
    try:
        value: Any = decode(text, Any)
    except ValueError:
        value = None
    if isinstance(value, list) and all(isinstance(part, dict) and "text" in part for part in value):
        return "\n".join(str(part["text"]) for part in value)
    return value if isinstance(value, str) else bytes(text).decode(errors="replace")
