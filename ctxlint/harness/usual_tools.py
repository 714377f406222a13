"""The tools that nothing declares, known by having the names that most agents give theirs."""

from collections.abc import Iterator

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.calls import callers, is_popular
from ctxlint.code.ir import Node, name_of
from ctxlint.code.meanings import members
from ctxlint.code.modules import PYTHON, defined_scope, mentions, module_of, words_matching
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.harness.branches import is_tool_name, tool_in_branch
from ctxlint.harness.handlers import HANDLER_NAMES, Tool, handlers_in
from ctxlint.harness.names import USUAL, is_a_test
from ctxlint.harness.promises import Promise, promised_by_name
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project, memo
from ctxlint.project.source import CODE, Kind, SourceFile

USUAL_KEYS = frozenset(name.encode() for name in USUAL)
_USUAL_NAMES = frozenset(
    spelling.encode()
    for name in USUAL
    for camel in [name[0] + name.title().replace("_", "")[1:]]
    for spelling in (
        name,
        camel,
        f"_{name}",
        f"tool_{name}",
        f"_tool_{name}",
        f"{name}_tool",
        f"{camel}Tool",
        f"_handle_{name}",
        f"handle_{name}",
        f"_do_{name}",
    )
)
_TABLE_NAMES = sorted(
    words(
        """TOOLS TOOL_MAP TOOL_FUNCTIONS TOOL_FUNCS TOOL_HANDLERS TOOL_REGISTRY TOOL_EXECUTORS
        TOOL_DISPATCH AVAILABLE_TOOLS tool_map tool_functions tool_handlers available_functions
        toolHandlers toolMap toolFunctions"""
    )
)
WEB_ROUTES = ("get", "post", "route")
_IS_TEXT = lazy_pattern(rb" = [\"']")
_HANDLER = lazy_pattern(rb"\b[a-z]\w+Handler\b")
_OPENS_RECORD = lazy_pattern(rb"(?::[^=\n]+)? = \{")
_TABLE_VALUE = lazy_pattern(rb"[\"']?: +(?:lambda |async |\(|[A-Za-z_][\w.]*[,\n])|\([^\n]*\) \{")
_AGENT_WORDS = (
    b"tool_calls",
    b"tool_use",
    b"openai",
    b"anthropic",
    b"ollama",
    b"genai",
    b"litellm",
    b"assistant",
)


def in_tables(file: SourceFile) -> Iterator[Tool]:
    """Yield the functions of a table from names to handlers that holds a usual tool."""
    tables: dict[Node, None] = {}
    for name in sorted(word.decode() for word in USUAL_KEYS & file.words):
        for entry in mentions(file, name, _TABLE_VALUE, (b'"', b"'", b"  ", b"async ")):
            if (
                isinstance(entry, ir.Field)
                and isinstance(entry.parent, ir.Record)
                and any(handlers_in(entry.value))
            ):
                tables[entry.parent] = None
    for name in _TABLE_NAMES:
        for binding in mentions(file, name, _OPENS_RECORD):
            if isinstance(binding, ir.Binding) and isinstance(binding.value, ir.Record):
                tables[binding.value] = None
    for table in tables if tables and calls_a_model(file.project) else ():
        for entry in table.children():
            if isinstance(entry, ir.Field) and entry.name and not isinstance(entry.value, ir.Call):
                yield from (
                    Tool(entry.name, handler, entry) for handler in handlers_in(entry.value)
                )


def by_name(file: SourceFile) -> Iterator[Tool]:
    """Yield the functions that have a usual tool's name and that only a dispatcher can call."""
    if "tool" not in file.path.lower() and b"tool_calls" not in file.words:
        return
    for name in sorted(word.decode() for word in _USUAL_NAMES & file.words):
        for binding in mentions(file, name, None, (b"def ", b"function ")):
            handler = defined_scope(binding.value) if isinstance(binding, ir.Binding) else None
            cls = handler.owner if handler else None
            owner = cls.name if cls else "Tool"
            if cls and _is_one_tool(cls):
                continue  # a helper of that tool
            if cls and any("Toolkit" in name_of(base) for base in cls.bases):
                continue  # a toolkit says which methods it offers
            if (
                handler
                and ("Tool" in owner or "tool" in file.path.lower())
                and calls_a_model(file.project)
                and not is_popular(handler)
                and not any(name_of(each) in WEB_ROUTES for each in handler.decorators)
            ):
                direct = [
                    call
                    for call in callers(handler)
                    if not tool_in_branch(call)
                    and not is_a_test(call.file)
                    and call.scope.name not in USUAL
                    and not (call.scope.owner is cls and _takes_a_tool_name(call.scope))
                ]
                reads = mentions(file, name)
                is_fallback = any(isinstance(read.parent, ir.Choice) for read in reads)
                yield from (
                    () if direct or is_fallback else [Tool(name.lstrip("_"), handler, binding)]
                )


def in_module(file: SourceFile) -> Iterator[Tool]:
    """Yield the public functions of a `tools` module in which a dispatcher looks up a name."""
    if file.path.rpartition("/")[2] == "tools.py" and file.project.holds(
        b"tools", PYTHON, (b"getattr(",)
    ):
        names = (part.declares for part in module_of(file).parts if part.declares[:1].islower())
        for binding in (b for name in names for b in module_of(file).bindings(name)):
            yield from (Tool(binding.name, each, binding) for each in handlers_in(binding.value))


def as_module(file: SourceFile) -> Iterator[Tool]:
    """Yield the handler of a module among the tools that states its own name."""
    if "tools/" in file.path and any(mentions(file, "name", _IS_TEXT, (b"export const ",))):
        module = module_of(file)
        names = (ir.text_of(binding.value) for binding in module.bindings("name"))
        for name in filter(None, names):
            for binding in (
                b for key in ("handler", "execute", "run") for b in module.bindings(key)
            ):
                yield from (Tool(name, each, binding) for each in handlers_in(binding.value))


def named_as_handlers(file: SourceFile) -> Iterator[Tool]:
    """Yield a server's functions like `getDiffHandler`, where no string names their tools."""
    in_place = "tools/" in file.path or "handlers/" in file.path
    for name in (
        words_matching(file, [_HANDLER], (b"handler",))
        if in_place and file.kind is not Kind.PYTHON
        else ()
    ):
        is_promising = promised_by_name(name) not in (None, Promise.MATCHES)
        if is_promising and file.project.holds(b"CallToolRequestSchema", CODE):
            for binding in module_of(file).bindings(name):
                if (handler := defined_scope(binding.value)) and handler.kind is ScopeKind.FUNCTION:
                    yield Tool(name, handler, binding)


def _is_one_tool(cls: Scope) -> bool:
    found = (defined_scope(b.value) for name in HANDLER_NAMES for b in members(cls, name))
    handlers = [handler for handler in found if handler]
    return bool(handlers) and not any(map(_takes_a_tool_name, handlers))


def _takes_a_tool_name(scope: Scope) -> bool:
    return scope.kind is ScopeKind.FUNCTION and any(map(is_tool_name, scope.params))


@memo
def calls_a_model(project: Project) -> bool:
    return any(project.holds(word, CODE) for word in _AGENT_WORDS)
