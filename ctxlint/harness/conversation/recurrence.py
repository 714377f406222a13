"""Whether code runs again for each message or step of one conversation."""

from collections.abc import Iterable
from itertools import takewhile

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.calls import callers, is_popular, passed
from ctxlint.code.identifiers import last_word, words_in
from ctxlint.code.ir import Block, BlockKind, Call, Node, Write, name_of
from ctxlint.code.ir_questions import (
    calls_in,
    conditions,
    facts_of,
    in_loop,
    loop_around,
    loops_around,
    words_of,
)
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.code.variables import definition_of, home
from ctxlint.harness.conversation.tool_changes import message_parameters
from ctxlint.harness.conversation.turns import first_turn, functions_run_by, is_agent_run
from ctxlint.harness.given import is_left_empty
from ctxlint.harness.keeping import is_set_once
from ctxlint.harness.names import is_history
from ctxlint.harness.occasions import is_occasional, reads_user, switches_a_setting
from ctxlint.patterns import name_pattern
from ctxlint.project.project import memo

_MOST_LEVELS, _MOST_CALLERS = 4, 6
_MAKES_USER_MESSAGE = name_pattern(
    r"(?i)_?(?:add|append|push)_?(?:user|human)(?:_?(?:message|turn|msg))?"
    r"|(?:human|user)_?message"
)
_USERS_WORDS = words("input message msg prompt text query question request content")
# Words for a separate conversation.
ELSEWHERE = words("subagent subagents sub fork spawn delegate extract aextract")
_FROM_THE_END = words("reversed reverse last pop")
_LONGEST_SEARCH = 300
_MAKING = words("deque new create init initial build")
_LOADING = words("get load fetch read")
_SAID_NAMES = ("message", "query", "question")
_THREAD_KEYS = ("thread_id", "threadId", "checkpointer", "previous_response_id")


def recurs(node: Node, levels: int = _MOST_LEVELS) -> bool:
    if is_occasional(node) or _is_made_once(node):
        return False
    if any(map(holds_turns, loops_around(node))):
        return True
    function = node.scope.named
    callbacks = takewhile(lambda scope: scope is not function, node.scope.outwards())
    if any(_runs_each_turn(callback, 0) for callback in callbacks):
        return True
    return function.kind is ScopeKind.FUNCTION and _runs_each_turn(function, levels)


def is_made_for_a_turn(value: Node) -> bool:
    """Tell a value that is made anew for one call of a function that runs on every turn."""
    if is_occasional(value) or value.scope.kind is not ScopeKind.FUNCTION:
        return False
    holder, uses = value.parent, [value]
    if isinstance(holder, ir.Binding) and not holder.path and value.scope.name != "main":
        reads = facts_of(holder).mentions.get(holder.name, ())
        uses = [read for read in reads if loop_around(read) is loop_around(value)]
    return any(map(_is_given_to_a_turn, uses))


def _is_given_to_a_turn(value: Node) -> bool:
    holder = value.parent
    while isinstance(holder, (ir.Field, ir.Record)):
        holder = holder.parent
    functions = functions_run_by(holder) if isinstance(holder, Call) else []
    return any(
        _runs_each_turn(function, 0) and not _leaves_out_history(holder, function)
        for function in functions
        if isinstance(holder, Call)
    )


def _leaves_out_history(call: Call, function: Scope) -> bool:
    """Tell a call that starts a conversation with a function which could go on with one."""
    params = [param for param in function.params if is_history(param.name)]
    given = (node for param in params for node, _ in passed(call, param))
    return bool(params) and all(isinstance(n, ir.Const) or is_left_empty(n) for n in given)


def _is_made_once(node: Node) -> bool:
    """Recognise `if prompt is None: prompt = build()`."""
    holder = node
    while not isinstance(holder, ir.Binding) and (outer := holder.parent or _callback(holder)):
        holder = outer
    is_assigned = isinstance(holder, ir.Binding) and holder.write is Write.ASSIGN
    if isinstance(holder, ir.Binding) and is_assigned and is_set_once(holder):
        return True
    tests = (part for test in conditions(holder) for part in test.walk())
    return is_assigned and any(name_of(part) == name_of(holder) for part in tests)


def _callback(result: Node) -> Node | None:
    """Go on from the result of a `then` callback to the promise that gives it."""
    definition = result.scope.definition if isinstance(result, ir.Exit) else None
    return definition if definition and name_of(definition.parent) == "then" else None


