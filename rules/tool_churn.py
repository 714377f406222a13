"""The tool list changes inside a conversation.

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
A list that is chosen once a session, by a setting or by the first task. Taking the tools away for
a run's last step costs one rebuild and has low confidence.
"""

from collections.abc import Iterator

from ctxlint.api import CODE, Evidence, Finding, SourceFile, check, page
from ctxlint.api.cost import estimates, rates_for
from ctxlint.api.loops import head_span, system_lines, tool_changes

PAGE = page("tool-churn", __doc__)

_WHEN = {"request": "chosen again inside the step loop", "turn": "chosen by each user message"}


@check("tool-churn", CODE)
def changing_tools(file: SourceFile) -> Iterator[Finding]:
    for change in tool_changes(file):
        yield Finding(
            message="tool list changes inside a conversation",
            primary=head_span(change.node).label(_WHEN[change.every]),
            related=(head_span(change.request).label("sent ahead of the whole history"),),
            why="tools come first in a request, so each change loses the whole cache",
            help="send one list for the whole conversation, and restrict the choice instead",
            confidence=change.confidence,
            # A condition in the step loop need not flip at every step.
            estimate=estimates.broken_prefix(rates_for(file.project.config), "turn"),
            evidence=Evidence(texts=system_lines(change.request)),
        )
