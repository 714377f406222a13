"""Functions that nothing calls, in which a use of a setting has no effect."""

from ctxlint.code import text_outline
from ctxlint.code.identifiers import parts
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import memo
from ctxlint.project.source import CODE, Kind, SourceFile
from ctxlint.settings.names import has_part, known

_NEAR = 200
_LONGEST_FUNCTION = 1500
_SCRIPT_HEAD = lazy_pattern(
    rb"(?s).*\n[ \t]*+(?:[a-z]++ )*+(?!if|for|while|switch|catch)(\w++)\([^\n]*\{\r?\n"
)
_PYTHON_HEAD = lazy_pattern(rb"(?s).*def (\w++)\(")


def idle_method_at(file: SourceFile, at: int) -> str:
    """Return the name of the function at an offset, if it enforces a limit and nothing names it.

    Other functions that the project does not call are likely to be there for its users.
    """
    above = _PYTHON_HEAD if file.kind is Kind.PYTHON else _SCRIPT_HEAD
    head = above.match(file.data, max(at - _LONGEST_FUNCTION, 0), at)
    if head is None or not _enforces(head[1]) or not _is_idle(file, head[1], head.start(1)):
        return ""
    return head[1].decode() if at < text_outline.end_of_block(file.data, head.start(1)) else ""


def _enforces(function: bytes) -> bool:
    name = function.decode()
    if parts(name)[:1] == ("get",) and has_part(name, "histories"):
        return True
    return has_part(name, "upkeep") or not known("enforcers").isdisjoint(parts(name)[:1])


@memo
def _is_idle(file: SourceFile, name: bytes, start: int) -> bool:
    line = text_outline.line_start(file.data, start)
    above = file.data[max(line - _NEAR, 0) : line].rstrip().rpartition(b"\n")[2].lstrip()
    if above.startswith(b"@") or sum(1 for _ in file.offsets(name)) > 1:
        return False
    for other in file.project.containing(name, CODE):
        heads = {start} if other is file else {each.start for each in text_outline.stretches(other)}
        if not heads.issuperset(other.offsets(name)):
            return False
    return True
