"""The options that a prompt offers, in a table or a list, and the text that an option shuts out."""

from collections.abc import Iterator

from msgspec import Struct

from ctxlint.code.identifiers import parts
from ctxlint.findings import Span
from ctxlint.patterns import lazy_pattern
from ctxlint.project.excerpt import Excerpt
from ctxlint.project.project import memo
from ctxlint.project.source import SourceFile
from ctxlint.prose.markdown import Block, Section
from ctxlint.settings.gates import defaults_to_off
from ctxlint.settings.names import is_monitor_interval, known
from ctxlint.settings.passages import Passage, document_of
from ctxlint.settings.setting import Gate

_DEFAULT = lazy_pattern(r"(?i)\bdefaults?\b")
_NAME = lazy_pattern(r"[\s`*]*+(?:--|\$\{?)?(?:\w++\.)*+([A-Za-z][\w-]*+)")
_STATED_DEFAULT = lazy_pattern(
    r"(?i)\bdefaults?(?: to| is)?[:=\s`*\"']++([\w.]*\w)|(\w+) by default"
)
_FLAG_NAME = lazy_pattern(r"`(?:\w++\.)*+(\w++)")
_CONDITION = lazy_pattern(r"(?i)\b(?:if|when|only|with|under|requires?|mode)\b|=")
_NEGATION = lazy_pattern(r"(?i)\b(?:false|off|not|unless|without|disabled|unset|regardless)\b")
_SKIPS = lazy_pattern(r"(?i)\b(?:skip|stop here|ignore)\b")
_WAITS = lazy_pattern(
    r"(?i)\b(?:wait(?:ing)? (?:for|until)|poll|in the background|nohup|run_in_background|detached"
    r"|(?:launch|start|submit|kick off) (?:\w+ ){0,3}(?:job|training|run|build|experiment)"
    r"|until (?:it|the \w+|training) (?:is done|finishes|completes|ends|exits))\b"
)


class Option(Struct, frozen=True):
    name: str
    span: Span
    default: str
    section: Section

    @property
    def is_off(self) -> bool:
        return self.default.lower().partition(" ")[0] in known("off_values")


@memo
def options_in(file: SourceFile) -> list[Option]:
    document = document_of(file)
    sections = dict.fromkeys(document.section_at(m.start()) for m in _DEFAULT.finditer(file.text))
    return [option for section in sections for option in _options(file, section)]


def _options(file: SourceFile, section: Section) -> Iterator[Option]:
    column = None  # of the defaults, in the table that is being read
    previous = None
    for block in section.blocks:
        text, start, default = block.text, 0, None
        if block.kind == "row":
            start = text.index("|") + 1 if text.lstrip().startswith("|") else 0
            cells = [cell.strip(" `*\"'") for cell in text[start:].replace("\\|", "/").split("|")]
            if previous != "row":
                column = next((i for i, cell in enumerate(cells) if _DEFAULT.match(cell)), None)
            elif column and column < len(cells):
                default = cells[column]
        if default is None and block.kind in ("row", "item"):
            stated = _STATED_DEFAULT.search(text)
            default = stated[1] or stated[2] if stated else None
        previous = block.kind
        if default is not None and (name := _NAME.match(text, start)):
            span = Excerpt.verbatim(file).span(
                block.start + name.start(1), block.start + name.end(1)
            )
            yield Option(name[1], span, default, section)


def gate_in_prose(use: Passage, setting: str) -> Gate | None:
    """Return the option that shuts out a monitor interval, if the default path waits too."""
    block = use.block if is_monitor_interval(setting) else None
    flag = _shutting_flag(use.file, block) if block else None
    if flag is None:
        return None
    text, document = Excerpt.verbatim(use.file), document_of(use.file)
    offered = {option.section for option in options_in(use.file)}
    for wait in _WAITS.finditer(use.file.text, document.body_start):
        section = document.section_at(wait.start())
        holder = next((b for b in section.blocks if b.start <= wait.start() < b.end), None)
        is_listed = holder is not None and section in offered and holder.kind != "paragraph"
        if holder and not is_listed and _shutting_flag(use.file, holder) is None:
            return Gate(flag[0], text.span(flag[1], flag[2]), text.span(*wait.span()))
    return None


def _shutting_flag(file: SourceFile, block: Block) -> tuple[str, int, int] | None:
    """Return an option that is off and that a block depends on, with where that is said."""
    for start, text, is_title in _headings_and_lead_ins(block):
        said = f" {' '.join(parts(text))} "
        names = [option.name for option in options_in(file) if option.is_off]
        names += [name for name in _FLAG_NAME.findall(text) if defaults_to_off(file.project, name)]
        # "Skip this unless it is on" and "if it is off, skip this" say the same as "if it is on".
        requires_it = bool(_NEGATION.search(text)) == bool(_SKIPS.search(text))
        if requires_it and (is_title or _CONDITION.search(text) or _SKIPS.search(text)):
            for name in names:
                if f" {' '.join(parts(name))} " in said:
                    return name, start, start + len(text)
    return None


def _headings_and_lead_ins(block: Block) -> Iterator[tuple[int, str, bool]]:
    """Yield the first sentences that can set a condition on a block, nearest first."""
    section = block.section
    source = section.document.text
    openers = [block, *block.introductions()]
    titles = []
    for above in reversed(section.around(section.index, 0)):
        if above.titles and above.titles == section.titles[-len(above.titles) :]:
            openers += [first for first in above.blocks[:1] if first.kind == "paragraph"]
            titles.append((source.rfind(above.titles[0], 0, above.start), above.titles[0]))
    for opener in openers:
        if opener.kind != "fence":
            yield (
                opener.start,
                opener.text.partition(". ")[0].partition(", ")[0]
                + (opener.text.partition(", ")[2][:5] if _SKIPS.search(opener.text) else ""),
                False,
            )
    yield from ((max(start, 0), title, True) for start, title in titles)
