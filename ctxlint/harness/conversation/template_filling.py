"""Requests that have a model copy a template from disk, with a few values put in, back to disk."""

from collections.abc import Iterator

from msgspec import Struct

from ctxlint.code import ir, text_outline
from ctxlint.code.builtins import words
from ctxlint.code.identifiers import words_in
from ctxlint.code.ir import Call, Node
from ctxlint.code.ir_questions import expanded, facts_of, words_of
from ctxlint.harness.conversation.turns import first_turn, is_agent_run
from ctxlint.patterns import lazy_pattern
from ctxlint.project.source import SourceFile

_ORDER = (
    r"(?i)\b(?:replace|substitute|fill(?: in| out)?)\b[^.\n]{0,80}?"
    r"(?:placeholder|variables\b|template|\{\{|<[A-Z_]+>|__[A-Z])"
)
_ORDER_TEXT = lazy_pattern(_ORDER.encode())
_ORDER_SAID = lazy_pattern(_ORDER)
_JUDGEMENT = words(
    """appropriate suitable relevant creative describe analyse analyze analysis summarize summarise
    summary infer research draft compose judgement judgment adapt tailor improve based"""
)
_READS = words("read read_text readFile readFileSync")
_WRITES = words("write write_text writeFile writeFileSync")
_TEMPLATE_WORDS = frozenset(b"template templates Template TEMPLATE tpl tmpl".split())
_DEPTH = 5


class Filling(Struct, eq=False):
    read: Call
    order: ir.Const
    turn: Call
    write: Call
    path: str  # the template's, where it is written out

    @property
    def template(self) -> SourceFile | None:
        from ctxlint.templates import find_template

        return find_template(self.read.file, self.path) if self.path else None


def fillings(file: SourceFile) -> Iterator[Filling]:
    data = file.data
    if _TEMPLATE_WORDS.isdisjoint(file.words):
        return
    seen: set[Call] = set()
    for at in (at for word in sorted(_WRITES) for at in file.offsets(word.encode())):
        near = data[max(at - 2500, 0) : at]
        if b"read" in near and _ORDER_TEXT.search(near):
            calls = text_outline.scope_at(file, at).facts_at(at).calls
            for write in (call for call in calls if call.name in _WRITES and call not in seen):
                seen.add(write)
                yield from _filling(write)


def _filling(write: Call) -> Iterator[Filling]:
    sources = [p for arg in write.args for p in expanded(arg, _DEPTH) if isinstance(p, Call)]
    route = first_turn(sources, 1)
    turn = route[0] if route else next(filter(is_agent_run, sources), None)
    if turn is None:
        return
    sent = list(expanded(turn, _DEPTH))
    texts = [part for part in sent if isinstance(part, ir.Const) and isinstance(part.value, str)]
    order = next((text for text in texts if _ORDER_SAID.search(str(text.value))), None)
    if order is None or any(words_in(str(text.value)) & _JUDGEMENT for text in texts):
        return
    for read in (part for part in sent if isinstance(part, Call) and part.name in _READS):
        if read in facts_of(write).calls and _is_template(read):
            paths = (ir.text_of(part) or "" for part in expanded(read, 2))
            yield Filling(read, order, turn, write, next((p for p in paths if "." in p), ""))
            return


def _is_template(read: Node) -> bool:
    names = [words_in(ir.text_of(part) or ir.name_of(part)) for part in expanded(read, 2)]
    return bool(words_of(read.parent).union(*names) & {"template", "templates", "tpl", "tmpl"})
