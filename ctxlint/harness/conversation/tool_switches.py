"""Tool lists that one conversation switches between: by its phase, or by a mode that is toggled."""

from collections.abc import Iterator
from itertools import combinations, filterfalse, pairwise

from ctxlint.code import ir, text_outline
from ctxlint.code.builtins import words
from ctxlint.code.identifiers import words_in
from ctxlint.code.ir import BlockKind, Call, Node
from ctxlint.code.ir_questions import (
    are_exclusive,
    bindings_in,
    calls_in,
    expanded,
    facts_of,
    holders_of,
    inside,
    loop_around,
    words_of,
    words_under,
)
from ctxlint.code.meanings import CONSTRUCTORS
from ctxlint.code.modules import family, mentions, words_matching
from ctxlint.code.scopes import Scope
from ctxlint.code.variables import definition_of
from ctxlint.harness.conversation.turns import HISTORY, TOOL_LISTS, is_turn, tools_given
from ctxlint.harness.conversation.uses import field_reads
from ctxlint.harness.matching import CALLED
from ctxlint.harness.model_call import call_of
from ctxlint.patterns import lazy_pattern
from ctxlint.project.source import SourceFile
from ctxlint.scanning import occurrences

# The place where the list changes, and the place that it is compared with or sent from.
Switch = tuple[Node, Node]

_ANSWER_WORDS = (b"tool_call_id", b"tool_use_id", b"tool_name", b"toolCallId")
_ASKS = lazy_pattern(rb"(?:\.(?:create|chat\w*|complete|stream)|completion)\(")
_ASK_TEXT = (b".create(", b".chat", b".complete(", b".stream(", b"completion(")
_OFFERED = lazy_pattern(rb"(?:=|: )([A-Za-z_][^,\n]*)")
_PLAN_FLAGS = frozenset(b"plan_mode _plan_mode planMode _planMode in_plan_mode isPlanMode".split())
_SETTERS = frozenset(b"set_tools setTools set_active_tools setActiveTools update_tools".split())
_PLAN_ENTRIES = frozenset(b"enter_plan_mode _enter_plan_mode enterPlanMode".split())
_ENTERING = words("enter toggle switch mode")
_TOGGLED = lazy_pattern(rb"(?:[\"']\])? = (?:not |!|[Tt]rue|enabled|on\b)")
_OF_STATE = (b".", b'["', b"['")
_SET_TO_PLAN = lazy_pattern(rb" = [\"']plan\b")
_NOT_OFFERED = words("saved previous original used called names name text prompt description count")
# A list of allowed or blocked tools is a gate on their calls, which is the remedy.
_OFFERED_LISTS = TOOL_LISTS | words("tool active available current agent llm")
_CLOSING = [
    lazy_pattern(rb"[Ff]inal(?:i[sz]|_?(?i:answer|summary|response|reply|turn|call))"),
    lazy_pattern(rb"[Ww]rap_?[Uu]p"),
    lazy_pattern(rb"[Ff]orced?_?(?i:answer|summary|response|reply|conclu)"),
    lazy_pattern(rb"[Mm]ax_?(?i:iter|step|turn|round)"),
    lazy_pattern(rb"[Ss]ummary_?[Tt]urn"),
]
_NO_TOOLS = ("None", "[]", "undefined", "null")
_NEAR = 300


def switches_between_requests(file: SourceFile) -> Iterator[Switch]:
    for stretch in dict.fromkeys(_asking_twice(file)):
        function = text_outline.function_of(file, stretch)
        yield from _unlike_requests(function) if function else ()


def _asking_twice(file: SourceFile) -> Iterator[text_outline.Stretch]:
    """Yield the functions whose text suggests two requests, which do not offer the same tools."""
    data = file.data
    if file.words.isdisjoint((b"tools", b"TOOLS")):
        return
    asks_twice = sum(len(occurrences(data, ask)) for ask in _ASK_TEXT) > 1
    answers = (at for word in _ANSWER_WORDS for at in file.offsets(word))
    for at in answers if asks_twice else ():
        if stretch := next(text_outline.stretches_around(file, [at])):
            before = data[stretch.start : at]
            after = text_outline.text_of_stretch(file, stretch)[at - stretch.start :]
            if b"tools" in before.lower() and _ASKS.search(before) and _ASKS.search(after):
                yield stretch
    offers = (_OFFERED.match(data, at + len(b"tools")) for at in file.offsets(b"tools"))
    asked = [offer for offer in offers if offer and _may_be_in_a_request(data, offer.start())]
    for first, second in pairwise(asked):
        if first[1] != second[1]:
            one, other = text_outline.stretches_around(file, [first.start(), second.start()])
            yield from [one] if one and one == other else ()


