"""Dead settings that only a TypeScript interface declares. The IR holds no types."""

from collections.abc import Iterator

from ctxlint.code import ir
from ctxlint.code.identifiers import parts
from ctxlint.code.modules import project_mentions
from ctxlint.findings import Confidence
from ctxlint.patterns import lazy_pattern
from ctxlint.project.source import DATA, SourceFile
from ctxlint.settings.handover import are_read_one_by_one, is_handed_over
from ctxlint.settings.line_filters import is_plainly_used
from ctxlint.settings.names import has_part, is_library_option, is_limit, spellings
from ctxlint.settings.setting import DeadSetting, Setting
from ctxlint.settings.value_trail import Trail
from ctxlint.settings.verdict import judge

_NUMERIC_MEMBER = lazy_pattern(rb"\??: number[;,]?\r?\n")
_HEAD = lazy_pattern(rb"\n(?:export )?(?:interface (\w+)|type (\w+) =) \{")
_MEMBER = lazy_pattern(rb"\n\s+(?:readonly )?(\w+)\??:")


def dead_in_types(file: SourceFile, name: str) -> Iterator[DeadSetting]:
    """Yield a member of a type of settings that nothing applies, unlike the others."""
    data, word, project = file.data, name.encode(), file.project
    at = next(iter(file.offsets(word)), 0)
    if not _NUMERIC_MEMBER.match(data, at + len(word)) or is_library_option(name):
        return
    head = _HEAD.search(data, max(data.rfind(b"\n}", 0, at), 0), at)
    title = (head[1] or head[2]).decode() if head else ""
    is_for_settings = has_part(title, "holders") or "budget" in parts(title)
    if not head or len(parts(name)) < 2 or not is_for_settings or has_part(title, "carriers"):
        return
    if has_part(title, "looks"):
        return
    if is_plainly_used(project, name, True, None) or project.holds(word, DATA):
        return  # a file's key is judged there
    members = _MEMBER.findall(data, head.end(), data.find(b"\n}", at))
    trail = Trail(project)
    uses = (use for form in spellings(name) for use in trail.named(form, "any"))
    setting = Setting(name, file.span(at, at + len(word)), owner=title)
    dead = judge(setting, trail, uses, Confidence.MEDIUM)
    if dead is None or _is_given_to_a_library(file, name):
        return
    others = [member.decode() for member in members if member != word]
    if are_read_one_by_one(project, others) or (
        all(map(is_limit, others)) and any(is_plainly_used(project, o, False, None) for o in others)
    ):
        yield dead


def _is_given_to_a_library(file: SourceFile, name: str) -> bool:
    """Tell a type that only describes another package's options."""
    entries = (each for each in project_mentions(file, name) if isinstance(each, ir.Field))
    return any(is_handed_over(entry, surely=True) for entry in entries)
