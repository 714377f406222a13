"""The places at which a value enters the cached prefix of a request."""

from enum import IntEnum
from typing import Literal

from msgspec import Struct

from ctxlint.code.ir import Definition, Node
from ctxlint.code.scopes import Scope
from ctxlint.findings import Confidence


class Cadence(IntEnum):
    """How often a value is computed."""

    IMPORT = 0
    SESSION = 1
    TURN = 2
    REQUEST = 3

    @property
    def phrase(self) -> str:
        return ("at import", "once a session", "on every turn", "for every request")[self]


class Sink(Struct, frozen=True):
    part: Literal["system", "tools"]
    node: Node  # the value; where that is a function, what it returns
    cadence: Cadence | None = None  # where the library tells; otherwise the code around it does
    confidence: Confidence = Confidence.HIGH
    one_shot: bool = False  # the request is not part of a conversation

    @property
    def function(self) -> Scope:
        """The function that makes the value."""
        return self.node.defined if isinstance(self.node, Definition) else self.node.scope.named
