"""Traces hold secrets. Any of their text that a report shows is masked and cut short here."""

from ctxlint.patterns import lazy_pattern
from ctxlint.trace.model import Difference, ToolCall
from ctxlint.trace.wire.difference import shared_start

MASK = "***"
_LOOKED_AT = 600  # characters; well past what is shown, so that a secret is seen whole
_VALUE = r"""(?:"[^"]*"?|'[^']*'?|[^\s"',;&]+)"""
_SECRET_NAME = (
    r"(?:pass(?:word|wd|phrase)?|pwd|secrets?|token|key|credentials?|auth|signature|sig|cookie)"
)
# What the first group matches stays.
_AFTER_A_CUE = lazy_pattern(
    r"(?i)((?:\s-H|--header)[ =]?[\"'][\w-]+:\s*|\b(?:authorization|cookie)\\?[\"']?:\s*[\"']?)"
    r"[^\"'\n]+"
    rf"|({_SECRET_NAME}(?:_?id)?\\?[\"']?\s?[=:]\s?\\?|-{_SECRET_NAME}\s+|\bbearer\s+"
    rf"|\b(?:password|secret|token|key) is\s+|\bpassword\s+|\bsshpass -p\s*"
    rf"|\b(?:mysql\w*|login)\b[^\n|;]{{0,80}}?\s-p\s?|(?:\s-u\s?|--user[ =])[\"']?[^\s:]+:){_VALUE}"
    r"|(://[^\s/:@]*:)[^\s/]+(?=@)"
)
# A quick test for text in which the slower pattern could match.
_ANY_CUE = lazy_pattern(r"[=:]|-[hup]|pass|pwd|secret|token|key|credential|auth|sig|cookie|bearer")
_BY_SHAPE = lazy_pattern(
    r"-----BEGIN[\s\S]*"
    r"|\b(?:[sprg]s?k[-_]|gh[pousr]_|github_pat_|glpat-|xox\w-|hf_|npm_|pypi-|AIza|A[KS]IA|eyJ)"
    r"[\w.+/=-]{12,}"
    r"|(?<![\w+=-])(?=[A-Za-z_+=-]*\d)[\w+=-]{32,}"
)


def masked(text: str) -> str:
    if _ANY_CUE.search(text.lower()):
        text = _AFTER_A_CUE.sub(lambda match: (match[1] or match[2] or match[3]) + MASK, text)
    return _BY_SHAPE.sub(MASK, text)


def excerpt(text: str, length: int = 72) -> str:
    """Return the start of a text, masked and on one line."""
    text = " ".join(masked(text[:_LOOKED_AT]).split())
    return text if len(text) <= length else text[: length - 1] + "…"


def quoted(text: str) -> str:
    return f"`{excerpt(text)}`"


def call_excerpt(name: str, command: str, path: str) -> str:
    """Return a call's command, or its tool and the end of its path."""
    if command:
        return excerpt(command)
    path = excerpt(path[-_LOOKED_AT:], _LOOKED_AT) if path else ""
    return f"{excerpt(name, 40)} {path if len(path) <= 56 else '…' + path[-55:]}".rstrip()


def quoted_call(call: ToolCall) -> str:
    return f"`{call_excerpt(call.name, call.command, call.path)}`"


def both_sides(difference: Difference) -> tuple[str, str]:
    """Return the text around a difference, as it was and as it became."""
    before, after = difference.before, difference.after
    old, new = (masked(before + part + after) for part in (difference.old, difference.new))
    at = min(shared_start(old, new), len(masked(before)))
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
