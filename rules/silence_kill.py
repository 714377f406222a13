"""A job is judged dead because its log is quiet.

## Why it costs

Buffered output, a long compile step or a slow epoch all look like silence. A healthy job is killed,
and the model pays to diagnose it, launch it again and sit through the same wait.

## Example

```markdown title=.claude/agents/trainer.md
If the log has not grown for ten minutes, the job is hung: kill it and start another.
```

## Use instead

```markdown title=.claude/agents/trainer.md
A quiet log is normal. Kill the job only if its CPU time has not grown between two ticks, or at
1.5 times its time budget.
```

## Not reported

A verdict that also rests on CPU time or the state of the process. Silence that leads to a question
to the user. A stalled network stream. A model that is stuck in its own reasoning.
"""

from collections.abc import Iterator

from ctxlint.api import Confidence, Evidence, Finding, SourceFile, check, page
from ctxlint.api.prompts import (
    PROMPT_KINDS,
    lifetime_of,
    prompts_in,
    silence_verdicts,
    waiting_help,
)

PAGE = page("silence-kill", __doc__)


@check("silence-kill", PROMPT_KINDS)
def silence_kills_in_prompts(file: SourceFile) -> Iterator[Finding]:
    for prompt in prompts_in(file):
        for found in silence_verdicts(prompt):
            silence, verdict, lifetime = found.silence, found.verdict, lifetime_of(prompt)
            ending = prompt.span(verdict.start, verdict.end).label("the job is given up here")
            yield Finding(
                message="a job is judged dead because it is quiet",
                primary=prompt.span(silence.start, silence.end).label("the only sign of life"),
                related=() if verdict is silence else (ending,),
                why="a healthy job can be silent; killing it repeats the work and the wait",
                help=waiting_help(lifetime, "judge the job by its CPU time, with these steps"),
                confidence=Confidence.MEDIUM,
                evidence=Evidence(texts=(prompt.line_at(silence.start),), seconds=found.seconds),
            )
