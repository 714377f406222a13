"""Histories of which only the newest messages are loaded from a store."""

from collections.abc import Iterator

from ctxlint.code import ir, text_outline
from ctxlint.code.builtins import words
from ctxlint.code.ir import Node
from ctxlint.code.ir_questions import expanded, holders_of, words_of, words_under
from ctxlint.code.scopes import ScopeKind
from ctxlint.code.values import number
from ctxlint.harness.conversation.history import kept_from_end
from ctxlint.harness.conversation.turns import first_turn, functions_run_by
from ctxlint.patterns import lazy_pattern
from ctxlint.project.source import SourceFile

_TABLE = r"(?:message|history|conversation|(?<!re)turn|chat)"
# In SQL, and then with a query builder or an ORM. Each ends where the number of rows begins.
_NEWEST_ROWS = lazy_pattern(
    rf"(?is)\bfrom\s+[\w.\"(]*{_TABLE}[^;]*\bdesc\s+limit\s+\Z"
    rf"|{_TABLE}[^;]*(?:\bdesc\b|ascending: false|, -1\)|: -1\b)[^;]{{0,120}}"
    r"(?:\.limit\(|\btake: )\s*\Z"
)
_OLDEST_ROWS = lazy_pattern(rb"(?i)\border[ _]?by\b[^;]{1,120}?\blimit\b")
_FROM_THE_END = lazy_pattern(
    rb"(?i)desc\b|ascending|revers|offset\b|skip\b|count\(|[\[(][\"']?-|order by \$?\{"
)
_ROW_LIMIT = lazy_pattern(rb"(?:LIMIT\s+|limit\(\s*|take: )(?!1\b)(?=\S)")
_DESCENDING = (b"desc", b"DESC", b"ascending", b"-1")
_LIST_READS = (b"lrange", b"lRange", b"order_by")
_QUERY_REACH = 500
_LOADED = words(
    """history messages recent_messages recent_history recent_turns last_messages
    conversation_history chat_history session_history session_messages"""
)
_LOADERS = frozenset(
    spelling.encode()
    for verb in ("get", "load", "fetch")
    for noun in _LOADED
    for spelling in (f"{verb}_{noun}", verb + noun.title().replace("_", ""))
)
_SIZES = words("limit max last size window")
_OTHER_SIZES = words("page batch chunk retries attempts id workers")
_SIZE_TEXT = lazy_pattern("|".join([*sorted(_SIZES), r"[ (]\d+$"]).encode())

# Where the window is cut, its size, and the list that is loaded.
Loaded = tuple[Node, Node, Node | None]


def newest_loaded(file: SourceFile) -> Iterator[Loaded]:
    yield from _newest_rows(file)
    yield from _limited_loads(file)
    yield from _newest_in_lists(file)


def _newest_rows(file: SourceFile) -> Iterator[Loaded]:
    """Yield the queries that load a conversation's last few messages from a database."""
    for at in _row_limits(file):
        function = text_outline.scope_at(file, at)
        if function.kind is not ScopeKind.FUNCTION:
            continue
        parts = (part for call in function.facts.calls for part in expanded(call, 1))
        around = [part for part in parts if part.start <= at < part.end]
        if limit := min(around, key=lambda part: part.end - part.start, default=None):
            limit = limit.parent if isinstance(limit.parent, ir.Choice) else limit
            rows = [each.value for each in function.results if not _is_empty(each.value)]
            if first_turn(function.facts.calls, 0):  # it sends the rows itself
                rows = [each for each in holders_of(limit) if isinstance(each, ir.Binding)]
            yield from ((limit, limit, each) for each in rows)


def _newest_in_lists(file: SourceFile) -> Iterator[Loaded]:
    """Yield the reads of the end of a list in Redis, and of the top of a Django query."""
    for at in (at for word in _LIST_READS for at in file.offsets(word)):
        calls = text_outline.scope_at(file, at).facts_at(at).calls
        for call in (each for each in calls if each.callee.end == at + len(each.name)):
            top = call.parent
            if call.name != "order_by":
                size = kept_from_end(call.args[1]) if len(call.args) == 3 else None
                yield from [(call, size, call)] if size else ()
            elif isinstance(top, ir.Slice) and top.high and not top.low and _is_descending(call):
                yield top, top.high, top


def _is_descending(order: ir.Call) -> bool:
    is_of_messages = words_under(order.callee) & {"message", "messages"}
    return bool(is_of_messages and order.args) and (ir.text_of(order.args[0]) or "").startswith("-")


def _is_empty(rows: Node | None) -> bool:
    return isinstance(rows, ir.Items) and not rows.items


def _row_limits(file: SourceFile) -> Iterator[int]:
    """Yield where the number stands, in a query for so many messages from the newest."""
    data = file.data
    for word in (b"LIMIT", b"limit", b"take") if file.holds(b"role") else ():
        for limit in filter(None, (_ROW_LIMIT.match(data, at) for at in file.offsets(word))):
            query = data[max(limit.start() - _QUERY_REACH, 0) : limit.end()].rpartition(b"def ")[2]
            is_ordered = text_outline.holds_any(query, *_DESCENDING)
            if is_ordered and _NEWEST_ROWS.search(query.decode(errors="ignore")):
                yield limit.end()


def _limited_loads(file: SourceFile) -> Iterator[Loaded]:
    """Yield the calls that ask a store for so many messages."""
    for at in (at for word in sorted(_LOADERS & file.words) for at in file.offsets(word)):
        given = file.data[at : at + 200].partition(b")")[0].lower()
        if not file.data.endswith(b".", 0, at) or not _SIZE_TEXT.search(given):
            continue
        calls = text_outline.scope_at(file, at).facts_at(at).calls
        for call in (each for each in calls if each.callee.start <= at < each.callee.end):
            if (size := _size_asked(call)) and not _loads_the_oldest(call):
                yield call, size, call


def _loads_the_oldest(load: ir.Call) -> bool:
    """Tell a store whose limit takes the first rows, so that the start never moves."""
    texts = [store.file.data[store.start : store.end] for store in functions_run_by(load)]
    return (
        bool(texts)
        and not load.option("offset")
        and all(_OLDEST_ROWS.search(text) and not _FROM_THE_END.search(text) for text in texts)
    )


def _size_asked(load: ir.Call) -> Node | None:
    if load.name.encode() not in _LOADERS:
        return None
    parts = (part for arg in (*load.args, *load.keywords) for part in arg.walk())
    if size := next(filter(_names_a_size, parts), None):
        return size.value if isinstance(size, ir.Field) else size
    last = load.args[-1] if load.args else None
    if not isinstance(last, ir.Const) or not number(last):
        return None
    params = (param for store in functions_run_by(load) for param in store.params)
    if taken := next((each for each in params if each.position == len(load.args) - 1), None):
        return last if _names_a_size(taken) or taken.name in ("n", "count") else None
    return last if len(load.args) > 1 or "recent" in words_of(load) else None  # else an id


def _names_a_size(node: Node) -> bool:
    return bool(words_of(node) & _SIZES) and not words_of(node) & _OTHER_SIZES
