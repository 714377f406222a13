"""What `ctxlint inspect` shows of an instruction file: the tokens that it loads, and when."""

from collections.abc import Iterator

from ctxlint.api import CODE, Item, Row, SourceFile, Span, census, survey
from ctxlint.api.cost import amount
from ctxlint.api.prompts import (
    PROMPT_KINDS,
    Import,
    Prompt,
    Role,
    always_tokens,
    body_tokens,
    files_named,
    imports_of,
    is_always_loaded,
    loaded_tokens,
    prompts_in,
    tokens_of,
)

_WHEN = {
    Role.RULE: "when it applies",
    Role.SUBAGENT: "on invocation, in a fresh context",
}


def _tokens(count: int) -> str:
    return f"about {amount(count)} tokens"


def _import_rows(imports: tuple[Import, ...]) -> tuple[Row, ...]:
    return tuple(
        Row(f"@{each.file.path}: {_tokens(each.tokens)}", rows=_import_rows(each.imports))
        for each in imports
    )


def _rows(prompt: Prompt) -> Iterator[Row]:
    imports = imports_of(prompt)
    text = Row(f"its own text: {_tokens(body_tokens(prompt))}")
    parts = (text, *_import_rows(imports)) if imports else ()
    if is_always_loaded(prompt):
        yield Row(f"always: {_tokens(loaded_tokens(prompt))}", rows=parts)
    else:
        if listed := always_tokens(prompt):
            yield Row(f"always: {_tokens(listed)} (name and description)")
        when = _WHEN.get(prompt.role, "on invocation")
        yield Row(f"{when}: {_tokens(loaded_tokens(prompt))}", rows=parts)
    if named := files_named(prompt):
        rows = tuple(Row(f"{file.path}: {_tokens(tokens_of(file))}") for file in named)
        yield Row(f"if read: {_tokens(sum(map(tokens_of, named)))}", rows=rows)


@survey("prompt", PROMPT_KINDS - CODE)
def instruction_files(file: SourceFile) -> Iterator[Item]:
    for prompt in prompts_in(file):
        if prompt.role not in (Role.REFERENCE, Role.TOOL):
            name = prompt.name or prompt.document.front_matter.get("name", "").strip("\"'")
            host = f" ({prompt.host.title})" if prompt.host.name else ""
            title = f"{prompt.role} {name or file.path}{host}"
            yield Item(title, prompt.span(0, 0), tuple(_rows(prompt)))


@census("prompt", PROMPT_KINDS - CODE)
def prompts(file: SourceFile) -> Iterator[Span]:
    return (prompt.span(0, 0) for prompt in prompts_in(file) if prompt.role is not Role.TOOL)
