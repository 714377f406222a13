"""A command that the model chooses can block for ever.

That includes a fixed program that is given open-ended work, and code that Python's `exec` runs.
A deadline does not count if it is tested only when a line is printed, or covers only the start.

In an agent with no known shell tool, a function that takes any command is taken for one at medium
confidence, unless it serves a person or its callers fix the command.

## Why it costs

A server, a watcher or a prompt for input never exits. The run hangs until a person notices, and by
then the cache has expired, so the whole context is written again.

## Example

```python
import subprocess
from langchain_core.tools import tool

@tool
def shell(command: str) -> str:
    return subprocess.run(command, shell=True, capture_output=True, text=True).stdout[-8000:]
```

## Use instead

```python
import subprocess
from langchain_core.tools import tool

@tool
def shell(command: str) -> str:
    done = subprocess.run(command, shell=True, capture_output=True, text=True, timeout=120)
    return done.stdout[-8000:]
```

## Not reported

A deadline around the wait, a timer that kills the process, or a deadline in the dispatcher, a
decorator or a base class. A job that is started detached, or that its tool does not wait for. A
terminal that is kept open. A program that runs under `timeout`, or has one among its options. A
command that the program fixes, with only a name or a path filled in. A module that nothing imports,
where most of those beside it are imported.

## Fix

Unsafe: adds a timeout of 120 seconds to a call that takes one.
"""

from __future__ import annotations

from collections.abc import Iterator

from ctxlint.api import (
    CODE,
    Evidence,
    Finding,
    Fix,
    SourceFile,
    Topic,
    check,
    code,
    fixer,
    page,
    rewrites,
)

PAGE = page("shell-without-timeout", __doc__)

_SECONDS = 120


@check("shell-without-timeout", CODE, Topic.TOOLS)
def in_code(file: SourceFile) -> Iterator[Finding]:
    for command in code.commands(file):
        if not command.has_deadline:
            ends = (command.route.root.node, command.route.node)
            tool = next((end for end in ends if end.scope is not command.call.scope), None)
            yield Finding(
                message="a command that the model chooses has no timeout",
                primary=code.head_span(command.call).label("nothing ends the wait for this"),
                related=(code.head_span(tool).label("the tool waits for it"),) if tool else (),
                why="a command that never exits hangs the run, and the cache expires meanwhile",
                help="set a default timeout under the cache lifetime, and kill the process group",
                confidence=command.confidence,
                evidence=Evidence(tool=command.tool),
            )


@fixer("shell-without-timeout")
def add_timeout(finding: Finding, file: SourceFile) -> Fix | None:
    for command in (*code.commands(rewrites.sink_file(finding, file)), *code.commands(file)):
        if code.head_span(command.call) == finding.primary.span:
            return rewrites.fix_of(
                "add a timeout", rewrites.with_timeout(command.call, command.route, _SECONDS)
            )
    return None
