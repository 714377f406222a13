"""Finds a program's tools. Few have a decorator, so most are recognised by their structure."""

from collections.abc import Iterator

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.calls import callees
from ctxlint.code.identifiers import last_word, words_in
from ctxlint.code.ir import Node, name_of, text_of
from ctxlint.code.meanings import members
from ctxlint.code.modules import defined_scope, mentions, module_of, words_matching
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.code.variables import definition_of
from ctxlint.data.tool_schemas import LIKELY_SCHEMA_OPTIONS
from ctxlint.harness.branches import is_tool_name
from ctxlint.harness.declarations import declaration_of, declarations, handlers_beside, handlers_of
from ctxlint.harness.handlers import HANDLER_NAMES, Tool, handlers_in, is_dispatcher
from ctxlint.harness.libraries import libraries
from ctxlint.harness.names import USUAL
from ctxlint.harness.unlisted_tools import uncalled
from ctxlint.harness.usual_tools import (
    USUAL_KEYS,
    as_module,
    by_name,
    calls_a_model,
    in_module,
    in_tables,
    named_as_handlers,
)
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project, memo
from ctxlint.project.source import Kind, SourceFile
from ctxlint.scanning import contains, matches_at, matches_from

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
    "executor",
)
_PYTHON_HANDLER_KEYS = (*_SCRIPT_HANDLER_KEYS, "function", "runner", "callable", "impl")
_CALLED = lazy_pattern(rb"\)?[(<\n]")
_KEY = lazy_pattern(rb"[:,\n]| \}|\((?:[^\n]*[{,])?\n")
_LONGEST_TOOL = 12_000  # bytes between a tool's description and its handler
_TOOLS = lazy_pattern(rb"(?i)(?<![a-z])(?:tools\b|tools?_(?:list|cache|functions|funcs|fns)\b)")
_LONGEST_DECORATOR = 600  # bytes
_NOT_FOR_A_MODEL = words("get post put patch delete route command prompt resource")
_COMMAND_TABLE = lazy_pattern(r"command|slash|cli|hook")
_LIST = lazy_pattern(
    rb"(?::[^=\n]+)? ?[=:] ?\[\s*\w|\(self\)[^\n]*\n(?:[^\n]*\n)? +return \[\s*self\."
)
_DECORATOR = lazy_pattern(rb"@(?:\w+\.)*(\w+)(\(\s*(?:[\"']|name=|description=))?")
_REGISTRAR = lazy_pattern(rb"\b_?(?:add|register|define|create|make|safe)\w*(?:Tool|_tool)\b")
_SPECIFICATION_KEYS = (
    "definition",
    "function",
    "def",
    "declaration",
    "spec",
    "config",
    "metadata",
    "tool",
    "schema",
)
_NAME_FIRST = lazy_pattern(rb"\(\s*[\"']")
_ADDS = ("register", "add", "register_function", "add_function")
_REGISTERS = words("register action skill define")
_HOLDERS = words("registry executor dispatcher manager router runner pool set box")
_FACTORY_VERB = lazy_pattern(r"^_?(?:create|make|build|get|new)_?")
_TEXT_BLOCK = lazy_pattern(rb"content: \[\s*\{\s*type: [\"']text")
_PYTHON_HANDLER = lazy_pattern(rb"(?:[\"']: |=)[A-Za-z_]")
_ONE_NAME = lazy_pattern(rb"([a-z_]\w*)\)")
_CLASS_HEAD = lazy_pattern(
    rb"class (\w+)(\(\n[^:]{0,300}|[^\n]*(?:\n +(?:extends|implements) [^\n]*)?)"
)
_TOOL_CLASS = lazy_pattern(
    rb"Tool(?:s|kit|Base|Spec|Invocation)?\b|Toolkit|(?:\(|extends |implements )\w*Skill\b"
)


