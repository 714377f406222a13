"""Judges a tool by its promise, where its result comes from a source that no model describes.

Services and libraries are too many to list. So a tool that promises a page, a log or a query's
rows is taken at its word, unless something in the making of its result bounds the size.
"""

import sys
from typing import NamedTuple, cast

from ctxlint.code import builtins, ir
from ctxlint.code.builtins import words
from ctxlint.code.calls import callees, callers, is_popular
from ctxlint.code.flow import Step, is_positional
from ctxlint.code.identifiers import last_word, words_in
from ctxlint.code.ir import BlockKind, Node, name_of
from ctxlint.code.ir_questions import conditions, facts_of, loop_around
from ctxlint.code.meanings import library_names
from ctxlint.code.modules import defined_scope
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.code.variables import definition_of
from ctxlint.harness.caps import Cap
from ctxlint.harness.limits import applies_a_limit, is_limit, is_tested_for_presence
from ctxlint.harness.offers import Offer
from ctxlint.harness.promises import Promise
from ctxlint.harness.results import OUTPUT_KINDS, Carry, asks_for_content
from ctxlint.harness.sources import source_kind
from ctxlint.patterns import lazy_pattern, name_pattern
from ctxlint.project.project import memo

_PREVIEW = 500  # characters; a shorter cut makes a label of something beside the content
_CONTENT = {
    Promise.OUTPUT: words("stdout output result buffer lines"),
    Promise.LOG: words("stdout output log logs diff patch text content"),
    Promise.DOCUMENT: words(
        "content contents text body html markdown transcript stdout base64 data"
    ),
    Promise.ROWS: words("rows records recordset recordsets data results stdout"),
    Promise.MATCHES: words("stdout"),
}
_SOURCES = (*OUTPUT_KINDS, "file", "http", "document", "database")
_FETCHING = ("get_", "read", "fetch", "exec", "query", "run", "download", "scrape", "export")
_MEDIA = ("image", "image_url", "input_image", "audio", "base64", "resource")
_VAGUE = words("text data result results")
_LISTS_ONE_FOLDER = words("listdir scandir iterdir readdir readdirSync")
_GLOBS = words("glob globSync globby fg")
_LANGUAGE = builtins.OPAQUE | builtins.SAME | builtins.PAIRS | builtins.TEXT | builtins.EACH
# The result is a model's answer, or that of another tool.
_HANDS_OVER = name_pattern(
    r"(?i)^(?:choices|dispatch|completions|llm|generate(?:_?content|Text)\d*)$|summari"
)
_IS_ERROR = lazy_pattern(
    r"(?i)is_?error\W+true|(?:success|ok)\W+false|^return\W+(?:\w+\.)?\w*(?:error|fail)"
    r"|^return f?[\"'`][\w ]{0,20}(?:error|failed)"
)
_LISTS = lazy_pattern(r"(?i)[a-z]s$|list|split|sort|filter|data|result")


class Bulk(NamedTuple):
    offer: Offer
    content: Step | None  # where the promised content is seen on its way into the result
    is_uncapped: bool
    reads_files: bool
    cuts: list[Cap]  # those that the content is seen to pass
    kind: str  # as in `Carried`, or "log" or "matches"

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
    return (
        inner if inner and not is_popular(inner.scope) and len(callers(inner.scope)) <= 2 else None
    )


