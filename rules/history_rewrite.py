"""Messages that were already sent are dropped, masked or edited on every turn.

The harness does it, or a framework's option does, such as AutoGen's buffered context.

## Why it costs

The cache serves a request only up to its first difference from an earlier one. When the oldest
message slides out, or an old tool result becomes a stub, everything after it is written again at
more than ten times the price of reading it. The prompt gets shorter and the bill gets larger.

Three shapes are reported: a window that keeps or loads the last few messages, or as many as fit a
budget; a mask over all but the newest results, or over as many old ones as a budget needs; and a
result sent whole but stored shortened. A cut at a threshold counts when it is never stored: the
full history stays over the threshold, so the cut is made again, further on, for every request.

## Example

```python
def reply(client, history, text):
    history.append({"role": "user", "content": text})
    return client.chat.completions.create(model=MODEL, messages=history[-20:])
```

## Use instead

Only append. When the history passes a threshold, cut far below it, so that many turns go by
before the next cut. Shorten a result before it is first sent.

```python
def reply(client, history, text):
    history.append({"role": "user", "content": text})
    if len(history) > 200:
        history[:] = history[-40:]
    return client.chat.completions.create(model=MODEL, messages=history)
```

## Not reported

- Stored compaction at a threshold that leaves room, and removal in batches.
- A cut made for display, for an export, or for a separate call such as a title or a summary.
- A cut that only a timer calls for: on a heartbeat, or when a session is idle or has expired.
- A limit on a query that takes the oldest messages.
- A list that holds no model messages, and cache markers that move.

A window that is off by default has low confidence. So has a cut at the model's whole context
window in a project that compacts before then, and a window that the history cannot outgrow because
it is compacted at that size.

## In a trace

Earlier messages are edited or dropped twice or more, and in at least a sixth of the requests.
"""

from __future__ import annotations

from collections.abc import Iterator

from msgspec import structs

from ctxlint.api import (
    CODE,
    Estimate,
    Evidence,
    Finding,
    SourceFile,
    Verification,
    check,
    code,
    judge,
    loops,
    page,
    requests,
    trace_check,
    traces,
    verdicts,
)
from ctxlint.api.cost import estimates, rates_for

from .shared.attribution import runs_of
from .shared.exposures import exposure_finding

PAGE = page("history-rewrite", __doc__)

_SLACK_BLOCKS = 2
_SLACK_CHARACTERS = 100  # for a note that a result was cut


@check("history-rewrite", CODE)
def in_code(file: SourceFile) -> Iterator[Finding]:
    for rewrite in (*loops.sliding_windows(file), *loops.content_rewrites(file)):
        every: estimates.Cadence = "request" if rewrite.each_request else "turn"
        message, label, remedy = _wording(rewrite.change, every)
        yield Finding(
            message=message,
            primary=code.head_span(rewrite.node).label(label),
            related=rewrite.route(),
            why="every message after the first changed one is written to the cache again",
            help=remedy,
            confidence=rewrite.confidence,
            estimate=_estimate(rewrite, every),
            evidence=Evidence(texts=loops.system_lines(rewrite.request), limit=rewrite.kept),
        )


def _wording(change: loops.Change, every: estimates.Cadence) -> tuple[str, str, str]:
    return {
        loops.Change.WINDOW: (
            f"sliding window moves the start of the history on every {every}",
            "drops the oldest messages as new ones arrive",
            "only append; at a threshold, cut to a small part of it in one step",
        ),
        loops.Change.MASK: (
            "rolling mask edits an earlier message whenever a result arrives",
            "replaces all but the newest",
            "leave sent messages alone, or mask in large batches at a threshold",
        ),
        loops.Change.REPLAY: (
            "tool results are sent whole but stored shortened",
            "the next turn replays this shorter version",
            "shorten a result before it is first sent, and store what was sent",
        ),
    }[change]


def _estimate(rewrite: loops.Rewrite, every: estimates.Cadence) -> Estimate | None:
    """Price the rewritten part. A window of unknown size may not begin to slide in a run."""
    if rewrite.change is loops.Change.REPLAY:
        steps: float = estimates.REQUESTS / estimates.TURNS  # the last turn
    elif rewrite.kept is None:
        return None
    else:
        # A request adds two messages, of which one is a result.
        steps = rewrite.kept / 2 if rewrite.change is loops.Change.WINDOW else rewrite.kept + 1
    return estimates.rewritten_history(
        rates_for(rewrite.node.project.config),
        every,
        round(steps * estimates.TOKENS_ADDED),
    )


@check("history-rewrite", CODE)
def in_library_options(file: SourceFile) -> Iterator[Finding]:
    for found in requests.exposures(file, "sliding-history"):
        yield exposure_finding(
            found,
            message=f"{found.subject} keeps a sliding window of the history",
            label="once it is full, each turn drops the oldest messages",
            why="the history then starts differently on every turn, so none of it is reused",
            help="keep the whole history, and summarise in large, rare steps",
            estimate=estimates.rewritten_history(rates_for(file.project.config), "turn"),
        )


@trace_check("history-rewrite")
def in_traces(ledger: traces.Ledger) -> Iterator[traces.TraceFinding]:
    return traces.broken_by(
        ledger,
        lambda found: (
            found.section == "messages"
            and not found.in_newest
            and not (found.in_opening and found.kind == "edited")
        ),
        "earlier messages are edited or dropped",
        "only append to the history, and compact it in large, rare steps",
        habitually=True,
    )


@judge("history-rewrite")
def rewritten(finding: Finding, recording: verdicts.Recording) -> Verification | None:
    waste = []
    for found in recording.waste_of(finding.rule):
        misses = [step for step in found.misses if _fits(step, finding.evidence.limit)]
        if len(misses) > 1 and runs_of(finding, recording, [found.account]):
            waste.append(structs.replace(found, misses=misses))
    return recording.confirm("earlier messages change as this line would change them", waste)


def _fits(step: traces.Step, kept: float | None) -> bool:
    """`kept` is a window's messages, a mask's whole results or a stored result's characters."""
    body, change = step.request.body, step.request.sent and step.request.sent.difference
    if not (body and change and change.block < len(body.blocks)):
        return False
    changed, *later = body.blocks[change.block :]
    if change.kind == "removed":
        is_oldest = change.block <= body.history_start + _SLACK_BLOCKS
        return is_oldest and len(later) + _SLACK_BLOCKS >= (kept or 0)
    if changed.kind != "result":
        return False
    whole = sum(block.kind == "result" for block in later)
    return (
        kept is None
        or abs(whole - kept) <= _SLACK_BLOCKS
        or abs(len(changed.text) - kept) <= min(_SLACK_CHARACTERS, kept / 2)
    )
