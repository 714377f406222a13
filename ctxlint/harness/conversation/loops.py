"""Agent loops: code that asks a model, runs the tools that it asks for, and asks again."""

from itertools import chain, islice

from msgspec import Struct

from ctxlint.code import ir, text_outline
from ctxlint.code.builtins import words
from ctxlint.code.identifiers import words_in
from ctxlint.code.ir import Block, BlockKind, Call, Node
from ctxlint.code.ir_questions import (
    are_exclusive,
    between,
    bindings_in,
    calls_in,
    conditions,
    facts_of,
    guards,
    inside,
    loop_around,
    mentioned_in,
    words_of,
    words_under,
)
from ctxlint.code.scopes import Scope
from ctxlint.code.variables import definition_of
from ctxlint.findings import Confidence, Span
from ctxlint.harness.conversation.loop_cycles import parts_of, taker_of, waits_for_input, way_back
from ctxlint.harness.conversation.loop_places import (
    LONGEST_CYCLE,
    loop_heads,
    may_be_agent_loop,
    recursive_functions,
)
from ctxlint.harness.conversation.tool_runs import (
    answers_calls,
    callbacks_in,
    direct_tool_run,
    feeds_back,
    is_about_calls,
    is_about_tools,
    runs_tool,
    tool_run_in,
)
from ctxlint.harness.conversation.turns import (
    Route,
    first_turn,
    functions_run_by,
    may_ask,
    tools_given,
    turn_by_reply,
    turn_of,
)
from ctxlint.project.project import memo
from ctxlint.project.source import SourceFile

_TOOL_CALL_WORDS = frozenset(
    b"""tool_call toolCall tool_call_id tool_use_id toolCallId function_call_output
    functionResponse""".split()
)

_ANSWER_MARKS = ("tool_call_id", "tool_use_id", "functionResponse", "function_call_output", "tool")
_ANSWERS = words("result results observation outputs")
_ASIDE = words("compact compress summarize summarise summary title reflect memory check maybe")
_LEAVING = ("/exit", "/quit", "/clear", "/help", "quit")
_STUCK = words("cycle stuck repeated malformed invalid")
_HANDING_OVER = words("transfer handoff")
_TRIES = words("retry retries attempt continues continuation continuations")
_BELOW_A_STEP = 4  # how deep a function that runs the tools may hide its request


class AgentLoop(Struct, eq=False):
    body: Block  # of a recursion, the whole function
    turn: Route
    tool_run: Node
    recursion: Route = ()  # the calls by which the function comes back to itself
    confidence: Confidence = Confidence.HIGH

    @property
    def span(self) -> Span:
        """The loop's first line, or the call that recurses."""
        if self.recursion:
            return self.recursion[-1].callee.span
        file, start = self.body.scope.file, self.body.start
        line_end = file.data.find(b"\n", start, self.body.end)
        return file.span(start, line_end if line_end > 0 else self.body.end)


def repeats_freely(block: Block) -> bool:
    """Tell a `while` or a counting loop from one that runs over a collection or a stream."""
    counts = (
        isinstance(each, Call) and each.name in ("range", "count") for each in counts_of(block)
    )
    return block.kind is BlockKind.LOOP and (block.source is None or all(counts))


def counts_of(loop: Block) -> list[Node]:
    """Return what a `for` runs over: two things for `count() if cap is None else range(cap)`."""
    source = definition_of(loop.source) if loop.source else None
    return source.options if isinstance(source, ir.Choice) else [source] if source else []


def loop_at(file: SourceFile, at: int) -> Block | None:
    blocks = text_outline.scope_at(file, at).facts_at(at).blocks
    loop = next((b for b in reversed(blocks) if b.kind is BlockKind.LOOP and b.holds(at)), None)
    return loop if loop and repeats_freely(loop) else None


@memo
def agent_loops(file: SourceFile) -> list[AgentLoop]:
    if not text_outline.speaks_of_messages(file) and file.words.isdisjoint(_TOOL_CALL_WORDS):
        return []
    blocks: dict[Block | None, None] = {}
    for at in loop_heads(file):
        if may_be_agent_loop(file, at):
            blocks[loop_at(file, at)] = None
    found = [_as_agent_loop(block) for block in blocks if block]
    cycles = filter(None, map(_recursion_in, recursive_functions(file)))
    # Each function of one cycle may seem to ask the model. The one nearest to the request counts.
    nearest_last = sorted(cycles, key=lambda loop: -len(loop.turn))
    found += {frozenset(loop.recursion): loop for loop in nearest_last}.values()
    return sorted(filter(None, found), key=lambda loop: loop.span)