@memo
def _runs_each_turn(function: Scope, levels: int) -> bool:
    if words_in(function.name) & ELSEWHERE or switches_a_setting(function):
        return False
    keeps = keeps_history(function)
    if not keeps and _makes_history(function):
        return False
    given = (param.name for param in function.params)
    asks = keeps and _asks(function.facts.calls)
    is_given_talk = message_parameters(function) or any(map(is_history, given))
    if keeps and is_given_talk and _loads_history(function):
        return True
    adds_message = _adds_user_message(function) or (
        message_parameters(function) and "user" in function.facts.mentions
    )
    if (
        (keeps and adds_message)
        or _is_given_both(function)
        or (asks and is_given_talk)
        or _serves_chat(function)
    ):
        return True
    calls = callers(function) if levels and not is_popular(function) else []
    if not calls:
        return asks and (function.owner is not None or not function.name)
    return any(recurs(call, levels - 1) for call in calls[:_MOST_CALLERS])


def _loads_history(function: Scope) -> bool:
    """Tell a function that asks a store for the history, and so goes on with a conversation."""
    writes = (each for each in _histories(function) if isinstance(each, ir.Binding))
    return any(
        isinstance(write.value, Call)
        and not (write.path or in_loop(write))
        and words_of(write.value) & _LOADING
        and last_word(write.name) == "history"
        for write in writes
    )


def _serves_chat(function: Scope) -> bool:
    """Tell a web server's handler that is sent a history, or loads one, and hands it on."""
    if not any(param.name in ("req", "request") for param in function.params):
        return False
    names = words_in(function.name).union(*(words_in(call.name) for call in function.facts.calls))
    is_chat = names & {"chat", "agent"} or function.name == "POST"
    return bool(is_chat and _histories(function))


def holds_turns(loop: Block) -> bool:
    """Tell a loop of steps or of the user's messages from one over separate jobs."""
    repeats = loop.source is None or name_of(loop.source) == "range"
    calls = calls_in(loop) if repeats else []
    if any(map(reads_user, calls)):
        return True
    return any(map(is_history, facts_of(loop).mentions)) and _asks(calls)


def counts_steps(write: ir.Binding) -> bool:
    value = write.value
    if write.path or write.scope.kind is not ScopeKind.FUNCTION:
        return False
    if isinstance(value, ir.Index) and not value.key and name_of(value.base) == "range":
        return holds_turns(write.block)
    if not isinstance(value, ir.Const) or value.value not in (0, 1):
        return False
    # The head of a JavaScript `for`, or a step in the body of a loop.
    loops = (each for each in facts_of(write).blocks if each.kind is BlockKind.LOOP)
    counts = write.write is Write.EXTEND
    return any(
        loop.holds(write.start)
        and (counts or (loop.test and write.end <= loop.test.start))
        and holds_turns(loop)
        for loop in loops
    )


def _asks(calls: Iterable[Call]) -> bool:
    calls = list(calls)
    if any(call.option("system") and call.option("messages") for call in calls):
        return True
    return any(map(is_agent_run, calls)) or bool(first_turn(calls))


def _histories(function: Scope) -> list[Node]:
    mentions = function.facts.mentions
    return [node for name, nodes in mentions.items() if is_history(name) for node in nodes]


def keeps_history(function: Scope) -> bool:
    """Tell whether a function goes on with a history that was there before it was called."""
    if any(key in function.facts.mentions for key in _THREAD_KEYS):
        return True
    for call in function.facts.calls:
        if isinstance(call.receiver, ir.Attr) and _MAKES_USER_MESSAGE.fullmatch(call.name):
            return True
    histories = _histories(function)
    started = {name_of(each) for each in histories if _starts_history(each)}
    return any(name_of(each) not in started and _is_from_outside(each) for each in histories)


def _makes_history(function: Scope) -> bool:
    return any(map(_starts_history, _histories(function)))


def _starts_history(node: Node) -> bool:
    if not isinstance(node, ir.Binding) or node.write is not Write.ASSIGN:
        return False
    is_written_out = isinstance(node.value, ir.Items) and not any(
        isinstance(item, ir.Spread) or item.block is not node.block for item in node.value.items
    )
    tests = (part for test in conditions(node) for part in test.walk())
    return is_written_out and not any(is_history(name_of(part)) for part in tests)