class _Making(Carry):
    """Gathers what goes into one tool's result."""

    most_steps = 6000
    not_filling = ()

    def __init__(self, offer: Offer) -> None:
        super().__init__(None)
        self.offer, self.most_climbs, self.from_tool = offer, 0, True
        self.contents: list[Step] = []
        self.caps: dict[Node, Step] = {}  # each at the step that meets it
        self.is_printed = self.reads_files = self.is_from_a_page = self.hands_over = False

    def visit(self, step: Step) -> bool:
        node, earlier = step.node, step.mark
        if isinstance(node, ir.Exit) and _is_failure(node):
            return False
        goes_on = super().visit(step)
        if isinstance(step.mark, Cap) and step.mark is not earlier and _bounds_content(step.mark):
            self.caps[step.mark.node] = step
        elif step.mark is None and isinstance(earlier, Cap):
            self.caps.pop(earlier.node, None)  # a helper that turned out to cut too late
        self.hands_over = self.hands_over or bool(_HANDS_OVER.search(name_of(node)))
        if isinstance(node, ir.Record) and ir.text_of(node.get("type")) in _MEDIA:
            return False  # priced by its pixels or seconds, not its bytes
        if self._is_content(step):
            self.contents.append(step)
        return goes_on

    def is_beside_the_point(self, step: Step, name: str) -> bool:
        """Names and paths are what a listing is made of."""
        return self.offer.promise is not Promise.MATCHES and super().is_beside_the_point(step, name)

    def uncapped(self) -> list[Step]:
        """Return the content that passes no cap, neither before the step nor after it."""
        before_a_cap = {each for step in self.caps.values() for each in step.route()}
        cut = {step.node for step in self.contents if step.mark or step in before_a_cap}
        free = [step for step in self.contents if step.node not in cut]
        if not self.caps:
            return self.contents
        # Beside a cap, a name is too little: a page's title has a `text` too.
        calls = (step for step in free if isinstance(step.node, ir.Call))
        is_cut_content = bool(cut)
        return [s for s in calls if source_kind(cast(ir.Call, s.node)) or not is_cut_content]

    @property
    def kind(self) -> str:
        promise = self.offer.promise
        if promise is Promise.OUTPUT:
            is_value = self.is_from_a_page or "evaluate" in self.offer.name
            return "document" if is_value and not self.is_printed else "process"
        if promise is Promise.LOG and self.is_printed:
            return "process"
        return "database" if promise is Promise.ROWS else promise.value

    def _is_content(self, step: Step) -> bool:
        node, wanted = step.node, _CONTENT[self.offer.promise]
        if isinstance(node, ir.Attr):
            is_named = last_word(node.name) in wanted and not step.path and not self._is_input(node)
            self.is_printed = self.is_printed or (is_named and node.name == "stdout")
            return is_named and self.offer.promise is not Promise.MATCHES
        if isinstance(node, ir.Binding) and self.offer.promise is not Promise.MATCHES:
            is_made = node.write is ir.Write.ASSIGN and isinstance(node.value, (ir.Call, ir.Slice))
            is_offered = self.offer.branch is None or self.offer.declared is not None
            return (
                is_offered and is_made and not step.path and last_word(node.name) in wanted - _VAGUE
            )
        if not isinstance(node, ir.Call):
            return False
        kind = source_kind(node)
        if kind in OUTPUT_KINDS and not asks_for_content(kind, step, node):
            return False
        self.is_printed = self.is_printed or kind in OUTPUT_KINDS
        self.is_from_a_page = self.is_from_a_page or kind == "document"
        if self.offer.promise is Promise.MATCHES:
            self.reads_files = self.reads_files or kind == "file"
            is_listing = not words_in(self.offer.name).isdisjoint(("ls", "list", "tree"))
            return _walks(step, node, kind) and not (is_listing and kind in OUTPUT_KINDS)
        is_whole = all(p in wanted or p in builtins.READS or is_positional(p) for p in step.path)
        if (
            not is_whole
            and kind != "document"
            and wanted.intersection(step.path) <= {"data", "results"}
        ):
            return False
        is_named = (
            last_word(node.name) in wanted - {"data"} and bool(node.receiver) and not callees(node)
        )
        is_encoded = "base64" in (*map(ir.text_of, node.args),) or node.name == "b64encode"
        return is_named or is_encoded or kind in _SOURCES or _is_service(node, self.offer.handler)

    def _is_input(self, node: Node) -> bool:
        root = ir.place_of(node)[0]
        given = definition_of(root)
        is_parameter = isinstance(given, ir.Param) and given.scope is self.offer.handler
        return is_parameter or name_of(root) in ("args", "params", "arguments", "input")


