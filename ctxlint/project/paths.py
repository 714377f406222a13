"""Where a relative path may start from."""

from collections.abc import Iterator
from posixpath import dirname


def folders_above(path: str) -> Iterator[str]:
    """Yield the folders that a relative path may start from, nearest first. The root is ""."""
    folder = path
    while folder not in ("", "/"):
        folder = dirname(folder)
        yield folder
