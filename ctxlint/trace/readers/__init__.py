"""The built-in formats, and how each is recognised. A reader is imported when it is needed."""

from collections.abc import Callable
from functools import partial
from importlib import import_module

from ctxlint.trace.file import Keys, TraceFile
from ctxlint.trace.recorder import Reader, Recorder


def _has(*names: str) -> Callable[[Keys], bool]:
    return lambda keys: all(name in keys for name in names)


def _starts(keys: Keys, name: str, start: bytes) -> bool:
    return name in keys and bytes(keys[name]).startswith(b'"' + start)


def _is_claude_code(keys: Keys) -> bool:
    if "sessionId" in keys and ("parentUuid" in keys or _starts(keys, "type", b"queue-operation")):
        return True
    is_reply = _starts(keys, "type", b'assistant"') and "message" in keys
    return (
        "leafUuid" in keys
        or ("snapshot" in keys and "messageId" in keys)
        or (is_reply and "session_id" not in keys)
    )


def _is_opencode(keys: Keys) -> bool:
    if "sessionID" in keys and "part" in keys:
        return True
    return "messages" in keys and "info" in keys and b'"ses' in bytes(keys["info"])


def _read(module: str, file: TraceFile, recorder: Recorder) -> None:
    import_module(f"{__name__}.{module}").read(file, recorder)


def _reader(name: str, recognises: Callable[[Keys], bool], *, hosted: bool = False) -> Reader:
    return Reader(name, recognises, partial(_read, name.replace("-", "_")), hosted)


READERS = (
    _reader("claude-code", _is_claude_code, hosted=True),
    _reader("claude-stream-json", _has("session_id", "type", "uuid"), hosted=True),
    _reader("codex", _has("timestamp", "type", "payload"), hosted=True),
    _reader("pi", lambda keys: _starts(keys, "type", b'session"') and "cwd" in keys),
    _reader("gemini-cli", _has("sessionId", "projectHash"), hosted=True),
    _reader("atif", lambda keys: _starts(keys, "schema_version", b"ATIF-")),
    _reader("mini-swe-agent", lambda keys: _starts(keys, "trajectory_format", b"mini-swe-agent")),
    _reader("opencode", _is_opencode, hosted=True),
    _reader("otel", lambda keys: "resourceSpans" in keys or "batches" in keys),
    _reader("vcr", lambda keys: "interactions" in keys or "http_interactions" in keys),
    _reader("har", lambda keys: "log" in keys and len(keys) == 1 and bool(keys["log"])),
    _reader("plain", lambda keys: "response" in keys and bool(keys["response"])),
)
