"""The tools that promise a result of no natural size, each with the code that makes its result."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from ctxlint.code import ir
from ctxlint.code.ir import Block, Node, name_of, text_of
from ctxlint.code.meanings import members
from ctxlint.code.modules import defined_scope, module_of
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.code.variables import definition_of
from ctxlint.harness.branches import branch_test, is_tool_name
from ctxlint.harness.declarations import declaration_of
from ctxlint.harness.handlers import DISPATCHER, Tool, is_dispatcher
from ctxlint.harness.names import is_display
from ctxlint.harness.promises import Promise, promised, promised_by_name
from ctxlint.harness.tools import tools
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import memo
from ctxlint.project.source import SourceFile
from ctxlint.scanning import contains, matches_at

_TESTS = (b"ame ==", b"tion ==", b"tool ==")
_ON_A_NAME = lazy_pattern(rb"(?i) ?\(?[\w.?]*(?:name|tool|action|operation)[):]")
_LABEL = lazy_pattern(rb"=? (?:[\"']([\w.-]+)[\"']|(?:\w+\.)*([A-Z][A-Z_]+)\b)")
_OPERATIONS = ("action", "operation")


class Offer(Struct, frozen=True, eq=False):
    name: str
    promise: Promise
    description: str
    handler: Scope
    branch: Block | None  # of a handler that serves many tools
    declared: Node | None  # holds the schema

    @property
    def results(self) -> Sequence[Node]:
        """The values that it returns or, in a branch that returns none, the last that it stores."""
        branch = self.branch
        found: list[Node] = [e for e in self.handler.results if not branch or branch.holds(e.start)]
        if found or not branch:
            return found
        groups = self.handler.facts.bindings.values()
        stored = [b for group in groups for b in group if branch.holds(b.start) and not b.declared]
        return sorted(stored, key=lambda binding: binding.start)[-1:]

    def holds(self, node: Node) -> bool:
        region = self.branch or self.handler
        return node.file is self.handler.file and region.start <= node.start < region.end


@memo
def offers(file: SourceFile) -> list[Offer]:
    if is_display(file):
        return []
    in_branches = list(_branches(file))
    dispatchers = {offer.handler for offer in in_branches}
    whole = (_offer(_only_tool(tool)) for tool in tools(file) if tool.handler not in dispatchers)
    return [*filter(None, whole), *{offer.branch: offer for offer in in_branches}.values()]


def _only_tool(tool: Tool) -> Tool:
    """Take a handler that refuses every name but one for the handler of that tool."""
    for block in tool.handler.facts.blocks if not tool.name and tool.handler.params else ():
        test = block.test
        if block.exits and isinstance(test, ir.Op) and test.operator == "!=":
            subject, label = test.operands[0], text_of(test.operands[-1])
            if label and is_tool_name(subject):
                return Tool(label, tool.handler, tool.declared)
    return tool


def _offer(tool: Tool) -> Offer | None:
    description = _description(tool)
    promise = (
        None
        if DISPATCHER.fullmatch(tool.name)
        else promised(tool.name, description, _takes_sql(tool))
    )
    if promise is None:
        return None
    return Offer(tool.name, promise, description, tool.handler, None, tool.declared)


def _takes_sql(tool: Tool) -> bool:
    return "sql" in tool.handler.facts.mentions


def _description(tool: Tool) -> str:
    declared, handler = tool.declared, tool.handler
    given: list[Node | None] = []
    if isinstance(declared, ir.Record):
        given = [declared.get("description")]
    elif isinstance(declared, ir.Call):
        given = [declared.option("description"), *declared.args[1:2]]
    elif (cls := defined_scope(declared)) and cls.kind is ScopeKind.CLASS:
        given = [binding.value for binding in members(cls, "description")]
        handler = cls  # its method's docstring is not shown to the model
    texts = (text_of(part) for node in given if node for part in definition_of(node).walk())
    if text := next(filter(None, texts), ""):
        return text
    head, quotes, rest = handler.file.data[handler.start : handler.end].partition(b'"""')
    is_docstring = quotes and head.rstrip().endswith(b":")
    return rest.partition(quotes)[0].decode(errors="ignore").strip() if is_docstring else ""


def _branches(file: SourceFile) -> Iterator[Offer]:
    """Yield the branches on the name of a tool, or on the operation that a tool is asked for."""
    if not contains(file.data, b"ool") and not tools(file):
        return
    for name, at in _labels(file):
        is_phrase = not name.isalpha() or not name.islower()
        declared = declaration_of(name, file) if is_phrase or promised_by_name(name) else None
        promise = declared.promise if declared else promised_by_name(name)
        scope = module_of(file).innermost(at) if promise else None
        if promise and scope and scope.kind is ScopeKind.FUNCTION:
            description, schema = (declared.description, declared.node) if declared else ("", None)
            for block in scope.facts.blocks:
                subject, label = branch_test(block)
                if label == name and subject and _chooses(name, subject, bool(declared)):
                    yield Offer(name, promise, description, scope, block, schema)


def _labels(file: SourceFile) -> dict[tuple[str, int], None]:
    """Return the names that the text seems to branch on, with their offsets."""
    switches = any(any(matches_at(file.data, word, _ON_A_NAME)) for word in (b"switch", b"match"))
    leads = (b"case", *_TESTS) if switches else _TESTS
    found = (match for lead in leads for match in matches_at(file.data, lead, _LABEL))
    return {((match[1] or match[2].lower()).decode(), match.start()): None for match in found}


def _chooses(name: str, subject: Node, is_declared: bool) -> bool:
    scope = subject.scope
    tool = next((each for each in tools(scope.file) if each.handler is scope), None)
    if name_of(subject) in _OPERATIONS:
        return tool is not None and name not in (
            "read",
            "fetch",
            "get_text",
        )  # these do not say what of
    if tool:
        return is_tool_name(subject) and is_dispatcher(tool)
    return is_tool_name(subject) and (is_declared or "tool" in scope.name.lower())
