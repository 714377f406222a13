"""Patterns in the syntax of `.gitignore`, which the config's globs share."""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from re import error as RegexError
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class Globs:
    def __init__(self, lines: Iterable[str]) -> None:
        lines = tuple(lines)
        self._spec = _compile(lines) if lines else None

    def match(self, path: str) -> bool:
        return self.verdict(path) is True

    def verdict(self, path: str) -> bool | None:
        """Return True for a match, False for a negated one, and None when no pattern applies."""
        return self._spec.check_file(path).include if self._spec else None


@lru_cache(maxsize=1024)
def _compile(lines: tuple[str, ...]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    patterns: list[Any] = []
    for line in lines:
        with suppress(ValueError, RegexError):  # git lets a malformed pattern match nothing
            patterns += GitIgnoreSpec.from_lines([line]).patterns
    return GitIgnoreSpec(patterns)
