"""A rough view of a file's text, by indentation, that picks the few functions worth lowering.

It decides what to parse and nothing else: what is reported comes from the IR.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import repeat
from operator import attrgetter
from typing import NamedTuple

from ctxlint.code.modules import module_of
from ctxlint.code.scopes import Scope
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import memo
from ctxlint.project.source import Kind, SourceFile
from ctxlint.scanning import contains

_PYTHON_HEAD = lazy_pattern(rb"def (\w+)[(\[]")
_MODIFIERS = (
    rb"(?:(?:export|default|public|private|protected|static|override|async|get(?= ))\b ?\*? ?)*+"
)
_ARROW = rb"(?:async\b|function\b|\([^\n]*=>|\(\{?\n|useCallback)"
# What follows a method's name. A line that only opens an object is more often a call.
_SIGNATURE = (
    rb"(?:<[^\n(]*>)?\((?:\n|[^\n]++(?:(?<=[{(])(?<!=> .)(?<!, \{)(?<!\(\{)\n|\n[ \t]*+\{\n))"
)
_SCRIPT_HEAD = lazy_pattern(
    rb"\n[ \t]*+%b(?:function\b ?\*? ?|(?:const|let|var) (?=[\w$]++(?::[^=\n]+)? = %b)"
    rb"|(?<=async )|(?!(?:if|for|while|switch|catch|return)\b)"
    rb"(?=#?[\w$]++(?:%b|(?::| =) (?:async\b|\([^\n]*\) => \{\n))))"
    rb"#?([\w$]+)" % (_MODIFIERS, _ARROW, _SIGNATURE)
)
_LONGEST_STRING = 50_000
_INDENT = lazy_pattern(rb"[ \t]*")
_MESSAGE_WORDS = frozenset(
    b"""messages _messages msgs history _history conversation _conversation conversation_history
    _conversation_history chat_history _chat_history message_history _message_history chatHistory
    conversationHistory messageHistory conversations histories assistant tool_calls toolCalls
    tool_use function_call functionCall function_calls functionCalls llm HumanMessage AIMessage
    completions generate_content generateContent""".split()
)
_MOST_SIBLINGS = 40
_NEARBY = 2000
_LONG_LINE = 400


class Stretch(NamedTuple):
    """Where the text suggests that a function is."""

    name: bytes
    start: int  # of its name


def line_start(data: bytes, at: int) -> int:
    return data.rfind(b"\n", 0, at) + 1


def line_at(data: bytes, at: int) -> bytes:
    """Return the line around an offset, or the near part of a very long one."""
    before = data[max(at - 200, 0) : at].rpartition(b"\n")[2]
    return before + data[at : at + 200].partition(b"\n")[0]


@cache
def _dedent(width: int) -> re.Pattern[bytes]:
    # Text at the margin is more often inside a long string than the next statement.
    margin = rb"(?<!\n)|(?=def |class |async |@|\}|if __)" if width else b""
    return re.compile(rb"\n[ \t]{0,%d}+(?:%b)[^\s)\]#{]" % (width, margin))


def end_of_block(data: bytes, at: int) -> int:
    """Return the end of the lines that are indented under the one at an offset."""
    start = line_start(data, at)
    indent = _INDENT.match(data, start)
    dedent = _dedent(len(indent[0]) if indent else 0)
    while match := dedent.search(data, at):
        if match[0].endswith(b"}") and line_at(data, match.end()).endswith(b"{"):
            at = match.end()  # it closes a parameter list
        elif string_end := _end_of_string(data, start, match.start()):
            start = at = string_end
        else:
            return match.end()
    return len(data)


def _end_of_string(data: bytes, start: int, at: int) -> int:
    """Return where a string of several lines ends that is open at an offset, or else 0."""
    for quote in (b'"""', b"'''", b"`"):
        opened = data.count(quote, start, at)
        if opened and (opened - data.count(b"\\" + quote, start, at)) % 2:
            end = data.find(quote, at, at + _LONGEST_STRING)
            while end > 0 and data[end - 1] == ord("\\"):
                end = data.find(quote, end + 1, at + _LONGEST_STRING)
            return end + len(quote) if end > 0 else 0
    return 0


@memo
def stretches(file: SourceFile) -> list[Stretch]:
    if file.kind is Kind.PYTHON:
        return [Stretch(match[1], match.start(1)) for match in _PYTHON_HEAD.finditer(file.data)]
    heads = _SCRIPT_HEAD.finditer(b"\n" + file.data)
    return [Stretch(match[1], match.start(1) - 1) for match in heads]


@memo
def _known_ends(file: SourceFile) -> dict[int, int]:
    return {}


def stretches_around(file: SourceFile, offsets: Iterable[int]) -> Iterator[Stretch | None]:
    """Yield, for each offset, the innermost named function whose text seems to hold it."""
    heads, ends = stretches(file), _known_ends(file)
    for at in offsets:
        index = bisect_right(heads, at, key=attrgetter("start"))
        for head in reversed(heads[max(index - _MOST_SIBLINGS, 0) : index]):
            if head.start not in ends:
                ends[head.start] = end_of_block(file.data, head.start)
            if ends[head.start] > at:
                yield head
                break
        else:
            yield None


def text_of_stretch(file: SourceFile, stretch: Stretch) -> bytes:
    end = _known_ends(file).get(stretch.start) or end_of_block(file.data, stretch.start)
    return file.data[stretch.start : end]


def function_of(file: SourceFile, stretch: Stretch) -> Scope | None:
    """Lower the function that a stretch stands for."""
    line_end = file.data.find(b"\n", stretch.start) - 1
    scopes = scope_at(file, max(line_end, stretch.start)).outwards()
    return next((scope for scope in scopes if scope.name.encode() == stretch.name), None)


def text_around(file: SourceFile, at: int) -> bytes:
    """Return the text of the function at an offset or, outside any, the text nearby."""
    stretch = next(stretches_around(file, [at]))
    if stretch is None:
        return file.data[max(at - _NEARBY, 0) : at + _NEARBY]
    return text_of_stretch(file, stretch)


def scope_at(file: SourceFile, at: int) -> Scope:
    return module_of(file).innermost(at)


@memo
def speaks_of_messages(file: SourceFile) -> bool:
    """Pass over files about other things, and minified ones, which have no indentation to go by."""
    if _MESSAGE_WORDS.isdisjoint(file.words):
        return False
    return file.kind is Kind.PYTHON or len(file.data) < _LONG_LINE * (file.data.count(b"\n") + 1)


def holds_any(text: bytes, *parts: bytes) -> bool:
    return any(map(contains, repeat(text), parts))
