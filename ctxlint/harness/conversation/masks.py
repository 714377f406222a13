"""Edits to the content of sent messages: rolling masks, and results that are stored shortened."""

from collections.abc import Iterator

from ctxlint.code import ir, text_outline
from ctxlint.code.builtins import words
from ctxlint.code.calls import callers
from ctxlint.code.identifiers import words_in
from ctxlint.code.ir import Block, BlockKind, Node, Write
from ctxlint.code.ir_questions import (
    bindings_in,
    calls_in,
    comparisons,
    conditions,
    expanded,
    facts_of,
    guards,
    loop_around,
    measured,
    words_of,
    words_under,
)
from ctxlint.code.scopes import Scope
from ctxlint.code.values import number
from ctxlint.code.variables import definition_of
from ctxlint.findings import Confidence
from ctxlint.harness.conversation.history import (
    Change,
    Rewrite,
    is_message_list,
    is_rounded,
    kept_from_end,
    runs_backwards,
)
from ctxlint.harness.conversation.loops import agent_loops, repeats_freely
from ctxlint.harness.conversation.sending import Trail, is_aside, request_of, request_of_changed
from ctxlint.harness.conversation.thresholds import (
    SIZES,
    happens_every_turn,
    in_tokens,
    limit_that_ends,
)
from ctxlint.harness.conversation.turns import first_turn, may_ask
from ctxlint.patterns import lazy_pattern
from ctxlint.project.source import SourceFile

_EDITING_NAME = lazy_pattern(
    rb"mask|prun|compact|trim|strip|clear|elid|truncat|shrink|compress|old|stale|image|screenshot"
    rb"|evict|collaps|context|messages|history|recent|observation|result|slim|stub|age_|decay|save|persist|store|record"
)
_RECENCY_TEXT = lazy_pattern(
    rb"\[: ?-|slice\(0, -|(?:\)|length) - [A-Za-z_2-9]|reversed\(|--\) |last_?[uU]ser|, -1, -1\)"
    rb"|<= ?[\w.]*(?:budget|max|limit)|findLastIndex|\bage\b|\[::-1\]"
)
_STUB_TEXT = lazy_pattern(
    rb"omit|remov|clear|truncat|elid|prun|mask|placeholder|stub|compact|\[image|\[screenshot|\[old"
    rb"|\[prev|\.\.\.[\"'`\]]|\xe2\x80\xa6|\bclip|stale|shorten|dropped|discard|trimmed|summari[sz]e_?(?:tool|output|result)"
)
_STUB_WORDS = (b"omitted", b"elided", b"cleared", b"pruned", b"masked", b"Previous")
_CUT_TEXT = lazy_pattern(rb"\[: ?[\w.]+\]|(?:slice|substring)\(0, [\w.]+\)")
_CONTENT = words("content text output result parts observation tool_results toolResults")
_EDITED = lazy_pattern(rb"[\"']?\]? = ")
_COPIED = lazy_pattern(rb"(?:\.\.\.|\*\*)\w+,\s+[\"']?\Z")
_EDITED_KINDS = (b"tool", b"Tool", b"mage", b"bservation", b"function_resp", b"thinking")
_KIND_WORDS = frozenset(
    b"role tool_result tool_results toolResults ToolMessage image_url function_response".split()
)
_STUBS = words(
    """placeholder stub truncate truncated omitted cleared pruned elided mask masked clip shorten
    summarize summarise compress"""
)
_CUT_CONTENT = lazy_pattern(rb"content[\"']?\]?(?:\[: ?\w|\.(?:slice|substring)\(0)")
_SHORT_EDIT = lazy_pattern(
    rb"content[\"']?\]?(?: =|:) (?:f?[\"'`][\[(<]|[\w.]*(?:[sS]ummary|content\.filter))|\.summary\b"
)
_CUT_IN_PLACE = lazy_pattern(
    rb"content[\"']?\]? = (?:\(\s+)?[^\n]*(?:\[: ?\w|\.(?:slice|substring)\(0)"
)
_KEEPING = words("keep recent max last preserve protect retain n limit window")
_MOST_CALLERS = 8
_SAVING = words("save persist store record commit")


