"""Cuts a file at its top-level statements, so that only the ones a question needs are parsed.

This decides what to parse and nothing else. A piece that was cut wrongly fails to parse, and is
then taken from a parse of the whole file.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise

from msgspec import Struct

from ctxlint.patterns import lazy_pattern
from ctxlint.scanning import occurrences

# Neighbouring plain statements are parsed together up to this size.
_RUN_SIZE = 1500
# Imports have no bearing on one another, and a question mostly needs only one of them.
_IMPORTS_SIZE = 200
_IMPORTS = (b"import ", b"from ")
_OPENINGS = (*_IMPORTS, b'"""', b"/*", b"//", b"#")  # a file's imports follow its description
_STRING = rb""""(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'"""
_LONG_STRING = rb'"""(?:[^"\\]++|\\.|"(?!""))*+"""' + rb"|'''(?:[^'\\]++|\\.|'(?!''))*+'''"
_PYTHON_LINE = lazy_pattern(
    rb"(?:[^\"'#\n]++|%b|%b|#[^\n]*+|[\"'])*+" % (_LONG_STRING, _STRING), re.DOTALL
)
_PYTHON_HEAD = lazy_pattern(rb"[ \t]*(?:(@)|(?:async +)?def +(\w+)|class +(\w+))")
_CLASS_INDENT = lazy_pattern(rb":[ \t]*(?:#[^\n]*)?(?:\n[ \t]*(?:#[^\n]*)?)*\n([ \t]+)\S")
_SCRIPT_SKIPPED = (
    _STRING + rb"|//[^\n]*+|/\*.*?\*/"
    rb"|(?:(?<=[(,=:!&|?\[])|(?<=[(,=:!&|?>n] )|(?<=  ))"
    rb"/(?:[^/\\\[\n]++|\\.|\[(?:[^\]\\\n]++|\\.)*+\])++/|[\"'/]"
)
_SCRIPT_STATEMENT = lazy_pattern(
    rb"(?:[^\"'`/\n]++|\n(?![A-Za-z_$@])|\n(?=(?:else|catch|finally|extends|from)\b)|"
    + _SCRIPT_SKIPPED
    + rb")*+",
    re.DOTALL,
)
_SCRIPT_SLOT = lazy_pattern(rb"(?:[^\"'`/{}]++|" + _SCRIPT_SKIPPED + rb")*+", re.DOTALL)
_TEMPLATE_TEXT = lazy_pattern(rb"(?:[^`\\$]++|\\.|\$(?!\{))*+", re.DOTALL)
_SCRIPT_HEAD = lazy_pattern(
    rb"(@)|(?:export )?(?:(?:async )?function\*? |(?:abstract )?class |interface "
    rb"|(?:const|var) (?=[\w$]+ = (?:async |function|class |\(\w*\) =>|__)))([\w$]+)"
)
_INDENT = lazy_pattern(rb"\n([ \t]+)[^\s*]")
_FUNCTION_HEAD = lazy_pattern(
    rb"(?!(?:if|for|while|switch|\} else|\} catch)\b)(?>.{0,300}\))(?::.{1,200}| =>)? \{\n"
)
# A script is parsed in two steps only where the second may be saved, and saves enough.
SMALLEST_BODY, _SMALLEST_HOLDER = 150, 3000


class Piece(Struct):
    start: int
    end: int
    declares: str = ""
    is_class: bool = False


@cache
def _python_break(indent: bytes) -> re.Pattern[bytes]:
    return re.compile(rb"\n(?=%b(?!el|except|finally)[A-Za-z_@])" % indent)


def _skip(pattern: re.Pattern[bytes], data: bytes, at: int, end: int) -> int:
    match = pattern.match(data, at, end)
    return match.end() if match else at


