"""Running ctxlint from a program."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ctxlint.config import Config
from ctxlint.engine.configuration import parse_config
from ctxlint.engine.memory import MemoryWorkspace
from ctxlint.engine.workspace import Workspace
from ctxlint.findings import Problem
from ctxlint.project.root import StrPath, absolute, find_root, require_paths
from ctxlint.registry import installed
from ctxlint.results import Report
from ctxlint.rule import Page

__all__ = [
    "Config",
    "Page",
    "Problem",
    "Report",
    "Workspace",
    "absolute",
    "check_paths",
    "check_text",
    "find_root",
]


def check_paths(*paths: StrPath, cache: bool = False) -> Report:
    """Check files or folders, by default the working folder, under their project's config."""
    require_paths(paths)
    return Workspace.around(*paths, cache=cache).check(paths or ["."])


def check_text(text: str, path: str, config: Mapping[str, Any] | None = None) -> Report:
    """Check one text on its own. `path` says what it is, and `config` has the config's keys."""
    return MemoryWorkspace(
        {path: text}, parse_config(config or {}, Path.cwd(), installed())
    ).check()
