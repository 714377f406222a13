"""The built-in formats, and how each is recognised. A reader is imported when it is needed."""

import re
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module

from ctxlint.trace.decoding import Keys
from ctxlint.trace.file import TraceFile
from ctxlint.trace.recorder import Reader, Recorder


def _has(*names: str) -> Callable[[Keys], bool]:
    return lambda keys: all(name in keys for name in names)


def _starts(keys: Keys, name: str, start: bytes) -> bool:
    return name in keys and bytes(keys[name]).startswith(b'"' + start)


def _holds(keys: Keys, name: str, word: bytes) -> bool:
    return name in keys and re.search(word, memoryview(keys[name])) is not None


def _is_stream_json(keys: Keys) -> bool:
    return "session_id" in keys and "type" in keys and ("subtype" in keys or "message" in keys)


def _is_plain(keys: Keys) -> bool:
    return _holds(keys, "response", b"usage") or (
        "response" in keys and _holds(keys, "request", b"{")
    )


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
    return "messages" in keys and _holds(keys, "info", b'"ses')


_imported = cache(import_module)


def _read(module: str, file: TraceFile, recorder: Recorder) -> None:
    _imported(f"{__name__}.{module}").read(file, recorder)


def _reader(name: str, recognises: Callable[[Keys], bool], *, hosted: bool = False) -> Reader:
    return Reader(name, recognises, partial(_read, name.replace("-", "_")), hosted)


READERS = (
    _reader("claude-code", _is_claude_code, hosted=True),
    _reader("claude-stream-json", _is_stream_json, hosted=True),
    _reader("codex", _has("timestamp", "type", "payload"), hosted=True),
    _reader("pi", lambda keys: _starts(keys, "type", b'session"') and "cwd" in keys),
    _reader("gemini-cli", _has("sessionId", "projectHash"), hosted=True),
    _reader("atif", lambda keys: _starts(keys, "schema_version", b"ATIF-")),
    _reader("mini-swe-agent", lambda keys: _starts(keys, "trajectory_format", b"mini-swe-agent")),
    _reader("opencode", _is_opencode, hosted=True),
    _reader("otel", lambda keys: "resourceSpans" in keys or _holds(keys, "batches", b"spans")),
    _reader("vcr", lambda keys: "interactions" in keys or "http_interactions" in keys),
    _reader("har", lambda keys: _holds(keys, "log", b'"entries"')),
    _reader("plain", _is_plain),
)
