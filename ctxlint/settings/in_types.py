"""Dead settings that only a TypeScript interface declares. The IR holds no types."""

from collections.abc import Iterator

from ctxlint.code import ir
from ctxlint.code.identifiers import parts
from ctxlint.code.modules import project_mentions
from ctxlint.findings import Confidence
from ctxlint.patterns import lazy_pattern
from ctxlint.project.source import CODE, DATA, Kind, SourceFile
from ctxlint.settings.handover import are_read_one_by_one, is_handed_over
from ctxlint.settings.line_filters import is_comment, is_plainly_used, lead_of
from ctxlint.settings.names import has_part, is_a_carrier, is_library_option, is_limit, spellings
from ctxlint.settings.setting import DeadSetting, Setting
from ctxlint.settings.value_trail import Trail
from ctxlint.settings.verdict import judge

_NUMERIC_MEMBER = lazy_pattern(rb"\??: number(?: \| (?:null|undefined))*[;,]?[ \t]*(?:\r?\n|/[/*])")
_HEAD = lazy_pattern(rb"\n(?:export )?(?:declare )?(?:interface (\w+)[^\n]*|type (\w+) =) \{")
_MEMBER = lazy_pattern(rb"\n\s+(?:readonly )?(\w+)\??:")


def dead_in_types(file: SourceFile, name: str) -> Iterator[DeadSetting]:
    """Yield a member of a type of settings that nothing applies, unlike the others."""
    data, word = file.data, name.encode()
    for at in file.offsets(word):
        if _NUMERIC_MEMBER.match(data, at + len(word)) and (dead := _dead_member(file, name, at)):
            yield dead
            return


def is_a_second_build(file: SourceFile) -> bool:
    """Tell `index.d.mts` beside `index.d.ts`, and the types of the same code in another folder."""
    folder, _, name = file.path.rpartition("/")
    stem = name.rpartition(".")[0]
    if not name.endswith(".ts") and file.project.has(f"{folder}/{stem}.ts".lstrip("/")):
        return True
    earlier = (path for path in file.project.paths_named(name) if path < file.path)
    return any(other and other.data == file.data for other in map(file.project.get, earlier))


def _dead_member(file: SourceFile, name: str, at: int) -> DeadSetting | None:
    data, word, project = file.data, name.encode(), file.project
    head = _HEAD.search(data, max(data.rfind(b"\n}", 0, at), 0), at)
    title = (head[1] or head[2]).decode() if head else ""
    is_for_settings = has_part(title, "holders") or has_part(title, "plans")
    is_only_a_type = _is_only_a_type(file, word)
    is_for_a_call = is_only_a_type and parts(title)[-1:] in (("params",), ("args",))
    if not head or not (is_for_a_call or (is_for_settings and not is_a_carrier(title))):
        return None
    if (is_library_option(name) or len(parts(name)) < 2) and not is_only_a_type:
        return None
    if has_part(title, "looks"):
        return None
    if is_plainly_used(project, name, True, None) or project.holds(word, DATA):
        return None  # a file's key is judged there
    members = _MEMBER.findall(data, head.end(), data.find(b"\n}", at))
    trail = Trail(project)
    uses = (use for form in spellings(name) for use in trail.named(form, "any"))
    setting = Setting(name, file.span(at, at + len(word)), owner=title)
    dead = judge(setting, trail, uses, Confidence.MEDIUM)
    if dead is None or _is_given_to_a_library(file, name):
        return None
    others = [member.decode() for member in members if member != word]
    if file.kind is Kind.TYPES:  # it may only mirror another package's options
        telling = [other for other in others if len(parts(other)) > 1 and not is_limit(other)]
        # Built code often takes its options apart in a pattern, with no dot.
        return dead if len(telling) > 1 and are_read_one_by_one(project, telling, ()) else None
    if is_only_a_type and all(map(is_limit, others)) and project.count(title.encode(), CODE) == 1:
        return dead  # a type of limits that no value has
    if are_read_one_by_one(project, others) or (
        all(map(is_limit, others)) and any(is_plainly_used(project, o, False, None) for o in others)
    ):
        return dead
    return None


def _is_only_a_type(file: SourceFile, word: bytes) -> bool:
    users = file.project.containing(word, CODE)
    return all(
        _NUMERIC_MEMBER.match(each.data, at + len(word)) or is_comment(lead_of(each.data, at))
        for each in users
        for at in each.offsets(word)
    )


def _is_given_to_a_library(file: SourceFile, name: str) -> bool:
    """Tell a type that only describes another package's options."""
    entries = (each for each in project_mentions(file, name) if isinstance(each, ir.Field))
    return any(is_handed_over(entry, surely=True) for entry in entries)
