"""Performs tasks, in several processes when there are enough of them."""

import gc
import sys
from collections.abc import Iterator, Sequence

import msgspec

from ctxlint.engine.dependencies import Packed, pack, unpack
from ctxlint.engine.preparation import prepare
from ctxlint.engine.tasks import Outcomes, Question, perform
from ctxlint.processes import Progress, cores, share
from ctxlint.project.project import Project
from ctxlint.project.source import CODE, DATA, Kind, SourceFile
from ctxlint.rule import Topic

Job = tuple[SourceFile, tuple[int, ...]]  # a file and the positions of its questions

_BYTES_A_PROCESS = 300_000  # below this, a fork costs more than it saves
# With this much code to check, a process frees what it has parsed when that takes so many blocks.
_LARGE_BYTES, _BLOCKS_HELD = 20_000_000, 1_200_000
_BYTES_BETWEEN_LOOKS = 500_000  # of the jobs' files; counting the blocks takes time
_MOST_PROCESSES = 4  # each repeats the parses that a flow shares, so more add little but memory


def perform_all(
    jobs: list[Job], questions: Sequence[Question], processes: int | None, progress: Progress | None
) -> Outcomes:
    """With `processes` of None, the size of the work and the number of cores decide."""
    jobs.sort(key=lambda job: (job[0].kind not in CODE, job[0].kind not in DATA, job[0].path))
    processes = processes or _processes_for(jobs)
    outcomes: Outcomes = {}
    code = [file for file, _ in jobs if file.kind in CODE]
    prepare(code, questions, processes)
    is_large = sum(len(file.data) for file in code) > _LARGE_BYTES
    if processes > 1 or is_large:  # after a release, only one topic's models are built again
        jobs = [*_by_topic(jobs[: len(code)], questions), *jobs[len(code) :]]
    unwatched, most_blocks = 0, sys.getallocatedblocks() + _BLOCKS_HELD

    def work(index: int) -> None:
        nonlocal unwatched, most_blocks
        file, positions = jobs[index]
        unwatched += len(file.data)
        if is_large and unwatched > _BYTES_BETWEEN_LOOKS:
            unwatched = 0
            if sys.getallocatedblocks() > most_blocks:
                _release(file.project, outcomes)
                most_blocks = sys.getallocatedblocks() + _BLOCKS_HELD
        for position in positions:
            if answer := perform(questions[position], file):
                outcomes[file.path, position] = answer

    def deliver() -> bytes:
        return msgspec.msgpack.encode(pack(outcomes))

    def receive(data: bytes) -> None:
        outcomes.update(unpack(msgspec.msgpack.decode(data, type=Packed)))

    if is_large:
        gc.freeze()  # a collection would write to the pages that the processes share
    try:
        share(len(jobs), processes, work, deliver, receive, progress)
    finally:
        gc.unfreeze()
    return outcomes


def _by_topic(jobs: list[Job], questions: Sequence[Question]) -> Iterator[Job]:
    """Processes start from opposite ends, so each works out mostly what the others do not."""
    topics = [
        question.topic or (Topic.PREFIXES if Kind.MARKDOWN in question.kinds else Topic.REQUESTS)
        for question in questions
    ]
    sets_of_positions = {positions for _, positions in jobs}
    for topic in Topic:
        of_topic = {position for position, each in enumerate(topics) if each is topic}
        chosen = {each: tuple(sorted(of_topic.intersection(each))) for each in sets_of_positions}
        yield from ((file, chosen[positions]) for file, positions in jobs if chosen[positions])


def _processes_for(jobs: list[Job]) -> int:
    by_size = 1 + sum(len(file.data) for file, _ in jobs) // _BYTES_A_PROCESS
    # However small they are, code and prose need libraries that are better loaded side by side.
    kinds = {file.kind for file, _ in jobs}
    by_kinds = 2 if kinds & CODE and Kind.MARKDOWN in kinds else 1
    # After an edit there are few jobs, but their flows lead through the whole project.
    by_reach = 2 if kinds & CODE and jobs[0][0].project.size > _BYTES_A_PROCESS else 1
    return min(cores(), _MOST_PROCESSES, max(by_size, by_kinds, by_reach))


def _release(project: Project, outcomes: Outcomes) -> None:
    """Free the parsed code and all that was worked out from it. It is redone if it is needed."""
    outcomes.update(unpack(pack(outcomes)))
    project.answers.clear()
    gc.collect()
