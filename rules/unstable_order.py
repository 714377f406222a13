"""An order that can differ between runs reaches the tools or the system prompt.

The order comes from a Python set, a directory listing, an MCP server's tool listing, or tasks as
they finish. A listing of MCP tools, of tool modules that are imported, or of skills that the model
is offered counts even where its way to the request is out of sight, unless the project sorts them.
So do MCP servers that connect side by side and register their tools as they answer. A sort for a
log, of another folder, or for a text beside the tools' definitions does not put them in order.

## Why it costs

The same items in another order are another prefix. Each process, machine or reconnection that
lists them differently writes the whole cache again, where it could have read it.

## Example

```python
def system_prompt(skills_folder):
    names = [path.name for path in skills_folder.iterdir()]
    return "You have these skills: " + ", ".join(names)
```

## Use instead

```python
def system_prompt(skills_folder):
    names = [path.name for path in sorted(skills_folder.iterdir())]
    return "You have these skills: " + ", ".join(names)
```

## Not reported

A collection that is sorted anywhere on the way, or only used to look things up. Mappings, and
JavaScript's `Set` and `Map`, which keep the order of insertion. Node's `readdir`, which sorts;
Bun's does not, and counts for skills. A request that is sent only once. A listing that only serves
a health check, a web page or a command for a person. An MCP listing whose way to the request is out
of sight, if only its names are used, or if the model asks for it with a tool.

A listing whose way to the request is out of sight, if it is in a wrapper that nothing calls, in a
built or deprecated file that nothing loads, or in a client that only starts the project's server.

## In a trace

The same tools, or the same words of the system prompt, come in another order.

## Fix

Unsafe: sorts a listing or a set where it is first run through.
"""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from ctxlint.api import (
    CODE,
    Confidence,
    Evidence,
    Finding,
    Fix,
    SourceFile,
    Span,
    Topic,
    Verification,
    check,
    code,
    fixer,
    judge,
    page,
    rewrites,
    trace_check,
    traces,
    verdicts,
)
from ctxlint.api.cost import estimates, rates_for

from .shared.prefix_verdicts import differs_there
from .shared.request_verdicts import if_alone

PAGE = page("unstable-order", __doc__)

_PARTS = {"system": "system prompt", "tools": "tool list"}


@check("unstable-order", CODE, Topic.PREFIXES)
def in_code(file: SourceFile) -> Iterator[Finding]:
    for noun, step, sink in code.unordered_values(file):
        part = _PARTS[sink.part]
        found = _finding(file, code.head_span(step.node), part, noun)
        related = code.hops(step, f"becomes the {part}, unsorted")
        yield replace(
            found,
            related=related,
            confidence=sink.confidence,
            evidence=Evidence(*code.text_beside(step)),
        )
    for place, destination, noun in code.unsorted_listings(file):
        yield _finding(file, code.head_span(place), _PARTS[destination], noun)


def _finding(file: SourceFile, span: Span, part: str, noun: str) -> Finding:
    return Finding(
        message=f"the {part} takes its order from {noun}",
        primary=span.label("this order can differ from run to run"),
        why="the same items in another order are another prefix, which is written to the"
        " cache again",
        help="sort the items by name before they are sent",
        confidence=Confidence.MEDIUM,
        estimate=estimates.broken_prefix(rates_for(file.project.config), "session"),
    )


@trace_check("unstable-order")
def in_traces(ledger: traces.Ledger) -> Iterator[traces.TraceFinding]:
    return traces.broken_by(
        ledger,
        lambda found: found.kind == "reordered",
        "the same content comes in another order",
        "sort it before it enters the prompt",
        between_conversations=True,
    )


@judge("unstable-order")
def changing_order(finding: Finding, recording: verdicts.Recording) -> Verification | None:
    return differs_there(finding, recording, lambda found: found.kind == "reordered")


@judge("unstable-order")
def reordered_tools(finding: Finding, recording: verdicts.Recording) -> Verification | None:
    """A list of tools has no literal text beside it."""
    if finding.evidence.text_before or finding.evidence.text_after:
        return None
    waste = [found for found in recording.waste_of(finding.rule) if found.evidence.tool]
    return if_alone(finding, recording, [w for w in waste if recording.runs_project(w.account)])


@fixer("unstable-order")
def sort(finding: Finding, file: SourceFile) -> Fix | None:
    steps = (value.step for value in code.unordered_values(rewrites.sink_file(finding, file)))
    found = next(
        (step for step in steps if code.head_span(step.node) == finding.primary.span), None
    )
    return rewrites.fix_of("sort the items", rewrites.sorted_order(found)) if found else None
