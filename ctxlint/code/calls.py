"""The call graph, worked out on demand: a call's functions, a function's calls, and arguments."""

import re
from collections.abc import Iterator
from functools import partial

from ctxlint.code import ir
from ctxlint.code.builtins import EACH, words
from ctxlint.code.identifiers import last_word
from ctxlint.code.ir import ANY, THIS, Call, Node, Param, Path
from ctxlint.code.meanings import CONSTRUCTORS, Instance, constructor, meanings, members
from ctxlint.code.modules import (
    defined_scope,
    family,
    files_mentioning,
    mentions,
    module_of,
    search_word,
)
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.code.variables import home
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project, memo
from ctxlint.project.source import Kind
from ctxlint.scanning import matches_at

# A method that is found by its name alone must be nearly the only one of that name.
_MOST_NAMESAKES = 4
# Calls of a method named in more files than this are looked for only where its class is named.
_MOST_FILES = 12
_MOST_CALLS = 20
_CALLED = lazy_pattern(rb"\)?(?:\?\.)?[(<]")
_CLASS_NAME = lazy_pattern(rb"\w+")
_OPENED = lazy_pattern(rb"\(")
_METHOD_HEAD = lazy_pattern(rb"(?:<[^\n]*>)?\((?:[^\n]*\{)?\n")
_METHOD_LEADS = (b"  ", b"\t", b"async ", b"static ", b"private ", b"public ", b"protected ")
_BUILTIN_METHODS = frozenset(
    name for kind in (str, bytes, list, dict, set) for name in dir(kind) if name[0] != "_"
) | words(
    """push shift unshift splice concat map filter reduce forEach flatMap flat some every includes
    has set delete entries toString trim match test then catch finally on once emit read write close
    open send log debug info warn warning error exists resolve group search start stop wait json
    text parse stringify load loads dump dumps now at call apply next end render"""
)
_ERROR_NAME = lazy_pattern(r"^_*(?:e\d?|ex|exc)$|^_*err|Err|_err")
_DATA_EVENTS = ("data", "line", "message")
# Library functions that call one of their arguments with those after it.
_DEFERRING = {"to_thread": 0, "run_in_executor": 1, "run_sync": 0, "submit": 0, "partial": 0}


def _deferred_position(call: Call) -> int | None:
    if call.name == "run_sync" and ir.name_of(call.receiver) != "to_thread":
        return None  # agent frameworks have a method of this name
    position = _DEFERRING.get(call.name)
    return position if position is not None and position < len(call.args) else None


def target_of(call: Call) -> Node:
    """Return the expression that a call runs, seeing through `to_thread` and the like."""
    position = _deferred_position(call)
    return call.callee if position is None else call.args[position]


def arguments_of(call: Call) -> list[Node]:
    position = _deferred_position(call)
    return call.args if position is None else call.args[position + 1 :]


@memo
def callees(call: Call) -> list[Scope]:
    """Return the functions and classes of the project that a call may run."""
    target = target_of(call)
    method = target.name if isinstance(target, ir.Attr) else ""
    if isinstance(target, ir.Attr) and method in _BUILTIN_METHODS and not _may_be_ours(target):
        return []
    known = meanings(target)
    found = [
        each for each in known if isinstance(each, Scope) and each.kind is not ScopeKind.MODULE
    ]
    for each in known:
        if isinstance(each, Instance):
            called = members(each.of, "__call__") if ir.name_of(target) != THIS else ()
            found += [scope for b in called if (scope := defined_scope(b.value))]
            found += [each.of] if ir.name_of(target) in (THIS, "super") else []
    if method and method not in _BUILTIN_METHODS and (not known or _are_abstract(found)):
        if isinstance(target, ir.Attr) and (
            own := _of_class_named(target, ir.name_of(target.base))
        ):
            return own
        namesakes = methods_named(call.project, method, family(call.file))
        if 0 < len(namesakes) <= _MOST_NAMESAKES:
            return namesakes
        return found or _of_class_beside(call, method)
    return found


def is_builtin_method(name: str) -> bool:
    return name in _BUILTIN_METHODS


def _are_abstract(scopes: list[Scope]) -> bool:
    return bool(scopes) and all(s.kind is ScopeKind.FUNCTION and _is_stub(s) for s in scopes)


