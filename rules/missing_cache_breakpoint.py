"""A conversation is sent to Claude, and nothing asks for it to be cached.

Claude caches only a request that carries a cache marker, whether it is reached through its SDK,
plain HTTP, Bedrock, a gateway or a framework. A loop that sends one new message with the same
system prompt at each step counts as a conversation. A tool loop whose model the user chooses counts
if the project's code names a Claude model, unless a prefix such as `ollama/` rules that out. For an
OpenAI client that must be a router's name, such as `anthropic/claude-sonnet-4.6`.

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
summary, or for one forced tool. A marker in a function that nothing calls is no excuse, unless the
project offers that function to its users.

These have low confidence: a wrapper in a project that shows no conversation, a client library that
only translates tool calls, a client named for another maker's model, an OpenAI client beside one
for Claude, a spare wrapper that nothing calls, a file that nothing loads, a class that nothing
builds, a file that imports a dependency's helper for markers, and a call that hands on its caller's
options, if it is for any maker's model or no loop is seen to use it.

## In a trace

A conversation with a provider that needs markers never has its history cached.

## Fix

Unsafe: adds a marker for the whole request, for the Anthropic SDK, plain HTTP and the Vercel AI
SDK. It needs a recent SDK. It is not offered while a value that keeps changing may reach the
prefix, since a marker then raises the bill, or for Bedrock, which refuses it on older models.
"""

from __future__ import annotations

from collections.abc import Iterator

from ctxlint.api import (
    CODE,
    Evidence,
    Finding,
    Fix,
    Label,
    SourceFile,
    Verification,
    check,
    code,
    fixer,
    judge,
    page,
    requests,
    trace_check,
    traces,
    verdicts,
)
from ctxlint.api.cost import amount, estimates, rates_for

from .shared.request_verdicts import in_any_run, ruled_out

PAGE = page("missing-cache-breakpoint", __doc__)

_FEWEST_REPEATS = 2


@check("missing-cache-breakpoint", CODE)
def in_code(file: SourceFile) -> Iterator[Finding]:
    for found in requests.uncached_calls(file):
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
            evidence=Evidence(texts=requests.system_texts(found.call)),
        )


def _place(found: requests.Uncached) -> Label:
    if found.bare_system:
        return code.head_span(found.bare_system).label(
            "this branch sets no marker, unlike the other"
        )
    return code.head_span(found.call.call).label("no marker reaches this request")


def _related(found: requests.Uncached) -> Iterator[Label]:
    if found.bare_system:
        yield code.head_span(found.call.call).label("sent here")
    elif found.call.history.accumulates and found.call.history.additions:
        yield code.head_span(found.call.history.additions[-1].node).label("the history grows here")
    for other in found.others:
        yield code.head_span(other.call).label("the same request is also sent here")


@trace_check("missing-cache-breakpoint")
def in_traces(ledger: traces.Ledger) -> Iterator[traces.TraceFinding]:
    for account in ledger.accounts:
        last = account.steps[-1]
        is_cached = bool(account.usage.cache_read or account.usage.cache_write)
        if (is_cached and last.request.sent is None) or not (
            last.rates.provider and last.rates.needs_markers
        ):
            continue
        misses = [
            step for step in account.steps if step.kept and step.missed >= step.rates.min_prefix
        ]
        if len(misses) < _FEWEST_REPEATS or not all(
            _leaves_history(s, is_cached) for s in account.steps
        ):
            continue
        if is_cached:  # the marked prefix has its own faults, if it is rebuilt
            rebuilt = {rebuild.step for rebuild in account.rebuilds}
            misses = [step for step in misses if step not in rebuilt]
        if misses:
            yield traces.TraceFinding(
                message=f"no marker covers the history, so {len(misses)} requests send"
                f" {amount(sum(step.missed for step in misses))} tokens again at the full price",
                help="set `cache_control` on the last message, or at the top level of the request",
                account=account,
                misses=misses,
                precedence=1,  # with no marker, a stable prompt would miss too
            )


def _leaves_history(step: traces.Step, is_cached: bool) -> bool:
    sent = step.request.sent
    if sent is None or not sent.verbatim:
        return not is_cached
    return all(marker.block < sent.history_start for marker in sent.markers)


@judge("missing-cache-breakpoint")
def unmarked(finding: Finding, recording: verdicts.Recording) -> Verification | None:
    return in_any_run(finding, recording) or ruled_out(
        finding,
        recording,
        lambda run: all(any(m.block >= sent.history_start for m in sent.markers) for sent in run),
        "every request with this prompt has a marker on its history",
    )


@fixer("missing-cache-breakpoint")
def add_marker(finding: Finding, file: SourceFile) -> Fix | None:
    for found in requests.uncached_calls(file):
        if _place(found).span != finding.primary.span or not found.caching.fix:
            continue
        calls = (found.call, *found.others)
        if b"bedrock" in file.data.lower() or any(map(requests.has_volatile_prefix, calls)):
            return None
        path = (*found.caching.fix.split("."), "type")
        edits = dict.fromkeys(requests.add_option(call, path, "ephemeral") for call in calls)
        if None not in edits:
            return Fix("Mark the request for caching", tuple(filter(None, edits)))
    return None
