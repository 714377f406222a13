"""The two template languages of Python's standard library."""

from itertools import count

from ctxlint.patterns import lazy_pattern
from ctxlint.project.excerpt import Excerpt
from ctxlint.templates.parts import Part, Slot, Step, Text

# `string.Formatter` gives no positions, and stops at the first stray brace.
_FORMAT_FIELD = lazy_pattern(
    r"\{\{|\}\}|\{(?P<name>\w*+)(?P<path>(?:\.\w++|\[[^\[\]{}]++\])*+)(?:![rsa])?"
    r"(?::(?P<spec>(?:[^{}]|\{\w*+\})*+))?\}"
)
_PATH_PART = lazy_pattern(r"[^.\[\]]+")
_PRECISION = lazy_pattern(r"[<>^]?\d*\.(\d{1,9})s?")


def format_parts(source: Excerpt) -> list[Part]:
    parts: list[Part] = []
    position = count()
    done = 0
    for field in _FORMAT_FIELD.finditer(source.text):
        is_escape = field["name"] is None
        parts.append(Text(source, done, field.start() + is_escape))
        done = field.end()
        if not is_escape:
            name = field["name"] or str(next(position))
            path = tuple(_PATH_PART.findall(field["path"]))
            parts.append(Slot(source, *field.span(), name, path, _steps(field["spec"])))
    return without_empty_text([*parts, Text(source, done, len(source.text))])


def _steps(spec: str | None) -> tuple[Step, ...]:
    if not spec:
        return ()
    precision = _PRECISION.fullmatch(spec)
    return (Step("slice", (None, int(precision[1]))) if precision else Step("format", (spec,)),)


def dollar_parts(source: Excerpt) -> list[Part]:
    from string import Template

    parts: list[Part] = []
    done = 0
    for field in Template.pattern.finditer(source.text):
        name = field["named"] or field["braced"]
        parts.append(Text(source, done, field.start() + (not name)))
        done = field.end()
        if name:
            parts.append(Slot(source, *field.span(), name))
    return without_empty_text([*parts, Text(source, done, len(source.text))])


def without_empty_text(parts: list[Part]) -> list[Part]:
    return [part for part in parts if part.end > part.start]
