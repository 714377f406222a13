"""The projects that an editor's open files belong to, each with its latest report."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from ctxlint.api import UsageError
from ctxlint.api.checking import Config, Report, Workspace, find_root


class Project:
    """A workspace that follows the editor's buffers and the config on disk."""

    def __init__(self, top: Path) -> None:
        self.top = top  # the root folder, or a file that belongs to no project
        self.workspace: Workspace | None = None
        self.report: Report | None = None
        self.errors: list[str] = []
        self._config_errors: list[str] = []
        self._settings: object = None
        self._buffers: dict[Path, str] | None = None  # as they were last checked

    def reload(self) -> None:
        """Read the config again. While it is invalid, the last valid one stays in force."""
        self._buffers = None
        try:
            fresh = self._open()
            models = [Path(model).read_bytes() for model in fresh.config.libraries]
        except (UsageError, OSError) as error:
            self._config_errors = [str(error)]
            return
        self._config_errors = []
        # A new workspace has to analyse everything again.
        if self._settings != (settings := (fresh.root, fresh.config, models)):
            self.workspace, self._settings = fresh, settings

    def check(self, open_files: Mapping[Path, str]) -> None:
        buffers = {path: text for path, text in open_files.items() if path.is_relative_to(self.top)}
        if buffers == self._buffers:
            return
        # The disk is read after a reload, and not for each keystroke.
        reread = self._buffers is None or buffers.keys() != self._buffers.keys()
        self._buffers, self.report, self.errors = buffers, None, [*self._config_errors]
        if self.workspace is None:
            return
        self.workspace.buffers.clear()
        for path, text in buffers.items():
            self.workspace.set_buffer(path, text)
        try:
            self.report = self.workspace.check([self.top], reread=reread)
            self.errors += self.report.failures
        except UsageError as error:
            self.errors.append(str(error))

    def _open(self) -> Workspace:
        if self.top.is_dir():
            return Workspace.around(self.top)
        # The folder of a lone file may be anything, even the home folder, so none of it is read.
        return Workspace(self.top.parent, Config(exclude=("*",)))


class Snapshot(Struct, frozen=True):
    """What the editor has open at one moment. Paths have their folders' links resolved."""

    folders: Sequence[Path]
    files: Mapping[Path, str]
    disk_changed: bool


class Projects:
    """Not safe to use from two threads at once."""

    def __init__(self) -> None:
        self._projects: dict[Path, Project] = {}
        self._tops: dict[Path, Path] = {}  # of each file that was opened

    def update(self, now: Snapshot) -> list[Project]:
        """Check what has changed, and return every project."""
        # A folder's findings stay in view after its files are closed.
        kept = (path for path in self._tops if _innermost(now.folders, path))
        known = {} if now.disk_changed else self._tops
        self._tops = {
            path: known.get(path) or _top_of(path, now.folders) for path in (*kept, *now.files)
        }
        before = self._projects
        self._projects = {top: before.get(top) or Project(top) for top in self._tops.values()}
        for top, project in self._projects.items():
            if now.disk_changed or top not in before:
                project.reload()
            project.check(now.files)
        return list(self._projects.values())

    def owner(self, path: Path) -> Project | None:
        """Return the project whose findings a file shows. Of nested ones, it is the innermost."""
        top = _innermost(list(self._projects), path)
        return self._projects[top] if top else None


def _top_of(path: Path, folders: Sequence[Path]) -> Path:
    root, config_file = find_root([path])
    if config_file:
        return root
    folder = _innermost(folders, path)
    return find_root([folder])[0] if folder else path


def _innermost(tops: Sequence[Path], path: Path) -> Path | None:
    around = (top for top in tops if path.is_relative_to(top))
    return max(around, key=lambda top: len(top.parts), default=None)
