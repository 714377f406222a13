"""A command's output reaches the model with no cap.

A limit of about a megabyte, such as Node's `maxBuffer`, counts as none.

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

## Not reported
A cap anywhere on the route, on every path that returns: in the tool, a helper, the dispatcher or
an observation template. Commands with short output. Output that the model never sees.

## Fix
Unsafe: keeps the last 16,000 characters of the output.
"""

from collections.abc import Iterator

from ctxlint.api import (
    CODE,
    Confidence,
    Evidence,
    Finding,
    Fix,
    Label,
    SourceFile,
    Span,
    check,
    fixer,
    page,
)
from ctxlint.api.code import (
    Payload,
    head_span,
    hops,
    names_a_shared_cap,
    payloads,
    place_of_call,
    untraced_outputs,
)
from ctxlint.api.cost import estimates, rates_for
from ctxlint.api.rewrites import fix_of, keep_tail, sink_file

PAGE = page("unbounded-shell-output", __doc__)

_KEPT_CHARACTERS = 16_000
_LARGE_OUTPUT_TOKENS = 25_000
_LONG_OUTPUT_WORDS = {"logs", "pytest", "jest", "journalctl", "grep", "rg", "diff", "build", "test"}
_LIMITING_FLAGS = ("--max-count", "--stat", "--name-only", "| head", "| tail")


@check("unbounded-shell-output", CODE)
def in_code(file: SourceFile) -> Iterator[Finding]:
    for payload in payloads(file):
        confidence = _confidence(payload) if payload.first.is_output else None
        if confidence and (route := payload.uncapped):
            related = hops(route.step, "given to the model, whatever its size")
            yield _finding(
                file, head_span(place_of_call(route)), route.tool_name, related, confidence
            )
    for spawn in untraced_outputs(file):
        related = (head_span(spawn.route.node).label("the model chooses the command"),) * bool(
            spawn.tool
        )
        yield _finding(file, head_span(spawn.call), spawn.tool, related, Confidence.MEDIUM)


def _finding(
    file: SourceFile, span: Span, tool: str, related: tuple[Label, ...], confidence: Confidence
) -> Finding:
    return Finding(
        message=f"{f'`{tool}`' if tool else 'a tool'} returns a command's output with no cap",
        primary=span.label("all that this prints is kept"),
        related=related,
        why="the output stays in the context, and every later request reads it again",
        help="log it to a file, and return the exit status, the tail and the file's path",
        confidence=Confidence.LOW if names_a_shared_cap(file.project) else confidence,
        estimate=estimates.carried(rates_for(file.project.config), _LARGE_OUTPUT_TOKENS),
        evidence=Evidence(tool=tool),
    )


def _confidence(payload: Payload) -> Confidence | None:
    subject = payload.subject
    if payload.runs_any_command or payload.first.kind == "terminal":
        return Confidence.HIGH
    if any(route.cap for route in payload.routes) or any(
        flag in text for text in subject.literals for flag in _LIMITING_FLAGS
    ):
        return None
    words = {word for text in subject.literals for word in text.split()[:3]}
    raised = payload.expects_much and subject.chosen_at
    return (
        Confidence.MEDIUM
        if raised or subject.hands_on_command or words & _LONG_OUTPUT_WORDS
        else None
    )


@fixer("unbounded-shell-output")
def cap(finding: Finding, file: SourceFile) -> Fix | None:
    edits = [
        keep_tail(route.step, _KEPT_CHARACTERS)
        for payload in (payloads(sink_file(finding, file)) if file.kind in CODE else ())
        for route in payload.routes
        if route.cap is None and head_span(place_of_call(route)) == finding.primary.span
    ]
    return fix_of("keep the end of the output", *edits) if all(edits) else None
