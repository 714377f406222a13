"""Runs commands in turn, and measures each one's time and memory."""

import os
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from statistics import median

from msgspec import Struct

_SAMPLING_SECONDS = 0.002
# Without these, a run would compile its modules again or load code from elsewhere.
_UNSET = ("PYTHONDONTWRITEBYTECODE", "PYTHONPATH")


class Failure(Exception):
    """A program did not do the work that it was to be timed on."""


class Command(Struct, frozen=True):
    name: str
    argv: Sequence[str | Path]
    cwd: Path
    statuses: Container[int] = (0,)
    env: Mapping[str, str] = {}
    prepare: Callable[[], object] | None = None  # runs before each run, untimed
    describe: Callable[[bytes], str] | None = None  # says from the output what was done


class Timing(Struct, frozen=True):
    name: str
    wall: float  # seconds
    cpu: float
    memory: int  # bytes
    samples: Sequence[float]  # of wall time
    note: str = ""


class _Run(Struct):
    wall: float
    cpu: float
    memory: int
    output: bytes


def environment(extra: Mapping[str, str]) -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if name not in _UNSET}
    return {**kept, "DO_NOT_TRACK": "1", **extra}


def interleave(commands: Sequence[Command], rounds: int) -> list[Timing]:
    """Give each command's median. A first, untimed run warms the disk cache and shows memory."""
    firsts = [_run(command, watch_memory=True) for command in commands]
    runs: list[list[_Run]] = [[] for _ in commands]
    for turn in range(rounds):
        for offset in range(len(commands)):
            index = (turn + offset) % len(commands)  # each round starts with another
            runs[index].append(_run(commands[index], watch_memory=False))
    return [
        Timing(
            command.name,
            wall=median(run.wall for run in timed),
            cpu=median(run.cpu for run in timed),
            memory=first.memory,
            samples=[run.wall for run in timed],
            note=_note(command, timed[-1].output),
        )
        for command, first, timed in zip(commands, firsts, runs, strict=True)
    ]


def _note(command: Command, output: bytes) -> str:
    try:
        return command.describe(output) if command.describe else ""
    except (ValueError, LookupError) as error:
        raise Failure(f"{command.name} printed no report in {command.cwd}: {error}") from None


def _run(command: Command, watch_memory: bool) -> _Run:
    if command.prepare:
        command.prepare()
    env, memory = environment(command.env), 0
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        before, start = _cpu_of_children(), time.perf_counter()
        with subprocess.Popen(
            command.argv,
            cwd=command.cwd,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=errors,
        ) as process:
            while watch_memory and process.poll() is None:
                memory = max(memory, memory_of(process.pid))
                time.sleep(_SAMPLING_SECONDS)
        wall, cpu = time.perf_counter() - start, _cpu_of_children() - before
        out.seek(0)
        errors.seek(0)
        if process.returncode not in command.statuses:
            said = errors.read()[-1000:].decode(errors="replace").strip()
            status = process.returncode
            raise Failure(f"{command.name} exited with {status} in {command.cwd}: {said}")
        return _Run(wall, cpu, memory, out.read())


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def memory_of(pid: int) -> int:
    """Add up a process and its descendants. Pages that they share count once."""
    total = 0
    for member in _family(pid):
        with suppress(OSError, IndexError):  # it has just ended
            rollup = Path(f"/proc/{member}/smaps_rollup").read_text()
            total += int(rollup.split("\nPss:")[1].split()[0]) * 1024
    return total


def _family(pid: int) -> Iterator[int]:
    yield pid
    with suppress(OSError):
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in children.read_text().split():
                yield from _family(int(child))
