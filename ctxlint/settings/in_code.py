"""Dead settings that code declares: fields, stored parameters, objects, constants and flags."""

from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from ctxlint.code import ir
from ctxlint.code.identifiers import parts
from ctxlint.code.ir import Node, name_of
from ctxlint.code.meanings import members
from ctxlint.code.modules import (
    PYTHON,
    family,
    files_mentioning,
    mentions,
    project_mentions,
    search_word,
)
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.code.text_outline import holds_any
from ctxlint.code.values import number
from ctxlint.findings import Confidence
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project, memo
from ctxlint.project.source import Kind, SourceFile
from ctxlint.settings import ownership
from ctxlint.settings.command_line import dead_options
from ctxlint.settings.declarations import Declaration, declaration_at, other_fields
from ctxlint.settings.dotted import dead_dotted_keys
from ctxlint.settings.embedded import dead_in_text
from ctxlint.settings.handover import (
    are_read_from_settings,
    are_read_one_by_one,
    exports_of,
    is_handed_over,
    is_read_by_name,
    is_section_handed_over,
)
from ctxlint.settings.idle import is_an_index
from ctxlint.settings.in_types import dead_in_types, is_a_second_build
from ctxlint.settings.leftovers import is_left_over
from ctxlint.settings.line_filters import (
    is_plainly_used,
    is_settings_module,
    is_used_as_a_parameter,
    possible_declarations,
    reads_by_name,
)
from ctxlint.settings.mere_reads import outwards
from ctxlint.settings.names import (
    has_part,
    is_a_coinage,
    is_library_option,
    is_limit,
    known,
    limit_words,
    spellings,
)
from ctxlint.settings.namesakes import has_library_base, has_namesake, is_only_stored
from ctxlint.settings.objects import options_behind, reads_of_field
from ctxlint.settings.setting import DeadSetting, Setting
from ctxlint.settings.value_trail import Trail, Use
from ctxlint.settings.verdict import judge

_ALIAS = lazy_pattern(rb"\w+ as (\w+)")
_MOST_FIELDS = 40
_FEWEST_OWN_NAMES = 4
_COPYING = (b"fields(", b"model_fields", b"asdict", b"_dump(", b"__dict__", b"vars(")
_UNPACKED = lazy_pattern(rb"[\w.\[\]\"']*\)")


def dead_in_code(file: SourceFile) -> Iterator[DeadSetting]:
    if not ownership.has_agent_code(file.project) or not ownership.has_own_code(file):
        return
    for name in limit_words(file):
        for dead, stores in _dead_named(file, name):
            # One cause gives one finding, and it stands where the value is lost.
            if not any(_is_reported(store, dead) for store in stores):
                yield dead
        if not ownership.is_bundle(file):
            yield from dead_in_text(file, name)
            yield from dead_dotted_keys(file, name)
        if file.kind is Kind.TYPESCRIPT:
            yield from _dead_members(file, name)
    for dead, stores in () if ownership.is_bundle(file) else dead_options(file):
        if not any(_is_reported(store, dead) for store in stores):
            yield dead


def dead_in_declarations(file: SourceFile) -> Iterator[DeadSetting]:
    """Yield the options that the types of a built package offer, and that its code ignores."""
    project = file.project
    if b": number" not in file.data or is_a_second_build(file):
        return
    for name in limit_words(file) if ownership.has_agent_code(project) else ():
        if not project.holds(name.encode(), frozenset({Kind.TYPESCRIPT})):
            yield from _dead_members(file, name)


def _dead_members(file: SourceFile, name: str) -> Iterator[DeadSetting]:
    """The finding for a type's member stands where that is given its default, if it is."""
    for dead in dead_in_types(file, name):
        if not any(_dead_named(each, name) for each in files_mentioning(file, name, family(file))):
            yield dead


def _is_reported(store: Node, upstream: DeadSetting) -> bool:
    return any(
        dead.confidence is not Confidence.LOW and upstream.setting.span not in _spans(stores)
        for dead, stores in _dead_named(store.file, name_of(store))
        if dead.setting != upstream.setting
    )


def _spans(stores: list[Node]) -> list[object]:
    return [store.span for store in stores]


def _dead_named(file: SourceFile, name: str) -> list[tuple[DeadSetting, list[Node]]]:
    # In a bundle, a library's names would be taken for uses of all but the constants.
    if name == "max" or (ownership.is_bundle(file) and not name.isupper()):
        return []
    candidates = (*possible_declarations(file, name), *_schema_entries(file, name))
    places = tuple(at for at in candidates if ownership.is_own_code(file, at))
    if not places or not is_limit(name):
        return []
    if is_plainly_used(file.project, name, False, file) or is_used_as_a_parameter(file, name):
        places = tuple(at for at in places if _may_be_hidden(file, name, at))
    return _judged(file, name, places) if places else []


def _may_be_hidden(file: SourceFile, name: str, at: int) -> bool:
    """Whether the uses that the text shows may all be those of another class's field."""
    if file.data.endswith(b"\n    ", 0, at):
        return has_namesake(file, name)
    return is_only_stored(file, name, at)


