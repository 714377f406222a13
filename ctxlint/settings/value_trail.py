"""Follows a setting's value forwards through code, to tell a use from a mere mention.

Parsing, validating, logging, storing and passing on are not uses. Fields are matched by name, and
whatever cannot be followed counts as a use, so that doubt ends in silence.
"""

from collections.abc import Iterator
from typing import Literal

from ctxlint.code import ir
from ctxlint.code.calls import arguments_of, callees, entered, methods_defined
from ctxlint.code.identifiers import parts
from ctxlint.code.ir import THIS, BlockKind, Node, name_of
from ctxlint.code.meanings import library_names, members
from ctxlint.code.modules import family, mentions, search_word
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.code.variables import home
from ctxlint.findings import Label
from ctxlint.project.project import Project
from ctxlint.project.source import CODE, Kind, SourceFile
from ctxlint.settings.handover import is_taken_apart
from ctxlint.settings.idle import idle_method_at
from ctxlint.settings.line_filters import (
    QUOTES,
    SIGILS,
    has_own,
    is_plainly_used,
    is_settings_module,
    lead_of,
    may_name_a_field,
    outside_keys,
    possible_reads,
    sets_own_field,
)
from ctxlint.settings.mere_reads import (
    is_a_label,
    is_in_a_form,
    is_shown,
    is_validation,
    only_lists_names,
)
from ctxlint.settings.names import (
    has_part,
    is_library_option,
    is_limit,
    is_loader,
    known,
)
from ctxlint.settings.namesakes import are_related, has_library_base, is_a_namesakes, is_enum
from ctxlint.settings.objects import is_never_given
from ctxlint.settings.passages import Passage, uses_outside_code

Use = Node | Passage | None  # None is a use that has no place, or whose place does not matter
Access = Literal["field", "variable", "any"]

_MOST_STEPS = 60
_MOST_READS = 25  # a name that is mentioned more often than this is taken to be in use
_NAME_TESTS = frozenset({"hasattr", "setattr", "setdefault", "hasOwnProperty", "AliasChoices"})
_UNPARSED = frozenset({Kind.OTHER})


