"""A conversation is sent to Claude, and nothing asks for it to be cached.

Claude caches only a request that carries a cache marker, whether it is reached through its SDK,
plain HTTP, Bedrock, a gateway or a framework.

## Why it costs
Each request of a loop sends the whole history again. With no marker all of it is billed at the
full input price every time; with one, all but the newest part costs a tenth of that or less.

## Example
```python
import anthropic

def solve(client: anthropic.Anthropic, task, tools):
    messages = [{"role": "user", "content": task}]
    for _ in range(40):
        reply = client.messages.create(
            model="claude-sonnet-4-6", max_tokens=2000, tools=tools, messages=messages
        )
        messages += run_tools(reply)
```

## Use instead
```python
import anthropic

def solve(client: anthropic.Anthropic, task, tools):
    messages = [{"role": "user", "content": task}]
    for _ in range(40):
        reply = client.messages.create(
            cache_control={"type": "ephemeral"},
            model="claude-sonnet-4-6", max_tokens=2000, tools=tools, messages=messages
        )
        messages += run_tools(reply)
```

## Not reported
A provider or framework that caches by itself. A one-shot call. A call to which other code in the
project may add markers; a loop that keeps its history to itself is judged alone. A request for a
summary. A wrapper in a project that shows no conversation has low confidence, and so has a client
named for another maker's model.

## Fix
Unsafe: adds a marker for the whole request, for the Anthropic SDK, plain HTTP and the Vercel AI
SDK. It needs a recent SDK. It is not offered while a value that keeps changing may reach the
prefix, since a marker then raises the bill, or for Bedrock, which refuses it on older models.
"""

from collections.abc import Iterator

from ctxlint.api import CODE, Evidence, Finding, Fix, Label, SourceFile, check, fixer, page
from ctxlint.api.code import head_span
from ctxlint.api.cost import estimates, rates_for
from ctxlint.api.requests import (
    Uncached,
    add_option,
    has_volatile_prefix,
    system_texts,
    uncached_calls,
)

PAGE = page("missing-cache-breakpoint", __doc__)


@check("missing-cache-breakpoint", CODE)
def in_code(file: SourceFile) -> Iterator[Finding]:
    for found in uncached_calls(file):
        config = file.project.config
        yield Finding(
            message="a conversation is sent to Claude with no cache marker",
            primary=_place(found),
            related=tuple(_related(found)),
            why="Claude caches nothing unless it is asked, so each request pays in full for the"
            " whole history",
            help=found.caching.help,
            confidence=found.confidence,
            estimate=estimates.uncached_loop(rates_for(config, found.model or config.model)),
            evidence=Evidence(texts=system_texts(found.call)),
        )


def _place(found: Uncached) -> Label:
    if found.bare_system:
        return head_span(found.bare_system).label("this branch sets no marker, unlike the other")
    return head_span(found.call.call).label("no marker reaches this request")


def _related(found: Uncached) -> Iterator[Label]:
    if found.bare_system:
        yield head_span(found.call.call).label("sent here")
    elif found.call.history.accumulates and found.call.history.additions:
        yield head_span(found.call.history.additions[-1].node).label("the history grows here")
    for other in found.others:
        yield head_span(other.call).label("the same request is also sent here")


@fixer("missing-cache-breakpoint")
def add_marker(finding: Finding, file: SourceFile) -> Fix | None:
    for found in uncached_calls(file):
        if _place(found).span != finding.primary.span or not found.caching.fix:
            continue
        calls = (found.call, *found.others)
        if b"bedrock" in file.data.lower() or any(map(has_volatile_prefix, calls)):
            return None
        path = (*found.caching.fix.split("."), "type")
        edits = dict.fromkeys(add_option(call, path, "ephemeral") for call in calls)
        if None not in edits:
            return Fix("Mark the request for caching", tuple(filter(None, edits)))
    return None
