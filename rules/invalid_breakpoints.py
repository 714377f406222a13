"""A request has more cache markers than Claude takes, or a long lifetime after a short one.

The limit is four, and a marker on the whole request is one of them. Markers also pile up when
each step marks the newest message of a kept history and nothing removes the older ones.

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

## Use instead
```python
def solve(client, messages, tools):
    while not finished(messages):
        reply = client.messages.create(
            model=MODEL, tools=tools, messages=messages, cache_control={"type": "ephemeral"}
        )
        messages += run_tools(reply)
```

## Not reported
Markers in branches that exclude one another. Markers that are counted, set on a copy of the
history or on a slice of it, or removed again anywhere in the project.
"""

from collections.abc import Iterator

from ctxlint.api import (
    CODE,
    Confidence,
    Evidence,
    Finding,
    Label,
    Severity,
    SourceFile,
    check,
    page,
)
from ctxlint.api.code import head_span
from ctxlint.api.requests import (
    MOST_MARKERS,
    Marker,
    ModelCall,
    is_left_behind,
    marked_calls,
    marked_throughout,
    marker_sites,
    removes_markers,
    system_texts,
    together,
)

PAGE = page("invalid-breakpoints", __doc__)

_REFUSED = f"the provider refuses a request with more than {MOST_MARKERS} markers"


@check("invalid-breakpoints", CODE)
def in_code(file: SourceFile) -> Iterator[Finding]:
    for call, markers in marked_calls(file):
        yield from _too_many(call, together(markers))
        yield from _out_of_order(call, markers)
        yield from _piling_up(call, markers)
    for site in marker_sites(file):
        if (marked := marked_throughout(site)) and not removes_markers(file.project):
            yield Finding(
                message=f"every element of `{marked.source_text}` gets a cache marker",
                primary=site.span.label("set once for each"),
                why=_REFUSED,
                help="mark only the last element: a marker covers all that comes before it",
                confidence=Confidence.MEDIUM,
            )


def _too_many(call: ModelCall, markers: list[Marker]) -> Iterator[Finding]:
    if len(markers) > MOST_MARKERS and not removes_markers(call.project):
        extra = markers[MOST_MARKERS]
        yield _refusal(
            call,
            f"a request has {len(markers)} cache markers",
            extra.span.label(f"marker {MOST_MARKERS + 1}"),
            [m.span.label(f"marker {n}") for n, m in enumerate(markers, 1) if m is not extra],
            _REFUSED,
            "keep one marker at the end of each part that changes at its own rate",
        )


def _out_of_order(call: ModelCall, markers: list[Marker]) -> Iterator[Finding]:
    for at, long in enumerate(markers):
        for short in markers[:at] if long.lifetime == "1h" else ():
            if short.lifetime == "5m" and len(together([short, long])) == 2:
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


def _piling_up(call: ModelCall, markers: list[Marker]) -> Iterator[Finding]:
    for marker in markers:
        if is_left_behind(marker, call) and not removes_markers(call.project):
            yield _refusal(
                call,
                "each step leaves one more cache marker in the history",
                marker.span.label("added at every step and never removed"),
                [],
                _REFUSED,
                "set one marker on the whole request, or remove the old marker when you add one",
            )


def _refusal(
    call: ModelCall, message: str, primary: Label, others: list[Label], why: str, remedy: str
) -> Finding:
    return Finding(
        message=message,
        primary=primary,
        related=(*others, head_span(call.call).label("sent here")),
        why=why,
        help=remedy,
        severity=Severity.ERROR,
        confidence=call.confidence,
        evidence=Evidence(texts=system_texts(call)),
    )
