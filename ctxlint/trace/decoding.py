"""JSON as programs really write it, decoded to a shape."""

import sys
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec import Raw

from ctxlint.patterns import lazy_pattern

# JavaScript writes half of a pair when it cuts a string inside an emoji.
_LONE_SURROGATE = lazy_pattern(rb"(\\\\|\\u[dD][89abAB]..\\u[dD][c-fC-F]..)|\\u[dD][89a-fA-F]..")
# Python writes these, as for a log probability, although JSON has no such numbers.
_NOT_A_NUMBER = lazy_pattern(rb'("(?:[^"\\]++|\\.)*+"?)|-?Infinity|NaN')

Record = TypeVar("Record")
Keys = dict[str, Raw]


decoder_of: Callable[[Any], msgspec.json.Decoder[Any]] = cache(
    lambda shape: msgspec.json.Decoder(shape, strict=False)
)


def decode(data: bytes | Raw | str, shape: type[Record] | Any) -> Record:
    """Decode JSON, or raise `ValueError`."""
    try:
        try:
            return decoder_of(shape).decode(data)  # type: ignore[no-any-return]
        except msgspec.DecodeError as error:
            text = data.encode() if isinstance(data, str) else bytes(data)
            if isinstance(error, msgspec.ValidationError) or (mended := _mended(text)) == text:
                raise
            return decoder_of(shape).decode(mended)  # type: ignore[no-any-return]
    except RecursionError:
        raise ValueError(f"it is nested more than {sys.getrecursionlimit()} deep") from None


def _mended(text: bytes) -> bytes:
    text = _LONE_SURROGATE.sub(lambda match: match[1] or rb"\ufffd", text)
    if b"NaN" in text or b"Infinity" in text:
        text = _NOT_A_NUMBER.sub(lambda match: match[1] or b"null", text)
    return text


def reason_of(error: Exception) -> str:
    return "it is not UTF-8" if isinstance(error, UnicodeError) else str(error)[:200]
