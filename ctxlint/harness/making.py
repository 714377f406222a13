"""Follows one promising tool's result back, noting the promised content and the caps on it."""

import sys

from ctxlint.code import builtins, ir
from ctxlint.code.builtins import words
from ctxlint.code.calls import callees
from ctxlint.code.flow import Step, is_positional
from ctxlint.code.identifiers import last_word, words_in
from ctxlint.code.ir import BlockKind, Node, name_of
from ctxlint.code.ir_questions import conditions, facts_of, words_under
from ctxlint.code.meanings import library_names
from ctxlint.code.modules import mentions
from ctxlint.code.variables import definition_of
from ctxlint.harness.asides import is_media
from ctxlint.harness.caps import PREVIEW, Cap
from ctxlint.harness.carry import Carry, asks_for_content
from ctxlint.harness.limits import is_limit, is_tested_for_presence
from ctxlint.harness.offers import Offer
from ctxlint.harness.pictures import encodes_base64
from ctxlint.harness.promises import Promise
from ctxlint.harness.sources import OUTPUT_KINDS, source_kind
from ctxlint.patterns import lazy_pattern, name_pattern

_CONTENT = {
    Promise.OUTPUT: words("stdout output result buffer lines"),
    Promise.LOG: words("stdout output log logs diff patch text content"),
    Promise.DOCUMENT: words(
        "content contents text body html markdown transcript stdout base64 data source"
    ),
    Promise.ROWS: words("rows records recordset recordsets data result results stdout"),
    Promise.MATCHES: frozenset[str](),
}
_SOURCES = (*OUTPUT_KINDS, "file", "http", "document", "database")
_FETCHING = ("get_", "read", "fetch", "exec", "query", "run", "download", "scrape", "export")
_ATTACHED = ("base64", "resource")
_IN_A_PAGE = words("evaluate browser page")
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


