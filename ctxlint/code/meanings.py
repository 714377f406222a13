"""What an expression denotes: a function, class or module, an instance, or a library's name."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ctxlint.code import ir
from ctxlint.code.imports import imported_file
from ctxlint.code.ir import ANY, THIS, Binding, Node, Write
from ctxlint.code.modules import module_of, search_word
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.code.variables import assigning, home, writing_scopes
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import memo
from ctxlint.project.source import Kind, SourceFile
from ctxlint.scanning import contains

_DEPTH = 9
_TYPE_NAME = lazy_pattern(r"[A-Za-z_][\w.]*")
_TRANSPARENT_TYPES = frozenset({"Optional", "Union", "Promise", "Annotated", "Readonly", "Partial"})
_OWN_FIELD = (b"self.", b"this.", b"cls.", b"this.#")
_STARS = (b"import *", b"export *", b"__exportStar(")
CONSTRUCTORS = ("__init__", "constructor")


class Instance(NamedTuple):
    of: Scope


# A string is a library's dotted name, in which `()` marks a call: `openai.OpenAI().responses`.
Meaning = Scope | Instance | ir.Record | str


@memo
def meanings(node: Node) -> tuple[Meaning, ...]:
    return tuple(_Resolver().of(node, _DEPTH))


def library_names(node: Node) -> list[str]:
    """Return the dotted names, such as `subprocess.run`, that an expression has in a library."""
    return [meaning for meaning in meanings(node) if isinstance(meaning, str)]


def functions_meant(node: Node) -> list[Scope]:
    """Return the project's functions that an expression may be."""
    found = meanings(node)
    return [each for each in found if isinstance(each, Scope) and each.kind is ScopeKind.FUNCTION]


@memo
def lineage(cls: Scope) -> list[Scope]:
    """Return a class and then its ancestors in the project."""
    found = [cls]
    for each in found:
        for base in each.bases:
            root = base.base if isinstance(base, ir.Index) else base
            for meaning in _Resolver(fields=False).of(root, _DEPTH):
                is_class = isinstance(meaning, Scope) and meaning.kind is ScopeKind.CLASS
                if is_class and isinstance(meaning, Scope) and meaning not in found:
                    found.append(meaning)
    return found


def members(cls: Scope, name: str) -> Sequence[Binding]:
    """Return what a class, or its nearest ancestor that has it, declares under a name."""
    if own := cls.bindings(name):
        return own
    return next((found for each in lineage(cls)[1:] if (found := each.bindings(name))), ())


def constructor(cls: Scope) -> Scope | None:
    found = members(cls, CONSTRUCTORS[cls.file.kind is not Kind.PYTHON])
    return found[-1].value.defined if found and isinstance(found[-1].value, ir.Definition) else None


@memo
def field_writes(cls: Scope, name: str) -> list[Binding]:
    """Return the writes to `self.name`, or to a part of it, in a class and its ancestors."""
    found = []
    for each in lineage(cls):
        methods = writing_scopes(each, name, _OWN_FIELD)
        if each.file.kind is not Kind.PYTHON and (builder := constructor(each)):
            methods = list(dict.fromkeys([builder, *methods]))  # it may have parameter properties
        found += [b for method in methods for b in method.bindings(THIS) if b.path[:1] == (name,)]
    return found


@memo
def outside_writes(cls: Scope, name: str) -> list[Binding]:
    """Return the writes to a field of that name, through any variable, in the file of a class."""
    scopes = writing_scopes(module_of(cls.file), name, (b".",))
    found = (
        node
        for s in scopes
        if s.kind is ScopeKind.FUNCTION
        for node in s.facts.mentions.get(name, ())
    )
    return [b for b in found if isinstance(b, Binding) and b.path == (name,) and b.name != THIS]


def exported(module: Scope, name: str, depth: int = 4) -> Sequence[Binding]:
    """Return the bindings that importing a name from a module gives."""
    if found := module.bindings(name):
        return found
    for file in _star_imports(module) if depth else ():
        may_have = file.holds(search_word(name)) or name == "default" or _has_stars(file)
        if may_have and (found := exported(module_of(file), name, depth - 1)):
            return found
    return ()


@memo
def _has_stars(file: SourceFile) -> bool:
    return any(contains(file.data, mark) for mark in _STARS)


@memo
def _star_imports(module: Scope) -> list[SourceFile]:
    data = module.file.data
    return [
        file
        for part in (module.parts if _has_stars(module.file) else ())
        if not part.declares and any(contains(data, mark, part.start, part.end) for mark in _STARS)
        for binding in part.facts.bindings.get(ANY, ())
        if isinstance(binding.value, ir.Import)
        and (file := imported_file(module.file, binding.value.module))
    ]


def annotated(scope: Scope, annotation: str) -> list[Meaning]:
    """Return the instances that a type annotation, written in a scope, allows."""
    return list(_Resolver().annotated(scope, annotation, _DEPTH))


