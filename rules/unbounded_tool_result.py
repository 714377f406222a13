"""A tool returns a file, a web page, query rows or an MCP result with no cap or paging.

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

## Use instead
```python
from pathlib import Path
from langchain_core.tools import tool

@tool
def read_file(path: str, offset: int = 0) -> str:
    return Path(path).read_text()[offset : offset + 20_000]
```

## Not reported
A limit that is applied by default, a size check that refuses, or a cap in the dispatcher. A file,
address or query that the program fixes, since its author knows the size.
"""

from collections.abc import Iterator

from ctxlint.api import (
    CODE,
    Confidence,
    Evidence,
    Finding,
    Label,
    SourceFile,
    Span,
    check,
    lazy_pattern,
    page,
)
from ctxlint.api.code import (
    Payload,
    head_span,
    hops,
    names_a_shared_cap,
    payloads,
    place_of_read,
    untraced_mcp_results,
)
from ctxlint.api.cost import estimates, rates_for

PAGE = page("unbounded-tool-result", __doc__)

_LARGE_RESULT_TOKENS = 25_000
_NOUNS = {
    "document": "a whole page or document",
    "listing": "every path below a folder",
    "file": "a whole file",
    "http": "a whole HTTP response",
    "database": "every row of a query",
    "mcp": "an MCP server's whole result",
}
# These read a file to work on it, and return a small part.
_NOT_READERS = lazy_pattern(
    r"(?i)edit|write|patch|replace|insert|append|skill|image|media|undo|head|tail"
)
_WRITERS = lazy_pattern(r"(?i)write|insert|update|delete|create|drop|alter|^execute$")
_LISTS = lazy_pattern(r"(?i)list|tree|^ls$")
_FIXED_FILE = lazy_pattern(r"\.\w{2,5}$")
_QUERY_NAME = lazy_pattern(r"(?i)sql|query|statement")


@check("unbounded-tool-result", CODE)
def in_code(file: SourceFile) -> Iterator[Finding]:
    for payload in payloads(file):
        if payload.first.kind in _NOUNS and _is_open_ended(payload) and (route := payload.uncapped):
            related = hops(route.step, "given to the model, whatever its size")
            yield _finding(
                file, head_span(place_of_read(route)), route.tool_name, route.kind, related
            )
    for call in untraced_mcp_results(file):
        yield _finding(file, head_span(call), "", "mcp", ())


def _finding(
    file: SourceFile, span: Span, tool: str, kind: str, related: tuple[Label, ...]
) -> Finding:
    confidence = (
        Confidence.HIGH if related and kind not in ("document", "listing") else Confidence.MEDIUM
    )
    return Finding(
        message=f"{f'`{tool}`' if tool else 'a tool'} returns {_NOUNS[kind]} with no cap",
        primary=span.label("the size of this is not bounded"),
        related=related,
        why="the result stays in the context, and every later request reads it again",
        help="cap the result by default, say that it was cut, and offer an offset",
        confidence=Confidence.LOW if names_a_shared_cap(file.project) else confidence,
        estimate=estimates.carried(rates_for(file.project.config), _LARGE_RESULT_TOKENS),
        evidence=Evidence(tool=tool),
    )


def _is_open_ended(payload: Payload) -> bool:
    """Tell whether the model chooses what is fetched, so that no author knows its size."""
    kind, unbounded = payload.first.kind, [route for route in payload.routes if not route.cap]
    if not unbounded:
        return False
    if kind == "mcp":
        return not set(payload.subject.openings) - {"tools/call"}
    if "download" in payload.first.tool_name:
        return False
    if kind == "document":
        return True
    if kind == "listing":
        is_recursive = payload.call.name in ("rglob", "walk")
        return is_recursive and bool(_LISTS.search(payload.first.tool_name))
    if kind == "file":
        return (
            any(route.is_whole for route in unbounded)
            and not _NOT_READERS.search(payload.first.tool_name)
            and payload.subject.chosen_at is not None
            and not any(map(_FIXED_FILE.search, payload.subject.literals))
        )
    if kind == "database" and _WRITERS.search(payload.first.tool_name):
        return False
    if kind == "database" and not _QUERY_NAME.search(payload.call.source_text.partition("(")[2]):
        return False
    return payload.subject.is_free
