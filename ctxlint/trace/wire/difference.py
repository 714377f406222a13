"""The first place where a request stops being an extension of the one before."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal
from zlib import adler32

from ctxlint.patterns import lazy_pattern
from ctxlint.trace.model import Block, Difference

_KEPT = 200  # characters of each piece of text
_ORDER = ("tools", "system", "messages")
_WORD = lazy_pattern(r"\w+")
_NOTHING = Block("messages", "", "text", "")


def first_difference(old: Sequence[Block], new: Sequence[Block]) -> Difference | None:
    """Return None if `new` only adds blocks to the end of `old`."""
    if new[: len(old)] == old:
        return None
    at = next((at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), len(new))
    was, now = old[at], new[at] if at < len(new) else _NOTHING
    section = min(was.section, now.section, key=_ORDER.index)
    olds = [block for block in old[at:] if block.section == section]
    news = [block for block in new[at:] if block.section == section]
    kind = _kind(olds, news)
    was, now = olds[0] if olds else _NOTHING, news[0] if news else _NOTHING
    offset = shared_start(was.text, now.text)
    old_text, new_text, after = _changed_part(was.text[offset:], now.text[offset:])
    changed = sorted({block.name for block in olds} ^ {block.name for block in news})
    return Difference(
        section,
        kind,
        at,
        offset,
        was.text[max(offset - _KEPT, 0) : offset],
        old_text[:_KEPT],
        new_text[:_KEPT],
        after,
        tool=(changed[0] if changed else now.name) if section == "tools" else "",
        in_opening=not any(block.role == "assistant" for block in old[: at + 1]),
        in_newest=section == "messages"
        and was.kind != "result"
        and not any(b.role == "assistant" for b in old[at:]),
    )


def _kind(old: list[Block], new: list[Block]) -> Literal["edited", "reordered", "added", "removed"]:
    if not old or not new:
        return "added" if new else "removed"
    if old[0].section == "messages":
        was, now = old[0], new[0]
        is_same = (was.role, was.kind, was.id) == (now.role, now.kind, now.id) and now not in old
        return "edited" if is_same else "removed"
    old_names, new_names = ({block.name for block in blocks} for blocks in (old, new))
    if old_names != new_names:
        return "added" if new_names - old_names else "removed"
    return "reordered" if _is_shuffled(old, new) else "edited"


def _is_shuffled(old: list[Block], new: list[Block]) -> bool:
    was, now = _text(old), _text(new)
    # The low half of this checksum is the sum of the bytes, whatever their order.
    if len(was) != len(now) or (adler32(was.encode()) ^ adler32(now.encode())) & 0xFFFF:
        return False
    old_words, new_words = _WORD.findall(was), _WORD.findall(now)
    moved = [(a, b) for a, b in zip(old_words, new_words, strict=False) if a != b]
    # A clock that goes from 10:11 to 11:10 has not been reordered.
    return Counter(old_words) == Counter(new_words) and not all(a.isdigit() for a, _ in moved)


def _text(blocks: Sequence[Block]) -> str:
    return "\n".join([block.text for block in blocks])


def likeness(old: Sequence[Block], new: Sequence[Block]) -> float:
    """Return the share of their text that is the same: at its two ends, or in whole lines."""
    was, now = _text(old), _text(new)
    start = shared_start(was, now)
    ends = start + shared_start(was[start:][::-1], now[start:][::-1])
    lines = sum(map(len, set(was.split("\n")).intersection(now.split("\n"))))
    return max(ends, lines) / max(len(was), len(now), 1)


def shared_start(a: str, b: str) -> int:
    """Return the length of the longest common prefix, by halves, since texts are long."""
    low, high = 0, min(len(a), len(b))
    while low < high:
        middle = (low + high + 1) // 2
        if a[low:middle] == b[low:middle]:
            low = middle
        else:
            high = middle - 1
    return low


def _changed_part(old: str, new: str) -> tuple[str, str, str]:
    """Return what changed up to the end of the line, and the shared text that follows it."""
    old_line, new_line = old.partition("\n")[0], new.partition("\n")[0]
    same = shared_start(old_line[::-1], new_line[::-1])
    old_end, new_end = len(old_line) - same, len(new_line) - same
    after = old[old_end : old_end + _KEPT]
    after = after[: shared_start(after, new[new_end : new_end + _KEPT])]
    if not after and not (old_end and new_end):  # lines were added or dropped
        return old[:_KEPT], new[:_KEPT], ""
    return old[:old_end], new[:new_end], after
