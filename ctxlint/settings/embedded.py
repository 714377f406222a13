"""Dead keys in the text of a settings file that code writes for its user."""

from collections.abc import Iterator

from ctxlint.code.identifiers import parts
from ctxlint.code.modules import module_of, search_word
from ctxlint.findings import Confidence
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project
from ctxlint.project.source import CODE, SourceFile
from ctxlint.settings.handover import is_read_by_name
from ctxlint.settings.line_filters import lead_of
from ctxlint.settings.names import is_library_option, known, spellings
from ctxlint.settings.setting import DeadSetting, Setting

_FORMATS = (b"yaml", b"yml", b"toml")
# A line of such a text may be a string of its own.
_GIVEN_A_NUMBER = lazy_pattern(rb"(?:: | = )(\d+(?:\.\d+)?) *(?:#[^\n]*|(?:\\n)?[\"'`],?)?\r?\n")
_KEY = lazy_pattern(rb"(?m)^[ \t]*[\"'`]?( *)\[?([a-z_]\w*)(?::| = |\]$)")
_ENDS_A_STRING = lazy_pattern(rb"[\"']")
_NEAR = 400


def dead_in_text(file: SourceFile, name: str) -> Iterator[DeadSetting]:
    if file.words.isdisjoint(_FORMATS) or len(parts(name)) < 2:
        return
    for at in file.offsets(name.encode()):
        given = _given_at(file, at, name)
        if given is None or not _may_be_text(file, at):
            continue
        section = _section_of(file.data, at)
        is_unread = _is_only_written(file.project, name) and not is_library_option(name)
        if not is_unread and not (section and _is_only_written(file.project, section)):
            continue
        text = module_of(file).innermost(at).facts_at(at).sentence_at(at)
        if text and text.parent and _has_a_reader(file, at):  # a docstring has no parent
            setting = Setting(name, file.span(at, at + len(name)), given)
            yield DeadSetting(setting, "unread", Confidence.MEDIUM)


def _given_at(file: SourceFile, at: int, name: str) -> float | None:
    value = _GIVEN_A_NUMBER.match(file.data, at + len(name))
    return float(value[1]) if value and not lead_of(file.data, at).strip(b" \t\"'`") else None


def _may_be_text(file: SourceFile, at: int) -> bool:
    quotes = (file.data.count(quote, 0, at) for quote in (b'"""', b"'''", b"`"))
    return bool(lead_of(file.data, at).strip()) or any(count % 2 for count in quotes)


def _section_of(data: bytes, at: int) -> str:
    """Return the key above that opens a section, as `agent:` and `[agent]` do."""
    for key in reversed(list(_KEY.finditer(data, max(at - _NEAR, 0), at))):
        if not data[key.end() : data.find(b"\n", key.end())].strip(b" \r\"'`,"):
            return key[2].decode() if key[0].endswith(b"]") or data[at - 1] == ord(" ") else ""
    return ""


def _is_only_written(project: Project, key: str) -> bool:
    """Whether code neither quotes a key nor reads it as a field, in a spelling it may get."""
    if len(parts(key)) == 1:
        is_quoted = project.holds(search_word(key), CODE, (b'"', b"'"), _ENDS_A_STRING)
        return not is_quoted and not is_read_by_name(project, key)
    is_respelt = any(project.holds(word.encode(), CODE) for word in sorted(known("respellers")))
    forms = spellings(key) if is_respelt else [key]
    return all(
        _given_at(file, at, form) is not None
        for form in forms
        for file in project.containing(search_word(form), CODE)
        for at in file.offsets(form.encode())
    )


def _has_a_reader(file: SourceFile, at: int) -> bool:
    """Whether the project reads the keys nearby, so that the text is not another program's."""
    keys = {key[2].decode() for key in _KEY.finditer(file.data, max(at - _NEAR, 0), at + _NEAR)}
    return sum(is_read_by_name(file.project, key) for key in sorted(keys)) >= max(len(keys) / 3, 2)
