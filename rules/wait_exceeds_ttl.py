"""A sleep, a blocking command or an interval outlasts the prompt cache.

A prompt orders the wait, code waits between two turns of one conversation, or a config sets an
interval that a prompt acts on or a waiting tool's default.

## Why it costs

After a gap longer than the cache lifetime, the next request writes the whole context again. At
usual prices that costs as much as 12.5 turns that read it. The lifetime comes from `cache-ttl`, the
host's settings files or the model; a subagent has its own.

## Example

```markdown title=.claude/agents/tester.md
Run `make soak` in the foreground and wait for it. It takes about ten minutes.
```

```yaml title=agent.yaml
poll_interval_seconds: 600
instructions: Look at the job, pause for `poll_interval_seconds`, and report when it ends.
```

```python
import time

def watch(client, messages, job):
    while job.running():
        time.sleep(600)
        messages.append({"role": "user", "content": f"Check the job: {job.status()}"})
        client.chat.completions.create(model=MODEL, messages=messages)
```

## Use instead

Detach the job, and tick just inside the lifetime.

```markdown title=.claude/agents/tester.md
1. Launch the test: `nohup sh -c 'make soak; echo $? >soak.rc' >soak.log 2>&1 &`.
2. Wait in one call: `for i in $(seq 48); do [ -e soak.rc ] && break; sleep 5; done`.
3. Repeat step 2 until `soak.rc` exists.
```

```yaml title=agent.yaml
poll_interval_seconds: 240
instructions: Look at the job, pause for `poll_interval_seconds`, and report when it ends.
```

```python
import time

def watch(client, messages, job):
    while job.running():
        time.sleep(240)
        messages.append({"role": "user", "content": f"Check the job: {job.status()}"})
        client.chat.completions.create(model=MODEL, messages=messages)
```

## Not reported

A wait that the long lifetime covers, where that is on. One wait that is known to last past the
crossover (50 minutes at usual prices), since one rebuild is then cheaper than ticking; a timeout is
only an upper bound. A timeout on a background launch, in sample code, or on a job that is not
plainly slow.

In code: a schedule that starts a new conversation each time, or a back-off after an error. In
config: a timeout, or an interval that only code reads.

## In a trace

The cache expired while the agent waited for a tool, a subagent or a notice. A person who was away,
a permission prompt and a wait past the crossover are left out. The cost is what the rebuilds cost
over reads.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from msgspec import structs

from ctxlint.api import (
    CODE,
    PROMPT_KINDS,
    STRUCTURED,
    Confidence,
    Evidence,
    Finding,
    Label,
    SourceFile,
    Verification,
    check,
    code,
    judge,
    loops,
    page,
    prompts,
    settings,
    trace_check,
    traces,
    verdicts,
)
from ctxlint.api.cost import Rates, amount, duration, estimates, laws, rates_for

from .shared.attribution import contradicted
from .shared.wait_verdicts import is_about, is_its_wait
from .shared.waiting import confidence_of, evidence_of, waits_at

PAGE = page("wait-exceeds-ttl", __doc__)


@check("wait-exceeds-ttl", PROMPT_KINDS)
def in_prompts(file: SourceFile) -> Iterator[Finding]:
    for prompt, wait in waits_at(file, prompts.Pace.EXPIRES):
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
            help=prompts.waiting_help(lifetime, "tick inside the lifetime, with these steps"),
            confidence=confidence_of(wait),
            estimate=estimates.expired_wait(
                rates, min(seconds, 2 * rates.ttl) if gap.is_bound else seconds, repeats=gap.repeats
            ),
            evidence=evidence_of(prompt, wait),
        )


@check("wait-exceeds-ttl", CODE)
def in_code(file: SourceFile) -> Iterator[Finding]:
    for wait in loops.waits(file):
        if not wait.seconds or not wait.keeps_history or wait.pace is not prompts.Pace.EXPIRES:
            continue
        rates, seconds = wait.rates, max(wait.seconds, wait.rates.ttl + 1)
        length = f"{'up to ' * wait.is_upper_bound}{duration(wait.seconds)}"
        yield Finding(
            message=f"a wait of {length} outlasts the cache lifetime of {duration(rates.ttl)}",
            primary=code.head_span(wait.call).label("no model turn in this time"),
            related=(code.head_span(wait.turn).label("the conversation goes on here"),),
            why="the next request writes the whole context again",
            help=f"ask for the long lifetime, or {estimates.crossover_advice(rates)}",
            confidence=Confidence.MEDIUM if wait.is_upper_bound else Confidence.HIGH,
            estimate=estimates.expired_wait(
                rates,
                min(seconds, 2 * rates.ttl) if wait.is_upper_bound else seconds,
                repeats=wait.repeats,
            ),
            evidence=Evidence(seconds=wait.seconds),
        )


@check("wait-exceeds-ttl", STRUCTURED)
def in_config(file: SourceFile) -> Iterator[Finding]:
    for interval in settings.model_intervals(file):
        lifetime = prompts.lifetime_of(interval.prompt)
        if lifetime.pace(interval.seconds) is prompts.Pace.EXPIRES:
            uses = (interval.use.span.label("the model waits here"),) if interval.use else ()
            place = interval.value.key_span.label("the cache expires between checks")
            yield _config_finding(
                interval.value.key, interval.seconds, lifetime.rates, (place, *uses)
            )
    for tool in settings.stored_tools(file):
        if wait := tool.default_wait:
            default, seconds = wait
            rates = rates_for(file.project.config)
            if rates.ttl <= seconds <= laws.crossover_seconds(rates):
                place = default.span.label("no model turn in this time")
                yield _config_finding(tool.name.text, seconds, rates, (place,), tool.name.text)


def _config_finding(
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


@trace_check("wait-exceeds-ttl")
def in_traces(ledger: traces.Ledger) -> Iterator[traces.TraceFinding]:
    for account in ledger.accounts:
        if not account.rebuilds:
            continue
        by_tool: defaultdict[str, list[traces.Rebuild]] = defaultdict(list)
        for rebuild in filter(_is_avoidable, account.rebuilds):
            by_tool[rebuild.wait.call.name if rebuild.wait.call else ""].append(rebuild)
        for rebuilds in by_tool.values():
            worst = max(rebuilds, key=lambda rebuild: rebuild.step.miss_ite)
            call, rates, seconds = (
                worst.wait.call,
                worst.step.rates,
                worst.gap or traces.cache_age(worst.step),
            )
            # A host's log does not show how long it asked for permission before a command ran.
            is_unsure = ledger.session.hosted and len(rebuilds) == 1 and _could_be_quick(call)
            waits = f"{len(rebuilds)} waits, such as one" if len(rebuilds) > 1 else "one wait,"
            yield traces.TraceFinding(
                message=f"{waits} of {int(seconds)} s for"
                f" {traces.quoted_call(call) if call else 'a background task'},"
                f"{' or for permission to run it,' if is_unsure else ''} outlasted the"
                f" cache's {duration(rates.ttl)}, and"
                f" {amount(sum(rebuild.tokens for rebuild in rebuilds))} tokens were sent again",
                help=f"launch the job detached and {estimates.crossover_advice(rates)}",
                account=account,
                misses=[rebuild.step for rebuild in rebuilds],
                confidence=Confidence.MEDIUM if is_unsure else Confidence.HIGH,
                evidence=traces.evidence_of(call, seconds) if call else Evidence(seconds=seconds),
            )


def _could_be_quick(call: traces.ToolCall | None) -> bool:
    return bool(call and call.kind == "shell" and not call.timeout and "sleep" not in call.command)


def _is_avoidable(rebuild: traces.Rebuild) -> bool:
    return (
        rebuild.cause == "expiry"
        and rebuild.wait.on in ("tool", "notice")
        and traces.cache_age(rebuild.step) <= laws.crossover_seconds(rebuild.step.rates)
    )


@judge("wait-exceeds-ttl")
def outlasted(finding: Finding, recording: verdicts.Recording) -> Verification | None:
    def is_tied(account: traces.Account, step: traces.Step) -> bool:
        calls: list[traces.ToolCall | None] = [*step.previous.calls] if step.previous else []
        return any(
            is_its_wait(finding, recording, account, call, traces.cache_age(step))
            for call in calls or [None]
        )

    waste = []
    for found in recording.waste_of(finding.rule):
        if misses := [step for step in found.misses if is_tied(found.account, step)]:
            waste.append(structs.replace(found, misses=misses))
    if waste:
        gap = duration(round(traces.cache_age(waste[0].misses[0])))
        return recording.confirm(f"the cache is rebuilt after a wait of {gap}", waste)
    waits = [
        step
        for account, step in recording.pauses
        if is_about(finding.evidence.seconds, traces.cache_age(step)) and is_tied(account, step)
    ]
    if waits and all(step.request.usage.cache_read > step.kept / 2 for step in waits):
        return contradicted(
            f"the cache is still read after a wait of {duration(round(traces.cache_age(waits[0])))}"
        )
    return None
