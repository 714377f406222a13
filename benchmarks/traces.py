"""The benchmarks of the commands that read traces, on generated logs.

Set CTXLINT_BENCHMARK_LOGS to a Claude Code config folder to race ccusage on those logs instead.
"""

import os
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec import structs

from .bench import Bench
from .fetching import call, made_once
from .generated import FORMATS, claude_code, results, turns_of, write
from .results import Comparison, Target
from .timing import Command, Failure

_CCUSAGE = "ccusage@20.0.24"
_SESSIONS, _REQUESTS = 900, 42  # about 300 MB
# What any reader in Python must do: decode each line, on every core, and keep nothing.
_FLOOR = """
import glob, os, msgspec
{}
decode = msgspec.json.Decoder(Shape).decode_lines
paths, cores = glob.glob("projects/**/*.jsonl", recursive=True), len(os.sched_getaffinity(0))
mine = next((core for core in range(1, cores) if not os.fork()), 0)
for path in paths[mine::cores]:
    decode(open(path, "rb").read())
for _ in range(0 if mine else cores - 1):
    os.wait()
"""
_SHAPES = {
    "a bare pass": 'Shape = msgspec.defstruct("Nothing", [])',
    "decoding alone": "from ctxlint.trace.readers.claude_code import _Line as Shape",
}


def _logs(bench: Bench, sessions: int = _SESSIONS, requests: int = _REQUESTS) -> Path:
    def generate(folder: Path) -> None:
        for session in range(sessions):
            path = folder / f"projects/shop{session % 20}/{session}.jsonl"
            write(path, claude_code(turns_of(session, requests)))

    return made_once(bench.folder / f"inputs/logs-{sessions}x{requests}", generate)


def _one_file(bench: Bench, format: str, requests: int) -> Path:
    path = bench.scratch / f"{format}-{requests}.trace"
    return path if path.exists() else write(path, FORMATS[format](turns_of(0, requests)))


def _small_and_large(bench: Bench) -> Iterator[tuple[str, Path]]:
    """Give logs, which hold no request bodies, and then files that do."""
    for path in _logs(bench, 1), _logs(bench):
        yield f"{_size(path)} of logs", path
    for path in _one_file(bench, "plain", 40), _one_file(bench, "plain", 10_000):
        yield f"{_size(path)} of requests", path


def _size(path: Path) -> str:
    size = sum(file.stat().st_size for file in (path.rglob("*.jsonl") if path.is_dir() else [path]))
    return f"{size / 1e6:,.0f} MB" if size >= 1e6 else f"{size / 1e3:,.0f} kB"


def _trace(bench: Bench, path: Path, name: str = "ctxlint") -> Command:
    def describe(output: bytes) -> str:
        totals = msgspec.json.decode(output)["totals"]
        if not (totals["complete"] and totals["requests"]):
            raise Failure(f"ctxlint could not read {path}")
        return f"{totals['requests']:,} requests, {totals['cache_read']:,} tokens read"

    arguments = "trace", path, "--format", "json"
    return bench.ctxlint(*arguments, cwd=bench.scratch, name=name, describe=describe)


def logs(bench: Bench) -> Iterator[Comparison]:
    """`trace --format json` on 300 MB of Claude Code logs, beside ccusage"""
    given = os.environ.get("CTXLINT_BENCHMARK_LOGS")
    folder = Path(given).resolve() if given else _logs(bench)
    home = made_once(
        bench.folder / "programs" / _CCUSAGE,
        lambda home: call("npm", "install", "--ignore-scripts", "--prefix", home, _CCUSAGE),
    )
    ccusage = Command(
        "ccusage",
        [home / "node_modules/.bin/ccusage", "claude", "daily", "--offline", "--json"],
        folder,
        env={"CLAUDE_CONFIG_DIR": str(folder)},
        describe=lambda out: (
            f"{msgspec.json.decode(out)['totals']['cacheReadTokens']:,} tokens read"
        ),
    )
    python = bench.program.with_name("python")
    rivals = [(ccusage, Target(faster=2, less_memory=True))]
    for name, shape in _SHAPES.items():
        rivals.append((Command(name, [python, "-c", _FLOOR.format(shape)], folder), Target()))
    result = bench.race(f"{_size(folder)} of logs", _trace(bench, folder / "projects"), rivals)
    yield structs.replace(result, memory_limit=150 * 10**6)


