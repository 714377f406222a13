"""Judges a tool by its promise, where its result comes from a source that no model describes.

Services and libraries are too many to list. So a tool that promises a page, a log or a query's
rows is taken at its word, unless something in the making of its result bounds the size.
"""

from typing import NamedTuple

from ctxlint.code import ir
from ctxlint.code.calls import callers, is_popular
from ctxlint.code.flow import Step
from ctxlint.code.ir import Node
from ctxlint.code.ir_questions import loop_around
from ctxlint.code.modules import defined_scope
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.harness.caps import Cap
from ctxlint.harness.limits import applies_a_limit
from ctxlint.harness.making import Making
from ctxlint.harness.offers import Offer
from ctxlint.harness.routes import run_reporting
from ctxlint.harness.searches import unbounded_search
from ctxlint.harness.shared_caps import is_sent
from ctxlint.harness.size_tests import has_size_test
from ctxlint.harness.spawns import starts_processes
from ctxlint.harness.wrappers import wrapper_cap
from ctxlint.project.project import memo

_MOST_CALLERS = 2  # of a function that is still one tool's own


class Bulk(NamedTuple):
    offer: Offer
    content: Step | None  # where the promised content is seen on its way into the result
    is_uncapped: bool
    reads_files: bool
    cuts: list[Cap]  # those that the content is seen to pass
    kind: str  # as in `Carried`, or "log" or "matches"

    @property
    def is_from_a_service(self) -> bool:
        """No process is started beside the code that takes the content."""
        return self.content is not None and not starts_processes(self.content.node.file)

    @property
    def place(self) -> Node:
        """The result that holds the content, in the function that a tool only hands over to."""
        route = [step.node for step in self.content.route()][::-1] if self.content else []
        place = route[0]
        while inner := _handed_to(place, route[route.index(place) + 1 :]):
            place = inner
        return place


def _handed_to(result: Node, rest: list[Node]) -> ir.Exit | None:
    """Return the result of the function whose value another result is, all but unchanged."""
    call = result.children()[0]
    if not isinstance(call, ir.Call) or any(
        node.scope is result.scope for node in rest[1:] if isinstance(node, ir.Name)
    ):
        return None  # it only wraps what it is given
    exits = [node for node in rest if isinstance(node, ir.Exit)]
    callbacks = list(map(defined_scope, call.args))
    if given := next((each for each in exits if each.scope in callbacks), None):
        return given
    inner = exits[0] if exits and rest[1] is exits[0] else None
    is_shared = inner and (is_popular(inner.scope) or len(callers(inner.scope)) > _MOST_CALLERS)
    return None if is_shared else inner


def _gathers_pages(content: Step) -> bool:
    """Recognise a `while` that adds page to page, so that the size of one bounds nothing."""
    writes = (step.node for step in content.route() if isinstance(step.node, ir.Binding))
    loops = (loop_around(write) for write in writes if write.write is not ir.Write.ASSIGN)
    return any(loop and loop.source is None for loop in loops)


def _reports_a_cut(function: Scope) -> bool:
    """Recognise a test of size beside a flag such as `was_truncated`, wherever the cut is."""
    return any("truncated" in name.lower() for name in function.facts.mentions) and has_size_test(
        function
    )


@memo
def bulk_of(handler: Scope, offer: Offer) -> Bulk:
    flow = Making(offer)
    if roots := [Step(result) for result in reversed(offer.results)]:
        run_reporting(flow, *roots)
    is_lost = not (flow.contents or flow.hands_over or flow.caps)
    if is_lost and (search := unbounded_search(offer)):
        is_uncapped = not (applies_a_limit(offer, []) or wrapper_cap(handler))
        return Bulk(offer, Step(search), is_uncapped, False, [], flow.kind)
    if flow.cut_short or flow.hands_over or not flow.contents:
        return Bulk(offer, None, False, False, [], flow.kind)
    free = list(filter(is_sent, flow.uncapped()))
    passed = {step.node.scope: None for content in free for step in content.route()}
    functions = [scope for scope in passed if scope.kind is ScopeKind.FUNCTION]
    scopes = [] if any(map(_gathers_pages, free)) else functions
    is_uncapped = bool(free) and not (applies_a_limit(offer, scopes) or wrapper_cap(handler))
    own = (each for each in functions if each is not handler or not offer.branch)
    is_uncapped = is_uncapped and not any(map(_reports_a_cut, own))
    content = max(free or flow.contents, key=lambda step: step.root.node.start)
    marks = (step.mark for step in flow.contents if isinstance(step.mark, Cap))
    cuts = [cap for cap in dict.fromkeys(marks) if cap.node in flow.caps]
    return Bulk(offer, content, is_uncapped, flow.reads_files, cuts, flow.kind)