def _python_ranges(data: bytes, at: int, end: int, indent: bytes) -> Iterator[tuple[int, int]]:
    """Only the lines with a long string are read closely, since no other hides a line break."""
    marks = [*occurrences(data, b'"""', at, end), *occurrences(data, b"'''", at, end)]
    marks.sort(reverse=True)
    read = at
    for line in _python_break(indent).finditer(data, at, end):
        after = line.end()
        while marks and marks[-1] < after:
            if (mark := marks.pop()) >= read:
                read = _skip(_PYTHON_LINE, data, max(read, data.rfind(b"\n", 0, mark) + 1), end)
        if after > read:
            yield at, after
            at = after
    if at < end:
        yield at, end


def _after_template(data: bytes, at: int) -> int:
    closers = [b"`"]
    while closers and at < len(data):
        in_text = closers[-1] == b"`"
        at = _skip(_TEMPLATE_TEXT if in_text else _SCRIPT_SLOT, data, at, len(data))
        mark = data[at : at + 1]
        if mark == closers[-1]:
            closers.pop()
        else:
            closers.append(b"`" if mark == b"`" else b"}")
        at += 2 if in_text and mark == b"$" else 1
    return min(at, len(data))


def _script_ranges(data: bytes) -> Iterator[tuple[int, int]]:
    start = at = 0
    while start < len(data):
        at = _skip(_SCRIPT_STATEMENT, data, at, len(data))
        if data[at : at + 1] == b"`":
            at = _after_template(data, at + 1)
        else:
            at = min(at + 1, len(data))
            yield start, at
            start = at


def _pieces(data: bytes, ranges: Iterable[tuple[int, int]], head: re.Pattern[bytes]) -> list[Piece]:
    pieces: list[Piece] = []
    decorated_from = None
    run_start, is_import = 0, False
    for start, end in ranges:
        match = head.match(data, start)
        if decorated_from is not None:
            start, decorated_from = pieces.pop().start, None
        if match and match.lastindex == 1:
            decorated_from = start
            pieces.append(Piece(start, end))
        elif match:
            name = match[match.lastindex or 0].decode()
            pieces.append(Piece(start, end, name, match.lastindex == 3))
        elif not pieces or pieces[-1].declares or end - run_start >= _RUN_SIZE:
            run_start, is_import = start, data.startswith(_OPENINGS, start)
            pieces.append(Piece(start, end))
        elif is_import and end - pieces[-1].start > _IMPORTS_SIZE:
            is_import = data.startswith(_IMPORTS, start)
            pieces.append(Piece(start, end))
        else:
            is_import = is_import and data.startswith(_IMPORTS, start)
            pieces[-1] = Piece(pieces[-1].start, end)
    return pieces or [Piece(0, 0)]


def python_pieces(data: bytes) -> list[Piece]:
    return _pieces(data, _python_ranges(data, 0, len(data), b""), _PYTHON_HEAD)


def python_members(data: bytes, start: int, end: int) -> list[Piece]:
    """Cut a class: the first piece is its header with what precedes the first method."""
    header = 0 if data.startswith(b"class ", start) else data.find(b"\nclass ", start, end) - start
    indent = _CLASS_INDENT.search(data, start + header, end)
    if indent is None:
        return [Piece(start, end)]
    ranges = _python_ranges(data, indent.start(1), end, indent[1])
    members = _pieces(data, ranges, _PYTHON_HEAD)
    if members[0].declares:
        return [Piece(start, members[0].start), *members]
    return [Piece(start, members[0].end), *members[1:]]


@cache
def _line_at(indent: bytes) -> re.Pattern[bytes]:
    return re.compile(rb"\n%b(?=\S)" % indent)


def script_bodies(text: bytes) -> list[tuple[int, int]]:
    """Return the ranges, braces included, that seem to be the bodies of methods and closures."""
    indent = _INDENT.search(text) if len(text) >= _SMALLEST_HOLDER else None
    lines = [line.end() for line in _line_at(indent[1]).finditer(text)] if indent else []
    return [
        (head.end() - 2, closer + 1)
        for opener, closer in pairwise(lines)
        if text.startswith(b"}", closer)
        and (head := _FUNCTION_HEAD.match(text, opener))
        and closer - head.end() >= SMALLEST_BODY
    ]


def script_pieces(data: bytes) -> list[Piece]:
    return _pieces(data, _script_ranges(data), _SCRIPT_HEAD)
