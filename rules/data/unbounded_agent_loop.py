"""`unbounded-agent-loop` in config: every cap on an agent's steps, cost and time is switched off.

## Example

```yaml title=agent.yaml
agent:
  step_limit: 0
  cost_limit: 0
```

## Use instead

```yaml title=agent.yaml
agent:
  step_limit: 120
  cost_limit: 0
```

## Not reported

A cap that is left out or left empty, since the framework's default then holds.
"""

from collections.abc import Iterator

from ctxlint.api import Confidence, Finding, SourceFile, check
from ctxlint.api.settings import STRUCTURED, switched_off_caps


@check("unbounded-agent-loop", STRUCTURED)
def in_config(file: SourceFile) -> Iterator[Finding]:
    for first, *others in switched_off_caps(file):
        is_explicit = any(cap.scalar is not None for cap in (first, *others))
        yield Finding(
            message=f"`{first.key}` is switched off, and nothing else here caps the agent",
            primary=first.key_span.label("no cap"),
            related=tuple(cap.key_span.label("also off") for cap in others),
            why="a run that goes astray pays for its whole context at every step, without end",
            help="set a cap, at about twice the p95 of good runs",
            confidence=Confidence.MEDIUM if is_explicit else Confidence.LOW,
        )
