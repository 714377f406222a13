"""Lookups among the paths of a project."""

from collections.abc import Iterator
from posixpath import dirname

from ctxlint.project.project import Project, memo


@memo
def paths_by_name(project: Project, without_extension: bool = False) -> dict[str, list[str]]:
    by_name: dict[str, list[str]] = {}
    for path in project.paths():
        name = path.rpartition("/")[2]
        by_name.setdefault(name.rpartition(".")[0] if without_extension else name, []).append(path)
    return by_name


def folders_above(path: str) -> Iterator[str]:
    """Yield the folders that a relative path may start from, nearest first. The root is ""."""
    folder = path
    while folder not in ("", "/"):
        folder = dirname(folder)
        yield folder
