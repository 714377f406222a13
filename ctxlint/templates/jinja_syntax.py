"""Jinja's own parser, made to give character offsets where it would give line numbers."""

from collections.abc import Iterator

from jinja2 import Environment, TemplateSyntaxError, nodes
from jinja2.lexer import TokenStream
from jinja2.parser import Parser

from ctxlint.project.excerpt import Excerpt
from ctxlint.project.project import memo
from ctxlint.project.source import SourceFile
from ctxlint.templates.parts import TemplateError

# It only parses: no template is ever rendered.
_ENVIRONMENT = Environment(
    extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"], keep_trailing_newline=True
)


def parse_jinja(source: Excerpt) -> nodes.Template | None:
    """Return the tree, in which each `lineno` is an index into the text."""
    return _parse(source.file, source.text)


@memo
def _parse(file: SourceFile, text: str) -> nodes.Template | None:
    parser = Parser(_ENVIRONMENT, "")
    reached = [0]
    try:
        tokens = _ENVIRONMENT.lexer.wrap(_tokens(text.replace("\r", " "), reached))
        parser.stream = TokenStream(tokens, None, None)
        return parser.parse()
    except TemplateSyntaxError as error:
        # Otherwise the braces may be text, under other delimiters or in another language.
        if "{%" in text and file.path.endswith((".j2", ".jinja", ".jinja2")):
            line = text.count("\n", 0, reached[0]) + 1
            file.project.report_problem(file.path, f"line {line}: invalid Jinja: {error.message}")
        return None
    except (RecursionError, ValueError):
        raise TemplateError("the template holds an expression that is too large") from None


def _tokens(text: str, reached: list[int]) -> Iterator[tuple[int, str, str]]:
    end = 0
    for _, kind, value in _ENVIRONMENT.lexer.tokeniter(text, None):
        reached[0] = max(text.find(value, end), end)  # white space beside a `-` is dropped
        end = reached[0] + len(value)
        yield reached[0], kind, value
