"""Timings set against their targets, as Markdown."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from .timing import Timing

_MEGABYTE = 10**6


class Target(Struct, frozen=True):
    """What ctxlint must reach beside another command. With nothing set, the ratio is only shown."""

    faster: float | None = None  # at least this many times as fast
    within: float | None = None  # taking at most this many times as long
    less_memory: bool = False


class Comparison(Struct, frozen=True):
    title: str
    subject: Timing
    rivals: Sequence[tuple[Timing, Target]] = ()
    memory_limit: int | None = None  # bytes

    def verdicts(self) -> Iterator[tuple[str, bool | None]]:
        """Yield each ratio in words, and whether it meets its target if it has one."""
        ours = self.subject
        for rival, target in self.rivals:
            speed = rival.wall / ours.wall
            if target.within:
                words = f"{1 / speed:.2f}x the time of {rival.name}, target {target.within:g}x"
                yield words, 1 / speed <= target.within
            elif target.faster:
                words = f"{speed:.2f}x as fast as {rival.name}, target {target.faster:g}x"
                yield words, speed >= target.faster
            else:
                yield f"{speed:.2f}x as fast as {rival.name}", None
            if target.less_memory:
                yield f"less memory than {rival.name}", ours.memory < rival.memory
        if self.memory_limit:
            yield f"under {self.memory_limit // _MEGABYTE} MB", ours.memory < self.memory_limit

    def markdown(self) -> str:
        lines = [
            f"### {self.title}\n",
            "| Command | Wall (s) | Range (s) | CPU (s) | Peak (MB) | Work |",
            "|---|--:|--:|--:|--:|---|",
            *map(_row, [self.subject, *(timing for timing, _ in self.rivals)]),
            "",
        ]
        endings = {True: ": met", False: ": **missed**", None: ""}
        lines += [f"- {words}{endings[met]}" for words, met in self.verdicts()]
        return "\n".join(lines).rstrip() + "\n"


def _row(timing: Timing) -> str:
    spread = f"{min(timing.samples):.3f}-{max(timing.samples):.3f}"
    figures = f"{timing.wall:.3f} | {spread} | {timing.cpu:.3f} | {timing.memory / _MEGABYTE:.0f}"
    return f"| {timing.name} | {figures} | {timing.note} |"
