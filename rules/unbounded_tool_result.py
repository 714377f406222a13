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

from ctxlint.api import CODE, Finding, SourceFile, check, page
from ctxlint.api.code import uncapped_results

from .carried import leak_finding

PAGE = page("unbounded-tool-result", __doc__)

_NOUNS = {
    "document": "a whole page or document",
    "listing": "every path below a folder",
    "file": "a whole file",
    "http": "a whole HTTP response",
    "database": "every row of a query",
    "mcp": "an MCP server's whole result",
}
_HELP = "cap the result by default, say that it was cut, and offer an offset"


@check("unbounded-tool-result", CODE)
def in_code(file: SourceFile) -> Iterator[Finding]:
    for leak in uncapped_results(file):
        yield leak_finding(file, leak, _NOUNS[leak.kind], _HELP)
