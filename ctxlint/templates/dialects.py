"""Chooses the reader for a template."""

from typing import Literal

from ctxlint.patterns import lazy_pattern
from ctxlint.project.excerpt import Excerpt
from ctxlint.templates.fields import dollar_parts, format_parts
from ctxlint.templates.handlebars import handlebars_parts
from ctxlint.templates.parts import Part, Template, TemplateError

Dialect = Literal["jinja", "handlebars", "format", "dollar"]

_JINJA_SUFFIXES = (".j2", ".jinja", ".jinja2", ".njk")
_HANDLEBARS_SUFFIXES = (".hbs", ".handlebars", ".mustache")
_HANDLEBARS_TAG = lazy_pattern(r"\{\{~?(?:[#^/>!&]|\{[\w ])")
# Anything beyond `{{ a.b }}`, which is read without the time that importing Jinja takes.
_JINJA_SYNTAX = lazy_pattern(r"\{[%#]|\{\{(?!\s*+[A-Za-z_][\w.]*+\s*+\}\})")
_DOLLAR_FIELD = lazy_pattern(r"\$\{?[A-Za-z_]")
_FORMAT_FIELD = lazy_pattern(r"(?<![{$])\{(?:[A-Za-z_][\w.]*+)(?:\}|![rsa]|:[^ ])")


def expand(source: Excerpt, dialect: Dialect | None) -> Template:
    try:
        return Template(tuple(_parts(source, dialect or _guess(source))))
    except TemplateError as error:
        source.file.project.report_problem(source.file.path, str(error))
        return Template(())


def _guess(source: Excerpt) -> Dialect:
    path, text = source.file.path, source.text
    if path.endswith(_JINJA_SUFFIXES) or "{%" in text:
        return "jinja"
    if path.endswith(_HANDLEBARS_SUFFIXES) or _HANDLEBARS_TAG.search(text):
        return "handlebars"
    if _FORMAT_FIELD.search(text):
        return "format"
    return "dollar" if "{{" not in text and _DOLLAR_FIELD.search(text) else "jinja"


def _parts(source: Excerpt, dialect: Dialect) -> list[Part]:
    if dialect == "format":
        return format_parts(source)
    if dialect == "dollar":
        return dollar_parts(source)
    if dialect == "jinja" and _JINJA_SYNTAX.search(source.text):
        from ctxlint.templates.jinja import jinja_parts

        if (parts := jinja_parts(source)) is not None:
            return parts
    return handlebars_parts(source)
