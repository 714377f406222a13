"""A tool returns a file, a web page, query rows or an MCP result with no cap or paging.

Where the source is a service that ctxlint does not know, a tool is taken at its word: one whose
name or description promises a page, a log, a diff, rows or every match is reported unless something
bounds its result. An MCP server that serialises every answer in one place is reported there, once.
So is an adapter that hands a server's tools to a framework as they are. A picture in base64 is
reported where the project has no way to send one as an image. The whole pages that a search
service gives as `raw_content` count as web pages.

A search is reported if none of the code that it runs has a cut or a limit, even where its matches
cannot be followed. A function in a `tools` folder that no code calls is taken for a tool. Both
have medium confidence.

A cut to each line is no cap, and neither is a range with no default or a cut that only compaction
makes. An editing tool is reported for its `view` or `read` command.

A stored definition of a reading tool is reported if it offers no limit or paging.

## Why it costs

The model cannot know a result's size before it asks. One large file or page stays in the context,
and every later request pays to read it again.

## Example

```python
from pathlib import Path
from langchain_core.tools import tool

@tool
def read_file(path: str) -> str:
    return Path(path).read_text()
```

```yaml title=tools.yaml
- name: read_file
  description: Return the whole file.
  input_schema: {type: object, properties: {path: {type: string}}}
```

## Use instead

```python
from pathlib import Path
from langchain_core.tools import tool

@tool
def read_file(path: str, offset: int = 0) -> str:
    return Path(path).read_text()[offset : offset + 20_000]
```

```yaml title=tools.yaml
- name: read_file
  description: Return part of a file.
  input_schema:
    type: object
    properties: {path: {type: string}, offset: {type: integer}, limit: {type: integer}}
```

## Not reported

A limit that is applied by default or that the toolkit's owner sets, a size check that refuses, or a
cap in the dispatcher or in code that wraps the tool. A file, address or query that the program
fixes, since its author knows the size. A field of the result that the loop does not send. A
service's answer to a request that failed. JSON that the program stored under a name of its own.
Calls to an MCP server whose tools the program names itself. A document that is attached as bytes.
A picture that is sent as one. The text of one element of a page that the program picks.

A stored definition whose description states a cap, or whose handler is in the project: then the
code is judged. An MCP client that only starts the project's own server has low confidence.

## In a trace

A call with no limit returns 10,000 tokens or more. The cost is their carry.
"""

from __future__ import annotations

from collections.abc import Iterator

from ctxlint.api import (
    CODE,
    STRUCTURED,
    Confidence,
    Evidence,
    Finding,
    SourceFile,
    Topic,
    check,
    code,
    judge,
    page,
    settings,
    trace_check,
    traces,
)

from .shared.leaks import leak_finding
from .shared.result_verdicts import uncapped

PAGE = page("unbounded-tool-result", __doc__)

_NOUNS = {
    "document": "a whole page or document",
    "log": "a whole log or diff",
    "matches": "every match or path",
    "service": "a service's whole answer",
    "listing": "every path below a folder",
    "picture": "a picture as base64 text",
    "file": "a whole file",
    "http": "a whole HTTP response",
    "database": "every row of a query",
    "mcp": "an MCP server's whole result",
}
_HELP = "cap the result by default, say that it was cut, and offer an offset"
_LARGE = 10_000  # tokens


@check("unbounded-tool-result", CODE, Topic.TOOLS)
def in_code(file: SourceFile) -> Iterator[Finding]:
    for leak in code.uncapped_results(file):
        yield leak_finding(file, leak, _NOUNS[leak.kind], _HELP)


@check("unbounded-tool-result", STRUCTURED)
def in_stored_tools(file: SourceFile) -> Iterator[Finding]:
    for tool in settings.stored_tools(file):
        if (source := tool.unbounded_source) and not tool.has_handler:
            yield Finding(
                message=f"`{tool.name.text}` offers no limit or paging",
                primary=tool.name.span.label("defined here"),
                related=(source.key_span.label("the model chooses what is read"),),
                why="one large result stays in context, and is read again at every later request",
                help="cap the result, and add `offset` and `limit` parameters",
                confidence=Confidence.MEDIUM if tool.promises_everything else Confidence.LOW,
                evidence=Evidence(tool=tool.name.text, texts=(tool.description,)),
            )


@trace_check("unbounded-tool-result")
def in_traces(ledger: traces.Ledger) -> Iterator[traces.TraceFinding]:
    return traces.large_results(
        ledger,
        _LARGE,
        lambda call: call.kind in ("read", "search", "other") and not call.partial,
        "cap the result and offer an offset, or ask for only the part that is needed",
    )


JUDGE = judge("unbounded-tool-result")(uncapped)
