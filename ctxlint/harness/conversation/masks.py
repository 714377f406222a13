"""Edits to the content of sent messages: rolling masks, and results that are stored shortened."""

from collections.abc import Iterator
from itertools import takewhile

from ctxlint.code import ir, text_outline
from ctxlint.code.builtins import words
from ctxlint.code.calls import callers
from ctxlint.code.identifiers import words_in
from ctxlint.code.ir import Block, BlockKind, Node
from ctxlint.code.ir_questions import (
    bindings_in,
    calls_in,
    comparisons,
    conditions,
    expanded,
    facts_of,
    guards,
    holders_of,
    loop_around,
    measured,
    words_of,
    words_under,
)
from ctxlint.code.modules import defined_scope
from ctxlint.code.scopes import Scope
from ctxlint.code.values import number
from ctxlint.code.variables import definition_of
from ctxlint.findings import Confidence
from ctxlint.harness.conversation.ages import (
    age_test,
    moving_bound,
    newest_spared,
    newest_tier,
    number_kept,
)
from ctxlint.harness.conversation.history import (
    Change,
    Rewrite,
    is_message_list,
)
from ctxlint.harness.conversation.loop_cycles import taker_of
from ctxlint.harness.conversation.loops import agent_loops, repeats_freely
from ctxlint.harness.conversation.sending import Trail, is_aside, request_of, request_of_changed
from ctxlint.harness.conversation.thresholds import (
    SUMMARISING,
    happens_every_turn,
    in_tokens,
    is_routine,
    limit_that_ends,
)
from ctxlint.harness.conversation.turns import HISTORY, first_turn, is_turn, may_ask
from ctxlint.harness.conversation.views import is_a_view
from ctxlint.harness.conversation.windows import sliding_windows
from ctxlint.patterns import lazy_pattern
from ctxlint.project.source import SourceFile

_EDITING_NAME = lazy_pattern(
    rb"mask|prun|compact|trim|strip|clear|elid|truncat|shrink|compress|old|stale|image|screenshot"
    rb"|evict|collaps|context|messages|history|recent|observation|result|slim|stub|age_|decay|save|persist|store|record"
)
_RECENCY_TEXT = lazy_pattern(
    rb"\[: ?-|slice\(0, -|(?:\)|length) - [A-Za-z_2-9]|reversed\(|--\) |, -1, -1\)"
    rb"|<= ?[\w.]*(?:budget|max|limit)|\[-(?!1\])[\w(][^\]\n]*\]"
    rb"|while [^\n]*> ?[\w.]*(?i:budget|max|limit)|findLastIndex|\bage\b|\[::-1\]"
    rb"|last_?(?i:user|human)|keep_?(?i:recent|last)"
)
_STUB_TEXT = lazy_pattern(
    rb"omit|remov|clear|truncat|elid|prun|mask|placeholder|stub|compact|\[image|\[screenshot|\[old"
    rb"|\[prev|\.\.\.[\"'`\]]|\xe2\x80\xa6|\bclip|stale|shorten|collaps|snipped|dropped|discard|trimmed|summari[sz]e_?(?:tool|output|result)"
)
_STUB_WORDS = (b"omitted", b"elided", b"cleared", b"pruned", b"masked", b"Previous")
_CUT_TEXT = lazy_pattern(rb"\[: ?[\w.]+\]|(?:slice|substring)\(0, [\w.]+\)")
_CONTENT = words("content text output result parts observation tool_results toolResults")
_EDITED = lazy_pattern(rb"[\"']?\]? = ")
_COPIED = lazy_pattern(rb"(?:\.\.\.|\*\*)[\w.]+,\s+[\"']?\Z")
_EDITED_KINDS = (b"tool", b"Tool", b"TOOL", b"mage", b"bservation", b"function_resp", b"thinking")
_KIND_WORDS = frozenset(
    b"role tool tool_result tool_results toolResults ToolMessage AIMessage image_url".split()
) | {b"function_response"}
_STUBS = words(
    """placeholder stub truncate truncated omitted cleared pruned elided mask masked clip shorten
    summarize summarise compress snip"""
)
_CUT_CONTENT = lazy_pattern(rb"content[\"']?\]?(?:\[: ?\w|\.(?:slice|substring)\(0)")
_SHORT_EDIT = lazy_pattern(
    rb"content[\"']?\]?(?: = |: |=)(?:f?[\"'`][\[(<\"']|[\w.]*(?:[sS]ummary|content\.filter))"
    rb"|\.summary\b"
)
_CUT_IN_PLACE = lazy_pattern(
    rb"content[\"']?\]? = (?:\(\s+)?[^\n]*(?:\[: ?\w|\.(?:slice|substring)\(0)"
)
_SHRINKING = words(
    "stub truncate mask clip shorten shrink elide compress compact summarize collapse collapsed"
)
_RESULT_ROLES = ("tool", "tool_result")
_MOST_CALLERS = 8
_SAVING = words("save persist store record commit")


