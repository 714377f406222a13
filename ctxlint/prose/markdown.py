"""Markdown as sections and blocks. Offsets are indexes into the text.

The outline is a cheap index of headings and tags. Only the sections that a question reaches are
given to the block parser.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from copy import copy
from functools import cache, cached_property, lru_cache
from itertools import accumulate
from operator import itemgetter
from textwrap import dedent
from typing import TYPE_CHECKING, Literal

from ctxlint.patterns import lazy_pattern

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

    from ctxlint.prose.actor import Voice
    from ctxlint.prose.sentences import Sentence

SOURCE_LANGUAGES = frozenset(
    {"python", "py", "ts", "typescript", "tsx", "js", "javascript", "jsx", "go", "rust", "java"}
)

_FRONT_MATTER = lazy_pattern(r"(?s)\s*---[ \t]*\n(.*?\n)??---[ \t]*(?:\n|\Z)")
_LANDMARK = lazy_pattern(
    r"\n[ \t]*(?:(?:[-*>]|\d+\.)[ \t]+)?(?P<fence>`{3,}(?!`)|~{3,})(?P<info>[^\n`]*)(?=\n|\Z)"
    r"|\n[ \t]*(?P<hashes>#{1,6})[ \t]+(?P<title>[^\n]*)"
    r"|\n[ \t]*<(?P<slash>/?)(?P<tag>[A-Za-z][\w-]*+)(?P<attributes>[^<>\n]*)>[ \t]*(?=\n|\Z)"
)
_CLOSING_TAG = lazy_pattern(r"</([A-Za-z][\w-]*)>")
_TAG_LEVEL = 0
_CODE_INDENT = 4
_LONGEST_BLOCK = 6000  # characters
MAX_SECTION_DEPTH = 12


class Block:
    """A paragraph, the first paragraph of a list item, a table row, or the inside of a fence."""

    def __init__(
        self, section: Section, kind: Literal["paragraph", "item", "row", "fence"], index: int
    ) -> None:
        self.section = section
        self.kind = kind
        self.index = index  # among the section's blocks
        self.start = self.end = 0
        self.language = ""
        self.quoted = False
        self.parent: Block | None = None  # the list item that holds it
        self.lead_in: Block | None = None  # the text that introduces its list, table or fence
        self.sentences: list[Sentence] | None = None  # kept here by `sentences_of`
        self.voice: Voice | None = None  # kept here by `voice_of`

    @property
    def text(self) -> str:
        return self.section.document.text[self.start : self.end]

    def around(self, before: int, after: int) -> list[Block]:
        """Return the block with its neighbours in the section."""
        return self.section.blocks[max(0, self.index - before) : self.index + after + 1]

    def introductions(self) -> Iterator[Block]:
        """Yield the lead-ins and list items above it, nearest first."""
        block = self.lead_in or self.parent
        while block:
            yield block
            block = block.lead_in or block.parent

    @cached_property
    def step(self) -> list[Block]:
        """The block, and the lists, fences and paragraphs that hang on it."""
        blocks = [self]
        for block in self.around(0, _LONGEST_STEP)[1:]:
            if self not in block.introductions():
                break
            blocks.append(block)
        return blocks


_LONGEST_STEP = 40


class Section:
    """The text from a heading or a tag on its own line to the next one."""

    def __init__(self, document: Document, start: int, titles: tuple[str, ...]) -> None:
        self.document = document
        self.index = 0
        self.start = start
        self.end = len(document.text)
        self.titles = titles  # its own heading or tag, then those above it

    @property
    def text(self) -> str:
        return self.document.text[self.start : self.end]

    def around(self, before: int, after: int) -> list[Section]:
        return self.document.sections[max(0, self.index - before) : self.index + after + 1]

    @cached_property
    def blocks(self) -> list[Block]:
        return _BlockReader(self).read()


class Document:
    def __init__(self, text: str) -> None:
        self.text = text
        matter = _FRONT_MATTER.match(text)
        self.front_matter_text = (matter[1] or "") if matter else ""
        self.body_start = matter.end() if matter else 0

    @cached_property
    def front_matter(self) -> dict[str, str]:
        """The top-level keys, each with its raw text.

        Hosts accept front matter that is not valid YAML, such as a description with a colon.
        """
        values: dict[str, str] = {}
        key = ""
        for line in self.front_matter_text.splitlines():
            if line[:1].isalpha() and ":" in line:
                key, _, line = line.partition(":")
                values[key] = ""
            if key:
                values[key] = f"{values[key]} {line.strip()}".strip()
        return values

    @property
    def sections(self) -> list[Section]:
        return self._outline[0]

    def language_at(self, offset: int) -> str:
        """Return the language of the fence that holds an offset, or nothing."""
        fences = self._outline[1]
        return fences[bisect_right(fences, offset, key=itemgetter(0)) - 1][1]

    @cached_property
    def _outline(self) -> tuple[list[Section], list[tuple[int, str]]]:
        """The sections, and each offset at which the language changes."""
        fences = [(0, "")]
        sections = [Section(self, self.body_start, ())]
        closed_tags = set(_CLOSING_TAG.findall(self.text))
        above: list[tuple[int, str]] = []
        fence = ""
        # The added line end makes a match start at its line's offset in the text.
        for mark in _LANDMARK.finditer("\n" + self.text, self.body_start):
            if mark["fence"]:
                if not fence:
                    fence = mark["fence"]
                    fences.append((mark.start(), mark["info"].strip().lower()))
                elif mark["fence"].startswith(fence) and not mark["info"].strip():
                    fence = ""
                    fences.append((mark.start(), ""))
                continue
            if fence or (mark["tag"] and mark["tag"] not in closed_tags):
                continue
            if mark["hashes"]:
                while above and above[-1][0] >= len(mark["hashes"]):
                    above.pop()
                above.append((len(mark["hashes"]), mark["title"].strip(" #")))
            elif mark["slash"]:
                while above and above.pop()[0] != _TAG_LEVEL:
                    pass
            else:
                above.append((_TAG_LEVEL, (mark["tag"] + mark["attributes"]).replace("_", " ")))
            sections[-1].end = max(mark.start(), sections[-1].start)
            titles = tuple(title for _, title in reversed(above[-MAX_SECTION_DEPTH:]))
            sections.append(Section(self, min(mark.end(), len(self.text)), titles))
            sections[-1].index = len(sections) - 1
        return sections, fences

    def section_at(self, offset: int) -> Section:
        """Return the section that holds an offset. A heading belongs to the text under it."""
        index = bisect_right(self.sections, offset, key=lambda section: section.end)
        return self.sections[min(index, len(self.sections) - 1)]


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    # In a prompt, indented text and text between tags are prose.
    parser = MarkdownIt("commonmark").enable("table")
    return parser.disable(["code", "html_block", "reference", "inline", "text_join"])


@lru_cache(maxsize=2048)  # a package often ships one text for each of many hosts
def _tokens(text: str) -> list[Token]:
    # A lone carriage return would count as a line end for the parser and not for us.
    first, _, rest = text.replace("\r", " ").partition("\n")
    # Indented, as in a string literal, a list or a fence could not interrupt a paragraph.
    return _parser().parse(f"{first}\n{dedent(rest)}" if rest else first)


class _BlockReader:
    def __init__(self, section: Section) -> None:
        self._section = section
        self._text = section.text
        self._line_starts = [0, *accumulate(len(line) + 1 for line in self._text.split("\n"))]
        self._blocks: list[Block] = []
        self._items: list[Block | None] = []  # the open list items; None until one has text
        self._lead_ins: list[Block | None] = []  # of the open lists, tables and quotes
        self._quotes = 0

    def read(self) -> list[Block]:
        for token in _tokens(self._text):
            kind, _, edge = token.type.rpartition("_")
            if kind in ("bullet_list", "ordered_list", "table", "blockquote"):
                self._quotes += token.nesting if kind == "blockquote" else 0
                if edge == "open":
                    self._lead_ins.append(self._introduction())
                else:
                    self._lead_ins.pop()
            elif kind == "list_item":
                if edge == "open":
                    self._items.append(None)
                else:
                    self._items.pop()
            elif token.type in ("fence", "tr_open", "inline") and token.map:
                self._add(token, *token.map)
        return self._blocks

    def _introduction(self) -> Block | None:
        """Return the text just ahead, if it is at this depth or ends in a colon."""
        last = self._blocks[-1] if self._blocks else None
        if last is None or last.kind in ("fence", "row"):
            return None
        holder = self._items[-1] if self._items else None
        beside = last is holder or (last.kind == "paragraph" and last.parent is holder)
        return last if beside or last.text.rstrip("* ").endswith(":") else None

    def _is_indented_command(self, line: int, start: int) -> bool:
        """Whether a paragraph is code set off by indentation: lower case, in mid-sentence."""
        above = self._blocks[-1] if self._blocks else None
        if above is None or self._items or self._quotes:
            return False
        if above.kind == "fence" or not (above.text.endswith(":") or above.text[-1:].isalpha()):
            return False
        margin = above.start - above.section.document.text.rfind("\n", 0, above.start) - 1
        indent = start - self._line_starts[line]
        return indent >= margin + _CODE_INDENT and not self._text[start : start + 1].isupper()

    def _add(self, token: Token, first: int, last: int) -> None:
        start, end = self._line_starts[first], self._line_starts[last] - 1
        if self._blocks and self._section.start + start < self._blocks[-1].end:
            return  # a cell of the row that was just added
        block = Block(self._section, "paragraph", len(self._blocks))
        block.parent = next((item for item in reversed(self._items) if item), None)
        block.quoted = self._quotes > 0
        if token.type == "fence":
            block.kind, block.lead_in = "fence", self._introduction()
            block.language = token.info.strip().partition(" ")[0].lower()
            start = self._line_starts[first + 1]
            end = self._line_starts[min(first + 1 + token.content.count("\n"), last)]
            if token.content and not token.content.endswith("\n"):
                end = self._line_starts[last]
        elif token.type == "tr_open":
            block.kind, block.lead_in = "row", self._lead_ins[-1]
        else:
            start = max(start, self._text.find(token.content.partition("\n")[0], start, end))
            if self._is_indented_command(first, start):
                block.kind, block.lead_in = "fence", self._introduction()
            elif self._items and self._items[-1] is None:
                block.kind = "item"
                self._items[-1] = block
            if (
                self._lead_ins
                and block.kind != "fence"
                and (block.kind == "item" or not self._items)
            ):
                block.lead_in = self._lead_ins[-1]
        size = len(self._text)
        block.start, block.end = (self._section.start + min(at, size) for at in (start, end))
        self._append(block)

    def _append(self, block: Block) -> None:
        """Add a block, in pieces if it is so long that reading each part with the rest is slow."""
        text, end = self._section.document.text, block.end
        while end - block.start > _LONGEST_BLOCK:
            limit = block.start + _LONGEST_BLOCK
            block.end = text.rfind("\n", limit - _LONGEST_BLOCK // 2, limit) + 1 or limit
            self._blocks.append(block)
            block = copy(block)
            block.start, block.end, block.index = block.end, end, block.index + 1
        self._blocks.append(block)
