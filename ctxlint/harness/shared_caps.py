"""The caps that a harness or its framework puts on the result of whichever tool ran."""

from typing import NamedTuple

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.flow import Step
from ctxlint.harness.caps import NO_CAP, Cap, is_capping_call
from ctxlint.harness.libraries import Library, libraries
from ctxlint.harness.matching import names_package
from ctxlint.harness.results import dispatches
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project, memo
from ctxlint.project.source import SourceFile

_SMALLEST_BUDGET = 20  # lines or characters
_HOLDERS = (ir.Exit, ir.Name, ir.Binding, ir.Record)
_FEWEST_CHARACTERS = 200
_BESIDE_THE_RESULT = words(
    "error success ok is_error isError status exit_code exitCode returncode duration tool_name"
)
_FOR_PROGRAMS = words("data artifact raw raw_output")
_FOR_THE_MODEL = words("text content")
_NEAR = 2  # hops from a tool message, within which a dispatch is surely that loop's
_CUTTING = lazy_pattern(rb"(?i)(?:truncat|oversiz|spill|persist)\w*(?:tool|result|output)")


class SharedCaps(NamedTuple):
    caps: list[Cap]
    in_every_loop: bool  # leaving aside a result's error, which is not what the tool fetched
    on_errors_too: bool  # which matters for a command, whose error may be its stderr


@memo
def shared_caps(project: Project) -> SharedCaps:
    steps = [step for step in dispatches(project) if _BESIDE_THE_RESULT.isdisjoint(step.path[:1])]
    leaking = {(step.node, step.root.node) for step in steps if step.mark is None}
    capped = [
        (step.root.node.scope.named, step.mark)
        for step in steps
        if isinstance(step.mark, Cap)
        and _is_budget(step.mark)
        and (step.node, step.root.node) not in leaking
    ]
    loops = {step.root.node.scope.named for step in steps if step.hops <= _NEAR}
    everywhere = bool(capped) and loops <= {scope for scope, _ in capped}
    errors = (step for step in dispatches(project) if step.path[:1] == ("error",))
    on_errors = everywhere and all(step.mark for step in errors)
    return SharedCaps([cap for _, cap in capped], everywhere, on_errors)


def _is_budget(cap: Cap) -> bool:
    """Tell a limit on a result from a look at its first line, or a preview of it."""
    if isinstance(cap.node, ir.Call) and not is_capping_call(cap.node):
        return cap.node.name.startswith("render")
    is_count = isinstance(cap.node, ir.Op) and (cap.limit or NO_CAP) < _FEWEST_CHARACTERS
    if is_count and "line" not in cap.node.source_text.lower():
        return False  # of calls or messages
    return cap.limit is None or cap.limit >= _SMALLEST_BUDGET


def is_sent(source: Step) -> bool:
    """Tell a field of a tool's result that the loop sends from one that it keeps for people."""
    route = reversed([step.node for step in source.route()])
    parts = (node for node in route if not (isinstance(node, _HOLDERS) or _builds_a_result(node)))
    entry = next(parts, None)
    record = entry.parent if isinstance(entry, ir.Field) and entry.name else None
    if record is None or not isinstance(source.root.node, ir.Exit):
        return True
    sent = {step.path[0] if step.path else ir.ANY for step in dispatches(record.project)}
    beside = {each.name for each in record.children() if isinstance(each, ir.Field)}
    if not sent and isinstance(record, ir.Call):
        return ir.name_of(entry) not in _FOR_PROGRAMS or beside.isdisjoint(_FOR_THE_MODEL)
    return (
        ir.ANY in sent or ir.name_of(entry) in sent or beside.isdisjoint(sent - _BESIDE_THE_RESULT)
    )


def _builds_a_result(node: ir.Node) -> bool:
    return (
        isinstance(node, ir.Call)
        and node.name.endswith(("Result", "Output"))
        and node.name[0].isupper()
    )


def may_cut_results(project: Project) -> bool:
    loops = {step.node.file for step in dispatches(project)}
    return bool(shared_caps(project).caps) or any(_CUTTING.search(file.data) for file in loops)


def library_caps(file: SourceFile) -> bool:
    """Tell whether a file's tools are those of a library that cuts every result."""
    return any(names_package(file, library) for library in capping_libraries(file.project))


def capping_libraries(project: Project) -> list[Library]:
    return [each for each in libraries(project) if 0 < (each.result_cap or 0) < NO_CAP]
