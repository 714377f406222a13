"""What a projection takes for granted, in words."""

from collections.abc import Sequence

from ctxlint.replay.changes import Change
from ctxlint.replay.context import MASK_TOKENS, SUMMARY_TOKENS
from ctxlint.replay.edits import RENDER_TOKENS, TICK_OUTPUT, TICK_RESULT
from ctxlint.trace.ledger import Ledger

_HANDOVER = (
    f"A fresh context costs one more request, to write {SUMMARY_TOKENS:,} tokens of summary."
)
_BY_CHANGE = {
    "cache": "A breakpoint moves along with the newest message.",
    "tick": f"A tick writes {TICK_OUTPUT} tokens and reads {TICK_RESULT}."
    " None is sent while a person is away.",
    "render_templates": f"Rendering a template takes {RENDER_TOKENS} tokens to ask and to answer.",
    "mask": f"A masked observation leaves {MASK_TOKENS} tokens.",
    "compact": _HANDOVER,
    "split": _HANDOVER,
    "model": "The other model counts the same tokens."
    " ITE is in units of each model's own input price, so compare dollars.",
    "batch": "Batched requests hit the cache as these did, and their delay is acceptable.",
}


def of(changes: Sequence[Change], ledgers: Sequence[Ledger]) -> list[str]:
    fields = [change.field for change in changes]
    lines = [
        "The agent takes the same actions. Check that it still succeeds with `ctxlint compare`."
    ]
    lines += dict.fromkeys(_BY_CHANGE[field] for field in fields if field in _BY_CHANGE)
    accounts = [account for ledger in ledgers for account in ledger.accounts]
    requests = [step.request for account in accounts for step in account.steps]
    if "stable_prefix" in fields:
        if not all(request.sent for request in requests):
            lines.append(
                "With no request bodies, every unexplained miss counts as a changed prefix."
            )
        is_uncached = not any(a.usage.cache_read or a.usage.cache_write for a in accounts)
        if is_uncached and "cache" not in fields and accounts[0].steps[0].rates.needs_markers:
            lines.append("No request sets a cache breakpoint. Add `--what-if cache` to set one.")
    if {"ttl", "tick"}.intersection(fields) and not all(request.time for request in requests):
        lines.append("Some requests have no time, and are taken to follow at once.")
    if not all(request.cache_known for request in requests):
        lines.append("Some requests have no cache figures, and are taken as uncached.")
    return lines
