"""Prompts: where they are, when they load, and what they order a model to do."""

from ctxlint.prose.discovery import INSTRUCTION_FILES, PROMPT_KINDS, prompts_in
from ctxlint.prose.hosts import Host, Role
from ctxlint.prose.loading import (
    Import,
    always_tokens,
    body_tokens,
    imports_of,
    is_always_loaded,
    loaded_tokens,
    tokens_of,
)
from ctxlint.prose.prompt import Prompt

__all__ = [
    "INSTRUCTION_FILES",
    "PROMPT_KINDS",
    "Host",
    "Import",
    "Prompt",
    "Role",
    "always_tokens",
    "body_tokens",
    "imports_of",
    "is_always_loaded",
    "loaded_tokens",
    "prompts_in",
    "tokens_of",
]
