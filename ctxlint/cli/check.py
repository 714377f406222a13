"""`ctxlint check`."""

import argparse
import sys
from pathlib import Path

from ctxlint.config import Config
from ctxlint.engine.session import analyse, make_project, merge
from ctxlint.findings import Confidence
from ctxlint.project.discovery import Discovery
from ctxlint.registry import installed
from ctxlint.results import Report
from ctxlint.rule import Check


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", default=".")
    parser.add_argument("--format", default="concise")
    parser.add_argument("--select", default="")
    parser.add_argument("--min-confidence", type=Confidence, default=Confidence.MEDIUM)
    parser.add_argument("--no-cache", action="store_true")


def run(args: argparse.Namespace) -> int:
    registry, config, root = installed(), Config(), Path(args.path).resolve()
    rules = registry.selected(filter(None, args.select.split(",")), ())
    discovery = Discovery(root, config, {})
    discovery.walk()
    files = list(discovery.files.values())
    make_project(files, config, registry.library_models)
    analysis = analyse(files, [check for check in registry.parts(Check) if check.rule in rules])
    least = args.min_confidence.rank
    report = Report(
        root=root,
        findings=[f for f in merge(analysis.findings) if f.confidence.rank >= least],
        files=discovery.files,
        pages=registry.pages,
        problems=sorted(discovery.problems | analysis.problems),
        failures=registry.failures + analysis.failures,
    )
    registry.reporters[args.format](report, sys.stdout)
    for problem in report.problems:
        print(f"warning: {problem.path}: {problem.message}", file=sys.stderr)
    for failure in report.failures:
        print(f"error: {failure}", file=sys.stderr)
    return 2 if report.failures else int(report.fails(config.fail_on))
