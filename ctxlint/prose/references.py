"""Paths, links and `@` imports in a prompt, and the files of the project that they mean."""

import posixpath
from collections.abc import Iterator
from fnmatch import fnmatchcase

from msgspec import Struct

from ctxlint.patterns import lazy_pattern
from ctxlint.project.paths import folders_above
from ctxlint.project.project import Project
from ctxlint.project.source import SourceFile

# A run of path characters with a suffix, or one that ends in `/` or `*`.
_PATH = lazy_pattern(
    r"(?<![\w./~$@{}*-])(?:\*\*)?(?P<at>@)?(?P<path>(?![*])[\w.~$/{}*:-]{0,300}?"
    r"(?:[\w}*]\.[A-Za-z][A-Za-z0-9]{0,9}|[\w}]/\*{0,2}))(?![\w/{-]|\.\w|\*[/.]|://)"
)
_LONGEST_LINE = 2000


class Reference(Struct, frozen=True):
    path: str  # as written
    start: int
    end: int
    is_import: bool
    project: Project
    resolved: str | None  # the path of the file that it means

    @property
    def target(self) -> SourceFile | None:
        return self.project.get(self.resolved) if self.resolved else None


def find_references(file: SourceFile, text: str, offset: int = 0) -> Iterator[Reference]:
    """Yield the paths in `text`, which stands at `offset` in a prompt of `file`."""
    return references_from(file.project, file.path, text, offset)


def references_from(project: Project, home: str, text: str, offset: int = 0) -> Iterator[Reference]:
    """Yield the paths in a text of the file at `home`, without relying on any file's content."""
    for match in _PATH.finditer(text):
        path = match["path"]
        if "://" not in path:
            is_import = bool(match["at"]) and not _is_in_code(text, match.start())
            start = match.start("at" if match["at"] else "path")
            meant = _resolve(project, home, path)
            yield Reference(path, offset + start, offset + match.end(), is_import, project, meant)


def _is_in_code(text: str, at: int) -> bool:
    return text[max(0, at - _LONGEST_LINE) : at].rpartition("\n")[2].count("`") % 2 == 1


def _shared_length(first: list[str], second: list[str]) -> int:
    return len(posixpath.commonprefix([first, second]))


def _resolve(project: Project, home: str, written: str) -> str | None:
    """Return the path of the file that a written path means.

    A prompt names a file by where it is installed, which is not where it ships. So if the path
    leads nowhere, the file whose path has the longest equal ending is taken.
    """
    parts = written.rpartition(":")[2].split("/") if "/" not in written else written.split("/")
    named = project.paths_named(parts[-1]) if parts[-1] else ()
    if not named:
        return None
    # After a variable such as `{baseDir}`, the rest is relative to some folder of the package.
    rest = "/".join(parts[1:] if parts[0][:1] in ("$", "{") else parts)
    for base in folders_above(home):
        path = posixpath.normpath(posixpath.join(base, rest))
        if project.has(path):
            return path
    candidates = [path for path in named if path.rpartition("/")[2] == parts[-1]]
    if not candidates:
        return None
    own = home.split("/")
    shared, _, best = max(
        (_shared_length(parts[::-1], steps[::-1]), _shared_length(own, steps), "/".join(steps))
        for steps in (path.split("/") for path in candidates)
    )
    is_below = len(parts) == 1 and best.startswith(posixpath.dirname(home) + "/")
    return best if shared >= 2 or is_below else None


def files_under(file: SourceFile, written: str) -> list[SourceFile]:
    """Return the files that a folder or a glob means."""
    if not written.endswith("/") and "*" not in written:
        return []
    glob = written.replace("**/", "") + ("*" if written.endswith("/") else "")
    for base in folders_above(file.path):
        pattern = posixpath.normpath(posixpath.join(base, glob))
        if paths := [path for path in file.project.paths() if fnmatchcase(path, pattern)]:
            return [found for path in paths if (found := file.project.get(path))]
    return []
