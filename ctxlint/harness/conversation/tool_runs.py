"""Where a loop runs the tools that a model has asked for."""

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
_REQUESTED = words("call calls use uses result results response responses output message")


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
    if run := direct_tool_run(block):
        return run
    steps = (call for step in turn[1:] for call in facts_of(step).calls)
    handlers = (call for call in calls_in(block) if _handles_reply(call))
    handling = (c for call in handlers for each in functions_run_by(call) for c in each.facts.calls)
    if run := next(filter(runs_tool, chain(steps, handling)), None):
        return run
    grows = any(
        words_of(each) & HISTORY for each in bindings_in(block) if each.write is not Write.ASSIGN
    )
    # Without native tools, a model writes its commands as text.
    parsings = (call for call in calls_in(block) if _parses_commands(call))
    return next(chain(tools_given(turn[0]), parsings), None) if grows else None


def _handles_reply(call: Call) -> bool:
    own = words_of(call)
    return bool(own & {"handle", "process"} and own & {"response", "reply", "completion"})


def _parses_commands(call: Call) -> bool:
    own = words_of(call)
    found = TOOL_WORDS | {"command", "commands", "code", "blocks"}
    return bool(own & {"parse", "extract"} and own & found) or own in ({"shell"}, {"bash"})
