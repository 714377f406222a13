"""A value that keeps changing is sent ahead of the history.

A clock finer than a day, a random id, a counter or live state (the git status, a to-do list,
recalled memories) is built into the system prompt or a tool definition.

## Why it costs
A provider reuses a request only up to its first difference from an earlier one. One changed
character in the prefix makes the whole history behind it uncached, at ten times the price or more.
A value that is computed once a session only costs reuse between sessions, and is a note.

## Example
```python
from datetime import datetime

def build(history, text):
    system = f"You run the help desk. It is {datetime.now():%H:%M}."
    return [{"role": "system", "content": system}, *history, {"role": "user", "content": text}]
```

## Use instead
```python
from datetime import datetime

def build(history, text):
    newest = {"role": "user", "content": f"[{datetime.now():%H:%M}] {text}"}
    return [{"role": "system", "content": "You run the help desk."}, *history, newest]
```

## Not reported
A date alone. A value in the newest message, which the expansion of a skill or command is too.
A value that is only logged. A one-shot call with a prompt too short to be cached.

## Fix
Unsafe: reduces a clock that is formatted where it is read to its date.
"""

from collections.abc import Iterator

from ctxlint.api import CODE, Evidence, Finding, Fix, Severity, SourceFile, check, fixer, page
from ctxlint.api.code import (
    Cadence,
    content_of,
    head_span,
    hops,
    prefixes,
    telling_texts,
    text_beside,
)
from ctxlint.api.cost import estimates, rates_for
from ctxlint.api.rewrites import date_only, fix_of, sink_file

PAGE = page("volatile-prefix", __doc__)

_HELP = {
    "clock": "put the time in the newest user message, or keep only the date",
    "id": "put the value in the newest user message, or leave it out of the prompt",
    "counter": "put the count in the newest message, after the history",
    "state": "append it after the history when it changes, or let the model ask for it with a tool",
}


@check("volatile-prefix", CODE)
def in_code(file: SourceFile) -> Iterator[Finding]:
    seen = set()
    for sink in prefixes(file):
        content = content_of(sink)
        for value in content.volatile:
            if value.step.node in seen:
                continue
            seen.add(value.step.node)
            rates = rates_for(file.project.config)
            texts = [str(literal.value) for literal in content.literals]
            if content.one_shot and estimates.tokens_in(sum(map(len, texts))) < rates.min_prefix:
                continue
            part = "system prompt" if sink.part == "system" else "tool list"
            repeats = value.cadence >= Cadence.TURN
            every: estimates.Cadence = "session"
            if repeats:
                every = "request" if value.cadence is Cadence.REQUEST else "turn"
            yield Finding(
                message=f"{value.noun} changes the {part} "
                + (value.cadence.phrase if repeats else "from one session to the next"),
                primary=head_span(value.step.node).label(f"read {value.cadence.phrase}"),
                related=(
                    *([value.printed_at.label("printed here")] if value.printed_at else []),
                    *hops(value.step, f"becomes the {part}, ahead of the whole history"),
                ),
                why="the cache is reused only up to the first difference, so all that follows is"
                " paid for again",
                help=_HELP[value.kind],
                severity=_severity(value.cadence, certain=sink.cadence is not None),
                confidence=value.confidence,
                estimate=estimates.broken_prefix(rates, every),
                evidence=Evidence(
                    *text_beside(value.step), texts=telling_texts(texts), every=every
                ),
            )


def _severity(cadence: Cadence, certain: bool) -> Severity:
    if cadence < Cadence.TURN:
        return Severity.NOTE
    return Severity.ERROR if certain else Severity.WARNING


@fixer("volatile-prefix")
def keep_the_date(finding: Finding, file: SourceFile) -> Fix | None:
    sender = sink_file(finding, file)
    values = (
        (v for sink in prefixes(sender) for v in content_of(sink).volatile)
        if sender.kind in CODE
        else ()
    )
    found = next((v for v in values if head_span(v.step.node) == finding.primary.span), None)
    return fix_of("keep only the date", *date_only(found)) if found else None