def log_scaling(bench: Bench) -> Iterator[Comparison]:
    """`trace` on ten times the sessions, and on ten times the requests of one session"""
    for title, small, large in (
        ("Ten times the sessions", _logs(bench), _logs(bench, _SESSIONS * 10)),
        ("One session, ten times as long", _logs(bench, 1, 5_000), _logs(bench, 1, 50_000)),
    ):
        tenth = _trace(bench, small, _size(small)), Target(within=12)
        yield bench.race(title, _trace(bench, large, _size(large)), [tenth])


def reports(bench: Bench) -> Iterator[Comparison]:
    """the other outputs of `trace`, on one session and on 300 MB"""
    for folder in _logs(bench, 1), _logs(bench):
        others = [
            (bench.ctxlint("trace", "--format", name, ".", cwd=folder, name=name), Target())
            for name in ("text", "csv", "html")
        ]
        yield bench.race(f"Outputs, {_size(folder)}", _trace(bench, folder, "json"), others)


def readers(bench: Bench) -> Iterator[Comparison]:
    """each trace format, with 1,000 requests and with 10,000"""
    for name in FORMATS:
        paths = [_one_file(bench, name, requests) for requests in (1_000, 10_000)]
        small, large = (_trace(bench, path, _size(path)) for path in paths)
        yield bench.race(f"Reading {name}", large, [(small, Target(within=12))])
        for path in paths:
            path.unlink()


def what_if(bench: Bench) -> Iterator[Comparison]:
    """`trace --what-if`, small and large, beside `trace` alone"""

    def describe(output: bytes) -> str:
        return f"{msgspec.json.decode(output)['what_if']['change']['ite']:+,.0f} ITE"

    for title, path in _small_and_large(bench):
        arguments = "trace", path, "--format", "json", "--what-if", "ttl=1h,cap=2k,mask=5"
        projected = bench.ctxlint(*arguments, cwd=bench.scratch, describe=describe)
        alone = _trace(bench, path, "trace alone")
        yield bench.race(f"What if, {title}", projected, [(alone, Target())])


def verify(bench: Bench) -> Iterator[Comparison]:
    """`check --trace` on the ten-file project, with small and large traces, beside `check` alone"""
    project = bench.example()

    def describe(output: bytes) -> str:
        return f"{len(msgspec.json.decode(output)['findings']):,} findings"

    def check(name: str, *more: str | Path) -> Command:
        arguments = "check", "--no-cache", "--format", "json", *more
        return bench.ctxlint(*arguments, cwd=project, name=name, describe=describe)

    for title, path in _small_and_large(bench):
        verified = check("ctxlint", "--trace", path)
        yield bench.race(f"Verifying, {title}", verified, [(check("check alone"), Target())])


def compare(bench: Bench) -> Iterator[Comparison]:
    """`compare` on two traces and on two result files, small and large"""

    def describe(output: bytes) -> str:
        return f"{len(msgspec.json.decode(output)['measures'])} measures"

    def race(title: str, baseline: Path, candidate: Path) -> Comparison:
        arguments = "compare", baseline, candidate, "--format", "json"
        command = bench.ctxlint(*arguments, cwd=bench.scratch, describe=describe)
        return bench.race(f"Comparing, {title} on each side", command)

    for title, path in _small_and_large(bench):
        yield race(title, path, path)
    for tasks in 100, 100_000:
        sides = (write(bench.scratch / f"{seed}.csv", results(tasks, seed)) for seed in (0, 1))
        yield race(f"{tasks:,} results", *sides)
