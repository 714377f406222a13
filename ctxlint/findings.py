"""What a rule reports. Plain data, so that it can be cached and sent between processes."""

from enum import StrEnum
from functools import cached_property
from typing import Literal

from msgspec import Struct


class _Ranked(StrEnum):
    @cached_property
    def rank(self) -> int:
        """The position in the order of declaration, lowest first."""
        return list(type(self)).index(self)


class Severity(_Ranked):
    """What a fault costs."""

    NOTE = "note"
    WARNING = "warning"
    ERROR = "error"


class Confidence(_Ranked):
    """How sure the analysis is."""

    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


class Span(Struct, frozen=True, order=True):
    """A range of a file. Lines and columns count characters from 1; the end is exclusive."""

    path: str
    line: int
    column: int
    end_line: int
    end_column: int

    def label(self, message: str) -> "Label":
        return Label(self, message)


class Label(Struct, frozen=True):
    span: Span
    message: str


class Estimate(Struct, frozen=True):
    """A cost in input-token equivalents, worked out from source alone."""

    ite: float
    assumptions: str


class Evidence(Struct, frozen=True):
    """What a recorded run would show if it exercised the line."""

    text_before: str = ""  # literal prompt text just ahead of the value
    text_after: str = ""
    texts: tuple[str, ...] = ()  # other literal text of the same prompt, result or instruction
    tool: str = ""
    command: str = ""
    path: str = ""  # a file that the model reads
    seconds: float | None = None  # an interval or a wait
    limit: float | None = None  # the size of a cap, a window or a setting's value
    every: str = ""  # how often a value is said to change: request, turn or session


class Verification(Struct, frozen=True):
    """A recorded run's verdict on a finding. The costs are measured."""

    status: Literal["confirmed", "contradicted", "unobserved"]
    detail: str = ""
    ite: float | None = None
    usd: float | None = None
    requests: tuple[int, ...] = ()


class Edit(Struct, frozen=True):
    span: Span
    text: str


class Fix(Struct, frozen=True):
    """Edits that remove a finding. One that changes what a model sees or code does is unsafe."""

    title: str
    edits: tuple[Edit, ...]
    safe: bool = False


class Finding(Struct, frozen=True, kw_only=True):
    """One fault, placed where the developer would make the change."""

    message: str  # what is wrong
    primary: Label
    help: str  # what to do
    why: str = ""  # why it costs
    related: tuple[Label, ...] = ()  # the route that the value takes, in order
    severity: Severity = Severity.WARNING
    confidence: Confidence = Confidence.HIGH
    estimate: Estimate | None = None
    evidence: Evidence = Evidence()
    # The engine fills in the rest.
    rule: str = ""
    group: str = ""  # shared by copies of one fault
    verification: Verification | None = None


class Problem(Struct, frozen=True, order=True):
    """A file that could not be read in full, or an analysis that a limit cut short."""

    path: str
    message: str


class Suppression(Struct, frozen=True):
    """A `ctxlint: ignore[...]` comment."""

    comment: Span  # with its markers
    names: Span  # the text between the brackets
    rules: tuple[str, ...]
    lines: tuple[int, int] | None  # the first and last that it covers, or None for the whole file


class IdleSuppression(Struct, frozen=True):
    """The rules of a comment that silenced nothing, though they ran or do not exist."""

    suppression: Suppression
    rules: tuple[str, ...]
    known_rules: frozenset[str]


class Row(Struct, frozen=True):
    """A line of an item's description, with the lines below it."""

    text: str
    span: Span | None = None
    rows: "tuple[Row, ...]" = ()


class Item(Struct, frozen=True):
    """A prompt, tool, loop or other part of a harness, as `ctxlint inspect` shows it."""

    title: str
    span: Span
    rows: tuple[Row, ...] = ()
    kind: str = ""  # the engine fills it in
