"""What a template prints: Jinja, Handlebars, Mustache, `str.format` or `string.Template`."""

from ctxlint.project.excerpt import Excerpt
from ctxlint.project.project import memo
from ctxlint.project.source import SourceFile
from ctxlint.templates.dialects import Dialect, expand
from ctxlint.templates.lookup import find_template
from ctxlint.templates.parts import Kept, Part, Slot, Step, Template, Text

__all__ = [
    "Dialect",
    "Kept",
    "Part",
    "Slot",
    "Step",
    "Template",
    "Text",
    "find_template",
    "template_of",
    "template_of_file",
]


def template_of(source: Excerpt, dialect: Dialect | None = None) -> Template:
    """Read a template, with what it includes. With no dialect, its tags decide."""
    return _template(source.file, source, dialect)


@memo
def template_of_file(file: SourceFile) -> Template:
    return expand(Excerpt.verbatim(file), None)


@memo
def _template(_: SourceFile, source: Excerpt, dialect: Dialect | None) -> Template:
    return expand(source, dialect)
