"""The processes that run a model's commands, found from the process call and not from the tool.

Output often reaches a tool through a thread, a queue or a shared buffer, which no flow follows.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.flow import Step
from ctxlint.code.meanings import library_names
from ctxlint.code.modules import mentions, module_of, search_word
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.code.variables import definition_of
from ctxlint.harness.branches import tool_in_branch
from ctxlint.harness.caps import NO_CAP, PREVIEW, is_capping_call, slice_cap
from ctxlint.harness.dispatch import is_a_trial
from ctxlint.harness.inputs import subject_of
from ctxlint.harness.libraries import listed
from ctxlint.harness.matching import CALLED
from ctxlint.harness.names import is_display, path_words
from ctxlint.harness.size_tests import has_size_test
from ctxlint.harness.sources import source_kind, source_names
from ctxlint.harness.tools import tools
from ctxlint.harness.usual_tools import calls_a_model
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import memo
from ctxlint.project.source import CODE, Kind, SourceFile

RUNNING_KINDS = ("process", "command-output")
BLOCKING = ("run", "check_output", "getoutput", "execSync", "execFileSync", "spawnSync")
_CALLED = lazy_pattern(rb"\)?\(")
_SHELL = lazy_pattern(
    rb"shell\W{1,3}[Tt]rue|_shell\(|[\"']-l?c[\"']|\(\s*\[?(?:command|cmd|argv|[\w.]*[Ss]hell|[\"'][\w/]*sh[\"'])"
)
_CAPTURES = lazy_pattern(rb"stdout|capture_output|check_output|execSync|pexpect")
_NOT_KEPT = lazy_pattern(r"stdout=subprocess\.DEVNULL|stdio: [\"'](?:inherit|ignore)")
_PIPED = lazy_pattern(rb"stdout\??\.pipe\(")
_OPENS_A_FILE = ("open", "NamedTemporaryFile", "TemporaryFile", "fdopen")
_ASIDES = words("hook hooks statusline install installer setup update updater doctor lsp mcp")
_PROMISED = lazy_pattern(rb"(\w+) = (?:\(0, )?[\w.]*promisify\)?\([\w.]*exec")
_REACH = 1500  # bytes after a process call in which its output is taken


class Spawn(NamedTuple):
    call: ir.Call
    route: Step  # from the model's input to the call
    tool: str

    @property
    def scopes(self) -> list[Scope]:
        return list(dict.fromkeys(step.node.scope.named for step in self.route.route()))


def handler_name(scope: Scope) -> str | None:
    return next((tool.name for tool in tools(scope.file) if tool.handler is scope), None)


def is_handler(scope: Scope) -> bool:
    return handler_name(scope) is not None


def may_serve_a_model(file: SourceFile) -> bool:
    is_aside = is_a_trial(file) or is_display(file) or path_words(file) & _ASIDES
    return not is_aside and calls_a_model(file.project)


def starts_processes(file: SourceFile) -> bool:
    return not file.words.isdisjoint(map(str.encode, listed(file.project, "process_modules")))


@memo
def shell_calls(file: SourceFile) -> list[ir.Call]:
    """A process that speaks JSON-RPC is a server, and its output is no command's."""
    return list(_shell_calls(file)) if starts_processes(file) and not file.holds(b"jsonrpc") else []


def _shell_calls(file: SourceFile) -> Iterator[ir.Call]:
    """Yield the calls whose text suggests a shell with its output kept."""

    def may_be_shell(at: int) -> bool:
        if not _SHELL.search(file.data, at, at + 300):
            return False
        end = min(module_of(file).part_at(at).end, at + _REACH)
        is_captured = _CAPTURES.search(file.data, max(at - 40, 0), end) is not None
        return is_captured and not _PIPED.search(file.data, at, end)

    names = (name for kind in RUNNING_KINDS for name in source_names(file.project, kind))
    aliases = _PROMISED.findall(file.data) if b"promisify" in file.words else ()
    for word in dict.fromkeys(n.rpartition(".")[2] for n in (*names, *map(bytes.decode, aliases))):
        for node in mentions(file, word, _CALLED, where=may_be_shell):
            call = node.parent
            if isinstance(call, ir.Call) and call.callee is node and may_be_shell(node.start):
                is_dropped = call.parent is None and call.name in ("Popen", "spawn")
                is_kept = not is_dropped and not _NOT_KEPT.search(call.source_text)
                yield from [call] if is_kept and source_kind(call) in RUNNING_KINDS else ()


