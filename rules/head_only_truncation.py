"""Only the start of a command's output is kept, and errors are at its end.

## Why it costs
A build or a test run prints progress first and its verdict last. The model pays to read the
progress, misses the error, and runs the command again.

## Example
```ts
import { execSync } from "node:child_process";

server.tool("shell", { command: z.string() }, async ({ command }) => {
  const output = execSync(command, { encoding: "utf8", timeout: 60_000 });
  return { content: [{ type: "text", text: output.slice(0, 8000) }] };
});
```

## Use instead
```ts
import { execSync } from "node:child_process";

server.tool("shell", { command: z.string() }, async ({ command }) => {
  const output = execSync(command, { encoding: "utf8", timeout: 60_000 });
  return { content: [{ type: "text", text: output.slice(-8000) }] };
});
```

## Not reported
Listings, searches and file reads. A head that is joined to a tail. A cut that is only displayed.

## Fix
Unsafe: splits the same budget between the start and the end.
"""

from collections.abc import Iterator

from ctxlint.api import CODE, Evidence, Finding, SourceFile, check, page
from ctxlint.api.code import head_span, hops, payloads

PAGE = page("head-only-truncation", __doc__)


@check("head-only-truncation", CODE)
def in_code(file: SourceFile) -> Iterator[Finding]:
    for payload in payloads(file):
        if payload.first.is_output and payload.subject.is_any_command and (cut := payload.head_cut):
            route, cap = cut
            yield Finding(
                message="only the start of a command's output reaches the model",
                primary=head_span(cap.node).label("the end is dropped here"),
                related=(
                    head_span(route.call).label("the command runs here"),
                    *hops(route.step, "given to the model"),
                ),
                why="errors and verdicts come last, so the model must run the command again",
                help="keep the tail, or a short head and a longer tail",
                evidence=Evidence(tool=route.tool_name, limit=cap.limit),
            )
