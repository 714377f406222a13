"""The functions that a template of a system prompt calls each time it is filled in."""

from collections.abc import Iterator

from ctxlint.code import ir
from ctxlint.code.ir import Node, name_of
from ctxlint.code.ir_questions import holders_of
from ctxlint.code.meanings import functions_meant
from ctxlint.code.modules import mentions
from ctxlint.code.scopes import Scope
from ctxlint.findings import Confidence
from ctxlint.harness.sinks import Cadence, Sink
from ctxlint.patterns import lazy_pattern
from ctxlint.project.source import SourceFile

_TABLES = ("functions", "helpers", "partial_variables", "partialVariables")
_FILLED = lazy_pattern(rb"(?:: |=)\{|\.\w+ = ")


def template_functions(file: SourceFile) -> Iterator[Sink]:
    if b"template" not in file.words:
        return
    for table in _TABLES:
        for name, value in _entries(file, table):
            made = _variable_of(value)
            if made and _is_a_system_prompt(made.name) and f"{{{name}}}" in made.source_text:
                results = (result for each in _functions(value) for result in each.results)
                yield from (Sink("system", r, Cadence.TURN, Confidence.MEDIUM) for r in results)


def _is_a_system_prompt(name: str) -> bool:
    """A system reminder is sent behind the history."""
    return "system" in name.lower() and "reminder" not in name.lower()


def _entries(file: SourceFile, table: str) -> Iterator[tuple[str, Node]]:
    for node in mentions(file, table, _FILLED):
        if isinstance(node, ir.Field) and isinstance(node.value, ir.Record):
            yield from ((name_of(entry), entry.value) for entry in node.value.fields)
        elif isinstance(node, ir.Attr):  # `config.functions.today = ...`
            writes = node.scope.bindings(name_of(node.base))
            yield from ((name_of(w), w.value) for w in writes if w.start == node.start)


def _variable_of(value: Node) -> ir.Binding | None:
    """Return the top-level variable whose value holds a node, also within a callback."""
    while value.scope.definition:
        value = value.scope.definition
    return next((each for each in holders_of(value) if isinstance(each, ir.Binding)), None)


def _functions(value: Node) -> list[Scope]:
    """A bundler wraps each function in a call that names it."""
    return functions_meant(value.args[0] if isinstance(value, ir.Call) and value.args else value)
