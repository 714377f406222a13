"""Search tools whose matches no flow reaches, judged by all the code that they run.

Matches are often gathered in a list that is passed down, by a generator or from lines of JSON.
"""

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.calls import callees
from ctxlint.code.identifiers import words_in
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.harness.limits import is_limit
from ctxlint.harness.offers import Offer
from ctxlint.harness.promises import Promise
from ctxlint.harness.size_tests import has_size_test
from ctxlint.harness.sources import source_kind
from ctxlint.harness.spawns import has_cut

_SEARCHES = words("grep ripgrep glob search find")
_WALKS = words("readdir readdirSync scandir glob")
_MOST_FUNCTIONS = 25


def unbounded_search(offer: Offer) -> ir.Call | None:
    """Return the call that walks or searches for a tool, if none of its code bounds anything."""
    is_search = offer.promise is Promise.MATCHES and words_in(offer.name) & _SEARCHES
    if not is_search or offer.branch or not offer.results:
        return None
    functions = [offer.handler]
    for function in functions:
        if len(functions) > _MOST_FUNCTIONS or _may_bound(function):
            return None
        called = (each for call in function.facts.calls for each in callees(call))
        reached = dict.fromkeys((*function.facts.scopes, *called))
        functions += [f for f in reached if f.kind is ScopeKind.FUNCTION and f not in functions]
    calls = (call for function in functions for call in function.facts.calls)
    return next(filter(_searches, calls), None)


def _may_bound(function: Scope) -> bool:
    named = (found[0] for found in function.facts.mentions.values() if found)
    return any(map(is_limit, named)) or has_cut(function) or has_size_test(function)


def _searches(call: ir.Call) -> bool:
    return call.name in _WALKS or source_kind(call) in ("process", "command-output", "listing")
