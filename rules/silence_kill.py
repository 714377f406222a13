"""A job is judged dead because its log is quiet.

A prompt says so, or code gives the job up by the time since its last output: with a comparison,
a timer that output sets back, or a timeout on each read.

## Why it costs

Buffered output, a long compile step or a slow epoch all look like silence. A healthy job is killed,
and the model pays to diagnose it, launch it again and sit through the same wait.

## Example

```markdown title=.claude/agents/trainer.md
If the log has not grown for ten minutes, the job is hung: kill it and start another.
```

```python
import time

def run_agent_job(process, job):
    while process.poll() is None:
        if time.time() - job.last_output_time > 600:
            process.kill()
        time.sleep(5)
```

## Use instead

```markdown title=.claude/agents/trainer.md
A quiet log is normal. Kill the job only if its CPU time has not grown between two ticks, or at
1.5 times its time budget.
```

```python
import time

def run_agent_job(process, job):
    while process.poll() is None:
        if time.time() - job.started > 1.5 * job.budget:
            process.kill()
        time.sleep(5)
```

## Not reported

A verdict that also rests on CPU time or the state of the process. Silence that leads to a question
to the user. A stalled network stream. A model that is stuck in its own reasoning.

In code: a function that also reads CPU time, and a session that ends when it is idle.
"""

from __future__ import annotations

from collections.abc import Iterator

from ctxlint.api import (
    CODE,
    PROMPT_KINDS,
    Confidence,
    Evidence,
    Finding,
    SourceFile,
    check,
    code,
    loops,
    page,
    prompts,
)
from ctxlint.api.cost import duration

PAGE = page("silence-kill", __doc__)


@check("silence-kill", PROMPT_KINDS)
def in_prompts(file: SourceFile) -> Iterator[Finding]:
    for prompt in prompts.prompts_in(file):
        for found in prompts.silence_verdicts(prompt):
            silence, verdict, lifetime = found.silence, found.verdict, prompts.lifetime_of(prompt)
            ending = prompt.span(verdict.start, verdict.end).label("the job is given up here")
            yield Finding(
                message="a job is judged dead because it is quiet",
                primary=prompt.span(silence.start, silence.end).label("the only sign of life"),
                related=() if verdict is silence else (ending,),
                why="a healthy job can be silent; killing it repeats the work and the wait",
                help=prompts.waiting_help(
                    lifetime, "judge the job by its CPU time, with these steps"
                ),
                confidence=Confidence.MEDIUM,
                evidence=Evidence(texts=(prompt.line_at(silence.start),), seconds=found.seconds),
            )


@check("silence-kill", CODE)
def in_code(file: SourceFile) -> Iterator[Finding]:
    for watchdog in loops.watchdogs(file):
        quiet = f"for {duration(watchdog.seconds)}" if watchdog.seconds else "for a while"
        yield Finding(
            message=f"a job is stopped because it has been quiet {quiet}",
            primary=code.head_span(watchdog.test).label("silence is taken for death"),
            related=(code.head_span(watchdog.stop).label("the job is stopped here"),),
            why="a busy job can be silent for long, and the run then pays for its work twice",
            help="stop it only when its CPU time no longer grows, or at 1.5 times its time budget",
            confidence=watchdog.confidence,
            evidence=Evidence(seconds=watchdog.seconds),
        )