class Making(Carry):
    """Gathers what goes into one tool's result."""

    not_filling = ()
    fills_any_collection = True

    def __init__(self, offer: Offer) -> None:
        super().__init__(None)
        self.offer, self.most_climbs, self.from_tool = offer, 0, True
        self.wanted = _CONTENT[offer.promise]  # the names of what is promised
        self.contents: list[Step] = []
        self.caps: dict[Node, Step] = {}  # each at the step that meets it
        self.is_printed = self.reads_files = self.is_from_a_page = self.hands_over = False

    def visit(self, step: Step) -> bool:
        node, earlier = step.node, step.mark
        if self.hands_over or is_media(node) or (isinstance(node, ir.Exit) and is_failure(node)):
            return False
        if isinstance(node, ir.Field) and self.is_beside_the_point(step, node.name or ""):
            return False
        goes_on = super().visit(step)
        if isinstance(step.mark, Cap) and step.mark is not earlier and _bounds_content(step.mark):
            self.caps[step.mark.node] = step
        elif step.mark is None and isinstance(earlier, Cap):
            self.caps.pop(earlier.node, None)  # a helper that turned out to cut too late
        self.hands_over = bool(_HANDS_OVER.search(name_of(node))) or _asks_a_model(node)
        if isinstance(node, ir.Record) and ir.text_of(node.get("type")) in _ATTACHED:
            return False  # not priced by its bytes
        if self._is_content(step):
            self.contents.append(step)
        return goes_on

    def is_beside_the_point(self, step: Step, name: str) -> bool:
        """Names and paths are what a listing is made of."""
        return self.offer.promise is not Promise.MATCHES and super().is_beside_the_point(step, name)

    def uncapped(self) -> list[Step]:
        """Return the content that passes no cap, neither before the step nor after it."""
        if not self.caps:
            return self.contents
        before_a_cap = {each for step in self.caps.values() for each in step.route()}
        cut = {step.node for step in self.contents if step.mark or step in before_a_cap}
        # Beside a cap, a name is too little: a page's title has a `text` too.
        return [
            step
            for step in self.contents
            if isinstance(call := step.node, ir.Call) and call not in cut
            if not cut or source_kind(call)
        ]

    @property
    def kind(self) -> str:
        promise = self.offer.promise
        if promise is Promise.OUTPUT:
            said = words_in(self.offer.name) | words_in(self.offer.description)
            is_value = self.is_from_a_page or not said.isdisjoint(_IN_A_PAGE)
            return "document" if is_value and not self.is_printed else "process"
        if promise is Promise.LOG and (self.is_printed or "git" in words_in(self.offer.name)):
            return "process"
        return "database" if promise is Promise.ROWS else promise.value

    def _is_content(self, step: Step) -> bool:
        node = step.node
        if isinstance(node, ir.Call):
            return self._gives_content(step, node)
        if step.path or last_word(name_of(node)) not in self.wanted:
            return False
        if isinstance(node, ir.Binding):
            is_made = node.write is ir.Write.ASSIGN and isinstance(node.value, (ir.Call, ir.Slice))
            is_offered = self.offer.branch is None or self.offer.declared is not None
            return is_made and is_offered and last_word(node.name) not in _VAGUE
        is_field = isinstance(node, ir.Attr) and not self._is_input(node)
        self.is_printed = self.is_printed or (is_field and name_of(node) == "stdout")
        return is_field

    def _gives_content(self, step: Step, call: ir.Call) -> bool:
        kind, wanted = source_kind(call), self.wanted
        if kind in OUTPUT_KINDS and not asks_for_content(kind, step, call):
            return False
        self.is_printed = self.is_printed or kind in OUTPUT_KINDS
        self.is_from_a_page = self.is_from_a_page or kind == "document"
        if self.offer.promise is Promise.MATCHES:
            self.reads_files = self.reads_files or kind == "file"
            is_listing = not words_in(self.offer.name).isdisjoint(("ls", "list", "tree"))
            return _walks(step, call, kind) and not (is_listing and kind in OUTPUT_KINDS)
        is_whole = all(p in wanted or p in builtins.READS or is_positional(p) for p in step.path)
        asks_by_name = wanted.intersection(step.path) - {"data", "results"}
        if not (is_whole or asks_by_name or kind == "document"):
            return False
        is_named = last_word(call.name) in wanted - {"data"} and call.receiver and not callees(call)
        return bool(is_named) or encodes_base64(call) or kind in _SOURCES or self._is_service(call)

    def _is_service(self, call: ir.Call) -> bool:
        """Tell a call that is awaited, handed on or named for fetching from one that converts."""
        packages = {name.partition(".")[0] for name in library_names(call.callee)}
        is_ours = callees(call) or isinstance(definition_of(call.callee), (ir.Param, ir.Index))
        if is_ours or call.name in _LANGUAGE or packages & sys.stdlib_module_names:
            return False
        is_handed_on = isinstance(call.parent, ir.Exit) and call.scope is not self.offer.handler
        return (
            call.file.data.endswith((b"await ", b"yield "), 0, call.start)
            or (is_handed_on and not call.name[:1].isupper())
            or (call.receiver is not None and call.name.startswith(_FETCHING))
            or "git" in ir.place_of(call.callee)[1]  # GitPython runs the command of that name
        )

    def _is_input(self, node: Node) -> bool:
        root = ir.place_of(node)[0]
        given = definition_of(root)
        is_parameter = isinstance(given, ir.Param) and given.scope is self.offer.handler
        return is_parameter or name_of(root) in ("args", "params", "arguments", "input")


def _asks_a_model(node: Node) -> bool:
    is_invoked = isinstance(node, ir.Call) and node.name in ("invoke", "ainvoke")
    return is_invoked and not words_under(node.children()[0]).isdisjoint(("llm", "model", "chain"))


def _walks(step: Step, call: ir.Call, kind: str) -> bool:
    """Recognise a search of many files or a walk of a whole tree, as against one folder's names."""
    if kind == "file":
        return not step.path or step.path[0] in builtins.READS
    if call.name not in _LISTS_ONE_FOLDER:
        return kind in (*OUTPUT_KINDS, "listing") or call.name in _GLOBS
    scope, facts = call.scope.named, facts_of(call)
    options = mentions(call.file, "recursive", within=call.scope)
    hands_on = any(isinstance(each.parent, (ir.Call, ir.Record, ir.Field)) for each in options)
    return hands_on or any(each.name == scope.name for each in facts.calls)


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
    return (cap.limit or PREVIEW) >= PREVIEW or bool(_LISTS.search(name_of(cut.base) or "list"))


def _is_opt_in(cut: Node) -> bool:
    """Tell whether a cut is made only if its limit is given."""
    tests = (*conditions(cut), cut) if not isinstance(cut, ir.Slice) else conditions(cut)
    return any(
        is_tested_for_presence(part) for test in tests for part in test.walk() if is_limit(part)
    )


def is_failure(result: Node) -> bool:
    in_handler = any(block.kind is BlockKind.HANDLER for block in result.block.outwards())
    return in_handler or _IS_ERROR.search(result.source_text) is not None