def content_rewrites(file: SourceFile) -> Iterator[Rewrite]:
    if not text_outline.speaks_of_messages(file) or not file.words & {b"content", b"parts"}:
        return
    if file.words.isdisjoint(_KIND_WORDS):
        return
    stubs = (at for word in _STUB_WORDS for at in file.offsets(word))
    cuts = (match.start() for match in _CUT_CONTENT.finditer(file.data))
    with_edit = set(text_outline.stretches_around(file, _edits(file)))
    with_stub = with_edit.union(text_outline.stretches_around(file, (*stubs, *cuts)))
    for stretch in text_outline.stretches(file):
        if stretch not in with_stub and not _EDITING_NAME.search(stretch.name.lower()):
            continue
        text = text_outline.text_of_stretch(file, stretch)
        is_transcript = b"ranscript" in stretch.name  # text for a summary or a log
        is_edit = stretch in with_edit and b"history" in text
        if is_transcript or not (is_edit or text_outline.holds_any(text, *_EDITED_KINDS)):
            continue
        saves = (
            words_in(stretch.name.decode()) & _SAVING and _CUT_TEXT.search(text) and b"role" in text
        )
        masks = stretch in with_edit or (
            _RECENCY_TEXT.search(text)
            and (
                _STUB_TEXT.search(text.lower())
                or _CUT_CONTENT.search(text)
                or _SHORT_EDIT.search(text)
            )
        )
        cuts_in_place = _CUT_IN_PLACE.search(text)
        is_likely = saves or masks or cuts_in_place
        function = text_outline.function_of(file, stretch) if is_likely else None
        rolling = list(_rolling_mask(function)) if function and masks else []
        yield from rolling
        if function and cuts_in_place and not rolling:
            yield from _shortened_between_turns(function)
        if function and saves:
            yield from _shortened_on_save(function)


def _edits(file: SourceFile) -> Iterator[int]:
    """Yield where the text suggests that a message, or a copy of it, is given new content."""
    data = file.data
    for at in file.offsets(b"content"):
        if data[at - 1] in b".\"'" and _EDITED.match(data, at + len(b"content")):
            yield at
        elif data.startswith((b":", b'":', b"':"), at + len(b"content")):
            yield from [at] if _COPIED.search(data, max(at - 60, 0), at) else ()


def _content_writes(function: Scope) -> Iterator[tuple[Node, Node]]:
    """Yield each place where a message or a block is given its text, with that text."""
    mentions = function.facts.mentions
    for node in sorted(
        (n for key in _CONTENT for n in mentions.get(key, ())), key=lambda n: n.start
    ):
        if isinstance(node, ir.Field) or (isinstance(node, ir.Binding) and node.path):
            yield node, node.value
    for callback in function.facts.scopes:
        if _mapped_by(callback):
            yield from _content_writes(callback)


def _mapped_by(callback: Scope) -> ir.Call | None:
    call = taker_of(callback)
    return call if call and call.name in ("map", "forEach") else None


def _loops_around(node: Node) -> Iterator[Block]:
    """Yield the loops around a node. The callback of a `map` counts as one."""
    *inner, body = node.block.outwards()
    yield from (block for block in inner if block.kind is BlockKind.LOOP)
    if call := _mapped_by(node.scope):
        yield Block(
            BlockKind.LOOP, body.scope, call.block, body.start, body.end, None, call.receiver
        )
        yield from _loops_around(call)