class Trail:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.route: list[Label] = []
        self.stores: list[Node] = []  # the bindings and fields that the value ends in
        # Of the key of a settings object from which it starts, until the value is stored elsewhere.
        self.key_file: SourceFile | None = None
        self.is_never_a_key = False  # of a field whose class never becomes a mapping
        self.is_offered = False  # to a user, who may set it: it is no inner constant
        # The class whose field it starts from, if another has a field of the same name.
        self.twin: Scope | None = None
        self._owners: dict[str, Scope] = {}
        self._seen: set[object] = set()

    def named(self, name: str, access: Access, owner: Scope | None = None) -> Iterator[Use]:
        """Yield the uses of all that has a name. `owner` rules out other classes' own fields."""
        if owner and owner.kind is ScopeKind.CLASS:
            self._owners.setdefault(name, owner)
        if not self._is_new((name, access, owner)):
            return
        is_shared = owner is not None and owner is self.twin
        bare = access == "any" or (access == "variable" and name.isupper())
        place = owner.file if owner else self.key_file
        if not is_shared and is_plainly_used(self.project, name, bare, place):
            yield None
        if owner and is_shared:  # a use by the class itself settles it, whatever other files hold
            own = _field_mentions(owner.file, name)
            yield from (use for node in own for use in self._mention(node, access, owner))
        files = self.project.containing(search_word(name), CODE)
        if owner and owner.kind is ScopeKind.MODULE:
            files = [file for file in files if file is owner.file or not has_own(file, name)]
        places = {file: possible_reads(file, name, access == "field") for file in files}
        if self.is_never_a_key:
            places = {file: outside_keys(file, found) for file, found in places.items()}
        if sum(map(len, places.values())) > _MOST_READS * (3 if is_shared else 1):
            yield None
        for file in files:
            if not places[file]:
                continue
            nodes = mentions(file, name) if access != "field" else _field_mentions(file, name)
            for node in nodes:
                yield from self._mention(node, access, owner)
            # A dotted path or a template's slot inside a longer string, or a renaming import.
            if any(
                (file.data[at - 1] in SIGILS or file.data.startswith(b" as ", at + len(name)))
                and not any(n.start <= at < n.end for n in nodes)
                for at in places[file]
            ):
                yield None
        if access == "field":
            yield from uses_outside_code(self.project, name, as_attribute=True)
        elif self.project.holds(search_word(name), _UNPARSED):
            yield None  # a component, such as Vue's, may import it

    def _mention(self, node: Node, access: Access, owner: Scope | None) -> Iterator[Use]:
        if isinstance(node, ir.Attr):
            if self._may_read(node) and not self._is_another_objects(node, owner):
                yield from self.value(node)
        elif isinstance(node, ir.Name):
            scope = home(node)
            is_local = scope is not None and scope.kind is ScopeKind.FUNCTION
            in_class = node.scope.kind is ScopeKind.CLASS or isinstance(node.parent, ir.Param)
            if access == "any" or in_class or (access == "variable" and not is_local):
                yield from self.value(node)
        elif isinstance(node, ir.Const) and self._may_read(node):
            is_argument = isinstance(node.parent, ir.Call) and _is_an_argument(node.parent.receiver)
            yield from () if is_argument and (owner or self.key_file) else self._quoted(node)
        elif isinstance(node, ir.Binding) and isinstance(node.value, ir.Import):
            yield from [None] if _is_offered_to_callers(node) else self.variable(node)

    def _may_read(self, mention: Node) -> bool:
        name = mention.value if isinstance(mention, ir.Const) else name_of(mention)
        if not self.is_never_a_key or mention.source_text.endswith(f".{name}"):
            return True
        at = mention.file.data.rfind(str(name).encode(), mention.start, mention.end)
        return may_name_a_field(mention.file, at)

    def _is_another_objects(self, read: ir.Attr, owner: Scope | None) -> bool:
        if name_of(read.base) == THIS and (holder := read.scope.owner):
            if owner is None:
                return self.key_file is not None and sets_own_field(read.file, read.name)
            # A mixin reads the fields of a class that it does not know.
            return not are_related(owner, holder) and "Mixin" not in holder.name + owner.name
        is_called = isinstance(read.parent, ir.Call) and read.parent.callee is read
        if is_called or _is_an_argument(read.base) or (self.key_file and is_never_given(read)):
            return bool(self.key_file or owner)
        return owner is not None and is_a_namesakes(read, owner)

    def _quoted(self, name: ir.Const) -> Iterator[Use]:
        """A name in a string is a key that is looked up at run time, unless it is being defined."""
        holder = name.parent
        if _copy_of(name):
            yield from self.value(name)
        elif isinstance(holder, ir.Call):
            if not (holder.name in _NAME_TESTS or "validator" in holder.name or is_a_label(name)):
                is_lookup = parts(holder.name)[:1] in (("get",), ("getenv",), ("pop",), ("env",))
                yield from self.value(holder) if is_lookup else [None]
        elif isinstance(holder, ir.Items):
            if not only_lists_names(holder):
                yield None
        elif isinstance(holder, ir.Field):
            # Under the name of an environment variable, it says where that is stored.
            if "alias" not in (holder.name or "") and not (holder.name or "").isupper():
                yield None
        elif holder is not None and not isinstance(holder, ir.Op) and not is_enum(holder.scope):
            yield None

    def variable(self, binding: ir.Binding) -> Iterator[Use]:
        """Yield the uses of a local variable or a parameter."""
        scope = home(binding) or binding.scope
        if not self._is_new((scope, binding.name)):
            return
        all_of_them = "locals" if scope.file.kind is Kind.PYTHON else "arguments"
        if scope.kind is ScopeKind.FUNCTION and all_of_them in scope.facts.mentions:
            yield None
        for node in mentions(scope.file, binding.name, within=scope):
            if isinstance(node, ir.Name) and home(node) is scope:
                yield from self.value(node)
        for stored in scope.bindings(THIS):  # a parameter property has no read
            if stored.value is binding.value:
                yield from self._stored(stored)

    def value(self, read: Node) -> Iterator[Use]:
        """Yield the uses of an expression's value."""
        if not self._is_new(read):
            return
        if len(self._seen) > _MOST_STEPS:
            yield None
            return
        node = read
        while node.parent is not None and _passes_through(node.parent, node):
            node = node.parent
        node = _copy_of(read) or node
        holder = node.parent
        if idle := _idle_method_of(read, self.is_offered):
            self.route.append(read.span.label(f"used in `{idle}`, which nothing calls"))
        elif is_shown(node):
            self.route.append(read.span.label("only shown here"))
        elif is_in_a_form(read):
            self.route.append(read.span.label("only edited here"))
        elif is_validation(node, read):
            pass
        elif isinstance(holder, ir.Binding):
            yield from self._stored(holder)
        elif isinstance(holder, ir.Param) and holder.name:
            yield from self._parameter(holder)
        elif isinstance(holder, ir.Exit) and holder.keyword == "return" and is_getter(node.scope):
            yield from self.named(node.scope.name, "any")
        elif isinstance(holder, ir.Field) and isinstance(holder.parent, ir.Record):
            yield from self._entry(holder, read)
        elif isinstance(holder, ir.Field) and isinstance(holder.parent, ir.Call):
            yield from self._argument(holder.parent, holder, read)
        elif isinstance(holder, ir.Call) and node is not holder.callee:
            yield from self._argument(holder, node, read)
        else:
            yield read

    def _stored(self, binding: ir.Binding) -> Iterator[Use]:
        name = name_of(binding)
        scope = home(binding) or binding.scope
        if binding.write is not ir.Write.ASSIGN:
            yield binding
        elif not binding.path and scope.kind is ScopeKind.FUNCTION:
            uses = self.variable(binding)
            # A value that is chosen in a branch takes effect only if that branch runs.
            is_chosen = binding.block.kind is BlockKind.BRANCH
            yield from (binding.value if is_chosen else use for use in uses)
        elif binding.path and (binding.name != THIS or len(binding.path) > 1):
            # It may be a library's object, or a mapping that is handed to one.
            is_ours = has_part((binding.name, *binding.path)[-2], "holders")
            is_own_object = scope.kind is ScopeKind.FUNCTION or has_part(binding.name, "holders")
            is_loaded = (
                is_own_object
                and is_settings_module(binding.file)
                and any(name in (name_of(part), ir.text_of(part)) for part in binding.value.walk())
            )
            is_ours = (is_ours or is_loaded) and is_limit(name) and not is_library_option(name)
            is_ours |= is_loaded and has_part(binding.name, "holders")
            is_field = binding.source_text.partition(" =")[0].endswith(f".{name}")
            is_ours &= is_field or binding.name == "overrides"
            made = (each.value for each in scope.bindings(binding.name))
            is_ours &= not any(isinstance(each, ir.Import) and library_names(each) for each in made)
            yield from self._copied(name) if is_ours else [binding]
        elif binding.scope.owner and has_library_base(binding.scope.owner):
            yield binding
        else:
            self._note_store(binding, name)
            is_constant = scope.kind is ScopeKind.MODULE and not binding.path
            keeper = binding.scope.owner if binding.name == THIS else None
            yield from self.named(name, "variable" if is_constant else "field", keeper)

    def _entry(self, entry: ir.Field, read: Node) -> Iterator[Use]:
        name = entry.name or ""
        function = entry.scope.name
        describes = function in known("exports") or has_part(function, "describers")
        is_only_saved = describes and not _is_unpacked(entry.file.project, function)
        if not name or (is_library_option(name) and entry not in self.stores and not is_only_saved):
            yield read
        elif describes:
            self.route.append(read.span.label("only written out here"))
            yield from self._copied(name)
        elif entry in self.stores or is_loader(function) or _is_copied_by_settings(entry, read):
            yield from self._copied(name)
        elif is_limit(name) and is_taken_apart(entry):
            self.route.append(read.span.label(f"copied to `{name}` here"))
            self.key_file, self.is_never_a_key = None, False
            yield from self.named(name, "field")
        else:
            yield read

    def _copied(self, name: str) -> Iterator[Use]:
        """A setting that is loaded or saved under its own name is still its class's."""
        return self.named(name, "field", self._owners.get(name))

    def _argument(self, call: ir.Call, argument: Node, read: Node) -> Iterator[Use]:
        targets = callees(call)
        if not targets:
            yield read
        self.route.append(read.span.label(f"passed to `{call.name}` here"))
        keyword = argument.name if isinstance(argument, ir.Field) else None
        arguments = arguments_of(call)
        position = arguments.index(argument) if argument in arguments else None
        for target in targets:
            function = entered(target)
            taken = [
                param
                for param in (function.params if function else ())
                if param.name and not param.rest
                if (param.name == keyword if keyword else param.position == position)
            ]
            if taken and function and not _may_be_replaced(function):
                yield from self._parameter(taken[0])
            elif keyword and not function and members(target, keyword):
                field = members(target, keyword)[0]
                is_loaded_back = self.stores[:1] == [field]
                self._note_store(field, keyword)
                is_ours = is_loaded_back or has_part(target.name, "holders")
                is_ours &= not has_library_base(target)
                is_ours &= is_loaded_back or not is_library_option(keyword)
                yield from self.named(keyword, "field", target) if is_ours else [read]
            else:
                yield read

    def _parameter(self, param: ir.Param) -> Iterator[Use]:
        return self.variable(param.scope.bindings(param.name)[0])

    def _note_store(self, binding: Node, name: str) -> None:
        if binding not in self.stores:
            self.key_file, self.is_never_a_key = None, False
            self.stores.append(binding)
            self.route.append(binding.span.label(f"stored as `{name}` here"))

    def _is_new(self, step: object) -> bool:
        is_new = step not in self._seen
        self._seen.add(step)
        return is_new


