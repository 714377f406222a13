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
"""

from collections.abc import Iterator

from ctxlint.api import CODE, Confidence, Evidence, Finding, Severity, SourceFile, check, page
from ctxlint.api.code import head_span
from ctxlint.api.cost import estimates, rates_for
from ctxlint.api.loops import routings, system_lines
from ctxlint.api.requests import switches, system_texts

PAGE = page("request-setting-churn", __doc__)


@check("request-setting-churn", CODE)
def in_code(file: SourceFile) -> Iterator[Finding]:
    for switch in switches(file):
        rates, setting = rates_for(file.project.config), switch.setting
        loses = estimates.broken_prefix if "model" in setting else estimates.rewritten_history
        deliberate = switch.once and "choice" in setting.lower()
        yield Finding(
            message=f"`{setting}` is switched inside a conversation",
            primary=head_span(switch.decision).label("decided anew as the history grows"),
            related=(head_span(switch.call.call).label("sent here"),),
            why="the cached history is lost at each switch, and is paid for again",
            help=f"keep `{setting}` fixed, and hand work that needs another to a separate"
            " conversation",
            severity=Severity.NOTE if switch.once else Severity.WARNING,
            confidence=Confidence.LOW if deliberate else Confidence.MEDIUM,
            estimate=None if switch.once else loses(rates, "turn"),
            evidence=Evidence(texts=system_texts(switch.call)),
        )


@check("request-setting-churn", CODE)
def in_routers(file: SourceFile) -> Iterator[Finding]:
    for decision, request in routings(file):
        if any(switch.call.call is request for switch in switches(file)):
            continue
        yield Finding(
            message="`model` is switched inside a conversation",
            primary=head_span(decision).label("decided anew for each message"),
            related=(head_span(request).label("sent here"),),
            why="each model has a cache of its own, so a switch pays for the history again",
            help="route once for a conversation, and hand work that needs another model to a"
            " separate one",
            confidence=Confidence.MEDIUM,
            estimate=estimates.broken_prefix(rates_for(file.project.config), "turn"),
            evidence=Evidence(texts=system_lines(request)),
        )
