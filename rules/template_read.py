"""The model reads a template only to substitute values and write it back.

A prompt orders it, or code sends the template to the model and writes the answer to a file.

## Why it costs

The text is paid for as input, again as output at five times the price, and both copies stay in the
context for the rest of the run. A template under 500 tokens gives a note.

## Example

```markdown title=.claude/skills/train/SKILL.md
1. Read `runner.sh.tpl`.
2. Replace `{{JOB}}` with the job's name.
3. Save the result as `run.sh`.
```

```python
from pathlib import Path

def render(client, job):
    template = Path("runner.sh.tpl").read_text()
    order = f"Replace the placeholders in this template with the name {job}: {template}"
    reply = client.responses.create(model=MODEL, input=order)
    Path("run.sh").write_text(reply.output_text)
```

## Use instead

```markdown title=.claude/skills/train/SKILL.md
Render the script on disk, and check that no placeholder is left:
`sed "s|{{JOB}}|$JOB|g" runner.sh.tpl >run.sh && ! grep -n '{{' run.sh`
```

```python
from pathlib import Path

def render(job):
    script = Path("runner.sh.tpl").read_text().replace("{{JOB}}", job)
    assert "{{" not in script
    Path("run.sh").write_text(script)
```

## Not reported

A template that is the outline of a document which the model writes. Blanks that need inference. A
read of the header only. A template that `cp`, `sed` or a program handles.

In code: a request for content that takes judgement.

## In a trace

The model reads a template, leaves it unchanged, and writes out a file of its size. A large template
that is read at the start of a run has medium confidence if no such file follows. The cost is the
carry of the templates.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator

from ctxlint.api import (
    CODE,
    PROMPT_KINDS,
    Confidence,
    Estimate,
    Evidence,
    Finding,
    Severity,
    SourceFile,
    Verification,
    check,
    code,
    judge,
    loops,
    page,
    prompts,
    trace_check,
    traces,
    verdicts,
)
from ctxlint.api.cost import Rates, Usage, amount, estimates, rates_for

from .shared.attribution import commands_in, contradicted, shared_path, was_told
from .shared.result_verdicts import SMALLEST_CAP, carried, file_name, tied_calls

PAGE = page("template-read", __doc__)

_SMALL_TOKENS = 500
_SMALLEST_TRACED = 200  # tokens
_LARGE = 2_000
_OPENING_REQUESTS = 10
_WRITES_TRIED = 50


@check("template-read", PROMPT_KINDS)
def in_prompts(file: SourceFile) -> Iterator[Finding]:
    for prompt in prompts.prompts_in(file):
        for read in prompts.template_reads(prompt):
            tokens, write = read.tokens, read.write
            path = read.template.path if read.template else ""
            size = f" of about {amount(tokens)} tokens" if tokens else ""
            purpose = "copy it" if read.is_copy else "fill in values"
            written = prompt.span(write.start, write.end).label("and is typed out again here")
            yield Finding(
                message=f"a template{size} is read only to {purpose}",
                primary=prompt.span(read.start, read.end).label("the text enters the context"),
                related=() if write.start == read.start else (written,),
                why="it is paid for as input and as output, and both copies stay in the context",
                help=_help(read, path or "TEMPLATE"),
                severity=Severity.NOTE if tokens and tokens < _SMALL_TOKENS else Severity.WARNING,
                confidence=Confidence.HIGH if tokens else Confidence.MEDIUM,
                estimate=_estimate(rates_for(file.project.config), tokens) if tokens else None,
                evidence=Evidence(texts=(prompt.line_at(read.start),), path=path),
            )


def _help(read: prompts.TemplateRead, path: str) -> str:
    if read.is_copy:
        return f"copy it on disk: `cp {path} OUTPUT`"
    return (
        "render it on disk, and check that no placeholder survives:"
        f" `sed 's|SLOT|VALUE|g' {path} >OUTPUT && ! grep -n 'SLOT' OUTPUT`"
    )


def _estimate(rates: Rates, tokens: int) -> Estimate:
    both = estimates.carried(rates, 2 * tokens)
    return Estimate(
        both.ite + round(tokens * rates.output), f"read and written back: {both.assumptions}"
    )


@check("template-read", CODE)
def in_code(file: SourceFile) -> Iterator[Finding]:
    for filling in loops.fillings(file):
        yield Finding(
            message="the model is sent a template only to put values into it",
            primary=code.head_span(filling.read).label("the template is read here"),
            related=(
                code.head_span(filling.order).label("the model is told to substitute values"),
                code.head_span(filling.write).label("its answer is written back here"),
            ),
            why="the text is paid for twice, once as input and once as output",
            help="render it in code, and assert that no placeholder survives",
            confidence=Confidence.MEDIUM,
            estimate=_round_trip(filling),
            evidence=Evidence(path=filling.path),
        )


def _round_trip(filling: loops.Filling) -> Estimate | None:
    template = filling.template
    if template is None:
        return None
    tokens = estimates.tokens_in(len(template.text))
    cost = rates_for(template.project.config).ite(Usage(input=tokens, output=tokens))
    return Estimate(float(round(cost)), f"{amount(tokens)} tokens are read and written once")


@trace_check("template-read")
def in_traces(ledger: traces.Ledger) -> Iterator[traces.TraceFinding]:
    for account in ledger.accounts:
        if account.source_tokens["template reads"] >= _SMALLEST_TRACED:
            yield from _carried_templates(account)


def _carried_templates(account: traces.Account) -> Iterator[traces.TraceFinding]:
    calls = [(step.number, call) for step in account.steps for call in step.request.calls]
    edited = {call.path for _, call in calls if call.kind in ("write", "edit")}
    writes = [
        (number, call.argument_size)
        for number, call in calls
        if call.kind == "write" or (call.kind == "shell" and "<<" in call.command)
    ]
    reads = [
        load
        for load in account.loads
        if load.source == "template reads" and load.tokens >= _SMALLEST_TRACED
        if load.call and not load.call.partial and load.call.path not in edited
    ]
    copied = {load for load in reads if _is_copied(load, writes)}
    loads = [
        load
        for load in reads
        if load in copied or (load.tokens >= _LARGE and load.step.number <= _OPENING_REQUESTS)
    ]
    if loads and (call := max(loads, key=lambda load: load.ite).call):
        others = f" and {len(loads) - 1} more" if len(loads) > 1 else ""
        yield traces.TraceFinding(
            message=f"{amount(sum(load.tokens for load in loads))} tokens of templates"
            f" ({traces.quoted_call(call)}{others}) stay in context"
            f" from request {loads[0].step.number} of {len(account.steps)}",
            help="render the template on disk, and assert that no placeholder survives",
            account=account,
            loads=loads,
            precedence=2,
            confidence=Confidence.HIGH if copied else Confidence.MEDIUM,
            evidence=traces.evidence_of(call),
        )


def _is_copied(load: traces.Load, writes: list[tuple[int, int]]) -> bool:
    size = load.call.result_size if load.call else 0
    first = bisect_left(writes, (load.step.number, 0))
    return any(
        size / 2 <= written <= size * 2 for _, written in writes[first : first + _WRITES_TRIED]
    )


@judge("template-read")
def template_carried(finding: Finding, recording: verdicts.Recording) -> Verification | None:
    if verdict := carried(finding, recording):
        return verdict
    path = finding.evidence.path
    if not path or any(
        c.kind == "read" and not c.partial for *_, c in tied_calls(finding, recording)
    ):
        return None
    for account, _, call in recording.calls_with(file_name(finding)):
        is_quiet = call.kind == "shell" and not call.failed and call.result_size < SMALLEST_CAP
        if is_quiet and _renders(call.command, path) and was_told(finding, recording, account):
            return contradicted(f"the model never reads it, and runs {traces.quoted_call(call)}")
    return None


def _renders(command: str, path: str) -> bool:
    """Tell whether a command takes a template and writes to a file."""
    return any(
        each.stdout_diverted and any(shared_path(path, word) for word in _operands(each))
        for each in commands_in(command)
    )


def _operands(command: verdicts.Command) -> list[str]:
    inputs = (r.target.text for r in command.redirects if r.target and r.operator == "<")
    return [*command.words, *inputs]