def _is_unpacked(project: Project, function: str) -> bool:
    """Whether the text shows a function's result being spread into a call or another object."""
    word = search_word(function)
    files = project.containing(word, CODE)
    leads = (lead_of(file.data, at) for file in files for at in file.offsets(word))
    return any(b"**" in lead or b"..." in lead for lead in leads)


def _is_offered_to_callers(imported: ir.Binding) -> bool:
    is_exported = lead_of(imported.file.data, imported.start).startswith(b"export {")
    return is_exported or imported.file.path.endswith("__init__.py")


def _is_copied_by_settings(entry: ir.Field, read: Node) -> bool:
    """Tell `limit: raw.limit ?? 5` in the module that puts the settings together."""
    return (
        entry.name == name_of(read)
        and is_settings_module(entry.file)
        and (has_part(entry.scope.name, "loaders") or _is_given_to_a_neighbour(entry))
    )


def _copy_of(read: Node) -> Node | None:
    """Return the `parse(raw, old.limit)` of `limit=parse(raw, old.limit)`, in a settings module."""
    name, call = ir.text_of(read) or name_of(read), read.parent
    while isinstance(call, ir.Call) and isinstance(call.parent, ir.Call):
        call = call.parent
    is_copied = isinstance(call, ir.Call) and name_of(call.parent) == name
    return call if is_copied and is_settings_module(read.file) else None