def _as_agent_loop(block: Block) -> AgentLoop | None:
    if words_in(block.scope.name) & {"retry", "retries", "recovery"}:
        return None
    if _drains_an_iterator(block):
        return None
    calls = [call for call in calls_in(block) if not inside(BlockKind.HANDLER, call, block)]
    turn = first_turn(call for call in calls if not isinstance(call.parent, ir.Exit))
    turn = turn or _answered_turn(block) or _hidden_turn(block, calls)
    is_guessed = not turn
    turn = turn or _turn_by_role(block, calls)
    if not turn or _passes_inner_loop(turn, block) or leaves_on_success(turn[0], block):
        return None
    run = tool_run_in(block, turn)
    if run is None or (
        not (isinstance(run, Call) and runs_tool(run))
        and (_only_resumes(block, turn) or _only_asks_again(block))
    ):
        return None
    waits = [call for call in calls if call.start < turn[0].start and waits_for_input(call)]
    if not waits and _is_console(block, turn):
        return None
    if not all(_skipped_after_tools(call, block) for call in waits):
        return None
    confidence = Confidence.MEDIUM if waits or is_guessed else Confidence.HIGH
    return AgentLoop(block, turn, run, (), confidence)


def _drains_an_iterator(loop: Block) -> bool:
    stops = (each for each in facts_of(loop).exits if loop_around(each) is loop)
    handlers = (each.block for each in stops if each.block.kind is BlockKind.HANDLER)
    heads = (text_outline.line_at(loop.scope.file.data, each.start) for each in handlers)
    if not any(b"Iteration:" in head and b"except Stop" in head for head in heads):
        return False
    # `next(x for x in ...)` only looks for something in a reply.
    nexts = (call for call in calls_in(loop) if call.name == "next" and call.args)
    return not any(isinstance(call.args[0], ir.Items) for call in nexts)


def _answered_turn(loop: Block) -> Route:
    """A decoded chunk or a stored record has the fields of a reply too."""
    turn = turn_by_reply(loop)
    return turn if turn and (may_ask(turn[0]) or feeds_back(loop)) else ()


def _hidden_turn(loop: Block, calls: list[Call]) -> Route:
    """Return a turn that is taken in a callback, or in a method of any name."""
    for callback in callbacks_in(loop):
        call = taker_of(callback)
        if call and call in calls and (route := turn_of(callback, 1)):
            return (call, *route)
    own = (call for call in calls if ir.name_of(call.receiver) == ir.THIS and not runs_tool(call))
    for call in own:
        for function in functions_run_by(call) if not words_of(call) & _ASIDE else ():
            is_step = any(map(runs_tool, function.facts.calls))
            if route := turn_of(function, _BELOW_A_STEP if is_step else 1):
                return (call, *route)
    return ()


def _turn_by_role(loop: Block, calls: list[Call]) -> Route:
    """Return the call that must be the turn, in a loop that ends when no tool is asked for.

    The loop answers a list of calls, itself or through a helper, and leaves if that list is empty.
    """
    inner = (block for block in facts_of(loop).blocks if block.source and block.parent is loop)
    lists = [each.source for each in inner if each.source and answers_calls(each)]
    lists += (arg for call in filter(runs_tool, calls) for arg in call.args if is_about_calls(arg))
    exits = (e for e in facts_of(loop).exits if loop.holds(e.start) and e.keyword != "raise")
    tests = (test for each in exits for test in conditions(each, loop))
    tested = {ir.name_of(part) for test in tests for part in test.walk()} - {""}
    asked = next((each for each in lists if ir.name_of(each) in tested), None)
    earlier = (call for call in calls if asked and call.end <= asked.start and not runs_tool(call))
    return tuple(islice(filter(may_ask, earlier), 1))


def _is_console(loop: Block, turn: Route) -> bool:
    """Tell by its commands a loop that reads from a person in some way that we do not know."""
    earlier = (words_of(call) for call in calls_in(loop) if call.end <= turn[0].start)
    if any({"handle", "command"} <= own or "slash" in own for own in earlier):
        return True
    texts = (node for word in _LEAVING for node in facts_of(loop).mentions.get(word, ()))
    return any(isinstance(text, ir.Const) and loop.holds(text.start) for text in texts)


def _only_resumes(loop: Block, turn: Route) -> bool:
    """Tell a loop that shows the work of an agent, or resumes it after a person's approval."""
    mentioned = mentioned_in(loop)
    offers = any(tools_given(turn[0])) or "tools" in words_under(turn[0])
    if offers and answers_calls(loop):
        return False  # it offers the tools and answers their calls itself
    if "agent" in words_of(turn[-1].receiver):
        return True
    names = frozenset().union(*map(words_in, mentioned))
    return bool(names & {"approval", "approvals", "interrupts"})


def _only_asks_again(loop: Block) -> bool:
    """Tell a loop that collects one reply, over several tries, and has no tool results to send."""
    tries = {
        name
        for name, group in facts_of(loop).bindings.items()
        if words_in(name) & _TRIES
        if any(loop.holds(each.start) and loop_around(each) is not loop for each in group)
    }  # the counter of an inner loop that retries
    names = [words_in(name) for name in mentioned_in(loop) if name not in tries]
    answers = any(
        own == {"tool"} or own & _ANSWERS or ("tool" in own and "id" in own) for own in names
    )
    return not answers and any(own & _TRIES for own in names)


