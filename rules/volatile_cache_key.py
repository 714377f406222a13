"""A cache or routing key is new on every request.

`prompt_cache_key`, `cache_salt` or the `x-session-id` header is made from a random id, a clock, a
counter or the whole history.

## Why it costs

The provider uses the key to send a request to the machine that holds its prefix. With a new key
each time, a request seldom lands where the last one was cached.

## Example

```python
import uuid

def ask(client, turns):
    return client.responses.create(input=turns, prompt_cache_key=str(uuid.uuid4()))
```

## Use instead

```python
def ask(client, turns, ticket):
    return client.responses.create(input=turns, prompt_cache_key=ticket.id)
```

## Not reported

A key that is drawn once for a conversation. A hash of its opening messages. A random key that only
stands in where the caller gives none has low confidence.

## In a trace

`prompt_cache_key` is new in at least half of the requests of a conversation.
"""

from __future__ import annotations

from collections.abc import Iterator

from ctxlint.api import (
    CODE,
    Finding,
    SourceFile,
    Verification,
    check,
    code,
    judge,
    page,
    requests,
    trace_check,
    traces,
    verdicts,
)
from ctxlint.api.cost import estimates, rates_for

from .shared.request_verdicts import in_any_run, ruled_out

PAGE = page("volatile-cache-key", __doc__)


@check("volatile-cache-key", CODE)
def in_code(file: SourceFile) -> Iterator[Finding]:
    config = file.project.config
    for key in requests.changing_keys(file):
        place, origin = code.head_span(key.written), code.head_span(key.origin)
        elsewhere = (origin.path, origin.line) != (place.path, place.line)
        yield Finding(
            message=f"the cache key is made from {key.noun}, so it changes on every request",
            primary=place.label("new for each request"),
            related=(origin.label(f"{key.noun} is read here"),) if elsewhere else (),
            why="the key picks the machine that holds the prefix, so a new one seldom finds it",
            help="use an id that lasts as long as the conversation",
            confidence=key.confidence,
            estimate=estimates.broken_prefix(rates_for(config, config.model or "openai")),
        )


@trace_check("volatile-cache-key")
def in_traces(ledger: traces.Ledger) -> Iterator[traces.TraceFinding]:
    for account in ledger.accounts:
        if account.steps[-1].request.sent is None:
            continue
        steps = list(filter(_has_new_key, account.steps))
        if steps and len(steps) >= len(account.steps) / 2:
            yield traces.TraceFinding(
                message=f"the cache key is new in {len(steps)} of {len(account.steps)} requests",
                help="use a key that lasts as long as the conversation",
                account=account,
                misses=steps,
                precedence=-1,
            )


def _has_new_key(step: traces.Step) -> bool:
    now, before = step.request.sent, step.previous and step.previous.sent
    return bool(now and before and now.cache_key and before.cache_key not in ("", now.cache_key))


@judge("volatile-cache-key")
def changing_key(finding: Finding, recording: verdicts.Recording) -> Verification | None:
    return in_any_run(finding, recording) or ruled_out(
        finding,
        recording,
        lambda run: all(sent.cache_key and sent.cache_key == run[0].cache_key for sent in run),
        "every request of a conversation with this prompt has the same key",
    )