def _is_given_to_a_neighbour(entry: ir.Field) -> bool:
    call = entry.parent.parent if entry.parent else None
    targets = callees(call) if isinstance(call, ir.Call) else []
    return bool(targets) and all(target.file is entry.file for target in targets)


def _field_mentions(file: SourceFile, name: str) -> list[Node]:
    if file.kind is not Kind.PYTHON or name.isupper():
        return mentions(file, name)
    return mentions(file, name, before=tuple(bytes([lead]) for lead in SIGILS + QUOTES))


def _idle_method_of(read: Node, or_inner: bool) -> str:
    idle, owner = idle_method_at(read.file, read.start, or_inner=or_inner), read.scope.owner
    return "" if idle and owner and has_library_base(owner) else idle


def _is_an_argument(holder: Node | None) -> bool:
    return not known("arguments").isdisjoint(parts(name_of(holder))[-1:])


def is_getter(function: Scope) -> bool:
    """Tell a property, or a function such as `get_max_turns()`."""
    if function.is_getter:
        return bool(function.name)
    return parts(function.name)[:1] == ("get",) and is_limit(function.name) and not function.params


def _may_be_replaced(function: Scope) -> bool:
    """Whether another definition, which may use the parameter, can run in this one's place."""
    if function.decorators:
        return True
    if function.owner is None or function.name in ("__init__", "constructor"):
        return False
    if not {"Protocol", "ABC"}.isdisjoint(map(name_of, function.owner.bases)):
        return True
    return len(methods_defined(function.project, function.name, family(function.file))) > 1


def _passes_through(holder: Node, node: Node) -> bool:
    if isinstance(holder, ir.Choice):
        return node is not holder.test
    if isinstance(holder, ir.Call) and node is holder.callee:
        return parts(holder.name)[:1] == ("get",) and is_limit(holder.name) and not holder.args
    if isinstance(holder, ir.Call):
        has_default = holder.name in ("getenv", "get", "Field", "field")
        return node in holder.args and (holder.name in known("conversions") or has_default)
    if isinstance(holder, ir.Op) and holder.operator in ("*", "/", "//"):
        return any(isinstance(operand, ir.Const) for operand in holder.operands)
    return False
