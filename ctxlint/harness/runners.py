"""An agent's functions that run whatever command they are given, where no tool is seen to call.

Tools are registered in more ways than can be recognised. A shell in an agent's code is the model's.
"""

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.calls import is_popular
from ctxlint.code.identifiers import words_in
from ctxlint.harness.inputs import subject_of
from ctxlint.harness.outputs import Payload, payloads
from ctxlint.harness.results import carried_by
from ctxlint.harness.spawns import is_handler, shell_calls
from ctxlint.harness.stream_cuts import may_serve_a_model
from ctxlint.project.project import memo
from ctxlint.project.source import SourceFile

_AGENTS_CODE = words("tool tools skills agent agents sandbox actions")


@memo
def runners(file: SourceFile) -> list[Payload]:
    """Return, for each such function, the output that it returns."""
    is_the_agents = words_in(file.path) & _AGENTS_CODE or b"role" in file.words
    calls = shell_calls(file) if is_the_agents else []
    if not calls or not may_serve_a_model(file):
        return []
    traced = {payload.call for payload in payloads(file)}
    untraced = (call for call in calls if call not in traced and _runs_any_command(call))
    found = ([r for r in carried_by(call.scope.named) if r.call is call] for call in untraced)
    return [Payload(routes) for routes in found if routes]


def _runs_any_command(call: ir.Call) -> bool:
    """The command is a parameter, and the callers do not all fix it."""
    runner = call.scope.named
    if not subject_of(call, None, lambda scope: scope is runner).is_any_command:
        return False
    if is_popular(runner):
        return False
    given = subject_of(call, None, is_handler, climbs=2)
    return given.is_any_command or not (
        given.chosen_at or (given.openings and not given.is_interpreted)
    )
