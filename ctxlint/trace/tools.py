"""What a tool call does, from its name and arguments."""

import os
from functools import cache
from typing import Any

import msgspec
from msgspec import Raw, Struct

from ctxlint.patterns import lazy_pattern
from ctxlint.scanning import digest
from ctxlint.trace.model import ToolCall, ToolKind

Text = bytes | Raw

_LONGEST_COMMAND = 1_000
_SHELL_SYNTAX = lazy_pattern(r"[|;&<>$`*?\n\\]")
_PATCHED_FILE = lazy_pattern(rb"\*\*\* (?:Add|Update) File: ([^\n\\]+)")
_RANGE_READERS = ("head ", "tail ", "sed -n ")
_FILE_READERS = ("cat ", "nl ", *_RANGE_READERS)


class _Arguments(Struct, gc=False):
    """The spellings of the arguments that matter. Any tool may give these names any type."""

    command: Any = None
    cmd: Any = None
    keystrokes: Any = None
    file_path: Any = None
    path: Any = None
    filePath: Any = None
    absolute_path: Any = None
    filename: Any = None
    timeout: Any = None
    offset: Any = None
    limit: Any = None
    view_range: Any = None
    start_line: Any = None
    chars: Any = None


_decode_arguments = msgspec.json.Decoder(_Arguments).decode
_NO_ARGUMENTS = _Arguments()


@cache
def _known() -> dict[str, dict[str, list[str]]]:
    with open(os.path.join(os.path.dirname(__file__), "tools.json"), "rb") as stream:
        return dict(msgspec.json.decode(stream.read()))


def listed(table: str, key: str) -> list[str]:
    return _known()[table][key]


def _listed_under(table: str, name: str) -> Any:
    return next((key for key, names in _known()[table].items() if name in names), None)


@cache
def _kind(name: str) -> ToolKind:
    # An MCP server's tools are named `mcp__server__tool`.
    plain = name.rpartition("__")[2].lower().replace("_", "").replace("-", "")
    return _listed_under("tools", plain) or "other"


def tool_call(name: str, arguments: Text, time: float | None) -> ToolCall:
    """Describe a call whose arguments are JSON, or free text."""
    try:
        given = _decode_arguments(arguments)
    except (ValueError, RecursionError):
        given = _NO_ARGUMENTS
    kind = _kind(name)
    command = given.command or given.cmd or given.keystrokes or ""
    path = given.file_path or given.path or given.filePath or given.absolute_path or given.filename
    if type(path) is not str:
        patched = _PATCHED_FILE.search(arguments, 0, 1_000) if kind == "edit" else None
        path = patched[1].decode(errors="replace") if patched else ""
    partial = bool(given.limit or given.offset or given.view_range or given.start_line)
    if not command:
        command = ""
        if given.chars:  # input for a running command, where none is a plain wait
            kind = "shell"
    elif kind == "edit":  # an editor's `command` is an action
        kind = "read" if command == "view" else "write" if command == "create" else kind
        command = ""
    else:
        command = _command_text(command)
        if kind == "other":
            kind = "shell"
        if kind == "shell" and (file := _file_printed_by(command)):
            kind, path, partial = "read", file, not command.rpartition("&& ")[2].startswith("cat ")
    timeout = given.timeout
    if timeout is not None and type(timeout) not in (int, float):
        timeout = None
    signature = digest(command or bytes(arguments))
    return ToolCall(
        name,
        kind,
        command[:_LONGEST_COMMAND],
        path,
        signature,
        len(arguments),
        time,
        timeout,
        partial,
    )


def _command_text(command: object) -> str:
    if isinstance(command, list):
        words = [word for word in command if isinstance(word, str)]
        return words[2] if len(words) == 3 and words[1] in ("-c", "-lc") else " ".join(words)
    return command.strip() if isinstance(command, str) else ""


def _file_printed_by(command: str) -> str:
    """Return the file that a command does nothing but print, where plain words show that."""
    if command.startswith("cd "):
        command = command.partition(" && ")[2]
    if not command.startswith(_FILE_READERS) or _SHELL_SYNTAX.search(command):
        return ""
    path = command.rpartition(" ")[2]
    is_output = path.endswith((".log", ".out", ".output"))
    return "" if is_output or path.startswith("-") or path.count("'") == 1 else path.strip("'\"")


@cache
def _extension_class(extension: str) -> str:
    return _listed_under("extensions", extension) or "source reads"


def read_source(path: str) -> str:
    """Return the source of carry that a read of `path` counts under."""
    path = path.lower()
    source = _extension_class(path.rpartition(".")[2])
    if "template" in path and _TEMPLATE_NAME.search(path):
        return "template reads"
    return source


# `templates/plan.md` and `plan-template.md`, but not a program's `template_loader.py`.
_TEMPLATE_NAME = lazy_pattern(
    r"(?:^|[/\\])templates?[/\\](?:[^/\\]+[/\\])?[^/\\]+$|[-_./\\]templates?\.\w+$|^template\.\w+$"
)
