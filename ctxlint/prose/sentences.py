"""A block's prose as sentences, in the two forms that phrases are matched against."""

import re
from collections.abc import Callable
from functools import cached_property, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from ctxlint.patterns import lazy_pattern
from ctxlint.prose.markdown import Block

_Arguments = ParamSpec("_Arguments")
_Answer = TypeVar("_Answer")

MAX_SENTENCE = 1200  # characters; a longer run of text is cut, which keeps matching linear

_CODE = lazy_pattern(r"(?<!`)(`{1,2})(?!`)([^`]{1,1000})\1")
_DECORATION = lazy_pattern(
    r"(?m)^[ \t>]+|</?[a-z][\w-]{0,30}>(?=[A-Za-z ]{9}|[a-z]+ `)|^\[[ x]\]|_(?<!\w_)(?=[a-z]+[ _])"
)
_SENTENCE_END = lazy_pattern(
    r"[.!?\u3002<\n]"  # a search for a fixed start is far quicker
    r"(?:(?<=[.!?])(?<!\be\.g.)(?<!\bi\.e.)(?<!\bvs.)(?<!\bapprox.)(?<!\betc.)[\"')*_]*(?=\s)"
    r"|(?<=\u3002)|(?<=<)/(?:step|item|li|rule|action|instruction)>"
    r"|(?<=\n)(?=[ \t>]*(?:\*\*|[A-Z])))"
)
_WRAPPED_LINE = 68  # a line this long was probably broken to fit, not to end a statement


def lower(text: str) -> str:
    """Return the text in lower case and without emphasis, at the same length."""
    return (
        text.encode(errors="surrogatepass").lower().decode(errors="surrogatepass").replace("*", " ")
    )


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


class Sentence:
    """`plain` is in lower case; `said` also has inline code blanked. Both keep the offsets."""

    def __init__(self, block: Block, start: int, plain: str, said: str) -> None:
        self.block = block
        self.start = start
        self.end = start + len(plain)
        self.plain = plain
        self.said = said
        self.answers: dict[object, Any] = {}  # kept here by `remembered`

    @property
    def text(self) -> str:
        return self.block.section.document.text[self.start : self.end]

    @cached_property
    def code(self) -> list[tuple[int, str]]:
        """Each piece of inline code, with its offset in the prompt."""
        return [(self.start + match.start(2), match[2]) for match in _CODE.finditer(self.text)]


def remembered(
    question: Callable[Concatenate[Sentence, _Arguments], _Answer],
) -> Callable[Concatenate[Sentence, _Arguments], _Answer]:
    """Keep a function's answers on the sentence, since each of its neighbours asks again."""

    @wraps(question)
    def ask(sentence: Sentence, /, *args: _Arguments.args, **named: _Arguments.kwargs) -> _Answer:
        key = (question, args, *named.items())
        if key not in sentence.answers:
            sentence.answers[key] = question(sentence, *args, **named)
        return cast("_Answer", sentence.answers[key])

    return ask


def sentences_of(block: Block) -> list[Sentence]:
    if block.sentences is None:
        block.sentences = [] if block.kind == "fence" else _split(block)
    return block.sentences


def sentences_in(blocks: list[Block]) -> list[Sentence]:
    return [sentence for block in blocks for sentence in sentences_of(block)]


def plain_text(blocks: list[Block]) -> str:
    """Return the blocks' text in lower case, fences included."""
    return lower("\n".join(block.text for block in blocks))


def _split(block: Block) -> list[Sentence]:
    masked = _CODE.sub(lambda match: f"`{'_' * (len(match[0]) - 2)}`", block.text)
    plain, said = lower(block.text), _DECORATION.sub(_blank, lower(masked))
    cuts = [0]
    for match in _SENTENCE_END.finditer(masked) if block.kind != "row" else ():
        line_length = match.start() - masked.rfind("\n", 0, match.start())
        if match[0] != "\n" or line_length < _WRAPPED_LINE:
            cuts.append(match.end())
    sentences = []
    for first, last in zip(cuts, [*cuts[1:], len(said)], strict=True):
        for start in range(first, last, MAX_SENTENCE):
            piece = masked[start : min(last, start + MAX_SENTENCE)]
            begin, end = start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())
            if begin < end:
                sentences.append(
                    Sentence(block, block.start + begin, plain[begin:end], said[begin:end])
                )
    return sentences
