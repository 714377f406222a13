"""An agent's calls to MCP servers, judged where they stand.

Their results travel through registries and closures that a flow often cannot follow.
"""

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.calls import callees
from ctxlint.code.identifiers import words_in
from ctxlint.code.ir_questions import expanded, facts_of, words_of
from ctxlint.code.modules import mentions, module_of
from ctxlint.code.variables import definition_of
from ctxlint.harness.matching import CALLED, occurrences
from ctxlint.harness.sources import rpc_methods, source_kind, source_names
from ctxlint.project.source import CODE, SourceFile

_CLIENTS = words("client session conn connection")
_SENDING = words("send request rpc call post")
_CONNECTING = words("connect start init initialize load discover register setup refresh")
_INVOKING = words("invoke ainvoke execute")
_SHOWN = ("print", "echo", "log", "add_row", "table")
_SERVER_FILES = frozenset(
    b"serverScript serverPath server_script server_path SERVER_SCRIPT SERVER_PATH".split()
)
_ADAPTERS = frozenset(
    b"createMCPClient experimental_createMCPClient MultiServerMCPClient load_mcp_tools".split()
)
_ADAPTER_CALLS = ("tools", "getTools", "get_tools", "load_mcp_tools")
_SERVER_CLASSES = (b"McpServer", b"FastMCP")


def client_calls(file: SourceFile, kind: str) -> list[ir.Call]:
    """Return the calls of a kind ("mcp" or "tool-listing") in functions that print nothing."""
    methods = [name[1:] for name in source_names(file.project, kind) if name.startswith(".")]
    nodes = [node for name in methods for node in mentions(file, name, CALLED, (b".",))]
    speaks_rpc = file.holds(b"jsonrpc") or "mcp" in file.path.lower()
    for name, its_kind in rpc_methods(file.project).items() if speaks_rpc else ():
        for at in occurrences(file, name) if its_kind == kind else ():
            nodes += module_of(file).innermost(at).facts_at(at).mentions.get(name, ())
    calls = [
        call
        for call in dict.fromkeys(map(_sender_of, nodes))
        if isinstance(call, ir.Call) and _is_of_kind(call, kind) and _is_handed_on(call, kind)
    ]
    # A client's own method is one cause with the call that uses it.
    return [call for call in calls if call.scope.named.name not in methods] or calls[:1]


def adapter_calls(file: SourceFile) -> list[ir.Call]:
    """Return the first call by which a framework turns a server's tools into its own."""
    if file.words.isdisjoint(_ADAPTERS):
        return []
    nodes = (node for name in _ADAPTER_CALLS for node in mentions(file, name, CALLED))
    calls = (node.parent for node in nodes if isinstance(node.parent, ir.Call))
    made = (c for c in calls if c.name in _ADAPTER_CALLS and c.parent and not callees(c))
    # A function that runs one of them itself decides what becomes of the result.
    return [call for call in made if _INVOKING.isdisjoint(facts_of(call).mentions)][:1]


def starts_own_server(file: SourceFile) -> bool:
    """Tell a client that runs its project's server, and takes no command or address of another."""
    if file.words.isdisjoint(_SERVER_FILES):
        return False
    settings = (node for name in ("command", "url", "argv") for node in mentions(file, name))
    if any(isinstance(node, (ir.Name, ir.Attr)) for node in settings):
        return False
    return any(file.project.holds(name, CODE, after=CALLED) for name in _SERVER_CLASSES)


def _sender_of(name: ir.Node) -> ir.Node | None:
    """Return the call that is given a method's name, also inside a request that is written out."""
    if not isinstance(name.parent, ir.Field) or name.parent.name != "method":
        return name.parent
    request = name.parent.parent
    calls = name.scope.facts_at(name.start).calls
    return next((call for call in calls if _sends(call) and request in _given_to(call)), None)


def _sends(call: ir.Call) -> bool:
    return bool(words_of(call) & _SENDING or source_kind(call) == "http")


def _given_to(call: ir.Call) -> list[ir.Node]:
    return [part for arg in (*call.args, *call.keywords) for part in expanded(arg, 1)]


def asked_tool(call: ir.Call) -> ir.Node | None:
    """Return the name of the tool that a call to a server asks for."""
    first = next(iter(call.args), None)
    is_by_name = f".{call.name}" in source_names(call.project, "mcp")
    if first and is_by_name and not isinstance(definition_of(first), ir.Record):
        return first
    entries = (part for part in _given_to(call) if isinstance(part, ir.Field))
    return next((entry.value for entry in entries if entry.name == "name"), None)


def _is_of_kind(call: ir.Call, kind: str) -> bool:
    if source_kind(call) == kind:
        return True
    is_given_the_method = any(ir.text_of(arg) in rpc_methods(call.project) for arg in call.args[1:])
    if _sends(call) or (is_given_the_method and callees(call)):
        given = map(ir.text_of, _given_to(call))
        return any(rpc_methods(call.project).get(text or "") == kind for text in given)
    if kind != "tool-listing":
        return False
    # The project's own client, unless that is seen to ask the server and is reported for it.
    inner = (each for client in callees(call) for each in client.facts.calls)
    is_client = "mcp" in call.file.path.lower() and words_of(call.receiver) & _CLIENTS
    return bool(is_client) and not any(source_kind(each) == kind for each in inner)


def _is_handed_on(call: ir.Call, kind: str) -> bool:
    facts = call.scope.facts_at(call.start)
    if call.parent is None or isinstance(call.parent, ir.Definition):
        # The answer to a request may be read by another call.
        return kind == "tool-listing" and bool(call.args) and "tools" in facts.mentions
    shown = [each for each in facts.calls if each.name in _SHOWN]
    if kind == "mcp":
        is_returned = any(call in expanded(result) for result in call.scope.results)
        return is_returned or not any(call in expanded(each) for each in shown)
    # A function that connects reports how many tools it has found, and keeps them.
    keeps = any(write.start > call.start for write in facts.bindings.get(ir.THIS, ()))
    return keeps or bool(words_in(call.scope.name) & _CONNECTING) or not shown
