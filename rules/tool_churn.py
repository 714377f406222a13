"""The tool list changes inside a conversation.

The harness chooses the tools anew, gives a phase or a plan mode its own, or leaves them out to get
an answer. Or a framework's option does, such as `activeTools` or a tool retriever. A list that is
made for each request counts if it goes by the newest message, the count of steps, a plan mode or
the tools loaded so far, or if the model has a tool that creates tools or connects an MCP server.

## Why it costs

Tools come first in a request, ahead of the system prompt and the history. Adding, removing or
reordering one loses the whole cache, so a list that is trimmed to save a few hundred tokens makes
the next request write tens of thousands again.

## Example

```python
def answer(client, history, question):
    history.append({"role": "user", "content": question})
    tools = select_tools(question)
    return client.chat.completions.create(model=MODEL, messages=history, tools=tools)
```

## Use instead

Send one list for the whole conversation. To narrow the choice, use the provider's list of allowed
tools or its deferred loading, or refuse the call when it comes.

```python
def answer(client, history, question):
    history.append({"role": "user", "content": question})
    return client.chat.completions.create(model=MODEL, messages=history, tools=TOOLS)
```

## Not reported

A list that is chosen once a session, by a setting or by the first task. A request that replaces
another, or that has a history of its own.

## In a trace

A tool is added or removed inside a conversation.
"""

from __future__ import annotations

from collections.abc import Iterator

from ctxlint.api import (
    CODE,
    Evidence,
    Finding,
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

from .shared.exposures import exposure_finding
from .shared.request_verdicts import in_its_runs

PAGE = page("tool-churn", __doc__)

_WHEN = {"request": "chosen again inside the step loop", "turn": "chosen by each user message"}


@check("tool-churn", CODE)
def in_code(file: SourceFile) -> Iterator[Finding]:
    for change in loops.tool_changes(file):
        here, there = _WHEN[change.every], "sent ahead of the whole history"
        if change.is_switch:
            here, there = "the same history goes on with other tools", "the switch turns on this"
        yield Finding(
            message="tool list changes inside a conversation",
            primary=code.head_span(change.node).label(here),
            related=(code.head_span(change.request).label(there),),
            why="tools come first in a request, so each change loses the whole cache",
            help="send one list for the whole conversation, and restrict the choice instead",
            confidence=change.confidence,
            # A condition in the step loop need not flip at every step.
            estimate=estimates.broken_prefix(rates_for(file.project.config), "turn"),
            evidence=Evidence(texts=loops.system_lines(change.request)),
        )


@check("tool-churn", CODE)
def in_library_options(file: SourceFile) -> Iterator[Finding]:
    for found in requests.exposures(file, "varying-tools"):
        yield exposure_finding(
            found,
            message=f"{found.subject} changes the tool list inside a conversation",
            label="the tools are chosen anew for each request",
            why="tools come first in a request, so a change loses the whole cache",
            help="choose the tools once for a conversation",
            estimate=estimates.broken_prefix(rates_for(file.project.config), "turn"),
        )


@trace_check("tool-churn")
def in_traces(ledger: traces.Ledger) -> Iterator[traces.TraceFinding]:
    return traces.broken_by(
        ledger,
        lambda found: found.section == "tools" and found.kind in ("added", "removed"),
        "the list of tools changes",
        "send one list for the whole conversation, and restrict the choice instead",
    )


JUDGE = judge("tool-churn")(in_its_runs)
