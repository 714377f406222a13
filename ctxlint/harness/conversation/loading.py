"""Histories of which only the newest messages are loaded from a store."""

from collections.abc import Iterator

from ctxlint.code import ir, text_outline
from ctxlint.code.calls import callees
from ctxlint.code.ir import Node
from ctxlint.code.ir_questions import expanded, words_of
from ctxlint.code.scopes import ScopeKind
from ctxlint.patterns import lazy_pattern
from ctxlint.project.source import SourceFile

_NEWEST_ROWS = lazy_pattern(
    r"(?is)\bfrom\s+\w*(?:message|history|conversation|turn|chat)\w*\b.*\bdesc\s+limit\b(?!\s+1\b)"
)
_LOADERS = frozenset(
    spelling.encode()
    for verb in ("get", "load", "fetch")
    for noun in ("history", "messages", "recent_messages", "conversation_history", "chat_history")
    for spelling in (f"{verb}_{noun}", verb + noun.title().replace("_", ""))
)
_SIZE_TEXT = (b"limit", b"max", b"last")

# Where the window is cut, its size, and the list that is loaded.
Loaded = tuple[Node, Node, Node | None]


def newest_loaded(file: SourceFile) -> Iterator[Loaded]:
    yield from _newest_rows(file)
    yield from _limited_loads(file)


def _newest_rows(file: SourceFile) -> Iterator[Loaded]:
    """Yield the queries that load a conversation's last few messages from a database."""
    for at in file.offsets(b"DESC") if file.holds(b"LIMIT") and file.holds(b"role") else ():
        near = file.data[max(at - 300, 0) : at + 60].decode(errors="ignore")
        function = text_outline.scope_at(file, at) if _NEWEST_ROWS.search(near) else None
        if function is None or function.kind is not ScopeKind.FUNCTION:
            continue
        parts = (part for call in function.facts.calls for part in expanded(call, 1))
        query = next((p for p in parts if isinstance(p, ir.Const) and p.start <= at < p.end), None)
        for result in function.results if query else ():
            yield query or result, query or result, result.value


def _limited_loads(file: SourceFile) -> Iterator[Loaded]:
    """Yield the calls that ask a store, whose code is out of sight, for so many messages."""
    for at in (at for word in sorted(_LOADERS & file.words) for at in file.offsets(word)):
        given = file.data[at : at + 200].partition(b")")[0].lower()
        if not file.data.endswith(b".", 0, at) or not text_outline.holds_any(given, *_SIZE_TEXT):
            continue
        calls = text_outline.scope_at(file, at).facts_at(at).calls
        for call in (each for each in calls if each.callee.start <= at < each.callee.end):
            parts = (part for arg in (*call.args, *call.keywords) for part in arg.walk())
            size = next((p for p in parts if words_of(p) & {"limit", "max", "last"}), None)
            if size and call.name.encode() in _LOADERS and not callees(call):
                yield call, size.value if isinstance(size, ir.Field) else size, call
