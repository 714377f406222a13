"""A loop of model calls and tool calls has no limit on steps, cost or time.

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

## Not reported
- A loop that waits for a person, drains a stream or retries one request.
- A limit that a helper or a predicate enforces, or a deadline around the loop.
- A limit that is off by default, if any code or setting of the project gives it a number.
- A framework's loop that has a default cap.

A count of failures in a row is not a cap: a run whose every step succeeds never reaches it.
"""

from collections.abc import Iterator

from ctxlint.api import CODE, Finding, SourceFile, check, page
from ctxlint.api.loops import agent_loops, cap_of, head_span

PAGE = page("unbounded-agent-loop", __doc__)


@check("unbounded-agent-loop", CODE)
def uncapped_loops(file: SourceFile) -> Iterator[Finding]:
    for loop in agent_loops(file):
        if cap_of(loop) is None:
            yield Finding(
                message="agent loop has no limit on steps, cost or time",
                primary=loop.span.label(
                    "calls itself after every tool call"
                    if loop.recursion
                    else "repeats for as long as the model asks for tools"
                ),
                related=(
                    loop.turn[-1].callee.span.label("the model is asked here"),
                    head_span(loop.tool_run).label("its tool calls are handled here"),
                ),
                why="a stuck model sends the whole history again at every step",
                help="count the steps and stop at about twice the p95 of good runs",
                confidence=loop.confidence,
            )
