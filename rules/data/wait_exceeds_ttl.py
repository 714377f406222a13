"""`wait-exceeds-ttl` in config: an interval that a prompt acts on, or a waiting tool's default.

## Example

```yaml title=agent.yaml
poll_interval_seconds: 600
instructions: Look at the job, pause for `poll_interval_seconds`, and report when it ends.
```

## Use instead

```yaml title=agent.yaml
poll_interval_seconds: 240
instructions: Look at the job, pause for `poll_interval_seconds`, and report when it ends.
```

## Not reported

An interval that code reads, which takes no model turn. A timeout, which is only an upper bound.
"""

from collections.abc import Iterator

from ctxlint.api import Confidence, Evidence, Finding, Label, SourceFile, check
from ctxlint.api.cost import Rates, duration, estimates, laws, rates_for
from ctxlint.api.prompts import Pace, lifetime_of
from ctxlint.api.settings import STRUCTURED, model_intervals, stored_tools


@check("wait-exceeds-ttl", STRUCTURED)
def in_config(file: SourceFile) -> Iterator[Finding]:
    for interval in model_intervals(file):
        lifetime = lifetime_of(interval.prompt)
        if lifetime.pace(interval.seconds) is Pace.EXPIRES:
            uses = (interval.use.span.label("the model waits here"),) if interval.use else ()
            place = interval.value.key_span.label("the cache expires between checks")
            yield _finding(interval.value.key, interval.seconds, lifetime.rates, (place, *uses))
    for tool in stored_tools(file):
        if wait := tool.default_wait:
            default, seconds = wait
            rates = rates_for(file.project.config)
            if rates.ttl <= seconds <= laws.crossover_seconds(rates):
                place = default.span.label("no model turn in this time")
                yield _finding(tool.name.text, seconds, rates, (place,), tool.name.text)


def _finding(
    name: str, seconds: float, rates: Rates, labels: tuple[Label, ...], tool: str = ""
) -> Finding:
    return Finding(
        message=f"`{name}` waits {duration(seconds)}, which outlasts the cache lifetime of"
        f" {duration(rates.ttl)}",
        primary=labels[0],
        related=labels[1:],
        why="the next request writes the whole context again",
        help=estimates.crossover_advice(rates),
        confidence=Confidence.MEDIUM,
        estimate=estimates.expired_wait(rates, max(seconds, rates.ttl + 1), repeats=True),
        evidence=Evidence(seconds=seconds, tool=tool),
    )
