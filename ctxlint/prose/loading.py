"""What a host puts into context for a prompt, and when."""

from collections.abc import Iterator

from msgspec import Struct

from ctxlint.cost.estimates import tokens_in
from ctxlint.patterns import lazy_pattern
from ctxlint.project.excerpt import Excerpt
from ctxlint.project.project import memo
from ctxlint.project.source import Kind, SourceFile
from ctxlint.prose.hosts import Role
from ctxlint.prose.prompt import Prompt
from ctxlint.prose.references import Reference, find_references

_AT_PATH = lazy_pattern(r"@(?<![\w`]@)[\w.~$/{]")
_LISTING_CHARACTERS = 1536  # of a skill's description, in the list that every request carries
_PATH_KEYS = ("paths", "globs", "applyTo")


class Import(Struct, frozen=True):
    """A file that `@path` brings in, with the files that it brings in turn."""

    reference: Reference
    file: SourceFile
    imports: "tuple[Import, ...]"

    @property
    def tokens(self) -> int:
        return tokens_of(self.file) + sum(nested.tokens for nested in self.imports)


def tokens_of(file: SourceFile) -> int:
    return tokens_in(len(file.data))


def import_candidates(prompt: Prompt) -> list[Reference]:
    """Return each `@path` that resolves, without parsing: some may stand in a fence."""
    text = prompt.text
    found: list[Reference] = []
    end = prompt.document.body_start
    while match := _AT_PATH.search(text, end):
        start = text.rfind("\n", 0, match.start()) + 1
        end = text.find("\n", start) + 1 or len(text)
        references = find_references(prompt.file, text[start:end], start)
        found += [reference for reference in references if reference.is_import and reference.target]
    return found


@memo
def imports_of(prompt: Prompt) -> tuple[Import, ...]:
    """Return the prompt's imports. A file counts once, and only memory files nest."""
    depth = prompt.host.import_depth if prompt.role in (Role.MEMORY, Role.RULE) else 1
    return tuple(_imports(prompt, depth, {prompt.file}))


def _imports(prompt: Prompt, depth: int, seen: set[SourceFile]) -> Iterator[Import]:
    for reference in import_candidates(prompt):
        target = reference.target
        blocks = prompt.document.section_at(reference.start).blocks
        is_code = any(b.kind == "fence" and b.start <= reference.start < b.end for b in blocks)
        if target and target not in seen and not is_code:
            seen.add(target)
            inner = Prompt(Excerpt.verbatim(target), Role.REFERENCE, prompt.host)
            yield Import(
                reference, target, tuple(_imports(inner, depth - 1, seen) if depth > 1 else ())
            )


def is_always_loaded(prompt: Prompt) -> bool:
    """Whether the whole text is in every request of a session."""
    matter = prompt.document.front_matter
    if prompt.role is Role.RULE:
        if "alwaysApply" in matter or prompt.file.path.endswith(".mdc"):
            return matter.get("alwaysApply", "").lower() == "true"
        return all(matter.get(key, "").strip("\"'") in ("", "**") for key in _PATH_KEYS)
    return prompt.role in (Role.MEMORY, Role.SYSTEM, Role.TOOL)


def body_tokens(prompt: Prompt) -> int:
    return tokens_in(
        len(prompt.excerpt.text[prompt.document.body_start :].encode(errors="replace"))
    )


def loaded_tokens(prompt: Prompt) -> int:
    """Return the tokens of the body and its imports."""
    return body_tokens(prompt) + sum(found.tokens for found in imports_of(prompt))


def always_tokens(prompt: Prompt) -> int:
    """Return the tokens that the prompt adds to every request: all of it, or its description."""
    if is_always_loaded(prompt):
        return loaded_tokens(prompt)
    matter = prompt.document.front_matter
    if prompt.role is Role.REFERENCE or matter.get("disable-model-invocation") == "true":
        return 0
    listing = matter.get("name", "") + matter.get("description", "")
    return tokens_in(min(len(listing), _LISTING_CHARACTERS))


def files_named(prompt: Prompt) -> list[SourceFile]:
    """Return the documents that the prompt names or links and does not import."""
    loaded = {prompt.file, *(found.file for found in imports_of(prompt))}
    targets = (reference.target for reference in find_references(prompt.file, prompt.text))
    return [
        file
        for file in dict.fromkeys(targets)
        if file and file not in loaded and file.kind in (Kind.MARKDOWN, Kind.TEMPLATE)
    ]
