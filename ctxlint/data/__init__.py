"""YAML, JSON, TOML and env examples as one tree of keys and values, with positions."""

from ctxlint.data.tree import DataError, Value
from ctxlint.project.project import memo
from ctxlint.project.source import Kind, SourceFile

__all__ = ["DataError", "Value", "documents", "front_matter", "values"]

_TEMPLATE_MARKS = (b"{{", b"{%", b"<%", b"${")


@memo
def documents(file: SourceFile) -> tuple[Value, ...]:
    """Return the top-level values of a data file. A broken file has none, and is a problem."""
    try:
        return tuple(_read(file))
    except DataError as error:
        # A file that is valid only once it has been rendered is not broken.
        if error.past_limit or not any(mark in file.data for mark in _TEMPLATE_MARKS):
            line, _ = file.position(min(error.offset, len(file.data)))
            file.project.report_problem(file.path, f"line {line}: {error}")
        return ()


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
