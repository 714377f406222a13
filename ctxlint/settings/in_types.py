"""Dead settings that only a TypeScript interface declares. The IR holds no types."""

from collections.abc import Iterator

from ctxlint.code.identifiers import parts
from ctxlint.findings import Confidence
from ctxlint.patterns import lazy_pattern
from ctxlint.project.source import CODE, SourceFile
from ctxlint.settings.handover import are_read_one_by_one
from ctxlint.settings.names import has_part, is_library_option, spellings
from ctxlint.settings.passages import uses_outside_code
from ctxlint.settings.setting import DeadSetting, Setting
from ctxlint.settings.value_trail import Trail
from ctxlint.settings.verdict import judge

_NUMERIC_MEMBER = lazy_pattern(rb"\??: number[;,]?\r?\n")
_HEAD = lazy_pattern(rb"\n(?:export )?(?:interface (\w+)|type (\w+) =) \{")
_MEMBER = lazy_pattern(rb"\n\s+(?:readonly )?(\w+)\??:")


def dead_in_types(file: SourceFile, name: str) -> Iterator[DeadSetting]:
    """Yield a member of a type of settings that is named nowhere else, unlike the others."""
    data, word, project = file.data, name.encode(), file.project
    at = next(iter(file.offsets(word)), 0)
    if not _NUMERIC_MEMBER.match(data, at + len(word)) or is_library_option(name):
        return
    if len(parts(name)) < 2 or sum(project.count(f.encode(), CODE) for f in spellings(name)) > 1:
        return
    head = _HEAD.search(data, max(data.rfind(b"\n}", 0, at), 0), at)
    title = (head[1] or head[2]).decode() if head else ""
    if not head or not has_part(title, "holders") or has_part(title, "carriers"):
        return
    members = _MEMBER.findall(data, head.end(), data.find(b"\n}", at))
    if are_read_one_by_one(project, [member.decode() for member in members]):
        setting = Setting(name, file.span(at, at + len(word)), owner=title)
        uses = uses_outside_code(project, name)
        if dead := judge(setting, Trail(project), uses, Confidence.MEDIUM):
            yield dead
