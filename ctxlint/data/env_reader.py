"""Env examples. A variable that is commented out is still offered to the user, so it counts."""

from ctxlint.data.tree import Value
from ctxlint.patterns import lazy_pattern
from ctxlint.project.source import SourceFile

_ENTRY = lazy_pattern(
    rb"""(?mx) ^[ \t]*+ (?:\#++[ \t]*+ (?=export|[A-Z][A-Z0-9_]*+=))? (?:export[ \t]++)?
    (?P<name>[A-Za-z_]\w*+) [ \t]*+ = [ \t]*+
    (?: "(?P<double>(?:[^"\\]|\\.)*+)" | '(?P<single>[^']*+)'
      | (?P<bare>(?!\#)(?:\S|[ \t]++(?=[^\s\#]))*+|) )"""
)


def read_env(file: SourceFile) -> Value:
    document = Value(file, "mapping", 0, len(file.data))
    for entry in _ENTRY.finditer(file.data):
        form = entry.lastgroup or "bare"
        value = Value(file, "scalar", *entry.span(form), entry[form].decode())
        document.add(value, entry["name"].decode(), entry.span("name"))
    return document
