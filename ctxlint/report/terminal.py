"""Colour, and making a user's text safe to print."""

import os
import re
from typing import TextIO

from msgspec import Struct

# Control characters and direction overrides could redraw the terminal or start a new line of a log.
_UNPRINTABLE = dict.fromkeys(
    (*range(32), *range(127, 160), *range(0x2028, 0x202F), *range(0x2066, 0x206A)), "\ufffd"
) | dict.fromkeys(map(ord, "\t\n"), " ")
# Those that JSON leaves as they are, in UTF-8: the first byte, and a pattern for the rest.
_UNPRINTABLE_IN_JSON = {
    b"\x7f": b"",
    b"\xc2": rb"[\x80-\x9f]",
    b"\xe2": rb"(?:\x80[\xa8-\xae]|\x81[\xa6-\xa9])",
}
_LEVEL_COLOURS = {"error": "1;31", "warning": "1;33", "note": "1;36"}


def plain(text: str) -> str:
    """Return the text on one line, with the same number of characters."""
    return text.translate(_UNPRINTABLE)


def json_text(document: bytes, end: str = "\n") -> str:
    """Return encoded JSON as a line-ended text, with escapes for what `plain` would replace."""
    for first, rest in _UNPRINTABLE_IN_JSON.items():
        if first in document:
            document = re.sub(first + rest, _escaped, document)
    return document.decode() + end


def _escaped(found: re.Match[bytes]) -> bytes:
    return b"\\u%04x" % ord(found[0].decode())


class Style(Struct, frozen=True):
    """Plain escape codes, since importing rich would double the time of a small check."""

    coloured: bool

    @classmethod
    def of(cls, out: TextIO) -> "Style":
        terminal = out.isatty() and os.environ.get("TERM") != "dumb"
        return cls(
            not os.environ.get("NO_COLOR") and bool(terminal or os.environ.get("FORCE_COLOR"))
        )

    def level(self, severity: str, text: str) -> str:
        return self._paint(_LEVEL_COLOURS[severity], text)

    def strong(self, text: str) -> str:
        return self._paint("1", text)

    def frame(self, text: str) -> str:
        return self._paint("1;34", text)

    def faint(self, text: str) -> str:
        return self._paint("2", text)

    def _paint(self, code: str, text: str) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if self.coloured else text
