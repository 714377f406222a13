"""Finds a program's tools. Few have a decorator, so most are recognised by their structure."""

from collections.abc import Iterator

from msgspec import Struct

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.calls import callers, is_popular, methods_named
from ctxlint.code.identifiers import last_word, parts
from ctxlint.code.ir import Node, name_of, text_of
from ctxlint.code.meanings import meanings, members
from ctxlint.code.modules import defined_scope, family, mentions, module_of
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.data.tool_schemas import LIKELY_SCHEMA_OPTIONS
from ctxlint.harness.branches import is_tool_name, tool_in_branch
from ctxlint.harness.declarations import declaration_of, declarations, handlers_of
from ctxlint.harness.libraries import libraries
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project, memo
from ctxlint.project.source import CODE, Kind, SourceFile

HANDLER_NAMES = words(
    """execute _execute aexecute execute_async run _run arun _arun run_async __call__ _call call
    forward function invoke handle handler func fn callback coroutine apply implementation"""
)
_SCRIPT_HANDLER_KEYS = (
    "execute",
    "handler",
    "run",
    "func",
    "fn",
    "call",
    "invoke",
    "action",
    "callback",
)
_PYTHON_HANDLER_KEYS = (*_SCRIPT_HANDLER_KEYS, "function", "runner", "executor", "callable", "impl")
_CALLED = lazy_pattern(rb"\)?[(<\n]")
_KEY = lazy_pattern(rb"[:,\n]| \}|\((?:[^\n]*[{,])?\n")
_LONGEST_TOOL = 12_000  # bytes between a tool's description and its handler
_LIST = lazy_pattern(rb"(?::[^=\n]+)? ?[=:] ?\[[\s\w]")
_DECORATOR = lazy_pattern(rb"@(?:\w+\.)*(\w+)(\(\s*(?:[\"']|name=|description=))?")
_REGISTERS = words("register action skill define")
_FACTORY_VERB = lazy_pattern(r"^_?(?:create|make|build|get|new)_?")
_TEXT_BLOCK = lazy_pattern(rb"content: \[\s*\{\s*type: [\"']text")
_PYTHON_HANDLER = lazy_pattern(rb"(?:[\"']: |=)[A-Za-z_]")
_USUAL = words(
    """bash shell run_bash run_shell run_command run_cmd run_shell_command run_terminal_command
    execute_command execute_shell execute_bash execute_shell_command exec_command shell_exec
    shell_run run_python execute_code read_file view_file file_read fetch_url web_fetch"""
)
_USUAL_KEYS = frozenset(name.encode() for name in _USUAL)
_USUAL_NAMES = frozenset(
    spelling.encode()
    for name in _USUAL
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
        """TOOLS TOOL_MAP TOOL_FUNCTIONS TOOL_HANDLERS TOOL_REGISTRY TOOL_EXECUTORS TOOL_DISPATCH
        AVAILABLE_TOOLS tool_map tool_functions tool_handlers available_functions toolHandlers
        toolMap toolFunctions"""
    )
)
_OPENS_RECORD = lazy_pattern(rb"(?::[^=\n]+)? = \{")
_TABLE_VALUE = lazy_pattern(rb"[\"']?: (?:lambda |async |\(|[A-Za-z_][\w.]*[,\n])")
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
_CLASS_HEAD = lazy_pattern(rb"class (\w+)([^\n]*)")
_TOOL_CLASS = lazy_pattern(rb"Tool(?:s|kit|Base|Spec|Invocation)?\b|Toolkit")


class Tool(Struct, frozen=True):
    name: str
    handler: Scope
    declared: Node


@memo
def tools(file: SourceFile) -> list[Tool]:
    """Return the tools that a file declares or registers. A handler may be in another file."""
    if (
        b"ool" not in file.data
        and b"TOOL" not in file.data
        and "tool" not in file.path.lower()
        and b"description" not in file.words
        and _USUAL_KEYS.isdisjoint(file.words)
    ):
        return []
    found = [
        *_registered(file),
        *_records(file),
        *_classes(file),
        *_lists(file),
        *_declared(file),
        *_answering(file),
        *_tables(file),
        *_by_name(file),
    ]
    return list({tool.handler: tool for tool in reversed(found)}.values())[::-1]


def _functions(node: Node | None) -> Iterator[Scope]:
    """Yield the functions that a value is, also inside a wrapper such as `traced(handler)`."""
    if isinstance(node, ir.Call) and node.name == "bind":
        yield from _functions(node.receiver)
    elif isinstance(node, ir.Call):
        for arg in node.args:
            yield from _functions(arg) if not isinstance(arg, ir.Call) else ()
    elif isinstance(node, ir.Items):  # a description, a schema and a handler
        for item in node.items:
            yield from _functions(item) if not isinstance(item, (ir.Call, ir.Items)) else ()
    elif isinstance(node, (ir.Name, ir.Attr, ir.Definition)):
        for meaning in meanings(node):
            if isinstance(meaning, Scope) and meaning.kind is ScopeKind.FUNCTION:
                yield meaning
        if isinstance(node, ir.Attr) and not meanings(node) and len(parts(node.name)) > 1:
            namesakes = methods_named(node.project, node.name, family(node.file))
            yield from namesakes if len(namesakes) == 1 else ()


