"""The settings of a file that have no effect."""

from collections.abc import Iterator

from ctxlint.project.source import CODE, DATA, Kind, SourceFile
from ctxlint.settings.in_code import dead_in_code, dead_in_declarations
from ctxlint.settings.in_data import dead_in_data, dead_in_shell
from ctxlint.settings.in_prompts import dead_in_prompt
from ctxlint.settings.setting import DeadSetting

_SEARCHES = {
    **dict.fromkeys(CODE, dead_in_code),
    **dict.fromkeys(DATA, dead_in_data),
    Kind.TYPES: dead_in_declarations,
    Kind.SHELL: dead_in_shell,
    Kind.MARKDOWN: dead_in_prompt,
}


def dead_settings(file: SourceFile) -> Iterator[DeadSetting]:
    """Yield the monitor, interval, timeout and limit settings that a file declares in vain."""
    return _SEARCHES[file.kind](file)
