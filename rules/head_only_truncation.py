"""Only the start of a command's output is kept, and errors are at its end.

A tool or the loop cuts the output or stops reading it, or a prompt orders a build or a test run cut
to its first lines. A small `maxBuffer` is such a cut, since Node ends the command there.
So is a cut to `stderr` in a tool that keeps the end of `stdout`, and a loop's cut to the
start of a longer tail that the tool has kept.

Where no tool is seen to lead to it, a cut is reported at medium confidence if it stands in an
agent's function that runs any command, in a shell's module that keeps no end, in a buffer that
takes chunks until it is full, or in a prompt that quotes `stdout` or `stderr`.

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

```markdown title=.claude/agents/reviewer.md
Run `cargo build --release 2>&1 | head -50`.
```

## Use instead

```ts
import { execSync } from "node:child_process";

server.tool("shell", { command: z.string() }, async ({ command }) => {
  const output = execSync(command, { encoding: "utf8", timeout: 60_000 });
  return { content: [{ type: "text", text: output.slice(-8000) }] };
});
```

```markdown title=.claude/agents/reviewer.md
Run `cargo build --release >build.log 2>&1; echo "exit $?"; tail -n 40 build.log`.
```

## Not reported

Listings, searches and file reads. A head that is joined to a tail. A cut that is only displayed, or
that stands beside a file with all of the output. A tool that allows only programs such as `ls` and
`cat`. A cut to under 300 characters, or to over 200,000 where a narrower cut follows.

In prompts: dependency trees. Linters and type checkers, whose first lines are the errors wanted.
Output that is filtered first, or also kept in a file.

## Fix

Unsafe: in code, splits the same budget between the start and the end.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from ctxlint.api import (
    CODE,
    PROMPT_KINDS,
    Confidence,
    Evidence,
    Finding,
    Fix,
    SourceFile,
    Topic,
    Verification,
    check,
    code,
    fixer,
    judge,
    page,
    prompts,
    rewrites,
    traces,
    verdicts,
)

from .shared.result_verdicts import SMALLEST_CAP, tied_calls

PAGE = page("head-only-truncation", __doc__)


@check("head-only-truncation", CODE, Topic.TOOLS)
def in_code(file: SourceFile) -> Iterator[Finding]:
    for cut in code.head_cuts(file):
        yield Finding(
            message="only the start of a command's output reaches the model",
            primary=code.head_span(cut.cap.node).label("the end is dropped here"),
            related=cut.related,
            why="errors and verdicts come last, so the model must run the command again",
            help="keep the tail, or a short head and a longer tail",
            confidence=cut.confidence,
            evidence=Evidence(tool=cut.tool, limit=cut.cap.limit),
        )


@check("head-only-truncation", PROMPT_KINDS)
def in_prompts(file: SourceFile) -> Iterator[Finding]:
    for prompt in prompts.prompts_in(file):
        for output in prompts.outputs_cut_short(prompt):
            yield Finding(
                message="only the start of the output is kept, and the outcome is at the end",
                primary=prompt.span(output.start, output.end).label("progress lines come first"),
                why="the model misses the error and runs the command again to see it",
                help=(
                    "keep the status and the tail:"
                    f" `{prompts.logged(' '.join(output.command.split()) or 'COMMAND')}`"
                ),
                confidence=Confidence.HIGH if output.command else Confidence.MEDIUM,
                evidence=Evidence(texts=(prompt.line_at(output.start),), command=output.command),
            )


@judge("head-only-truncation")
def cut_short(finding: Finding, recording: verdicts.Recording) -> Verification | None:
    limit = finding.evidence.limit or 0
    steps = defaultdict(list)
    if finding.evidence.tool and limit >= SMALLEST_CAP:
        for account, step, call in tied_calls(finding, recording):
            if call.result_size >= limit:
                steps[account].append(step)
    waste = [traces.TraceFinding(message="", help="", account=a, shown_by=steps[a]) for a in steps]
    return recording.confirm("a result reaches the cap, so its end is lost", waste)


@fixer("head-only-truncation")
def keep_both_ends(finding: Finding, file: SourceFile) -> Fix | None:
    for cut in code.head_cuts(rewrites.sink_file(finding, file)) if file.kind in CODE else ():
        if code.head_span(cut.cap.node) == finding.primary.span:
            edits = map(rewrites.head_and_tail, cut.places)
            return rewrites.fix_of("keep the start and the end", *edits)
    return None
