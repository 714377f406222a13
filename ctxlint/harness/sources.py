"""Tells which calls read a clock, run a command, list a folder and so on, from library models."""

from ctxlint.code.calls import callees, target_of
from ctxlint.code.ir import Attr, Call, name_of
from ctxlint.code.meanings import library_names
from ctxlint.project.project import Project, memo


@memo
def _kinds(project: Project) -> dict[str, str]:
    return {
        name: kind
        for model in project.libraries()
        for kind, names in model.get("sources", {}).items()
        for name in names
    }


@memo
def listed(project: Project, key: str) -> frozenset[str]:
    """Return the names that the library models list under a key."""
    return frozenset(name for model in project.libraries() for name in model.get(key, ()))


@memo
def source_names(project: Project, kind: str) -> list[str]:
    return [name for name, its_kind in _kinds(project).items() if its_kind == kind]


@memo
def source_kind(call: Call) -> str:
    """Return the kind of source that a call is, as the models name it, or nothing."""
    kinds, target = _kinds(call.project), target_of(call)
    for name in library_names(target):
        if name in kinds:
            return kinds[name]
    kind = kinds.get(f".{name_of(target)}", "") if isinstance(target, Attr) else ""
    return kind if kind and name_of(call.receiver) != "Promise" and not callees(call) else ""
