"""An agent's calls to MCP servers, judged where they stand.

Their results travel through registries and closures that a flow often cannot follow.
"""

from ctxlint.code import ir
from ctxlint.code.modules import mentions, module_of
from ctxlint.harness.matching import CALLED, occurrences
from ctxlint.harness.sources import rpc_methods, source_kind, source_names
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project, memo
from ctxlint.project.source import CODE, SourceFile

_SHOWN = ("print", "echo", "log", "add_row", "table")
_SORTS_TOOLS = lazy_pattern(
    rb"sorted\([^\n]{0,40}(?:[Tt]ool(?!_?[Cc]all)|definition|schema)"
    rb"|\.(?:sort|toSorted)\((?:(?<=ools\.sort\()|(?<=ions\.sort\()|[^\n]{0,60}(?:[Tt]ool|\.name\b))"
)


def client_calls(file: SourceFile, kind: str) -> list[ir.Call]:
    """Return the calls of a kind ("mcp" or "tool-listing") in functions that print nothing."""
    methods = [name[1:] for name in source_names(file.project, kind) if name.startswith(".")]
    nodes = [node for name in methods for node in mentions(file, name, CALLED, (b".",))]
    for name, its_kind in rpc_methods(file.project).items() if file.holds(b"jsonrpc") else ():
        for at in occurrences(file, name) if its_kind == kind else ():
            nodes += module_of(file).innermost(at).facts_at(at).mentions.get(name, ())
    calls = [
        call
        for call in dict.fromkeys(node.parent for node in nodes)
        if isinstance(call, ir.Call) and source_kind(call) == kind and _is_handed_on(call)
    ]
    # A client's own method is one cause with the call that uses it.
    return [call for call in calls if call.scope.named.name not in methods] or calls[:1]


def _is_handed_on(call: ir.Call) -> bool:
    if call.parent is None or isinstance(call.parent, ir.Definition):
        return False
    return not any(each.name in _SHOWN for each in call.scope.facts_at(call.start).calls)


@memo
def sorts_tools(project: Project) -> bool:
    """Tell whether the project sorts anything that is named for tools."""
    return any(
        _SORTS_TOOLS.search(file.data)
        for word in (b"sorted", b"sort", b"toSorted")
        for file in project.containing(word, CODE)
    )
