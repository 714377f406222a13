"""An agent's functions that run any command and cut its output, where no tool is seen to call.

Tools are registered in more ways than can be recognised. A shell in an agent's code is the model's.
"""

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.calls import is_popular
from ctxlint.code.identifiers import words_in
from ctxlint.code.modules import module_of
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.harness.inputs import subject_of
from ctxlint.harness.matching import MAY_CUT
from ctxlint.harness.outputs import Payload, grouped, payloads
from ctxlint.harness.results import carried_into
from ctxlint.harness.spawns import is_handler, may_serve_a_model
from ctxlint.patterns import lazy_pattern
from ctxlint.project.source import SourceFile

_AGENTS_CODE = words(
    "tool tools skills agent agents harness sandbox actions execution executor shell terminal"
)
_COLLECTS = words("put put_nowait append push")
_REACH = 1500  # bytes between a stream and its command, or its cut
_LINE = 100  # bytes
_TAKES_COMMAND = lazy_pattern(rb"\b(?:command|cmd|argv|code|script)\b")


def runners(file: SourceFile) -> list[Payload]:
    """Return, for each such function, the output that it hands on."""
    if b"stdout" not in file.words:
        return []
    if not (words_in(file.path) & _AGENTS_CODE or b"assistant" in file.words):
        return []
    functions = _functions_that_cut(file) if may_serve_a_model(file) else []
    traced = (
        {step.node.scope.named for each in payloads(file) for step in each.first.step.route()}
        if functions
        else set()
    )
    return [
        payload
        for function in functions
        if function not in traced
        for payload in grouped(carried_into(function, _handed_on(function)))
        if payload.first.is_output and _runs_any_command(payload, function)
    ]


def _functions_that_cut(file: SourceFile) -> list[Scope]:
    places = (at for at in file.offsets(b"stdout") if _is_near_a_cut(file, at))
    scopes = dict.fromkeys(module_of(file).innermost(at).named for at in places)
    return [scope for scope in scopes if scope.kind is ScopeKind.FUNCTION]


def _is_near_a_cut(file: SourceFile, at: int) -> bool:
    part = module_of(file).part_at(at)
    start, end = max(part.start, at - _REACH), min(part.end, at + _REACH)
    is_cut = MAY_CUT.search(file.data, max(start, at - _LINE), end)
    return bool(is_cut and _TAKES_COMMAND.search(file.data, start, end))


def _handed_on(function: Scope) -> list[ir.Node]:
    """Return what a function returns or, if it is a worker, what it puts into a queue or a list."""
    calls = (call for call in function.facts.calls if call.name in _COLLECTS)
    return [*function.results] or [arg for call in calls for arg in call.args]


def _runs_any_command(payload: Payload, runner: Scope) -> bool:
    """The command is a parameter, and the callers do not all fix it."""
    call, frame = payload.call, payload.first.step.frame
    around = set(runner.outwards())
    subject = subject_of(call, frame, around.__contains__)
    if not (subject.chosen_at and (subject.is_any_command or subject.hands_on_command)):
        return False
    if is_popular(runner):
        return False
    given = subject_of(call, frame, is_handler, climbs=2)
    return given.is_any_command or not (
        given.chosen_at or (given.openings and not given.is_interpreted)
    )
