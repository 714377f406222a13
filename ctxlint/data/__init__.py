"""YAML, JSON, TOML and env examples as one tree of keys and values, with positions."""

from ctxlint.data.tree import DataError, Value
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import memo
from ctxlint.project.source import Kind, SourceFile

__all__ = ["DataError", "Value", "documents", "front_matter", "values"]

_TEMPLATE_MARKS = ("{{", "{%", "<%", "${")
_QUOTED = lazy_pattern(r'"[^"\n]*"')
_BLOCK_TAG = lazy_pattern(rb"(?m)^[ \t]*+(?:\{\{|\{[%#]|<%)")


@memo
def documents(file: SourceFile) -> tuple[Value, ...]:
    """Return the top-level values of a data file. A broken file has none, and is a problem."""
    try:
        return tuple(_read(file))
    except DataError as error:
        line, _ = file.position(min(error.offset, len(file.data)))
        if error.past_limit or not _is_templated(file, line):
            file.project.report_problem(file.path, f"line {line}: {error}")
        return ()


def _is_templated(file: SourceFile, line: int) -> bool:
    """Whether a template's tag explains an error: such a file is valid once it is rendered."""
    near = range(max(line - 1, 1), min(line + 1, len(file.line_starts)) + 1)
    unquoted = _QUOTED.sub("", "\n".join(map(file.line, near)))
    return bool(_BLOCK_TAG.search(file.data)) or any(mark in unquoted for mark in _TEMPLATE_MARKS)


@memo
def values(file: SourceFile) -> list[Value]:
    """Return every value of a data file once, in the order of the text."""
    return [value for document in documents(file) for value in document.walk()]


def front_matter(file: SourceFile, start: int, end: int) -> Value | None:
    """Return the YAML between two byte offsets, if it is valid."""
    from ctxlint.data.yaml_reader import read_yaml

    try:
        return next(iter(read_yaml(file, start, end)), None)
    except DataError:
        return None


def _read(file: SourceFile) -> list[Value]:
    match file.kind:
        case Kind.YAML:
            from ctxlint.data.yaml_reader import read_yaml

            return read_yaml(file, 0, len(file.data))
        case Kind.JSON:
            from ctxlint.data.json_reader import read_json

            return read_json(file)
        case Kind.TOML:
            from ctxlint.data.toml_reader import read_toml

            return [read_toml(file)]
        case Kind.ENV:
            from ctxlint.data.env_reader import read_env

            return [read_env(file)]
    return []
