"""What a projection takes for granted, in words."""

from collections.abc import Sequence

from msgspec import Struct

from ctxlint.replay.changes import Change
from ctxlint.replay.context import MASK_TOKENS, SUMMARY_TOKENS
from ctxlint.replay.edits import RENDER_TOKENS, TICK_OUTPUT, TICK_RESULT
from ctxlint.trace.ledger import Account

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


class Record(Struct, frozen=True, array_like=True, gc=False):
    """What the record of one agent has."""

    name: str
    is_subagent: bool
    requests: int
    has_bodies: bool
    has_times: bool
    has_cache_figures: bool
    is_cached: bool
    needs_markers: bool


def record_of(account: Account) -> Record:
    requests = account.agent.requests
    return Record(
        account.agent.name,
        account.agent.is_subagent,
        len(requests),
        all(request.sent for request in requests),
        all(request.time for request in requests),
        all(request.cache_known for request in requests),
        bool(account.usage.cache_read or account.usage.cache_write),
        account.steps[0].rates.needs_markers,
    )


def of(changes: Sequence[Change], records: Sequence[Record]) -> list[str]:
    fields = [change.field for change in changes]
    lines = [
        "The agent takes the same actions. Check that it still succeeds with `ctxlint compare`."
    ]
    lines += dict.fromkeys(_BY_CHANGE[field] for field in fields if field in _BY_CHANGE)
    if "stable_prefix" in fields:
        if not all(record.has_bodies for record in records):
            lines.append(
                "With no request bodies, every unexplained miss counts as a changed prefix."
            )
        is_uncached = not any(record.is_cached for record in records)
        if is_uncached and "cache" not in fields and records[0].needs_markers:
            lines.append("No request sets a cache breakpoint. Add `--what-if cache` to set one.")
    if {"ttl", "tick"}.intersection(fields) and not all(record.has_times for record in records):
        lines.append("Some requests have no time, and are taken to follow at once.")
    if not all(record.has_cache_figures for record in records):
        lines.append("Some requests have no cache figures, and are taken as uncached.")
    return lines
