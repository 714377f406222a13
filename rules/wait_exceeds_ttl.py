"""A sleep, a blocking command or an interval outlasts the prompt cache.

## Why it costs

After a gap longer than the cache lifetime, the next request writes the whole context again. At
usual prices that costs as much as 12.5 turns that read it. The lifetime comes from `cache-ttl`, the
host's settings files or the model; a subagent has its own.

## Example

```markdown title=.claude/agents/tester.md
Run `make soak` in the foreground and wait for it. It takes about ten minutes.
```

## Use instead

Detach the job, and tick just inside the lifetime.

```markdown title=.claude/agents/tester.md
1. Launch the test: `nohup sh -c 'make soak; echo $? >soak.rc' >soak.log 2>&1 &`.
2. Wait in one call: `for i in $(seq 48); do [ -e soak.rc ] && break; sleep 5; done`.
3. Repeat step 2 until `soak.rc` exists.
```

## Not reported

A wait that the long lifetime covers, where that is on. One wait that is known to last past the
crossover (50 minutes at usual prices), since one rebuild is then cheaper than ticking; a timeout is
only an upper bound. A timeout on a background launch, in sample code, or on a job that is not
plainly slow.
"""

from collections.abc import Iterator

from ctxlint.api import Finding, SourceFile, check, page
from ctxlint.api.cost import duration, estimates
from ctxlint.api.prompts import PROMPT_KINDS, Pace, waiting_help

from .prompts.waiting import confidence_of, evidence_of, waits_at

PAGE = page("wait-exceeds-ttl", __doc__)


@check("wait-exceeds-ttl", PROMPT_KINDS)
def long_waits_in_prompts(file: SourceFile) -> Iterator[Finding]:
    for prompt, wait in waits_at(file, Pace.EXPIRES):
        gap, lifetime = wait.gap, wait.lifetime
        rates = lifetime.rates
        seconds = max(gap.length.high if gap.length else 0, rates.ttl + 1)
        length = f"up to {gap.length}" if gap.is_bound else gap.length
        yield Finding(
            message=f"a wait of {length} outlasts the cache lifetime of {duration(rates.ttl)}",
            primary=prompt.span(gap.start, gap.end).label(
                "the cache expires between checks" if gap.repeats else "no model turn in this time"
            ),
            why=f"the next request writes the whole context again (lifetime: {lifetime.source})",
            help=waiting_help(lifetime, "tick inside the lifetime, with these steps"),
            confidence=confidence_of(wait),
            estimate=estimates.expired_wait(
                rates, min(seconds, 2 * rates.ttl) if gap.is_bound else seconds, repeats=gap.repeats
            ),
            evidence=evidence_of(prompt, wait),
        )
