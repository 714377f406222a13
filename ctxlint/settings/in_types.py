"""Dead settings that only a TypeScript interface declares. The IR holds no types."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from ctxlint.code import ir
from ctxlint.code.identifiers import parts
from ctxlint.code.modules import project_mentions
from ctxlint.findings import Confidence
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project, memo
from ctxlint.project.source import CODE, DATA, Kind, SourceFile
from ctxlint.settings.handover import are_read_one_by_one, is_handed_over
from ctxlint.settings.line_filters import is_comment, is_plainly_used, lead_of
from ctxlint.settings.names import has_part, is_a_carrier, is_library_option, is_limit, spellings
from ctxlint.settings.setting import DeadSetting, Setting
from ctxlint.settings.value_trail import Trail
from ctxlint.settings.verdict import judge

_NUMERIC_MEMBER = lazy_pattern(rb"\??: number(?: \| (?:null|undefined))*[;,]?[ \t]*(?:\r?\n|/[/*])")
_HEAD = lazy_pattern(
    rb"(?:\A|\n)(?:export )?(?:declare )?(?:interface (\w+)[^\n]*|type (\w+) =) \{"
)
_MEMBER = lazy_pattern(rb"\n\s+(?:readonly )?(\w+)\??:")


class _Member(NamedTuple):
    setting: Setting
    others: list[str]


def dead_in_types(file: SourceFile, name: str) -> Iterator[DeadSetting]:
    """Yield a member of a type of settings that nothing applies, unlike the others."""
    data, word, project = file.data, name.encode(), file.project
    places = (at for at in file.offsets(word) if _NUMERIC_MEMBER.match(data, at + len(word)))
    members = [member for at in places if (member := _member_at(file, name, at))]
    if not members or is_plainly_used(project, name, True, None) or project.holds(word, DATA):
        return  # a file's key is judged there
    # Its uses are found by name, so one verdict serves every type that has it.
    trail = Trail(project)
    uses = (use for form in spellings(name) for use in trail.named(form, "any"))
    dead = judge(members[0].setting, trail, uses, Confidence.MEDIUM)
    if dead is None or _is_given_to_a_library(file, name):
        return
    if member := next((each for each in members if _stands_out(file, each)), None):
        yield replace(dead, setting=member.setting)


def is_a_second_build(file: SourceFile) -> bool:
    """Tell `index.d.mts` beside `index.d.ts`, and the types of the same code in another folder."""
    folder, _, name = file.path.rpartition("/")
    stem = name.rpartition(".")[0]
    if not name.endswith(".ts") and file.project.has(f"{folder}/{stem}.ts".lstrip("/")):
        return True
    earlier = (path for path in file.project.paths_named(name) if path < file.path)
    return any(other and other.data == file.data for other in map(file.project.get, earlier))


def _member_at(file: SourceFile, name: str, at: int) -> _Member | None:
    data, word, project = file.data, name.encode(), file.project
    head = _HEAD.search(data, max(data.rfind(b"\n}", 0, at), 0), at)
    title = (head[1] or head[2]).decode() if head else ""
    is_for_settings = has_part(title, "holders") or has_part(title, "plans")
    is_only_a_type = _is_only_a_type(project, word)
    is_for_a_call = is_only_a_type and parts(title)[-1:] in (("params",), ("args",))
    if not head or not (is_for_a_call or (is_for_settings and not is_a_carrier(title))):
        return None
    if (is_library_option(name) or len(parts(name)) < 2) and not is_only_a_type:
        return None
    if has_part(title, "looks"):
        return None
    members = _MEMBER.findall(data, head.end(), data.find(b"\n}", at))
    others = [member.decode() for member in members if member != word]
    return _Member(Setting(name, file.span(at, at + len(word)), owner=title), others)


def _stands_out(file: SourceFile, member: _Member) -> bool:
    """Whether the project itself applies the other members of the type."""
    project, (setting, others) = file.project, member
    if file.kind is Kind.TYPES:  # it may only mirror another package's options
        telling = [other for other in others if len(parts(other)) > 1 and not is_limit(other)]
        if any("..." in line for o in telling for _, line in project.lines(o.encode(), CODE)):
            return False  # the rest may be passed on whole
        # Built code often takes its options apart in a pattern, with no dot.
        return len(telling) > 1 and are_read_one_by_one(project, telling, ())
    are_limits = all(map(is_limit, others))
    is_only_a_type = _is_only_a_type(project, setting.name.encode())
    if is_only_a_type and are_limits and project.count(setting.owner.encode(), CODE) == 1:
        return True  # a type of limits that no value has
    return are_read_one_by_one(project, others) or (
        are_limits and any(is_plainly_used(project, other, False, None) for other in others)
    )


@memo
def _is_only_a_type(project: Project, word: bytes) -> bool:
    users = project.containing(word, CODE)
    return all(
        _NUMERIC_MEMBER.match(each.data, at + len(word)) or is_comment(lead_of(each.data, at))
        for each in users
        for at in each.offsets(word)
    )


def _is_given_to_a_library(file: SourceFile, name: str) -> bool:
    """Tell a type that only describes another package's options."""
    entries = (each for each in project_mentions(file, name) if isinstance(each, ir.Field))
    return any(is_handed_over(entry, surely=True) for entry in entries)
