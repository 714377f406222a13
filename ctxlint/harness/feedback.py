"""The output of a harness's own tests and builds, where it goes into a prompt with no tool between.

Prompts are too many to follow them all, so only those near the command's callers are followed.
"""

from collections.abc import Iterator

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.calls import callees, callers, is_popular
from ctxlint.code.flow import Step
from ctxlint.code.identifiers import last_word, words_in
from ctxlint.code.modules import module_of
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.harness.carry import Carried, Carry
from ctxlint.harness.dispatch import ADDS_MESSAGE
from ctxlint.harness.names import is_a_test
from ctxlint.harness.spawns import is_handler, may_serve_a_model, starts_processes
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import memo
from ctxlint.project.source import SourceFile

_MOST_LEVELS, _MOST_FUNCTIONS = 3, 12
_RUNS = lazy_pattern(
    rb"subprocess\.(?:run|Popen)\(|create_subprocess_\w+\(|\b(?:spawn|exec)(?:a|Sync|Async)?(?:Command)?\("
)
_CHECKS = lazy_pattern(
    rb"(?i)pytest|jest|cargo|(?<![a-z])(?:test|lint|verify|build|compile)|shell\W{1,3}true|_shell\(|sys\.executable"
)
_PROMPTS = words("prompt observation")  # a `feedback` is a part, which its prompt may cut
_ASKS = lazy_pattern(r"(?i)prompt|fix|repair|heal|generat|feedback|llm|retry|diagnos|refine")


@memo
def fed_back(file: SourceFile) -> list[Carried]:
    """Return the routes from the commands of a file into the prompts that their callers write."""
    runners = _runners(file)
    if not runners:
        return []
    users = dict.fromkeys(user for runner in runners for user in _users(runner))
    helpers = (
        helper
        for user in users
        for call in user.facts.calls
        if _ASKS.search(call.name)
        for helper in callees(call)
        if helper.kind is ScopeKind.FUNCTION
    )
    found: dict[tuple[object, ...], Carried] = {}
    for writer in dict.fromkeys((*users, *helpers)):
        flow = Carry(None)
        flow.run(*map(Step, _prompts(writer)))
        for route in flow.found:
            if route.is_output and route.call.file is file and route.call.scope.named in runners:
                found.setdefault((route.call, route.step.path, route.cap and route.cap.node), route)
    return list(found.values())


def _runners(file: SourceFile) -> list[Scope]:
    if not starts_processes(file) or not may_serve_a_model(file):
        return []
    places = (match.start() for match in _RUNS.finditer(file.data))
    near = (at for at in places if _CHECKS.search(file.data, max(at - 600, 0), at + 300))
    scopes = dict.fromkeys(module_of(file).innermost(at).named for at in near)
    return [scope for scope in scopes if scope.kind is ScopeKind.FUNCTION]


def _users(runner: Scope) -> list[Scope]:
    """Return a function and its nearest callers, short of tools, whose results are followed."""
    levels = {} if is_handler(runner) else {runner: 0}
    pending = list(levels)
    for function in pending:
        is_last = levels[function] == _MOST_LEVELS or len(pending) >= _MOST_FUNCTIONS
        for call in () if is_last or is_popular(function) else callers(function):
            user = call.scope.named
            is_new = user.kind is ScopeKind.FUNCTION and user not in levels
            if is_new and call.parent and not is_a_test(call.file) and not is_handler(user):
                levels[user] = levels[function] + 1
                pending.append(user)
    return pending


def _prompts(function: Scope) -> Iterator[ir.Node]:
    facts = function.facts
    if "prompt" in words_in(function.name):
        yield from function.results
    for name, writes in facts.bindings.items():
        yield from (write.value for write in writes if last_word(name) in _PROMPTS)
    for role in facts.mentions.get("role", ()):
        if isinstance(role.parent, ir.Record) and (content := role.parent.get("content")):
            yield content
    for call in facts.calls:
        yield from filter(None, [call.option("prompt")])
        if ADDS_MESSAGE.fullmatch(call.name) or call.name in ("HumanMessage", "UserMessage"):
            yield from filter(None, [call.option("content"), *call.args[-1:]])
