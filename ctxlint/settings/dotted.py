"""Dead settings in a flat table of defaults, under a key such as `agent.max_steps`."""

from collections.abc import Iterator

from ctxlint.code import text_outline
from ctxlint.code.modules import family
from ctxlint.findings import Confidence
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import memo
from ctxlint.project.source import SourceFile
from ctxlint.scanning import occurrences
from ctxlint.settings.line_filters import is_settings_module, lead_of
from ctxlint.settings.mere_reads import validates
from ctxlint.settings.names import has_part, is_about_quality, is_limit
from ctxlint.settings.setting import DeadSetting, Setting

_NUMBER_FOLLOWS = lazy_pattern(rb"[\"']?: \d")
_DOTTED = lazy_pattern(rb"[\"']((?:\w+\.)+)\Z")
_KEY = lazy_pattern(rb"\n\s*[\"']((?:\w+\.)+\w+)[\"']: ")
_TABLE = lazy_pattern(rb"(?s).*\n(?:export )?(?:const )?(\w+)[^\n=]* = \{\n")
_MOST_KEYS = 20


def dead_dotted_keys(file: SourceFile, name: str) -> Iterator[DeadSetting]:
    if not is_settings_module(file) or is_about_quality(name):
        return
    data, word = file.data, name.encode()
    firsts: dict[bytes, int] = {}  # a profile may set the key again
    for at in file.offsets(word):
        if _NUMBER_FOLLOWS.match(data, at + len(word)) and (
            dotted := _DOTTED.search(lead_of(data, at))
        ):
            firsts.setdefault(dotted[1], at)
    for section, at in firsts.items():
        if _is_in_a_table(file, at) and _is_never_looked_up(file, section, word):
            setting = Setting(
                (section + word).decode(), file.span(at - len(section), at + len(word))
            )
            yield DeadSetting(setting, "unread", Confidence.MEDIUM)


def _is_in_a_table(file: SourceFile, at: int) -> bool:
    """Whether the project takes the keys of a table of settings one by one."""
    table = _TABLE.match(file.data, 0, at)
    return bool(table and has_part(table[1].decode(), "holders")) and _are_keys_looked_up(file)


@memo
def _are_keys_looked_up(file: SourceFile) -> bool:
    keys = [key for key in _KEY.findall(file.data) if not is_limit(key.decode())][:_MOST_KEYS]
    return sum(_is_looked_up(file, key) for key in keys) > len(keys) / 2


def _is_never_looked_up(file: SourceFile, section: bytes, word: bytes) -> bool:
    """Whether a dotted key is only listed and checked, and never put together or taken apart."""
    ends = (b"{", b"${", b'"', b"'")
    built = [quote + section + end for quote in (b'"', b"'", b"`") for end in ends]
    users = file.project.containing(section.partition(b".")[0], family(file))
    if any(text_outline.holds_any(user.data, *built) for user in users):
        return False
    is_taken_apart = file.project.holds(word, family(file), (b'["', b"['", b'get("', b"get('"))
    return not is_taken_apart and not _is_looked_up(file, section + word)


def _is_looked_up(file: SourceFile, key: bytes) -> bool:
    return any(
        not user.data.startswith((b'":', b"':"), at + len(key))
        and not (user is file and _is_in_a_check(user, at))
        for user in file.project.containing(key.rpartition(b".")[2])
        for at in occurrences(user.data, key)
        if not user.path.endswith(".md")
    )


def _is_in_a_check(file: SourceFile, at: int) -> bool:
    function = next(text_outline.stretches_around(file, [at]))
    name = function.name.decode() if function else ""
    return validates(name) and has_part(name, "holders")