def _may_be_in_a_request(data: bytes, at: int) -> bool:
    before = data[max(at - _NEAR, 0) : at].lower()
    return text_outline.holds_any(before, b"llm(", b".create(", b"chat(", b"completion(", b"model(")


def _unlike_requests(function: Scope) -> Iterator[Switch]:
    turns = [c for c in function.facts.calls if is_turn(c) and not inside(BlockKind.HANDLER, c)]
    for first, second in combinations(turns, 2):
        offers = [next(tools_given(call), None) for call in (first, second)]
        texts = {definition_of(offer).source_text if offer else "" for offer in offers}
        if offers[0] and len(texts) > 1 and _continues(first, second):
            yield (offers[1] or second.callee), offers[0]
            return


def _continues(first: Call, second: Call) -> bool:
    """Tell whether a request sends on the history of an earlier one, and does not replace it."""
    receivers = {
        call.receiver.source_text if call.receiver else call.name for call in (first, second)
    }
    if (first.name != second.name and len(receivers) > 1) or are_exclusive(second, first):
        return False
    if any(block.exits and not block.holds(second.start) for block in first.block.outwards()):
        return False
    if any(map(_is_unpacked, second.walk())):
        return False
    histories = [_history_of(first), _history_of(second)]
    if not any(histories):  # the object keeps it
        return ir.name_of(first.receiver) == ir.THIS and not first.args and not second.args
    named = [each for each in histories if isinstance(each, (ir.Name, ir.Attr))]
    return (
        len(named) == 2
        and definition_of(named[0]).source_text == definition_of(named[1]).source_text
    )


def _is_unpacked(node: Node) -> bool:
    return isinstance(node, ir.Spread) or (isinstance(node, ir.Field) and not node.name)


def _history_of(request: Call) -> Node | None:
    named = (argument for argument in request.args if words_of(argument) & HISTORY)
    spread = (part for each in request.keywords if not each.name for part in expanded(each, 1))
    in_options = (each.get("messages") for each in spread if isinstance(each, ir.Record))
    return request.option("messages") or next(named, None) or next(in_options, None)


def closing_requests(file: SourceFile) -> Iterator[Switch]:
    """Yield where a helper asks for the final answer, with the history but not with its tools."""
    names = words_matching(file, _CLOSING) if b"tools" in file.words else ()
    stretches = text_outline.stretches(file) if names else ()
    named = (each for each in stretches if each.name.decode() in names)
    for function in filter(None, (text_outline.function_of(file, each) for each in named)):
        for call in filter(_sends_on_without_tools, function.facts.calls):
            others = filter(None, map(call_of, mentions(file, call.name, CALLED)))
            elsewhere = (other for other in others if other.scope is not function)
            if offer := next((each for other in elsewhere for each in _offer(other)), None):
                yield call.callee, offer
                break


def _offer(request: Call) -> Iterator[Node]:
    return (each for each in tools_given(request) if each.source_text not in _NO_TOOLS)


def _sends_on_without_tools(call: Call) -> bool:
    history = _history_of(call)
    if history is None or any(_offer(call)) or any(map(_is_unpacked, call.keywords)):
        return False
    if not (is_turn(call) or call.option("tools") or call.option("system")):
        return False
    given = {param.name for param in call.scope.params}
    parts = (each for each in expanded(history, 2) if words_of(each) & HISTORY)
    reads = (each for each in parts if isinstance(each, (ir.Name, ir.Attr)))
    kept = (each for each in reads if isinstance(each, ir.Attr) or each.name in given)
    # A history that is printed into a message opens another conversation.
    return any(not any(isinstance(h, ir.Concat) for h in holders_of(each)) for each in kept)


