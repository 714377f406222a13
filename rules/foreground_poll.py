"""The model checks on a job again and again, and each check is a turn.

## Why it costs

Every turn reads the whole context. At 100k tokens, a check a minute through a one-hour job costs
600k input-token equivalents, and the results pile up in the context. The rule reports an interval
that is unstated, or at most 60% of the cache lifetime.

## Example

```markdown title=.claude/commands/export.md
1. Start the export with `jobctl start export`.
2. Run `jobctl status export` every minute until it has finished.
```

## Use instead

Let the shell do the checking, and come back to the model just inside the cache lifetime.

```markdown title=.claude/commands/export.md
1. Start the export with `jobctl start export`.
2. Wait in one call: `for i in $(seq 48); do jobctl done export && break; sleep 5; done`.
3. Repeat step 2 until the export has finished.
```

## Not reported

A loop inside one shell call. Polling that a script, a watcher or the user's own code does. A tick
just under the cache lifetime. A few bounded retries. Checks 30 s or less apart are `hot-poll`.
"""

from collections.abc import Iterator

from ctxlint.api import Finding, SourceFile, check, page
from ctxlint.api.prompts import PROMPT_KINDS, Pace

from .prompts.waiting import poll_finding, waits_at

PAGE = page("foreground-poll", __doc__)


@check("foreground-poll", PROMPT_KINDS)
def polls_in_prompts(file: SourceFile) -> Iterator[Finding]:
    return (poll_finding(prompt, wait) for prompt, wait in waits_at(file, Pace.POLL))
