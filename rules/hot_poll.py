"""The model checks on a job every 30 seconds or less.

A prompt orders the checks, or a loop in code sleeps and asks the model each time.

## Why it costs

Every check is a turn that reads the whole context. At 100k tokens, a check every 10 s through a
half-hour job costs 1.8M input-token equivalents; a tick every 4 minutes costs 80k. This rule is
reported in place of `foreground-poll`.

## Example

```markdown title=.claude/commands/release.md
After the deploy starts, look at its status every 10 seconds until it is live.
```

```python
import time

def watch(client, messages, job):
    while job.running():
        time.sleep(10)
        messages.append({"role": "user", "content": f"Check the job: {job.status()}"})
        client.chat.completions.create(model=MODEL, messages=messages)
```

## Use instead

```markdown title=.claude/commands/release.md
After the deploy starts, wait in one call:
`for i in $(seq 24); do deployctl is-live && break; sleep 10; done`.
Repeat that call until the deploy is live.
```

```python
import time

def watch(client, messages, job):
    while job.running():
        time.sleep(10)
    messages.append({"role": "user", "content": f"The job has ended: {job.status()}"})
    client.chat.completions.create(model=MODEL, messages=messages)
```

## Not reported

A few bounded retries, or a wait that is over within a minute. A short sleep inside one shell loop.
An interval that belongs to a script, a watcher or sample code.

In code: a loop that checks without the model, a back-off, or a pause that paces an agent's steps.

## In a trace

Four or more checks, each a model turn, 30 seconds or less apart. The cost is every request of the
run but the first, and the carry of the results.
"""

from __future__ import annotations

from collections.abc import Iterator

from ctxlint.api import (
    CODE,
    PROMPT_KINDS,
    Finding,
    SourceFile,
    check,
    judge,
    page,
    prompts,
    trace_check,
    traces,
)

from .shared.wait_verdicts import polled
from .shared.waiting import poll_finding, polling_loops, waits_at

PAGE = page("hot-poll", __doc__)


@check("hot-poll", PROMPT_KINDS)
def in_prompts(file: SourceFile) -> Iterator[Finding]:
    return (poll_finding(prompt, wait) for prompt, wait in waits_at(file, prompts.Pace.HOT))


@check("hot-poll", CODE)
def in_code(file: SourceFile) -> Iterator[Finding]:
    return polling_loops(file, prompts.Pace.HOT)


@trace_check("hot-poll")
def in_traces(ledger: traces.Ledger) -> Iterator[traces.TraceFinding]:
    return traces.polling(ledger, lambda poll: poll.is_hot)


JUDGE = judge("hot-poll")(polled)
