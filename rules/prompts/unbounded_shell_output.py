"""`unbounded-shell-output` in prompts: a plainly verbose command is ordered bare.

## Example

```markdown title=.claude/commands/fix-ci.md
Read the failure with `gh run view "$RUN" --log`.
```

## Use instead

```markdown title=.claude/commands/fix-ci.md
Read the failure with `gh run view "$RUN" --log >ci.log 2>&1; echo "exit $?"; tail -n 40 ci.log`.
```

## Not reported

Output that is filtered, redirected or captured. A plain test or build command, which the host caps.
A command in sample output, in a counter-example or in the source of a script.
"""

from collections.abc import Iterator

from ctxlint.api import Confidence, Edit, Evidence, Finding, Fix, SourceFile, check, fixer
from ctxlint.api.cost import amount, estimates, rates_for
from ctxlint.api.prompts import (
    INSTRUCTION_FILES,
    PROMPT_KINDS,
    logged,
    prompts_in,
    uncapped_outputs,
)


@check("unbounded-shell-output", PROMPT_KINDS)
def verbose_commands_in_prompts(file: SourceFile) -> Iterator[Finding]:
    for prompt in prompts_in(file):
        cap = prompt.host.output_tokens
        for output in uncapped_outputs(prompt):
            yield Finding(
                message=f"the model is told to print {output.prints}",
                primary=prompt.span(output.start, output.end).label("nothing limits this output"),
                why=f"each run adds up to {amount(cap)} tokens, which every later request reads",
                help=(
                    "keep the output in a file, show the status and the tail, and search the file"
                    f" for more: `{logged(' '.join(output.command.split()) or 'COMMAND')}`"
                ),
                confidence=Confidence.LOW if output.doubtful else Confidence.MEDIUM,
                estimate=estimates.carried(rates_for(file.project.config), cap),
                evidence=Evidence(texts=(prompt.line_at(output.start),), command=output.command),
            )


@fixer("unbounded-shell-output")
def log_status_and_tail(finding: Finding, file: SourceFile) -> Fix | None:
    # In a string or a value, the new quotes would need that language's escapes.
    for prompt in prompts_in(file) if file.kind in INSTRUCTION_FILES else ():
        for output in uncapped_outputs(prompt):
            span = prompt.span(output.start, output.end)
            if span == finding.primary.span and output.stands_alone:
                edit = Edit(span, logged(output.command))
                return Fix("log the output, and show the status and the tail", (edit,))
    return None
