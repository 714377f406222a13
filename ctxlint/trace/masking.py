"""Traces hold secrets. Any of their text that a report shows is masked and cut short here."""

import re
from functools import lru_cache

from ctxlint.credentials import MASK, REACH, masked
from ctxlint.patterns import lazy_pattern
from ctxlint.trace.model import Difference, ToolCall
from ctxlint.trace.outline import outline
from ctxlint.trace.wire.difference import shared_start

_RUN = lazy_pattern(r"\\[nrt]|[A-Za-z\d*][A-Za-z\d*_+/=-]*")
_PART = lazy_pattern(r"[A-Za-z\d]+")
# A word in any usual case, a number with its unit, a version, or the middle of an ISO time.
_READABLE = lazy_pattern(
    r"[A-Z]?[a-z]{1,20}(?:[A-Z][a-z]{2,20})*|[A-Z]{1,20}"
    r"|\d{1,13}(?:[a-z]{1,2}|[A-Z])?|[A-Za-z]\d{1,2}|\d\dT\d\d"
)


def _only_words(text: str) -> str:
    """Keep words, numbers and times. A piece of a key is none, even with its cue cut off."""

    def shown(run: re.Match[str]) -> str:
        if MASK in run[0] and "/" in run[0]:  # base64, masked only between two slashes
            return MASK
        return run[0] if all(map(_READABLE.fullmatch, _PART.findall(run[0]))) else MASK

    return _RUN.sub(shown, masked(text))


@lru_cache(maxsize=1024)  # tools and paths recur
def excerpt(text: str, length: int = 72) -> str:
    """Return the start of a text, masked and on one line."""
    text = " ".join(masked(text[:REACH]).split())
    return text if len(text) <= length else text[: length - 1] + "…"


def quoted(text: str) -> str:
    return f"`{excerpt(text)}`"


def call_excerpt(name: str, command: str, path: str) -> str:
    """Return the outline of a call's command, or its tool and the end of its path."""
    if command:
        return excerpt(outline(command))
    path = path.partition("?")[0]  # some tools take a URL here
    path = excerpt(path[-REACH:], REACH) if path else ""
    return f"{excerpt(name, 40)} {path if len(path) <= 56 else '…' + path[-55:]}".rstrip()


def quoted_call(call: ToolCall) -> str:
    return f"`{call_excerpt(call.name, call.command, call.path)}`"


def both_sides(difference: Difference) -> tuple[str, str]:
    """Return the text around a difference, as it was and as it became."""
    before, after = difference.before, difference.after
    old, new = (_only_words(before + part + after) for part in (difference.old, difference.new))
    at = min(shared_start(old, new), len(_only_words(before)))
    start = max(at - 28, 0)

    def cut(text: str) -> str:
        shown = " ".join(text[start : at + 28].split())
        return ("…" if start else "") + shown + ("…" if len(text) > at + 28 else "")

    return cut(old), cut(new)


def described(difference: Difference) -> str:
    """Say where a difference is and what changed there."""
    place = f"{difference.section}, block {difference.block}"
    if difference.section == "tools" and difference.kind in ("added", "removed"):
        return f"{place}: {quoted(difference.tool)} comes or goes"
    old, new = both_sides(difference)
    return f"{place}, offset {difference.offset}: `{old}` became `{new}`"
