"""A command by its programs, subcommands and files. Any other argument could be a secret."""

from functools import lru_cache
from typing import TYPE_CHECKING

from ctxlint.patterns import lazy_pattern
from ctxlint.trace.tools import listed

if TYPE_CHECKING:
    from ctxlint.shell import Command

LEFT_OUT = "…"
_PROGRAM = lazy_pattern(r"[\w.+-]+|\[\[?")
_SUBCOMMAND = lazy_pattern(r"[a-z][a-z:_-]{0,23}")
_FILE = lazy_pattern(r"[\w.~/][\w./-]*\.(\w+)")
_LENGTH_OF_TIME = lazy_pattern(r"[\d.]{1,6}[smh]?")


@lru_cache(maxsize=1024)
def outline(text: str) -> str:
    """Return `npm run build … | tail …` for `KEY=1 npm run build --prod | tail -5`."""
    from ctxlint.shell import parse_shell

    script = parse_shell(text)
    commands = [command for command in script.commands if not command.captured]
    if script.has_errors:  # what follows an open quote is data, however it parses
        return f"{' '.join(_words(commands[0])).rstrip(' …') if commands else ''} …".lstrip()
    shown = ""
    for previous, command in zip([None, *commands], commands, strict=False):
        if previous:
            shown += " | " if command in previous.piped_to else "; "
        shown += " ".join(_words(command))
    return shown or LEFT_OUT


def _words(command: "Command") -> list[str]:
    shown = [command.name if _PROGRAM.fullmatch(command.name) else LEFT_OUT]
    for word in command.words[1:]:
        if _is_telling(word, " ".join(shown)):
            shown.append(word)
        elif shown[-1] != LEFT_OUT:
            shown.append(LEFT_OUT)
    return shown


def _is_telling(word: str, after: str) -> bool:
    openings = listed("commands", "before a subcommand")
    if f"{after} {word}" in openings or (after in openings and _SUBCOMMAND.fullmatch(word)):
        return True
    if after in listed("commands", "before a time"):
        return bool(_LENGTH_OF_TIME.fullmatch(word))
    file = _FILE.fullmatch(word)
    return bool(file and file[1] in listed("commands", "shown extensions"))
