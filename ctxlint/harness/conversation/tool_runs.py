"""Where a loop runs the tools that a model has asked for."""

from collections.abc import Iterator
from itertools import chain

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.calls import target_of
from ctxlint.code.identifiers import words_in
from ctxlint.code.ir import Block, Call, Node, Write
from ctxlint.code.ir_questions import (
    bindings_in,
    calls_in,
    facts_of,
    mentioned_in,
    words_of,
    words_under,
)
from ctxlint.code.scopes import Scope
from ctxlint.harness.conversation.turns import (
    HISTORY,
    Route,
    functions_run_by,
    is_turn,
    tools_given,
)

TOOL_WORDS = words("tool tools function functions action actions")
_RUNNING = words(
    "execute aexecute exec run arun call dispatch handle invoke ainvoke process perform act"
)
_RUNNERS = words("tool tools registry executor toolbox toolkit dispatcher env sandbox subprocess")
_REPLIES = words("response reply completion batch step turn output")
_DEEPEST = 2
_REQUESTED = words("call calls use uses result results response responses output message")
_ANSWER_KEYS = words("tool_call_id tool_use_id toolCallId tool_result function_call_output")


def is_about_calls(node: Node) -> bool:
    return bool(words_of(node) & {"calls", "uses"})


def answers_calls(loop: Block) -> bool:
    names = mentioned_in(loop)
    return not _ANSWER_KEYS.isdisjoint(names) or any(
        "tool" in own and own & {"result", "results"} for own in map(words_in, names)
    )


def feeds_back(loop: Block) -> bool:
    """Tell a loop that acts on a reply from one that only puts it together or reads a record."""
    calls = calls_in(loop)
    adds = (words_of(call) | words_of(call.receiver) for call in calls)
    return (
        any(map(runs_tool, calls))
        or answers_calls(loop)
        or _grows_history(loop)
        or any(own & {"add", "append", "push"} and own & (HISTORY | {"message"}) for own in adds)
    )


def _grows_history(loop: Block) -> bool:
    writes = (each for each in bindings_in(loop) if each.write is not Write.ASSIGN)
    return any(words_of(each) & HISTORY for each in writes)


def is_about_tools(test: Node) -> bool:
    texts = (ir.text_of(part) or ir.name_of(part) for part in test.walk())
    return any(words_in(text) & TOOL_WORDS for text in texts)


def runs_tool(call: Call) -> bool:
    target = target_of(call)
    own = words_of(target)
    if isinstance(target, ir.Index):
        chosen = words_under(target.key) if target.key else frozenset()
        return bool(
            words_of(target.base) & (TOOL_WORDS | {"handlers"}) or chosen & (TOOL_WORDS | {"name"})
        )
    if not own & _RUNNING or own & {"on", "format", "print", "render", "parse", "llm", "before"}:
        return False
    if own & {"call"} and not own & (_RUNNING - {"call"}) and not call.name.startswith("call"):
        return False  # a noun, as in `tool_call`
    holder = words_of(target.base) if isinstance(target, ir.Attr) else frozenset()
    named = own & (TOOL_WORDS | {"act", "command", "bash", "shell", "code", "calls"})
    return bool(named or holder & _RUNNERS or {"handle", "call"} <= own) and not is_turn(call)


def direct_tool_run(block: Block) -> Node | None:
    """Return a call that runs a tool or, failing that, a mention of the model's tool calls."""
    if call := next(filter(runs_tool, calls_in(block)), None):
        return call
    for name in mentioned_in(block):
        own = words_in(name)
        if (own & {"tool", "function"} and own & _REQUESTED) or "observation" in own:
            nodes = facts_of(block).mentions[name]
            return next(node for node in nodes if block.holds(node.start))
    return None


def tool_run_in(block: Block, turn: Route) -> Node | None:
    if run := direct_tool_run(block) or _answer_in_callback(block):
        return run
    steps = (call for step in turn[1:] for call in facts_of(step).calls)
    handling = _handling_calls(calls_in(block), turn[0], _DEEPEST)
    if run := next(filter(runs_tool, chain(steps, handling)), None):
        return run
    # Without native tools, a model writes its commands as text.
    parsings = (call for call in calls_in(block) if _parses_commands(call))
    return next(chain(tools_given(turn[0]), parsings), None) if _grows_history(block) else None


def callbacks_in(loop: Block) -> list[Scope]:
    return [each for each in facts_of(loop).scopes if loop.holds(each.start) and not each.name]


def _answer_in_callback(loop: Block) -> Node | None:
    callbacks = callbacks_in(loop)
    found = (each.facts.mentions.get(key, ()) for each in callbacks for key in sorted(_ANSWER_KEYS))
    return next(chain.from_iterable(found), None)


def _handling_calls(calls: list[Call], turn: Call, depth: int) -> Iterator[Call]:
    """Yield the calls in the helpers that act on a reply."""
    for call in calls if depth else ():
        own = words_of(call)
        if own & _RUNNING and own & _REPLIES and call is not turn:
            for function in functions_run_by(call):
                yield from function.facts.calls
                yield from _handling_calls(function.facts.calls, turn, depth - 1)


def _parses_commands(call: Call) -> bool:
    own = words_of(call)
    found = TOOL_WORDS | {"command", "commands", "code", "blocks"}
    return bool(own & {"parse", "extract"} and own & found) or own in ({"shell"}, {"bash"})
