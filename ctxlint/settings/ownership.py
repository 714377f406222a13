"""Whose settings these are: an agent's, an ordinary program's or an outside program's."""

from bisect import bisect_right

from ctxlint.code.identifiers import parts
from ctxlint.data import Value
from ctxlint.project.project import Project, memo
from ctxlint.project.source import CODE, Kind, SourceFile
from ctxlint.prose import hosts
from ctxlint.prose.hosts import Role
from ctxlint.scanning import contains, occurrences
from ctxlint.settings.names import has_part, known

_BUNDLE_SIZE = 400_000
_OWN_MODULE = b"\n// src/"


@memo
def has_agent_code(project: Project) -> bool:
    words = sorted(known("agent_words"))
    return any(project.holds(word.encode(), CODE) for word in words) or any(
        b"role" in file.words for file in project.containing(b"assistant", CODE)
    )


@memo
def has_agent(project: Project) -> bool:
    """Memory files and rules do not count: any repository may keep them for its developers."""
    return has_agent_code(project) or any(
        (hosts.named_role(path) or [hosts.role_by_folder(path)])[0]
        in (Role.SKILL, Role.COMMAND, Role.SUBAGENT)
        or "prompt" in path.lower()
        for path in project.paths(".md")
        if path.endswith(".md")
    )


def has_own_code(file: SourceFile) -> bool:
    return not is_bundle(file) or contains(file.data, _OWN_MODULE)


def is_own_code(file: SourceFile, at: int) -> bool:
    """Whether an offset is outside the libraries of a bundle, as its modules' headings tell."""
    headings = _headings(file)
    index = bisect_right(headings, (at, True)) - 1
    return not headings or (index >= 0 and headings[index][1])


@memo
def _headings(file: SourceFile) -> list[tuple[int, bool]]:
    if not is_bundle(file):
        return []
    own = [(at, True) for at in occurrences(file.data, _OWN_MODULE)]
    return sorted(own + [(at, False) for at in occurrences(file.data, b"node_modules/")])


@memo
def is_bundle(file: SourceFile) -> bool:
    """A bundle holds libraries, cut down to what the program uses of them."""
    return len(file.data) > _BUNDLE_SIZE or contains(file.data, b"\n// node_modules/")


def is_host_file(path: str) -> bool:
    *folders, name = path.split("/")
    in_host_folder = bool(folders) and f".{folders[-1].lstrip('.')}" in known("host_folders")
    return in_host_folder and name.partition(".")[0] in known("host_files")


def is_translation(path: str) -> bool:
    return not known("translation_folders").isdisjoint(path.split("/")[:-1])


def is_own_settings_file(file: SourceFile) -> bool:
    """Whether the path is that of a settings file which no known outside program reads."""
    *folders, name = file.path.split("/")
    if is_host_file(file.path) or not known("foreign_folders").isdisjoint(folders):
        return False
    if is_translation(file.path) or _is_in_another_programs_folder(file):
        return False
    # A platform looks for its `app.yaml` beside the code, and not in a folder of settings.
    is_the_apps = name.startswith("app.") and holds_settings(file)
    is_foreign = not is_the_apps and not known("foreign_files").isdisjoint(parts(name)[:1])
    if is_foreign or "schema" in parts(name):
        return False
    return (
        file.kind is Kind.ENV
        or not folders
        or has_part(" ".join([*folders[-2:], name]), "holders")
        or parts(name)[:1] == ("agent",)
    )


def _is_in_another_programs_folder(file: SourceFile) -> bool:
    """Tell a hidden folder that is named after a package which the code imports."""
    folder = file.path.rpartition("/")[0].rpartition("/")[2]
    name = folder[1:].encode()
    if not folder.startswith(".") or not folder[1:].isidentifier():
        return False
    is_imported = file.project.holds(name, CODE, (b"import ", b"from "))
    return is_imported and not file.project.holds(name, CODE, (b'".', b"'.", b"/."))


def holds_settings(file: SourceFile) -> bool:
    """Whether a file, or the folder that it is in, is named for settings and nothing else."""
    names = (name.lstrip(".").partition(".")[0] for name in file.path.split("/")[-2:])
    return any(name.lower() in known("holders") for name in names)


def is_in_a_skills_samples(path: str) -> bool:
    """Such a file is for the user's own product."""
    below_skills = f"/{path}".partition("/skills/")[2]
    return not known("sample_folders").isdisjoint(below_skills.split("/")[1:-1])


def is_foreign_document(document: Value) -> bool:
    return any(child.key in known("foreign_keys") for child in document.children)


def is_foreign_key(value: Value) -> bool:
    if value.file.kind is Kind.ENV:
        prefix = value.key.partition("_")[0]
        return prefix in known("foreign_variables") or value.key in known("foreign_names")
    return any(has_part(section, "foreign_sections") for section in value.path[:-1])
