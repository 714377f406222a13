"""Shares numbered jobs among forked processes, which start with all that this one has loaded.

Processes go through the jobs towards one another, so each takes neighbours and they end together.
"""

import os
import signal
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from typing import IO, TYPE_CHECKING, NoReturn

import msgspec

if TYPE_CHECKING:
    from mmap import mmap

Progress = Callable[[int, int], None]  # jobs done, and jobs in all


def cores() -> int:
    if not hasattr(os, "fork"):
        return 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def share(
    size: int,
    processes: int,
    work: Callable[[int], None],
    deliver: Callable[[], bytes],
    receive: Callable[[bytes], None],
    progress: Progress | None = None,
) -> None:
    """Call `work` with each number below `size`, now and then twice.

    When another process has finished, what it gets from `deliver` is passed to `receive` here.
    """
    count = min(processes, size) if hasattr(os, "fork") else 1
    done: set[int] = set()
    if count > 1:
        from mmap import mmap

        with mmap(-1, size) as claims, ExitStack() as children:
            pipes = []
            with suppress(OSError):  # at a limit on processes, fewer do the work
                for number in range(1, count):
                    jobs = _claim(claims, number, count)
                    pipes.append(_fork(children, jobs, work, deliver))
            for index in _claim(claims, 0, count):
                work(index)
                done.add(index)
                if progress:
                    progress(claims[:].count(1), size)
            for pipe in pipes:
                with suppress(msgspec.DecodeError):
                    indexes, data = msgspec.msgpack.decode(
                        pipe.read(), type=tuple[list[int], bytes]
                    )
                    receive(data)
                    done.update(indexes)
    # This also makes up for a process that died, and raises any error that stopped it.
    left = [index for index in range(size) if index not in done]
    for finished, index in enumerate(left, len(done) + 1):
        work(index)
        if progress:
            progress(finished, size)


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


def _fork(
    children: ExitStack,
    jobs: Iterator[int],
    work: Callable[[int], None],
    deliver: Callable[[], bytes],
) -> IO[bytes]:
    reading, writing = os.pipe()
    pipe = children.enter_context(open(reading, "rb"))  # noqa: SIM115
    with open(writing, "wb") as out:
        if not (child := os.fork()):
            pipe.close()
            _serve(jobs, work, deliver, out)
    children.callback(_reap, child)
    return pipe


def _serve(
    jobs: Iterator[int], work: Callable[[int], None], deliver: Callable[[], bytes], out: IO[bytes]
) -> NoReturn:
    try:
        indexes = []
        for index in jobs:
            work(index)
            indexes.append(index)
        out.write(msgspec.msgpack.encode((indexes, deliver())))
        out.close()
    finally:
        os._exit(0)


def _reap(child: int) -> None:
    with suppress(ChildProcessError, ProcessLookupError):  # a parent may ignore SIGCHLD
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
