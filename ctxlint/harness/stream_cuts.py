"""Cuts to a command's streams that are found where they stand, with no tool to start from.

A runner is often behind a sandbox, a thread or a table that no flow crosses. But a program that
talks to a model, and keeps only so much of any command's output, keeps it for that model.
"""

from collections.abc import Iterator

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.identifiers import words_in
from ctxlint.code.ir import name_of
from ctxlint.code.ir_questions import expanded, facts_of, holders_of, slices_in, words_under
from ctxlint.code.modules import module_of
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.code.values import largest, values
from ctxlint.harness.caps import LIMIT_NAME, NO_CAP, SMALLEST_BUDGET, Cap, slice_cap
from ctxlint.harness.matching import MAY_CUT
from ctxlint.harness.names import path_words
from ctxlint.harness.spawns import may_serve_a_model, starts_processes
from ctxlint.patterns import lazy_pattern
from ctxlint.project.source import SourceFile
from ctxlint.scanning import matches_at

STREAMS = ("stdout", "stderr")
_STREAM_WORDS = tuple(map(str.encode, STREAMS))
_RUNS = words("shell bash exec process sandbox terminal command subprocess runner executor")
_TO_THE_ROOM = lazy_pattern(
    rb" ?(?:remaining|room|take|space|avail|left|budget|allowed|keep)\w*[\])]"
)
_HEADS = (b"[:", b".slice(0,", b".substring(0,", b".subarray(0,")
_OF_A_STREAM = lazy_pattern(rb"\??(?:\.(?:trim|strip)\(\))?(?:\[:|\.(?:slice|substring)\(0,)")
_PIECES = words("chunk data buf buffer output")
_LOOKS = words("git grep rg ls find cat pdftotext pandoc curl")
_SHELLS = words("shell bash terminal")
_OUTPUTS = words("output out stdout stderr")
_TAKES_AN_END = lazy_pattern(rb"\[-[^\]\n]+: ?\]|slice\((?:-|\w+\.length -)|(?<![Dd]e)[Tt]ail")
_PROMPT_WORDS = words("role prompt messages")


def full_collectors(file: SourceFile) -> Iterator[Cap]:
    """Yield the cuts by which a buffer takes as much of each chunk as there is still room for."""
    if _RUNS.isdisjoint(path_words(file)) and not starts_processes(file):
        return
    places = (
        match.start() for head in _HEADS for match in matches_at(file.data, head, _TO_THE_ROOM)
    )
    for function in _functions_at(file, places):
        cuts = slices_in(function)
        added = [cut for cut in cuts if cut.low is None or cut.low.source_text == "0"]
        if len(added) == len(cuts) and not _keeps_an_end(function):
            caps = (slice_cap(cut, None) for cut in added if _is_added(cut) and _is_chunk(cut))
            yield from [cap for cap in caps if cap and not _guards_memory(cap)][:1]


def quoted_streams(file: SourceFile) -> Iterator[Cap]:
    """Yield the cuts to `stdout` or `stderr` in a text that is written for a model."""
    found = (
        m
        for word in _STREAM_WORDS
        if word in file.words
        for m in matches_at(file.data, word, _OF_A_STREAM)
    )
    for function in _functions_at(file, (match.start() for match in found)):
        named = function.facts.mentions
        if not any(words_in(name) & _PROMPT_WORDS for name in (function.name, *named)):
            continue
        if not _LOOKS.isdisjoint(named):
            continue  # the start of a diff, a listing or a document is as good as its end
        cuts = [cut for cut in slices_in(function) if is_stream(cut.base) and _is_stored(cut)]
        caps = (slice_cap(cut, None) for cut in cuts)
        yield from [cap for cap in caps if cap and (cap.limit or 0) >= SMALLEST_BUDGET][:1]


def cuts_beside_a_shell(file: SourceFile) -> Iterator[Cap]:
    """Yield the cuts to an output in a shell's own module, if nothing there keeps an end."""
    is_a_shell = words_in(file.path.rpartition("/")[2]) & _SHELLS and starts_processes(file)
    if not is_a_shell or _TAKES_AN_END.search(file.data):
        return
    for function in _functions_at(file, (m.start() for m in MAY_CUT.finditer(file.data))):
        returned = {part for result in function.results for part in expanded(result)}
        cuts = (cut for cut in slices_in(function) if cut in returned)
        caps = (slice_cap(cut, None) for cut in cuts if words_under(cut.base) & _OUTPUTS)
        yield from (cap for cap in caps if cap and (cap.limit or 0) >= SMALLEST_BUDGET)


def _functions_at(file: SourceFile, places: Iterator[int]) -> list[Scope]:
    scopes = dict.fromkeys(module_of(file).innermost(at) for at in sorted(places))
    functions = [scope for scope in scopes if scope.kind is ScopeKind.FUNCTION]
    return functions if functions and may_serve_a_model(file) else []


def _is_added(cut: ir.Slice) -> bool:
    writes = (write for found in facts_of(cut).bindings.values() for write in found)
    fed = [w for w in writes if name_of(cut.base) in map(name_of, w.value.walk())]
    adds = any(
        write.write is not ir.Write.ASSIGN and not write.key and cut in write.walk()
        for write in fed
    )
    # A second buffer, which is made from itself and the chunk, keeps the end.
    others = (w for w in fed if w.write is ir.Write.ASSIGN and name_of(w) != name_of(cut.base))
    return adds and not any(name_of(w) in map(name_of, w.value.walk()) for w in others)


def _guards_memory(cap: Cap) -> bool:
    """Recognise a buffer to which its callers give a megabyte or more."""
    bounds = (part for bound in cap.node.children()[1:] for part in expanded(bound))
    given = [part for part in bounds if isinstance(part, ir.Param) and LIMIT_NAME.search(part.name)]
    sizes = [largest([step]) for param in given for step in values(param, climbs=2)]
    return bool(sizes) and all((size or 0) >= NO_CAP for size in sizes)


def _is_chunk(cut: ir.Slice) -> bool:
    """Tell a piece of a stream from a file or a note, of which a budget also takes what fits."""
    return bool(words_under(cut.base) & _PIECES) or not cut.file.words.isdisjoint(_STREAM_WORDS)


def _keeps_an_end(function: Scope) -> bool:
    around = function.owner or function.named
    return b"tail" in function.file.data[around.start : around.end].lower().replace(b"detail", b"")


def is_stream(value: ir.Node) -> bool:
    return any(name_of(part) in STREAMS for part in value.walk())


def _is_stored(cut: ir.Slice) -> bool:
    """Tell a text that is kept from one that is printed, logged or raised."""
    *_, statement = holders = cut, *holders_of(cut)
    if isinstance(statement, ir.Exit):
        return statement.keyword == "return" and "prompt" in words_in(cut.scope.name)
    if not isinstance(statement, ir.Binding):
        records = (holder for holder in holders if isinstance(holder, ir.Record))
        return any(record.get("role") for record in records)
    raised = (each for each in facts_of(cut).exits if each.keyword == "raise")
    return not any(each.block is cut.block for each in raised)