def _skipped_after_tools(question: Call, loop: Block) -> bool:
    """Tell whether the loop goes round without its question while the model calls tools."""
    flags = {
        ir.name_of(binding)
        for binding in bindings_in(loop)
        if isinstance(binding.value, ir.Const) and isinstance(binding.value.value, bool)
    }
    return any(
        ir.name_of(part) in flags or is_about_tools(part)
        for test in conditions(question, loop)
        for part in test.walk()
    )


def _passes_inner_loop(turn: Route, outer: Block) -> bool:
    """Tell whether the turn belongs to another agent loop, which this code only starts."""
    return any(
        repeats_freely(block)
        and direct_tool_run(block)
        and not leaves_on_success(call, block)
        and (any(map(runs_tool, calls_in(block))) or not _only_asks_again(block))
        for call in turn
        for block in between(call, outer)
    )


def leaves_on_success(call: Call, loop: Block) -> bool:
    """Tell a loop that retries one request: it goes round again only after a failure."""
    exits = [e for e in facts_of(loop).exits if loop.holds(e.start) and e.end >= call.end]
    path = set(between(call, loop))

    def follows_call(exit: ir.Exit) -> bool:
        return all(block in path or block.kind is BlockKind.TRY for block in between(exit, loop))

    def leaves(exit: ir.Exit) -> bool:
        return exit.keyword == "return" or (exit.keyword == "break" and loop_around(exit) is loop)

    if not any(leaves(exit) and follows_call(exit) for exit in exits):
        return False
    runs = [run.start for run in calls_in(loop) if runs_tool(run)]
    return not any(
        exit.keyword == "continue"
        and loop_around(exit) is loop
        and not inside(BlockKind.HANDLER, exit, loop)
        and (any(at < exit.start for at in runs) or any(map(is_about_tools, guards(exit, loop))))
        for exit in exits
    )


def body_of(call: Call) -> Block:
    *_, body = call.block.outwards()
    return body


def _recursion_in(function: Scope) -> AgentLoop | None:
    """The work may be in a nameless function, as that of a `new Promise` or of compiled `async`."""
    found = (_as_recursion(body, function) for body in parts_of(function))
    return next(filter(None, found), None)


def _as_recursion(body: Scope, function: Scope) -> AgentLoop | None:
    calls = body.facts.calls
    cycle = way_back(body, function, LONGEST_CYCLE if body is function else 1)
    if not cycle or any(inside(BlockKind.HANDLER, call) for call in cycle):
        return None
    run = next(filter(None, map(_tool_work_before, cycle)), None)
    earlier = [call for call in calls if call.end <= cycle[0].callee.end]
    turn = first_turn(earlier, 1)
    is_guessed = not turn
    if is_guessed and run:
        turn = _turn_before(run, earlier)
    if not turn or _passes_inner_loop(turn, body_of(turn[0])):
        return None
    if any(waits_for_input(c) and not conditions(c) for c in calls if c.end <= turn[0].start):
        return None  # each round starts with a person
    if any(words_under(test) & _HANDING_OVER for test in conditions(cycle[-1])):
        return None  # another agent takes over
    if run is None and any(words_under(test) & _STUCK for test in conditions(cycle[-1])):
        return None  # it asks again, once it finds that the model goes in circles
    tested = (test for call in cycle for test in guards(call))
    run_or_test = run or next(filter(is_about_tools, tested), None)
    if run_or_test is None:
        return None
    confidence = Confidence.MEDIUM if is_guessed else Confidence.HIGH
    return AgentLoop(body_of(cycle[0]), turn, run_or_test, cycle, confidence)


def _tool_work_before(call: Call) -> Node | None:
    """Return where a function runs a tool, or else writes a tool's result, ahead of a call."""
    facts = [part.facts for part in parts_of(call.scope)]
    runs = (run for each in facts for run in each.calls if run.start < call.start)
    marks = (node for each in facts for key in _ANSWER_MARKS for node in each.mentions.get(key, ()))
    written = (node for node in marks if node.start < call.end and _marks_an_answer(node))
    answers = (node for node in written if not are_exclusive(node, call))
    return next(chain((run for run in runs if runs_tool(run)), answers), None)


def _marks_an_answer(node: Node) -> bool:
    if isinstance(node, ir.Const):
        return isinstance(node.parent, ir.Field) and node.parent.name in ("role", "type")
    return isinstance(node, ir.Field) and node.name != "tool"


def _turn_before(run: Node, calls: list[Call]) -> Route:
    """Return a request that a helper of any name makes before the tools run."""
    for call in calls:
        is_early = call.scope is not run.scope or call.end <= run.start
        if is_early and not (runs_tool(call) or words_of(call) & _ASIDE):
            for function in functions_run_by(call):
                if route := turn_of(function, 1):
                    return (call, *route)
    return ()