@memo
def tools(file: SourceFile) -> list[Tool]:
    """Return the tools that a file declares or registers. A handler may be in another file."""
    if (
        not contains(file.data, b"ool")
        and not contains(file.data, b"TOOL")
        and "tool" not in file.path.lower()
        and "handlers/" not in file.path
        and "skills/" not in file.path
        and b"description" not in file.words
        and USUAL_KEYS.isdisjoint(file.words)
    ):
        return []
    found = [
        *_registered(file),
        *_in_registry(file),
        *_records(file),
        *_classes(file),
        *_lists(file),
        *_wrapped(file),
        *_declared(file),
        *_answering(file),
        *in_tables(file),
        *in_module(file),
        *as_module(file),
        *named_as_handlers(file),
    ]
    found = [tool for tool in found if not tool.name.startswith("/")]  # a person's command
    found = [tool for tool in found if not _is_helper(tool, found, same_name=True)]
    found += [tool for tool in by_name(file) if not _is_helper(tool, found, same_name=False)]
    found += list(uncalled(file, found))
    return list({tool.handler: tool for tool in reversed(found)}.values())[::-1]


def _is_helper(tool: Tool, others: list[Tool], same_name: bool) -> bool:
    """Recognise a function that is only named like a tool, and that the real handler calls."""
    return any(
        other.handler is not tool.handler
        and (other.name == tool.name if same_name else not is_dispatcher(other))
        and any(
            call.name == tool.handler.name and tool.handler in callees(call)
            for call in other.handler.facts.calls
        )
        for other in others
    )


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
        name = match[1].decode()
        is_named = last_word(name) == "tool" or (name in _REGISTERS and match[2] and is_about_tools)
        if is_named or (match[2] and _is_described_for_a_model(file, name, match.start(2))):
            yield name


def _is_described_for_a_model(file: SourceFile, decorator: str, at: int) -> bool:
    """Recognise `@ability(name=..., description=..., parameters=...)`, whatever its name."""
    options = file.data[at : at + _LONGEST_DECORATOR].partition(b"def ")[0]
    has_schema = any(f"{key}=".encode() in options for key in LIKELY_SCHEMA_OPTIONS)
    is_offered = has_schema or decorator in _REGISTERS or decorator == "register_for_llm"
    return (
        b"description=" in options
        and is_offered
        and last_word(decorator) not in _NOT_FOR_A_MODEL
        and calls_a_model(file.project)
        and not _COMMAND_TABLE.search(file.path)
    )


def _registered(file: SourceFile) -> Iterator[Tool]:
    decorators, factories = _registrars(file.project)
    decorators = decorators | set(_own_decorators(file))
    factories = factories | set(words_matching(file, [_REGISTRAR], (b"tool",)))
    named = file.words.intersection(map(str.encode, decorators | factories))
    for word in sorted(map(bytes.decode, named)):
        for node in mentions(file, word, _CALLED):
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
                if word not in _registrars(file.project)[1] and not text_of(
                    call.args[0] if call.args else None
                ):
                    continue
                given = [*call.args, *(k.value for k in call.keywords if _holds_handler(k))]
                if isinstance(call.parent, ir.Call) and call.parent.callee is call:
                    given += call.parent.args  # a decorator that is applied by hand
                for handler in (h for arg in given for h in handlers_in(arg)):
                    yield Tool(name or handler.name, handler, call)


def _holds_handler(option: ir.Field) -> bool:
    """Recognise `handler=`, and its compounds such as `execute_fn=`."""
    name = option.name or ""
    return name in HANDLER_NAMES or (bool(name) and words_in(name) <= HANDLER_NAMES | {"tool"})


def _in_registry(file: SourceFile) -> Iterator[Tool]:
    """Yield what is given, with a name, to `registry.register` or `tools.add`."""
    for word in _ADDS if contains(file.data, b"ool") or "tool" in file.path else ():
        for node in mentions(file, word, _NAME_FIRST, (b"egistry.", b"ools.")):
            call = node.parent
            if isinstance(call, ir.Call) and len(call.args) > 1 and (name := text_of(call.args[0])):
                is_described = name in USUAL or any(" " in _text_in(arg) for arg in call.args[1:])
                found = (each for arg in call.args[1:] for each in handlers_in(arg))
                yield from (Tool(name, each, call) for each in found if is_described)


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
            named = beside.get("name") or beside.get("id")
            name = text_of(named.value) if named else ""
            if name and not is_tool and "description" in beside:
                is_tool = declaration_of(name, file) is not None
            is_tool = is_tool and "description" in beside
            for inner in (beside[key].value for key in _SPECIFICATION_KEYS if key in beside):
                if (specified := _specified_name(inner)) is not None:
                    name, is_tool = specified or name, True
            if holder and isinstance(node, ir.Field) and is_tool:
                for handler in handlers_in(node.value):
                    yield Tool(name or _holder_name(holder), handler, holder)


