"""An agent's calls to MCP servers, judged where they stand.

Their results travel through registries and closures that a flow often cannot follow.
"""

from collections.abc import Iterator
from types import NoneType

from ctxlint.code import ir
from ctxlint.code.modules import mentions, module_of
from ctxlint.harness.sources import source_kind
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project, memo
from ctxlint.project.source import CODE, SourceFile

_METHODS = {"mcp": ("call_tool", "callTool"), "tool-listing": ("list_tools", "listTools")}
_RPC = {"mcp": "tools/call", "tool-listing": "tools/list"}
_CALLED = lazy_pattern(rb"\(")
_SHOWN = ("print", "echo", "log", "add_row", "table")
_SORTS_TOOLS = lazy_pattern(
    rb"sorted\([^\n]{0,40}(?:[Tt]ool|definition|schema)"
    rb"|\.(?:sort|toSorted)\((?:(?<=ools\.sort\()|(?<=ions\.sort\()|[^\n]{0,60}(?:[Tt]ool|\.name\b))"
)


def client_calls(file: SourceFile, kind: str) -> Iterator[ir.Call]:
    """Yield the calls of a kind ("mcp" or "tool-listing") in functions that print nothing."""
    nodes = [node for name in _METHODS[kind] for node in mentions(file, name, _CALLED, (b".",))]
    rpc = _RPC[kind].encode()
    for at in file.offsets(b"tools") if file.holds(b"jsonrpc") else ():
        if file.data.startswith(rpc, at):
            nodes += module_of(file).innermost(at).facts_at(at).mentions.get(_RPC[kind], ())
    for call in dict.fromkeys(node.parent for node in nodes):
        if (
            isinstance(call, ir.Call)
            and source_kind(call) == kind
            and not isinstance(call.parent, (NoneType, ir.Definition))
        ):
            is_shown = any(each.name in _SHOWN for each in call.scope.facts_at(call.start).calls)
            yield from () if is_shown else [call]


@memo
def sorts_tools(project: Project) -> bool:
    """Tell whether the project sorts anything that is named for tools."""
    return any(
        _SORTS_TOOLS.search(file.data)
        for word in (b"sorted", b"sort", b"toSorted")
        for file in project.containing(word, CODE)
    )
