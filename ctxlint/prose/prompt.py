"""A prompt: decoded text with a map back to its file, wherever it lives."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import repeat

from ctxlint.findings import Span
from ctxlint.patterns import lazy_pattern
from ctxlint.project.excerpt import Excerpt
from ctxlint.project.project import Project, memo
from ctxlint.prose.hosts import Host, Role
from ctxlint.prose.markdown import SOURCE_LANGUAGES, Document, Section
from ctxlint.prose.wording import Cue, cues, letters_of, says
from ctxlint.scanning import contains, occurrences

_FIXED_SPACES = "\u00a0\u2009\u202f"  # editors put them between a number and its unit
_TOOL_CALL = lazy_pattern(r"\b(?:Bash|TaskOutput)\(")
_CUE_REACH = 100  # characters either side of a cue word in which its phrase is sought


class Prompt:
    def __init__(self, excerpt: Excerpt, role: Role, host: Host, name: str = "") -> None:
        """`name` is the key or tool of a prompt that is only part of its file."""
        self.excerpt = excerpt
        self.file = excerpt.file
        self.text = excerpt.text
        for space in _FIXED_SPACES:
            self.text = self.text.replace(space, " ")
        self.document = Document(self.text)
        self.role = role
        self.host = host
        self.name = name

    @property
    def project(self) -> Project:
        return self.file.project

    def span(self, start: int, end: int) -> Span:
        return self.excerpt.span(start, end)

    def line_at(self, index: int) -> str:
        """Return the line that holds an index, as a recorded run would show it."""
        text = self.excerpt.text
        end = text.find("\n", index)
        return text[text.rfind("\n", 0, index) + 1 : end if end >= 0 else None].strip()

    @cached_property
    def _letters(self) -> bytes:
        """The text's letters, shifted by one."""
        # Without this, "it's" would hold the unit of "30s".
        return b" %s " % letters_of(self.text.replace("'s ", "   "))

    @cached_property
    def words(self) -> frozenset[bytes]:
        return frozenset(self._letters.split())

    def offsets(self, words: Iterable[bytes]) -> Iterator[int]:
        """Yield where each of some lower-case words stands in the body, in no order."""
        for word in self.words.intersection(words):
            yield from occurrences(self._letters, b" %s " % word, self.document.body_start)

    def _places(self, cue: Cue) -> Iterable[int]:
        if not cue.near:
            return self.offsets(cue.words)
        near = [b" %b " % word for word in cue.near & self.words]

        def is_near(at: int) -> bool:
            window = b" %b " % self._letters[max(0, at - cue.reach) : at + cue.reach]
            return any(map(contains, repeat(window), near))

        return filter(is_near, self.offsets(cue.words)) if near else ()

    def sections_about(self, cue: str) -> list[Section]:
        """Return the sections that may hold a phrase: the filter that decides what to parse."""
        found: dict[Section, None] = {}
        reached = -1
        for at in sorted({at for each in cues(cue) for at in self._places(each)}):
            if at < reached:
                continue
            nearby = self.text[max(0, at - _CUE_REACH) : at + _CUE_REACH]
            if not says(cue, nearby.lower().replace("*", " ")):
                reached = at + _CUE_REACH // 4  # so near a word would show much the same text
            elif self.document.language_at(at) not in SOURCE_LANGUAGES or _TOOL_CALL.search(nearby):
                section = self.document.section_at(at)
                found[section] = None
                reached = section.end
        return list(found)


@memo
def mentions(prompt: Prompt, phrase: str) -> bool:
    """Whether a phrase stands anywhere in the prompt."""
    return says(phrase, prompt.text.lower())
