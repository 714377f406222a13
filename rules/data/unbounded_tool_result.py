"""`unbounded-tool-result` in a stored definition: a reading tool offers no limit or paging.

## Example

```yaml title=tools.yaml
- name: read_file
  description: Return the whole file.
  input_schema: {type: object, properties: {path: {type: string}}}
```

## Use instead

```yaml title=tools.yaml
- name: read_file
  description: Return part of a file.
  input_schema:
    type: object
    properties: {path: {type: string}, offset: {type: integer}, limit: {type: integer}}
```

## Not reported

A description that states a cap. A tool whose handler is in the project: its code is judged.
"""

from collections.abc import Iterator

from ctxlint.api import Confidence, Evidence, Finding, SourceFile, check
from ctxlint.api.settings import STRUCTURED, stored_tools


@check("unbounded-tool-result", STRUCTURED)
def in_stored_tools(file: SourceFile) -> Iterator[Finding]:
    for tool in stored_tools(file):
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