def _of_class_named(method: ir.Attr, receiver: str) -> list[Scope]:
    """Take `self.shell_service.run` for a method of the class `ShellService`."""
    name = "".join(word[:1].upper() + word[1:] for word in receiver.split("_"))
    files = (
        method.project.containing(search_word(name), family(method.file), (b"class ",))
        if name
        else []
    )
    classes = (defined_scope(b.value) for file in files[:2] for b in module_of(file).bindings(name))
    found = (defined_scope(b.value) for cls in classes if cls for b in members(cls, method.name))
    return [scope for scope in found if scope and not _is_stub(scope)]


def _of_class_beside(call: Call, method: str) -> list[Scope]:
    """Take `shell.run` for a method of `PersistentShell`, if that class is in the same file."""
    ending, file = last_word(ir.name_of(call.receiver)).title().encode(), call.file
    heads = matches_at(file.data, b"class ", _CLASS_NAME) if ending else ()
    names = [head[0] for head in heads if head[0].endswith(ending)]
    bindings = module_of(file).bindings(names[0].decode()) if len(names) == 1 else ()
    classes = filter(None, (defined_scope(binding.value) for binding in bindings))
    found = (defined_scope(b.value) for cls in classes for b in members(cls, method))
    return [scope for scope in found if scope and scope is not call.scope and not _is_stub(scope)]


def _may_be_ours(target: ir.Attr) -> bool:
    kinds = family(target.file)
    return isinstance(target.base, (ir.Name, ir.Attr, ir.Call)) and target.project.holds(
        search_word(target.name), kinds, *_around_a_definition(kinds)
    )


def _around_a_definition(kinds: frozenset[Kind]) -> tuple[tuple[bytes, ...], re.Pattern[bytes]]:
    return ((b"def ",), _OPENED) if Kind.PYTHON in kinds else (_METHOD_LEADS, _METHOD_HEAD)


def _is_stub(function: Scope) -> bool:
    facts = function.facts
    if function.results or any(write.path for write in facts.bindings.get(THIS, ())):
        return False
    return len(facts.calls) <= sum(e.keyword == "raise" for e in facts.exits)


@memo
def methods_defined(project: Project, name: str, kinds: frozenset[Kind]) -> list[tuple[str, int]]:
    """Return the files and offsets at which the text suggests that a function is defined."""
    word, (before, after) = search_word(name), _around_a_definition(kinds)
    return [
        (file.path, at)
        for file in project.containing(word, kinds, before, after)
        for at in file.offsets(word)
        if file.data.endswith(before, 0, at) and after.match(file.data, at + len(word))
    ]


@memo
def methods_named(project: Project, name: str, kinds: frozenset[Kind]) -> list[Scope]:
    """Return the methods of that name that have a body; none if the name is a common one."""
    if project.count(search_word(name), kinds, *_around_a_definition(kinds)) > _MOST_NAMESAKES + 2:
        return []
    scopes = [
        module_of(file).innermost(at)
        for path, at in methods_defined(project, name, kinds)
        if (file := project.get(path))
    ]
    return [
        scope
        for scope in dict.fromkeys(scopes)
        if scope.name == name
        and scope.kind is ScopeKind.FUNCTION
        and scope.parent is not None
        and scope.parent.kind is not ScopeKind.MODULE
        and not _is_stub(scope)
    ]


@memo
def callers(scope: Scope) -> list[Call]:
    """Return the calls of a function or class. A constructor's are those of its class."""
    if scope.name in CONSTRUCTORS and scope.parent is not None:
        scope = scope.parent
    if not scope.name:
        return []
    if binding := _local_binding(scope):
        files, parent = [scope.file], home(binding)
    else:
        files, parent = files_mentioning(scope, scope.name, family(scope.file), _CALLED), None
        if len(files) > _MOST_FILES and scope.owner and scope.owner is not scope:
            files = [file for file in files if search_word(scope.owner.name) in file.words]
    found = []
    for file in files:
        is_use = partial(_is_use, file.data)
        for node in mentions(file, scope.name, _CALLED, within=parent, where=is_use):
            call = node.parent
            if isinstance(call, Call) and target_of(call) is node and scope in callees(call):
                found.append(call)
    return found + _made_by_itself(scope) if scope.kind is ScopeKind.CLASS else found


