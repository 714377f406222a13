"""The model, or a setting that the cache depends on, is switched inside a conversation.

Those settings are thinking, effort, speed and `tool_choice` for Claude, and reasoning effort,
output format, verbosity and service tier for OpenAI.

## Why it costs

Each model has its own cache, and a change of one of these settings discards at least the cached
history. The request after a switch pays for all of that again, which often costs more than the
cheaper model or setting saves. A switch at one fixed step is a note.

## Example

```python
def solve(client, messages, tools):
    for _ in range(40):
        model = "claude-opus-5" if looks_hard(messages) else "claude-haiku-4-5"
        reply = client.messages.create(model=model, tools=tools, messages=messages)
        messages += run_tools(reply)
```

## Use instead

```python
def solve(client, messages, tools):
    model = "claude-opus-5" if looks_hard(messages) else "claude-haiku-4-5"
    for _ in range(40):
        reply = client.messages.create(model=model, tools=tools, messages=messages)
        messages += run_tools(reply)
```

## Not reported

A choice made once for a conversation, or for a separate one. A fallback after an error. A switch
that the user asks for with a command. Forcing or forbidding a tool at one fixed step has low
confidence.

## In a trace

The model, thinking or tool choice switches inside a conversation. In a host's log one switch is a
person's choice, so it takes two.
"""

from __future__ import annotations

from collections.abc import Iterator

from ctxlint.api import (
    CODE,
    Confidence,
    Evidence,
    Finding,
    Severity,
    SourceFile,
    check,
    code,
    judge,
    loops,
    page,
    requests,
    trace_check,
    traces,
)
from ctxlint.api.cost import estimates, rates_for

from .shared.request_verdicts import in_its_runs

PAGE = page("request-setting-churn", __doc__)


@check("request-setting-churn", CODE)
def in_code(file: SourceFile) -> Iterator[Finding]:
    for switch in requests.switches(file):
        rates, setting = rates_for(file.project.config), switch.setting
        loses = estimates.broken_prefix if "model" in setting else estimates.rewritten_history
        deliberate = switch.once and "choice" in setting.lower()
        yield Finding(
            message=f"`{setting}` is switched inside a conversation",
            primary=code.head_span(switch.decision).label("decided anew as the history grows"),
            related=(code.head_span(switch.call.call).label("sent here"),),
            why="the cached history is lost at each switch, and is paid for again",
            help=f"keep `{setting}` fixed, and hand work that needs another to a separate"
            " conversation",
            severity=Severity.NOTE if switch.once else Severity.WARNING,
            confidence=Confidence.LOW if deliberate else Confidence.MEDIUM,
            estimate=None if switch.once else loses(rates, "turn"),
            evidence=Evidence(texts=requests.system_texts(switch.call)),
        )


@check("request-setting-churn", CODE)
def in_routers(file: SourceFile) -> Iterator[Finding]:
    for decision, request in loops.routings(file):
        if any(
            switch.call.call is request or switch.decision.scope is decision.scope
            for switch in requests.switches(file)
        ):
            continue
        yield Finding(
            message="`model` is switched inside a conversation",
            primary=code.head_span(decision).label("decided anew for each message"),
            related=(code.head_span(request).label("sent here"),) if request else (),
            why="each model has a cache of its own, so a switch pays for the history again",
            help="route once for a conversation, and hand work that needs another model to a"
            " separate one",
            confidence=Confidence.MEDIUM,
            estimate=estimates.broken_prefix(rates_for(file.project.config), "turn"),
            evidence=Evidence(texts=loops.system_lines(request)),
        )


@trace_check("request-setting-churn")
def in_traces(ledger: traces.Ledger) -> Iterator[traces.TraceFinding]:
    for account in ledger.accounts:
        steps = [found.step for found in account.rebuilds if found.cause in ("model", "settings")]
        if len(steps) >= (1 if account.steps[-1].request.sent else 2):
            names = {name for step in steps for name in step.request.changed_settings or ["model"]}
            yield traces.TraceFinding(
                message=f"a change of {' or '.join(map(traces.quoted, sorted(names)))}"
                f" rebuilds the cache in {len(steps)} of {len(account.steps)} requests",
                help="keep these settings fixed, or use them in a separate conversation",
                account=account,
                misses=steps,
            )


JUDGE = judge("request-setting-churn")(in_its_runs)
