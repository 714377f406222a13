"""The caps that a harness or its framework puts on the result of whichever tool ran."""

from itertools import product
from typing import NamedTuple

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.modules import project_mentions
from ctxlint.code.values import number
from ctxlint.harness.caps import NO_CAP, Cap, is_capping_call
from ctxlint.harness.late_cuts import late_cuts
from ctxlint.harness.libraries import Library, libraries
from ctxlint.harness.matching import CALLED, names_package
from ctxlint.harness.names import is_display, spellings
from ctxlint.harness.results import dispatches
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project, memo
from ctxlint.project.source import CODE, SourceFile

_SMALLEST_BUDGET = 20  # lines or characters
_BESIDE_THE_RESULT = words(
    "error success ok is_error isError status exit_code exitCode returncode duration tool_name"
)
_PREVIEW = 300  # characters
_FEW_USES = 4  # with more, some are not for display
_SET = lazy_pattern(rb" = \d")
_NEAR = 2  # hops from a tool message, within which a dispatch is surely that loop's
_CUTTING = lazy_pattern(rb"(?i)(?:truncat|oversiz|spill|persist)\w*(?:tool|result|output)")
# The usual names of such a cap, word by word.
_CAP_NAMES = (
    ("truncate trim cap", "tool", "result results output response"),
    ("spill", "threshold", "chars bytes tokens"),
    ("max", "tool mcp", "result output response", "chars length size tokens bytes"),
    ("tool", "result output", "limit max_chars max_length max_tokens compressor truncator limiter"),
)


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
    return cap.limit is None or cap.limit >= _SMALLEST_BUDGET


def may_cut_results(project: Project) -> bool:
    loops = {step.node.file for step in dispatches(project)}
    return bool(shared_caps(project).caps) or any(_CUTTING.search(file.data) for file in loops)


def library_caps(file: SourceFile) -> bool:
    """Tell whether a file's tools are those of a library that cuts every result."""
    return any(names_package(file, library) for library in _capping(file.project))


def _capping(project: Project) -> list[Library]:
    return [each for each in libraries(project) if 0 < (each.result_cap or 0) < NO_CAP]


@memo
def names_a_shared_cap(project: Project) -> bool:
    """Tell whether the project seems to cap every result, on a route that could not be followed."""
    packages = (name for library in _capping(project) for name in library.packages)
    if any(project.holds(name.encode(), CODE, (b"from ",)) for name in packages):
        return not dispatches(project)  # with a loop of its own, it may not use the library's
    if shared_caps(project).caps and _has_plainly_uncapped_loop(project):
        return False
    if not shared_caps(project).caps and (_is_cut_in_a_store(project) or late_cuts(project)):
        return True
    names = ("_".join(parts) for form in _CAP_NAMES for parts in product(*map(str.split, form)))
    spelt = (word for name in names for word in spellings(name))
    return any(project.holds(word.encode()) and _may_be_applied(project, word) for word in spelt)


def _is_cut_in_a_store(project: Project) -> bool:
    """A stored history takes many kinds of message, and a flow cannot tell which it cuts."""
    marks = (step.mark for step in dispatches(project) if step.hops >= _NEAR)
    return any(isinstance(cap, Cap) and (cap.limit or 0) > 10 * _PREVIEW for cap in marks)


def _has_plainly_uncapped_loop(project: Project) -> bool:
    """Recognise a loop that runs a tool and sends its result as it is, where another loop cuts."""
    steps = dispatches(project)
    cutting = {step.root.node.file for step in steps if step.mark}
    return any(not step.hops and step.root.node.file not in cutting for step in steps)


def _may_be_applied(project: Project, name: str) -> bool:
    """Leave out a setting that is never read, a function that is never called, and a display."""
    word = name.encode()
    is_function = not name.isupper() and project.holds(word, CODE, (b"def ", b"function "))
    if project.count(word, after=CALLED if is_function else None) < 2:
        return False
    homes = project.containing(word) if project.count(word) <= _FEW_USES else []
    if sum(not is_display(file) for file in homes) < min(len(homes), 2):
        return False
    written = (n for n in project_mentions(project, name, CODE, _SET) if isinstance(n, ir.Binding))
    sizes = [size for binding in written if (size := number(binding.value))]
    return not sizes or max(sizes) > _PREVIEW