def _is_stub(value: Node) -> bool:
    if isinstance(value, ir.Name) and value.name.isupper():
        return True
    if isinstance(value, ir.Const) and not value.value and _replaces_a_message(value):
        return True  # it is emptied
    opening = value.parts[0] if isinstance(value, ir.Concat) and value.parts else value
    if (ir.text_of(opening) or "").startswith(("[", "<")) or "summary" in words_of(value):
        return True
    if ir.name_of(value) == "filter" and "mage" in value.source_text:
        return True
    for part in expanded(value, 2):
        text = ir.text_of(part)
        if isinstance(part, ir.Slice) and part.high and words_of(part.base) & _CONTENT:
            return True
        if _STUB_TEXT.search(f"{text.lower()}]".encode()) if text else words_of(part) & _STUBS:
            return True
        inner = defined_scope(part)  # it maps the blocks of a message
        results = inner.results if inner and _mapped_by(inner) else ()
        if any(each.value and _is_stub(each.value) for each in results):
            return True
    return False


def _replaces_a_message(value: Node) -> bool:
    """Tell `message.content = value` and `messages[i] = Message(content=value)`."""
    holder = value.parent
    while holder is not None and not isinstance(holder, ir.Binding):
        holder = holder.parent
    return holder is not None and (holder is value.parent or holder.key is not None)


def _rolling_mask(function: Scope) -> Iterator[Rewrite]:
    for write, value in (*_content_writes(function), *_shrinking_calls(function)):
        is_summary = _is_to_be_summarised(write) or _is_written_by_a_model(value)
        loops = [] if is_summary else list(_loops_around(write))
        loops = list(takewhile(lambda loop: not first_turn(calls_in(loop), 1), loops))
        spared = (newest_spared(write, loop) or newest_tier(value, loop) for loop in loops)
        budgets = (limit_that_ends(loop) for loop in loops)
        budget = next((limit for limit in budgets if limit and in_tokens(limit)), None)
        keep = budget or next(filter(None, spared), None)
        keep = keep or next(filter(None, (age_test(write, loop) for loop in loops)), None)
        keep = keep or next(
            filter(None, (moving_bound(write, value, each) for each in loops)), None
        )
        keep = keep or (number_kept(function) if loops else None)
        if keep is None:
            continue
        is_replaced = isinstance(write, ir.Binding) and _is_about_results(write)
        is_replaced = is_replaced and not words_under(value) & _CONTENT  # else it may be marked
        is_shorter = write is value or is_replaced or _is_stub(value) or _is_of_a_long_text(write)
        if not (is_shorter or words_under(keep) & {"remaining"}):
            continue
        if write is value and any(
            cut.node.scope is function for cut in sliding_windows(write.file)
        ):
            return  # it is reported where the list is split
        outermost = Node(loops[-1].start, loops[-1].end, loops[-1].parent or loops[-1])
        is_constant = happens_every_turn(outermost, keep, compacts_rarely=False)
        if not is_constant and (_is_in_place(write) or not is_routine(outermost)):
            return
        copy = _copy_sent(function, write)
        if not is_constant and not (copy and is_a_view(copy)):
            return
        trail = copy or _original_sent(function)
        if trail or _is_used_on_a_conversation(function):
            kept = None if budget else number(keep)
            sure = Confidence.HIGH if trail and is_constant and not budget else Confidence.MEDIUM
            confidence = Confidence.LOW if in_tokens(keep) and not budget else sure
            yield Rewrite(Change.MASK, write, trail, abs(kept) if kept else None, confidence)
        return


def _is_in_place(write: Node) -> bool:
    """Tell an edit of a message, or of its place in a list, from a copy for a new list."""
    stores = (each for each in (write, *holders_of(write)) if isinstance(each, ir.Binding))
    return any(each.call is None and (each.path or each.key) for each in stores)


def _is_to_be_summarised(write: Node) -> bool:
    addition = write.parent.parent if write.parent else None
    return isinstance(addition, ir.Call) and bool(words_of(addition.receiver) & SUMMARISING)


def _is_written_by_a_model(text: Node) -> bool:
    return any(is_turn(part) for part in expanded(text, 2) if isinstance(part, ir.Call))


def _shrinking_calls(function: Scope) -> Iterator[tuple[Node, Node]]:
    """Yield the calls to which a loop hands a tool's result, to get a shorter message."""
    for call in function.facts.calls:
        given = ir.place_of(call.args[0])[0] if call.args else None
        takes_message = ir.name_of(given) in ("m", "msg", "message", "block")
        if takes_message and words_of(call) & _SHRINKING and call.parent:
            yield call, call


