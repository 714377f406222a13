"""The model reads a template only to substitute values and write it back.

## Why it costs

The text is paid for as input, again as output at five times the price, and both copies stay in the
context for the rest of the run. A template under 500 tokens gives a note.

## Example

```markdown title=.claude/skills/train/SKILL.md
1. Read `runner.sh.tpl`.
2. Replace `{{JOB}}` with the job's name.
3. Save the result as `run.sh`.
```

## Use instead

```markdown title=.claude/skills/train/SKILL.md
Render the script on disk, and check that no placeholder is left:
`sed "s|{{JOB}}|$JOB|g" runner.sh.tpl >run.sh && ! grep -n '{{' run.sh`
```

## Not reported

A template that is the outline of a document which the model writes. Blanks that need inference. A
read of the header only. A template that `cp`, `sed` or a program handles. One under 200 tokens
has low confidence.
"""

from collections.abc import Iterator

from ctxlint.api import Confidence, Estimate, Evidence, Finding, Severity, SourceFile, check, page
from ctxlint.api.cost import Rates, amount, estimates, rates_for
from ctxlint.api.prompts import PROMPT_KINDS, TemplateRead, prompts_in, template_reads

PAGE = page("template-read", __doc__)

_SMALL_TOKENS = 500
_TRIVIAL_TOKENS = 200  # about what the command that renders it would cost


@check("template-read", PROMPT_KINDS)
def template_reads_in_prompts(file: SourceFile) -> Iterator[Finding]:
    for prompt in prompts_in(file):
        for read in template_reads(prompt):
            tokens, write = read.tokens, read.write
            path = read.template.path if read.template else ""
            size = f" of about {amount(tokens)} tokens" if tokens else ""
            purpose = "copy it" if read.is_copy else "fill in values"
            written = prompt.span(write.start, write.end).label("and is typed out again here")
            yield Finding(
                message=f"a template{size} is read only to {purpose}",
                primary=prompt.span(read.start, read.end).label("the text enters the context"),
                related=() if write.start == read.start else (written,),
                why="it is paid for as input and as output, and both copies stay in the context",
                help=_help(read, path or "TEMPLATE"),
                severity=Severity.NOTE if tokens and tokens < _SMALL_TOKENS else Severity.WARNING,
                confidence=_confidence(tokens),
                estimate=_estimate(rates_for(file.project.config), tokens) if tokens else None,
                evidence=Evidence(texts=(prompt.line_at(read.start),), path=path),
            )


def _confidence(tokens: int | None) -> Confidence:
    if not tokens:
        return Confidence.MEDIUM
    return Confidence.LOW if tokens < _TRIVIAL_TOKENS else Confidence.HIGH


def _help(read: TemplateRead, path: str) -> str:
    if read.is_copy:
        return f"copy it on disk: `cp {path} OUTPUT`"
    return (
        "render it on disk, and check that no placeholder survives:"
        f" `sed 's|SLOT|VALUE|g' {path} >OUTPUT && ! grep -n 'SLOT' OUTPUT`"
    )


def _estimate(rates: Rates, tokens: int) -> Estimate:
    both = estimates.carried(rates, 2 * tokens)
    return Estimate(
        both.ite + round(tokens * rates.output), f"read and written back: {both.assumptions}"
    )
