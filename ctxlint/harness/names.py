"""What the name of a variable says of its value. Flows use this to stay off fruitless routes."""

from ctxlint.code.builtins import words
from ctxlint.code.identifiers import last_word

_HISTORY = words("messages msgs history conversation transcript")
# Values that say where or what something is, and hold no prose.
_LABELS = words(
    """path dir directory cwd root folder filename url uri endpoint host model provider key branch
    version platform env role type mode language locale timezone tz client logger signal
    timeout format encoding channel slug"""
)
_PROSE = words(
    """prompt prompts system context instruction instructions section sections text content time
    timestamp datetime date now iso memory memories skills tools descriptions description summary
    status state extra parts info todos storage providers block blocks notes hint hints preamble
    definitions schemas defs options opts kwargs params args variables vars data request payload
    input specs registry plugins toolset toolsets functions tool append addendum suffix prefix"""
)


def is_history(name: str) -> bool:
    return last_word(name) in _HISTORY and "system" not in name.lower()


def is_label(name: str) -> bool:
    return last_word(name) in _LABELS


def may_be_prose(name: str) -> bool:
    return not name or last_word(name) in _PROSE


def spellings(snake: str) -> tuple[str, ...]:
    """Return a name as functions, private functions, constants and classes spell it."""
    pascal = snake.title().replace("_", "")
    return snake, f"_{snake}", snake.upper(), snake[0] + pascal[1:], pascal
