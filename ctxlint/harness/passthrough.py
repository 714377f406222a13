"""An MCP server's one place that serialises whatever its service answered, for every tool.

One finding there stands for all of the server's listings, since one cap there bounds them all.
"""

from collections.abc import Iterator
from itertools import pairwise

from ctxlint.code import ir
from ctxlint.code.builtins import SERIALISERS, words
from ctxlint.code.flow import Step
from ctxlint.code.identifiers import words_in
from ctxlint.code.modules import family, mentions
from ctxlint.code.scopes import Scope
from ctxlint.code.variables import definition_of, reaching
from ctxlint.findings import Span
from ctxlint.harness.branches import tool_in_branch
from ctxlint.harness.caps import is_capping_call
from ctxlint.harness.declarations import declarations
from ctxlint.harness.dispatch import is_dispatch
from ctxlint.harness.handlers import is_dispatcher
from ctxlint.harness.limits import LIMIT_WORD
from ctxlint.harness.matching import CALLED
from ctxlint.harness.routes import head_span
from ctxlint.harness.spawns import has_cut
from ctxlint.harness.tools import tools
from ctxlint.harness.wrappers import cuts_after, is_cut_by_a_helper
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project, memo
from ctxlint.project.source import CODE, SourceFile

_LEADS = (b"text: JSON.", b"text=json.")
_CLIENTS = (b"fetch", b"axios", b"httpx", b"requests", b"aiohttp")
_LISTS = words("list search all tree history export resources events")
_INLINE_SCHEMA = lazy_pattern(rb"properties|\.string\(")
_BUILDS_A_SERVER = lazy_pattern(rb"= (?:new )?(?:FastMCP|McpServer|Server)\(")
_DECORATES = lazy_pattern(rb"\(\)")
_ANY_NAME = lazy_pattern(rb"\(\s*[a-z][\w.]*,")
_FEWEST_BRANCHES = 5
_FEWEST_LISTINGS = 2
_LONGEST_SCHEMA = 3000  # bytes


def passthroughs(file: SourceFile) -> Iterator[tuple[ir.Call, list[Span]]]:
    """Yield each such place, with some of the tools that list and take no limit."""
    for name in sorted(SERIALISERS):
        for node in mentions(file, name, CALLED, _LEADS):
            call = node.parent
            is_text = isinstance(call, ir.Call) and ir.name_of(call.parent) == "text"
            if isinstance(call, ir.Call) and is_text and call.args and _is_any_result(call.args[0]):
                is_client = any(file.project.holds(word, family(file)) for word in _CLIENTS)
                listings = list(_open_listings(file)) if is_client else []
                if (
                    len(listings) >= _FEWEST_LISTINGS
                    and _serves_all(call)
                    and not has_cut(call.scope)
                ):
                    yield call, listings[:_FEWEST_LISTINGS]


def _serves_all(call: ir.Call) -> bool:
    return not set(_dispatchers(call.file)).isdisjoint(call.scope.outwards())


def _dispatchers(file: SourceFile) -> list[Scope]:
    return [t.handler for t in tools(file) if is_dispatcher(t)]


def server_cuts_results(file: SourceFile) -> bool:
    """Tell whether a file's tools may be run by a server that cuts what each of them returns."""
    cutting = _cutting_servers(file.project)
    return bool(cutting) and (file.path in cutting or not _BUILDS_A_SERVER.search(file.data))


@memo
def _cutting_servers(project: Project) -> list[str]:
    servers = (
        *project.containing(b"CallToolRequestSchema", CODE, (b"Handler(",)),
        *project.containing(b"call_tool", CODE, (b"server.", b"app."), _DECORATES),
        *project.containing(b"registerTool", CODE, (b".",), _ANY_NAME),
        *project.containing(b"tool", CODE, (b"erver.",), _ANY_NAME),
    )
    return [file.path for file in dict.fromkeys(servers) if any(map(_cuts, _dispatchers(file)))]


def _cuts(dispatcher: Scope) -> bool:
    calls = [call for call in dispatcher.facts.calls if not tool_in_branch(call)]
    runs = [call for call in calls if is_dispatch(Step(call))]
    if runs and any(is_capping_call(call) for call in calls if call.end > runs[0].start):
        return True
    return any(map(cuts_after, runs)) or any(map(is_cut_by_a_helper, runs))


def _is_any_result(value: ir.Node) -> bool:
    if isinstance(value, ir.Name) and len(reaching(value)) >= _FEWEST_BRANCHES:
        return True
    made = definition_of(value)
    is_callback = isinstance(made, ir.Call) and made.name in ("call", "apply")
    return is_callback or is_dispatch(Step(made))


def _open_listings(file: SourceFile) -> Iterator[Span]:
    for tool in tools(file):
        text = tool.declared.source_text.encode()
        if isinstance(tool.declared, ir.Call) and _is_open_listing(tool.name, text):
            yield head_span(tool.declared)
    for home in file.project.containing(b"inputSchema", family(file)):
        for entry, following in pairwise([*declarations(home), None]):
            end = following.at if following else len(home.data)
            if entry and _is_open_listing(entry.name, home.data[entry.at : end][:_LONGEST_SCHEMA]):
                yield home.span(entry.at, entry.at + len(entry.name))


def _is_open_listing(name: str, declaration: bytes) -> bool:
    has_schema = _INLINE_SCHEMA.search(declaration)
    return bool(words_in(name) & _LISTS and has_schema) and not LIMIT_WORD.search(declaration)
