"""Whether a tool asks its source for only so much, by an argument, an option or a clause."""

from collections.abc import Iterator

from ctxlint.code import ir
from ctxlint.code.ir import Node, name_of
from ctxlint.code.meanings import field_writes, members
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.code.variables import definition_of
from ctxlint.harness.caps import NO_CAP, limit_of
from ctxlint.harness.offers import Offer
from ctxlint.harness.promises import Promise
from ctxlint.harness.schemas import schema_entries, schema_parts
from ctxlint.patterns import lazy_pattern

_LIMIT = lazy_pattern(
    r"(?i)\$?(?:tail|top|take|last_?n(?:_?lines)?|top_?[kn]|(?!\w*(?:rate|time|retr[iy]|cpu))\w*limit"
    r"|\w*max\w*?(?:chars?|characters|length|len|size|bytes|lines|rows|results|tokens|items|entries"
    r"|matches|count|output|content|records)|page_?size|per_?page|(?:num|tail|n)_?(?:lines|results))"
)
_FEWEST = 10
_COUNTS = ("k", "n", "lines", "count")  # limits only where they have a default
LIMIT_WORD = lazy_pattern(rb"(?i)(?:limit|max|page|cursor|offset|\btop|count|size)\w*[\"']?:")
_LIMITING_TEXT = lazy_pattern(
    r"\b(?:LIMIT|TOP) \(?(?!1\b)\d|\| ?(?:head|tail)\b|^EXPLAIN |^--(?:tail|max-count|stat$)"
    r"|[?&]limit=\d"
)
_ONE_RECORD = lazy_pattern(r"\bWHERE [\w.]*id = [?$%:]")
_STATED_DEFAULT = lazy_pattern(r"(?i)\bdefault(?:s to| is|:| =)? ([1-9][\d,]*+)(?! ?Mi?B)")
_MEGABYTES = lazy_pattern(r"\d ?Mi?B")
_STATED = lazy_pattern(
    r"(?i)truncat|\bup to \d|\bat most\b|limited to|capped|paginat|\b(?:first|last) \d"
)


def is_limit(node: Node) -> bool:
    return _LIMIT.fullmatch(name_of(node)) is not None


def applies_a_limit(offer: Offer, scopes: list[Scope]) -> bool:
    """A limit that the model may give, and that has no default, does not bound a plain call."""
    if _STATED.search(offer.description) and not _MEGABYTES.search(offer.description):
        return True
    if has_owners_limit(offer.handler):
        return True
    nodes = list(_nodes(offer, scopes))
    texts = list(filter(None, map(ir.text_of, nodes)))
    if any(map(_LIMITING_TEXT.search, texts)):
        return True
    if offer.promise is not Promise.DOCUMENT and any(map(_ONE_RECORD.search, texts)):
        return True
    limits = [node for node in nodes if is_limit(node)]
    counts = (
        n for n in nodes if name_of(n) in _COUNTS and isinstance(n, (ir.Param, ir.Field, ir.Attr))
    )
    sizes = [size for node in (*limits, *counts) if (size := _default(node))]
    if sizes or not limits:
        return any(size < NO_CAP for size in sizes)
    return not any(map(is_tested_for_presence, limits))


def has_default_limit(handler: Scope) -> bool:
    """Tell whether a tool that does one thing reads a limit that has a default."""
    facts = handler.facts
    if (
        handler.kind is not ScopeKind.FUNCTION
        or "action" in facts.mentions
        or "operation" in facts.mentions
    ):
        return False
    named = (
        found for name, found in facts.mentions.items() if name in _COUNTS or _LIMIT.fullmatch(name)
    )
    reads = (node for found in named for node in found if isinstance(node, (ir.Name, ir.Attr)))
    inputs = (node for node in reads if isinstance(definition_of(ir.place_of(node)[0]), ir.Param))
    return any(_FEWEST <= _input_default(node, handler) < NO_CAP for node in inputs)


def _input_default(read: Node, handler: Scope) -> float:
    entries = (entry for entry in schema_entries(handler) if entry.name == name_of(read))
    return _default(read) or next(filter(None, map(_stated_default, entries)), 0)


def _stated_default(entry: ir.Field) -> float | None:
    """Read a default from an input's description: the service applies it, so no code shows it."""
    found = (_STATED_DEFAULT.search(ir.text_of(part) or "") for part in entry.value.walk())
    return next((float(stated[1].replace(",", "")) for stated in found if stated), None)


def has_owners_limit(handler: Scope) -> bool:
    """Recognise `limit or self.limit`: whoever sets the tool up chooses its default."""
    given = (param.name for param in handler.params if is_limit(param))
    fallbacks = (node for name in given for node in handler.facts.mentions.get(name, ()))
    return any(
        isinstance(node, ir.Attr)
        and name_of(node.base) == ir.THIS
        and type(node.parent) is ir.Choice
        and not _is_only_none(node)
        for node in fallbacks
    )


def _is_only_none(field: ir.Attr) -> bool:
    """Recognise a field that its class sets to None, and gives its owner no way to set."""
    owner = field.scope.owner
    if owner is None or members(owner, field.name):
        return False
    written = [write.value for write in field_writes(owner, field.name)]
    return bool(written) and all(type(each) is ir.Const and not each.value for each in written)


def _nodes(offer: Offer, scopes: list[Scope]) -> Iterator[Node]:
    for scope in dict.fromkeys((offer.handler, *scopes)):
        facts = scope.facts
        found = (
            *facts.params,
            *facts.sentences,
            *(n for each in facts.mentions.values() for n in each),
        )
        yield from (node for node in found if scope is not offer.handler or offer.holds(node))
    yield from schema_parts(offer.declared)


def _default(node: Node) -> float | None:
    if isinstance(node, ir.Field):
        for part in node.value.walk():
            if name_of(part) == "default" and isinstance(part, (ir.Call, ir.Field)):
                return limit_of(part.value if isinstance(part, ir.Field) else part, None)
        return _stated_default(node) or limit_of(node.value, None)
    chosen = node.parent if isinstance(node.parent, ir.Choice) else node
    return limit_of(chosen, None)


def is_tested_for_presence(limit: Node) -> bool:
    test, holder = limit, limit.parent
    if isinstance(holder, ir.Op) and holder.operator in ("!=", ">"):
        if not isinstance(holder.operands[-1], ir.Const):
            return False
        test, holder = holder, holder.parent
    if isinstance(holder, ir.Op) and holder.operator == "and":
        test, holder = holder, holder.parent
    if isinstance(holder, ir.Choice):
        return holder.test is test
    return any(block.test is test for block in limit.scope.facts_at(limit.start).blocks)
