"""Functions that say by their name that they cut a history to size, however they go about it."""

from collections.abc import Iterator

from ctxlint.code import ir, text_outline
from ctxlint.code.builtins import words
from ctxlint.code.identifiers import words_in
from ctxlint.code.ir import BlockKind, Call, Node
from ctxlint.code.ir_questions import comparisons, loop_around, words_of
from ctxlint.code.scopes import Scope
from ctxlint.code.variables import definition_of
from ctxlint.harness.conversation.history import Cut, kept_from_end
from ctxlint.harness.conversation.sending import is_aside
from ctxlint.harness.conversation.thresholds import in_tokens, is_a_cap, limit_in
from ctxlint.harness.conversation.turns import functions_run_by
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import memo
from ctxlint.project.source import SourceFile

_VERBS = words("trim window fit truncate prune drop evict manage enforce limit cap bound")
_NOUNS = words("message messages history conversation oldest turns window context fit")
_NAME_TEXT = lazy_pattern(
    rb"(?i)trim|window|fit|oldest|(?:truncate|prune|drop|evict|manage|limit|cap|bound)_?[mhc]"
)


@memo
def trimmers(file: SourceFile) -> list[Scope]:
    named = (each for each in text_outline.stretches(file) if _NAME_TEXT.search(each.name))
    likely = (each for each in named if says_it_trims(each.name.decode()))
    return list(filter(None, (text_outline.function_of(file, each) for each in likely)))


def says_it_trims(name: str) -> bool:
    own = words_in(name)
    return len(own) > 1 and bool(own & _VERBS and own & _NOUNS) and not is_aside(name)


def tails_in(function: Scope) -> Iterator[ir.Slice]:
    reads = (node for group in function.facts.mentions.values() for node in group)
    parents = dict.fromkeys(node.parent for node in reads)
    return (each for each in parents if isinstance(each, ir.Slice) and each.low and not each.high)


def kept_by_helper(start: Node) -> Node | None:
    """Return how many turns a position leaves, where a function of the project works it out."""
    call = definition_of(start)
    functions = functions_run_by(call) if isinstance(call, Call) else []
    results = (each.value for function in functions for each in function.results if each.value)
    return next(filter(None, map(kept_from_end, results)), None)


def search_for_a_fit(function: Scope) -> Cut | None:
    """Find a loop that tries shorter and shorter tails, and keeps the longest within a budget."""
    tried = {loop_around(tail) for tail in tails_in(function)} - {None}
    tests = (b.test for b in function.facts.blocks if b.test and b.kind is BlockKind.BRANCH)
    results = [each.value for each in function.results if each.value]
    for test in (test for test in tests if results and loop_around(test) in tried):
        for comparison in comparisons(test, 0):
            limit, size = limit_in(comparison), definition_of(comparison.operands[0])
            is_counted = isinstance(size, Call) and words_of(size) & {"count", "tokens", "estimate"}
            if limit and is_counted and in_tokens(limit) and is_a_cap(limit):
                return Cut(comparison, limit, made=results[-1])
    return None
