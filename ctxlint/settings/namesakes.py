"""Tells a read of a class's field from a read of another class's field of the same name."""

import re

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.calls import is_builtin_method
from ctxlint.code.identifiers import parts
from ctxlint.code.meanings import Instance, field_writes, lineage, meanings, members
from ctxlint.code.modules import PYTHON, search_word
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.code.variables import reaching
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import memo
from ctxlint.project.source import Kind, SourceFile
from ctxlint.settings.line_filters import is_settings_module, lead_of, possible_reads
from ctxlint.settings.names import has_part, known

_DECLARED = lazy_pattern(rb": | = ")
_ANNOTATED = lazy_pattern(rb" +(\w+): (?:Optional\[|\")?")
_ENDS_A_BASE = lazy_pattern(rb"(?:, [\w., ]+)?\):")
_INHERITED = words("dict json schema validate")


def has_namesake(file: SourceFile, name: str) -> bool:
    """Whether the text shows two fields of one name, so that a use of it may be the other's."""
    leads = (b"\n    ", b"self.")
    is_python = file.kind is Kind.PYTHON
    return is_python and file.project.count(search_word(name), PYTHON, leads, _DECLARED) > 1


def is_only_stored(file: SourceFile, name: str, at: int) -> bool:
    """Whether a class sets a field at an offset, and its file never reads such a field."""
    data, owns = file.data, (b"self.", b"this.")
    return data.endswith(owns, 0, at) and not any(
        data.endswith(owns, 0, read) for read in possible_reads(file, name, as_a_field=True)
    )


def is_a_namesakes(read: ir.Attr, cls: Scope) -> bool:
    """Go by the type of the object, the name of its section, or what else is taken from it."""
    classes = [each.of for each in meanings(read.base) if isinstance(each, Instance)]
    if any(are_related(cls, other) for other in classes):
        return False
    if classes:
        return not _may_be_anything(read.base) and all(
            _has(other, read.name) and not _is_a_protocol(other) for other in classes
        )
    if cls.kind is not ScopeKind.CLASS:
        return False
    if (
        _holds_settings(ir.name_of(read.base))
        and _is_a_worker(cls)
        and field_writes(cls, read.name)
    ):
        return True
    if cls.file.kind is not Kind.PYTHON:
        return False
    if not read.source_text.endswith(f".{read.name}") or _has_subclasses(cls):
        return False
    return _is_another_section(read.base, cls) or any(
        not _has(cls, name) for name in _taken_from(read.base)
    )


def _may_be_anything(holder: ir.Node) -> bool:
    """A parameter's default, or one of several assignments, shows only one of the classes."""
    writes = reaching(holder) if isinstance(holder, ir.Name) else ()
    return any(
        not write.value.annotation
        if isinstance(write.value, ir.Param)
        else len(writes) > 1 and not write.annotation and not meanings(write.value)
        for write in writes
    )


def _holds_settings(variable: str) -> bool:
    return not known("holders").isdisjoint(parts(variable)[-1:])


def _is_a_worker(cls: Scope) -> bool:
    return (
        not has_part(cls.name, "holders")
        and not is_settings_module(cls.file)
        and any(has_part(cls.name, topic) for topic in ("actors", "machines"))
    )


def _has(cls: Scope, name: str) -> bool:
    return bool(members(cls, name) or field_writes(cls, name))


def _is_a_protocol(cls: Scope) -> bool:
    return "Protocol" in map(ir.name_of, cls.bases)


@memo
def _has_subclasses(cls: Scope) -> bool:
    return cls.project.holds(search_word(cls.name), PYTHON, (b"(", b", ", b"."), _ENDS_A_BASE)


def _is_another_section(holder: ir.Node, cls: Scope) -> bool:
    """Tell `config.llm` from `config.search`, under which the settings hold the class."""
    sections = sections_of_type(cls)
    if not isinstance(holder, ir.Attr) or not sections or holder.name in sections:
        return False
    return b"\n    %b: " % holder.name.encode() in cls.file.data


def _taken_from(holder: ir.Node) -> list[str]:
    """Return the members that the code around takes from the same variable or field."""
    root, path = ir.place_of(holder)
    if not isinstance(root, ir.Name) or ir.ANY in path:
        return []
    scope = (root.name == ir.THIS and holder.scope.owner) or holder.scope
    text = holder.file.data[scope.start : scope.end].decode(errors="ignore")
    is_reused = root.name != ir.THIS and len(scope.bindings(root.name)) > 1
    if is_reused or f"isinstance({holder.source_text}," in text:
        return []
    taken = re.findall(rf"(?<![\w.`]){re.escape(holder.source_text)}\.([a-z]\w*)", text)
    return [
        name
        for name in dict.fromkeys(taken)
        if not (name.startswith("model_") or name in _INHERITED or is_builtin_method(name))
    ]


@memo
def sections_of_type(cls: Scope) -> list[str]:
    """Return the names under which the classes beside it hold a class as a section."""
    leads = (lead_of(cls.file.data, at) for at in cls.file.offsets(search_word(cls.name)))
    return [match[1].decode() for lead in leads if (match := _ANNOTATED.fullmatch(lead))]


def is_enum(cls: Scope) -> bool:
    return any("Enum" in ir.name_of(base) for base in cls.bases)


def are_related(owner: Scope, other: Scope) -> bool:
    return other is owner or owner in lineage(other) or other in lineage(owner)


def has_library_base(cls: Scope) -> bool:
    """Whether a class inherits from code that is not in the project, which may read its fields."""
    ancestors = lineage(cls)
    ours = known("plain_bases") | {ancestor.name for ancestor in ancestors[1:]}
    return any(
        ir.name_of(base.base if isinstance(base, ir.Index) else base) not in ours
        for ancestor in ancestors
        for base in ancestor.bases
        if isinstance(base, (ir.Name, ir.Attr, ir.Index, ir.Call))
    )
