"""The places where code writes a cache marker, and the block that each one marks."""

from collections.abc import Iterator

from msgspec import Struct

from ctxlint.code import ir
from ctxlint.code.ir import Node, name_of
from ctxlint.code.modules import mentions
from ctxlint.code.text_outline import holds_any
from ctxlint.code.values import strings, values
from ctxlint.findings import Span
from ctxlint.harness.routes import head_span
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project, memo
from ctxlint.project.source import CODE, SourceFile

MARKER_NAMES = ("cache_control", "cacheControl", "cachePoint")

# An HTTP header has the same name.
_ABOUT_MODELS = b"ephemeral cachePoint nthropic Claude claude Bedrock bedrock".split()
_WRITTEN = lazy_pattern(rb"[\"']?\]?\s*(?:[:,}]|=(?!=))")
_OPTION_KEYS = ("anthropic", "bedrock", "openrouter", "providerOptions", "providerMetadata")
_SYSTEM = lazy_pattern(r"(?i)system|instructions")
_TOOLS = lazy_pattern(r"(?i)tool(?:s|_?(?:def|spec|param|schema))|last_?tool$")
_REMOVING_CALLS = ("pop", "omit", "deleteProperty")


class MarkerSite(Struct, frozen=True, eq=False):
    written: ir.Field | ir.Binding
    block: Node  # the record or call that it is an option of; for an assignment, that itself

    @property
    def span(self) -> Span:
        return head_span(self.written)

    @property
    def content(self) -> Node | None:
        """The text of the marked block."""
        block = self.block
        if isinstance(block, ir.Call):
            return block.option("text") or block.option("content")
        if not isinstance(block, ir.Record):
            return None
        call = block.parent
        if isinstance(call, ir.Call) and block in call.args[1:] and _SYSTEM.search(call.name):
            return call.args[0]
        return block.get("text") or block.get("content")

    @property
    def siblings(self) -> list[Node]:
        """The blocks of the same list, this one included."""
        holder = self.block.parent
        return holder.items if isinstance(holder, ir.Items) else [self.block]

    @property
    def is_on_system(self) -> bool:
        for node in _holders(self.block):
            if isinstance(node, ir.Record) and (role := ir.text_of(node.get("role"))):
                return role in ("system", "developer")
        return any(map(_SYSTEM.search, [*_names(self.block), name_of(self.content)]))

    @property
    def is_on_tools(self) -> bool:
        spread = [name_of(n) for e in self.block.children() if not name_of(e) for n in e.walk()]
        return any(map(_TOOLS.search, [*_names(self.block), *spread]))


def _holders(node: Node | None) -> Iterator[Node]:
    while node is not None:
        yield node
        node = node.parent


def _names(block: Node) -> Iterator[str]:
    """Yield the names under which a block is stored, passed or returned."""
    for node in _holders(block):
        if isinstance(node, ir.Binding):
            yield from (node.name, *node.path)
        elif isinstance(node, ir.Call):
            yield from (node.name, name_of(node.receiver))
        else:
            yield node.scope.name if isinstance(node, ir.Exit) else name_of(node)


def is_about_models(file: SourceFile) -> bool:
    return holds_any(file.data, *_ABOUT_MODELS)


@memo
def marker_sites(file: SourceFile) -> list[MarkerSite]:
    names = [name for name in MARKER_NAMES if name.encode() in file.words]
    if not names or not is_about_models(file):
        return []
    sites = [
        MarkerSite(node, _block_of(node))
        for name in names
        for node in mentions(file, name, _WRITTEN)
        if isinstance(node, ir.Field) or (isinstance(node, ir.Binding) and node.path)
        if not (isinstance(node.value, ir.Const) and not node.value.value)
    ]
    return sorted(sites, key=lambda site: site.written.start)


def _block_of(written: ir.Field | ir.Binding) -> Node:
    """Climb out of provider options, and of a spread that adds the marker on a condition."""
    block = written.parent if isinstance(written, ir.Field) and written.parent else written
    for node in _holders(block.parent):
        if isinstance(node, ir.Field) and node.parent and node.name in (None, *_OPTION_KEYS):
            block = node.parent
        elif node is not block and not isinstance(node, (ir.Choice, ir.Op, ir.Spread)):
            break
    return block


@memo
def removes_markers(project: Project) -> bool:
    """Say whether any code takes markers away again, as code that moves or limits them does."""
    return any(
        is_removal(node)
        for name in MARKER_NAMES
        for file in project.containing(name.encode(), CODE)
        for node in mentions(file, name)
    )


def is_removal(node: Node) -> bool:
    if isinstance(node, ir.Const):
        holder = node.parent.parent if isinstance(node.parent, ir.Items) else node.parent
        if isinstance(holder, ir.Op):
            return holder.operator in ("!=", "not in")
        return name_of(holder) in _REMOVING_CALLS
    if isinstance(node, (ir.Field, ir.Binding)):
        return isinstance(node.value, ir.Const) and node.value.value is None
    # `const { cache_control, ...rest } = block` drops it too.
    destructured = isinstance(node, ir.Attr) and not node.start <= node.base.start < node.end
    return destructured or node in node.scope.facts_at(node.start).deletions


def lifetimes(marker: Node) -> list[str]:
    """Return the `ttl` that a marker may have; an empty text where it has none, or `?`."""
    found = []
    for step in values(marker):
        made = step.node
        if not isinstance(made, (ir.Record, ir.Call)) or not all(map(name_of, made.children())):
            return ["?"]
        ttl = made.get("ttl") if isinstance(made, ir.Record) else made.option("ttl")
        found += (strings(ttl, step.frame) or ["?"]) if ttl else [""]
    return list(dict.fromkeys(found))


def excludes(first: Node, second: Node) -> bool:
    """Say whether two nodes of one function stand in different arms of a branch."""
    return any(
        arm is not block and arm.holds(second.start)
        for block in first.block.outwards()
        for arm in block.arms
    )
