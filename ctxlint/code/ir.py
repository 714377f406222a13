"""The IR that both languages are lowered to.

An expression is a tree of nodes. Statements become facts about their scope: bindings, calls,
exits and blocks. Positions are byte offsets in the file, and identity is by object.
"""

from __future__ import annotations

import dataclasses
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from operator import attrgetter
from typing import TYPE_CHECKING, TypeVar, dataclass_transform

if TYPE_CHECKING:
    from ctxlint.code.scopes import Scope
    from ctxlint.findings import Span
    from ctxlint.project.project import Project
    from ctxlint.project.source import SourceFile

from msgspec import Struct, field

# A path names a part of a value: ("a", ANY, "b") is `value.a[i].b`.
Path = tuple[str, ...]
ANY = "*"
THIS = "self"  # stands for `this`, `self` and `cls`
_Class = TypeVar("_Class")


class BlockKind(Enum):
    BODY = auto()  # the whole of a scope
    BRANCH = auto()  # an arm of an `if`, a conditional expression or a `switch`
    LOOP = auto()  # a loop or a comprehension
    TRY = auto()
    HANDLER = auto()  # `except` and `catch`
    WITH = auto()


class Block(Struct, eq=False):
    kind: BlockKind
    scope: Scope
    parent: Block | None
    start: int
    end: int
    # The condition of a branch or a `while`, or the context manager. An `else` has none.
    test: Node | None = None
    source: Node | None = None  # what a `for` runs over
    arms: Sequence[Block] = ()  # the branches that exclude one another, this one included
    exits: bool = False  # it ends in `return`, `raise`, `break` or `continue`
    returns: bool = False  # it has a `return` or a `raise` of its own

    def holds(self, offset: int) -> bool:
        return self.start <= offset < self.end

    def outwards(self) -> Iterator[Block]:
        """Yield this block and those around it in the same scope."""
        block: Block | None = self
        while block is not None:
            yield block
            block = block.parent


@dataclass_transform(eq_default=False, field_specifiers=(dataclasses.field,))
def _node(cls: type[_Class]) -> type[_Class]:
    """Flows ask `isinstance` of every node, which takes a struct nearly three times as long."""
    return dataclasses.dataclass(cls, slots=True, eq=False, repr=False)


@_node
class Node:
    """An expression. A bare `Node` is one whose value the analysis does not model."""

    start: int
    end: int
    block: Block
    # The expression, binding or exit that takes this node's value.
    parent: Node | None = dataclasses.field(default=None, init=False)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.file.path}:{self.span.line} {self.source_text[:50]!r})"

    if TYPE_CHECKING:

        @property
        def scope(self) -> Scope: ...

        @property
        def file(self) -> SourceFile: ...

        @property
        def project(self) -> Project: ...

    else:  # every step of a flow reads these, and so they make no call
        scope = property(attrgetter("block.scope"))
        file = property(attrgetter("block.scope.file"))
        project = property(attrgetter("block.scope.project"))

    @property
    def span(self) -> Span:
        return self.file.span(self.start, self.end)

    @property
    def source_text(self) -> str:
        return self.file.data[self.start : self.end].decode(errors="ignore")

    def children(self) -> Sequence[Node]:
        return ()

    def walk(self) -> Iterator[Node]:
        """Yield this node and all below it in source order, without entering functions."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.children()))


@_node
class Const(Node):
    """A literal. `null` and `undefined` are None; a string has its escapes decoded."""

    value: str | float | bool | None
    raw: bool = False  # a string whose backslashes stand for themselves
    text_start: int = 0  # where a string's text begins, after the quote


@_node
class Name(Node):
    name: str


@_node
class Attr(Node):
    """`base.name`, `base["name"]`, `base[0]` or `base.get("name")`."""

    base: Node
    name: str

    def children(self) -> Sequence[Node]:
        return (self.base,)


@_node
class Index(Node):
    """`base[key]` with a computed key, or with none, each element of a loop over `base`."""

    base: Node
    key: Node | None

    def children(self) -> Sequence[Node]:
        return (self.base, self.key) if self.key else (self.base,)


@_node
class Slice(Node):
    """`base[low:high]`, `base.slice(low, high)` or `base.substring(low, high)`."""

    base: Node
    low: Node | None
    high: Node | None

    def children(self) -> Sequence[Node]:
        return [node for node in (self.base, self.low, self.high) if node]


@_node
class Spread(Node):
    value: Node

    def children(self) -> Sequence[Node]:
        return (self.value,)


@_node
class Field(Node):
    """An entry of a record, or a keyword argument. A spread or computed key has no name."""

    name: str | None
    value: Node
    key: Node | None = None  # a computed key

    def children(self) -> Sequence[Node]:
        return (self.key, self.value) if self.key else (self.value,)


@_node
class Record(Node):
    fields: list[Field]

    def children(self) -> Sequence[Node]:
        return self.fields

    def get(self, name: str) -> Node | None:
        return next((entry.value for entry in self.fields if entry.name == name), None)


@_node
class Call(Node):
    """A call or a `new`. An `await` leaves no node."""

    callee: Node
    args: list[Node]
    keywords: list[Field]
    name: str = dataclasses.field(init=False)  # the last word of the callee
    receiver: Node | None = dataclasses.field(init=False)

    def __post_init__(self) -> None:
        callee = self.callee
        self.name = callee.name if isinstance(callee, (Attr, Name)) else ""
        self.receiver = callee.base if isinstance(callee, Attr) else None

    def children(self) -> Sequence[Node]:
        return (self.callee, *self.args, *self.keywords)

    def option(self, name: str) -> Node | None:
        """Return a keyword argument, or that field of an object written among the arguments."""
        for entry in self.keywords:
            if entry.name == name:
                return entry.value
        for arg in self.args:
            if isinstance(arg, Record) and (value := arg.get(name)):
                return value
        return None


@_node
class Concat(Node):
    """An interpolated string, or operands joined by `+`, in order."""

    parts: list[Node]
    interpolated: bool = False

    def children(self) -> Sequence[Node]:
        return self.parts


@_node
class Op(Node):
    """Any other operator, in Python's spelling. `format` is an f-string slot with its spec."""

    operator: str
    operands: list[Node]

    def children(self) -> Sequence[Node]:
        return self.operands


