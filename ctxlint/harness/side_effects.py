"""Values that no assignment ties to their source: a cursor's rows, a log, a caught error."""

from ctxlint.code import ir
from ctxlint.code.ir import BlockKind, Node, name_of
from ctxlint.code.ir_questions import calls_in, facts_of
from ctxlint.code.variables import definition_of
from ctxlint.harness.sources import OUTPUT_KINDS, source_kind


def last_query(fetch: ir.Call) -> ir.Call | None:
    """Return the `cursor.execute(...)` whose rows a later `cursor.fetchall()` gives."""
    if fetch.name != "fetchall" or not isinstance(fetch.receiver, (ir.Name, ir.Attr)):
        return None
    earlier = (call for call in reversed(facts_of(fetch).calls) if call.end <= fetch.start)
    queries = (call for call in earlier if call.name == "execute")
    return next((call for call in queries if name_of(call.receiver) == fetch.receiver.name), None)


def printing_code(buffer: ir.Call) -> ir.Call | None:
    """Return the `exec` whose printing goes into a `StringIO`."""
    if buffer.name != "StringIO" or buffer.args:
        return None
    runs = (call for call in facts_of(buffer).calls if call.name == "exec" and not call.receiver)
    return next(runs, None)


def logging_spawn(read: ir.Call) -> ir.Call | None:
    """Return the process, started by the same function, whose output a file holds."""
    for call in read.scope.facts_at(read.start).calls:
        log = call.option("stdout") if call.end < read.start else None
        opened = definition_of(log) if isinstance(log, ir.Name) else None
        if isinstance(opened, ir.Call) and opened.args and source_kind(call) == "process":
            named = read.args[0] if read.args and read.name == "open" else read.receiver
            if named and named.source_text == opened.args[0].source_text:
                return call
    return None


def failed_commands(stream: ir.Attr) -> list[ir.Call]:
    """Return the commands whose output the caught error in `error.stdout` may hold."""
    handlers = (block for block in stream.block.outwards() if block.kind is BlockKind.HANDLER)
    if (handler := next(handlers, None)) is None:
        return []
    made = definition_of(stream.base)
    if type(made) not in (Node, ir.Name) and not name_of(made).endswith(("Error", "Expired")):
        return []
    blocks = facts_of(stream).blocks
    tried = [b for b in blocks if b.kind is BlockKind.TRY and b.parent is handler.parent]
    before = [block for block in tried if block.end <= handler.start][-1:]
    return [call for b in before for call in calls_in(b) if source_kind(call) in OUTPUT_KINDS]
