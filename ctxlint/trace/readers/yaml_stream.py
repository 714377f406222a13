"""The items of a top-level YAML list, one at a time, within limits of nesting and aliases."""

from base64 import b64decode
from collections.abc import Container, Iterator
from typing import Any

import yaml

from ctxlint.patterns import lazy_pattern
from ctxlint.trace.streams import Unreadable

MAX_DEPTH = 200
MAX_ALIASED = 100  # what aliases may stand for, in multiples of the text read so far
_FREE_ALIASED = 10_000_000

_WORDS = {"null": None, "~": None, "": None, "true": True, "false": False}
_INTEGER = lazy_pattern(r"-?\d{1,18}")
_FRACTION = lazy_pattern(r"-?\d+\.\d+(?:e[-+]\d+)?")


class _Source:
    def __init__(self, lines: Iterator[bytes]) -> None:
        self._lines = lines
        self.size = 0

    def read(self, size: int = 1 << 16, /) -> bytes:
        chunk = bytearray()
        for line in self._lines:
            chunk += line
            if len(chunk) >= size:
                break
        self.size += len(chunk)
        return bytes(chunk)


class _Values:
    """Builds plain data from the parser's events. No tag ever makes an object."""

    def __init__(self, lines: Iterator[bytes]) -> None:
        self._source = _Source(lines)
        loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
        self.next: Any = loader(self._source).get_event
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._size = 0  # of all values so far, with aliases written out

    def value(self, event: Any, depth: int = 0) -> Any:
        if depth > MAX_DEPTH:
            raise Unreadable(f"it is nested more than {MAX_DEPTH} deep")
        kind, start = type(event), self._size
        value: Any
        if kind is yaml.ScalarEvent:
            value = _scalar(event)
            self._size += len(event.value)
        elif kind is yaml.MappingStartEvent:
            value = {}
            while type(key := self.next()) is not yaml.MappingEndEvent:
                name = self.value(key, depth + 1)
                value[key.value if type(key) is yaml.ScalarEvent else str(name)] = self.value(
                    self.next(), depth + 1
                )
        elif kind is yaml.SequenceStartEvent:
            value = []
            while type(item := self.next()) is not yaml.SequenceEndEvent:
                value.append(self.value(item, depth + 1))
        else:
            return self._aliased(event.anchor)
        self._size += 1
        if event.anchor:
            self._anchors[event.anchor] = value, self._size - start
        return value

    def _aliased(self, anchor: str) -> Any:
        if anchor not in self._anchors:
            raise Unreadable("it has an alias with no finished value to stand for")
        value, size = self._anchors[anchor]
        self._size += size
        if self._size > _FREE_ALIASED + self._source.size * MAX_ALIASED:
            raise Unreadable(f"its aliases expand it more than {MAX_ALIASED} times")
        return value


def _scalar(event: Any) -> Any:
    text = event.value
    if event.tag and event.tag.endswith("binary"):
        return b64decode(text)
    if event.style or event.tag:
        return text
    if text in _WORDS:
        return _WORDS[text]
    if text[0] not in "-0123456789":
        return text
    if _INTEGER.fullmatch(text):
        return int(text)
    return float(text) if _FRACTION.fullmatch(text) else text


def items_under(lines: Iterator[bytes], keys: Container[str]) -> Iterator[tuple[int, Any]]:
    """Yield each item of the lists under `keys`, with its line."""
    try:
        values = _Values(lines)
        while (event := values.next()) is not None:
            if type(event) is yaml.MappingStartEvent:
                yield from _items_of_document(values, keys)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise Unreadable(f"line {line} is not valid YAML: {error.problem}") from None
    except (yaml.YAMLError, ValueError):
        raise Unreadable("it is not valid YAML in UTF-8") from None


def _items_of_document(values: _Values, keys: Container[str]) -> Iterator[tuple[int, Any]]:
    while type(event := values.next()) is not yaml.MappingEndEvent:
        key, start = values.value(event), values.next()
        if isinstance(key, str) and key in keys and type(start) is yaml.SequenceStartEvent:
            while type(item := values.next()) is not yaml.SequenceEndEvent:
                yield item.start_mark.line + 1, values.value(item)
        else:
            values.value(start)
