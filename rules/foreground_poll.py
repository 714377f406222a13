"""The model checks on a job again and again, and each check is a turn.

A prompt orders the checks, or a loop in code sleeps and asks the model each time.

## Why it costs

Every turn reads the whole context. At 100k tokens, a check a minute through a one-hour job costs
600k input-token equivalents, and the results pile up in the context. The rule reports an interval
that is unstated, or at most 60% of the cache lifetime.

## Example

```markdown title=.claude/commands/export.md
1. Start the export with `jobctl start export`.
2. Run `jobctl status export` every minute until it has finished.
```

```python
import time

def watch(client, messages, job):
    while job.running():
        time.sleep(60)
        messages.append({"role": "user", "content": f"Check the job: {job.status()}"})
        client.chat.completions.create(model=MODEL, messages=messages)
```

## Use instead

Let the shell do the checking, and come back to the model just inside the cache lifetime.

```markdown title=.claude/commands/export.md
1. Start the export with `jobctl start export`.
2. Wait in one call: `for i in $(seq 48); do jobctl done export && break; sleep 5; done`.
3. Repeat step 2 until the export has finished.
```

```python
import time

def watch(client, messages, job):
    while job.running():
        time.sleep(60)
    messages.append({"role": "user", "content": f"The job has ended: {job.status()}"})
    client.chat.completions.create(model=MODEL, messages=messages)
```

## Not reported

A loop inside one shell call. Polling that a script, a watcher or the user's own code does. A tick
just under the cache lifetime. A few bounded retries. Checks 30 s or less apart are `hot-poll`.

In code: a loop that checks without the model, a back-off, or a pause that paces an agent's steps.

## In a trace

Four or more checks, each a model turn, at most 60% of the cache lifetime apart. The cost is every
request of the run but the first, and the carry of the results.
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

PAGE = page("foreground-poll", __doc__)

_SHARE_OF_LIFETIME = 0.6


@check("foreground-poll", PROMPT_KINDS)
def in_prompts(file: SourceFile) -> Iterator[Finding]:
    return (poll_finding(prompt, wait) for prompt, wait in waits_at(file, prompts.Pace.POLL))


@check("foreground-poll", CODE)
def in_code(file: SourceFile) -> Iterator[Finding]:
    return polling_loops(file, prompts.Pace.POLL)


@trace_check("foreground-poll")
def in_traces(ledger: traces.Ledger) -> Iterator[traces.TraceFinding]:
    return traces.polling(ledger, _is_frequent)


def _is_frequent(poll: traces.Poll) -> bool:
    return not poll.is_hot and (poll.seconds or 0) <= poll.steps[-1].rates.ttl * _SHARE_OF_LIFETIME


JUDGE = judge("foreground-poll")(polled)