def content_rewrites(file: SourceFile) -> Iterator[Rewrite]:
    if not text_outline.speaks_of_messages(file) or not file.words & {b"content", b"parts"}:
        return
    if file.words.isdisjoint(_KIND_WORDS):
        return
    stubs = (at for word in _STUB_WORDS for at in file.offsets(word))
    cuts = (match.start() for match in _CUT_CONTENT.finditer(file.data))
    with_stub = set(text_outline.stretches_around(file, (*stubs, *cuts, *_edits(file))))
    for stretch in text_outline.stretches(file):
        if stretch not in with_stub and not _EDITING_NAME.search(stretch.name.lower()):
            continue
        text = text_outline.text_of_stretch(file, stretch)
        if not text_outline.holds_any(text, *_EDITED_KINDS):
            continue
        saves = (
            words_in(stretch.name.decode()) & _SAVING and _CUT_TEXT.search(text) and b"role" in text
        )
        masks = _RECENCY_TEXT.search(text) and (
            _STUB_TEXT.search(text.lower()) or _CUT_CONTENT.search(text) or _SHORT_EDIT.search(text)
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
    call = callback.definition.parent if callback.definition else None
    return call if isinstance(call, ir.Call) and call.name in ("map", "forEach") else None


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
    if (ir.text_of(value) or "").startswith(("[", "<")) or "summary" in words_of(value):
        return True
    if ir.name_of(value) == "filter" and "mage" in value.source_text:
        return True
    for part in expanded(value, 2):
        text = ir.text_of(part)
        if isinstance(part, ir.Slice) and part.high and words_of(part.base) & _CONTENT:
            return True
        if _STUB_TEXT.search(f"{text.lower()}]".encode()) if text else words_of(part) & _STUBS:
            return True
    return False


def _rolling_mask(function: Scope) -> Iterator[Rewrite]:
    for write, value in _content_writes(function):
        loops = list(_loops_around(write))
        spared = (_newest_spared(write, loop) or _newest_tier(value, loop) for loop in loops)
        budgets = (limit_that_ends(loop) for loop in loops if loop.source)
        budget = next((limit for limit in budgets if limit and in_tokens(limit)), None)
        keep = budget or next(filter(None, spared), None)
        keep = keep or next(filter(None, (_age_test(write, loop) for loop in loops)), None)
        if keep is None or not _is_stub(value):
            continue
        outermost = Node(loops[-1].start, loops[-1].end, loops[-1].parent or loops[-1])
        if not happens_every_turn(outermost, keep, compacts_rarely=False):
            return
        trail = _sent_from(function)
        if trail or _is_used_on_a_conversation(function):
            kept = None if budget else number(keep)
            sure = Confidence.HIGH if trail and not budget else Confidence.MEDIUM
            confidence = Confidence.LOW if in_tokens(keep) and not budget else sure
            yield Rewrite(Change.MASK, write, trail, abs(kept) if kept else None, confidence)
        return


def _is_used_on_a_conversation(function: Scope) -> bool:
    """Tell a function that is called beside a model's turn, where its list is out of sight."""
    if is_aside(function.name) or words_in(function.name) & _SAVING:
        return False
    return any(
        first_turn(facts_of(call).calls, 1) or _agent_loops_beside(call) or _is_in_steps(call)
        for call in callers(function)[:_MOST_CALLERS]
    )


def _is_in_steps(call: ir.Call) -> bool:
    loop = loop_around(call)
    return loop is not None and repeats_freely(loop) and any(map(may_ask, calls_in(loop)))


def _agent_loops_beside(node: Node) -> list[Block]:
    return [loop.body for loop in agent_loops(node.file) if loop.body.scope is node.scope]


def _age_test(write: Node, loop: Block) -> Node | None:
    """Return any other test by which a loop tells older messages from newer."""
    stepped = {b.name for b in bindings_in(loop) if not b.path and not b.call and not b.declared}
    for test in guards(write, loop):
        if runs_backwards(loop) and isinstance(test, ir.Name) and test.name in stepped:
            is_flag = isinstance(definition_of(test), ir.Name)  # it is set in more than one place
            return test if is_flag and not words_of(test) & SIZES else None
        for comparison in comparisons(test, 0):
            if any(map(measured, comparison.operands)) or is_rounded(comparison):
                continue
            sides = comparison.operands
            for side, other in zip(sides, reversed(sides), strict=True):
                if kept_from_end(side) and loop.holds(definition_of(side).start):
                    return other  # an age
                if any(ir.name_of(part) == "findLastIndex" for part in expanded(side, 1)):
                    return side
    source = loop.source
    about_results = any("ool" in test.source_text for test in conditions(write, loop))
    return (
        source.high if isinstance(source, ir.Slice) and about_results and _is_last(source) else None
    )


def _is_last(head: ir.Slice) -> bool:
    return head.high is not None and head.high.source_text == "-1"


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


def _is_about_results(write: Node) -> bool:
    texts = (ir.text_of(part) for test in guards(write) for part in test.walk())
    return any(text in ("tool", "tool_result") for text in texts)


def _newest_spared(write: Node, loop: Block) -> Node | None:
    """Return how many of the newest items a loop leaves alone, if that is how it chooses."""
    for part in expanded(loop.source, 2) if loop.source else ():
        bound = part.high if isinstance(part, ir.Slice) else None
        if isinstance(part, ir.Call) and part.name == "range" and len(part.args) < 3:
            bound = part.args[-1] if part.args else None
        if bound and (keep := _more_than_last(kept_from_end(bound))):
            return keep
    tests = [*guards(write, loop), *([loop.test] if loop.test else [])]
    counted = {ir.name_of(b) for b in bindings_in(loop) if b.write is Write.EXTEND and not b.call}
    for comparison in (each for test in tests for each in comparisons(test, 1)):
        if any(map(is_rounded, comparison.operands)):
            return None
        for side, other in zip(comparison.operands, reversed(comparison.operands), strict=True):
            if not measured(other) and (keep := _more_than_last(kept_from_end(side))):
                return keep
            is_count = isinstance(side, ir.Const) or words_under(side) & (_KEEPING | SIZES)
            if is_count and ir.name_of(other) in counted and runs_backwards(loop):
                return side
            if {"last", "user"} <= words_of(side):
                return side  # the turn that has just ended is edited as the next begins
    for test in tests:
        for part in expanded(test, 2):
            bound = (part.low or part.high) if isinstance(part, ir.Slice) else None
            if bound and (keep := _more_than_last(kept_from_end(bound))):
                return keep
    return None


def _newest_tier(value: Node, loop: Block) -> Node | None:
    """Return the rank up to which a loop from the newest item lets a text stay longer."""
    if loop.source is None or ir.name_of(loop.source) != "enumerate" or not runs_backwards(loop):
        return None
    ranks = {each.name for each in bindings_in(loop) if each.start < loop.source.start}
    parts = [part for part in expanded(value, 1) if loop.holds(part.start)]
    tests = (test for part in parts for test in conditions(part, loop))
    for comparison in (each for test in tests for each in comparisons(test, 0)):
        if isinstance(comparison.operands[0], ir.Name) and comparison.operands[0].name in ranks:
            return comparison.operands[-1]
    return None


def _more_than_last(keep: Node | None) -> Node | None:
    return None if isinstance(keep, ir.Const) and keep.value == 1 else keep


def _sent_from(function: Scope) -> Trail | None:
    """Return the way to a request from the list that a function returns or edits in place."""
    for result in function.results:
        if result.value and is_message_list(result.value) and (trail := request_of(result.value)):
            return trail
    for head in filter(None, (block.source or block.test for block in function.facts.blocks)):
        for part in expanded(head, 2):
            if isinstance(part, (ir.Name, ir.Attr)) and words_of(part) & {"messages", "history"}:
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
