"""Methods that nothing calls, in which a use of a setting has no effect."""

from ctxlint.code import text_outline
from ctxlint.project.project import memo
from ctxlint.project.source import CODE, SourceFile
from ctxlint.settings.names import has_part

_NEAR = 200


def idle_method_at(file: SourceFile, at: int, setting: str) -> str:
    """Return the name of the method at an offset, if it manages a context and is never named again.

    Other methods that the project does not call are likely to be there for its users.
    """
    if not has_part(setting, "context_limits"):
        return ""
    stretch = next(text_outline.stretches_around(file, [at]))
    return stretch.name.decode() if stretch and _is_idle(file, stretch) else ""


@memo
def _is_idle(file: SourceFile, method: text_outline.Stretch) -> bool:
    line = text_outline.line_start(file.data, method.start)
    above = file.data[max(line - _NEAR, 0) : line].rstrip().rpartition(b"\n")[2].lstrip()
    if not has_part(method.name.decode(), "upkeep") or above.startswith(b"@"):
        return False
    if not file.data[line : line + 1].isspace():
        return False
    for other in file.project.containing(method.name, CODE):
        heads = {each.start for each in text_outline.stretches(other)}
        if not heads.issuperset(other.offsets(method.name)):
            return False
    return True
