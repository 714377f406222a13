"""Performs tasks, in several processes when there are enough of them.

Work is laid out with code first and prose last, each by path, and processes go through it towards
one another. So each imports and parses mostly what the others do not, and they finish together.
"""

import os
import signal
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from typing import IO, TYPE_CHECKING, NoReturn

import msgspec

from ctxlint.engine.dependencies import Packed, pack, unpack
from ctxlint.engine.tasks import Outcomes, Question, perform
from ctxlint.project.source import CODE, DATA, SourceFile

if TYPE_CHECKING:
    from mmap import mmap

Progress = Callable[[int, int], None]  # files done, and files in all
Job = tuple[SourceFile, Sequence[int]]  # a file and the positions of its questions

_BYTES_A_PROCESS = 300_000  # below this, a fork costs more than it saves
_MOST_PROCESSES = 4  # each repeats the parses that a flow shares, so more add little but memory
_Delivery = tuple[list[int], Packed]


def perform_all(
    jobs: list[Job], questions: Sequence[Question], processes: int | None, progress: Progress | None
) -> Outcomes:
    """With `processes` of None, the size of the work and the number of cores decide."""
    jobs.sort(key=lambda job: (job[0].kind not in CODE, job[0].kind not in DATA, job[0].path))
    count = min(processes or _processes_for(jobs), len(jobs)) if hasattr(os, "fork") else 1
    outcomes: Outcomes = {}

    def work(order: Iterable[int]) -> Iterator[int]:
        for index in order:
            file, positions = jobs[index]
            for position in positions:
                if answer := perform(questions[position], file):
                    outcomes[file.path, position] = answer
            yield index

    done = _share(work, outcomes, len(jobs), count, progress) if count > 1 else set()
    # This also makes up for a process that died, and raises any error that stopped it.
    left = [index for index in range(len(jobs)) if index not in done]
    for finished, _ in enumerate(work(left), len(done) + 1):
        if progress:
            progress(finished, len(jobs))
    return outcomes


def _processes_for(jobs: list[Job]) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    size = sum(len(file.data) for file, _ in jobs)
    return min(cores or 1, _MOST_PROCESSES, 1 + size // _BYTES_A_PROCESS)


def _share(
    work: Callable[[Iterable[int]], Iterator[int]],
    outcomes: Outcomes,
    size: int,
    count: int,
    progress: Progress | None,
) -> set[int]:
    """Fill `outcomes` from `count` processes, and return the jobs that were done."""
    from mmap import mmap

    done: set[int] = set()
    with mmap(-1, size) as claims, ExitStack() as children:
        pipes = []
        with suppress(OSError):  # at a limit on processes, fewer do the work
            for number in range(1, count):
                reading, writing = os.pipe()
                pipe = children.enter_context(open(reading, "rb"))
                with open(writing, "wb") as out:
                    if not (child := os.fork()):
                        pipe.close()
                        _serve(work(_claim(claims, number, count)), outcomes, out)
                children.callback(_reap, child)
                pipes.append(pipe)
        for index in work(_claim(claims, 0, count)):
            done.add(index)
            if progress:
                progress(claims[:].count(1), size)
        for pipe in pipes:
            with suppress(msgspec.DecodeError):
                indexes, packed = msgspec.msgpack.decode(pipe.read(), type=_Delivery)
                done.update(indexes)
                outcomes.update(unpack(packed))
    return done


def _claim(claims: "mmap", number: int, count: int) -> Iterator[int]:
    """Yield jobs that nobody has taken. Without a lock two may take one, which does no harm."""
    size = len(claims)
    backwards = number % 2
    start = (number + backwards) * size // count - backwards
    for step in range(size):
        index = (start - step if backwards else start + step) % size
        if not claims[index]:
            claims[index] = 1
            yield index


def _serve(work: Iterator[int], outcomes: Outcomes, out: IO[bytes]) -> NoReturn:
    try:
        indexes = list(work)
        out.write(msgspec.msgpack.encode((indexes, pack(outcomes))))
        out.close()
    finally:
        os._exit(0)


def _reap(child: int) -> None:
    with suppress(ChildProcessError, ProcessLookupError):  # a parent may ignore SIGCHLD
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
