"""`ctxlint inspect`."""

import argparse
import sys

from ctxlint.cli import options
from ctxlint.cli.feedback import complain, progress_bar
from ctxlint.engine.workspace import Workspace
from ctxlint.project.root import require_paths
from ctxlint.report import inventory


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="files or folders (default: the working folder)")
    add("--format", choices=list(inventory.WRITERS), default="text")
    options.add_config(parser)


def run(args: argparse.Namespace) -> int:
    require_paths(args.paths)
    root, config = options.configured(args, args.paths)
    with progress_bar() as progress:
        workspace = Workspace(root, config, processes=None, progress=progress)
        items, report = workspace.inspect(args.paths or ["."])
    complain(report)
    inventory.WRITERS[args.format](items, report, sys.stdout)
    return 2 if report.failures else 0
