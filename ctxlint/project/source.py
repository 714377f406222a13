"""One file of the project: its text, its words and positions in it."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from functools import cache, cached_property
from io import BytesIO
from itertools import accumulate
from typing import TYPE_CHECKING

from ctxlint.findings import Span
from ctxlint.scanning import contains, digest, find, translate

if TYPE_CHECKING:
    from ctxlint.project.project import Project


class Kind(StrEnum):
    PYTHON = "python"
    JAVASCRIPT = "javascript"
    TYPESCRIPT = "typescript"
    TSX = "tsx"
    TYPES = "types"  # .d.ts, which holds no code
    MARKDOWN = "markdown"
    SHELL = "shell"
    YAML = "yaml"
    JSON = "json"
    TOML = "toml"
    ENV = "env"  # .env.example and the like
    TEMPLATE = "template"  # .j2, .jinja, .hbs, .mustache, .tmpl, .tpl, .txt
    OTHER = "other"  # source in a language that is only searched for names


CODE = frozenset({Kind.PYTHON, Kind.JAVASCRIPT, Kind.TYPESCRIPT, Kind.TSX})
STRUCTURED = frozenset({Kind.YAML, Kind.JSON, Kind.TOML})
DATA = STRUCTURED | {Kind.ENV}
INSTRUCTION_FILES = frozenset({Kind.MARKDOWN, Kind.TEMPLATE})
PROMPT_KINDS = INSTRUCTION_FILES | STRUCTURED | CODE
EVERY_KIND = frozenset(Kind) - {Kind.TYPES}  # those only repeat the names in the code

_SPACE = ord(" ")
_WORD_BYTES = bytes(
    b if b > 127 or chr(b).isalnum() or b == ord("_") else _SPACE for b in range(256)
)
# Words are indexed by block, so that a search in a bundle reads little of it.
_BLOCK_SIZE = 65_536
# Splitting a file into words costs about as much as this many scans of its bytes.
SCANS_BEFORE_INDEXING = 100
_Block = tuple[int, int, frozenset[bytes]]  # its start, its end and its words
WordList = list[tuple[int, int, bytes]]


@cache
def _leads(before: tuple[bytes, ...]) -> Sequence[bytes]:
    """Return texts of which exactly one stands at the end of each of those given."""
    if len(before) == 1 or not all(before):
        return [min(before)]
    return sorted({lead[-1:] for lead in before})


class SourceFile:
    """A file's content as UTF-8 with LF line ends and no BOM, however it was saved."""

    project: "Project"

    def __init__(self, path: str, kind: Kind, data: bytes) -> None:
        self.path = path  # relative to the project's root, with `/`
        self.kind = kind
        self.data = data
        self._offsets: dict[bytes, list[int]] = {}
        self._is_indexed = False
        self._scans = 0

    def __repr__(self) -> str:
        return f"SourceFile({self.path!r})"

    @property
    def size(self) -> int:
        """The length of `data`, which a file may not have read yet."""
        return len(self.data)

    @cached_property
    def text(self) -> str:
        return self.data.decode()

    @cached_property
    def _blocks(self) -> list[_Block]:
        self._is_indexed = True
        spaced = translate(self.data, _WORD_BYTES)
        blocks = []
        start = 0
        while start < len(spaced):
            end = spaced.find(b" ", start + _BLOCK_SIZE) + 1 or len(spaced)
            blocks.append((start, end, frozenset(spaced[start:end].split())))
            start = end
        return blocks

    @cached_property
    def words(self) -> frozenset[bytes]:
        """Every run of letters, digits and underscores: the filter that decides what to parse."""
        if len(self._blocks) == 1:
            return self._blocks[0][2]
        return frozenset().union(*(words for _, _, words in self._blocks))

    def word_list(self) -> WordList:
        """Return the index of words as plain data, from which it is quickly built again."""
        return [(start, end, b" ".join(words)) for start, end, words in self._blocks]

    def restore_words(self, words: WordList) -> None:
        self._is_indexed = True
        self._blocks = [(start, end, frozenset(text.split())) for start, end, text in words]

    def holds(self, word: bytes) -> bool:
        """Say whether `word` is in `words`, without working them out for that alone."""
        if self._is_indexed:
            return word in self.words
        return contains(self.data, word) and next(self.offsets(word), -1) >= 0

    @cached_property
    def digest(self) -> int:
        return digest(self.data)

    def offsets(self, word: bytes) -> Iterator[int]:
        """Yield the byte offset of each place where `word` stands whole."""
        if self._is_indexed and word not in self.words:
            return iter(())
        if word not in self._offsets:
            self._offsets[word] = self._whole(word, b"", 0, len(self.data))
        return iter(self._offsets[word])

    def offsets_after(self, before: tuple[bytes, ...], word: bytes) -> Iterable[int]:
        """Give the offsets of a word that follow one of some texts. With none, give them all."""
        if not before:
            return self.offsets(word)
        # A common word is rare after a given text, so the two are sought together.
        data, found = self.data, []
        for lead in _leads(before):
            for at in self._whole(word, lead, 0, len(data)):
                if data.endswith(before, 0, at):
                    found.append(at)
        return sorted(found)

    def offsets_between(self, word: bytes, start: int, end: int) -> Iterator[int]:
        return iter(self._whole(word, b"", start, end))

    def _whole(self, word: bytes, lead: bytes, start: int, end: int) -> list[int]:
        if not self._is_indexed:
            # After an edit, most files are asked for only a word or two, which a scan finds sooner.
            self._scans += 1
        if self._is_indexed or self._scans > SCANS_BEFORE_INDEXING:
            blocks = self._blocks
        else:
            blocks = [(start, end, frozenset(word.translate(_WORD_BYTES).split()))]
        data, text, shift = self.data, lead + word, len(lead)
        size, length, found = len(data), len(text), []
        for first, last, words in blocks:
            if word in words and first < end and start < last:
                first, last = (first if first > start else start), (last if last < end else end)
                at = find(data, text, first - shift if first > shift else 0, last)
                while at >= 0:
                    opens, ends = at + shift, at + length
                    if (opens == 0 or _WORD_BYTES[data[opens - 1]] == _SPACE) and (
                        ends == size or _WORD_BYTES[data[ends]] == _SPACE
                    ):
                        found.append(opens)
                    at = find(data, text, at + 1, last)
        return found

    @cached_property
    def line_starts(self) -> list[int]:
        """The byte offset of each line."""
        return [0, *accumulate(map(len, BytesIO(self.data[: self.data.rfind(b"\n") + 1])))]

    def line(self, number: int) -> str:
        start = self.line_starts[number - 1]
        end = self.data.find(b"\n", start)
        return self.data[start : end if end >= 0 else None].decode()

    def position(self, offset: int) -> tuple[int, int]:
        """Return the line and column of a byte offset."""
        line = bisect_right(self.line_starts, offset)
        return line, len(self.data[self.line_starts[line - 1] : offset].decode(errors="ignore")) + 1

    def offset(self, line: int, column: int) -> int:
        return self.line_starts[line - 1] + len(self.line(line)[: column - 1].encode())

    def source(self, span: Span) -> str:
        start = self.offset(span.line, span.column)
        return self.data[start : self.offset(span.end_line, span.end_column)].decode()

    def span(self, start: int, end: int) -> Span:
        """Return the span between two byte offsets."""
        return Span(self.path, *self.position(start), *self.position(end))
