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

from ctxlint.api import CODE, Evidence, Finding, Fix, SourceFile, check, fixer, page
from ctxlint.api.code import head_span, hops, payloads
from ctxlint.api.rewrites import fix_of, head_and_tail, sink_file

PAGE = page("head-only-truncation", __doc__)


@check("head-only-truncation", CODE)
def in_code(file: SourceFile) -> Iterator[Finding]:
    for payload in payloads(file):
        if payload.first.is_output and payload.runs_any_command and (cut := payload.head_cut):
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


@fixer("head-only-truncation")
def keep_both_ends(finding: Finding, file: SourceFile) -> Fix | None:
    for payload in payloads(sink_file(finding, file)) if file.kind in CODE else ():
        if (cut := payload.head_cut) and head_span(cut[1].node) == finding.primary.span:
            return fix_of("keep the start and the end", head_and_tail(cut[1].node))
    return None
