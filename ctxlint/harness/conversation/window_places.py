"""Picks from the text of a file the places where a sliding window may be, to parse only those."""

from collections.abc import Iterator

from ctxlint.code import text_outline
from ctxlint.harness.conversation.history import (
    OTHER_HISTORIES,
    role_lists,
)
from ctxlint.patterns import lazy_pattern
from ctxlint.project.source import Kind, SourceFile

_PYTHON_TAIL = lazy_pattern(rb":(?:\]|\n *\])")
_FROM_THE_END = lazy_pattern(rb"(?:\[|slice\()\s*(?:-(?!1\b)|[^\]\n]*(?:len\(.*\)|\.length) ?-)")
_OTHER_HISTORY = lazy_pattern(f"(?:{'|'.join(sorted(OTHER_HISTORIES))})_?history".encode())
_RECEIVER = lazy_pattern(rb"(?<![\w.])[\w.]+(?:\[[^\]]*\])?\.$")
_DELETED_FRONT = lazy_pattern(rb"del [^\n]*\[(?:[012]? ?\]|\w* ?: ?[^\]])")
_FROM_A_VARIABLE = lazy_pattern(rb"(?:\[|slice\()([a-z_]\w*|[1-4]) ?(?::\]|\))")
_LIST_TEXT = lazy_pattern(
    rb"messages|msgs|history|conversation|convo|turns|runs|recent(?!_)|memory|context|transcript|chat"
    rb"|histories|dialog|exchanges|non_?system|contents|thread"
    rb"|\b_?(?:rest|body|tail|others?|kept|trimmed|remaining|groups|items|entries|conv|hist)(?:\[|\.(?:$|slice))"
)
_DROPPING = {
    b"pop": (b"(0)", b"(1)", b"(2)", b"(3)"),
    b"popleft": (b"(",),
    b"maxlen": (b"=", b" ="),
    b"del": (b" ",),
    b"shift": (b"(",),
    b"splice": (b"(0,", b"(1,", b"(2,"),
}
# One item, at a position that is worked out.
_PICKED = lazy_pattern(rb"\([a-z_]\w*(?:(?:\[0\])?\)|, [12]\))| [\w.]+\[[a-z_]\w*\]")
_SIZE_TEST = lazy_pattern(rb"(?:while|if) [^\n]*(?:>|<=) ?[\w.]*(?:max|limit|budget|window|\d\d)")
_WORD = lazy_pattern(rb"\w+")
_START_REACH = 4000  # bytes before a slice in which its start is computed
_STEP_BACK = lazy_pattern(rb"-1[)\]]:\n")
_BUDGET_TEXT = (b"token", b"budget", b"chars", b"bytes", b"> limit", b"> max")
_CONTEXT_FILE = lazy_pattern(r"context[_-]?(?:assembl|build|engine|manag|window)[^/]*$")
_DOWN_TO_ZERO = lazy_pattern(rb"while \(?\w+ >= 0\b")
_COUNTING_DOWN = lazy_pattern(rb"--\) \{|-= 1\) \{|eversed?\(\)\) \{")


def likely_cuts(file: SourceFile) -> Iterator[int]:
    data = file.data
    if file.kind is Kind.PYTHON:
        tails = [match.start() for match in _PYTHON_TAIL.finditer(data)]
    else:
        tails = list(file.offsets(b"slice"))
    for at in tails:
        line = text_outline.line_at(data, at).lower()
        if len(line) < 40 and b"[" not in line:
            line = data[max(at - 120, 0) : at + 80].lower()  # a slice over several lines
        if _OTHER_HISTORY.search(line):
            continue
        if _FROM_THE_END.search(line):
            if _names_a_list(file, line) or b"role" in data[max(at - 400, 0) : at + 400]:
                yield at
        elif (start := _FROM_A_VARIABLE.search(line)) and (
            _names_a_list(file, line) or (start[1].isdigit() and _is_under_size_test(data, at))
        ):
            before = data[max(at - _START_REACH, 0) : at].lower()
            if _is_computed_from_length(start[1], before) or _is_stepped(start[1], before):
                yield at
    for word, endings in _DROPPING.items():
        for at in file.offsets(word):
            is_picked = _PICKED.match(data, at + len(word)) and _is_under_size_test(data, at)
            if not is_picked and not data.startswith(endings, at + len(word)):
                continue
            line = text_outline.line_at(data, at).lower()
            is_method = data.endswith(b".", 0, at)
            subject = _RECEIVER.search(data[max(at - 60, 0) : at].lower()) if is_method else None
            is_named = _names_a_list(file, subject[0] if subject else line)
            if not (is_named or _is_under_token_test(data, at)) or _OTHER_HISTORY.search(line):
                continue
            if word != b"del":
                yield at
            elif is_picked or _DELETED_FRONT.match(data, at):
                yield at + len(b"del ")


def _names_a_list(file: SourceFile, text: bytes) -> bool:
    if _LIST_TEXT.search(text):
        return True
    return any(name.lower().encode() in _WORD.findall(text) for name in role_lists(file))


def _is_under_size_test(data: bytes, at: int) -> bool:
    before = data[max(at - 600, 0) : at].lower()
    return b"overflow" in before or _SIZE_TEST.search(before) is not None


def _is_under_token_test(data: bytes, at: int) -> bool:
    _, loop, rest = data[max(at - 300, 0) : at].rpartition(b"while ")
    return bool(loop) and b"token" in rest.partition(b"\n")[0].lower()


def _is_computed_from_length(name: bytes, before: bytes) -> bool:
    if name.isdigit():
        return text_outline.holds_any(b"".join(before.split(b"\n")[-3:]), b") > ", b"length > ")
    assigned = (text.partition(b"\n")[0] for text in before.split(name + b" = ")[1:])
    return any(text_outline.holds_any(text, b") - ", b"length - ", b"[-") for text in assigned)


def _is_stepped(name: bytes, before: bytes) -> bool:
    steps = (
        b" += ",
        b" -= ",
        b"++",
        b"--",
        b" = i\n",
        b" = i;",
        b" = i + 1",
        b" = idx",
        b" = index",
        b" = next_",
        b" in range(len(",
    )
    return text_outline.holds_any(
        before, *(name + step for step in steps)
    ) and text_outline.holds_any(before, b"max", b"budget", b"limit", b"keep")


def builds_context(file: SourceFile) -> bool:
    """Tell by its name a file that puts together what a request holds."""
    return _CONTEXT_FILE.search(file.path.lower()) is not None


def backward_loops(file: SourceFile) -> Iterator[int]:
    data = file.data
    if file.kind is Kind.PYTHON:
        heads = [*file.offsets(b"reversed"), *(m.start() for m in _STEP_BACK.finditer(data))]
    else:
        heads = [match.start() for match in _COUNTING_DOWN.finditer(data)]
        heads += [data.rfind(b"for (", max(at - 1200, 0), at) for at in file.offsets(b"unshift")]
    heads += (at for at in file.offsets(b"while") if _DOWN_TO_ZERO.match(data, at))
    is_context_file = builds_context(file)
    for at in heads:
        line = text_outline.line_at(data, at).lower() if at >= 0 else b""
        is_about_turns = is_context_file or b"role" in data[max(at - 400, 0) : at + 200]
        if _LIST_TEXT.search(line) or (is_about_turns and (b"for " in line or b"while" in line)):
            text = data[at : text_outline.end_of_block(data, at)].lower()
            is_filled = text_outline.holds_any(text, b"break", b".insert(0", b".unshift(")
            if is_filled and text_outline.holds_any(text, *_BUDGET_TEXT):
                yield at
