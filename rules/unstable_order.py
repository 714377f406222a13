"""An order that can differ between runs reaches the tools or the system prompt.

The order comes from a Python set, a directory listing, an MCP server's tool listing, or tasks as
they finish.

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
JavaScript's `Set` and `Map`, which keep the order of insertion. Node's `readdir`, which sorts.

## Fix
Unsafe: sorts a listing or a set where it is first run through.
"""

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
    check,
    fixer,
    page,
)
from ctxlint.api.code import head_span, hops, text_beside, unordered_values, unsorted_listings
from ctxlint.api.cost import estimates, rates_for
from ctxlint.api.rewrites import fix_of, sink_file, sorted_order

PAGE = page("unstable-order", __doc__)


@check("unstable-order", CODE)
def in_code(file: SourceFile) -> Iterator[Finding]:
    for noun, step, sink in unordered_values(file):
        part = "system prompt" if sink.part == "system" else "tool list"
        found = _finding(file, head_span(step.node), part, noun)
        related = hops(step, f"becomes the {part}, unsorted")
        yield replace(
            found,
            related=related,
            confidence=sink.confidence,
            evidence=Evidence(*text_beside(step)),
        )
    for call in unsorted_listings(file):
        yield _finding(file, head_span(call), "tool list", "an MCP server's tool listing")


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


@fixer("unstable-order")
def sort(finding: Finding, file: SourceFile) -> Fix | None:
    steps = (value.step for value in unordered_values(sink_file(finding, file)))
    found = next((step for step in steps if head_span(step.node) == finding.primary.span), None)
    return fix_of("sort the items", sorted_order(found)) if found else None
