"""The tree that every data format is read into."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from ctxlint.findings import Span
from ctxlint.project.excerpt import Excerpt
from ctxlint.project.source import SourceFile

MAX_NESTING = 100

Scalar = str | int | float | bool | None


class DataError(Exception):
    def __init__(self, message: str, offset: int, *, past_limit: bool = False) -> None:
        super().__init__(message)
        self.offset = offset
        self.past_limit = past_limit


class Value(Struct, eq=False):
    """A mapping, a list or a scalar, with the key that it stands under. Offsets count bytes."""

    file: SourceFile
    shape: Literal["mapping", "list", "scalar"]
    start: int
    end: int
    scalar: Scalar = None
    children: "list[Value]" = []  # a YAML alias shares them with its anchor
    parent: "Value | None" = None
    key: str = ""  # empty for a document and for an item of a list
    key_start: int = 0
    key_end: int = 0
    depth: int = 0

    def __repr__(self) -> str:
        return f"Value({self.file.path}: {'.'.join(self.path)})"

    @property
    def path(self) -> tuple[str, ...]:
        """The keys from the document down to this value. Lists add none."""
        above = self.parent.path if self.parent else ()
        return (*above, self.key) if self.key else above

    @property
    def span(self) -> Span:
        return self.file.span(self.start, self.end)

    @property
    def key_span(self) -> Span:
        return self.file.span(self.key_start, self.key_end) if self.key else self.span

    @property
    def text(self) -> str:
        """The string, or nothing for any other value."""
        return self.scalar if isinstance(self.scalar, str) else ""

    @property
    def number(self) -> float | None:
        """The number, also if it is written as a string."""
        if self.scalar is None or isinstance(self.scalar, bool):
            return None
        try:
            number = float(self.scalar)
        except (ValueError, OverflowError):
            return None
        return number if abs(number) < float("inf") else None

    def excerpt(self) -> Excerpt:
        """Return the string with the way back to its place in the file."""
        return Excerpt.decoded(self.file, self.start, self.end, self.text)

    def get(self, *keys: str) -> "Value | None":
        """Follow keys down through mappings. Of two equal keys the last counts."""
        found: Value | None = self
        for key in keys:
            children = found.children if found else []
            found = next((child for child in reversed(children) if child.key == key), None)
        return found

    def text_at(self, *keys: str) -> str:
        found = self.get(*keys)
        return found.text if found else ""

    def walk(self) -> Iterator["Value"]:
        """Yield this value and those written inside it. An alias is not entered."""
        pending = [self]
        while pending:
            value = pending.pop()
            yield value
            pending += [child for child in reversed(value.children) if child.parent is value]

    def add(self, child: "Value", key: str = "", key_range: tuple[int, int] = (0, 0)) -> "Value":
        """Attach a child, before its own children are read, and return it."""
        if self.depth >= MAX_NESTING:
            message = f"values are nested more than {MAX_NESTING} deep"
            raise DataError(message, child.start, past_limit=True)
        child.parent, child.key, child.depth = self, key, self.depth + 1
        child.key_start, child.key_end = key_range
        self.children.append(child)
        return child
