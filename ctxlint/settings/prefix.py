"""The instruction files that a host loads together at the start of every session."""

from ctxlint.project.project import Project, memo
from ctxlint.project.source import SourceFile
from ctxlint.prose import hosts
from ctxlint.prose.discovery import prompts_in
from ctxlint.prose.hosts import Role
from ctxlint.prose.loading import imports_of, is_always_loaded, tokens_of
from ctxlint.prose.prompt import Prompt


def standing_instructions(file: SourceFile) -> list[Prompt]:
    """Return the always-loaded instructions of a file that could pass the budget."""
    if hosts.named_role(file.path):
        if "/skills/" in f"/{file.path}":
            return []  # a memory file inside a skill is one of its references
    elif tokens_of(file) <= file.project.config.prefix_budget:
        return []
    return [p for p in prompts_in(file) if is_always_loaded(p) and p.role is not Role.TOOL]


def loaded_with(prompt: Prompt) -> list[Prompt]:
    """Return the prompt and the memory files and rules that its host loads beside it."""
    place = _place(prompt.file)
    return _loaded_at(prompt.project, *place) if place else [prompt]


def _place(file: SourceFile) -> tuple[str, str] | None:
    """Return the folder that a file gives instructions for, and the name of its host."""
    named = hosts.named_role(file.path)
    if named is None or named[0] not in (Role.MEMORY, Role.RULE) or not named[1].name:
        return None
    folders = file.path.split("/")[:-1]
    hidden = [depth for depth, folder in enumerate(folders) if folder.startswith(".")]
    root = folders[: hidden[-1]] if hidden else folders
    return "".join(f"{folder}/" for folder in root), named[1].name


@memo
def _loaded_at(project: Project, root: str, host: str) -> list[Prompt]:
    near = (
        project.get(path)
        for path in project.paths(root)
        if path.startswith(f"{root}.") or (path.startswith(root) and "/" not in path[len(root) :])
    )
    prompts = [
        prompt
        for file in near
        if file and _place(file) == (root, host)
        for prompt in filter(is_always_loaded, prompts_in(file))
    ]
    imported = {found.file for prompt in prompts for found in imports_of(prompt)}
    return [prompt for prompt in prompts if prompt.file not in imported] or prompts
