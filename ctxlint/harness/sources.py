"""Tells which calls read a clock, run a command, list a folder and so on, from library models."""

from ctxlint.code.calls import callees, target_of
from ctxlint.code.identifiers import last_word
from ctxlint.code.ir import Attr, Call, Field, name_of, text_of
from ctxlint.code.meanings import library_names, meanings
from ctxlint.harness.libraries import libraries
from ctxlint.patterns import name_pattern
from ctxlint.project.project import Project, memo

OUTPUT_KINDS = ("process", "command-output", "terminal")
# How the clients of services name the calls that give a whole file or log.
_FETCHES_DOCUMENT = name_pattern(
    r"(?i)logs|(?:get|read|fetch)_?\w*(?:(?:file|item|blob|page)_?content|(?:_|(?-i:(?=L)))logs?(?:_?lines)?|transcript)"
)
# These take a protocol's method to declare it, serve it or test for it.
_NOT_SENDERS = ("literal", "setRequestHandler", "on", "includes", "has", "startsWith", "startswith")
_HANDLES = ("session", "db", "cursor", "cur", "conn", "connection", "pool", "page")


@memo
def _kinds(project: Project) -> dict[str, str]:
    return {
        name: kind
        for library in libraries(project)
        for kind, names in library.sources.items()
        for name in names
    }


@memo
def rpc_methods(project: Project) -> dict[str, str]:
    return {name: kind for each in libraries(project) for name, kind in each.rpc_methods.items()}


@memo
def source_names(project: Project, kind: str) -> list[str]:
    return [name for name, its_kind in _kinds(project).items() if its_kind == kind]


@memo
def source_kind(call: Call) -> str:
    """Return the kind of source that a call is, as the models name it, or nothing."""
    kinds, target = _kinds(call.project), target_of(call)
    first = text_of(call.args[0]) if call.args else None
    is_schema = isinstance(call.parent, Field) and call.parent.name == "method"
    sends = call.name not in _NOT_SENDERS and not is_schema
    if first and sends and (kind := rpc_methods(call.project).get(first)):
        return kind
    for name in library_names(target):
        if name in kinds:
            return kinds[name]
    kind = kinds.get(f".{name_of(target)}", "") if isinstance(target, Attr) else ""
    if not kind and isinstance(target, Attr) and _FETCHES_DOCUMENT.fullmatch(target.name):
        is_limited = any(map(call.option, ("tail", "limit", "tail_lines", "tailLines", "since")))
        return "" if is_limited or callees(call) else "document"
    if (
        call.name == "content"
        and last_word(name_of(call.receiver)) == "page"
        and b"goto" in call.file.words
    ):
        return "document"
    if not kind and name_of(target).endswith("Fetch") and call.args and not callees(call):
        return "http"  # a library's own `fetch`, with its credentials or retries
    if not kind or name_of(call.receiver) == "Promise" or (kind == "database" and not call.args):
        return ""
    if kind == "mcp" and not (call.args or call.keywords):
        return ""  # a server's decorator
    if kind == "mcp" and _is_a_lent_client(call):
        return kind
    # A wrapper often has the name of the library method that it calls.
    is_handle = last_word(name_of(call.receiver)) in _HANDLES and not meanings(target)
    if is_handle and name_of(call.receiver) == "db":
        # The project's own facade, where one stands beside the call.
        is_handle = all(each is call.scope or each.file is not call.file for each in callees(call))
    return kind if is_handle or all(each is call.scope for each in callees(call)) else ""


def _is_a_lent_client(call: Call) -> bool:
    """Recognise an MCP client that the project only declares, or whose method has a namesake."""
    return (
        last_word(name_of(call.receiver)) == "client"
        and "mcp" in call.file.path.lower()
        and not any(each.results and "mcp" in each.file.path.lower() for each in callees(call))
    )
