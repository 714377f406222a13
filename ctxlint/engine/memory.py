"""A workspace that never touches the disk."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from ctxlint.config import Config
from ctxlint.engine.workspace import Workspace
from ctxlint.findings import Problem
from ctxlint.project.kinds import kind_of
from ctxlint.project.reading import Unreadable, normalize
from ctxlint.project.source import Kind, SourceFile
from ctxlint.registry import Registry


class MemoryWorkspace(Workspace):
    """Every text is checked, whatever its path. One of no known kind counts as Markdown."""

    def __init__(
        self, texts: Mapping[str, str], config: Config, registry: Registry | None = None
    ) -> None:
        super().__init__(Path.cwd(), config, registry)
        self.buffers = {path: text.encode(errors="replace") for path, text in texts.items()}

    def discover(self, named: Iterable[str]) -> tuple[Collection[SourceFile], set[Problem]]:
        files, problems = [], set()
        for path, raw in self.buffers.items():
            try:
                # The text is decoded already, so an encoding that it declares does not apply.
                data = normalize(raw, Kind.OTHER)
                files.append(SourceFile(path, kind_of(path) or Kind.MARKDOWN, data))
            except Unreadable as error:
                problems.add(Problem(path, f"skipped: {error}"))
        return files, problems