def _schema_entries(file: SourceFile, name: str) -> Iterator[int]:
    if b"zod" in file.words and ownership.holds_settings(file):
        places = file.offsets(name.encode())
        yield from (at for at in places if file.data.startswith(b": z.", at + len(name)))


@memo
def _judged(
    file: SourceFile, name: str, places: tuple[int, ...]
) -> list[tuple[DeadSetting, list[Node]]]:
    found = []
    scopes: set[Scope | None] = set()
    for node in mentions(file, name, where=places.__contains__):
        declared = declaration_at(node)
        # A bundler drops the code that used a constant, but leaves an object whole.
        if declared is None or (ownership.is_bundle(file) and not declared.holder):
            continue
        if declared.access == "field":  # a class may store one field in several places
            if declared.origin and node.scope.owner in scopes:
                continue
            scopes.add(node.scope.owner)
        # A use that needs no key settles it, and saves the search for what becomes of the class.
        cls = _plain_class(declared)
        dead, trail = _followed(declared, name, is_never_a_key=cls is not None)
        if dead and cls and (members(cls, "get") or members(cls, "__getitem__") or exports_of(cls)):
            dead, trail = _followed(declared, name, is_never_a_key=False)
        if dead and dead.gate and trail.twin and is_plainly_used(file.project, name, False, file):
            continue  # a use on the default path may be this field's too
        if dead and not _is_read_elsewhere(declared):
            owner = declared.owner if declared.access == "field" else None
            is_elsewhere = owner and (_is_for_callers(owner, name) or _is_mirrored(owner, name))
            is_doubtful = is_elsewhere or dead.confidence is Confidence.LOW
            if is_doubtful or _is_known_to_be_unused(file, name) or is_left_over(declared):
                dead = replace(dead, confidence=Confidence.LOW)
            found.append((dead, trail.stores[1:]))
    return found


def _followed(
    declared: Declaration, name: str, is_never_a_key: bool
) -> tuple[DeadSetting | None, Trail]:
    node, file = declared.node, declared.node.file
    trail = Trail(file.project)
    trail.stores.append(node)
    if declared.holder and not _unpacks_settings(file.project):
        trail.key_file = file
    trail.is_never_a_key = is_never_a_key
    trail.is_offered = declared.confidence is Confidence.HIGH or bool(declared.holder)
    if declared.access == "field" and not declared.class_name.startswith("_"):
        at = file.data.find(name.encode(), node.start)
        trail.twin = node.scope.owner if _may_be_hidden(file, name, at) else None
    default = number(declared.value) if declared.value else None
    setting = Setting(name, node.span, default, owner=declared.class_name)
    return judge(setting, trail, _uses(trail, name, declared), declared.confidence), trail


def _plain_class(declared: Declaration) -> Scope | None:
    """Return the class of a field that is no key unless the class is made into a mapping."""
    cls = declared.owner if declared.access == "field" else None
    return cls if cls and cls.file.kind is Kind.PYTHON and not cls.name.startswith("_") else None


def _is_known_to_be_unused(file: SourceFile, name: str) -> bool:
    lines = (file.line(file.position(at)[0]) for at in file.offsets(name.encode()))
    return any(has_part(line, "disclaimers") for line in lines)


def _is_mirrored(cls: Scope, name: str) -> bool:
    """Whether another class has a field of this name in use, to which a loop may copy it."""
    if not is_plainly_used(cls.project, name, False, None):
        return False
    users = cls.project.containing(search_word(name), family(cls.file))
    may_copy = cls.file.kind is not Kind.PYTHON or any(
        f.holds(search_word(cls.name)) and (reads_by_name(f) or holds_any(f.data, *_COPYING))
        for f in users
    )
    return may_copy and any(
        isinstance(node, ir.Binding)
        and node.scope.kind is ScopeKind.CLASS
        and node.scope is not cls
        for node in project_mentions(cls, name, family(cls.file))
    )


def _is_for_callers(cls: Scope, name: str) -> bool:
    """Whether the project reads so few of a class's fields that another package must."""
    if "BaseSettings" in map(name_of, cls.bases):
        return False  # the program loads it for itself
    users = cls.project.containing(search_word(cls.name), family(cls.file))
    is_named = cls.project.count(search_word(cls.name), family(cls.file)) > 1
    if is_named and has_part(cls.name, "holders") and not any(map(is_an_index, users)):
        return False  # the program's own settings
    if is_named and is_settings_module(cls.file) and users == [cls.file]:
        return False  # a section of them
    fields = [
        field
        for field, bindings in islice(cls.parts[0].facts.bindings.items(), _MOST_FIELDS)
        if field != name and len(parts(field)) > 1 and bindings[0].annotation
    ]
    read = [
        field
        for field in fields
        if any(
            file.data[at - 1] == ord(".") and not (file is cls.file and cls.start <= at < cls.end)
            for file in cls.project.containing(field.encode(), family(cls.file))
            for at in file.offsets(field.encode())
        )
    ]
    if is_named and any(map(is_limit, read)):
        return False  # it keeps to another of these limits itself
    return len(fields) > 2 and len(read) < len(fields) / 3


