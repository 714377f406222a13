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
"""

from collections.abc import Iterator

from ctxlint.api import CODE, Finding, SourceFile, check, page
from ctxlint.api.code import head_span
from ctxlint.api.cost import estimates, rates_for
from ctxlint.api.requests import changing_keys

PAGE = page("volatile-cache-key", __doc__)


@check("volatile-cache-key", CODE)
def in_code(file: SourceFile) -> Iterator[Finding]:
    config = file.project.config
    for key in changing_keys(file):
        place, origin = head_span(key.written), head_span(key.origin)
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