def _specified_name(specification: Node) -> str | None:
    """Return the name, which may be empty, in a value that describes a tool."""
    made = definition_of(specification)
    if isinstance(made, ir.Call) and len(made.args) > 1 and " " in _text_in(made.args[1]):
        return text_of(made.args[0])
    if isinstance(made, ir.Record):
        made = made.get("function") or made
    if isinstance(made, ir.Record) and made.get("description"):
        return text_of(made.get("name") or made.get("id")) or ""
    return None


def _text_in(node: Node) -> str:
    return text_of(node.parts[0] if isinstance(node, ir.Concat) and node.parts else node) or ""


def _holder_name(node: Node) -> str:
    parent = node.parent
    holder = parent.parent if isinstance(parent, ir.Call) else parent
    if isinstance(holder, ir.Exit):  # of a factory, such as `createGrepTool`
        return _FACTORY_VERB.sub("", node.scope.name)
    return name_of(holder)


def _classes(file: SourceFile) -> Iterator[Tool]:
    in_tools = "tool" in file.path.lower() or "function" in file.path.lower()
    if not in_tools and not contains(file.data, b"Tool") and "skills/" not in file.path:
        return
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
                    else name in USUAL or name in ("read", "fetch", "query")
                )
            ]
        elif not by_name and not _describes_itself(cls):
            continue
        for name in handlers:
            for binding in cls.bindings(name):
                if (method := defined_scope(binding.value)) and method.results:
                    title = _declared_name(cls) if name in HANDLER_NAMES else name
                    is_registry = title == cls.name and _serves_every_tool(method)
                    yield Tool("" if is_registry else title, method, cls.definition)


def _serves_every_tool(method: Scope) -> bool:
    """Recognise the `execute(name, arguments)` of a registry, as against that of one tool."""
    holder = last_word(method.owner.name) if method.owner else ""
    return holder in _HOLDERS and any(map(is_tool_name, method.params[:1]))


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
    """Yield the plain Python functions of a list that is named for tools, or of its getter."""
    for word in words_matching(file, [_TOOLS], (b"tool",)) if file.kind is Kind.PYTHON else ():
        for node in mentions(file, word, _LIST):
            given = [node] if isinstance(node, (ir.Field, ir.Binding)) else []
            getter = defined_scope(given[0].value) if given else None
            values = (each.value for each in (getter.results if getter else given))
            for item in (i for value in values if isinstance(value, ir.Items) for i in value.items):
                yield from (Tool(h.name, h, item) for h in handlers_in(item))


def _wrapped(file: SourceFile) -> Iterator[Tool]:
    """Yield the functions that are all that a class such as `LocalTool` is built from."""
    for match in matches_at(file.data, b"Tool(", _ONE_NAME):
        for read in mentions(file, match[1].decode(), where=match.start(1).__eq__):
            if isinstance(call := read.parent, ir.Call) and call.name.endswith("Tool"):
                yield from (
                    Tool(h.name, h, call) for h in handlers_in(read) if call.name[0].isupper()
                )


def _declared(file: SourceFile) -> Iterator[Tool]:
    """Yield the functions that are named after a tool whose schema is written out by hand."""
    for declared in declarations(file):
        yield from (Tool(declared.name, each, node) for node, each in handlers_beside(declared))
        for handler in handlers_of(declared):
            if _has_own_handler(declared.node):
                break
            if holder := declared.node or handler.definition:
                yield Tool(declared.name, handler, holder)


def _has_own_handler(declared: Node | None) -> bool:
    """A record with its code in it is not served by a namesake elsewhere."""
    fields = declared.fields if isinstance(declared, ir.Record) else ()
    return any(defined_scope(entry.value) for entry in fields if entry.name in HANDLER_NAMES)


def _answering(file: SourceFile) -> Iterator[Tool]:
    """Yield the callbacks that answer in MCP's form, whatever wrapper registers them."""
    starts = [b"content: ["] if file.kind is not Kind.PYTHON else []
    for match in matches_from(file.data, starts, _TEXT_BLOCK):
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