@_node
class Choice(Node):
    """One of several values: a conditional expression, or with no test, `or` and `??`."""

    options: list[Node]
    test: Node | None = None

    def children(self) -> Sequence[Node]:
        return (self.test, *self.options) if self.test else self.options


@_node
class Items(Node):
    """A list, tuple or set. The item of a comprehension stands in a loop block of its own."""

    items: list[Node]
    unordered: bool = False

    def children(self) -> Sequence[Node]:
        return self.items


@_node
class Definition(Node):
    """A function or a class, as a value."""

    defined: Scope


@_node
class Import(Node):
    """A module, or one name from it."""

    module: str
    name: str | None


@_node
class Param(Node):
    """A parameter. One that is destructured has no name."""

    name: str
    position: int  # not counting `self`; -1 for one that is given by keyword only
    default: Node | None = None
    annotation: str = ""
    rest: str = ""  # "*" or "**"


class Write(Enum):
    ASSIGN = auto()
    EXTEND = auto()  # `+=`, `extend`, `update`: the value's content is added
    INSERT = auto()  # `append`, `push`, `x[k] = v`: the value becomes an element


@_node
class Binding(Node):
    """A write to a variable, or to the part of it that `path` names."""

    name: str
    path: Path
    value: Node
    write: Write = Write.ASSIGN
    declared: bool = False  # it makes a variable that ends with its block
    annotation: str = ""
    key: Node | None = None  # of an insertion into a mapping
    call: Call | None = None  # of a write made by a method, such as `append`

    def children(self) -> Sequence[Node]:
        return (self.value,)


@_node
class Exit(Node):
    keyword: str  # return, yield, raise, break or continue
    value: Node | None

    def children(self) -> Sequence[Node]:
        return (self.value,) if self.value else ()


class Facts(Struct, eq=False):
    """What the statements of a scope do. Nested functions and classes have their own."""

    params: list[Param] = field(default_factory=list)
    bindings: dict[str, list[Binding]] = field(default_factory=dict)
    calls: list[Call] = field(default_factory=list)
    exits: list[Exit] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    scopes: list[Scope] = field(default_factory=list)
    # Every Name, Attr, Field, Binding and one-word string, under its word. A name that is only
    # written has a Binding here and no Name or Attr, so those two are always reads.
    mentions: dict[str, list[Node]] = field(default_factory=dict)
    sentences: list[Const] = field(default_factory=list)  # the other strings, in source order
    outer_names: set[str] = field(default_factory=set)  # `global` and `nonlocal`
    deletions: list[Node] = field(default_factory=list)

    def sentence_at(self, offset: int) -> Const | None:
        index = bisect_right(self.sentences, offset, key=attrgetter("start")) - 1
        return self.sentences[index] if index >= 0 and offset < self.sentences[index].end else None


_NAMED = (Name, Attr, Call, Param, Field)


def name_of(node: Node | None) -> str:
    """Return the word by which a reader knows a node."""
    if isinstance(node, _NAMED):
        return node.name or ""
    if isinstance(node, Binding):
        for step in reversed(node.path):
            if step != ANY:
                return step
        return node.name
    return ""


def text_of(node: Node | None) -> str | None:
    """Return the value of a string literal."""
    return node.value if isinstance(node, Const) and isinstance(node.value, str) else None


def place_of(node: Node) -> tuple[Node, Path]:
    """Split `root.a[i].b` into its root and a path."""
    path: list[str] = []
    while isinstance(node, (Attr, Index)):
        path.append(node.name if isinstance(node, Attr) else ANY)
        node = node.base
    return node, tuple(reversed(path))
