"""Picks words out of files. Most words recur from file to file, and each is judged once."""

from collections.abc import Callable, Iterable
from itertools import filterfalse

from ctxlint.project.source import SourceFile
from ctxlint.scanning import occurrences

# Given words with a space on either side of each, it returns those of some sort.
Picker = Callable[[bytes], Iterable[bytes]]


class Vocabulary:
    def __init__(self) -> None:
        self._files: set[SourceFile] = set()
        self._known: set[bytes] = set()
        self._batches: list[bytes] = []
        self._picked: dict[Picker, tuple[int, set[bytes]]] = {}  # with the batches that it has seen

    def add(self, files: Iterable[SourceFile]) -> None:
        """Take in the words of some files. Many at once are quicker to judge than one by one."""
        new: set[bytes] = set()
        for file in files:
            self._files.add(file)
            new |= file.words - self._known if self._known else file.words
        if new:
            self._known |= new
            self._batches.append(b" ".join(new))

    def knows(self, word: bytes) -> bool:
        """Say whether one of the files that were added holds a word."""
        return word in self._known

    def without(self, files: list[SourceFile]) -> list[SourceFile]:
        """Return the files that have not been added."""
        return list(filterfalse(self._files.__contains__, files))

    def pick(self, file: SourceFile, picker: Picker) -> frozenset[bytes]:
        if file not in self._files:
            self.add([file])
        seen, picked = self._picked.get(picker) or (0, set())
        if seen < len(self._batches):
            picked.update(picker(b" %s " % b" ".join(self._batches[seen:])))
            self._picked[picker] = len(self._batches), picked
        return file.words & picked


def words_with(words: bytes, stems: Iterable[bytes]) -> set[bytes]:
    """Return the words of a picker's text that hold one of some stems, in any case."""
    lowered = words.lower()
    return {word_around(words, at) for stem in stems for at in occurrences(lowered, stem)}


def word_around(words: bytes, at: int) -> bytes:
    """Return the word at an offset of the text that a picker is given."""
    return words[words.rfind(b" ", 0, at + 1) + 1 : words.find(b" ", at)]
