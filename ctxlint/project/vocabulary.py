"""Knows the files of each word, and picks words out of files, judging each word once."""

from collections.abc import Callable, Iterable
from itertools import compress, filterfalse, repeat
from operator import contains

from msgspec import Struct

from ctxlint.project.source import SourceFile
from ctxlint.scanning import occurrences

# Given words with a space on either side of each, it returns those of some sort.
Picker = Callable[[bytes], Iterable[bytes]]

_GROUP_SIZE = 16  # files; a search looks at the words of a group before those of its files


class _Group(Struct):
    files: list[SourceFile]
    words: list[frozenset[bytes]]  # of each
    all_words: set[bytes]


class Vocabulary:
    def __init__(self) -> None:
        self._files: set[SourceFile] = set()
        self._known: set[bytes] = set()
        self._groups: list[_Group] = []
        self._holders: dict[bytes, list[SourceFile]] = {}
        self._batches: list[bytes] = []
        self._picked: dict[Picker, tuple[int, set[bytes]]] = {}  # with the batches that it has seen

    def add(self, files: Iterable[SourceFile]) -> None:
        """Take in the words of some files. Many at once are quicker to judge than one by one."""
        fresh = self.without(files)
        if fresh:
            self._files.update(fresh)
            self._holders.clear()
        new: set[bytes] = set()
        for start in range(0, len(fresh), _GROUP_SIZE):
            members = fresh[start : start + _GROUP_SIZE]
            if not self._groups or len(self._groups[-1].files) >= _GROUP_SIZE:
                self._groups.append(_Group([], [], set()))
            group, words = self._groups[-1], [file.words for file in members]
            group.files += members
            group.words += words
            group.all_words.update(*words)
            if self._known:
                new.update(*(each - self._known for each in words))
            else:
                new |= group.all_words
        if new:
            self._known |= new
            self._batches.append(b" ".join(new))

    def __len__(self) -> int:
        return len(self._files)

    def holders(self, word: bytes) -> list[SourceFile]:
        """Return those of the added files that hold a word."""
        if word not in self._known:
            return []
        if word not in self._holders:
            files = self._holders[word] = []
            for group in self._groups:
                if word in group.all_words:
                    files += compress(group.files, map(contains, group.words, repeat(word)))
        return self._holders[word]

    def without(self, files: Iterable[SourceFile]) -> list[SourceFile]:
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
