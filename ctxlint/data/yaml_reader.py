"""YAML, from libyaml's events. Aliases are shared and never expanded."""

import yaml

from ctxlint.data.tree import DataError, Scalar, Value
from ctxlint.project.source import SourceFile

MAX_MERGED_KEYS = 100_000

_TYPE_TAGS = (":int", ":float", ":bool", ":null")
_CONSTANTS: dict[str, Scalar] = {
    **dict.fromkeys(("true", "yes", "on"), True),
    **dict.fromkeys(("false", "no", "off"), False),
    **dict.fromkeys(("null", "~", ""), None),
}


def read_yaml(file: SourceFile, start: int, end: int) -> list[Value]:
    reader = _Reader(file, start, file.data[start:end].decode())
    try:
        for event in yaml.parse(reader.text, yaml.CSafeLoader):
            reader.take(event)
    except yaml.MarkedYAMLError as error:
        at = reader.offset(error.problem_mark.index) if error.problem_mark else start
        raise DataError(f"invalid YAML: {error.problem}", at) from None
    except yaml.reader.ReaderError as error:
        raise DataError(f"invalid YAML: {error.reason}", start + error.position) from None
    return reader.documents


def _plain_scalar(text: str) -> Scalar:
    if len(text) <= len("false") and text.lower() in _CONSTANTS:
        return _CONSTANTS[text.lower()]
    if text[0] in "+-.0123456789":
        for number in (int, float):
            try:
                return number(text)
            except ValueError:
                continue
    return text


class _Reader:
    def __init__(self, file: SourceFile, start: int, text: str) -> None:
        self.text = text
        self.documents: list[Value] = []
        self._file = file
        self._index, self._offset = 0, start  # the last position that was converted
        self._open: list[Value] = []
        self._keys: list[Value | None] = []  # for each open value, the key that awaits its value
        self._anchors: dict[str, Value] = {}
        self._merged = 0

    def offset(self, index: int) -> int:
        """Convert libyaml's count of characters to a byte offset."""
        low, high = sorted((index, self._index))
        distance = len(self.text[low:high].encode())
        self._offset += distance if index > self._index else -distance
        self._index = index
        return self._offset

    def take(self, event: yaml.Event) -> None:
        if event.start_mark is None or event.end_mark is None:
            return
        start, end = self.offset(event.start_mark.index), self.offset(event.end_mark.index)
        if isinstance(event, yaml.CollectionEndEvent):
            self._close(end)
        elif isinstance(event, yaml.AliasEvent):
            target = self._anchors.get(event.anchor or "")
            if target is None:
                raise DataError(f"invalid YAML: no anchor is named `{event.anchor}`", start)
            if target in self._open:
                raise DataError(f"the alias `{event.anchor}` stands inside its own anchor", start)
            if target.text:  # its text stands at the anchor
                start, end = target.start, target.end
            self._place(Value(self._file, target.shape, start, end, target.scalar, target.children))
        elif isinstance(event, yaml.NodeEvent):
            value = Value(self._file, "scalar", start, end)
            if isinstance(event, yaml.ScalarEvent):
                is_typed = event.tag.endswith(_TYPE_TAGS) if event.tag else not event.style
                is_text = not is_typed or self._awaits_key()
                value.scalar = event.value if is_text else _plain_scalar(event.value)
                self._place(value)
            else:
                value.shape = "mapping" if isinstance(event, yaml.MappingStartEvent) else "list"
                self._place(value)
                self._open.append(value)
                self._keys.append(None)
            if event.anchor:
                self._anchors[event.anchor] = value

    def _awaits_key(self) -> bool:
        return bool(self._open) and self._open[-1].shape == "mapping" and self._keys[-1] is None

    def _place(self, value: Value) -> None:
        if not self._open:
            self.documents.append(value)
        elif self._awaits_key():
            # A key is attached for a moment, since it may nest as deeply as a value.
            self._keys[-1] = self._open[-1].add(value)
            self._open[-1].children.pop()
        elif key := self._keys[-1]:
            self._open[-1].add(value, key.text, (key.start, key.end))
            self._keys[-1] = None
        else:
            self._open[-1].add(value)

    def _close(self, end: int) -> None:
        value = self._open.pop()
        self._keys.pop()
        is_flow = self._file.data[end - 1 : end] in (b"]", b"}")
        value.end = end if is_flow or not value.children else value.children[-1].end
        value.end = max(value.start, value.end)
        if merge := value.get("<<"):
            sources = merge.children if merge.shape == "list" else [merge]
            self._merged += sum(len(source.children) for source in sources)
            if self._merged > MAX_MERGED_KEYS:
                message = f"aliases merge more than {MAX_MERGED_KEYS:,} keys"
                raise DataError(message, merge.start, past_limit=True)
            value.children[:0] = [
                child for source in reversed(sources) for child in source.children
            ]
