"""Claude Code's session logs, with subagents inline, in progress records or in their own files."""

from msgspec import Raw, Struct

from ctxlint.trace.file import TraceFile
from ctxlint.trace.readers.claude_messages import Message, add_input, add_reply
from ctxlint.trace.recorder import Recorder, Thread
from ctxlint.trace.times import parse_time

_MESSAGES = ("assistant", "user")
_BOOKKEEPING = frozenset(
    [
        "summary",
        "file-history-snapshot",
        "queue-operation",
        "ai-title",
        "custom-title",
        "last-prompt",
        "permission-mode",
    ]
)


class _Wrapped(Struct, gc=False):
    type: str = ""
    message: Message | None = None
    timestamp: str | None = None


class _Progress(Struct, gc=False, rename="camel"):
    type: str = ""
    agent_id: str = ""
    message: _Wrapped | str | None = None


class _Line(Struct, gc=False, rename="camel"):
    parent_uuid: str | None = None
    is_sidechain: bool | None = None
    session_id: str = ""
    type: str = ""
    message: Message | None = None
    uuid: str | None = None
    timestamp: str | None = None
    agent_id: str | None = None
    subtype: str | None = None
    is_meta: bool | None = None
    is_compact_summary: bool | None = None
    data: _Progress | None = None
    attachment: Raw = Raw()


class _Threads:
    """Finds the conversation that a line belongs to."""

    def __init__(self, file: TraceFile, recorder: Recorder) -> None:
        self.path = file.name
        self.stem = file.stem
        self._file = file
        self._recorder = recorder
        self._known: dict[tuple[str, str], Thread] = {}
        self._inline = 0

    def named(self, line: _Line, name: str) -> Thread:
        thread = self._known.get((line.session_id, name))
        if thread is None:
            session = self._recorder.session(line.session_id or self.stem)
            thread = self._recorder.thread(session, name, self._file, name != "main")
            thread.agent.lifetimes_known = True
            self._known[line.session_id, name] = thread
        return thread

    def main(self, line: _Line, seen: set[str | None]) -> Thread:
        thread = self.named(line, "main")
        if line.parent_uuid not in seen and not thread.agent.requests:
            thread.agent.continued = True
        return thread

    def side(self, line: _Line) -> Thread:
        """Early releases give subagents no id, so each is known by its chain of lines."""
        if line.agent_id:
            return self.named(line, f"agent-{line.agent_id}")
        if self.stem.startswith("agent-"):
            return self.named(line, self.stem)
        self._inline += 1
        return self.named(line, f"subagent-{self._inline}")


def read(file: TraceFile, recorder: Recorder) -> None:
    threads = _Threads(file, recorder)
    main: Thread | None = None
    session = ""
    # Their files are read first, and one that forks the conversation starts with a copy of it.
    in_subagents = set() if threads.stem.startswith("agent-") else set(recorder.by_id)
    chains: dict[str | None, Thread] = {}
    seen: set[str | None] = {None}  # lines ahead of the first message
    for number, line in file.records(_Line, _MESSAGES):
        kind = line.type
        if line.is_sidechain:
            thread = chains.get(line.parent_uuid) or threads.side(line)
            if line.uuid and not line.agent_id:
                chains[line.uuid] = thread
        elif main is not None and line.session_id == session:
            thread = main
        elif kind in _BOOKKEEPING:
            continue
        elif kind in _MESSAGES or kind == "system":
            thread = main = threads.main(line, seen)
            session = line.session_id
        else:
            if line.parent_uuid in seen:
                seen.add(line.uuid)
            thread = threads.named(line, "main")
        message = line.message
        if kind == "assistant" and message is not None:
            if thread is main and message.id in in_subagents:
                in_subagents.remove(message.id)
                recorder.copies.add(recorder.by_id.pop(message.id))
            add_reply(recorder, thread, message, number, parse_time(line.timestamp))
        elif kind == "user" and message is not None:
            typed = not (line.is_meta or line.is_compact_summary or line.is_sidechain)
            add_input(thread, message, parse_time(line.timestamp), typed)
        elif kind == "progress":
            if line.data and line.data.type == "agent_progress":
                _add_progress(recorder, threads, line, line.data, number)
        elif kind == "system":
            if line.subtype == "compact_boundary":
                thread.compact()
        elif kind == "attachment":
            thread.prompt(line.attachment, None)
        elif kind not in _BOOKKEEPING:
            recorder.notes.skipped_records += 1


def _add_progress(
    recorder: Recorder, threads: _Threads, line: _Line, progress: _Progress, number: int
) -> None:
    wrapped = progress.message
    if not isinstance(wrapped, _Wrapped) or wrapped.message is None:
        return
    thread = threads.named(line, f"agent-{progress.agent_id}")
    # The subagent's own file is read first. A copy of it can only add to the token counts.
    is_copy = thread.agent.path != threads.path
    time = None if is_copy else parse_time(wrapped.timestamp)
    if wrapped.type == "assistant":
        if is_copy:
            wrapped.message.content = None
        add_reply(recorder, thread, wrapped.message, number, time)
    elif not is_copy:
        add_input(thread, wrapped.message, time, typed=False)
