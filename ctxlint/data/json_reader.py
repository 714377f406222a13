"""JSON, with the comments and trailing commas that settings files often hold."""

import json

from tree_sitter import Node

from ctxlint.data.syntax import members, reject_errors
from ctxlint.data.tree import DataError, Scalar, Value
from ctxlint.patterns import lazy_pattern
from ctxlint.project.grammars import parser_for
from ctxlint.project.source import Kind, SourceFile

# Numbers that the grammar lacks. Values are decoded from the file's own bytes.
_STAND_INS = ((b"e+", b"e-"), (b"E+", b"E-"), (b"NaN", b"111"), (b"Infinity", b"11111111"))
_COMMENT = rb"//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"
_SKIPPED_OR_LAST_COMMA = lazy_pattern(
    rb'("(?:[^"\\\n]++|\\.)*+"?|%b)|,(?=(?:\s|%b)*+[\]}])' % (_COMMENT, _COMMENT)
)


def read_json(file: SourceFile) -> list[Value]:
    data = file.data
    for missing, stand_in in _STAND_INS:
        data = data.replace(missing, stand_in)
    root = parser_for(Kind.JSON).parse(data).root_node
    if root.has_error:  # the grammar recovers from a trailing comma only now and then
        data = _SKIPPED_OR_LAST_COMMA.sub(lambda match: match[1] or b" ", data)
        root = parser_for(Kind.JSON).parse(data).root_node
    reject_errors(root, "JSON")
    return [_fill(Value(file, "scalar", *node.byte_range), node) for node in members(root)]


def _fill(value: Value, node: Node) -> Value:
    file = value.file
    if node.type == "object":
        value.shape = "mapping"
        for pair in members(node):
            key, *_, item = members(pair)
            child = Value(file, "scalar", *item.byte_range)
            name_range = key.start_byte + 1, key.end_byte - 1
            _fill(value.add(child, str(_scalar(file, key)), name_range), item)
    elif node.type == "array":
        value.shape = "list"
        for item in members(node):
            _fill(value.add(Value(file, "scalar", *item.byte_range)), item)
    else:
        value.scalar = _scalar(file, node)
    return value


def _scalar(file: SourceFile, node: Node) -> Scalar:
    source = file.data[node.start_byte : node.end_byte].decode()
    if node.type == "string" and "\\" not in source:
        return source[1:-1]
    try:
        scalar: Scalar = json.loads(source, strict=False)
    except ValueError:
        raise DataError("invalid JSON", node.start_byte) from None
    return scalar
