"""Many or large files are loaded whole at the start of a run.

## Why it costs

What enters the context at the first request is read again by every later one. 25k tokens carried
through 100 requests cost 280k input-token equivalents, whether or not the run needs them. The rule
reports `@` imports and orders to read ahead of the work that come to 12,500 tokens (50 KB) or more.

## Example

```markdown title=.claude/agents/backend.md
Before you do anything else, read `docs/api-reference.md` in full (about 9,000 lines).
```

## Use instead

```markdown title=.claude/agents/backend.md
When a step touches an endpoint, find it with `grep -n` in `docs/api-reference.md` and read only
that section.
```

## Not reported

Small files. A table of what to read under which condition. One step file at a time. Reading that a
subagent does and summarises. The user's own files, whose size cannot be known, unless the prompt
states it or orders a whole folder read in full. These have low confidence: imports in a subagent's
file, a subagent's read of under 15,000 tokens, and a command that imports little but its own
procedure.

## In a trace

A run of 40 requests or more loads 20,000 tokens of whole files in its first eight. Files that the
agent goes on to edit are left out. The cost is the carry of the rest.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import takewhile

from ctxlint.api import (
    PROMPT_KINDS,
    Confidence,
    Evidence,
    Finding,
    SourceFile,
    Verification,
    check,
    judge,
    page,
    prompts,
    trace_check,
    traces,
    verdicts,
)
from ctxlint.api.cost import amount, estimates, rates_for

from .shared.result_verdicts import tie_of

PAGE = page("early-bulk-read", __doc__)

_BULK_TOKENS = 12_500
_FILES_SHOWN = 5
_LONG_RUN = 40  # requests
_OPENING_REQUESTS = 8
_BULK_TRACED = 20_000  # tokens


@check("early-bulk-read", PROMPT_KINDS)
def in_prompts(file: SourceFile) -> Iterator[Finding]:
    for prompt in prompts.prompts_in(file):
        for load in prompts.early_loads(prompt, _BULK_TOKENS):
            tokens, count = load.tokens, sum(each.files for each in load.files)
            largest = sorted(load.files, key=lambda each: -each.tokens)[:_FILES_SHOWN]
            size = f"about {amount(tokens)} tokens" if tokens else "many whole files"
            size += f" in {count} files" if count > 1 else ""
            verb = "imported" if load.is_import else "read"
            # No host documents that it expands imports in a subagent's file.
            may_not_load = load.is_import and prompt.role is prompts.Role.SUBAGENT
            sure = Confidence.HIGH if count > 1 else Confidence.MEDIUM
            rates = rates_for(file.project.config)
            yield Finding(
                message=f"{size} are {verb} before the work starts",
                primary=prompt.span(load.start, load.end).label("loaded whatever the task needs"),
                related=tuple(
                    prompt.span(each.reference.start, each.reference.end).label(
                        f"about {amount(each.tokens)} tokens"
                    )
                    for each in sorted(largest, key=lambda each: each.reference.start)
                ),
                why="every later request of the run reads them again",
                help=(
                    "name each file at the step that needs it and read only the section that"
                    " applies, or have a subagent read them and return a summary"
                ),
                confidence=Confidence.LOW if may_not_load or load.doubtful else sure,
                estimate=estimates.carried(rates, tokens, from_start=True) if tokens else None,
                evidence=Evidence(
                    texts=(prompt.line_at(load.start),),
                    path=largest[0].reference.path if largest else "",
                ),
            )


@trace_check("early-bulk-read")
def in_traces(ledger: traces.Ledger) -> Iterator[traces.TraceFinding]:
    for account in ledger.accounts:
        if len(account.steps) < _LONG_RUN or account.agent.continued:
            continue
        loads = [
            load
            for load in takewhile(lambda load: load.step.number <= _OPENING_REQUESTS, account.loads)
            if (call := load.call) and call.kind == "read" and load.source != "template reads"
            if not call.partial
        ]
        if sum(load.tokens for load in loads) < _BULK_TRACED:
            continue
        edited = {
            call.path
            for step in account.steps
            for call in step.request.calls
            if call.kind in ("write", "edit")
        }
        loads = [load for load in loads if load.call and load.call.path not in edited]
        tokens = sum(load.tokens for load in loads)
        if tokens >= _BULK_TRACED and (call := max(loads, key=lambda load: load.ite).call):
            yield traces.TraceFinding(
                message=f"{amount(tokens)} tokens of files, such as {traces.quoted_call(call)}, are"
                f" loaded in the first {loads[-1].step.number} of {len(account.steps)} requests",
                help="read each file when it is needed, or have a subagent read them and sum up",
                account=account,
                loads=loads,
                precedence=1,
                evidence=traces.evidence_of(call),
            )


@judge("early-bulk-read")
def read_early(finding: Finding, recording: verdicts.Recording) -> Verification | None:
    is_tied = tie_of(finding, recording)
    waste = [
        found
        for found in recording.waste_of(finding.rule)
        if any(load.call and is_tied(found.account, load.call) for load in found.loads)
    ]
    return recording.confirm(waste[0].message, waste) if waste else None
