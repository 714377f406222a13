"""Each provider's usage figures, as four that do not overlap."""

from typing import Any

import msgspec
from msgspec import Struct

from ctxlint.cost.rates import Usage
from ctxlint.trace.recorder import Count

Figure = Count | None


class _Lifetimes(Struct):
    ephemeral_1h_input_tokens: Figure = None
    ttl_12h_tokens: Figure = None


class _Details(Struct):
    cached_tokens: Figure = None
    cache_write_tokens: Figure = None
    cache_write_tokens_details: _Lifetimes | None = None
    cache_read: Figure = None  # LangChain
    cache_creation: Figure = None  # 0 where the next two are given
    ephemeral_5m_input_tokens: Figure = None
    ephemeral_1h_input_tokens: Figure = None


class _BedrockWrite(Struct):
    ttl: str = ""
    inputTokens: Count = 0


class _Figures(Struct):
    # Anthropic and OpenAI Responses
    input_tokens: Figure = None
    output_tokens: Figure = None
    cache_read_input_tokens: Figure = None
    cache_creation_input_tokens: Figure = None
    cache_creation: _Lifetimes | None = None
    iterations: "list[_Figures] | None" = None
    input_tokens_details: _Details | None = None
    input_token_details: _Details | None = None
    # Chat Completions, and the services that copy it
    prompt_tokens: Figure = None
    completion_tokens: Figure = None
    prompt_tokens_details: _Details | None = None
    prompt_cache_hit_tokens: Figure = None
    # Bedrock Converse
    inputTokens: Figure = None
    outputTokens: Figure = None
    cacheReadInputTokens: Figure = None
    cacheWriteInputTokens: Figure = None
    cacheDetails: list[_BedrockWrite] | None = None
    # Gemini
    prompt_token_count: Figure = None
    candidates_token_count: Figure = None
    thoughts_token_count: Figure = None
    cached_content_token_count: Figure = None
    tool_use_prompt_token_count: Figure = None  # results of built-in tools, beside the prompt


_GEMINI_REST = {
    "promptTokenCount": "prompt_token_count",
    "candidatesTokenCount": "candidates_token_count",
    "thoughtsTokenCount": "thoughts_token_count",
    "cachedContentTokenCount": "cached_content_token_count",
    "toolUsePromptTokenCount": "tool_use_prompt_token_count",
}


class Billed(Struct, frozen=True):
    usage: Usage
    cache_known: bool
    lifetimes_known: bool = False


def inclusive(prompt: int, output: int, read: int, write: int = 0, long: int = 0) -> Usage:
    """Return usage from a prompt count that includes the cached tokens."""
    # Where it is smaller than they are, the writer has left them out.
    uncached = prompt - read - write if prompt >= read + write else prompt
    return Usage(uncached, output, read, write, min(long, write))


def billed(figures: dict[str, Any]) -> Billed | None:
    """Read a response's `usage`. Raise `ValueError` if a figure is not a count."""
    named = {_GEMINI_REST.get(name, name): value for name, value in figures.items()}
    return _billed(msgspec.convert(named, _Figures, strict=False))


def _billed(given: _Figures) -> Billed | None:
    if given.iterations:  # the top level leaves out a pass that compacts
        passes = filter(None, map(_billed, given.iterations))
        return Billed(sum((one.usage for one in passes), Usage()), True, True)
    if given.prompt_token_count is not None:
        output = (given.candidates_token_count or 0) + (given.thoughts_token_count or 0)
        read = given.cached_content_token_count or 0
        sent = given.prompt_token_count + (given.tool_use_prompt_token_count or 0)
        return Billed(inclusive(sent, output, read), True)
    details = given.prompt_tokens_details or given.input_tokens_details or given.input_token_details
    found = details or _Details()
    reads = (
        found.cached_tokens,
        found.cache_read,
        given.prompt_cache_hit_tokens,
        given.cache_read_input_tokens,
        given.cacheReadInputTokens,
    )
    read = next(filter(None, reads), 0)
    write = (
        found.cache_write_tokens
        or found.cache_creation
        or given.cache_creation_input_tokens
        or given.cacheWriteInputTokens
        or (found.ephemeral_5m_input_tokens or 0) + (found.ephemeral_1h_input_tokens or 0)
    )
    known_long = _long_writes(given, found)
    long = known_long or 0
    output = given.output_tokens or given.completion_tokens or given.outputTokens or 0
    prompts = (given.prompt_tokens, given.input_tokens, given.inputTokens)
    prompt = next((count for count in prompts if count is not None), None)
    if prompt is None:
        return None
    if details or given.prompt_tokens is not None:
        usage = inclusive(prompt, output, read, write, long)
    else:
        usage = Usage(prompt, output, read, write, min(long, write))
    cache_known = bool(write) or any(count is not None for count in reads)
    return Billed(usage, cache_known, known_long is not None)


def _long_writes(given: _Figures, details: _Details) -> int | None:
    """Return the tokens written with the long lifetime, or None if the record does not tell."""
    if lifetimes := given.cache_creation or details.cache_write_tokens_details:
        return lifetimes.ephemeral_1h_input_tokens or lifetimes.ttl_12h_tokens or 0
    if given.cacheDetails is not None:
        return sum(write.inputTokens for write in given.cacheDetails if write.ttl == "1h")
    if details.ephemeral_5m_input_tokens is not None:
        return details.ephemeral_1h_input_tokens or 0
    return details.ephemeral_1h_input_tokens
