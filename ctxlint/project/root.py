"""Finds the project that some paths belong to."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ctxlint.errors import UsageError, did_you_mean
from ctxlint.patterns import lazy_pattern

CONFIG_FILES = ("ctxlint.toml", ".ctxlint.toml", "pyproject.toml")
_MANIFESTS = ("pyproject.toml", "package.json", "setup.py", ".git")
_TABLE = lazy_pattern(rb"""(?m)^\W*(tool\W+)?ctxlint["' ]*(\.|\]\s*(#|$)|=\s*\{)""")

StrPath = str | os.PathLike[str]


def absolute(path: StrPath) -> Path:
    """Resolve links to folders. A link to a file keeps its name, which says what the file is."""
    given = Path(os.path.abspath(path))
    if os.path.isdir(given):
        return Path(os.path.realpath(given))
    return Path(os.path.realpath(given.parent), given.name)


def require_paths(paths: Iterable[StrPath]) -> None:
    for path in paths:
        if not os.path.lexists(path):
            folder, name = os.path.split(os.path.normpath(path))
            readable = os.path.isdir(folder or ".") and os.access(folder or ".", os.R_OK)
            siblings = os.listdir(folder or ".") if readable else []
            raise UsageError(f"{path}: no such file or folder{did_you_mean(name, siblings)}")


def find_root(paths: Sequence[Path]) -> tuple[Path, Path | None]:
    """Return the root folder of the project that holds absolute paths, and its config file.

    The root is the nearest folder with a config, and the search stops at a repository's top.
    Without one it is the package or repository in which the user stands, if that holds the paths.
    """
    start = Path(
        os.path.commonpath([path if os.path.isdir(path) else path.parent for path in paths])
    )
    folders = list(_upwards(start))
    for folder in folders:
        for name in CONFIG_FILES:
            if _is_config(folder / name):
                return folder, folder / name
    packages = [f for f in folders if any(os.path.exists(f / name) for name in _MANIFESTS)]
    here = Path.cwd()
    around_here = [folder for folder in packages if here.is_relative_to(folder)]
    if packages:
        return (around_here or packages)[0], None
    names_files = not all(os.path.isdir(path) for path in paths)
    return (here if names_files and here in folders and here != here.parent else start), None


def _upwards(start: Path) -> Iterator[Path]:
    home = Path(os.path.expanduser("~"))
    for folder in start, *start.parents:
        if folder == home != start:
            return  # dotfiles kept in git do not make the home folder one project
        yield folder
        if os.path.exists(folder / ".git"):
            return


def _is_config(path: Path) -> bool:
    if not os.path.isfile(path):
        return False
    if path.name != "pyproject.toml":
        return True
    try:
        data = path.read_bytes()
    except OSError:
        return False
    if not _TABLE.search(data):
        return False
    import tomllib

    try:
        return "ctxlint" in tomllib.loads(data.decode("utf-8-sig")).get("tool", ())
    except ValueError:
        return True  # loading it names the error
