"""The tools that a file lists by name and description, and the functions named after them."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ctxlint.code import ir
from ctxlint.code.calls import methods_defined
from ctxlint.code.identifiers import split_words, words_in
from ctxlint.code.modules import defined_scope, family, mentions, module_of, project_mentions
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.harness.handlers import handlers_in
from ctxlint.harness.promises import Promise, promised
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import memo
from ctxlint.project.source import Kind, SourceFile
from ctxlint.scanning import contains

_SCHEMA_WORDS = (b"parameters", b"input_schema", b"inputSchema")
_DECLARED = lazy_pattern(
    rb"name[\"']?\s*[:=]\s*(?:\w+\()?[\"']([\w.-]+)[\"']\)?,\s*(?:(?!name)[\"']?\w+[\"']?\s*[:=][^\n]*,\s*){0,2}?"
    rb"[\"']?description(?:[\"']?\s*[:=][\s(f]*[\"'`]+([^\n]{0,300}))?"
)
_PLAIN_FORMS = ("{}", "_{}", "tool_{}", "_tool_{}", "{}_tool")
_HANDLER_FORMS = (
    *(f"{lead}{verb}_{{}}" for verb in ("handle", "execute", "exec", "do") for lead in ("", "_")),
    *(f"{{}}_{ending}" for ending in ("handler", "impl")),
)
_MODULE_ENTRIES = ("execute", "run", "handler")
_DEFINES = (b"def ", b"function ", b"const ")
_TAKES_A_TOOL = lazy_pattern(r"^register|[Tt]ool$")
_OPENS_ENTRY = lazy_pattern(rb"[\"']?: [\w(]")
_SHOWS = frozenset({"format", "render", "display", "summarize", "preview", "describe", "title"})
_SQL_ARGUMENT = lazy_pattern(rb"sql[\"']?:")
_SCHEMA_REACH = 500  # bytes from a name to its first arguments
_SCHEMA_ENTRY = lazy_pattern(rb"\bschema[:=]")
_ENTRY_REACH = 1000  # bytes from a description to the schema beside it
_MOST_NAMESAKES = 2


class Declaration(NamedTuple):
    name: str
    description: str  # its start
    file: SourceFile
    at: int  # the offset of the name

    @property
    def promise(self) -> Promise | None:
        takes_sql = _SQL_ARGUMENT.search(self.file.data, self.at, self.at + _SCHEMA_REACH)
        return promised(self.name, self.description, takes_sql is not None)

    @property
    def node(self) -> ir.Node | None:
        """The record or call that holds the name, the description and the schema."""
        facts = module_of(self.file).innermost(self.at).facts_at(self.at)
        entries = (node for node in facts.mentions.get("name", ()) if isinstance(node, ir.Field))
        return next((e.parent for e in entries if e.start <= self.at < e.end), None)


@memo
def declarations(file: SourceFile) -> list[Declaration]:
    has_schemas = not file.words.isdisjoint(_SCHEMA_WORDS)
    if b"description" not in file.words or not (has_schemas or _may_make_tools(file)):
        return []
    return [
        Declaration(name.decode(), (said or b"").decode(errors="ignore"), file, match.start(1))
        for match in _DECLARED.finditer(file.data)
        if has_schemas or _SCHEMA_ENTRY.search(file.data, match.end(), match.end() + _ENTRY_REACH)
        for name, said in [match.groups()]
    ]


def _may_make_tools(file: SourceFile) -> bool:
    return b"schema" in file.words and contains(file.data, b"ool(")


def declaration_of(name: str, user: SourceFile) -> Declaration | None:
    """Return the entry for a tool, in the file that uses its name or else in any other."""
    word = max(name.replace(".", "-").split("-"), key=len).encode()

    def files() -> Iterator[SourceFile]:
        yield user
        leads = (b'"', b"'", b"-", b".")
        yield from user.project.containing(word, family(user), leads, beside=_SCHEMA_WORDS)

    return next(
        (each for file in files() for each in declarations(file) if each.name == name), None
    )


def handlers_of(declared: Declaration) -> Iterator[Scope]:
    """Yield the functions that a dispatcher would find by the name of a tool."""
    file, snake = declared.file, declared.name.replace("-", "_").replace(".", "_")
    if file.kind is Kind.PYTHON:
        for form in _PLAIN_FORMS:
            yield from _functions_called(form.format(snake), file, not form.startswith("_"))
    elif contains(file.data, b"this[") or contains(file.data, b"  @"):
        yield from (each for each in _functions_called(snake, file, False) if each.owner)
    if is_whole_module(declared):
        named = (node for name in _MODULE_ENTRIES for node in mentions(file, name, None, _DEFINES))
        found = (defined_scope(node.value) for node in named if isinstance(node, ir.Binding))
        yield from (each for each in found if each and not each.owner)
    # Searches cost time, so the rarer spellings are tried only where much may come back.
    if declared.promise:
        yield from _entries_under(snake, file) if "_" in snake else ()
        snake = "_".join(split_words(snake))
        for form in (*_HANDLER_FORMS, "{}"):
            spelling = form.format(snake)
            if file.kind is Kind.PYTHON:
                yield from _functions_called(spelling, file, form != "{}")
            elif form[0] != "_" and (form != "{}" or snake.count("_") > 1 or _defines(file, snake)):
                yield from _script_functions_called(_camel(spelling), file)


def is_whole_module(declared: Declaration) -> bool:
    """Tell whether a file declares no other tool. The parameters of one have names too."""
    first, *others = declarations(declared.file)
    if declared != first or not others:
        return not others
    node = declared.node
    return node is not None and others[-1].at < node.end


def handlers_beside(declared: Declaration) -> Iterator[tuple[ir.Node, Scope]]:
    """Yield the function in `register(Schema(name=..., description=...), function)`."""
    if not (declared.file.holds(b"register") or contains(declared.file.data, b"ool(")):
        return
    schema = declared.node
    call = schema.parent if schema else None
    if schema and isinstance(call, ir.Call) and _TAKES_A_TOOL.search(call.name):
        others = (arg for arg in call.args if arg is not schema)
        yield from ((schema, each) for arg in others for each in handlers_in(arg))


def _camel(snake: str) -> str:
    return snake[0] + snake.title().replace("_", "")[1:]


def _defines(file: SourceFile, snake: str) -> bool:
    return contains(file.data, f"function {_camel(snake)}(".encode())


def _entries_under(name: str, file: SourceFile) -> Iterator[Scope]:
    """Yield the functions that any table holds under a tool's name."""
    for entry in project_mentions(file, name, family(file), _OPENS_ENTRY):
        if isinstance(entry, ir.Field) and isinstance(entry.parent, ir.Record):
            found = handlers_in(entry.value) if not isinstance(entry.value, ir.Call) else ()
            yield from (each for each in found if not _only_shows(each))


def _only_shows(function: Scope) -> bool:
    """A table may hold, for each tool, how its result is shown on a screen."""
    called = (ir.name_of(result.value) for result in function.results)
    return any(words_in(name) & _SHOWS for name in (function.name, *islice(called, 1)))


def _functions_called(name: str, file: SourceFile, anywhere: bool) -> Iterator[Scope]:
    """Yield those of this file or, with `anywhere`, the project's only one."""
    is_here = name.encode() in file.words
    places = methods_defined(file.project, name, family(file)) if anywhere or is_here else []
    for path, at in places:
        home = file.project.get(path) if path == file.path or len(places) == anywhere else None
        handler = module_of(home).innermost(at) if home else None
        if handler and handler.definition:
            yield handler


def _script_functions_called(name: str, file: SourceFile) -> Iterator[Scope]:
    leads = (b"function ", b"const ", b"var ")
    homes = file.project.containing(name.encode(), family(file), leads)
    for home in [file] if file in homes else homes[:_MOST_NAMESAKES]:
        found = (defined_scope(binding.value) for binding in module_of(home).bindings(name))
        yield from (each for each in found if each and each.kind is ScopeKind.FUNCTION)
    yield from () if homes else _functions_called(name, file, True)
