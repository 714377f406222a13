"""`volatile-prefix` in a system prompt that is stored as a template or a config value.

A time that a stored request already holds is a note: the fault is in whatever made the request.

## Example

```yaml title=agent.yaml
system_prompt: "You run the help desk. It is {{ now }}."
```

## Use instead

```yaml title=agent.yaml
system_prompt: "You run the help desk."
user_prompt: "[{{ now }}] {{ question }}"
```

## Not reported

A slot that prints a date alone, or that the project's code fills with a fixed value. A slot whose
value is reported where the code reads it.
"""

from collections.abc import Iterator

from ctxlint.api import Confidence, Evidence, Finding, Severity, SourceFile, check
from ctxlint.api.cost import estimates, rates_for
from ctxlint.api.prompts import INSTRUCTION_FILES
from ctxlint.api.settings import STRUCTURED, volatile_slots

_BESIDE = 80  # characters of the text around a slot by which a recorded run is matched


@check("volatile-prefix", INSTRUCTION_FILES | STRUCTURED)
def in_stored_prompts(file: SourceFile) -> Iterator[Finding]:
    for slot in volatile_slots(file):
        yield Finding(
            message="a stored system prompt holds the time at which it was made"
            if slot.is_printed
            else f"{slot.noun} changes the system prompt each time it is rendered",
            severity=Severity.NOTE if slot.is_printed else Severity.WARNING,
            primary=slot.span.label("printed ahead of the whole history"),
            related=tuple(site.label("included here") for site in slot.included_at),
            why="everything after the first changed character is uncached",
            help="print it in the newest user message; of a clock, a date alone may stay",
            confidence=Confidence.MEDIUM,
            estimate=estimates.broken_prefix(rates_for(file.project.config), "turn"),
            evidence=Evidence(slot.text_before[-_BESIDE:], slot.text_after[:_BESIDE]),
        )
