"""Shell text as plain facts, whether it is a script or stands in a prompt, a value or a string."""

from ctxlint.shell.facts import (
    Assignment,
    Command,
    Loop,
    Piece,
    Pipeline,
    Redirect,
    Script,
    Word,
)
from ctxlint.shell.parser import parse_shell

__all__ = [
    "Assignment",
    "Command",
    "Loop",
    "Piece",
    "Pipeline",
    "Redirect",
    "Script",
    "Word",
    "parse_shell",
]
