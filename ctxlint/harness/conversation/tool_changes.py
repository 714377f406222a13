"""Tool lists that differ between the requests of one conversation."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from ctxlint.code import ir, text_outline
from ctxlint.code.builtins import words
from ctxlint.code.identifiers import words_in
from ctxlint.code.ir import THIS, Block, BlockKind, Call, Node, Write
from ctxlint.code.ir_questions import (
    bindings_in,
    conditions,
    expanded,
    facts_of,
    inside,
    words_of,
    words_under,
)
from ctxlint.code.modules import defined_scope, family, files_mentioning, mentions
from ctxlint.code.scopes import Scope
from ctxlint.code.variables import reaching
from ctxlint.findings import Confidence
from ctxlint.harness.conversation.loops import agent_loops
from ctxlint.harness.conversation.tool_switches import (
    switches_between_requests,
    switches_by_mode,
    switches_by_named_mode,
)
from ctxlint.harness.conversation.turns import (
    HISTORY,
    TOOL_LISTS,
    first_turn,
    functions_run_by,
    is_turn,
    tools_given,
)
from ctxlint.patterns import lazy_pattern
from ctxlint.project.source import CODE, SourceFile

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
_OF_TOOLS = TOOL_LISTS | words("tool toolset allowed available")
_SAID = words("query question utterance input message msg text prompt")
_NOT_SAID = words("system id type config options count tokens")
_LOADED = words("loaded activated discovered unlocked revealed promoted")
_LOADING_TOOLS = [
    f"{verb}_{noun}".encode()
    for verb in ("load", "enable", "activate", "unlock")
    for noun in ("tool", "tools", "toolset")
]
_ADDED_TO = lazy_pattern(rb"\.(?:add|update)\(")
_SETTLED = words("support supports supported enabled disabled native capabilities provider mode")


class ToolChange(Struct, eq=False):
    node: Node  # where the list is chosen
    request: Node  # where it is sent
    every: Literal["request", "turn"]
    confidence: Confidence
    is_switch: bool = False  # a phase or a mode has its own list


def tool_changes(file: SourceFile) -> Iterator[ToolChange]:
    for place, flag in (*switches_by_mode(file), *switches_by_named_mode(file)):
        yield ToolChange(place, flag, "turn", Confidence.MEDIUM, is_switch=True)
    if not text_outline.speaks_of_messages(file):
        return
    for loop in agent_loops(file):
        for tools in () if loop.recursion else tools_given(loop.turn[0]):
            yield from _changed_in_loop(tools, loop.body)
    for function in _choosing_functions(file):
        yield from _chosen_by_message(function)
    for place, other in switches_between_requests(file):
        yield ToolChange(place, other, "turn", Confidence.MEDIUM, is_switch=True)


def _changed_in_loop(tools: Node, loop: Block) -> Iterator[ToolChange]:
    varying = {ir.name_of(binding) for binding in bindings_in(loop) if _varies(binding, loop)}
    for place, inputs in _choices(tools, loop):
        read = [part for each in inputs for part in each.walk()]
        by_history = _selects(place) and any(words_of(part) & HISTORY for part in read)
        if by_history or any(ir.name_of(part) in varying for part in read):
            if _selects(place):  # its other arguments may well be settled
                inputs = [part for part in read if ir.name_of(part) in varying]
            behind = (part for each in inputs for part in expanded(each, 1))
            doubts = _SETTLED - {"mode"} if _switches_mode(loop) else _SETTLED
            doubtful = any(words_of(part) & doubts for part in behind)
            confidence = Confidence.LOW if doubtful else Confidence.MEDIUM
            yield ToolChange(place, tools, "request", confidence)
            return
    for part in (part for part in expanded(tools, 2) if loop.holds(part.start)):
        varies = _follows_history(part, loop) or _is_filtered_by_outcomes(part, loop)
        if varies or _lists_loaded_tools(part, 2) or _is_relisted(part):
            yield ToolChange(part, tools, "request", Confidence.MEDIUM)
            return


def _switches_mode(loop: Block) -> bool:
    return any("mode" in words_of(each) and conditions(each, loop) for each in bindings_in(loop))


def _is_filtered_by_outcomes(tools: Node, loop: Block) -> bool:
    """Tell a list that leaves out, or keeps, the names which the loop collects as it goes."""
    if not (isinstance(tools, ir.Items) or ir.name_of(tools) == "filter"):
        return False
    collected = (each for each in bindings_in(loop) if each.call and each.call.name == "add")
    return any(
        tools.start < node.start < tools.end
        for each in collected
        for node in mentions(tools.file, ir.name_of(each), within=loop.scope)
    )


def _follows_history(node: Node, loop: Block) -> bool:
    """Tell a call for tools that is given something worked out from the messages at this step."""
    if not isinstance(node, Call) or not words_of(node) & TOOL_LISTS:
        return False
    given = (part for each in (*node.args, *node.keywords) for part in expanded(each, 1))
    return any(
        words_of(part) & HISTORY and loop.holds(part.start) and isinstance(part.parent, Call)
        for part in given
    )


def _lists_loaded_tools(node: Node, depth: int) -> bool:
    """Tell a list that goes by a set of names to which tools are added as they are asked for."""
    if isinstance(node, Call):
        functions = functions_run_by(node) if depth and words_of(node) & TOOL_LISTS else []
        facts = [each.facts for outer in functions for each in (outer, *outer.facts.scopes)]
        names = (n for each in facts for group in each.mentions.values() for n in group)
        calls = (call for each in facts for call in each.calls)
        return any(map(_is_loaded_set, names)) or any(
            _lists_loaded_tools(call, depth - 1) for call in calls
        )
    if isinstance(node, ir.Items) and node.items and node.items[0].block is not node.block:
        groups = facts_of(node).mentions.values()
        return any(node.start < n.start < node.end and _is_loaded_set(n) for g in groups for n in g)
    return False


def _is_relisted(node: Node) -> bool:
    """Tell a list that is made anew for each step, in a project with a tool that loads tools."""
    if not isinstance(node, Call) or not words_of(node) & TOOL_LISTS:
        return False
    return any(node.project.holds(name, CODE, (b'"', b"'")) for name in _LOADING_TOOLS)


def _is_loaded_set(node: Node) -> bool:
    if not isinstance(node, (ir.Name, ir.Attr)) or not words_of(node) & _LOADED:
        return False
    return bool(files_mentioning(node, node.name, family(node.file), _ADDED_TO))


def _choices(tools: Node, loop: Block) -> Iterator[tuple[Node, list[Node]]]:
    """Yield the places in a loop that choose what a list holds, each with what it goes by."""
    for part in (part for part in expanded(tools, 3) if loop.holds(part.start)):
        if isinstance(part, ir.Choice) and part.test:
            if part is tools or words_under(part.parent or part) & _OF_TOOLS:
                yield part, [part.test]
        elif isinstance(part, Call) and _selects(part):
            yield part, [*part.args, *part.keywords]
        elif words_of(part) & TOOL_LISTS and (write := _conditional_write(part, loop)):
            yield write, conditions(write, loop)


def _varies(binding: ir.Binding, loop: Block) -> bool:
    """Tell a variable that may differ from one step to the next."""
    if binding.call or inside(BlockKind.HANDLER, binding, loop) or words_of(binding) & TOOL_LISTS:
        return False
    if binding.write is Write.EXTEND or conditions(binding, loop):
        return True
    value = binding.value
    return isinstance(value, (ir.Index, ir.Op)) or (isinstance(value, Call) and bool(value.args))


def _conditional_write(tools: Node, loop: Block) -> ir.Binding | None:
    """Return a write in a branch of the loop to a list that lives across its steps."""
    writes = [b for b in bindings_in(loop) if ir.name_of(b) == ir.name_of(tools)]
    return next(
        (
            write
            for write in writes
            if conditions(write, loop) and not inside(BlockKind.HANDLER, write, loop)
        ),
        None,
    )


def _selects(node: Node) -> bool:
    picking = {"select", "filter", "pick", "choose", "relevant", "retrieve", "route", "rank"}
    if not isinstance(node, Call) or not words_of(node) & picking:
        return False
    return bool(words_under(node.callee) & {"tools", "tool"} or words_of(node.parent) & TOOL_LISTS)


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


def message_parameters(function: Scope) -> set[str]:
    """Return the parameters that hold what the user has just said."""
    return {
        param.name
        for param in function.params
        if (own := words_in(param.name)) & _SAID and not own & _NOT_SAID
    }


def _chosen_by_message(function: Scope) -> Iterator[ToolChange]:
    said = message_parameters(function)
    for call in function.facts.calls if said else ():
        if not is_turn(call) and not (call.option("tools") and call.option("messages")):
            continue
        for tools in tools_given(call):
            choice = _choice_by(tools, said) or _filter_by(tools, said)
            if choice and continues_conversation(call, function):
                yield ToolChange(choice, tools, "turn", Confidence.MEDIUM)
                return
    # The request may be made by a helper.
    for call in filter(_selects, function.facts.calls if said else ()):
        if any(ir.name_of(arg) in said for arg in (*call.args, *(k.value for k in call.keywords))):
            turn = first_turn(each for each in function.facts.calls if each.start > call.end)
            if turn and continues_conversation(turn[0], function):
                yield ToolChange(call, turn[-1], "turn", Confidence.MEDIUM)
                return
            if not turn and _reads_kept_history(function):
                yield ToolChange(call, call, "turn", Confidence.MEDIUM)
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


def _filter_by(tools: Node, said: set[str]) -> Node | None:
    """Return a filter of the list whose test reads something worked out from the message."""
    for part in expanded(tools, 4):
        test = defined_scope(part.args[0]) if isinstance(part, Call) and part.args else None
        if test and ir.name_of(part) == "filter":
            reads = (node for group in test.facts.mentions.values() for node in group)
            sources = (p for read in reads if isinstance(read, ir.Name) for p in expanded(read, 1))
            if any(isinstance(each, ir.Name) and each.name in said for each in sources):
                return test.definition
    return None


def continues_conversation(request: Call, function: Scope) -> bool:
    """Tell whether the messages outlive the call of the function, as a field or an argument."""
    given = (part for each in request.children()[1:] for part in expanded(each, 2))
    return any(map(_is_kept_history, (*given, *function.bindings(THIS))))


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
