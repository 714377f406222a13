"""`ctxlint trace`."""

import argparse
import math
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from ctxlint.cli.feedback import progress_bar, tell_each
from ctxlint.cli.options import add_selection, configured, number, share
from ctxlint.cost.quantities import MULTIPLES, SECONDS, quantity
from ctxlint.cost.wording import amount
from ctxlint.errors import UsageError
from ctxlint.findings import Severity
from ctxlint.registry import installed
from ctxlint.report.terminal import plain
from ctxlint.report.trace.formats import FORMATS
from ctxlint.rule import TraceCheck
from ctxlint.trace.analysis import Job, analyse
from ctxlint.trace.discovery import find_groups
from ctxlint.trace.reading import Window
from ctxlint.trace.summary import Summary
from ctxlint.trace.sweep import Sweep


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help="files, folders, or - for standard input (default: the hosts' logs of this project)",
    )
    parser.add_argument("--format", choices=tuple(FORMATS), default="text")
    parser.add_argument(
        "--since", metavar="WHEN", help="start at this date or time, or this long ago (12h, 7d)"
    )
    parser.add_argument("--until", metavar="WHEN", help="stop at this time, or after this date")
    parser.add_argument(
        "--what-if",
        action="append",
        metavar="CHANGE",
        help="project the bill under a change, or several: stable-prefix, cache, ttl=1h, tick=4m,"
        " cap=2k, render-templates, mask=5, compact=100k, split=40,80, model=NAME, batch or none;"
        " add @AGENT to limit one",
    )
    add_selection(parser)
    parser.add_argument(
        "--max-ite",
        metavar="ITE",
        type=lambda text: number(text, MULTIPLES, "250000 or 2.5M"),
        help="exit with 1 above this total (250k, 2.5M)",
    )
    parser.add_argument(
        "--min-hit-rate",
        metavar="RATE",
        type=share,
        help="exit with 1 below this rate (0.9, 90%%)",
    )


def run(args: argparse.Namespace) -> int:
    root, config = configured(args)
    registry = installed()
    rules = registry.selected(config.select, config.ignore)
    paths = args.paths or _host_logs(root)
    window = _window(args.since, args.until)
    checks = [check for check in registry.parts(TraceCheck) if check.rule in rules]
    output = FORMATS[args.format]()
    job = Job(checks, output.pack_requests)
    with progress_bar() as progress:
        sweep = Sweep(registry.trace_readers, config, window, progress=progress)
        summary = _summary(paths, sweep, job, args.what_if)
    notes = summary.notes
    errors = [*registry.failures, *notes.errors]
    if notes.files:
        output.write(summary, sys.stdout)
    elif not errors:
        formats = ", ".join(reader.name for reader in sweep.readers)
        errors.append(f"no trace in {', '.join(paths)}; ctxlint reads {formats}")
    if notes.files and not summary.agents:
        tell_each(
            "warning", ["no model request is recorded" + " in that time" * (window != Window())]
        )
    failed = list(_failed_gates(summary, args)) if notes.files else []
    tell_each("warning", notes.problems)
    tell_each("error", errors)
    tell_each("failed", failed)
    return 2 if errors else 1 if failed else 0


def _summary(paths: list[str], sweep: Sweep, job: Job, what_if: list[str] | None) -> Summary:
    if not what_if:
        return analyse(find_groups(paths), sweep, job)
    from ctxlint.replay.analysis import analyse_under
    from ctxlint.replay.changes import parse_changes

    return analyse_under(parse_changes(what_if), find_groups(paths), sweep, job)


def _host_logs(root: Path) -> list[str]:
    from ctxlint.trace.host_logs import logs_of

    if found := logs_of([root, Path.cwd()]):
        return found
    raise UsageError(
        f"no logs of Claude Code, Codex, Gemini CLI or pi for {root} (hosts delete old ones);"
        " name a file or folder, or - for standard input"
    )


def _failed_gates(summary: Summary, args: argparse.Namespace) -> Iterator[str]:
    totals = summary.totals
    if args.fail_on:
        least = Severity(args.fail_on).rank
        if count := sum(finding.severity.rank >= least for finding in summary.findings):
            yield f"findings at or above {args.fail_on}: {count}"
    if args.max_ite is not None and totals.ite > args.max_ite:
        yield f"{totals.ite:,.0f} ITE is above --max-ite {amount(args.max_ite)}"
    if args.min_hit_rate is not None:
        if totals.hit_rate is None:
            yield "--min-hit-rate cannot be checked: the trace has no cache figures"
        elif totals.hit_rate < args.min_hit_rate:
            yield f"the hit rate of {totals.hit_rate:.2%} is below {args.min_hit_rate:.2%}"
    is_gate = args.fail_on or args.max_ite is not None or args.min_hit_rate is not None
    if is_gate and not (totals.complete and summary.agents):
        yield "a gate cannot pass on a trace that is incomplete or empty"


def _window(since: str | None, until: str | None) -> Window:
    window = Window(
        _moment("--since", since) if since else -math.inf,
        _moment("--until", until, whole_day=True) if until else math.inf,
    )
    if window.since >= window.until:
        raise UsageError("`--since` is not before `--until`")
    return window


def _moment(flag: str, text: str, whole_day: bool = False) -> float:
    """Read a time, which is local unless it has an offset."""
    from datetime import datetime, timedelta

    if text[-1].isalpha() and (ago := quantity(text, SECONDS)) is not None:
        return time.time() - ago
    try:
        is_date = len(text) <= len("2026-01-31")
        return (datetime.fromisoformat(text) + timedelta(whole_day and is_date)).timestamp()
    except (ValueError, OverflowError):
        raise UsageError(
            f"{flag}: `{plain(text)}` is not like 2026-01-31, 2026-01-31T09:00Z, 12h or 7d"
        ) from None