def _is_from_outside(history: Node) -> bool:
    if isinstance(history, ir.Attr):
        user = history.parent  # `client.messages.create` is no history
        return not (isinstance(user, ir.Attr) and user.name in ("create", "stream"))
    if not isinstance(history, ir.Name):
        return False
    call = history.parent
    given = call.args if isinstance(call, Call) and call.callee is history else []
    if any(is_history(name_of(each)) for each in given):
        return False  # a function such as `compact_messages`, which is judged by its argument
    made = definition_of(history) if last_word(history.name) == "history" else None
    if isinstance(made, Call) and made.receiver and words_in(made.name).isdisjoint(_MAKING):
        return True  # a store is asked for it
    params = (param.name for param in history.scope.params)
    return history.name in params or home(history) is not history.scope


@memo
def said_in(function: Scope) -> frozenset[str]:
    """Return the variables that a function adds to a history as the user's message."""
    facts = function.facts
    texts = [
        call.option("content") or call.args[0]
        for call in facts.calls
        if _MAKES_USER_MESSAGE.fullmatch(call.name) and (call.args or call.option("content"))
    ]
    for role in (*facts.mentions.get("user", ()), *facts.mentions.get("USER", ())):
        holder = role.parent
        if isinstance(holder, Call) and holder.args[1:] and holder.args[0] is role:
            texts.append(holder.args[1])
        elif isinstance(holder, ir.Field) and holder.name == "role" and holder.parent:
            beside = holder.parent.children()
            texts += [f.value for f in beside if isinstance(f, ir.Field) and f.name == "content"]
    return frozenset(
        text.name
        for text in texts
        if isinstance(text, ir.Name) and not any(loop.source for loop in loops_around(text))
    )


def is_newest_message(node: Node) -> bool:
    """Tell an expression that is what the user has just said, by its use or by its name."""
    if not isinstance(node, (ir.Name, ir.Attr)):
        return False
    if isinstance(node, ir.Name) and (_is_typed_in(node) or _is_taken_from_history(node)):
        return True
    if last_word(node.name) in _USERS_WORDS and words_in(node.name) & {"user", "latest", "last"}:
        return "system" not in words_in(node.name)
    if isinstance(node, ir.Attr):
        return _is_last_message(node.base) and (
            isinstance(node.base, ir.Attr) or node.name in ("content", "text")
        )
    function = node.scope
    if function.kind is not ScopeKind.FUNCTION:
        return False
    builds_prompt = {"system", "prompt"} <= words_in(function.name)
    if node.name in _SAID_NAMES and (builds_prompt or _is_given_both(function)):
        return node.name in message_parameters(function)
    return node.name in said_in(function)


def _is_last_message(node: Node) -> bool:
    if isinstance(node, ir.Name) and _is_taken_from_history(node):
        return True
    made = definition_of(node)
    if isinstance(made, Call):
        return made.name == "at" and is_history(name_of(made.receiver))
    if isinstance(made, ir.Index):
        return is_history(name_of(made.base)) and made.source_text.endswith("length - 1]")
    return isinstance(made, ir.Attr) and made.name == "-1" and is_history(name_of(made.base))


def _is_taken_from_history(variable: ir.Name) -> bool:
    """Recognise a search for the last message of the user."""
    writes = facts_of(variable).bindings.get(variable.name, ())
    for write in writes[:1] if "user" in facts_of(variable).mentions else ():
        said = words_in(write.value.source_text[:_LONGEST_SEARCH])
        if "user" in said and said & _FROM_THE_END and any(map(is_history, said)):
            return True
    return False


def _adds_user_message(function: Scope) -> bool:
    """A function that does so in a loop of its own runs only once."""
    facts = function.facts
    roles = (r for r in facts.mentions.get("user", ()) if name_of(r.parent) == "role")
    makers = (call for call in facts.calls if _MAKES_USER_MESSAGE.fullmatch(call.name))
    said = (write for name in said_in(function) for write in facts.bindings.get(name, ()))
    return not all(map(in_loop, (*roles, *makers, *said)))


def _is_given_both(function: Scope) -> bool:
    """Tell a function that is handed a new message beside the history."""
    has_history = any(is_history(param.name) for param in function.params)
    return has_history and bool(message_parameters(function))


def _is_typed_in(variable: ir.Name) -> bool:
    if not in_loop(variable):
        return False
    writes = facts_of(variable).bindings.get(variable.name, ())
    return any(
        isinstance(part, Call) and reads_user(part) for each in writes for part in each.walk()
    )
