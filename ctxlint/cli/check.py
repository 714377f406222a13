"""`ctxlint check`."""

import argparse
import os
import sys
from functools import partial
from typing import TYPE_CHECKING

from msgspec import structs

from ctxlint.cli import options
from ctxlint.cli.feedback import complain, progress_bar, tell
from ctxlint.cost.wording import counted
from ctxlint.engine.triage import Scope
from ctxlint.engine.workspace import Workspace
from ctxlint.errors import UsageError, describe, did_you_mean
from ctxlint.findings import Confidence
from ctxlint.hooks import Reporter
from ctxlint.project.root import require_paths
from ctxlint.registry import installed
from ctxlint.report.quoting import without_credentials
from ctxlint.results import Report

if TYPE_CHECKING:
    from ctxlint.engine.fixing import Fixing

_FORMATS_FOR_PEOPLE = ("text", "concise")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="files or folders (default: the working folder)")
    add("--format", default="text", help="text (default), concise, json, sarif or github")
    options.add_selection(parser)
    add("--min-confidence", choices=options.choices(Confidence), help="hide less sure findings")
    add("--trace", action="append", default=[], metavar="PATH", help="verify against this run")
    add("--force-exclude", action="store_true", help="skip tests and ignored files even if named")
    add("--stdin-filename", metavar="PATH", help="check standard input as if it were this file")

    add = parser.add_argument_group("fixes").add_argument
    add("--fix", action="store_true", help="apply the safe fixes")
    add("--diff", action="store_true", help="print the fixes as a patch, and change no file")
    add(
        "--unsafe-fixes", action="store_true", help="include fixes that change prompts or behaviour"
    )

    add = parser.add_argument_group("baseline").add_mutually_exclusive_group().add_argument
    add("--baseline", metavar="FILE", help="report only findings that are not in this file")
    add(
        "--write-baseline", metavar="FILE", help="record the findings in this file, and exit with 0"
    )

    add = parser.add_argument_group("speed").add_argument
    add("--no-cache", action="store_true", help="neither read nor write cached results")
    add("--jobs", type=int, metavar="N", help="use this many processes (default: by size)")


def run(args: argparse.Namespace) -> int:
    reporter = _reporter(args.format)
    paths = _paths(args)
    root, config = options.configured(args, paths)
    baseline = None if args.write_baseline else args.baseline or config.baseline
    config = structs.replace(config, baseline=baseline)
    with progress_bar() as progress:
        workspace = Workspace(
            root, config, cache=not args.no_cache, processes=args.jobs, progress=progress
        )
        if args.stdin_filename:
            workspace.buffers[workspace.relative(args.stdin_filename)] = sys.stdin.buffer.read()
        check = partial(
            workspace.check,
            paths,
            force_exclude=args.force_exclude,
            count=args.format in _FORMATS_FOR_PEOPLE,
            traces=args.trace,
        )
        fixing = None
        if args.fix or args.diff:
            from ctxlint.engine.fixing import Fixing

            fixing = Fixing(workspace, check, args.unsafe_fixes)
        report = fixing.report if fixing else check()
    if fixing:
        report = _deliver_fixes(fixing, workspace, args)
    complain(report)
    if args.diff:
        status = bool(report.fixed)
    elif args.write_baseline:
        _write_baseline(args.write_baseline, report, Scope(map(workspace.relative, paths)))
        status = False
    else:
        status = report.fails(config.fail_on)
        _write_report(reporter, without_credentials(report), args)
    return 2 if report.failures else int(status)


def _paths(args: argparse.Namespace) -> list[str]:
    """Return the paths to check, after refusing options that make no sense together."""
    if args.jobs is not None and args.jobs < 1:
        raise UsageError("`--jobs` must be 1 or more")
    if args.unsafe_fixes and not (args.fix or args.diff):
        raise UsageError("`--unsafe-fixes` needs `--fix` or `--diff`")
    if args.diff and args.write_baseline:
        raise UsageError("`--diff` and `--write-baseline` cannot be used together")
    require_paths(args.trace)
    if args.stdin_filename:
        if args.paths not in ([], ["-"]):
            raise UsageError("`--stdin-filename` takes the place of paths")
        return [args.stdin_filename]
    if "-" in args.paths:
        raise UsageError("standard input needs `--stdin-filename PATH`, which says what it is")
    require_paths(args.paths)
    return args.paths or ["."]


def _reporter(name: str) -> Reporter:
    reporters = installed().reporters
    if name not in reporters:
        hint = did_you_mean(name, reporters) or "."
        raise UsageError(f"unknown format `{name}`{hint} The choices are {', '.join(reporters)}.")
    return reporters[name]


def _write_report(reporter: Reporter, report: Report, args: argparse.Namespace) -> None:
    # Fixed standard input goes to standard output, so its report cannot.
    out = sys.stderr if args.fix and args.stdin_filename else sys.stdout
    try:
        reporter(report, out)
    except OSError:
        raise
    except Exception as error:
        raise UsageError(f"the `{args.format}` reporter failed: {describe(error)}") from None


def _deliver_fixes(fixing: "Fixing", workspace: Workspace, args: argparse.Namespace) -> Report:
    if args.diff:
        sys.stdout.buffer.writelines(fixing.diff())
        fixed = fixing.report.fixed
        tell(f"Would fix {counted(fixed, 'finding')}." if fixed else "Nothing would change.")
    elif args.stdin_filename:
        sys.stdout.buffer.write(workspace.buffers[workspace.relative(args.stdin_filename)])
    else:
        fixing.write()
    if fixing.withheld:
        noun = "more finding" if fixing.report.fixed else "finding"
        tell(f"`--unsafe-fixes` would fix {counted(fixing.withheld, noun)}.")
    return fixing.report


def _write_baseline(path: str, report: Report, scope: Scope) -> None:
    from ctxlint.engine.baseline import entry_for, read_baseline, write_baseline

    if report.failures:
        tell(f"{path} was not written, since findings may be missing.")
        return
    entries = [entry_for(finding, report.files) for finding in report.findings]
    # What this run did not look at stays as it was.
    earlier = read_baseline(path) if os.path.exists(path) and os.path.getsize(path) else []
    places = {(entry.path, entry.rule, entry.code) for entry in entries}
    kept = [
        entry
        for entry in earlier
        if (entry.path not in scope or entry.rule in installed().pages.keys() - report.pages.keys())
        and (entry.path, entry.rule, entry.code) not in places
    ]
    write_baseline(path, entries + kept)
    tell(f"Wrote {counted(len(entries) + len(kept), 'finding')} to {path}.")