@memo
def _registrars(project: Project) -> tuple[set[str], set[str]]:
    """Return the names of the decorators and of the calls that make a tool."""
    models = libraries(project)
    decorators = {name for model in models for name in model.tool_decorators}
    return decorators, {"setRequestHandler", *(name for m in models for name in m.tool_factories)}


def _own_decorators(file: SourceFile) -> Iterator[str]:
    """Yield the decorators that seem to be a project's own way to register a tool."""
    for match in _DECORATOR.finditer(file.data) if file.kind is Kind.PYTHON else ():
        is_about_tools = b"ool" in match[0] or "tool" in file.path.lower()
        if last_word(name := match[1].decode()) == "tool" or (
            name in _REGISTERS and match[2] and is_about_tools
        ):
            yield name


def _registered(file: SourceFile) -> Iterator[Tool]:
    decorators, factories = _registrars(file.project)
    decorators = decorators | set(_own_decorators(file))
    for word in sorted(decorators | factories):
        for node in mentions(file, word, _CALLED) if word.encode() in file.words else ():
            call = (
                node.parent
                if isinstance(node.parent, ir.Call) and node.parent.callee is node
                else None
            )
            name = (
                text_of(call.option("name") or next(iter(call.args), None)) if call else ""
            ) or ""
            decorated = defined_scope((call or node).parent)
            if decorated and word in decorators and decorated.kind is ScopeKind.FUNCTION:
                yield Tool(name if " " not in name and name else decorated.name, decorated, node)
            elif call and word in factories:
                if word == "setRequestHandler" and "CallTool" not in call.source_text[:120]:
                    continue
                given = [*call.args, *(k.value for k in call.keywords if k.name in HANDLER_NAMES)]
                if isinstance(call.parent, ir.Call) and call.parent.callee is call:
                    given += call.parent.args  # a decorator that is applied by hand
                for handler in (h for arg in given for h in _functions(arg)):
                    yield Tool(name or handler.name, handler, call)


def _records(file: SourceFile) -> Iterator[Tool]:
    """Yield each record or call that has a handler beside a description or a schema."""
    if b"description" not in file.words and b"inputSchema" not in file.words:
        return
    is_python = file.kind is Kind.PYTHON

    def is_described(at: int) -> bool:
        return file.data.find(b"description", max(at - _LONGEST_TOOL, 0), at + 500) >= 0

    for key in _PYTHON_HANDLER_KEYS if is_python else _SCRIPT_HANDLER_KEYS:
        before = (b'"', b"'", b"  ", b", ") if is_python else (b"  ", b"\t", b", ", b"async ")
        for node in mentions(
            file, key, _PYTHON_HANDLER if is_python else _KEY, before, where=is_described
        ):
            holder = node.parent if isinstance(node, ir.Field) else None
            beside = (
                {name_of(e): e for e in holder.children() if isinstance(e, ir.Field)}
                if holder
                else {}
            )
            is_tool = not LIKELY_SCHEMA_OPTIONS.isdisjoint(beside) or "tool" in file.path.lower()
            inner = beside.get("definition") or beside.get("spec") or beside.get("schema")
            if inner and isinstance(inner.value, ir.Record) and inner.value.get("description"):
                beside, is_tool = {name_of(entry): entry for entry in inner.value.fields}, True
            named = beside.get("name") or beside.get("id")
            name = text_of(named.value) if named else ""
            if name and not is_tool and "description" in beside:
                is_tool = declaration_of(name, file) is not None
            if holder and isinstance(node, ir.Field) and "description" in beside and is_tool:
                for handler in _functions(node.value):
                    yield Tool(name or _holder_name(holder), handler, holder)


def _holder_name(node: Node) -> str:
    parent = node.parent
    holder = parent.parent if isinstance(parent, ir.Call) else parent
    if isinstance(holder, ir.Exit):  # of a factory, such as `createGrepTool`
        return _FACTORY_VERB.sub("", node.scope.name)
    return name_of(holder)


def _classes(file: SourceFile) -> Iterator[Tool]:
    in_tools = "tool" in file.path.lower() or "function" in file.path.lower()
    for match in _CLASS_HEAD.finditer(file.data):
        by_name = _TOOL_CLASS.search(match[0])
        if not by_name and not (in_tools and b"description" in file.words):
            continue
        cls = module_of(file).innermost(match.start(1))
        if cls.kind is not ScopeKind.CLASS or not cls.definition:
            continue
        handlers = [name for name in sorted(HANDLER_NAMES) if name.encode() in file.words]
        if match[1].endswith(b"Tools") and not cls.bases:
            handlers = []  # its `run` is a helper of the tools in it
        is_plain_holder = match[1].endswith((b"Tool", b"Tools")) and not any(
            map(cls.bindings, handlers)
        )
        if b"Toolkit" in match[2] or (is_plain_holder and in_tools and calls_a_model(file.project)):
            public = (part.declares for part in cls.parts if part.declares[:1].isalpha())
            handlers = [
                name
                for name in public
                if (
                    _is_offered(cls, name)
                    if b"Toolkit" in match[2]
                    else name in _USUAL or name in ("read", "fetch", "query")
                )
            ]
        elif not by_name and not _describes_itself(cls):
            continue
        for name in handlers:
            for binding in cls.bindings(name):
                if (method := defined_scope(binding.value)) and method.results:
                    title = _declared_name(cls) if name in HANDLER_NAMES else name
                    yield Tool(title, method, cls.definition)


