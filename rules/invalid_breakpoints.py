"""A request has more cache markers than Claude takes, or a long lifetime after a short one.

The limit is four, and a marker on the whole request is one of them. Markers also pile up when
each step marks the newest message of a kept history and nothing removes the older ones.

Request bodies that are stored as JSON, YAML or TOML are checked too.

## Why it costs

The provider refuses the request. Where markers pile up, that happens a few steps into a run, and
what the run has spent is lost.

## Example

```python
def solve(client, messages, tools):
    while not finished(messages):
        messages[-1]["content"][-1]["cache_control"] = {"type": "ephemeral"}
        reply = client.messages.create(model=MODEL, tools=tools, messages=messages)
        messages += run_tools(reply)
```

```yaml title=request.yaml
system:
  - {type: text, text: Review the patch., cache_control: {type: ephemeral}}
messages:
  - role: user
    content: [{type: text, text: Go., cache_control: {type: ephemeral, ttl: 1h}}]
```

## Use instead

```python
def solve(client, messages, tools):
    while not finished(messages):
        reply = client.messages.create(
            model=MODEL, tools=tools, messages=messages, cache_control={"type": "ephemeral"}
        )
        messages += run_tools(reply)
```

```yaml title=request.yaml
system:
  - {type: text, text: Review the patch., cache_control: {type: ephemeral, ttl: 1h}}
messages:
  - role: user
    content: [{type: text, text: Go., cache_control: {type: ephemeral}}]
```

## Not reported

Markers in branches that exclude one another. Markers that are counted, set on a copy of the
history or on a slice of it, or removed again anywhere in the project.

## In a trace

A recorded request has more than four markers, or a long lifetime after a short one.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from ctxlint.api import (
    CODE,
    STRUCTURED,
    Confidence,
    Evidence,
    Finding,
    Label,
    Severity,
    SourceFile,
    check,
    code,
    judge,
    page,
    requests,
    settings,
    trace_check,
    traces,
)
from ctxlint.api.cost import laws

from .shared.request_verdicts import in_its_runs

PAGE = page("invalid-breakpoints", __doc__)

_REFUSED = f"the provider refuses a request with more than {laws.MOST_MARKERS} markers"


@check("invalid-breakpoints", CODE)
def in_code(file: SourceFile) -> Iterator[Finding]:
    for call, markers in requests.marked_calls(file):
        yield from _too_many(call, requests.together(markers))
        yield from _out_of_order(call, markers)
        yield from _piling_up(call, markers)
    for site in requests.marker_sites(file):
        marked = requests.marked_throughout(site)
        if marked and not requests.removes_markers(file.project):
            yield Finding(
                message=f"every element of `{marked.source_text}` gets a cache marker",
                primary=site.span.label("set once for each"),
                why=_REFUSED,
                help="mark only the last element: a marker covers all that comes before it",
                confidence=Confidence.MEDIUM,
            )


def _too_many(call: requests.ModelCall, markers: list[requests.Marker]) -> Iterator[Finding]:
    if len(markers) > laws.MOST_MARKERS and not requests.removes_markers(call.project):
        extra = markers[laws.MOST_MARKERS]
        yield _refusal(
            call,
            f"a request has {len(markers)} cache markers",
            extra.span.label(f"marker {laws.MOST_MARKERS + 1}"),
            [m.span.label(f"marker {n}") for n, m in enumerate(markers, 1) if m is not extra],
            _REFUSED,
            "keep one marker at the end of each part that changes at its own rate",
        )


def _out_of_order(call: requests.ModelCall, markers: list[requests.Marker]) -> Iterator[Finding]:
    for at, long in enumerate(markers):
        for short in markers[:at] if long.lifetime == "1h" else ():
            if short.lifetime == "5m" and len(requests.together([short, long])) == 2:
                yield _refusal(
                    call,
                    "a one-hour cache marker comes after a five-minute one",
                    long.span.label("lasts an hour"),
                    [short.span.label("lasts five minutes, and is sent first")],
                    "the provider refuses a request unless its longer lifetimes come first",
                    "give the earlier marker the long lifetime too; tools come first, then the"
                    " system prompt, then messages",
                )
                return


def _piling_up(call: requests.ModelCall, markers: list[requests.Marker]) -> Iterator[Finding]:
    for marker in markers:
        if requests.is_left_behind(marker, call) and not requests.removes_markers(call.project):
            yield _refusal(
                call,
                "each step leaves one more cache marker in the history",
                marker.span.label("added at every step and never removed"),
                [],
                _REFUSED,
                "set one marker on the whole request, or remove the old marker when you add one",
            )


def _refusal(
    call: requests.ModelCall,
    message: str,
    primary: Label,
    others: list[Label],
    why: str,
    remedy: str,
) -> Finding:
    return Finding(
        message=message,
        primary=primary,
        related=(*others, code.head_span(call.call).label("sent here")),
        why=why,
        help=remedy,
        severity=Severity.ERROR,
        confidence=call.confidence,
        evidence=Evidence(texts=requests.system_texts(call)),
    )


@check("invalid-breakpoints", STRUCTURED)
def in_stored_requests(file: SourceFile) -> Iterator[Finding]:
    for markers in settings.stored_markers(file):
        labels = [m.value.key_span.label(f"marker {n}") for n, m in enumerate(markers, 1)]
        if len(markers) > laws.MOST_MARKERS:
            yield Finding(
                message=f"a stored request has {len(markers)} cache markers",
                primary=labels[laws.MOST_MARKERS],
                related=tuple(labels[: laws.MOST_MARKERS]),
                why=f"the provider takes at most {laws.MOST_MARKERS}, and refuses the request",
                help="remove the earlier markers: each covers all that comes before it",
                severity=Severity.ERROR,
            )
        first_short = next((at for at, m in enumerate(markers) if not m.is_long), len(markers))
        if late := next((m for m in markers[first_short:] if m.is_long), None):
            yield Finding(
                message="a stored request has a one-hour cache marker after a five-minute one",
                primary=late.value.key_span.label("lasts an hour"),
                related=(markers[first_short].value.key_span.label("lasts five minutes"),),
                why="longer lifetimes must come first, or the provider refuses the request",
                help="give the earlier marker the long lifetime too, or this one the short",
                severity=Severity.ERROR,
            )


@trace_check("invalid-breakpoints")
def in_traces(ledger: traces.Ledger) -> Iterator[traces.TraceFinding]:
    for account in ledger.accounts + ledger.refused:
        if account.steps[-1].request.sent and (steps := list(filter(_fault, account.steps))):
            yield traces.TraceFinding(
                message=f"a request has {_fault(steps[0])}, which the provider refuses",
                help=f"send at most {laws.MOST_MARKERS} markers, with the longer lifetimes first",
                account=account,
                shown_by=steps,
                severity=Severity.ERROR,
            )


def _fault(step: traces.Step) -> str:
    sent = step.request.sent
    if sent is None or not step.rates.needs_markers:
        return ""
    if len(sent.markers) > laws.MOST_MARKERS:
        return f"{len(sent.markers)} cache markers"
    if any(later.long and not earlier.long for earlier, later in pairwise(sent.markers)):
        return "a marker with the long lifetime after one with the short"
    return ""


JUDGE = judge("invalid-breakpoints")(in_its_runs)