def _is_service(call: ir.Call, handler: Scope) -> bool:
    """Tell a call that is waited for, or that is named for fetching, from one that converts."""
    if call.name in _LANGUAGE or callees(call) or isinstance(definition_of(call.callee), ir.Param):
        return False
    if any(
        name.partition(".")[0] in sys.stdlib_module_names for name in library_names(call.callee)
    ):
        return False
    if "git" in ir.place_of(call.callee)[1]:  # GitPython runs the command of the method's name
        return True
    is_awaited = call.file.data.endswith((b"await ", b"yield "), 0, call.start)
    is_returned = (
        isinstance(call.parent, ir.Exit)
        and call.scope is not handler
        and not call.name[:1].isupper()
    )
    return (
        is_awaited or is_returned or (call.receiver is not None and call.name.startswith(_FETCHING))
    )


def _walks(step: Step, call: ir.Call, kind: str) -> bool:
    """Recognise a search of many files or a walk of a whole tree, as against one folder's names."""
    if kind == "file":
        return not step.path or step.path[0] in builtins.READS
    if call.name not in _LISTS_ONE_FOLDER:
        return kind in (*OUTPUT_KINDS, "listing") or call.name in _GLOBS
    scope = call.scope.named
    is_recursive = any(each.name == scope.name for each in facts_of(call).calls)
    return is_recursive or call.option("recursive") is not None


def _bounds_content(cap: Cap) -> bool:
    cut = cap.node
    if isinstance(cut, ir.Call):
        return cut.name not in ("split", "splitlines", "fetchone")
    if cap.limit is None and _is_opt_in(cut):
        return False  # whether the limit has a default is for `applies_a_limit` to say
    if not isinstance(cut, ir.Slice):
        return True
    if last_word(name_of(cut.base)) in ("stdout", "output", "content"):
        return True
    if "err" in name_of(cut.base).lower().replace("stderr", ""):
        return False
    return (cap.limit or _PREVIEW) >= _PREVIEW or bool(_LISTS.search(name_of(cut.base) or "list"))


def _is_opt_in(cut: Node) -> bool:
    """Tell whether a cut is made only if its limit is given."""
    tests = (*conditions(cut), cut) if not isinstance(cut, ir.Slice) else conditions(cut)
    return any(
        is_tested_for_presence(part) for test in tests for part in test.walk() if is_limit(part)
    )


def _gathers_pages(content: Step) -> bool:
    """Recognise a `while` that adds page to page, so that the size of one bounds nothing."""
    writes = (step.node for step in content.route() if isinstance(step.node, ir.Binding))
    loops = (loop_around(write) for write in writes if write.write is not ir.Write.ASSIGN)
    return any(loop and loop.source is None for loop in loops)


def _is_failure(result: Node) -> bool:
    in_handler = any(block.kind is BlockKind.HANDLER for block in result.block.outwards())
    return in_handler or _IS_ERROR.search(result.source_text) is not None


@memo
def bulk_of(handler: Scope, offer: Offer) -> Bulk:
    flow = _Making(offer)
    flow.run(*map(Step, reversed(offer.results)))
    if flow.cut_short or flow.hands_over or not flow.contents:
        return Bulk(offer, None, False, False, [], flow.kind)
    free = flow.uncapped()
    passed = {step.node.scope: None for content in free for step in content.route()}
    functions = [scope for scope in passed if scope.kind is ScopeKind.FUNCTION]
    scopes = [] if any(map(_gathers_pages, free)) else functions
    is_uncapped = bool(free) and not applies_a_limit(offer, scopes)
    content = max(free or flow.contents, key=lambda step: step.root.node.start)
    marks = (step.mark for step in flow.contents if isinstance(step.mark, Cap))
    cuts = [cap for cap in dict.fromkeys(marks) if cap.node in flow.caps]
    return Bulk(offer, content, is_uncapped, flow.reads_files, cuts, flow.kind)
