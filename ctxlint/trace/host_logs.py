"""Where agent hosts keep their logs of one project."""

import os
import re
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path

from msgspec import Struct

from ctxlint.trace.decoding import decode

_LONGEST_HEADER = 1 << 20


class _Place(Struct):
    cwd: str = ""


class _Header(Struct):
    payload: _Place


def logs_of(projects: list[Path]) -> list[str]:
    """Return the folders and files of sessions that were started in any of these folders."""
    folders = {str(project) for project in projects}
    found = [path for folder in folders for path in _by_name(folder) if path.is_dir()]
    return sorted({str(path) for path in (*found, *_gemini(folders), *_codex(folders))})


def _home(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / default).expanduser()


def _by_name(folder: str) -> Iterator[Path]:
    yield _home("CLAUDE_CONFIG_DIR", ".claude") / "projects" / re.sub(r"[^A-Za-z0-9]", "-", folder)
    dashed = re.sub(r"[/\\:]", "-", folder.lstrip("/\\"))
    yield _home("PI_CODING_AGENT_DIR", ".pi/agent") / "sessions" / f"--{dashed}--"


def _gemini(folders: set[str]) -> Iterator[Path]:
    """Older releases name a project's folder by a hash, and newer ones leave its path inside."""
    hashes = {sha256(os.fsencode(folder)).hexdigest() for folder in folders}
    for chats in (_home("GEMINI_CLI_HOME", "") / ".gemini" / "tmp").glob("*/chats"):
        root = _first_line(chats.with_name(".project_root")).strip()
        if chats.parent.name in hashes or os.fsdecode(root) in folders:
            yield chats


def _codex(folders: set[str]) -> Iterator[Path]:
    home = _home("CODEX_HOME", ".codex")
    for name in "sessions", "archived_sessions":
        for path in (home / name).rglob("rollout-*.jsonl"):
            try:
                header: _Header = decode(_first_line(path), _Header)
            except ValueError:
                continue
            if header.payload.cwd in folders:
                yield path


def _first_line(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            return stream.readline(_LONGEST_HEADER)
    except OSError:
        return b""