def _uses(trail: Trail, name: str, declared: Declaration) -> Iterator[Use]:
    if declared.access:
        keeper = declared.node.scope.owner if declared.origin else None
        yield from trail.named(name, declared.access, declared.owner or keeper)
    origin = declared.origin
    if isinstance(origin, ir.Param):
        yield from trail.variable(origin.scope.bindings(origin.name)[0])
    elif isinstance(origin, ir.Binding) and declared.access is None:
        yield from trail.variable(origin)
    elif isinstance(origin, ir.Attr):
        for read in _reads_like(origin):
            yield from trail.value(read)
    elif declared.holder:
        for form in spellings(name)[1:]:  # a loader may change the keys' case
            yield from trail.named(form, "field")
        if declared.node.file.kind is Kind.PYTHON and _unpacks_settings(trail.project):
            yield from trail.named(name, "any")  # `**` turns a key into a parameter
    elif (cls := declared.node.scope.owner) and exports_of(cls):
        yield from trail.named(name, "any")


def _reads_like(origin: ir.Attr) -> list[Node]:
    """Many classes may share one object of settings, while each is given options of its own."""
    param = options_behind(origin)
    if param and param.name in ("options", "opts"):
        own = list(reads_of_field(param.scope, param.name, origin.name))
        if None not in own:
            return list(filter(None, own))
    named = project_mentions(origin, origin.name, family(origin.file))
    return [read for read in named if isinstance(read, ir.Attr)]


@memo
def _unpacks_settings(project: Project) -> bool:
    """Whether some call takes its keywords from a mapping of settings."""
    names = sorted(known("holders") | {"data", "merged", "self"})
    forms = (form.encode() for name in names for form in (name, name.upper()))
    return any(project.holds(form, PYTHON, (b"**",), _UNPACKED) for form in forms)


def _is_read_elsewhere(declared: Declaration) -> bool:
    """Whether a library may read the setting, as a base class or from the whole object."""
    entry, holder = declared.node, declared.holder
    if declared.access is None:
        made = (each.value for each in entry.scope.results if isinstance(each.value, ir.Record))
        return any(r.get(name_of(entry)) and is_handed_over(r, surely=True) for r in made)
    others = other_fields(entry)
    is_coined = is_a_coinage(name_of(entry))
    surely = not is_library_option(name_of(entry)) and are_read_one_by_one(entry.project, others)
    if holder is None:
        cls = entry.scope.owner
        return cls is not None and (
            has_library_base(cls)
            or any(
                is_handed_over(each, surely=surely or (is_coined and not each.scope.owner))
                for each in exports_of(cls)
            )
        )
    surely |= is_coined
    is_in_a_schema = "schema" in name_of(holder).lower()
    if (surely and is_in_a_schema) or _are_own_names(entry.project, others):
        return False
    record = entry.parent or entry
    sections = [each for each in outwards(entry) if isinstance(each, ir.Field) and each.name]
    if sections and not is_read_by_name(entry.project, name_of(sections[0])):
        others += other_fields(sections[0])  # a whole section may be dead
    if others and not any(is_read_by_name(entry.project, other) for other in others):
        return True
    if sections and is_section_handed_over(entry.file, name_of(sections[0]), surely=surely):
        return True
    if isinstance(holder, ir.Exit) or holder.scope.kind is ScopeKind.FUNCTION:
        return is_handed_over(record, surely=surely)
    return any(
        isinstance(read, (ir.Name, ir.Attr))
        and is_handed_over(_part_of(read, entry), surely=surely)
        for read in _reads_of(holder)
    )


def _are_own_names(project: Project, keys: list[str]) -> bool:
    """A library that is given an object whose long names the project reads only stores it."""
    telling = [key for key in keys if len(parts(key)) > 1 and not is_limit(key)]
    read = (key for key in telling[:_MOST_FIELDS] if are_read_from_settings(project, [key]))
    return len(list(islice(read, _FEWEST_OWN_NAMES))) == _FEWEST_OWN_NAMES


def _reads_of(variable: ir.Binding) -> Iterator[Node]:
    """Yield the mentions of a module's variable, also under the name that an import gives it."""
    for file in files_mentioning(variable, variable.name, family(variable.file)):
        yield from mentions(file, variable.name)
        for at in file.offsets(search_word(variable.name)):
            if alias := _ALIAS.match(file.data, at):
                yield from mentions(file, alias[1].decode())


def _part_of(read: Node, entry: Node) -> Node:
    """Follow `LIMITS.shell` down towards an entry of a nested object."""
    sections = {holder.name for holder in outwards(entry) if isinstance(holder, ir.Field)}
    while isinstance(read.parent, ir.Attr) and read.parent.name in sections:
        read = read.parent
    return read
