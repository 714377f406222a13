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
"""

from collections.abc import Iterator

from ctxlint.api import CODE, Evidence, Finding, SourceFile, check, page
from ctxlint.api.code import Cadence, head_span, text_beside
from ctxlint.api.cost import estimates, rates_for
from ctxlint.api.requests import unstable_markers

PAGE = page("volatile-breakpoint", __doc__)


@check("volatile-breakpoint", CODE)
def in_code(file: SourceFile) -> Iterator[Finding]:
    for marker in unstable_markers(file):
        value = marker.value
        every: estimates.Cadence = "request" if value.cadence is Cadence.REQUEST else "turn"
        yield Finding(
            message=f"the first cache marker comes after {value.noun}, which changes",
            primary=marker.span.label("what is stored here is not read back"),
            related=(head_span(value.step.node).label(f"read {value.cadence.phrase}"),),
            why="each write is charged at a premium, and the next one differs before the marker",
            help="put the marker on the last message that stays in the history"
            if marker.after_history
            else "mark a block that holds only the stable text, and send what changes in the"
            " newest message",
            confidence=marker.confidence,
            estimate=estimates.broken_prefix(rates_for(file.project.config), every),
            evidence=Evidence(*text_beside(value.step)),
        )