def _is_of_a_long_text(write: Node) -> bool:
    sized = (measured(c.operands[0]) for test in guards(write) for c in comparisons(test, 0))
    return _is_about_results(write) and any(each and words_under(each) & _CONTENT for each in sized)


def _is_used_on_a_conversation(function: Scope) -> bool:
    """Tell a function that is called beside a model's turn, where its list is out of sight.

    One that surely edits the results of tools by their age need only be called.
    """
    if is_aside(function.name) or words_in(function.name) & _SAVING:
        return False
    if _tests_for_results(function) or number_kept(function):
        return bool(callers(function))
    return any(
        first_turn(facts_of(call).calls, 1) or _agent_loops_beside(call) or _is_in_steps(call)
        for call in callers(function)[:_MOST_CALLERS]
    )


def _is_in_steps(call: ir.Call) -> bool:
    loop = loop_around(call)
    return loop is not None and repeats_freely(loop) and any(map(may_ask, calls_in(loop)))


def _agent_loops_beside(node: Node) -> list[Block]:
    return [loop.body for loop in agent_loops(node.file) if loop.body.scope is node.scope]


def _shortened_between_turns(function: Scope) -> Iterator[Rewrite]:
    """Yield a cut of the stored results that is made before or after the loop that sent them."""
    for write, value in _content_writes(function):
        cut = next((p for p in value.walk() if isinstance(p, ir.Slice) and p.high), None)
        loop = loop_around(write)
        if not (cut and cut.high and loop and loop.source and is_message_list(loop.source)):
            continue
        if not isinstance(write, ir.Binding) or not _is_about_results(write):
            continue
        head = Node(loop.start, loop.end, loop.parent or loop)
        places: list[Node] = (
            [head] if _agent_loops_beside(head) else [*callers(function)[:_MOST_CALLERS]]
        )
        steps = [(place, body) for place in places for body in _agent_loops_beside(place)]
        is_outside = steps and not any(body.holds(place.start) for place, body in steps)
        if is_outside and happens_every_turn(head, cut.high, compacts_rarely=False):
            trail = request_of_changed(loop.source)
            yield Rewrite(Change.REPLAY, write, trail, number(cut.high), Confidence.MEDIUM)
            return


def _tests_for_results(function: Scope) -> bool:
    roles = (node for word in _RESULT_ROLES for node in function.facts.mentions.get(word, ()))
    inner = filter(_mapped_by, function.facts.scopes)
    return any(isinstance(role.parent, ir.Op) for role in roles) or any(
        map(_tests_for_results, inner)
    )


def _is_about_results(write: Node) -> bool:
    texts = (ir.text_of(part) for test in guards(write) for part in test.walk())
    return any(text in _RESULT_ROLES for text in texts)


def _copy_sent(function: Scope, write: Node) -> Trail | None:
    """Return the way to a request from the list that a function maps, fills or returns."""
    results = (each.value for each in function.results if each.value)
    lists = (
        each
        for each in results
        if is_message_list(each) or isinstance(definition_of(each), ir.Items)
    )
    made = filter(None, (_mapped_by(write.scope), *lists))
    return next(filter(None, map(request_of, made)), None)


def _original_sent(function: Scope) -> Trail | None:
    """Return the way to a request from the list that a function edits in place."""
    for head in filter(None, (block.source or block.test for block in function.facts.blocks)):
        for part in expanded(head, 2):
            if isinstance(part, (ir.Name, ir.Attr)) and words_of(part) & HISTORY:
                return request_of_changed(part)
    return None


def _shortened_on_save(function: Scope) -> Iterator[Rewrite]:
    """Yield a cut of tool results that is made as a finished turn is added to the history."""
    for write, value in _content_writes(function):
        cut = next((p for p in value.walk() if isinstance(p, ir.Slice) and p.high), None)
        of_results = any(ir.text_of(p) == "tool" for t in conditions(write) for p in t.walk())
        loop = loop_around(write)
        if not cut or not cut.high or not of_results or not loop or not loop.source:
            continue
        if not is_message_list(loop.source):
            continue
        for stored in bindings_in(loop):
            if stored.call and stored.path and (trail := request_of(stored)):
                yield Rewrite(Change.REPLAY, write, trail, number(cut.high))
                return
