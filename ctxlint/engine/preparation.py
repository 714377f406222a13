"""Does once, before the workers are forked, what each of them would otherwise repeat."""

from collections.abc import Sequence
from types import ModuleType

import msgspec

from ctxlint.engine.tasks import Question
from ctxlint.processes import share
from ctxlint.project.source import SourceFile, WordList

_BYTES_FOR_A_HELPER = 1_500_000  # of code; less is indexed sooner than a process is forked


def prepare(code: Sequence[SourceFile], questions: Sequence[Question], processes: int) -> None:
    """Index the words of the code. Where that takes long, load the questions' modules meanwhile."""
    if processes > 1 and sum(len(file.data) for file in code) > _BYTES_FOR_A_HELPER:
        _load_while_indexing(code, questions)
    if code:
        code[0].project.vocabulary.add(code)


def _load_while_indexing(code: Sequence[SourceFile], questions: Sequence[Question]) -> None:
    """A module cannot be handed from one process to another, but a list of words can."""
    indexed: list[int] = []

    def work(job: int) -> None:
        if job == 0:  # this process takes it first
            _load_areas(questions)
            code[0].project.libraries()
        else:
            code[job - 1].words  # noqa: B018
            indexed.append(job - 1)

    def deliver() -> bytes:
        return msgspec.msgpack.encode({index: code[index].word_list() for index in indexed})

    def receive(data: bytes) -> None:
        for index, words in msgspec.msgpack.decode(data, type=dict[int, WordList]).items():
            code[index].restore_words(words)

    share(len(code) + 1, 2, work, deliver, receive)


def _load_areas(questions: Sequence[Question]) -> None:
    """Load the lazy modules that the questions name once, rather than in every process."""
    for question in questions:
        if code := getattr(question.run, "__code__", None):
            for value in map(question.run.__globals__.get, code.co_names):
                if isinstance(value, ModuleType):
                    vars(value)
