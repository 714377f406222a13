"""Hides what looks like a credential in text that a report quotes."""

import re

from ctxlint.patterns import lazy_pattern

MASK = "***"
REACH = 600  # characters to look at around what is shown, so that a secret is seen whole

_STRONG_NAME = (
    r"(?:pass(?:word|wd|phrase)|secrets?|credentials?|(?:api|access|private)[_-]?key|token)"
)
_NAME = rf"(?:{_STRONG_NAME}|pass|pwd|key|auth|signature|sig|cookie)"
_VALUE = r"""(?:"[^"]*"?|'[^']*'?|[^\s"',;&…]+)"""
_USER_INFO = r"""(?<=://)(?:[^\s/:@"']*:(?!\d+/)[^\s"']{1,200}|[^\s/@"']{1,200})(?=@)"""
_ISSUED_KEY = (
    r"\b(?:[sprg]s?k[-_]|gh[pousr]_|github_pat_|glpat-|xox\w-|hf_|npm_|pypi-|AIza|A[KS]IA|eyJ)"
    r"(?=[\w.+/-]{0,80}[\dA-Z])[\w.+/=-]{12,}"
)

# What the first group matches stays.
_AFTER_A_CUE = lazy_pattern(
    r"(?i)((?:\s-H|--header)[ =]?[\"'][\w-]+:\s*|\b(?:authorization|cookie)\\?[\"']?:\s*[\"']?)"
    r"[^\"'\n]+"
    rf"|({_NAME}(?:_?id|[_-][\w-]{{1,40}})?\\?[\"']?\s*[=:]\s*\\?"
    rf"|[_-]{_NAME}\s+(?![\s=:])|\bbearer\s+|(?-i:\b[A-Z][A-Z\d_]+=)"
    r"|\b(?:password|secret|token|key) is\s+|\bpassword\s+|\bsshpass -p\s*"
    rf"|\b(?:mysql\w*|login)\b[^\n|;]{{0,80}}?\s-p\s?|(?:\s-u\s?|--user[ =])[\"']?[^\s:]+:){_VALUE}"
)
_BY_SHAPE = lazy_pattern(
    rf"-----BEGIN[\s\S]*|{_USER_INFO}|{_ISSUED_KEY}|(?<![\w+=-])(?=[A-Za-z_+=-]*\d)[\w+=-]{{32,}}"
)

# Source names keys and tokens everywhere, so there only a literal value is taken for a secret.
_LITERAL = r"(?![\w.]*[(\[])[\w.+/=~!@#%^&-]{6,}"
_ASSIGNED = rf"(?i:{_STRONG_NAME}(?:_?key\w{{0,20}}|_(?:prod|dev|test)\w{{0,20}})?)|_PAT"
_IN_SOURCE = (
    r"(?P<cue>(?:{assigned})\\?[\"']?\]?(?::\s*\w+(?=\s*=))?\s*[=:]\s*\\?[\"']{quote}"
    r"|(?:Bearer|[\"' ]Basic) (?=[A-Za-z]*[\d=_-])|--(?:password|token|api-key)[ =][\"']?"
    r"|/(?:services|webhooks)/(?=[A-Z\d]{{8}})){literal}"
    r"|{shapes}"
)
_SHAPES_IN_SOURCE = (
    rf"{_USER_INFO}|{_ISSUED_KEY}|(?<=PRIVATE KEY-----).+"
    r"|(?<![\w+])(?=[A-Za-z+]*\d)(?=[\d+]*[A-Za-z])[A-Za-z\d+]{32,}"
)
_IN_CODE, _IN_TEXT = (
    lazy_pattern(
        _IN_SOURCE.format(
            assigned=_ASSIGNED, quote=quote, literal=_LITERAL, shapes=_SHAPES_IN_SOURCE
        )
    )
    for quote in ("", "?")
)


def masked(text: str) -> str:
    """Mask a short piece of a trace. When in doubt it is masked, as nobody has to edit it."""
    text = _AFTER_A_CUE.sub(lambda match: (match[1] or match[2]) + MASK, text)
    return _BY_SHAPE.sub(MASK, text)


def starred(text: str, *, is_code: bool = False) -> str:
    """Mask a piece of a checked file, keeping its length. In code, a value must be in quotes."""
    return (_IN_CODE if is_code else _IN_TEXT).sub(_stars, text)


def _stars(match: re.Match[str]) -> str:
    return (match["cue"] or "").ljust(len(match[0]), "*")
