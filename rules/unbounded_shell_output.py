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

from ctxlint.api import CODE, Finding, Fix, SourceFile, check, fixer, page
from ctxlint.api.code import uncapped_outputs
from ctxlint.api.rewrites import fix_of, keep_tail, sink_file

from .carried import leak_finding

PAGE = page("unbounded-shell-output", __doc__)

_KEPT_CHARACTERS = 16_000
_HELP = "log it to a file, and return the exit status, the tail and the file's path"


@check("unbounded-shell-output", CODE)
def in_code(file: SourceFile) -> Iterator[Finding]:
    for leak in uncapped_outputs(file):
        yield leak_finding(file, leak, "a command's output", _HELP)


@fixer("unbounded-shell-output")
def cap(finding: Finding, file: SourceFile) -> Fix | None:
    leaks = uncapped_outputs(sink_file(finding, file)) if file.kind in CODE else ()
    routes = (route for leak in leaks if leak.span == finding.primary.span for route in leak.routes)
    edits = [keep_tail(route.step, _KEPT_CHARACTERS) for route in routes]
    return fix_of("keep the end of the output", *edits) if all(edits) else None