def _made_by_itself(cls: Scope) -> list[Call]:
    """Return each `cls(...)` in the methods of a class."""
    places = cls.file.offsets_between(b"cls", cls.start, cls.end)
    methods = (cls.innermost(at) for at in places if cls.file.data.startswith(b"cls(", at))
    calls = (call for method in dict.fromkeys(methods) for call in method.facts.calls)
    return [call for call in calls if call.name == THIS and call.scope.owner is cls]


def _local_binding(function: Scope) -> ir.Binding | None:
    binding = function.definition.parent if function.definition else None
    if not isinstance(binding, ir.Binding) or binding.path:
        return None
    return binding if binding.scope.kind is ScopeKind.FUNCTION else None


def local_callers(function: Scope) -> list[Call]:
    """Return the calls of a function that is a variable of another."""
    return callers(function) if _local_binding(function) else []


def _is_use(data: bytes, at: int) -> bool:
    return not data.endswith((b"def ", b"function ", b"async ", b"class "), 0, at)


@memo
def is_popular(scope: Scope) -> bool:
    """Tell whether a function's name is called in too many places to follow a value to each."""
    named = scope.parent if scope.name in CONSTRUCTORS and scope.parent else scope
    word = search_word(named.name)
    return bool(word) and scope.project.count(word, family(scope.file), after=_OPENED) > _MOST_CALLS


def passed(call: Call, param: Param) -> list[tuple[Node, Path]]:
    """Return what a call may give for a parameter: an expression and the path within it."""
    args = arguments_of(call)
    if param.rest == "*":
        return [(arg, ()) for arg in args[max(param.position, 0) :]]
    if param.rest == "**":
        named = {each.name for each in param.scope.params}
        return [(entry, ()) for entry in call.keywords if entry.name not in named]
    return argument(call, param.name, param.position)


def argument(call: Call, name: str, position: int) -> list[tuple[Node, Path]]:
    args = arguments_of(call)
    for entry in call.keywords:
        if entry.name == name:
            return [(entry.value, ())]
    if 0 <= position < len(args) and not isinstance(args[position], ir.Spread):
        return [(args[position], ())]
    return [(entry.value, (name,)) for entry in call.keywords if entry.name is None]


def callback_source(param: Param, path: Path) -> tuple[Node, Path] | None:
    """Return what a library gives for the part `path` of a callback's parameter."""
    definition = param.scope.definition
    call = definition.parent if definition else None
    if binding := _local_binding(param.scope):  # `const keep = ...`, then `on("data", keep)`
        uses = (use.parent for use in binding.scope.facts.mentions.get(binding.name, ()))
        call = next((use for use in uses if ir.name_of(use) in ("on", "once")), None)
    if not isinstance(call, Call) or call.callee is definition:
        return None
    receiver, first = call.receiver, param.position == 0
    element = param.position == 1 if call.name == "reduce" else first and call.name in EACH
    if receiver and element:
        return receiver, (ANY, *path)
    if receiver and call.name == "then" and first:
        return receiver, path
    if (
        receiver
        and call.name in ("on", "once")
        and call.args
        and ir.text_of(call.args[0]) in _DATA_EVENTS
    ):
        return receiver, ("read",)
    if param.position and _ERROR_NAME.search(param.scope.params[0].name):
        # `(error, stdout, stderr) => ...`
        return call, ("stdout" if param.position == 1 else "stderr", *path)
    return None


def entered(scope: Scope) -> Scope | None:
    """Return the function whose parameters a call of a function or class fills."""
    return constructor(scope) if scope.kind is ScopeKind.CLASS else scope


def may_hold_function(callee: Node) -> bool:
    """Tell a variable, or an entry of a table such as `tools[name]["run"]`, from a method."""
    if isinstance(callee, ir.Attr):
        return callee.source_text.endswith("]")
    return isinstance(callee, (ir.Name, ir.Index))


def resolved_values(executor: Scope) -> Iterator[Node]:
    """Yield what the executor of a promise, or a callback inside it, passes to `resolve`."""
    resolve = executor.params[0].name
    scopes = [executor]
    for scope in scopes:
        scopes += scope.facts.scopes
        for call in scope.facts.calls:
            if isinstance(call.callee, ir.Name) and call.name == resolve:
                yield from call.args[:1]
