"""What goes to standard error: progress, warnings and failures."""

import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from ctxlint.processes import Progress
from ctxlint.report.terminal import Style, plain
from ctxlint.results import Report

if TYPE_CHECKING:
    import rich.progress

_QUIET_SECONDS = 0.7  # a shorter run shows no progress
_REDRAW_SECONDS = 0.1


def tell(message: str) -> None:
    print(plain(message), file=sys.stderr)


def tell_each(level: str, messages: Iterable[str]) -> None:
    label = Style.of(sys.stderr).level("warning" if level == "warning" else "error", level)
    is_traceback = level == "error" and os.environ.get("CTXLINT_DEBUG")
    for message in messages:
        print(f"{label}: {message if is_traceback else plain(message)}", file=sys.stderr)


def complain(report: Report) -> None:
    problems = (*report.problems, *report.outdated)
    tell_each("warning", (f"{report.shown(p.path)}: {p.message}" for p in problems))
    tell_each("error", report.failures)


@contextmanager
def progress_bar() -> Iterator[Progress | None]:
    """Give a callback that draws a bar once a run has grown long, if a terminal is watching."""
    if not sys.stderr.isatty():
        yield None
        return
    due = time.monotonic() + _QUIET_SECONDS
    bar: rich.progress.Progress | None = None

    def advance(done: int, total: int) -> None:
        nonlocal bar, due
        if time.monotonic() >= due:
            bar = bar or shown.enter_context(_new_bar())
            bar.update(bar.task_ids[0], completed=done, total=total, refresh=True)
            due = time.monotonic() + _REDRAW_SECONDS

    with ExitStack() as shown:
        yield advance


def _new_bar() -> "rich.progress.Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn

    # No thread redraws it, since the process may fork again.
    columns = ("checking", BarColumn(), TaskProgressColumn())
    bar = Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False)
    bar.add_task("")
    return bar
