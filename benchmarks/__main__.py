"""Installs the peers and a wheel of ctxlint, fetches the inputs, and prints the timings."""

import argparse
import os
import platform
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import msgspec

from . import checks, traces
from .bench import Bench
from .editor import editor
from .fetching import install_ctxlint
from .peers import AGNIX, PCDLINT, SEMGREP, SEMGREP_RULES, SKILLSAW
from .results import Comparison
from .timing import Failure

BENCHMARKS: dict[str, Callable[[Bench], Iterator[Comparison]]] = {
    "cold": checks.cold,
    "warm": checks.warm,
    "startup": checks.startup,
    "editor": editor,
    "inspect": checks.inspect,
    "fix": checks.fix,
    "scaling": checks.scaling,
    "untuned": checks.untuned,
    "logs": traces.logs,
    "log-scaling": traces.log_scaling,
    "reports": traces.reports,
    "readers": traces.readers,
    "what-if": traces.what_if,
    "verify": traces.verify,
    "compare": traces.compare,
}


def _arguments() -> argparse.Namespace:
    listing = "\n".join(f"  {name:13}{run.__doc__}" for name, run in BENCHMARKS.items())
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks",
        description=__doc__,
        epilog=f"benchmarks:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "ctxlint-benchmarks")
    slow = [peer.name for peer in (PCDLINT, SEMGREP, SKILLSAW, AGNIX)]
    add = parser.add_argument
    add("names", nargs="*", metavar="BENCHMARK", help="default: all of them")
    add("--rounds", type=int, default=5, help="timed runs of each command (default: 5)")
    add("--skip", action="append", default=[], choices=slow, help="leave out a peer")
    add("--folder", type=Path, default=cache, help="where programs and inputs are kept")
    add("--ctxlint", type=Path, metavar="PROGRAM", help="time this one, and build no wheel")
    add("--semgrep-rules", type=Path, default=SEMGREP_RULES, metavar="FILE")
    add("--json", type=Path, metavar="FILE", help="also write every sample to this file")
    args = parser.parse_args()
    if unknown := set(args.names) - BENCHMARKS.keys():
        parser.error(f"unknown benchmark `{min(unknown)}`; choose from {', '.join(BENCHMARKS)}")
    if args.rounds < 1:
        parser.error("--rounds must be 1 or more")
    if sys.platform != "linux":
        parser.error("memory is read from /proc, so the benchmarks need Linux")
    return args


def _measure(bench: Bench, names: Iterable[str]) -> tuple[list[Comparison], bool]:
    """Print each result as it comes. Return them, and whether every benchmark ran."""
    results, complete = [], True
    for name in names:
        try:
            for result in BENCHMARKS[name](bench):
                print(result.markdown(), flush=True)
                results.append(result)
        except (Failure, OSError) as error:
            print(f"error: {name}: {error or type(error).__name__}", file=sys.stderr)
            complete = False
    return results, complete


def main() -> int:
    args = _arguments()
    folder = args.folder.resolve()
    program = (args.ctxlint or install_ctxlint(folder / "programs/ctxlint")).absolute()
    machine = f"{len(os.sched_getaffinity(0))} {platform.machine()} cores"
    load = f"load average {os.getloadavg()[0]:.1f} at the start"
    print(f"{machine}, {load}, Python {platform.python_version()}, {args.rounds} rounds\n")
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        rules = args.semgrep_rules.resolve()
        bench = Bench(folder, Path(scratch), program, args.rounds, args.skip, rules)
        results, complete = _measure(bench, args.names or BENCHMARKS)
    verdicts = [met for result in results for _, met in result.verdicts() if met is not None]
    print(f"{sum(verdicts)} of {len(verdicts)} targets met.")
    if args.json:
        args.json.write_bytes(msgspec.json.format(msgspec.json.encode(results)))
    return 0 if complete else 2


try:
    sys.exit(main())
except (Failure, OSError) as error:
    print(f"error: {error}", file=sys.stderr)
    sys.exit(2)
except KeyboardInterrupt:
    sys.exit(130)
