"""`invalid-breakpoints` in a stored request body.

## Example

```yaml title=request.yaml
system:
  - {type: text, text: Review the patch., cache_control: {type: ephemeral}}
messages:
  - role: user
    content: [{type: text, text: Go., cache_control: {type: ephemeral, ttl: 1h}}]
```

## Use instead

```yaml title=request.yaml
system:
  - {type: text, text: Review the patch., cache_control: {type: ephemeral, ttl: 1h}}
messages:
  - role: user
    content: [{type: text, text: Go., cache_control: {type: ephemeral}}]
```
"""

from collections.abc import Iterator

from ctxlint.api import Finding, Severity, SourceFile, check
from ctxlint.api.requests import MOST_MARKERS
from ctxlint.api.settings import STRUCTURED, stored_markers


@check("invalid-breakpoints", STRUCTURED)
def in_stored_requests(file: SourceFile) -> Iterator[Finding]:
    for markers in stored_markers(file):
        labels = [m.value.key_span.label(f"marker {n}") for n, m in enumerate(markers, 1)]
        if len(markers) > MOST_MARKERS:
            yield Finding(
                message=f"a stored request has {len(markers)} cache markers",
                primary=labels[MOST_MARKERS],
                related=tuple(labels[:MOST_MARKERS]),
                why=f"the provider takes at most {MOST_MARKERS}, and refuses the request",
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
