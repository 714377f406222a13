"""What the editor has open, and how it names files."""

from pathlib import Path

from pygls.uris import to_fs_path
from pygls.workspace import Workspace

from ctxlint.api.checking import absolute

from .projects import Snapshot


def path_of(uri: str) -> Path | None:
    """Return the path that ctxlint knows a URI by, or None if it is not a file's."""
    path = to_fs_path(uri)
    return absolute(path) if path else None


class Documents:
    """A copy of the editor's state, which another thread can read while the user types on."""

    def __init__(self, editor: Workspace) -> None:
        self.codec = editor.position_codec
        self.versions: dict[str, int | None] = {}
        self._texts: dict[Path, str] = {}
        self._uris: dict[Path, str] = {}
        for document in editor.text_documents.values():
            if path := path_of(document.uri):
                self.versions[document.uri] = document.version
                self._texts[path], self._uris[path] = document.source, document.uri
        uris = [folder.uri for folder in editor.folders.values()] or [editor.root_uri or ""]
        spelt = filter(None, map(to_fs_path, uris))
        self._folders = {absolute(folder): Path(folder) for folder in spelt}

    def snapshot(self, disk_changed: bool) -> Snapshot:
        return Snapshot(list(self._folders), self._texts, disk_changed)

    def text(self, path: Path) -> str:
        """Return the text of a file if it is open."""
        return self._texts.get(path, "")

    def uri(self, path: Path) -> str:
        """Name a file as the editor does, even if it reaches the folder through a link."""
        if path in self._uris:
            return self._uris[path]
        for real, spelt in self._folders.items():
            if path.is_relative_to(real):
                return (spelt / path.relative_to(real)).as_uri()
        return path.as_uri()
