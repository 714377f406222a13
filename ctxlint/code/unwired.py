"""Tells a module or a definition that was left out of a program from one that it uses."""

import posixpath
from itertools import islice

from ctxlint.code import ir
from ctxlint.code.meanings import CONSTRUCTORS, lineage
from ctxlint.code.modules import family, project_mentions, search_word
from ctxlint.code.scopes import Scope
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import memo
from ctxlint.project.source import Kind, SourceFile
from ctxlint.scanning import matches_at

_WORD = lazy_pattern(rb"\w+")
# A script, a server, or a module that a host runs.
_RUNS_ITSELF = lazy_pattern(
    rb"\A#!|__main__|FastMCP|McpServer|StdioServerTransport|\.listen\(|(?:FastAPI|Flask)\("
    rb"|\n(?:while |await |asyncio\.run\(|main\(|def (?:lambda_)?handler\()"
    rb"|(?:exports\.|export (?:const|async function) )handler\b"
    rb"|import (?:streamlit|chainlit|gradio)"
)
_ENTRIES = (
    "__init__",
    "__main__",
    "index",
    "main",
    "cli",
    "server",
    "app",
    "agent",
    "route",
    "mod",
)
_ENDS_MODULE = lazy_pattern(rb" import | +#|[\"'`,;:)\n]|\.[cm]?[jt]sx?[\"'`]| as ")
_LEADS = (b"/", b".", b"import ", b"from ", b", ", b"  ")
_BUILT = lazy_pattern(rb"\(")
_LISTS = (b'"', b"'", b":", b".", b"default class ")
_DISCOVERS = b"__subclasses__ __init_subclass__ getmembers issubclass metaclass".split()
_FEWEST_NEIGHBOURS, _MOST_MODULES, _MOST_CLASSES = 2, 24, 8


@memo
def is_unwired(file: SourceFile) -> bool:
    """Tell whether nothing imports a file, though most files beside it are imported by name.

    A library's users, or a loader that lists the folder, would leave the others unnamed too.
    """
    if is_an_entry(file) or _is_named(file) or _RUNS_ITSELF.search(file.data):
        return False
    others = _neighbours(file)[:_MOST_MODULES]
    most_unnamed = len(others) // 4
    # Where only this file imports them, it is their entry.
    lone = (other for other in others if not _is_named(other, file.path))
    unnamed = len(list(islice(lone, most_unnamed + 1)))
    return unnamed <= most_unnamed and len(others) - unnamed >= _FEWEST_NEIGHBOURS


def _neighbours(file: SourceFile) -> list[SourceFile]:
    folder, project = posixpath.dirname(file.path), file.project
    paths = (path for path in project.paths(folder) if posixpath.dirname(path) == folder)
    beside = map(project.get, paths)
    return [
        each
        for each in beside
        if each and each is not file and each.kind in family(file) and not is_an_entry(each)
    ]


def is_in_unused_class(node: ir.Node) -> bool:
    owner = node.scope.owner
    return owner is not None and _is_never_built(owner)


@memo
def _is_never_built(cls: Scope) -> bool:
    """Tell whether nothing uses a class, though the classes in the files beside it are built.

    A project that finds its classes at run time, or that lists one for its users, may use any.
    """
    project, word = cls.project, search_word(cls.name)
    users = (each for each in project.containing(word) if each is not cls.file)
    if cls.decorators or not all(map(is_an_entry, users)):
        return False
    if project.holds(word, before=_LISTS) or any(project.holds(mark) for mark in _DISCOVERS):
        return False
    built = sum(map(_has_built_class, _neighbours(cls.file)[:_MOST_CLASSES]))
    return built >= _FEWEST_NEIGHBOURS and is_never_read(cls)


def _has_built_class(file: SourceFile) -> bool:
    names = (match[0] for match in matches_at(file.data, b"class ", _WORD))
    builders = (file.project.containing(name, family(file), after=_BUILT) for name in names)
    return any(each is not file for found in builders for each in found)


def is_an_entry(file: SourceFile) -> bool:
    return posixpath.basename(file.path).partition(".")[0] in _ENTRIES


@memo
def _is_named(file: SourceFile, apart_from: str = "") -> bool:
    name = posixpath.splitext(posixpath.basename(file.path))[0].encode()
    parts = _WORD.findall(name)
    if not parts:
        return True
    leads = _LEADS if file.kind is Kind.PYTHON else (b"/" + name.removesuffix(parts[-1]),)

    def is_other_code(user: SourceFile) -> bool:
        return user.path not in (file.path, apart_from) and not user.path.endswith(".md")

    return file.project.some(is_other_code, parts[-1], before=leads, after=_ENDS_MODULE)


def is_never_read(definition: Scope) -> bool:
    """Tell whether no code reads the name of a function or a class."""
    named = project_mentions(definition, definition.name, family(definition.file))
    reads = (each for each in named if isinstance(each, (ir.Name, ir.Attr)))
    return all(_is_of_another_class(read, definition) for read in reads)


def is_uncalled(function: Scope) -> bool:
    """Tell a function that no code reads, and that no decorator or library's class may run."""
    classes = lineage(function.owner) if function.owner else []
    bases = {ir.name_of(base) for each in classes for base in each.bases}
    if bases - {"ABC", *(each.name for each in classes)} or function.decorators:
        return False
    is_implicit = function.name.startswith("__") or function.name in ("", *CONSTRUCTORS)
    return not is_implicit and is_never_read(function)


def _is_of_another_class(read: ir.Name | ir.Attr, method: Scope) -> bool:
    """Tell `self.name` in a class that is no relative of the method's."""
    own, other = method.owner, read.scope.owner
    if not isinstance(read, ir.Attr) or ir.name_of(read.base) != ir.THIS or not (own and other):
        return False
    return (
        own not in lineage(other) and other not in lineage(own) and bool(other.bindings(read.name))
    )
