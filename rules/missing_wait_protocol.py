"""A long job is launched, or polling is forbidden, and no way to wait is given.

## Why it costs

A model that is told to wait, and not how, makes up a way. It usually reads the job's output every
few seconds, and each look is a turn that reads the whole context.

## Example

```markdown title=.claude/agents/trainer.md
Launch `train.py` in the background. It takes about three hours. Wait for it to finish.
```

## Use instead

State the method: a completion file, the tick command, its interval and a time budget.

```markdown title=.claude/agents/trainer.md
1. Launch `nohup sh -c 'python train.py; echo $? >job.rc' >job.log 2>&1 &`. Its budget is 3 hours.
2. Wait in one call: `for i in $(seq 48); do [ -e job.rc ] && break; sleep 5; done`.
3. Repeat step 2 until `job.rc` exists, and stop the job at 1.5 times its budget.
```

## Not reported

A way to wait that is given nearby or in a file that the step refers to: a wait command, an
interval, a notice from the host, or ending the turn. A way that applies only under an option that
is off by default does not count. A ban on sleeps in the user's code.
"""

from __future__ import annotations

from collections.abc import Iterator

from ctxlint.api import (
    PROMPT_KINDS,
    Confidence,
    Evidence,
    Finding,
    SourceFile,
    check,
    page,
    prompts,
)
from ctxlint.api.cost import estimates

from .shared.waiting import UNSTATED_INTERVAL

PAGE = page("missing-wait-protocol", __doc__)


@check("missing-wait-protocol", PROMPT_KINDS)
def in_prompts(file: SourceFile) -> Iterator[Finding]:
    for prompt in prompts.prompts_in(file):
        for omission in prompts.missing_ways_to_wait(prompt):
            lifetime = prompts.lifetime_of(prompt)
            what = "polling is forbidden" if omission.is_ban else "a long job is launched"
            yield Finding(
                message=f"{what}, and no way to wait is given",
                primary=prompt.span(omission.start, omission.end).label(
                    "the default path does not say how to wait"
                ),
                why="the model makes up a way, which is usually a look every few seconds",
                help=prompts.waiting_help(lifetime, "say how to wait, with these steps"),
                confidence=Confidence.MEDIUM,
                estimate=estimates.polls(lifetime.rates, UNSTATED_INTERVAL),
                evidence=Evidence(texts=(prompt.line_at(omission.start),)),
            )
