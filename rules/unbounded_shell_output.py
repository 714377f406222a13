"""A command's output reaches the model with no cap.

A tool returns all of it, or a prompt orders a plainly verbose command bare. A limit of about a
megabyte, such as Node's `maxBuffer`, counts as none.

The model need not write the command line. A script that it wrote counts, and so does a test or a
shell line from the settings, whether its output goes into a tool's result or into a prompt.

In an agent with no known shell tool, a function that takes any command and returns its output is
taken for one at medium confidence, unless it serves a person or its callers fix the command.

## Why it costs

One build or log dump can add tens of thousands of tokens. They stay in the context, and every
later request pays to read them again.

## Example

```python
import subprocess
from langchain_core.tools import tool

@tool
def shell(command: str) -> str:
    done = subprocess.run(command, shell=True, capture_output=True, text=True, timeout=60)
    return done.stdout + done.stderr
```

```markdown title=.claude/commands/fix-ci.md
Read the failure with `gh run view "$RUN" --log`.
```

## Use instead

```python
import subprocess
from langchain_core.tools import tool

@tool
def shell(command: str) -> str:
    with open("last-command.log", "w+") as log:
        done = subprocess.run(command, shell=True, stdout=log, stderr=log, timeout=60)
        log.seek(0)
        return f"exit {done.returncode}; all of it is in {log.name}\\n{log.read()[-8000:]}"
```

```markdown title=.claude/commands/fix-ci.md
Read the failure with `gh run view "$RUN" --log >ci.log 2>&1; echo "exit $?"; tail -n 40 ci.log`.
```

## Not reported

A cap anywhere on the route, on every path that returns: in the tool, a helper, a decorator, a base
class, the dispatcher or an observation template. Commands with short output, or with a count of
lines that has a default. A script of the program's own that answers in JSON. Output that the model
never sees. What a background job printed before it failed to start.

In prompts: output that is filtered, redirected or captured. A plain test or build command, which
the host caps. A command in sample output, in a counter-example or in the source of a script.

## In a trace

A command puts 5,000 tokens or more into the context. The cost is their carry.

## Fix

Unsafe: keeps the last 16,000 characters of the output. In an instruction file, logs the output and
shows the status and the tail.
"""

from __future__ import annotations

from collections.abc import Iterator

from ctxlint.api import (
    CODE,
    INSTRUCTION_FILES,
    PROMPT_KINDS,
    Confidence,
    Edit,
    Evidence,
    Finding,
    Fix,
    SourceFile,
    Topic,
    check,
    code,
    fixer,
    judge,
    page,
    prompts,
    rewrites,
    trace_check,
    traces,
)
from ctxlint.api.cost import amount, estimates, rates_for

from .shared.leaks import leak_finding
from .shared.result_verdicts import uncapped

PAGE = page("unbounded-shell-output", __doc__)

_KEPT_CHARACTERS = 16_000
_HELP = "log it to a file, and return the exit status, the tail and the file's path"
_LARGE = 5_000  # tokens


@check("unbounded-shell-output", CODE, Topic.TOOLS)
def in_code(file: SourceFile) -> Iterator[Finding]:
    for leak in code.uncapped_outputs(file):
        yield leak_finding(file, leak, "a command's output", _HELP)


@check("unbounded-shell-output", PROMPT_KINDS)
def in_prompts(file: SourceFile) -> Iterator[Finding]:
    for prompt in prompts.prompts_in(file):
        cap = prompt.host.output_tokens
        for output in prompts.uncapped_outputs(prompt):
            yield Finding(
                message=f"the model is told to print {output.prints}",
                primary=prompt.span(output.start, output.end).label("nothing limits this output"),
                why=f"each run adds up to {amount(cap)} tokens, which every later request reads",
                help=(
                    "keep the output in a file, show the status and the tail, and search the file"
                    f" for more: `{prompts.logged(' '.join(output.command.split()) or 'COMMAND')}`"
                ),
                confidence=Confidence.LOW if output.doubtful else Confidence.MEDIUM,
                estimate=estimates.carried(rates_for(file.project.config), cap),
                evidence=Evidence(texts=(prompt.line_at(output.start),), command=output.command),
            )


@trace_check("unbounded-shell-output")
def in_traces(ledger: traces.Ledger) -> Iterator[traces.TraceFinding]:
    return traces.large_results(
        ledger,
        _LARGE,
        lambda call: call.kind in ("shell", "wait"),
        "log the output to a file, and return the status, the tail and the path",
    )


JUDGE = judge("unbounded-shell-output")(uncapped)


@fixer("unbounded-shell-output")
def cap(finding: Finding, file: SourceFile) -> Fix | None:
    leaks = code.uncapped_outputs(rewrites.sink_file(finding, file)) if file.kind in CODE else ()
    routes = (route for leak in leaks if leak.span == finding.primary.span for route in leak.routes)
    edits = [rewrites.keep_tail(route.step, _KEPT_CHARACTERS) for route in routes]
    return rewrites.fix_of("keep the end of the output", *edits) if all(edits) else None


@fixer("unbounded-shell-output")
def log_status_and_tail(finding: Finding, file: SourceFile) -> Fix | None:
    # In a string or a value, the new quotes would need that language's escapes.
    for prompt in prompts.prompts_in(file) if file.kind in INSTRUCTION_FILES else ():
        for output in prompts.uncapped_outputs(prompt):
            span = prompt.span(output.start, output.end)
            if span == finding.primary.span and output.stands_alone:
                edit = Edit(span, prompts.logged(output.command))
                return Fix("log the output, and show the status and the tail", (edit,))
    return None
