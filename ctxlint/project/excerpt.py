"""Text that was decoded out of a file, with the way back to its place there."""

from bisect import bisect_right
from collections.abc import Iterable
from operator import itemgetter

from msgspec import Struct

from ctxlint.findings import Span
from ctxlint.patterns import lazy_pattern
from ctxlint.project.source import SourceFile

# Escapes, then the runs that decoding leaves alone: it may change white space and quotes.
_ESCAPE_OR_RUN = lazy_pattern(
    rb"\\(?:x\w\w|u\{\w+\}|u\w{4}|U\w{8}|[\0-\x7f])|(\{|\}|[^\s\\'\"{}]+)"
)


class Excerpt(Struct, frozen=True):
    """A string literal, a YAML value, a fence or a whole file.

    Each anchor pairs an index into `text` with a byte offset in `file`. From one anchor to the
    next, the text stands in the file as it is. The first anchor has index 0.
    """

    file: SourceFile
    text: str
    anchors: tuple[tuple[int, int], ...]

    @classmethod
    def verbatim(cls, file: SourceFile, start: int = 0, end: int | None = None) -> "Excerpt":
        """Take the text between two byte offsets as it stands."""
        return cls(file, file.data[start:end].decode(), ((0, start),))

    @classmethod
    def decoded(cls, file: SourceFile, start: int, end: int, text: str) -> "Excerpt":
        """Align `text` with the bytes that gave it by unquoting, unescaping or unindenting."""
        whole = file.data.find(text.encode(errors="replace"), start, end)
        if whole >= 0:
            return cls(file, text, ((0, whole),))
        anchors = {0: start}
        index, offset = 0, start
        for match in _ESCAPE_OR_RUN.finditer(file.data, start, end):
            if match[1]:
                run = match[1].decode()
                # Decoding never lengthens, which bounds the search.
                found = text.find(run, index, index + match.end() - offset)
                if found >= 0:
                    anchors[found] = match.start()
                    index, offset = found + len(run), match.end()
        return cls(file, text, tuple(anchors.items()))

    @classmethod
    def joined(cls, parts: Iterable["Excerpt"]) -> "Excerpt":
        """Concatenate one or more excerpts of one file."""
        pieces = list(parts)
        anchors: list[tuple[int, int]] = []
        length = 0
        for piece in pieces:
            anchors += [(length + index, offset) for index, offset in piece.anchors]
            length += len(piece.text)
        return cls(pieces[0].file, "".join(piece.text for piece in pieces), tuple(anchors))

    def offset(self, index: int) -> int:
        """Return the byte offset in the file of the character at `index`."""
        following = self._anchor_after(index)
        anchor_index, anchor_offset = self.anchors[following - 1]
        offset = anchor_offset + len(self.text[anchor_index:index].encode(errors="replace"))
        return min(offset, len(self.file.data))

    def span(self, start: int = 0, end: int | None = None) -> Span:
        """Return the place in the file of `text[start:end]`."""
        end = len(self.text) if end is None else min(end, len(self.text))
        first = self.offset(start)
        if end <= start:
            return self.file.span(first, first)
        last = self.offset(end - 1) + len(self.text[end - 1].encode(errors="replace"))
        return self.file.span(first, max(first, min(last, len(self.file.data))))

    def slice(self, start: int, end: int) -> "Excerpt":
        inside = self.anchors[self._anchor_after(start) : self._anchor_after(end)]
        anchors = ((0, self.offset(start)), *((index - start, at) for index, at in inside))
        return Excerpt(self.file, self.text[start:end], anchors)

    def _anchor_after(self, index: int) -> int:
        return bisect_right(self.anchors, index, key=itemgetter(0))
