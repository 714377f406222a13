"""`head-only-truncation` in prompts: a build or a test run is cut to its first lines.

## Example

```markdown title=.claude/agents/reviewer.md
Run `cargo build --release 2>&1 | head -50`.
```

## Use instead

```markdown title=.claude/agents/reviewer.md
Run `cargo build --release >build.log 2>&1; echo "exit $?"; tail -n 40 build.log`.
```

## Not reported

Listings, searches and dependency trees. Linters and type checkers, whose first lines are the errors
wanted. Output that is filtered first, or also kept in a file.
"""

from collections.abc import Iterator

from ctxlint.api import Confidence, Evidence, Finding, SourceFile, check
from ctxlint.api.prompts import PROMPT_KINDS, logged, outputs_cut_short, prompts_in


@check("head-only-truncation", PROMPT_KINDS)
def heads_in_prompts(file: SourceFile) -> Iterator[Finding]:
    for prompt in prompts_in(file):
        for output in outputs_cut_short(prompt):
            yield Finding(
                message="only the start of the output is kept, and the outcome is at the end",
                primary=prompt.span(output.start, output.end).label("progress lines come first"),
                why="the model misses the error and runs the command again to see it",
                help=(
                    "keep the status and the tail:"
                    f" `{logged(' '.join(output.command.split()) or 'COMMAND')}`"
                ),
                confidence=Confidence.HIGH if output.command else Confidence.MEDIUM,
                evidence=Evidence(texts=(prompt.line_at(output.start),), command=output.command),
            )
