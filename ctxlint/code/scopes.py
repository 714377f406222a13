"""Modules, classes and functions, each parsed and lowered only when its facts are asked for."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from operator import attrgetter
from typing import TYPE_CHECKING

from ctxlint.code.ir import Binding, Definition, Exit, Facts, Node, Param
from ctxlint.patterns import lazy_pattern

if TYPE_CHECKING:
    from ctxlint.project.source import SourceFile

_start_of = attrgetter("start")
# What follows a name where it is used and cannot be being declared.
_USE = lazy_pattern(rb"[.\[(]")
_DECLARING = (b"def ", b"function ", b"class ")


class ScopeKind(Enum):
    MODULE = auto()
    CLASS = auto()
    FUNCTION = auto()


_CLASS, _FUNCTION = ScopeKind.CLASS, ScopeKind.FUNCTION  # quicker to reach than as members


class Part:
    """A run of a scope's statements. A function has one; a module or class may have many."""

    __slots__ = ("_facts", "declares", "end", "file", "problem", "start")

    def __init__(
        self,
        file: SourceFile,
        start: int,
        end: int,
        lower: Callable[[Part], Facts],
        declares: str = "",
    ) -> None:
        self.file = file
        self.start = start
        self.end = end
        self.declares = declares  # the one name that it binds, where the outline could tell
        self.problem = ""
        self._facts: Facts | Callable[[Part], Facts] = lower

    @property
    def facts(self) -> Facts:
        if callable(self._facts):
            self._facts = self._facts(self)  # which lets go of the syntax tree
        if self.problem:
            self.file.project.report_problem(self.file.path, self.problem)
        return self._facts


class Scope:
    __slots__ = (
        "_bindings",
        "_declared",
        "annotation",
        "bases",
        "decorators",
        "definition",
        "depth",
        "end",
        "file",
        "is_getter",
        "kind",
        "name",
        "owner",
        "parent",
        "parts",
        "project",
        "start",
    )

    def __init__(
        self,
        kind: ScopeKind,
        name: str,
        file: SourceFile,
        parent: Scope | None,
        start: int,
        end: int,
    ) -> None:
        self.kind = kind
        self.name = name  # a function value takes the name of the variable or field that holds it
        self.file = file
        self.project = file.project
        self.parent = parent
        self.depth: int = parent.depth + 1 if parent else 0
        # The class that `self` belongs to here.
        self.owner: Scope | None = self if kind is _CLASS else parent and parent.owner
        self.start = start
        self.end = end
        self.parts: list[Part] = []
        self.definition: Definition | None = None
        self.decorators: Sequence[Node] = ()
        self.bases: Sequence[Node] = ()
        self.annotation = ""  # of what a function returns
        self.is_getter = False
        self._bindings: dict[str, list[Binding]] = {}
        self._declared: dict[str, list[Part]] = {}

    def __repr__(self) -> str:
        return f"Scope({self.file.path}:{self.file.position(self.start)[0]} {self.name})"

    @property
    def facts(self) -> Facts:
        """The facts of a function. For a module or class, use `facts_at` or `bindings`."""
        return self.parts[0].facts

    @property
    def params(self) -> list[Param]:
        return self.facts.params

    @property
    def results(self) -> list[Exit]:
        """The `return` and `yield` statements that have a value."""
        return [exit for exit in self.facts.exits if exit.value and exit.keyword != "raise"]

    @property
    def named(self) -> Scope:
        """This function or, if it is an anonymous callback, the function that it is written in."""
        scope = self
        while not scope.name and scope.parent and scope.parent.kind is _FUNCTION:
            scope = scope.parent
        return scope

    def outwards(self) -> Iterator[Scope]:
        scope: Scope | None = self
        while scope is not None:
            yield scope
            scope = scope.parent

    def part_at(self, offset: int) -> Part:
        parts = self.parts
        return parts[bisect_right(parts, offset, 1, key=_start_of) - 1]

    def facts_at(self, offset: int) -> Facts:
        return self.part_at(offset).facts

    def innermost(self, offset: int) -> Scope:
        """Return the smallest scope, within this one, that holds an offset."""
        scope = self
        while True:
            nested = scope.facts_at(offset).scopes
            index = bisect_right(nested, offset, key=_start_of) - 1
            if index < 0 or nested[index].end <= offset:
                return scope
            scope = nested[index]

    def bindings(self, name: str) -> Sequence[Binding]:
        """Return the writes to a name that this scope's own statements make, in source order."""
        if len(self.parts) == 1:
            return self.parts[0].facts.bindings.get(name, ())
        found = self._bindings.get(name)
        if found is None:
            parts = self._parts_that_may_bind(name)
            found = [binding for part in parts for binding in part.facts.bindings.get(name, ())]
            if not any(part.problem for part in parts):
                self._bindings[name] = found
        return found

    def _parts_that_may_bind(self, name: str) -> list[Part]:
        if not self._declared:
            for part in self.parts:
                self._declared.setdefault(part.declares, []).append(part)
        if name in self._declared:
            return self._declared[name]
        if "" not in self._declared:
            return []
        data, size = self.file.data, len(name.encode())
        word = name.encode().strip(b"$").partition(b"$")[0]
        parts: list[Part] = []
        start, end = self._declared[""][0].start, self._declared[""][-1].end
        for at in self.file.offsets_between(word, start, end):
            part = self.part_at(at)
            if not (part.declares or (parts and parts[-1] is part)) and (
                not _USE.match(data, at + size) or data.endswith(_DECLARING, 0, at)
            ):
                parts.append(part)
        return parts
