"""Edits that change messages which an earlier request has already sent."""

from collections.abc import Iterator
from enum import Enum, auto

from msgspec import Struct

from ctxlint.code import ir, text_outline
from ctxlint.code.builtins import words
from ctxlint.code.identifiers import words_in
from ctxlint.code.ir import Block, Node
from ctxlint.code.ir_questions import expanded, loop_around, words_of
from ctxlint.code.variables import definition_of
from ctxlint.findings import Confidence, Label
from ctxlint.harness.conversation.sending import Trail
from ctxlint.harness.conversation.turns import HISTORY
from ctxlint.harness.routes import head_span
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import memo
from ctxlint.project.source import SourceFile

_LISTS = HISTORY | words(
    "message turns runs recent memory context exchanges chat window buffer log thread"
)
_ANY_LIST = words("items entries")  # messages, in a class that is named for them
_NOT_LISTS = words("text str content line lines output id ids name names key error errors files")
_ADDITION = lazy_pattern(rb"\b(\w+)(?:\[\w+\])?\.(?:append|push)\([\w.]*[({\s\"']+\Z")
_ROLES = frozenset({b"user", b"assistant", b"content"})
OTHER_HISTORIES = words(
    """command cmd input prompt run error event metrics usage score execution search key call sync
    recovery price status alert shell"""
)


class Change(Enum):
    WINDOW = auto()  # the oldest messages are dropped
    MASK = auto()  # all but the newest results are replaced
    REPLAY = auto()  # a message is stored shorter than it was sent


class Cut(Struct):
    """A place that drops all but the newest messages."""

    node: Node
    keep: Node
    changed: Node | None = None  # the list, where it is cut in place
    made: Node | None = None  # the new list, where that is not the node itself

    @property
    def is_ring(self) -> bool:
        return isinstance(self.node, ir.Call) and self.node.option("maxlen") is not None


class Rewrite(Struct, eq=False):
    change: Change
    node: Node
    trail: Trail | None  # to the request, where that could be followed
    kept: float | None = None  # messages, turns or results; for a replay, characters
    confidence: Confidence = Confidence.HIGH

    @property
    def request(self) -> Node | None:
        return self.trail.node if self.trail else None

    @property
    def each_request(self) -> bool:
        """Whether it is seen to run inside the step loop, and not only between turns."""
        return self.change is Change.MASK or bool(self.request and loop_around(self.request))

    def route(self) -> tuple[Label, ...]:
        """Label the place where the list enters each further file, and the request."""
        if self.trail is None:
            return ()
        *way, request = self.trail.nodes()
        entries: dict[str, Node] = {}
        for node in way:
            if node.file not in (self.node.file, request.file):
                entries.setdefault(node.file.path, node)
        labels = [head_span(node).label("passed on here") for node in entries.values()]
        return (*labels, head_span(request).label("sent as the history here"))


@memo
def role_lists(file: SourceFile) -> frozenset[str]:
    """Return the names of the lists to which a file adds something that has a role."""
    heads = (file.data[max(at - 100, 0) : at] for at in file.offsets(b"role"))
    additions = (_ADDITION.search(h) for h in heads if b".append(" in h or b".push(" in h)
    return frozenset(match[1].decode() for match in additions if match)


def holds_a_conversation(file: SourceFile) -> bool:
    return text_outline.speaks_of_messages(file) or (
        not _ROLES.isdisjoint(file.words) and bool(role_lists(file))
    )


def is_message_list(node: Node) -> bool:
    """Tell by its name, or by that of what it is made from, whether a value may be messages."""
    if isinstance(node, (ir.Name, ir.Attr)) and node.name in role_lists(node.file):
        return True
    if words_of(node) & _NOT_LISTS and not words_of(node) & HISTORY:
        return False
    parts = list(expanded(node, 2))
    if any(_is_other_history(words_of(part)) for part in parts):
        return False
    if any(words_of(part) & _LISTS or ir.text_of(part) == "user" for part in parts):
        return True
    owner = node.scope.owner if isinstance(node, ir.Attr) else None
    return bool(owner and words_of(node) & _ANY_LIST and words_in(owner.name) & _LISTS)


def _is_other_history(own: frozenset[str]) -> bool:
    return "history" in own and bool(own & OTHER_HISTORIES)


def subtrahends(node: Node) -> Iterator[Node]:
    """Yield the `n` of each `len(x) - n` in an expression or behind its variables."""
    for part in expanded(node, 2):
        sides = part.operands if isinstance(part, ir.Op) and part.operator == "-" else []
        if len(sides) > 1 and any(map(_is_length, expanded(sides[0], 1))):
            yield sides[1]


def _is_length(node: Node) -> bool:
    return ir.name_of(node) in ("len", "length") or bool(words_of(node) & {"total", "count"})


def kept_from_end(bound: Node) -> Node | None:
    """Return the `n` of a position that is written as `-n` or `len(x) - n`."""
    if isinstance(bound, ir.Const):
        return bound if isinstance(bound.value, int) and bound.value < 0 else None
    if is_rounded(bound):
        return None
    # Where the nth last turn starts, out of a list of all their starts.
    start = definition_of(bound)
    start = start.options[0] if isinstance(start, ir.Choice) else start
    if isinstance(start, ir.Concat) and isinstance(start.parts[0], ir.Index):
        start = start.parts[0]  # just after it
    if isinstance(start, ir.Index) and start.key:
        return kept_from_end(start.key) if isinstance(start.key, ir.Op) else None
    if isinstance(start, ir.Attr) and start.name.startswith("-") and start.name[1:].isdecimal():
        return ir.Const(start.start, start.end, start.block, int(start.name))
    if isinstance(bound, ir.Op) and bound.operator in ("-", "*"):
        first = bound.operands[0]
        if len(bound.operands) == 1:
            return first
        if bound.operator == "*" and kept_from_end(first):
            return bound
    return next(subtrahends(bound), None)


def is_rounded(node: Node) -> bool:
    """Tell a position that moves in batches, as `n - n % k` and `n // k * k` do."""
    for part in expanded(node, 2):
        if isinstance(part, ir.Op) and part.operator == "%":
            return not (isinstance(part.operands[-1], ir.Const) and part.operands[-1].value == 2)
        if isinstance(part, ir.Op) and part.operator == "*":
            inner = (each for each in part.operands[0].walk() if isinstance(each, ir.Op))
            if any(each.operator in ("/", "//") for each in inner):
                return True
    return False


def runs_backwards(loop: Block) -> bool:
    head = text_outline.line_at(loop.scope.file.data, loop.start)
    return text_outline.holds_any(head, b"reverse", b"Reverse", b"--", b", -1)")
