"""The steps of a flow, and the paths that say which part of a value each one follows."""

from __future__ import annotations

from collections import deque
from collections.abc import Hashable, Iterator

from msgspec import Struct

from ctxlint.code import ir
from ctxlint.code.ir import ANY, Node, Path
from ctxlint.code.scopes import Scope


class Frame(Struct, eq=False):
    """A call that the flow has gone into, which tells what the parameters hold."""

    call: ir.Call
    function: Scope
    outer: Frame | None
    context: tuple[ir.Call, ir.Call | None]  # two calls tell one entry from another


class Step(Struct, eq=False):
    """The part `path` of the value of `node` flows into the step before, and so into the root."""

    node: Node
    path: Path = ()
    frame: Frame | None = None
    mark: Hashable = None  # what the question has learnt on the way; later steps inherit it
    previous: Step | None = None
    climbs: int = 0  # how often it went out to the callers of a function
    hops: int = 0  # how often it went into a function, out to its callers or through a field

    def route(self) -> Iterator[Step]:
        """Yield the steps from here to the root: the direction in which the value travels."""
        step: Step | None = self
        while step is not None:
            yield step
            step = step.previous

    @property
    def root(self) -> Step:
        return deque(self.route(), maxlen=1)[0]


def is_positional(step: str) -> bool:
    return step == ANY or step.lstrip("-").isdigit()


def within(path: Path, place: Path) -> Path | None:
    """Return the part of a value stored at `place` that a read of `path` sees."""
    if not place or not path:
        return path
    for asked, stored in zip(path, place, strict=False):
        if asked != stored and ANY not in (asked, stored):
            return None
    return path[len(place) :]


def in_element(path: Path) -> Path:
    """Return the path within an element, given the path within its sequence."""
    return path[1:] if path and is_positional(path[0]) else path
