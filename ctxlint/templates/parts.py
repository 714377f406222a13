"""A template as the text and slots that it prints."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec import Struct

from ctxlint.findings import Span
from ctxlint.project.excerpt import Excerpt

MAX_PARTS = 100_000  # made on the way, with every include and macro expanded
MAX_NESTING = 100
ITEM = "*"  # in a slot's path: any item of a list or mapping

Constant = str | int | float | bool | None

_JINJA_TRUNCATE_DEFAULT = 255
_MEASURES = frozenset({"length", "count", "len", "wordcount"})


class Step(Struct, frozen=True):
    """A filter, helper or method on the way from a variable to the output.

    A slice is `slice` with its two bounds, a format specification is `format`, and a call of the
    variable itself is `call`. An argument that is not a constant is `...`.
    """

    name: str
    arguments: tuple[Constant, ...] = ()


class Kept(Struct, frozen=True):
    """The most characters or items that are printed from each end of a value."""

    head: int = 0
    tail: int = 0


class Text(Struct, frozen=True):
    source: Excerpt
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def excerpt(self) -> Excerpt:
        return self.source.slice(self.start, self.end)


class Slot(Struct, frozen=True):
    """A value of the caller's that is printed. `set`, loop and macro names are resolved."""

    source: Excerpt
    start: int
    end: int
    variable: str  # a positional field of `str.format` has its number
    path: tuple[str, ...] = ()  # the attributes and keys below the variable
    steps: tuple[Step, ...] = ()
    conditional: bool = False
    shorter_than: int | None = None  # it is printed only if a test of its length passes
    included_at: tuple[Span, ...] = ()  # outermost first

    @property
    def span(self) -> Span:
        return self.source.span(self.start, self.end)

    @property
    def kept(self) -> Kept | None:
        """What is left of the value, or None if nothing bounds it."""
        for step in self.steps:
            match step.name, step.arguments:
                case name, _ if name in _MEASURES:
                    return Kept()
                case "slice", (None | 0, int(stop)) if stop >= 0:
                    return Kept(head=stop)
                case "slice", (int(start), int(stop)) if 0 <= start <= stop:
                    return Kept(head=stop - start)
                case "slice", (int(start), _) if start < 0:
                    return Kept(tail=-start)
                case "truncate", (int(length), *_):
                    return Kept(head=length)
                case "truncate", ():
                    return Kept(head=_JINJA_TRUNCATE_DEFAULT)
        return None if self.shorter_than is None else Kept(head=self.shorter_than)


Part = Text | Slot


class Template(Struct, frozen=True):
    """The parts of all branches, in the order of the output. A loop's body stands once."""

    parts: tuple[Part, ...]

    @property
    def slots(self) -> list[Slot]:
        return [part for part in self.parts if isinstance(part, Slot)]

    @property
    def variables(self) -> frozenset[str]:
        return frozenset(slot.variable for slot in self.slots)

    def printing(self, variable: str, *path: str) -> list[Slot]:
        """Return the slots that print a value, a piece of it, or something that holds it."""
        return [
            slot
            for slot in self.slots
            if slot.variable == variable
            and all(
                ITEM in pair or pair[0] == pair[1] for pair in zip(slot.path, path, strict=False)
            )
        ]

    def kept(self, variable: str, *path: str) -> Kept | None:
        """Return how much of a value can be printed, or None if some slot has no stated bound."""
        head = tail = 0
        for slot in self.printing(variable, *path):
            if slot.kept is None:
                return None
            head, tail = max(head, slot.kept.head), max(tail, slot.kept.tail)
        return Kept(head, tail)

    def around(self, slot: Slot) -> tuple[str, str]:
        """Return the literal text just before and just after a slot."""
        at = self.parts.index(slot)
        before, after = self.parts[max(at - 1, 0)], self.parts[min(at + 1, len(self.parts) - 1)]
        return (
            before.text if isinstance(before, Text) else "",
            after.text if isinstance(after, Text) else "",
        )


class TemplateError(Exception):
    """A template cannot be read."""


class Budget:
    """Bounds the work of one expansion, since includes and macros can multiply it."""

    def __init__(self) -> None:
        self._parts = 0
        self._depth = 0

    def spend(self, parts: int) -> None:
        self._parts += parts
        if self._parts > MAX_PARTS:
            raise TemplateError(f"the template expands to more than {MAX_PARTS:,} parts")

    @contextmanager
    def deeper(self) -> Iterator[None]:
        self.spend(1)
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise TemplateError(f"the template is nested more than {MAX_NESTING} deep")
        yield
        self._depth -= 1
