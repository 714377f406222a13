"""A cache marker stores what no later request reads, or marks too little to be stored.

## Why it costs
A write costs a quarter more than plain input, or double with the long lifetime, and pays off only
when it is read. A lone request that is marked at its very end can be read only by the same request
again. A prefix under the model's minimum, 512 to 4,096 tokens, is silently not cached: that is a
note, since it costs nothing but gives none of the saving that was meant.

## Example
```python
def classify(client, report):
    block = {"type": "text", "text": report, "cache_control": {"type": "ephemeral"}}
    return client.messages.create(model=MODEL, messages=[{"role": "user", "content": [block]}])
```

## Use instead
```python
def classify(client, report):
    return client.messages.create(model=MODEL, messages=[{"role": "user", "content": report}])
```

## Not reported
A marked prefix that calls share, such as a document ahead of a question. A request that warms the
cache with `max_tokens=0`. A prefix whose length the code does not show.
"""

from collections.abc import Iterator

from ctxlint.api import CODE, Confidence, Evidence, Finding, Severity, SourceFile, check, page
from ctxlint.api.cost import estimates, rates_for
from ctxlint.api.requests import marked_calls, model_name, short_prefix, system_texts, used_once

PAGE = page("wasted-cache-write", __doc__)

# Tokens are guessed from a length, so a prefix near the minimum is left alone.
_MARGIN = 0.7


@check("wasted-cache-write", CODE)
def in_code(file: SourceFile) -> Iterator[Finding]:
    for call, markers in marked_calls(file):
        size, once = short_prefix(call, markers), used_once(call, markers)
        if size is None and once is None:
            continue
        rates = rates_for(file.project.config, model_name(call))
        if once:
            yield Finding(
                message="a cache marker stands on content that is sent only once",
                primary=once.span.label("only the very same request could read this"),
                why="a write costs more than plain input, and this one is never read",
                help="drop the marker, or move it to the end of the part that calls share",
                confidence=Confidence.MEDIUM,
                estimate=estimates.wasted_write(rates),
                evidence=Evidence(texts=system_texts(call)),
            )
        elif size and (tokens := estimates.tokens_in(size)) < _MARGIN * rates.min_prefix:
            yield Finding(
                message=f"the marked prefix is about {tokens} tokens, under the model's minimum"
                f" of {rates.min_prefix:,}",
                primary=markers[-1].span.label("this marker has no effect"),
                why="a prefix under the minimum is not cached, and no error says so",
                help="drop the marker"
                if call.is_one_shot
                else "mark the whole request instead, so that the history counts",
                severity=Severity.NOTE,
                confidence=call.confidence,
                evidence=Evidence(texts=system_texts(call), limit=rates.min_prefix),
            )
