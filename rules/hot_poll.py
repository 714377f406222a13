"""The model checks on a job every 30 seconds or less.

## Why it costs

Every check is a turn that reads the whole context. At 100k tokens, a check every 10 s through a
half-hour job costs 1.8M input-token equivalents; a tick every 4 minutes costs 80k. This rule is
reported in place of `foreground-poll`.

## Example

```markdown title=.claude/commands/release.md
After the deploy starts, look at its status every 10 seconds until it is live.
```

## Use instead

```markdown title=.claude/commands/release.md
After the deploy starts, wait in one call:
`for i in $(seq 24); do deployctl is-live && break; sleep 10; done`.
Repeat that call until the deploy is live.
```

## Not reported

A few bounded retries, or a wait that is over within a minute. A short sleep inside one shell loop.
An interval that belongs to a script, a watcher or sample code.
"""

from collections.abc import Iterator

from ctxlint.api import Finding, SourceFile, check, page
from ctxlint.api.prompts import PROMPT_KINDS, Pace

from .prompts.waiting import poll_finding, waits_at

PAGE = page("hot-poll", __doc__)


@check("hot-poll", PROMPT_KINDS)
def hot_polls_in_prompts(file: SourceFile) -> Iterator[Finding]:
    return (poll_finding(prompt, wait) for prompt, wait in waits_at(file, Pace.HOT))
