"""The first cache marker stands on or after content that changes.

Either a marked system block holds a clock or live state, or the only marker is on a changing
message that is sent after the history and then dropped.

## Why it costs

The cache is written only at markers, and is read only where a later request is the same up to a
marker. Here none is, so every request pays the premium for a write and never gets a read. That
costs more than not caching at all.

## Example

```python
from datetime import datetime

def ask(client, messages):
    text = f"You triage alerts. It is {datetime.now():%H:%M:%S}."
    system = [{"type": "text", "text": text, "cache_control": {"type": "ephemeral"}}]
    return client.messages.create(model=MODEL, system=system, messages=messages)
```

## Use instead

```python
from datetime import datetime

def ask(client, messages, question):
    system = [{"type": "text", "text": RULES, "cache_control": {"type": "ephemeral"}}]
    messages.append({"role": "user", "content": f"[{datetime.now():%H:%M:%S}] {question}"})
    return client.messages.create(model=MODEL, system=system, messages=messages)
```

## Not reported

A marker that moves along a history that is only appended to. Changing content after a marked
stable block or marked tools. A value that is computed once a session.

## In a trace

Requests store their prompt only up to content that the next one does not repeat.
"""

from __future__ import annotations

from collections.abc import Iterator

from ctxlint.api import (
    CODE,
    Evidence,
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

from .shared.prefix_verdicts import differs_there

PAGE = page("volatile-breakpoint", __doc__)

_HELP = "put a marker on the last block that stays the same"


@check("volatile-breakpoint", CODE)
def in_code(file: SourceFile) -> Iterator[Finding]:
    for marker in requests.unstable_markers(file):
        value = marker.value
        every: estimates.Cadence = "request" if value.cadence is code.Cadence.REQUEST else "turn"
        yield Finding(
            message=f"the first cache marker comes after {value.noun}, which changes",
            primary=marker.span.label("what is stored here is not read back"),
            related=(code.head_span(value.step.node).label(f"read {value.cadence.phrase}"),),
            why="each write is charged at a premium, and the next one differs before the marker",
            help="put the marker on the last message that stays in the history"
            if marker.after_history
            else "mark a block that holds only the stable text, and send what changes in the"
            " newest message",
            confidence=marker.confidence,
            estimate=estimates.broken_prefix(rates_for(file.project.config), every),
            evidence=Evidence(*code.text_beside(value.step)),
        )


@trace_check("volatile-breakpoint")
def in_traces(ledger: traces.Ledger) -> Iterator[traces.TraceFinding]:
    for account in ledger.accounts:
        changes = [pair for pair in traces.changes_in(account) if _follows_lost_marker(*pair)]
        if len(changes) > 1 or (changes and not account.usage.cache_read):
            found = changes[0][1]
            yield traces.TraceFinding(
                message=f"the history's only marker is on content that changes in {len(changes)} of"
                f" {len(account.steps)} requests ({traces.described(found)})",
                help=_HELP,
                account=account,
                misses=[step for step, _ in changes],
                evidence=traces.evidence_of(found),
                precedence=-1,
            )
        elif _marks_only_its_own_text(account.steps[0]):
            yield traces.TraceFinding(
                message="an earlier conversation had the same tools and system prompt, but the only"
                " marker comes after them, on a message that differs",
                help=_HELP,
                account=account,
                misses=account.steps[:1],
            )


def _follows_lost_marker(step: traces.Step, found: traces.Difference) -> bool:
    sent = step.previous and step.previous.sent
    if not (sent and step.missed and found.in_newest and step.request.usage.cache_write):
        return False
    marked = [marker.block for marker in sent.markers if marker.block >= sent.history_start]
    # A provider that needs no marker puts its own on the last block.
    return min(marked) >= found.block if marked else not step.rates.needs_markers


def _marks_only_its_own_text(step: traces.Step) -> bool:
    sent = step.request.sent
    if not (sent and sent.markers and step.missed) or sent.difference:
        return False
    return not step.request.usage.cache_read and sent.markers[0].block >= sent.history_start


@judge("volatile-breakpoint")
def changing_marked_block(finding: Finding, recording: verdicts.Recording) -> Verification | None:
    return differs_there(finding, recording, lambda _: True)
