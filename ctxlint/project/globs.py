"""Patterns in the syntax of `.gitignore`, which the config's globs share."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from ctxlint.patterns import lazy_pattern

if TYPE_CHECKING:
    from pathspec import PathSpec

_SPECIAL = lazy_pattern(r"[\[\\].*|[*?/!\s]")


class Globs:
    def __init__(self, lines: Iterable[str]) -> None:
        # An ignore file has hundreds of patterns, and most paths hold the plain text of none.
        self._lines = [
            (max(_SPECIAL.split(line), key=len), line)
            for line in lines
            if line.strip() and not line.startswith("#")
        ]

    @classmethod
    def configured(cls, globs: Iterable[str]) -> "Globs":
        """Take globs as people write them in a config, where `./docs` means `/docs`."""
        return cls(glob[1:] if glob.startswith("./") else glob for glob in globs)

    def match(self, path: str) -> bool:
        return bool(self._lines) and self.verdict(path) is True

    def verdict(self, path: str) -> bool | None:
        """Return True for a match, False for a negated one, and None when no pattern applies."""
        candidates = [line for text, line in self._lines if text in path]
        if not candidates:
            return None
        return _compile(tuple(candidates), path.endswith("/")).check_file(path).include


@lru_cache(maxsize=1024)
def _compile(lines: tuple[str, ...], for_folder: bool) -> "PathSpec[Any]":
    from pathspec import GitIgnoreSpec, PathSpec

    patterns: list[Any] = []
    for line in lines:
        with suppress(ValueError, re.error):  # git lets a malformed pattern match nothing
            patterns += GitIgnoreSpec.from_lines([line]).patterns
    # GitIgnoreSpec ranks a pattern for files above one for folders, which is right only for a file.
    return PathSpec(patterns) if for_folder else GitIgnoreSpec(patterns)
