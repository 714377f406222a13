"""A suppression comment silences nothing.

## Why it costs

A comment that has outlived its finding hides the next real one at that place. One that misspells
a rule, or names none, never worked. In a prompt file, the model reads it too.

## Example

```python
retries = 3  # ctxlint: ignore[no-such-rule]
```

## Use instead

```python
retries = 3
```

`--fix` removes the name, or the whole comment when no name is left. That is unsafe when the name
is unknown, since it may be a slip for a real rule, and in prompts, since it changes their text.

## Not reported

A comment for a rule that did not run: one left out by `select` or `ignore`, or one that only a
recorded run can raise. A comment that silences a finding below the minimum confidence. Any
comment, in a run in which a plugin or rule failed.
"""

from ctxlint.api import (
    CODE,
    DATA,
    Edit,
    Evidence,
    Finding,
    Fix,
    IdleSuppression,
    Kind,
    SourceFile,
    Span,
    did_you_mean,
    fixer,
    page,
    suppression_check,
)

PAGE = page("unused-suppression", __doc__)

_REMOVE = "remove it"


@suppression_check("unused-suppression")
def idle_comment(idle: IdleSuppression) -> Finding:
    suppression = idle.suppression
    unknown = [rule for rule in idle.rules if rule not in idle.known_rules]
    if not suppression.rules:
        message, help = "suppression names no rule", "name the rule: `ctxlint: ignore[rule]`"
    elif unknown:
        message = f"suppression names the unknown rule `{unknown[0]}`"
        help = f"correct or remove the name{did_you_mean(unknown[0], idle.known_rules)}"
    else:
        names = ", ".join(f"`{rule}`" for rule in idle.rules)
        message, help = f"suppression of {names} silences nothing", _REMOVE
    kept = tuple(rule for rule in suppression.rules if rule not in idle.rules)
    return Finding(
        message=message,
        primary=(suppression.names if kept else suppression.comment).label("has no effect"),
        help=help,
        why="a stale comment hides the next real finding here",
        evidence=Evidence(texts=kept),
    )


@fixer("unused-suppression")
def remove_idle_names(finding: Finding, file: SourceFile) -> Fix:
    span, kept = finding.primary.span, finding.evidence.texts
    safe = finding.help == _REMOVE and file.kind in CODE | DATA | {Kind.SHELL}
    if kept:
        return Fix("Remove the unused names", (Edit(span, ", ".join(kept)),), safe)
    return Fix("Remove the comment", (_removal(span, file),), safe)


def _removal(comment: Span, file: SourceFile) -> Edit:
    before = file.line(comment.line)[: comment.column - 1].rstrip()
    after = file.line(comment.end_line)[comment.end_column - 1 :]
    if file.source(comment).startswith(("#", "//")):
        # Another tool's comment may follow on the same line.
        marker = "#" if file.source(comment).startswith("#") else "//"
        _, space, other = file.source(comment).partition(f" {marker} ")
        if other:
            return Edit(comment, space.lstrip() + other)
    if not (before or after.strip()) and comment.end_line < len(file.line_starts):
        return Edit(Span(file.path, comment.line, 1, comment.end_line + 1, 1), "")
    return (
        Edit(
            Span(file.path, comment.line, len(before) + 1, comment.end_line, comment.end_column), ""
        )
        if before
        else Edit(comment, "")
    )
