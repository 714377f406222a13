"""Caps that a project puts on a library's agent loop from outside."""

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.ir import Call, Node
from ctxlint.code.ir_questions import comparisons, guards, words_of
from ctxlint.code.modules import family, project_mentions
from ctxlint.harness.conversation.loop_caps import names_a_cap
from ctxlint.harness.conversation.loop_cycles import taker_of
from ctxlint.harness.model_call import ModelCall, call_of

_RUNS = words("agent session")
_HOOKS = ("beforeToolCall", "afterToolCall", "streamFn", "transformContext")


def is_capped_from_outside(run: ModelCall) -> bool:
    """Tell a run that a timer or a count aborts, or one whose hooks count its steps."""
    start = run.call
    hooks = (each.node for each in run.given(_HOOKS))
    if any(_counts_steps(hook) for hook in hooks if isinstance(hook, ir.Definition)):
        return True
    aborts = filter(None, map(call_of, project_mentions(start, "abort", family(start.file))))
    return any(_is_aimed_at(abort, start) and _is_due_at_a_limit(abort) for abort in aborts)


def _counts_steps(hook: ir.Definition) -> bool:
    tests = (block.test for block in hook.defined.facts.blocks if block.test)
    return any(names_a_cap(each) for test in tests for each in comparisons(test, 1))


def _is_aimed_at(abort: Call, start: Call) -> bool:
    """A tool's own timeout aborts a controller that the run knows nothing of."""
    held = {ir.name_of(part) for part in (start.parent, *start.walk())} - {"", ir.THIS}
    is_held = abort.file is start.file and ir.name_of(abort.receiver) in held
    return is_held or bool(words_of(abort.receiver) & _RUNS)


def _is_due_at_a_limit(abort: Node) -> bool:
    if ir.name_of(taker_of(abort.scope)) == "setTimeout":
        return True
    return any(comparisons(test, 1) for test in guards(abort))
