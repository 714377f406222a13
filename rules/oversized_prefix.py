"""Tool definitions or always-loaded instructions pass a token budget.

The budget is `prefix-budget`. Instructions count with their imports, and with the memory files
and rules that the same host loads beside them.

## Why it costs

Every request carries the prefix. It is written once a session and once for each subagent, and
read again at every step. This is a note by default, since instructions are a small part of most
bills.

## Example

```toml title=ctxlint.toml
prefix-budget = 20
```

```markdown title=CLAUDE.md
To cut a release, raise the version, write the changelog, tag the commit, build the wheel and
upload it. Then announce it on the mailing list.
```

## Use instead

Keep what every session needs. Move the rest to a skill, or to a rule that names its paths. For
tools, set `defer_loading` and offer a tool search.

```toml title=ctxlint.toml
prefix-budget = 20
```

```markdown title=CLAUDE.md
The `release` skill cuts a release.
```

## Not reported

The body of a skill or command, a rule for some paths, and a tool with `defer_loading`.

## In a trace

A conversation opens with more tokens of tools and instructions than the budget. A host's own prompt
is allowed for. The cost is the carry of what is over.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ctxlint.api import (
    INSTRUCTION_FILES,
    STRUCTURED,
    Confidence,
    Evidence,
    Finding,
    Label,
    Severity,
    SourceFile,
    Span,
    check,
    page,
    prompts,
    settings,
    trace_check,
    traces,
)
from ctxlint.api.cost import amount, estimates, rates_for

PAGE = page("oversized-prefix", __doc__)

_LARGEST_SHOWN = 3
_HOST_PROMPT = 25_000  # tokens that a host sends whatever the project holds


@check("oversized-prefix", INSTRUCTION_FILES | STRUCTURED)
def instructions(file: SourceFile) -> Iterator[Finding]:
    for prompt in settings.standing_instructions(file):
        together = sorted(settings.loaded_with(prompt), key=prompts.loaded_tokens, reverse=True)
        sizes = [prompts.loaded_tokens(each) for each in together]
        if together[:1] != [prompt] or sum(sizes) <= file.project.config.prefix_budget:
            continue
        openings = [each.span(0, len(each.text.partition("\n")[0])) for each in together]
        yield _finding(
            file,
            "always-loaded instructions",
            list(zip(openings, sizes, strict=True)),
            "keep what every session needs; move the rest to skills, or to rules for some paths",
            Evidence(texts=(max(prompt.text.split("\n")[:20], key=len),), path=file.path),
            Confidence.MEDIUM if prompt.role is prompts.Role.SYSTEM else Confidence.HIGH,
        )


@check("oversized-prefix", STRUCTURED)
def tool_definitions(file: SourceFile) -> Iterator[Finding]:
    budget = file.project.config.prefix_budget
    if estimates.tokens_in(len(file.data)) <= budget:
        return
    for tools in settings.tool_lists(file).values():
        sent = sorted((t for t in tools if not t.is_deferred), key=lambda tool: -tool.tokens)
        if sum(tool.tokens for tool in sent) > budget:
            yield _finding(
                file,
                f"{len(sent)} tool definitions" if len(sent) > 1 else "tool definitions",
                [(tool.name.span, tool.tokens) for tool in sent],
                "set `defer_loading` on the rarely used tools and offer a tool search",
                Evidence(tool=sent[0].name.text),
                Confidence.HIGH,
            )


def _finding(
    file: SourceFile,
    subject: str,
    sizes: Sequence[tuple[Span, int]],
    remedy: str,
    evidence: Evidence,
    confidence: Confidence,
) -> Finding:
    """`sizes` has the largest part first."""
    config = file.project.config
    total = sum(tokens for _, tokens in sizes)
    largest, *others = (Label(span, f"about {amount(n)} tokens") for span, n in sizes)
    return Finding(
        message=f"{subject} take about {amount(total)} tokens;"
        f" the budget is {amount(config.prefix_budget)}",
        primary=largest,
        related=tuple(others[: _LARGEST_SHOWN - 1]),
        why="every request carries them",
        help=remedy,
        severity=Severity.NOTE,
        confidence=confidence,
        estimate=estimates.carried(
            rates_for(config), total - config.prefix_budget, from_start=True
        ),
        evidence=evidence,
    )


@trace_check("oversized-prefix")
def in_traces(ledger: traces.Ledger) -> Iterator[traces.TraceFinding]:
    budget = ledger.config.prefix_budget + (_HOST_PROMPT if ledger.session.hosted else 0)
    for account in ledger.accounts:
        first = account.steps[0]
        if first.context <= budget or len(account.steps) < 2 or account.agent.continued:
            continue
        sent = first.request.sent
        if sent:
            tokens = first.context * sent.prefix_share
        elif first.request.prompt_size:
            tokens = first.context - estimates.tokens_in(first.request.prompt_size)
        else:
            continue  # the record does not tell the prefix from the task
        if tokens > budget:
            opening, excess = account.loads[0], tokens - budget
            yield traces.TraceFinding(
                message=f"every request starts with about {amount(tokens)} tokens of tools and"
                f" instructions, against a budget of {amount(budget)}",
                help="load tools and instructions when they are needed",
                account=account,
                loads=[
                    traces.Load(
                        first, None, opening.source, excess, opening.ite * excess / opening.tokens
                    )
                ],
                severity=Severity.NOTE,
            )
