"""Whether a cut loses the end of an output, or the end is kept or saved beside it."""

from ctxlint.code import ir
from ctxlint.code.identifiers import words_in
from ctxlint.code.ir_questions import (
    expanded,
    facts_of,
    holders_of,
    inside,
    mentioned_in,
)
from ctxlint.code.scopes import ScopeKind
from ctxlint.code.variables import definition_of
from ctxlint.harness.asides import is_for_the_record
from ctxlint.harness.caps import NO_CAP, PREVIEW, Cap
from ctxlint.harness.flags import depends_on_a_flag
from ctxlint.patterns import lazy_pattern

WRITES = frozenset({"write", "write_text", "writeFile", "writeFileSync"})
BACKSTOP = 200_000  # characters; a longer head holds all but a runaway output
_FEWEST_LINES = 2
_SAVES = lazy_pattern(
    r"(?i)spill|spool|overflow|mkstemp|NamedTemporaryFile|(?:save|persist|store)_?(?:full|large|tool|output)"
)
_SCRIPT = lazy_pattern(r"suffix=[\"']\.(?:py|[jt]s|sh)\b")  # a file for the code, not its output
_ASIDES = frozenset({"raw", "trace", "preview", "display"})


def _saves_the_rest(cut: ir.Node) -> bool:
    """A file with the whole output lets the model page to its end."""
    beside = facts_of(cut).calls if cut.scope.kind is ScopeKind.FUNCTION else ()
    calls = [call for call in beside if _sees_all(call, cut)]
    whole = cut.base.source_text if isinstance(cut, ir.Slice) else None
    writes = (call for call in calls if _writes_a_file(call))
    if any(_is_told_of(call) for call in writes for arg in call.args if arg.source_text == whole):
        return True
    given = (call for call in calls if any(part.source_text == whole for part in call.walk()))
    if any(_SAVES.search(ir.name_of(call.parent)) for call in given):
        return True
    return any(_SAVES.search(call.name) and not _SCRIPT.search(call.source_text) for call in calls)


def _sees_all(call: ir.Call, cut: ir.Node) -> bool:
    """Leave out a call after the cut has replaced the text, and a branch that leaves before it."""
    whole = ir.name_of(cut.base) if isinstance(cut, ir.Slice) else ""
    *_, statement = cut, *holders_of(cut)
    is_replaced = isinstance(statement, ir.Binding) and statement.name == whole
    if is_replaced and call.start > statement.end:
        return whole not in map(ir.name_of, call.args)
    blocks = (block for block in call.block.outwards() if block.kind is ir.BlockKind.BRANCH)
    return not any(b.exits and b.end <= cut.start and whole not in mentioned_in(b) for b in blocks)


def _writes_a_file(call: ir.Call) -> bool:
    return bool(_opening(call)) if call.name == "write" else call.name in WRITES


def _opening(write: ir.Call) -> ir.Call | None:
    made = definition_of(write.receiver) if write.receiver else None
    return made if isinstance(made, ir.Call) and made.name == "open" and made.args else None


def _is_told_of(write: ir.Call) -> bool:
    """Tell a file whose path goes into the result from a log that the model never hears of."""
    opened = _opening(write) or write
    path = write.receiver if write.name == "write_text" else opened.args[0]
    pieces = path.args if isinstance(path, ir.Call) else [path]  # `Path(name)`, `join(DIR, name)`
    names = set(filter(None, (ir.text_of(part) or ir.name_of(part) for part in pieces)))
    returned = [part for result in write.scope.results for part in expanded(result)]
    writes = (b for name in set(map(ir.name_of, returned)) for b in write.scope.bindings(name))
    added = (each.value for each in writes if each.write is not ir.Write.ASSIGN)
    told = (*returned, *(part for value in added for part in value.walk()))
    return not names or any(
        name == ir.name_of(part) or name in (ir.text_of(part) or "")
        for part in told
        for name in names
    )


def _stands_in_for_parsing(cut: ir.Slice) -> bool:
    """Recognise the cut to an output that was no JSON, as when its program crashed."""
    handlers = (block for block in cut.block.outwards() if block.kind is ir.BlockKind.HANDLER)
    parses = [call for call in facts_of(cut).calls if call.name in ("loads", "parse")]
    return any(
        call.block.kind is ir.BlockKind.TRY
        and call.block.parent is handler.parent
        and ir.name_of(cut.base) in map(ir.name_of, call.walk())
        for handler in handlers
        for call in parses
    )


def _is_only_cut(cut: ir.Slice) -> bool:
    """Tell whether a variable is read for nothing but cuts, so that nothing is parsed from it."""
    uses = facts_of(cut).mentions.get(ir.name_of(cut.base), ())
    reads = (use for use in uses if isinstance(use, ir.Name))
    return isinstance(cut.base, ir.Name) and all(isinstance(r.parent, ir.Slice) for r in reads)


def is_head_only(cap: Cap, backstop: float = BACKSTOP) -> bool:
    """Tell whether a function takes nothing but the start of the value that it cuts."""
    cut = cap.node
    if cap.keeps != "head" or (cap.limit or 0) > backstop or _saves_the_rest(cut):
        return False
    if not isinstance(cut, ir.Slice):
        return True
    holder = cut.parent.parent if isinstance(cut.parent, ir.Choice) else cut.parent
    is_unparsed = _stands_in_for_parsing(cut)
    said = words_in(ir.name_of(holder)) & _ASIDES
    is_all = said == {"raw"} and (is_unparsed or _is_only_cut(cut))
    if said and not (isinstance(holder, ir.Call) or is_all):
        return False  # beside what was parsed from all of the output
    if is_for_the_record(holder):
        return False
    is_stream = any(ir.name_of(part) in ("stdout", "stderr") for part in cut.base.walk())
    if inside(ir.BlockKind.HANDLER, cut) and not (is_stream or is_unparsed):
        return False  # a fallback for when the proper cut fails
    of_lines = "line" in cut.base.source_text.lower() or any(
        ir.name_of(part) in ("split", "splitlines") for part in expanded(cut.base, 1)
    )
    of_lines = of_lines and not (isinstance(cut.base, ir.Attr) and cut.base.name.isdigit())
    if (cap.limit or NO_CAP) < (_FEWEST_LINES if of_lines else PREVIEW):
        return False
    uses = cut.scope.facts_at(cut.start).mentions.get(ir.name_of(cut.base), ())
    others = (
        use.parent for use in uses if isinstance(use.parent, ir.Slice) and use.parent.base is use
    )
    return not any(
        other.low and other.low.source_text != "0" and not is_only_reported(other)
        for other in others
        if other.block is cut.block or not depends_on_a_flag(other)  # a flow tells which is made
    )


def is_only_reported(value: ir.Node) -> bool:
    """Recognise an argument of a call that stands as a statement, such as a logger's."""
    while value.parent is not None:
        value = value.parent
    return isinstance(value, ir.Call) and value.name not in ("append", "push", "resolve", "write")
