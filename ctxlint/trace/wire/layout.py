"""Measures a conversation's bodies as they are read, so that a replay needs none of their text."""

from itertools import accumulate

from ctxlint.trace.model import Body, Layout
from ctxlint.trace.wire.difference import first_difference


def layout_of(body: Body, earlier: Body | None) -> Layout:
    offsets = _offsets(body)
    markers = sorted(offsets[marker.block + 1] for marker in body.markers)
    breaks = _breaks(earlier, body) if earlier else ([], None)
    return Layout(offsets[0], offsets[-1], markers, *breaks)


def _offsets(body: Body) -> list[int]:
    """Return those of each block, and of the end."""
    ends = list(accumulate([len(block.text) + 1 for block in body.blocks], initial=0))
    return [end - ends[body.history_start] for end in ends]


def _breaks(old: Body, new: Body) -> tuple[list[int], int | None]:
    if new.history_start == old.history_start and new.blocks[: len(old.blocks)] == old.blocks:
        return [], None
    offsets, start = _offsets(old), old.history_start
    in_prefix = []
    was, now = old.blocks[:start], new.blocks[: new.history_start]
    if was != now:
        change = first_difference(was, now)
        in_prefix.append(offsets[change.block] + change.offset if change else 0)
    shift = new.history_start - start
    change = first_difference(old.blocks[start:], new.blocks[start + shift :])
    # A message ahead of the model's first reply is a part of the prefix too.
    while change and change.in_opening and change.kind == "edited":
        in_prefix.append(offsets[start + change.block] + change.offset)
        start += change.block + 1
        change = first_difference(old.blocks[start:], new.blocks[start + shift :])
    return in_prefix, offsets[start + change.block] + change.offset if change else None