class _Resolver:
    def __init__(self, fields: bool = True) -> None:
        self.fields = fields  # off while a class's ancestors are being found
        self.active: set[Node] = set()
        self.known: dict[tuple[Node, int], list[Meaning]] = {}

    def of(self, node: Node, depth: int) -> list[Meaning]:
        if depth == 0 or node in self.active:
            return []
        # A variable that is assigned from itself in many branches is reached by every subset.
        found = self.known.get((node, depth))
        if found is None:
            self.active.add(node)
            found = self.known[node, depth] = list(dict.fromkeys(self._of(node, depth - 1)))
            self.active.discard(node)
        return found

    def _of(self, node: Node, depth: int) -> Iterator[Meaning]:
        if isinstance(node, ir.Name):
            yield from self._name(node, depth)
        elif isinstance(node, ir.Attr) and (item := _item_at(node)):
            yield from self.of(item, depth)
        elif isinstance(node, ir.Attr):
            for base in self.of(node.base, depth):
                yield from self.member(base, node.name, depth)
        elif isinstance(node, ir.Definition):
            yield node.defined
        elif isinstance(node, ir.Import):
            yield from self._imported(node, depth)
        elif isinstance(node, ir.Call):
            for callee in self.of(node.callee, depth):
                yield from self._result(callee, depth)
        elif isinstance(node, ir.Param):
            yield from self.annotated(node.scope, node.annotation, depth)
            yield from self.of(node.default, depth) if node.default else ()
        elif isinstance(node, ir.Choice):
            for option in node.options:
                yield from self.of(option, depth)
        elif isinstance(node, ir.Record):
            yield node

    def _name(self, node: ir.Name, depth: int) -> Iterator[Meaning]:
        owner = node.scope.owner if node.name in (THIS, "super") else None
        if owner is not None:
            if self.fields:
                yield from map(Instance, [owner] if node.name == THIS else lineage(owner)[1:2])
        elif bindings := assigning(node):
            yield from self._bound(bindings, depth)
        elif home(node) is None:
            starred = exported(module_of(node.file), node.name)
            yield from self._bound(starred, depth) if starred else [node.name]

    def _bound(self, bindings: Sequence[Binding], depth: int, steps: int = 0) -> Iterator[Meaning]:
        for binding in bindings:
            if len(binding.path) == steps and binding.write is Write.ASSIGN:
                # Following a variable is not a step towards the limit; `active` stops a cycle.
                found = self.of(binding.value, depth + (len(self.active) < 3 * _DEPTH))
                if not found and binding.annotation:
                    self.active.add(binding)
                    found = list(self.annotated(binding.scope, binding.annotation, depth))
                    self.active.discard(binding)
                yield from found

    def _imported(self, node: ir.Import, depth: int) -> Iterator[Meaning]:
        file = imported_file(node.file, node.module)
        module: Meaning = module_of(file) if file else node.module.removeprefix("node:")
        if node.name is None:
            yield module
        elif found := list(self.member(module, node.name, depth)) if file else None:
            yield from found
        elif node.file.kind is Kind.PYTHON and (
            submodule := imported_file(node.file, _dotted(node.module, node.name))
        ):
            yield module_of(submodule)
        elif not file:
            yield from self.member(module, node.name, depth)

    def member(self, base: Meaning, name: str, depth: int) -> Iterator[Meaning]:
        if isinstance(base, str):
            yield base if name == "default" else f"{base}.{name}"
        elif isinstance(base, ir.Record):
            yield from self.of(value, depth) if (value := base.get(name)) else ()
        elif isinstance(base, Scope) and base.kind is ScopeKind.MODULE:
            yield from self._bound(exported(base, name), depth)
        elif self.fields:
            cls = base.of if isinstance(base, Instance) else base
            if cls.kind is ScopeKind.CLASS:
                yield from self._class_member(cls, name, depth)

    def _class_member(self, cls: Scope, name: str, depth: int) -> Iterator[Meaning]:
        declared = list(self._bound(members(cls, name), depth))
        for meaning in declared:
            getter = isinstance(meaning, Scope) and meaning.is_getter
            yield from self._result(meaning, depth) if getter else [meaning]
        if not any(isinstance(meaning, Scope) for meaning in declared):
            yield from self._bound(field_writes(cls, name), depth, steps=1)

    def _result(self, callee: Meaning, depth: int) -> Iterator[Meaning]:
        if isinstance(callee, str):
            yield f"{callee}()"
        elif isinstance(callee, Instance):
            yield callee  # `super()` and `cls()`
        elif isinstance(callee, Scope) and callee.kind is ScopeKind.CLASS:
            yield Instance(callee)
        elif isinstance(callee, Scope) and callee.kind is ScopeKind.FUNCTION:
            if callee.annotation:
                yield from self.annotated(callee, callee.annotation, depth)
            else:
                for result in callee.results[:4]:
                    yield from self.of(result.value or result, max(depth - 2, 0))

    def annotated(self, scope: Scope, annotation: str, depth: int) -> Iterator[Meaning]:
        """Resolve the outermost type names; what a container holds is not its type."""
        for match in () if annotation.lstrip(": ")[:1] == "{" else _TYPE_NAME.finditer(annotation):
            first, *rest = match[0].split(".")
            if first in _TRANSPARENT_TYPES or first in ("None", "null", "undefined"):
                continue
            bindings = module_of(scope.file).bindings(first) if first[0].isupper() or rest else ()
            # In `const Name: Name = ...` the type is not the variable.
            types = list(self._bound([b for b in bindings if b not in self.active], depth))
            for name in rest:
                types = [found for each in types for found in self.member(each, name, depth)]
            if first in ("str", "string", "list", "dict", "set", "int", "bytes"):
                types = [first]
            for meaning in types:
                if isinstance(meaning, str) and not meaning.startswith(("typing.", "collections.")):
                    yield f"{meaning}()"
                elif isinstance(meaning, Scope) and meaning.kind is ScopeKind.CLASS:
                    yield Instance(meaning)
            if annotation[match.end() : match.end() + 1] in ("[", "<"):
                return


def _item_at(node: ir.Attr) -> Node | None:
    """See through `a, b = x, y` and `const [a, b] = await Promise.all([x, y])`."""
    listed = node.base
    if isinstance(listed, ir.Call) and listed.name == "all" and listed.args:
        listed = listed.args[0]
    if isinstance(listed, ir.Items) and node.name.isdigit() and int(node.name) < len(listed.items):
        return listed.items[int(node.name)]
    return None


def _dotted(module: str, name: str) -> str:
    return module + name if module.endswith(".") else f"{module}.{name}"
