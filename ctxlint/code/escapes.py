"""Backslash escapes in string literals, as Python and JavaScript both write them."""

import re

from ctxlint.patterns import lazy_pattern

ESCAPE = lazy_pattern(
    r"\\(?:u([dD][89abAB][0-9a-fA-F]{2})\\u([dD][c-fC-F][0-9a-fA-F]{2})"
    r"|(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|u\{([0-9a-fA-F]{1,5})\}|U000([0-9a-fA-F]{5}))|(.))",
    re.DOTALL,
)
_SIMPLE = {"n": "\n", "t": "\t", "r": "\r", "\n": "", "0": "\0"} | {c: c for c in "\\'\"`$/"}


def decode_escape(match: re.Match[str]) -> str:
    if match[7]:
        return _SIMPLE.get(match[7], match[0])
    if match[1]:
        return bytes.fromhex(match[1] + match[2]).decode("utf-16-be")
    point = int(match[match.lastindex or 0], 16)
    return "\ufffd" if 0xD800 <= point <= 0xDFFF else chr(point)


def unescape(text: str) -> str:
    if "\\" not in text:
        return text
    if "\\\\" not in text:  # so each backslash starts an escape, and the commonest need no pattern
        text = text.replace("\\n", "\n").replace('\\"', '"')
    return ESCAPE.sub(decode_escape, text)
