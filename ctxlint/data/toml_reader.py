"""TOML: tree-sitter gives the structure and positions, and tomllib decodes each scalar."""

import tomllib

from tree_sitter import Node

from ctxlint.data.syntax import members, reject_errors
from ctxlint.data.tree import DataError, Scalar, Value
from ctxlint.project.grammars import parser_for
from ctxlint.project.source import Kind, SourceFile


def read_toml(file: SourceFile) -> Value:
    root = parser_for(Kind.TOML).parse(file.data + b"\n").root_node
    reject_errors(root, "TOML")
    document = Value(file, "mapping", 0, len(file.data))
    _Reader(file).fill(document, root)
    return document


def _key_parts(key: Node) -> list[Node]:
    parts = []
    while key.type == "dotted_key":
        key, last = key.named_children
        parts.append(last)
    return [key, *reversed(parts)]


class _Reader:
    def __init__(self, file: SourceFile) -> None:
        self._file = file
        self._tables: dict[tuple[Value, str], Value] = {}

    def fill(self, value: Value, node: Node) -> None:
        if node.type == "array":
            value.shape = "list"
            for item in members(node):
                self.fill(value.add(self._blank(item)), item)
        elif node.type in ("document", "inline_table", "table", "table_array_element"):
            value.shape = "mapping"
            for member in members(node):
                if member.type in ("pair", "table", "table_array_element"):
                    self._member(value, member)
        else:
            value.scalar = self._scalar(node)

    def _member(self, table: Value, node: Node) -> None:
        key, *rest = members(node)
        *outer, last = _key_parts(key)
        for part in outer:
            table = self._table(table, part, node)
            if table.shape == "list" and table.children:
                table = table.children[-1]
        if node.type == "pair":
            self.fill(table.add(self._blank(rest[0]), self._name(last), last.byte_range), rest[0])
        elif node.type == "table":
            self.fill(self._table(table, last, node), node)
        else:
            items = self._table(table, last, node)
            items.shape = "list"
            self.fill(items.add(self._blank(node)), node)

    def _table(self, parent: Value, key: Node, node: Node) -> Value:
        name = self._name(key)
        if (parent, name) not in self._tables:
            self._tables[parent, name] = parent.add(self._blank(node), name, key.byte_range)
            self._tables[parent, name].shape = "mapping"
        return self._tables[parent, name]

    def _blank(self, node: Node) -> Value:
        return Value(
            self._file, "scalar", node.start_byte, min(node.end_byte, len(self._file.data))
        )

    def _source(self, node: Node) -> str:
        return self._file.data[node.start_byte : node.end_byte].decode()

    def _name(self, key: Node) -> str:
        return self._source(key) if key.type == "bare_key" else str(self._scalar(key))

    def _scalar(self, node: Node) -> Scalar:
        try:
            scalar = tomllib.loads(f"v = {self._source(node)}")["v"]
        except ValueError:
            raise DataError("invalid TOML", node.start_byte) from None
        return scalar if isinstance(scalar, str | int | float) else self._source(node)
