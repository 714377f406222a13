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

## In a trace

One-off calls store prompts that nothing reads, or a marked prompt never reaches the minimum.
"""

from __future__ import annotations

from collections.abc import Iterator

from ctxlint.api import (
    CODE,
    Confidence,
    Evidence,
    Finding,
    Severity,
    SourceFile,
    check,
    judge,
    page,
    requests,
    trace_check,
    traces,
)
from ctxlint.api.cost import amount, estimates, laws, rates_for

from .shared.request_verdicts import in_its_runs

PAGE = page("wasted-cache-write", __doc__)

# Tokens are guessed from a length, so a prefix near the minimum is left alone.
_MARGIN = 0.7
_FEWEST_CALLS = 3  # a shorter record may end before the read


@check("wasted-cache-write", CODE)
def in_code(file: SourceFile) -> Iterator[Finding]:
    for call, markers in requests.marked_calls(file):
        size, once = requests.short_prefix(call, markers), requests.used_once(call, markers)
        if size is None and once is None:
            continue
        rates = rates_for(file.project.config, requests.model_name(call))
        if once:
            yield Finding(
                message="a cache marker stands on content that is sent only once",
                primary=once.span.label("only the very same request could read this"),
                why="a write costs more than plain input, and this one is never read",
                help="drop the marker, or move it to the end of the part that calls share",
                confidence=Confidence.MEDIUM,
                estimate=estimates.wasted_write(rates),
                evidence=Evidence(texts=requests.system_texts(call)),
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
                evidence=Evidence(texts=requests.system_texts(call), limit=rates.min_prefix),
            )


@trace_check("wasted-cache-write")
def in_traces(ledger: traces.Ledger) -> Iterator[traces.TraceFinding]:
    accounts = [account for account in ledger.accounts if account.steps[0].request.sent]
    for account in accounts:
        if all(map(_is_too_short, account.steps)):
            yield traces.TraceFinding(
                message="the marked prompt never reaches the model's minimum of"
                f" {account.steps[0].rates.min_prefix:,} tokens, so nothing is cached",
                help="drop the marker, or put it after enough stable content",
                account=account,
                shown_by=account.steps,
                severity=Severity.NOTE,
            )
            break
    one_offs = [one for one in accounts if len(one.steps) == 1 and one.usage.cache_write]
    is_reused = any(
        one.steps[0].missed or one.steps[0].request.usage.cache_read for one in accounts
    )
    if len(one_offs) < _FEWEST_CALLS or is_reused:
        return
    for account in one_offs:
        step, written = account.steps[0], account.usage.cache_write
        rates = step.rates
        if account.usage.cache_write_long and rates.long_ttl:
            rates = rates.with_ttl(rates.long_ttl)
        if premium := laws.unread_write_cost(written, rates):
            yield traces.TraceFinding(
                message=f"a one-off call stores {amount(written)} tokens that no request reads",
                help="drop the marker from content that is sent once",
                account=account,
                premiums=[traces.Premium(step, premium)],
            )


def _is_too_short(step: traces.Step) -> bool:
    sent, usage = step.request.sent, step.request.usage
    is_uncached = not (usage.cache_read or usage.cache_write)
    return bool(sent and sent.markers) and is_uncached and step.context < step.rates.min_prefix


JUDGE = judge("wasted-cache-write")(in_its_runs)
