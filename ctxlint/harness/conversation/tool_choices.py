"""Tool lists that are narrowed by what the user has just said.

They are found where they are chosen, since the way from there to a request is often out of sight.
"""

from bisect import bisect_left
from collections.abc import Iterator
from operator import attrgetter

from ctxlint.code import ir, text_outline
from ctxlint.code.builtins import words
from ctxlint.code.ir import Call, Node
from ctxlint.code.ir_questions import conditions, expanded, words_of, words_under
from ctxlint.code.modules import defined_scope
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.code.variables import reaching
from ctxlint.harness.conversation.recurrence import is_newest_message, keeps_history, recurs
from ctxlint.harness.conversation.tool_changes import message_parameters, selects_tools
from ctxlint.harness.conversation.turns import (
    HISTORY,
    TOOL_LISTS,
    first_turn,
    is_turn,
    tools_given,
)
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import memo
from ctxlint.project.source import SourceFile
from ctxlint.scanning import matches_at

# Where the list is chosen, and where it is sent.
Choice = tuple[Node, Node]

_GIVEN = rb"(?::[^=\n]{1,60})? ?[=:] ?([^\n]{1,160}(?:(?<=\()\n[^\n]{1,80})?)"
# One pattern for each name, since a search is quick only for a literal start.
_ASSIGNED = [lazy_pattern(name + _GIVEN) for name in (b"ools(?:_\\w+)?", b"chemas")]
_SAID_TEXT = lazy_pattern(
    rb"query|user_?(?:input|message|text|msg)|question|intent|\((?:message|text|prompt)[,)]"
)
_SAID_PARAMETER = lazy_pattern(
    rb"[(,]\s*(?:user_?)?(?:query|question|utterance|input|message|msg|text|prompt) ?[:,=)]"
)
_SAID_NAMES = frozenset(
    b"""prompt query message question user_input user_message user_prompt user_query userInput
    userMessage userPrompt userQuery""".split()
)
_ASSIGNED_CALL = lazy_pattern(rb" = (?:await )?[\w.]+\(\Z")
_NEAR = 1000
_NARROWED = lazy_pattern(
    rb"(?::[^=\n]{1,60})? = (?:[^;\n]{0,160}?|[^;\n]{0,80}\n[^;\n]{0,80}\n?[^;\n]{0,80}?)"
    rb"(?:filter|[sS]elect|[pP]ick|[cC]hoose|[rR]elevant|[rR]oute|_?[fF]or_?[tTmMqQ]| if |\? )"
)
_NEWEST_TEXT = lazy_pattern(
    rb"(?:[uU]ser|[lL]ast|[lL]atest)_?(?:[mM]e?s|[iI]nput|[tT]ext|[pP]rompt|[qQ]uer)"
)
_NOT_OFFERED = words("used called pending executed completed failed recent has requested")
# A parameter of these names is as often a record of options, or a message of the model.
_VAGUE = words("input msg")
_TEXT_FIELDS = ("content", "text", "length")
_DEEPEST = 5


def choices_by_message(file: SourceFile) -> Iterator[Choice]:
    """Yield one choice for each function."""
    found = [
        each for function in _choosing_functions(file) for each in _chosen_by_message(function)
    ]
    yield from found
    told = {place.scope for place, _ in found}
    for write in _narrowed_lists(file):
        function = write.scope
        if function in told or not any(said_behind(write.value)):
            continue
        turn = first_turn(call for call in function.facts.calls if call.start > write.end)
        if turn and (_continues_conversation(turn[0], function) or _goes_on(write)):
            told.add(function)
            yield write.value, turn[-1]


def said_behind(value: Node) -> Iterator[Node]:
    """Yield the reads of the user's message from which a value is worked out."""
    return filter(_is_said, _inputs(value, _DEEPEST, set()))


def _goes_on(write: ir.Binding) -> bool:
    return keeps_history(write.scope) and recurs(write)


def _narrowed_lists(file: SourceFile) -> Iterator[ir.Binding]:
    places = [match.start() for match in matches_at(file.data, b"ools", _NARROWED)]
    stretches = text_outline.stretches_around(file, places) if places else ()
    last_in = dict(zip(stretches, places, strict=True))
    functions = (
        text_outline.scope_at(file, at)
        for stretch, at in last_in.items()
        if stretch and _NEWEST_TEXT.search(file.data, stretch.start, at + _NEAR)
    )
    for function in dict.fromkeys(functions):
        groups = function.facts.bindings.values() if function.kind is ScopeKind.FUNCTION else ()
        for write in sorted((each for group in groups for each in group), key=lambda b: b.start):
            own = words_of(write)
            if (
                "tools" in own
                and not own & _NOT_OFFERED
                and not write.call
                and _narrows(write.value)
            ):
                yield write


def _narrows(value: Node) -> bool:
    if isinstance(value, Call):
        return selects_tools(value) or {"tools", "for"} <= words_of(value)
    return is_comprehension(value) or (isinstance(value, ir.Choice) and value.test is not None)


def is_comprehension(node: Node) -> bool:
    return isinstance(node, ir.Items) and bool(node.items) and node.items[0].block is not node.block


