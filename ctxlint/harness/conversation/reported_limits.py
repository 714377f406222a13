"""Caps whose test is out of sight, known by what a loop says as it stops."""

from collections.abc import Iterator

from ctxlint.code import ir, text_outline
from ctxlint.code.builtins import words
from ctxlint.code.identifiers import words_in
from ctxlint.code.ir import Block, BlockKind, Call, Node
from ctxlint.code.ir_questions import facts_of, inside, loop_around, mentioned_in
from ctxlint.code.variables import definition_of
from ctxlint.harness.conversation.loops import AgentLoop
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project

_LIMITS = words("limit limits budget")
_COUNTED = words("turn turns step steps iteration iterations round rounds cost")
_OF_ONE_REQUEST = words("rate context output length size window retry retries")
# A provider raises these for one request, or for the account.
_OF_A_PROVIDER = words("token tokens quota")
_OF_ANY_SERVICE = words("limit exceeded exception error request service resource")
_NAME = lazy_pattern(r"\w+")


def reported_limits(loop: AgentLoop) -> Iterator[Node]:
    yield from _verdicts(loop)
    yield from _caught_limits(loop.body)


def _verdicts(loop: AgentLoop) -> Iterator[Node]:
    """Yield a hook's verdict on which the loop leaves, if it then reports a limit."""
    body = loop.body
    for name in mentioned_in(body):
        own = words_in(name)
        if "limit" in own and own & {"reached", "exceeded"} and not own & _OF_ONE_REQUEST:
            for branch in (each.block for each in facts_of(body).mentions[name]):
                test = branch.test if body.holds(branch.start) and branch.exits else None
                if test and isinstance(verdict := definition_of(test), Call):
                    yield from () if _sees_only(verdict, loop.turn[0]) else [verdict]


def _sees_only(verdict: Call, turn: Call) -> bool:
    """Tell a function that is given one reply and nothing else, and so can count nothing."""
    given = [*filter(None, [verdict.receiver]), *verdict.args, *(k.value for k in verdict.keywords)]
    return bool(given) and all(definition_of(ir.place_of(each)[0]) is turn for each in given)


def _caught_limits(body: Block) -> Iterator[Node]:
    """Yield where a loop leaves on an error such as `StepLimitExceeded`, which its step raises."""
    for stop in facts_of(body).exits:
        leaves = stop.keyword == "return" or (stop.keyword == "break" and loop_around(stop) is body)
        if leaves and body.holds(stop.start) and inside(BlockKind.HANDLER, stop, body):
            errors = _caught_by(stop.block)
            yield from [stop] if any(_names_a_runs_limit(e, stop.project) for e in errors) else ()


def _caught_by(block: Block) -> list[str]:
    """Return the names in an `except` clause, or in the test of a branch that picks an error."""
    if block.kind is not BlockKind.HANDLER:
        return _NAME.findall(block.test.source_text) if block.test else []
    head = text_outline.line_at(block.scope.file.data, block.start).partition(b":")[0]
    return _NAME.findall(head.decode(errors="ignore"))


def _names_a_runs_limit(error: str, project: Project) -> bool:
    own = words_in(error)
    if own <= _OF_ANY_SERVICE and not project.holds(error.encode(), before=(b"class ",)):
        return False
    is_a_limit = own & _LIMITS or ("max" in own and own & _COUNTED)
    is_passed = own & {"exceeded", "reached", "exhausted"} or own & _COUNTED
    return bool(is_a_limit and is_passed) and not own & (_OF_ONE_REQUEST | _OF_A_PROVIDER)