def _is_offered(toolkit: Scope, method: str) -> bool:
    """A toolkit registers a method by naming it without calling it."""
    data, name = toolkit.file.data, method.encode()
    return any(
        data.endswith(b"self.", 0, at) and not data.startswith(b"(", at + len(name))
        for at in toolkit.file.offsets(name)
    )


def _describes_itself(cls: Scope) -> bool:
    text = cls.file.data[cls.start : cls.end]
    return b"description" in text and any(
        word in text for word in (b"arameters", b"chema", b"Field(")
    )


def _declared_name(cls: Scope) -> str:
    for binding in (*members(cls, "name"), *cls.bindings("tool_name")):
        if binding.scope is not cls and "base" in binding.value.source_text.lower():
            continue  # a base class's placeholder
        getter = defined_scope(binding.value)
        value = getter.results[0].value if getter and getter.results else binding.value
        if name := text_of(value):
            return name
    return cls.name


def _lists(file: SourceFile) -> Iterator[Tool]:
    """Yield the plain Python functions of a list that is named for tools."""
    for word in ("tools", "TOOLS", "ALL_TOOLS", "all_tools") if file.kind is Kind.PYTHON else ():
        for node in mentions(file, word, _LIST):
            if isinstance(node, (ir.Field, ir.Binding)) and isinstance(node.value, ir.Items):
                for item in node.value.items:
                    yield from (Tool(h.name, h, item) for h in _functions(item))


def _declared(file: SourceFile) -> Iterator[Tool]:
    """Yield the functions that are named after a tool whose schema is written out by hand."""
    for declared in declarations(file):
        for handler in handlers_of(declared):
            if holder := declared.node or handler.definition:
                yield Tool(declared.name, handler, holder)


def _answering(file: SourceFile) -> Iterator[Tool]:
    """Yield the callbacks that answer in MCP's form, whatever wrapper registers them."""
    for match in _TEXT_BLOCK.finditer(file.data) if file.kind is not Kind.PYTHON else ():
        handler = module_of(file).innermost(match.start())
        holder = handler.definition.parent if handler.definition else None
        is_event = isinstance(holder, ir.Call) and holder.name in ("on", "once")
        if (
            isinstance(holder, ir.Call)
            and not is_event
            and (name := text_of(holder.args[0] if holder.args else None))
        ):
            yield Tool(name, handler, holder)
        elif isinstance(holder, ir.Field) and holder.name in HANDLER_NAMES and holder.parent:
            yield Tool(_holder_name(holder.parent), handler, holder)


def _tables(file: SourceFile) -> Iterator[Tool]:
    """Yield the functions of a table from names to handlers that holds a usual tool."""
    tables: dict[Node, None] = {}
    for name in sorted(word.decode() for word in _USUAL_KEYS & file.words):
        for entry in mentions(file, name, _TABLE_VALUE, (b'"', b"'", b"  ")):
            if (
                isinstance(entry, ir.Field)
                and isinstance(entry.parent, ir.Record)
                and any(_functions(entry.value))
            ):
                tables[entry.parent] = None
    for name in _TABLE_NAMES:
        for binding in mentions(file, name, _OPENS_RECORD):
            if isinstance(binding, ir.Binding) and isinstance(binding.value, ir.Record):
                tables[binding.value] = None
    for table in tables if tables and calls_a_model(file.project) else ():
        for entry in table.children():
            if isinstance(entry, ir.Field) and entry.name and not isinstance(entry.value, ir.Call):
                yield from (Tool(entry.name, handler, entry) for handler in _functions(entry.value))


def _by_name(file: SourceFile) -> Iterator[Tool]:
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
            ):
                direct = [
                    call
                    for call in callers(handler)
                    if not tool_in_branch(call)
                    and call.scope.name not in _USUAL
                    and not (call.scope.owner is cls and _takes_a_tool_name(call.scope))
                ]
                yield from () if direct else [Tool(name.lstrip("_"), handler, binding)]


def _is_one_tool(cls: Scope) -> bool:
    found = (defined_scope(b.value) for name in HANDLER_NAMES for b in members(cls, name))
    handlers = [handler for handler in found if handler]
    return bool(handlers) and not any(map(_takes_a_tool_name, handlers))


def _takes_a_tool_name(scope: Scope) -> bool:
    return scope.kind is ScopeKind.FUNCTION and any(map(is_tool_name, scope.params))


@memo
def calls_a_model(project: Project) -> bool:
    return any(project.holds(word, CODE) for word in _AGENT_WORDS)
