"""A loop of model calls and tool calls has no limit on steps, cost or time.

The loop is in your code, or in a framework that has no cap unless one is given, such as
`tool_runner`. A config file that switches off every cap is reported too.

## Why it costs

The loop ends only when the model stops asking for tools. A model that is stuck repeats itself,
and each step sends the whole history again, so the cost of a runaway grows with the square of
its length. Nothing stops it short of the context window, or with compaction, of the account's
limit.

## Example

```python
def solve(client, messages):
    while True:
        reply = client.chat.completions.create(model=MODEL, messages=messages, tools=TOOLS)
        calls = reply.choices[0].message.tool_calls
        if not calls:
            return reply
        messages += [reply.choices[0].message, *map(run_tool, calls)]
```

```yaml title=agent.yaml
agent:
  step_limit: 0
  cost_limit: 0
```

## Use instead

Set a cap at about twice the 95th percentile of your good runs, and say so when it is reached.

```python
def solve(client, messages, max_steps=60):
    for _ in range(max_steps):
        reply = client.chat.completions.create(model=MODEL, messages=messages, tools=TOOLS)
        calls = reply.choices[0].message.tool_calls
        if not calls:
            return reply
        messages += [reply.choices[0].message, *map(run_tool, calls)]
    raise RuntimeError(f"no answer after {max_steps} steps")
```

```yaml title=agent.yaml
agent:
  step_limit: 120
  cost_limit: 0
```

## Not reported

- A loop that waits for a person, drains a stream or retries one request.
- A limit that a helper or a predicate enforces, or a deadline around the loop.
- A loop that leaves when it catches an error such as `StepLimitExceeded`.
- A limit that is off by default, if any code or setting gives it a number for the main run.
- A framework's loop that has a default cap, and a cap that a config leaves out or empty.

A count of failures in a row is not a cap: a run whose every step succeeds never reaches it.
Nor is a `range` of about 10,000 steps or more.
"""

from __future__ import annotations

from collections.abc import Iterator

from ctxlint.api import (
    CODE,
    STRUCTURED,
    Confidence,
    Finding,
    SourceFile,
    check,
    code,
    loops,
    page,
    requests,
    settings,
)

from .shared.exposures import exposure_finding

PAGE = page("unbounded-agent-loop", __doc__)


@check("unbounded-agent-loop", CODE)
def in_code(file: SourceFile) -> Iterator[Finding]:
    for loop in loops.agent_loops(file):
        if loops.cap_of(loop) is None:
            yield Finding(
                message="agent loop has no limit on steps, cost or time",
                primary=loop.span.label(
                    "calls itself after every tool call"
                    if loop.recursion
                    else "repeats for as long as the model asks for tools"
                ),
                related=(
                    loop.turn[-1].callee.span.label("the model is asked here"),
                    code.head_span(loop.tool_run).label("its tool calls are handled here"),
                ),
                why="a stuck model sends the whole history again at every step",
                help="count the steps and stop at about twice the p95 of good runs",
                confidence=loop.confidence,
            )


@check("unbounded-agent-loop", CODE)
def in_library_options(file: SourceFile) -> Iterator[Finding]:
    for found in requests.exposures(file, "no-step-limit"):
        call = found.call
        if loops.is_capped_from_outside(call):
            continue
        option = next((f"`{name}`" for name in call.form.step_limit), "a step limit")
        yield exposure_finding(
            found,
            message=f"`{call.name}` leaves the agent's loop with no practical limit on steps",
            label="only the model can end the run",
            why="a run that goes in circles pays for its whole context again at every step",
            help=f"set {option}, at about twice the p95 of good runs",
        )


@check("unbounded-agent-loop", STRUCTURED)
def in_config(file: SourceFile) -> Iterator[Finding]:
    for first, *others in settings.switched_off_caps(file):
        is_explicit = any(cap.scalar is not None for cap in (first, *others))
        yield Finding(
            message=f"`{first.key}` is switched off, and nothing else here caps the agent",
            primary=first.key_span.label("no cap"),
            related=tuple(cap.key_span.label("also off") for cap in others),
            why="a run that goes astray pays for its whole context at every step, without end",
            help="set a cap, at about twice the p95 of good runs",
            confidence=Confidence.MEDIUM if is_explicit else Confidence.LOW,
        )