def _inputs(node: Node, depth: int, seen: set[Node]) -> Iterator[Node]:
    """Yield what a value is worked out from in its function, also by callbacks and filters."""
    for part in (each for each in node.walk() if each not in seen):
        seen.add(part)
        yield part
        for name in names_within(part):
            yield from _inputs(name, depth, seen)
        if depth and isinstance(part, ir.Name) and part.name != ir.THIS:
            for write in reaching(part):
                is_local = write.scope.kind is ScopeKind.FUNCTION and not write.path
                if is_local and write.start < part.start and not write.call:
                    yield from _inputs(write.value, depth - 1, seen)


def names_within(node: Node) -> list[ir.Name]:
    callback = defined_scope(node)
    if not callback and not is_comprehension(node):
        return []
    names = _names_of(callback or node.scope)
    first, last = (bisect_left(names, at, key=attrgetter("start")) for at in (node.start, node.end))
    return names[first:last]


@memo
def _names_of(function: Scope) -> list[ir.Name]:
    groups = function.facts.mentions.values()
    names = (each for group in groups for each in group if isinstance(each, ir.Name))
    return sorted(names, key=attrgetter("start"))


def _is_said(node: Node) -> bool:
    part = node.parent
    if isinstance(part, ir.Attr) and not _is_method(part) and part.name not in _TEXT_FIELDS:
        return False  # who sent it, or where
    given = message_parameters(node.scope) if node.scope.kind is ScopeKind.FUNCTION else set()
    return (isinstance(node, ir.Name) and node.name in given - _VAGUE) or is_newest_message(node)


def _choosing_functions(file: SourceFile) -> Iterator[Scope]:
    """Yield the functions whose text chooses tools near a user's message, and has a history."""
    data = file.data
    places = [
        match.start()
        for pattern in _ASSIGNED
        for match in pattern.finditer(data)
        if _SAID_TEXT.search(match[1].lower())
        or b"if " in data[max(match.start() - 120, 0) : match.start()]
    ]
    if file.holds(b"tools"):
        places += (at for at in _judgements(file) if b"ools" in data[at : at + _NEAR])
    for stretch in dict.fromkeys(text_outline.stretches_around(file, places) if places else ()):
        text = text_outline.text_of_stretch(file, stretch).lower() if stretch else b""
        takes_message = _SAID_PARAMETER.search(text.partition(b")")[0] + b")")
        if stretch and takes_message and text_outline.holds_any(text, b"messages", b"history"):
            yield from filter(None, [text_outline.function_of(file, stretch)])


def _judgements(file: SourceFile) -> Iterator[int]:
    """Yield where a variable is set by a call that is given the user's message and no more."""
    for word in sorted(_SAID_NAMES & file.words):
        for at in file.offsets_after((b"(",), word):
            is_alone = file.data.startswith(b")", at + len(word))
            if is_alone and _ASSIGNED_CALL.search(file.data, max(at - 80, 0), at):
                yield at


def _chosen_by_message(function: Scope) -> Iterator[Choice]:
    said = message_parameters(function)
    for call in function.facts.calls if said else ():
        if not is_turn(call) and not (call.option("tools") and call.option("messages")):
            continue
        for tools in tools_given(call):
            choice = _choice_by(tools, said)
            if choice and _continues_conversation(call, function):
                yield choice, tools
                return
    # The request may be made by a helper.
    for call in filter(selects_tools, function.facts.calls if said else ()):
        if any(ir.name_of(arg) in said for arg in (*call.args, *(k.value for k in call.keywords))):
            turn = first_turn(each for each in function.facts.calls if each.start > call.end)
            if turn and _continues_conversation(turn[0], function):
                yield call, turn[-1]
                return
            if not turn and _reads_kept_history(function):
                yield call, call
                return


def _reads_kept_history(function: Scope) -> bool:
    named = (function.facts.mentions.get(word, ()) for word in sorted(HISTORY))
    return any(isinstance(node, ir.Attr) for group in named for node in group)


def _choice_by(tools: Node, said: set[str]) -> Node | None:
    """Return the first place at which the user's message decides what a list holds."""

    def depends(node: Node) -> bool:
        return any(isinstance(p, ir.Name) and p.name in said for p in expanded(node, 2))

    for part in expanded(tools, 2):
        if isinstance(part, Call) and "tools" in words_under(part.callee) | words_of(part.parent):
            if any(isinstance(arg, ir.Name) and arg.name in said for arg in part.args):
                return part
        elif isinstance(part, ir.Choice) and part.test and depends(part.test):
            return part
        elif isinstance(part, ir.Name) and words_of(part) & TOOL_LISTS:
            writes = [b for b in reaching(part) if b.scope is part.scope]
            for write in writes if len(writes) > 1 else ():
                if any(map(depends, conditions(write))):
                    return write
    return None


def _continues_conversation(request: Call, function: Scope) -> bool:
    """Tell whether the messages outlive the call of the function, as a field or an argument."""
    given = (part for each in request.children()[1:] for part in expanded(each, 2))
    return any(map(_is_kept_history, (*given, *function.bindings(ir.THIS))))


def _is_kept_history(node: Node) -> bool:
    own = words_of(node)
    if isinstance(node, Call):
        return "history" in own and bool(own & {"get", "load"})
    if isinstance(node, ir.Name):
        return bool(own & {"histories", "conversations"})  # one for each user
    is_kept = isinstance(node, (ir.Attr, ir.Param, ir.Binding)) and not _is_method(node)
    return is_kept and bool(own & HISTORY)


def _is_method(node: Node) -> bool:
    return isinstance(node.parent, Call) and node.parent.callee is node
