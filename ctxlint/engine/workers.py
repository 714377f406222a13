"""Performs tasks, in several processes when there are enough of them."""

import gc
from collections.abc import Sequence

import msgspec

from ctxlint.engine.dependencies import Packed, pack, unpack
from ctxlint.engine.tasks import Outcomes, Question, perform
from ctxlint.processes import Progress, cores, share
from ctxlint.project.project import Project
from ctxlint.project.source import CODE, DATA, SourceFile

Job = tuple[SourceFile, Sequence[int]]  # a file and the positions of its questions

_BYTES_A_PROCESS = 300_000  # below this, a fork costs more than it saves
_BYTES_HELD = 6_000_000  # of code that one process checks before it frees what it has parsed
_MOST_PROCESSES = 4  # each repeats the parses that a flow shares, so more add little but memory


def perform_all(
    jobs: list[Job], questions: Sequence[Question], processes: int | None, progress: Progress | None
) -> Outcomes:
    """With `processes` of None, the size of the work and the number of cores decide."""
    # Processes start from opposite ends, so each imports and parses mostly what the others do not.
    jobs.sort(key=lambda job: (job[0].kind not in CODE, job[0].kind not in DATA, job[0].path))
    size = sum(len(file.data) for file, _ in jobs)
    processes = processes or min(cores(), _MOST_PROCESSES, 1 + size // _BYTES_A_PROCESS)
    outcomes: Outcomes = {}
    held = 0
    if processes > 1:
        for file, _ in jobs:
            if file.kind in CODE:
                file.words  # noqa: B018  # each process would need them all, and now they share them

    def work(index: int) -> None:
        nonlocal held
        file, positions = jobs[index]
        if held > _BYTES_HELD:
            _release(file.project, outcomes)
            held = 0
        held += len(file.data) if file.kind in CODE else 0
        for position in positions:
            if answer := perform(questions[position], file):
                outcomes[file.path, position] = answer

    def deliver() -> bytes:
        return msgspec.msgpack.encode(pack(outcomes))

    def receive(data: bytes) -> None:
        outcomes.update(unpack(msgspec.msgpack.decode(data, type=Packed)))

    share(len(jobs), processes, work, deliver, receive, progress)
    return outcomes


def _release(project: Project, outcomes: Outcomes) -> None:
    """Free the parsed code and all that was worked out from it. It is redone if it is needed."""
    outcomes.update(unpack(pack(outcomes)))
    project.answers.clear()
    gc.collect()