def switches_by_mode(file: SourceFile) -> Iterator[Switch]:
    """Yield the choice of a tool list by a plan mode that is switched as the session goes on."""
    for word in sorted(_PLAN_FLAGS & file.words):

        def is_near_tools(at: int) -> bool:
            return b"tools" in file.data[max(at - _NEAR // 3, 0) : at + _NEAR].lower()

        flags = mentions(file, word.decode(), where=is_near_tools)
        later = (flag for flag in flags if flag.scope.name not in CONSTRUCTORS)
        found = [(chosen, flag) for flag in later if (chosen := _list_chosen_by(flag))]
        if found and file.project.holds(word, family(file), _OF_STATE, _TOGGLED):
            # Another list may only be described in the prompt.
            yield max(found, key=lambda switch: _binds_tools(switch[0]))
            return


def switches_by_named_mode(file: SourceFile) -> Iterator[Switch]:
    """The same, for a mode that is known by its name: `mode == "plan"`."""

    def is_near_tools(at: int) -> bool:
        is_a_mode = b"ode" in file.data[max(at - 12, 0) : at]
        return is_a_mode and b"tools" in file.data[max(at - _NEAR // 3, 0) : at + _NEAR].lower()

    for name in mentions(file, "plan", before=(b'"', b"'"), where=is_near_tools):
        taker = name.parent
        if taker is None or name.scope.name in CONSTRUCTORS:
            continue
        if isinstance(taker, ir.Binding) and taker.path and name.block.test:
            calls = (call for call in calls_in(name.block) if call.start > taker.end)
            chosen: Node | None = next((c for c in calls if {"tools", "mode"} <= words_of(c)), None)
        elif isinstance(taker, ir.Op) and isinstance(mode := taker.operands[0], ir.Attr):
            is_set = file.project.holds(mode.name.encode(), family(file), (b".",), _SET_TO_PLAN)
            chosen = _list_chosen_by(taker) if is_set else None
        else:
            continue
        if chosen:
            yield chosen, taker
            return


def switches_by_setter(file: SourceFile) -> Iterator[Switch]:
    """Yield the call that gives a running agent the tools of its plan mode."""
    for word in sorted(_SETTERS & file.words):
        for setter in mentions(file, word.decode(), before=(b".",)):
            call = setter.parent
            if (
                not isinstance(call, Call)
                or not call.args
                or not words_in(call.scope.name) & _ENTERING
            ):
                continue
            if "plan" in words_under(call.args[0]) and isinstance(call.receiver, ir.Attr):
                yield call, call.args[0]
                return


def _list_chosen_by(flag: Node) -> Node | None:
    choice = flag.parent
    if isinstance(choice, ir.Choice) and choice.test is flag:
        return choice if _takes_tools(choice.parent) else None
    for branch in (block for block in facts_of(flag).blocks if block.test is flag):
        exits = (each for each in facts_of(flag).exits if each.block is branch and each.value)
        writes = (each for each in bindings_in(branch) if each.block is branch)
        bound = filter(_binds_tools, calls_in(branch))
        return next(bound, None) or next(filter(_takes_tools, (*writes, *exits)), None)
    return None


def _binds_tools(node: Node) -> bool:
    return isinstance(node, Call) and words_of(node) == {"bind", "tools"}


def _takes_tools(taker: Node | None) -> bool:
    own = words_in(taker.scope.name) if isinstance(taker, ir.Exit) else words_of(taker)
    return bool(own & TOOL_LISTS and own & {"tool", "tools"}) and not own & _NOT_OFFERED


def switches_on_entering(file: SourceFile) -> Iterator[Switch]:
    """Yield where an agent replaces its own tools, as it enters its plan mode."""
    entries = _PLAN_ENTRIES & file.words
    stretches = (each for each in text_outline.stretches(file) if each.name in entries)
    functions = (text_outline.function_of(file, each) for each in stretches) if entries else ()
    for function in filter(None, functions):
        writes = (each for each in function.bindings(ir.THIS) if not each.call)
        offered = (each for each in writes if words_of(each) <= _OFFERED_LISTS)
        if write := next(filterfalse(_only_gates_calls, filter(_takes_tools, offered)), None):
            yield write, write.value


def _only_gates_calls(write: ir.Binding) -> bool:
    """Tell a list that is only asked whether it has the tool of a call."""
    holder = ir.Name(write.start, write.end, write.block, ir.THIS)
    reads = [
        each for each in field_reads(holder, ir.name_of(write)) if each.scope is not write.scope
    ]
    return bool(reads) and all(map(_is_searched_for_a_call, reads))


def _is_searched_for_a_call(tools: Node) -> bool:
    """A search for each tool of a list, in contrast, may choose those that are offered."""
    test = tools.parent
    if isinstance(test, ir.Attr) and test.name in ("has", "includes"):
        test = test.parent
    elif not (isinstance(test, ir.Op) and test.operator in ("in", "not in")):
        return False
    loop = loop_around(tools)
    if loop and loop.source:
        return bool(words_under(loop.source) & {"call", "calls", "content"})
    return test is not None and bool(tools.scope.name)
