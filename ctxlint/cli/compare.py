"""`ctxlint compare`."""

import argparse
import sys
from pathlib import Path

from ctxlint.cli.options import add_config, configured, number, share
from ctxlint.compare.attempts import read_results
from ctxlint.compare.comparison import Comparison, Terms, compare
from ctxlint.compare.table import holds_results
from ctxlint.config import Config
from ctxlint.errors import UsageError
from ctxlint.report import comparison as report

_FORMATS = {"text": report.as_text, "json": report.as_json, "html": report.as_html}
_WIDEST_FRACTIONAL_MARGIN = 0.2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    sides = "results (CSV or JSON Lines, a row per task) or one trace"
    parser.add_argument("baseline", type=Path, metavar="BASELINE", help=sides)
    parser.add_argument(
        "candidate", type=Path, metavar="CANDIDATE", help="the same, after a change"
    )
    parser.add_argument("--format", choices=_FORMATS, default="text")
    parser.add_argument(
        "--min-success",
        type=share,
        metavar="RATE",
        help="the success rate that the candidate must reach: 0.8, 80 or 80%%",
    )
    parser.add_argument(
        "--margin",
        type=_margin,
        default=Terms().margin,
        metavar="POINTS",
        help="the loss in success rate that is tolerated (default: 5)",
    )
    parser.add_argument(
        "--build-cost",
        type=lambda text: number(text.removeprefix("$")),
        metavar="USD",
        help="what the candidate costs once, such as for an index",
    )
    parser.add_argument(
        "--queries", type=int, metavar="N", help="spread the build cost over N queries"
    )
    add_config(parser)


def _margin(text: str) -> float:
    margin = share(text)
    if "%" in text or float(text) > 1 or margin <= _WIDEST_FRACTIONAL_MARGIN:
        return margin
    if margin < 1:
        raise argparse.ArgumentTypeError(f"{text} is ambiguous; write {text}% or {margin * 100:g}%")
    return 0.01


def run(args: argparse.Namespace) -> int:
    if (args.build_cost, args.queries) != (None, None) and (
        args.build_cost is None or (args.queries or 0) < 1
    ):
        raise UsageError("give --build-cost and --queries together, with at least one query")
    _, config = configured(args)
    try:
        comparison = _compare(args, config)
    except OSError as error:
        raise UsageError(f"{error.filename}: {error.strerror}") from None
    sys.stdout.write(_FORMATS[args.format](comparison))
    return int(comparison.gate.status in ("failed", "undecided"))


def _compare(args: argparse.Namespace, config: Config) -> Comparison:
    paths: list[Path] = [args.baseline, args.candidate]
    if any(map(holds_results, paths)):
        baseline, candidate = (read_results(path, config) for path in paths)
        terms = Terms(args.margin, args.min_success, args.build_cost or 0, args.queries or 1)
        return compare(baseline, candidate, terms)

    from ctxlint.compare.traces import compare_traces

    if args.min_success is not None or args.build_cost is not None:
        raise UsageError(
            "--min-success and --build-cost need result files, with `task` and `success` columns"
        )
    return compare_traces(args.baseline, args.candidate, config)
