"""What `ctxlint inspect` shows of an instruction file: the tokens that it loads, and when."""

from __future__ import annotations

from collections.abc import Iterator

from ctxlint.api import CODE, PROMPT_KINDS, Item, Row, SourceFile, Span, census, prompts, survey
from ctxlint.api.cost import amount


def _tokens(count: int) -> str:
    return f"about {amount(count)} tokens"


def _import_rows(imports: tuple[prompts.Import, ...]) -> tuple[Row, ...]:
    return tuple(
        Row(f"@{each.file.path}: {_tokens(each.tokens)}", rows=_import_rows(each.imports))
        for each in imports
    )


def _rows(prompt: prompts.Prompt) -> Iterator[Row]:
    imports = prompts.imports_of(prompt)
    text = Row(f"its own text: {_tokens(prompts.body_tokens(prompt))}")
    parts = (text, *_import_rows(imports)) if imports else ()
    if prompts.is_always_loaded(prompt):
        yield Row(f"always: {_tokens(prompts.loaded_tokens(prompt))}", rows=parts)
    else:
        if listed := prompts.always_tokens(prompt):
            yield Row(f"always: {_tokens(listed)} (name and description)")
        when = {
            prompts.Role.RULE: "when it applies",
            prompts.Role.SUBAGENT: "on invocation, in a fresh context",
        }.get(prompt.role, "on invocation")
        yield Row(f"{when}: {_tokens(prompts.loaded_tokens(prompt))}", rows=parts)
    if named := prompts.files_named(prompt):
        rows = tuple(Row(f"{file.path}: {_tokens(prompts.tokens_of(file))}") for file in named)
        yield Row(f"if read: {_tokens(sum(map(prompts.tokens_of, named)))}", rows=rows)


@survey("prompt", PROMPT_KINDS - CODE)
def instruction_files(file: SourceFile) -> Iterator[Item]:
    for prompt in prompts.prompts_in(file):
        if prompt.role not in (prompts.Role.REFERENCE, prompts.Role.TOOL):
            name = prompt.name or prompt.document.front_matter.get("name", "").strip("\"'")
            host = f" ({prompt.host.title})" if prompt.host.name else ""
            title = f"{prompt.role} {name or file.path}{host}"
            yield Item(title, prompt.span(0, 0), tuple(_rows(prompt)))


@census("prompt", PROMPT_KINDS - CODE)
def count_prompts(file: SourceFile) -> Iterator[Span]:
    return (
        prompt.span(0, 0)
        for prompt in prompts.prompts_in(file)
        if prompt.role is not prompts.Role.TOOL
    )
