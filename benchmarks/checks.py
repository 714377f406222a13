"""The benchmarks of `ctxlint check` and `ctxlint inspect`."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import count
from pathlib import Path

from msgspec import structs

from .bench import Bench
from .inputs import NANOBOT, SKILL_PACK, TUNED, UNTUNED, Package
from .peers import CACHEDRIFT, count_findings
from .results import Comparison, Target
from .timing import Command, interleave

_COPIES = 10


def cold(bench: Bench) -> Iterator[Comparison]:
    """`check --no-cache` beside the peers"""
    return _beside_peers(bench, TUNED)


def untuned(bench: Bench) -> Iterator[Comparison]:
    """the same on three packages that ctxlint was not tuned on"""
    return _beside_peers(bench, UNTUNED)


def warm(bench: Bench) -> Iterator[Comparison]:
    """a warm cache and one edited file, as pre-commit calls it"""
    folder = bench.copy(bench.package(NANOBOT), "warm")
    edits = count()

    def edit(path: Path) -> None:
        path.write_bytes(path.read_bytes() + b"EDIT = %d\n" % next(edits))

    rivals = [(bench.peer(CACHEDRIFT, folder), Target(faster=5))]
    for name in NANOBOT.edited:
        arguments = "check", "--force-exclude", name
        hook = bench.ctxlint(*arguments, cwd=folder, prepare=partial(edit, folder / name))
        # The untimed first run has to fill the cache, and would count as the peak of memory.
        interleave([hook], rounds=1)
        yield bench.race(f"Warm cache, `{name}` edited", hook, rivals)


def startup(bench: Bench) -> Iterator[Comparison]:
    """a ten-file project, beside the import of the main libraries"""
    folder = bench.example()
    imports = "import tree_sitter_python, yaml, pluggy"
    floor = Command("the imports", [bench.program.with_name("python"), "-c", imports], folder)
    check = bench.ctxlint("check", "--no-cache", cwd=folder, describe=_closing_line)
    yield bench.race("Ten files", check, [(floor, Target(within=4))])


def inspect(bench: Bench) -> Iterator[Comparison]:
    """`inspect` on a small and a large project, beside `check`"""
    for title, folder in _small_and_large(bench):
        command = bench.ctxlint("inspect", cwd=folder, name="inspect")
        yield bench.race(f"`inspect`, {title}", command, [(_check(bench, folder), Target())])


def fix(bench: Bench) -> Iterator[Comparison]:
    """`check --fix --unsafe-fixes` on a small and a large project, beside `check`"""
    for title, folder in _small_and_large(bench):
        command = bench.ctxlint(
            *("check", "--no-cache", "--fix", "--unsafe-fixes"),
            cwd=bench.scratch / "fixed",
            name="--fix",
            prepare=partial(bench.copy, folder, "fixed"),
            describe=_closing_line,
        )
        yield bench.race(f"`--fix`, {title}", command, [(_check(bench, folder), Target())])


def scaling(bench: Bench) -> Iterator[Comparison]:
    """`check --no-cache` on ten times the code"""
    original, tenfold = bench.package(NANOBOT), bench.scratch / "tenfold"
    for number in range(_COPIES):
        # Each copy is a package of its own, whose imports stay inside it.
        name = f"nanobot{number}"
        for path in bench.copy(original / "nanobot", f"tenfold/{name}").rglob("*.py"):
            path.write_bytes(path.read_bytes().replace(b"nanobot", name.encode()))
    (tenfold / "ctxlint.toml").touch()
    single = _check(bench, original, "one copy"), Target(within=12)
    result = bench.race("Ten copies of nanobot-ai", _check(bench, tenfold, "ten copies"), [single])
    yield structs.replace(result, memory_limit=10**9)


def _beside_peers(bench: Bench, packages: Iterable[Package]) -> Iterator[Comparison]:
    for package in packages:
        folder = bench.package(package)
        rivals = [
            (bench.peer(peer, folder), target)
            for peer, target in package.targets.items()
            if peer.name not in bench.skipped
        ]
        yield bench.race(f"No cache, `{package.source}`", _check(bench, folder, "ctxlint"), rivals)


def _check(bench: Bench, folder: Path, name: str = "check") -> Command:
    arguments = "check", "--no-cache", "--format", "json"
    describe = partial(count_findings, "findings")
    return bench.ctxlint(*arguments, cwd=folder, name=name, describe=describe)


def _small_and_large(bench: Bench) -> Iterator[tuple[str, Path]]:
    yield "ten files", bench.example()
    for package in NANOBOT, SKILL_PACK:
        yield f"`{package.source}`", bench.package(package)


def _closing_line(output: bytes) -> str:
    return output.decode().splitlines()[-1]