def is_evaluation(call: ir.Call) -> bool:
    return call.file.kind is Kind.PYTHON and library_names(call.callee) == ["exec"]


def evaluations(file: SourceFile) -> list[ir.Call]:
    """Return the calls of Python's `exec`."""
    names = mentions(file, "exec", CALLED, (b" ",)) if file.kind is Kind.PYTHON else ()
    calls = (name.parent for name in names if isinstance(name, ir.Name))
    return [call for call in calls if isinstance(call, ir.Call) and is_evaluation(call)]


@memo
def spawns(file: SourceFile) -> list[Spawn]:
    found = []
    for call in shell_calls(file):
        subject = subject_of(call, None, is_handler, climbs=4)
        if subject.is_any_command and (at := subject.chosen_at):
            found.append(
                Spawn(call, at, tool_in_branch(at.node) or handler_name(at.node.scope) or "")
            )
        elif subject.is_any_command and "tool" in file.path.lower() and calls_a_model(file.project):
            found.append(Spawn(call, Step(call), ""))  # a shell that is kept open
    return found


def _facts_within(scopes: list[Scope]) -> Iterator[ir.Facts]:
    pending = list(scopes)
    for scope in pending:
        for part in scope.parts:
            pending += part.facts.scopes
            yield from [part.facts] if scope.kind is ScopeKind.FUNCTION else ()


def _cuts(facts: ir.Facts) -> bool:
    slices = (node.parent for found in facts.mentions.values() for node in found)
    caps = (slice_cap(cut, None) for cut in slices if isinstance(cut, ir.Slice))
    return any(is_capping_call(call) or call.option("maxlen") for call in facts.calls) or any(
        cap.keeps == "tail" or (cap.limit or NO_CAP) > PREVIEW for cap in caps if cap
    )


def has_cut(scope: Scope) -> bool:
    return any(map(_cuts, _facts_within([scope])))


def _is_count(write: ir.Binding) -> bool:
    return isinstance(write.value, ir.Const) or write.key is not None


def _writes_to_a_file(spawn: ir.Call) -> bool:
    target = spawn.option("stdout")
    return target is not None and ir.name_of(definition_of(target)) in _OPENS_A_FILE


def gathers_uncut(spawn: Spawn) -> bool:
    """Tell whether code beside a live process collects text, and none near it cuts any."""
    if spawn.call.name in BLOCKING:
        return False  # its output is a plain value, which a flow would have reached
    if _writes_to_a_file(spawn.call):
        return False
    scope = spawn.call.scope
    around = scope.owner or (scope.named if spawn.tool else module_of(scope.file))
    beside = list(_facts_within([around]))
    writes = (b for facts in beside for found in facts.bindings.values() for b in found)
    gathers = any(b.write is not ir.Write.ASSIGN and not _is_count(b) for b in writes)
    is_measured = any(
        map(has_size_test, (each for part in around.parts for each in part.facts.scopes))
    )
    is_cut = any(map(_cuts, (*beside, *_facts_within(spawn.scopes))))
    return gathers and not (is_cut or is_measured or (not spawn.tool and _is_cut_by_a_user(around)))


def _is_cut_by_a_user(shell: Scope) -> bool:
    """Tell whether a tool that names the class of an open shell cuts anything."""
    users = shell.project.containing(search_word(shell.name), CODE) if shell.name else []
    return any(has_cut(tool.handler) for user in users for tool in tools(user))
