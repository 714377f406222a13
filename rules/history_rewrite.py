"""Messages that were already sent are dropped, masked or edited on every turn.

## Why it costs
The cache serves a request only up to its first difference from an earlier one. When the oldest
message slides out, or an old tool result becomes a stub, everything after it is written again at
more than ten times the price of reading it. The prompt gets shorter and the bill gets larger.

Three shapes are reported: a window that keeps or loads the last few messages, or as many as fit a
budget; a mask over all but the newest results; and a result sent whole but stored shortened.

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
- Compaction at a threshold that leaves room, and removal in batches.
- A cut made for display, for an export, or for a separate call such as a title or a summary.
- A list that holds no model messages, and cache markers that move.

A window that is off by default has low confidence. So has a cut at the model's whole context
window in a project that compacts before then.
"""

from collections.abc import Iterator

from ctxlint.api import CODE, Estimate, Evidence, Finding, SourceFile, check, page
from ctxlint.api.cost import estimates, rates_for
from ctxlint.api.loops import (
    Change,
    Rewrite,
    content_rewrites,
    head_span,
    sliding_windows,
    system_lines,
)

PAGE = page("history-rewrite", __doc__)

_WORDING = {
    Change.WINDOW: (
        "sliding window moves the start of the history on every turn",
        "drops the oldest messages as new ones arrive",
        "only append; at a threshold, cut to a small part of it in one step",
    ),
    Change.MASK: (
        "rolling mask edits an earlier message whenever a result arrives",
        "replaces all but the newest",
        "leave sent messages alone, or mask in large batches at a threshold",
    ),
    Change.REPLAY: (
        "tool results are sent whole but stored shortened",
        "the next turn replays this shorter version",
        "shorten a result before it is first sent, and store what was sent",
    ),
}


@check("history-rewrite", CODE)
def rewritten_history(file: SourceFile) -> Iterator[Finding]:
    for rewrite in (*sliding_windows(file), *content_rewrites(file)):
        message, label, remedy = _WORDING[rewrite.change]
        yield Finding(
            message=message,
            primary=head_span(rewrite.node).label(label),
            related=rewrite.route(),
            why="every message after the first changed one is written to the cache again",
            help=remedy,
            confidence=rewrite.confidence,
            estimate=_estimate(rewrite),
            evidence=Evidence(texts=system_lines(rewrite.request), limit=rewrite.kept),
        )


def _estimate(rewrite: Rewrite) -> Estimate | None:
    """Price the rewritten part. A window of unknown size may not begin to slide in a run."""
    if rewrite.change is Change.REPLAY:
        requests: float = estimates.REQUESTS / estimates.TURNS  # the last turn
    elif rewrite.kept is None:
        return None
    else:
        # A request adds two messages, of which one is a result.
        requests = rewrite.kept / 2 if rewrite.change is Change.WINDOW else rewrite.kept + 1
    return estimates.rewritten_history(
        rates_for(rewrite.node.project.config),
        "request" if rewrite.each_request else "turn",
        round(requests * estimates.TOKENS_ADDED),
    )
