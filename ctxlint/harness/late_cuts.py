"""Cuts that a harness makes outside its tools: to stored results, and to its own test runs.

No flow from a tool reaches them, so they are found by their shape.
"""

from collections.abc import Callable, Iterator
from itertools import islice

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.calls import callers
from ctxlint.code.ir import name_of
from ctxlint.code.ir_questions import expanded, loops_around, slices_in, words_under
from ctxlint.code.modules import module_of
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.harness.asides import is_for_the_record
from ctxlint.harness.caps import Cap, slice_cap
from ctxlint.harness.dispatch import ADDS_MESSAGE
from ctxlint.harness.names import HISTORY_WORDS, path_words
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project, memo
from ctxlint.project.source import CODE, SourceFile
from ctxlint.scanning import occurrences

_SMALLEST = 1000  # characters; a shorter cut is a preview or a mask
_MARKS = (
    b"tool_result",
    b"toolResult",
    b"tool_calls",
    b"toolCalls",
    b"tool_output",
    b"observation",
)
_USUAL_NAMES = (
    b"content result output observation tool_result tool_output result_text result_str result_value"
    b" toolResult toolOutput resultText resultStr"
).split()
_LONG_HEAD = lazy_pattern(rb"[\"'\]]*(?:\[: ?|\.(?:slice|substring)\(0, ?)(?:[\d_]{4}|[A-Za-z_])")
_HEADS = (b"[:", b".slice(0,", b".substring(0,")
_CUT_NAME = lazy_pattern(rb"(?i)(?:result|content|output|observation|stdout|stderr)\w*[\"'\]]*\Z")
_RESULT_NAME = lazy_pattern(r"(?i)tool_?(?:result|output)|observation")
_CHECKS = lazy_pattern(r"(?i)verif|test|build")
_OTHER_JOBS = lazy_pattern(
    r"(?i)compact|summar|compress|prun|display|render|print|show|log|save|export|title|memor|emit"
    r"|event|persist|serial|transcript|extract|review|reflect|verif|judge|classif|hook|dedup|trace"
    r"|debug|snapshot"
)
_OTHER_PARTS = words("compact compaction compression dashboard ui tui")


@memo
def late_cuts(project: Project) -> list[Cap]:
    searches = (project.containing(name, CODE, after=_LONG_HEAD) for name in _USUAL_NAMES)
    files = {file for found in searches for file in found if not file.words.isdisjoint(_MARKS)}
    return [cap for file in sorted(files, key=lambda file: file.path) for cap in _cuts_in(file)]


@memo
def _cuts_in(file: SourceFile) -> list[Cap]:
    if _OTHER_JOBS.search(file.path.rpartition("/")[2]) or path_words(file) & _OTHER_PARTS:
        return []
    caps = (
        slice_cap(cut, None)
        for cut in _head_slices(file, _may_build_prompt)
        if _cuts_each_result(cut)
    )
    return [cap for cap in caps if cap and (cap.limit or 0) >= _SMALLEST]


def feedback_cuts(file: SourceFile) -> Iterator[tuple[Cap, ir.Call]]:
    """Yield the cuts to the output of checks that a loop runs, each with the call that sends it."""
    for cut in _head_slices(file, _CHECKS.search) if b"stdout" in file.words else ():
        cap = slice_cap(cut, None)
        is_output = any(name_of(part) in ("stdout", "stderr") for part in expanded(cut.base))
        is_returned = any(cut in expanded(result) for result in cut.scope.results)
        if cap and (cap.limit or 0) >= _SMALLEST and is_output and is_returned:
            senders = (call for call in callers(cut.scope) if _adds_messages(call.scope))
            yield from ((cap, call) for call in islice(senders, 1))


def _adds_messages(scope: Scope) -> bool:
    facts = scope.facts
    adds = (ADDS_MESSAGE.fullmatch(call.name) for call in facts.calls)
    return scope.kind is ScopeKind.FUNCTION and ("role" in facts.mentions or any(adds))


def _may_build_prompt(function: str) -> bool:
    return not _OTHER_JOBS.search(function)


def _head_slices(file: SourceFile, is_wanted: Callable[[str], object]) -> Iterator[ir.Slice]:
    data = file.data
    for at in sorted(at for head in _HEADS for at in occurrences(data, head)):
        size = data[at : at + 20].lstrip(b"[:.slicebtrng(").removeprefix(b"0,").lstrip()
        is_short = size[:1].isdigit() and not size[:4].replace(b"_", b"0").isdigit()
        if not is_short and _CUT_NAME.search(data, max(at - 40, 0), at):
            scope = module_of(file).innermost(at)
            if scope.kind is ScopeKind.FUNCTION and is_wanted(scope.named.name):
                yield from (cut for cut in slices_in(scope) if cut.base.end == at)


def _cuts_each_result(cut: ir.Slice) -> bool:
    holder = cut.parent
    while holder is not None and not isinstance(holder, (ir.Binding, ir.Field, ir.Call, ir.Exit)):
        holder = holder.parent
    if holder is None or isinstance(holder, ir.Call):
        return False  # given to a logger, a screen or a side request
    if is_for_the_record(holder) or any(name_of(p) == "event" for p in expanded(cut.base, 1)):
        return False
    if any(_RESULT_NAME.search(name_of(part)) for part in expanded(cut.base, 2)):
        return True
    histories = (loop.source for loop in loops_around(cut) if loop.source)
    is_put_back = isinstance(holder, ir.Binding) and holder.path == ("content",)
    return is_put_back and any(words_under(source) & HISTORY_WORDS for source in histories)
