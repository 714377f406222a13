"""Functions that nothing calls, in which a use of a setting has no effect."""

from ctxlint.code import text_outline
from ctxlint.code.identifiers import parts
from ctxlint.code.modules import search_word
from ctxlint.code.text_outline import Stretch
from ctxlint.code.unwired import is_an_entry
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import memo
from ctxlint.project.source import CODE, EVERY_KIND, Kind, SourceFile
from ctxlint.settings.names import has_part, known

_NEAR = 200
_LONGEST_FUNCTION = 1500
_SCRIPT_HEAD = lazy_pattern(
    rb"(?s).*\n[ \t]*+(?:[a-z]++ )*+(?!if|for|while|switch|catch)(\w++)\("
    rb"(?:[^\n]*|\r?\n(?:[ \t][^\n]*+\n)++\)[^\n]*)\{\r?\n"
)
_IMPORT_FOLLOWS = lazy_pattern(rb" import (?!\*)")
_PLAIN_IMPORT = lazy_pattern(rb"import \{(?![^}]* as )")
_WHOLE_MODULE = lazy_pattern(rb"port \*[^\n]*")
_PYTHON_HEAD = lazy_pattern(rb"(?s).*def (\w++)\(")


def idle_method_at(file: SourceFile, at: int, *, or_inner: bool = False) -> str:
    """Return the name of the function at an offset, if it enforces a limit and nothing names it.

    Other functions that the project does not call are likely to be there for its users. With
    `or_inner`, those count too that it does not offer to them.
    """
    above = _PYTHON_HEAD if file.kind is Kind.PYTHON else _SCRIPT_HEAD
    head = above.match(file.data, max(at - _LONGEST_FUNCTION, 0), at)
    if head is None:
        return ""
    name, start = head[1], head.start(1)
    enforces = _enforces(name)
    if not (enforces or or_inner) or not _is_idle(file, name, start):
        return ""
    is_inside = at < text_outline.end_of_block(file.data, start)
    return name.decode() if is_inside and (enforces or _is_inner(file, name, start)) else ""


def _enforces(function: bytes) -> bool:
    name = function.decode()
    if parts(name)[:1] == ("get",) and has_part(name, "histories"):
        return True
    return has_part(name, "upkeep") or not known("enforcers").isdisjoint(parts(name)[:1])


@memo
def _is_idle(file: SourceFile, name: bytes, start: int) -> bool:
    line = text_outline.line_start(file.data, start)
    above = file.data[max(line - _NEAR, 0) : line].rstrip().rpartition(b"\n")[2].lstrip()
    is_registered = above.startswith(b"@") and above != b"@property"
    if is_registered or sum(1 for _ in file.offsets(name)) > 1:
        return False
    for other in file.project.containing(name, CODE):
        heads = {start} if other is file else {each.start for each in text_outline.stretches(other)}
        if not all(at in heads or _is_an_import(other, at) for at in other.offsets(name)):
            return False
    return True


def _is_an_import(file: SourceFile, at: int) -> bool:
    """Tell a script's import under the same name. One in Python may offer it to users."""
    line = text_outline.line_start(file.data, at)
    return _PLAIN_IMPORT.match(file.data, line) is not None


@memo
def _is_inner(file: SourceFile, name: bytes, start: int) -> bool:
    """Whether neither a user of the package nor a dispatcher is likely to call a function."""
    if name.startswith(b"__") or name == b"constructor" or is_an_entry(file):
        return False
    function = text_outline.function_of(file, Stretch(name, start))
    if function is None or function.parent is None:
        return False
    if function.owner is None and file.kind is not Kind.PYTHON:
        return function.parent.parent is None and _is_private_to_a_program(file, name, start)
    if file.project.count(name) > 1:
        return False
    if function.decorators and not function.is_getter:
        return False
    cls = function.owner
    if cls and has_part(cls.name, "holders") and function.is_getter:
        return True
    if file.holds(b"getattr") or (cls and cls.bases and not has_part(cls.name, "holders")):
        return False
    if cls is None or name.startswith(b"_"):
        return file.kind is Kind.PYTHON and (name.startswith(b"_") or _is_imported(file))
    users = (each for each in file.project.containing(cls.name.encode()) if each is not file)
    return not any(each.kind not in CODE or is_an_index(each) for each in users)


def _is_private_to_a_program(file: SourceFile, name: bytes, start: int) -> bool:
    """Whether no manifest, document, framework or `export *` offers a script's function."""
    project, stem = file.project, file.path.rpartition("/")[2].partition(".")[0]
    is_exported = file.data.endswith((b"export function ", b"export async function "), 0, start)
    is_for_a_framework = name[:1].isupper() or stem in known("framework_modules")
    if not is_exported or is_for_a_framework or "/src/" not in f"/{file.path}":
        return False
    if project.holds(name, EVERY_KIND - CODE):
        return False
    for other in project.containing(word_of_module(stem), CODE | {Kind.JSON}):
        lines = _WHOLE_MODULE.findall(other.data) if other.kind in CODE else [other.data]
        if any(f"/{stem}".encode() in line for line in lines):
            return False
    return True


def _is_imported(file: SourceFile) -> bool:
    stem = file.path.rpartition("/")[2].partition(".")[0].encode()
    return file.project.holds(stem, CODE, (b".", b"from "), _IMPORT_FOLLOWS)


def word_of_module(stem: str) -> bytes:
    return search_word(max(stem.split("-"), key=len))


def is_an_index(file: SourceFile) -> bool:
    return file.path.rpartition("/")[2].partition(".")[0] in ("__init__", "index")
