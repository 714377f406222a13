"""Signs that a project caps every result, on a route that no flow could follow."""

from collections.abc import Iterator
from functools import cache
from itertools import product

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.calls import callers, is_popular
from ctxlint.code.flow import Step
from ctxlint.code.identifiers import words_in
from ctxlint.code.ir import Node
from ctxlint.code.ir_questions import expanded, slices_in, words_of
from ctxlint.code.meanings import functions_meant
from ctxlint.code.modules import (
    defined_scope,
    mentions,
    module_of,
    project_mentions,
    words_matching,
)
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.code.unwired import is_uncalled
from ctxlint.code.values import number
from ctxlint.harness.branches import tool_in_branch
from ctxlint.harness.caps import PREVIEW, SMALLEST_BUDGET, Cap
from ctxlint.harness.declarations import declarations
from ctxlint.harness.dispatch import files_that_run_tools, is_a_trial, tool_runs
from ctxlint.harness.handlers import HANDLER_NAMES, is_dispatcher
from ctxlint.harness.late_cuts import late_cuts
from ctxlint.harness.matching import CALLED
from ctxlint.harness.names import is_display, is_history, path_words, spellings
from ctxlint.harness.results import dispatches, message_caps, runner_caps
from ctxlint.harness.shared_caps import capping_libraries, shared_caps
from ctxlint.harness.short_reads import is_long_cut
from ctxlint.harness.size_tests import may_cut
from ctxlint.harness.spawns import shell_calls, starts_processes
from ctxlint.harness.tools import tools
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project, memo
from ctxlint.project.source import CODE

_FEW_USES = 4  # with more, some are not for display
_FEW_NAMES = 10  # as many as a complaint lists
_DEFINES = (b"def ", b"function ", b"private ", b"  ")
_SET = lazy_pattern(rb" = \d")
_ASIDES = words(
    """preview summary summarize display log logs logged logger snippet short brief trace tracing
    args arguments input render print show audit telemetry export title"""
)
# These files show results to an editor or keep a record of them, and send none to a model.
_NOT_THE_LOOP = words("acp log logs logger logging trace tracing audit telemetry export")
# A limit that only these files name is not applied, or is applied only to old turns.
_NOT_AT_ONCE = words("config settings constants compact compaction compactor compressor")
_STORES = words("memory compact compaction context history")
_COMPACTS = lazy_pattern(r"(?i)compact|compress|summar|overflow")
_JOBS = words("read fetch grep glob bash shell")  # a function with such a name serves one tool
_ADDS = words("add append push")
_OLD = words("old older stale previous history micro messages")
_HOOKS = (
    "wrap_tool_call",
    "awrap_tool_call",
    "wrapToolCall",
    "after_tool_callback",
    "afterToolCall",
)
_AGENTS = (b"CodeAgent", b"ToolCallingAgent")
_OUTPUT_LIMITS = [b"MAX_OUTPUT" + end for end in (b"", b"_CHARS", b"_BYTES", b"_SIZE", b"_LENGTH")]
_SERVES = lazy_pattern(rb"\.listen\(|serve_forever|FastAPI\(|Flask\(|class \w*(?:Daemon|Worker)")
_SHOWS_OR_SETS = words("display print config settings slash")
_ANY_TOOL = words("tool_name toolName tool_call toolCall tool_call_id toolCallId tool_use_id")
_RESULTS = words("tool result results output observation")
_CUT_STEMS = (b"truncat", b"spill", b"offload", b"persist", b"externaliz")
_CUT_VERBS = tuple(
    b"clip cap clamp limit bound trim shorten elide reduce compress shrink fit".split()
)
_CUTS = lazy_pattern(
    rb"(?i)%b|(?:\b|_)(?:%b)(?:_|(?-i:[A-Z]))|\bbound\b"
    % (b"|".join(_CUT_STEMS), b"|".join(_CUT_VERBS))
)
# The usual names of a cap on results, word by word.
_CAP_NAMES = (
    ("truncate trim cap clamp limit", "tool", "result results output response"),
    ("spill", "threshold", "chars bytes tokens"),
    ("max", "tool", "result output response", "chars length size tokens bytes"),
    ("max", "result", "size_chars"),
    ("action observation", "compressor truncator"),
    ("obs observation", "cap limit"),
    ("max", "observation", "chars length size tokens"),
    (
        "tool",
        "result output",
        "limit limits max_chars max_length max_tokens compressor truncator limiter",
    ),
)
_MCP_CAP_NAMES = (
    ("max_mcp default_max_mcp mcp_max", "result output response", "chars length size tokens bytes"),
)
# Those of a function that cuts what is already in the history.
_HISTORY_CAP_NAMES = (
    ("enforce apply", "tool tool_result tool_output", "limits budget"),
    ("tool", "result output", "budget"),
    ("truncate", "message message_content"),
    ("truncate clamp", "large long oversized", "message messages"),
)


@memo
def seems_to_cap_results(project: Project) -> bool:
    packages = (name for library in capping_libraries(project) for name in library.packages)
    if any(project.holds(name.encode(), CODE, (b"from ",)) for name in packages):
        return not dispatches(project)  # with a loop of its own, it may not use the library's
    if _runs_tools_from_code(project) or _has_cutting_hook(project):
        return True
    if any(_cuts_messages(project, name) for name in _held(project, _HISTORY_CAP_NAMES)):
        return True
    if any(map(_is_named_for_results, shared_caps(project).caps)):
        return True
    if shared_caps(project).caps and _has_plainly_uncapped_loop(project):
        return False
    if any(_may_be_applied(project, name) for name in _held(project, _CAP_NAMES)):
        return True
    if shared_caps(project).caps:
        return not shared_caps(project).in_every_loop and _is_cut_beside_each_message(project)
    at_once = (cap for cap in late_cuts(project) if not _is_a_last_resort(cap.node.scope.named))
    return bool(_is_cut_on_some_routes(project) or any(at_once) or general_cuts(project))


@memo
def seems_to_cap_mcp(project: Project) -> bool:
    is_named = any(project.count(name.encode()) > 1 for name in _held(project, _MCP_CAP_NAMES))
    return is_named or any(map(_is_for_mcp, _cuts_of_any_result(project)))


@memo
def has_capping_worker(project: Project) -> bool:
    """Recognise the far end of a remote tool: code that runs commands, with a limit on output."""
    homes = (file for name in _OUTPUT_LIMITS for file in project.containing(name, CODE))
    return any(starts_processes(file) and _SERVES.search(file.data) for file in homes)


def _is_a_last_resort(function: Scope) -> bool:
    """Recognise code that only compaction or a failed request runs, long after a result came."""
    users = callers(function)
    return bool(users) and all(
        _COMPACTS.search(call.scope.named.name)
        or any(block.kind is ir.BlockKind.HANDLER for block in call.block.outwards())
        for call in users
    )


def _has_cutting_hook(project: Project) -> bool:
    """Recognise a framework's hook around every tool, in which the project cuts the result."""
    for name in (name for name in _HOOKS if project.holds(name.encode(), CODE)):
        for node in project_mentions(project, name, CODE):
            given = node.value if isinstance(node, (ir.Binding, ir.Field)) else node.parent
            hooks = functions_meant(given) if given else []
            cuts = (cut for hook in hooks for cut in (*slices_in(hook), *hook.facts.calls))
            if any(is_long_cut(cut) and _is_kept(cut) for cut in cuts):
                return True
    return False


def _runs_tools_from_code(project: Project) -> bool:
    """Recognise an agent that writes code. It sees what it prints, which is cut, and no result."""
    built = {name: project.count(name, CODE, (b"= ", b"return "), CALLED) for name in _AGENTS}
    return built[b"CodeAgent"] > built[b"ToolCallingAgent"] and project.holds(b"smolagents", CODE)


@cache
def _spelt(forms: tuple[tuple[str, ...], ...]) -> list[str]:
    names = ("_".join(parts) for form in forms for parts in product(*map(str.split, form)))
    return [word for name in names for word in spellings(name)]


def _held(project: Project, forms: tuple[tuple[str, ...], ...]) -> Iterator[str]:
    return (word for word in _spelt(forms) if project.holds(word.encode()))


def _is_named_for_results(cap: Cap) -> bool:
    return isinstance(cap.node, ir.Call) and "tool" in words_of(cap.node)


def _is_cut_on_some_routes(project: Project) -> bool:
    """Recognise a cut that is optional, is in a store, or follows a call not known to run a tool.

    A flow cannot tell which of the routes to a message are the usual ones.
    """
    marks = (step.mark for step in dispatches(project))
    is_marked = any(isinstance(cap, Cap) and _is_budget(cap) for cap in marks)
    return is_marked or any(map(_is_budget, unfollowed_caps(project)))


def _is_cut_beside_each_message(project: Project) -> bool:
    steps = dispatches(project)
    cutting = {s.root.node.file for s in steps if isinstance(s.mark, Cap) and _is_budget(s.mark)}
    return all(step.root.node.file in cutting for step in steps)


def _is_budget(cap: Cap) -> bool:
    return (cap.limit or 0) >= SMALLEST_BUDGET


@memo
def unfollowed_caps(project: Project) -> list[Cap]:
    """Return the caps that are seen from one end alone: a tool message, or the run of a tool."""
    steps = [] if dispatches(project) else message_caps(project)
    sent = (s.mark for s in steps if isinstance(s.mark, Cap) and not _is_replayed(s))
    near = (cap for cap in sent if not shell_calls(cap.node.file))  # those are one tool's own
    run = (cap for cap in runner_caps(project) if not path_words(cap.node.file) & _STORES)
    return [
        cap
        for cap in dict.fromkeys((*near, *run))
        if not path_words(cap.node.file) & _ASIDES
        and not _is_for_mcp(cap.node)
        and not tool_in_branch(cap.node)
        if not _serves_single_tools(cap.node.scope.named)
    ]


def _is_replayed(cut: Step) -> bool:
    """Recognise a cut in the code that recalls old results, which a new one need not pass."""
    writer = cut.root.node.scope
    if writer is cut.node.scope and words_in(writer.name) & _ADDS:
        return False
    return any(path_words(step.node.file) & _STORES for step in cut.route())


def _has_plainly_uncapped_loop(project: Project) -> bool:
    """Recognise a loop that runs a tool and sends its result as it is, where another loop cuts."""
    steps = dispatches(project)
    cutting = {step.root.node.file for step in steps if step.mark}
    return any(not step.hops and step.root.node.file not in cutting for step in steps)


def general_cuts(project: Project) -> list[ir.Call]:
    return [cut for cut in _cuts_of_any_result(project) if not _is_for_mcp(cut)]


def _is_for_mcp(cut: Node) -> bool:
    return "mcp" in path_words(cut.file)


@memo
def _cuts_of_any_result(project: Project) -> list[ir.Call]:
    """Return the calls that cut a result in the code that handles whichever tool ran."""
    searches = (project.containing(word.encode(), CODE) for word in sorted(_ANY_TOOL))
    runners = set(files_that_run_tools(project))
    files = {file for found in searches for file in found} | runners
    followed = {step.node for step in dispatches(project)}
    cuts: list[ir.Call] = []
    for file in sorted(files, key=lambda file: file.path):
        if is_display(file) or is_a_trial(file) or path_words(file) & (_ASIDES | _NOT_THE_LOOP):
            continue
        for name in words_matching(file, [_CUTS], _CUT_STEMS + _CUT_VERBS):
            said = words_in(name)
            if said & (_ASIDES | _OLD) or not (file in runners or said & _RESULTS):
                continue
            calls = (node.parent for node in mentions(file, name, CALLED))
            named = (each for each in calls if isinstance(each, ir.Call) and each.name == name)
            cuts += (call for call in named if _cuts_any_result(call, followed))
    return cuts


def _cuts_any_result(cut: ir.Call, followed: set[Node]) -> bool:
    function, said = cut.scope.named, words_of(cut)
    if function.kind is not ScopeKind.FUNCTION or words_in(function.name) & _ASIDES:
        return False
    if tool_in_branch(cut) or not _is_kept(cut):
        return False
    given = [part for arg in (*cut.args, *cut.keywords) for part in expanded(arg)]
    runs = [call for call in tool_runs(cut.file) if call in given]
    if runs:
        is_general = followed.isdisjoint(runs) or "tool" in said
    else:
        is_general = bool(said & _RESULTS) and ("tool" in said or _handles_any_tool(function))
    if not is_general:
        return False
    sizes = [size for each in (*cut.args[1:], *cut.keywords) if (size := number(each))]
    return (
        (not sizes or max(sizes) >= SMALLEST_BUDGET)
        and may_cut(cut, SMALLEST_BUDGET)
        and (bool(runs) or not _serves_single_tools(function))
    )


def _handles_any_tool(function: Scope) -> bool:
    return not _ANY_TOOL.isdisjoint(function.facts.mentions)


def _is_kept(value: Node) -> bool:
    """Tell a value that is returned or stored from one that is only shown or logged."""
    while value.parent is not None and not words_of(value.parent) & _ASIDES:
        value = value.parent
    return isinstance(value, (ir.Binding, ir.Exit))


def _cuts_messages(project: Project, name: str) -> bool:
    """Tell a function that cuts the history's messages from one that fits a text to a chat."""
    if project.count(name.encode(), after=CALLED) < 2:
        return False
    for node in project_mentions(project, name, CODE, None, _DEFINES):
        function = defined_scope(node.value) if isinstance(node, ir.Binding) else None
        if function and "tool" in words_in(name):
            return True
        if function and not is_display(function.file):
            reads = (n for n in function.facts.mentions.get("content", ()) if type(n) is ir.Attr)
            users = (call.scope for call in callers(function))
            if any(reads) and any(any(map(is_history, each.facts.mentions)) for each in users):
                return True
    return False


def _may_be_applied(project: Project, name: str) -> bool:
    """Leave out what is never used, a display, and what only single tools apply."""
    word = name.encode()
    is_function = not name.isupper() and project.holds(word, CODE, (b"def ", b"function "))
    uses = project.count(word, after=CALLED if is_function else None)
    if uses < 2:
        return False
    homes = project.containing(word) if project.count(word) <= _FEW_USES else []
    if sum(not is_display(file) for file in homes) < min(len(homes), 2):
        return False
    written = (n for n in project_mentions(project, name, CODE, _SET) if isinstance(n, ir.Binding))
    sizes = [size for binding in written if (size := number(binding.value))]
    if sizes and max(sizes) < PREVIEW:
        return False
    homes = project.containing(word, CODE)
    places = (module_of(file).innermost(at).named for file in homes for at in file.offsets(word))
    readers = [scope for scope in places if scope.kind is ScopeKind.FUNCTION]
    asides = _NOT_THE_LOOP if is_function else _NOT_THE_LOOP | _NOT_AT_ONCE
    if homes and all(path_words(file) & asides for file in homes):
        return False
    if is_function and any(f.name == name and _is_off_the_route(f) for f in readers):
        return False
    return not readers or not all(_serves_single_tools(f) or _is_off_the_route(f) for f in readers)


def _is_off_the_route(function: Scope, depth: int = 2) -> bool:
    """Recognise code that shows or sets things, or whose cut a flow has seen to go elsewhere."""
    steps = dispatches(function.project)
    if not steps or any(isinstance(s.mark, Cap) and not _is_tiny(s.mark) for s in steps):
        return False
    said = words_in(function.name) | path_words(function.file)
    if said & _SHOWS_OR_SETS or said >= {"save", "turn"}:
        return True
    senders = {step.root.node.scope.named for step in steps}
    if not depth or function in senders or is_popular(function):
        return False
    users = callers(function)
    return (bool(users) or is_uncalled(function)) and all(
        (call.scope.named in senders and _cuts_one_value(call))
        or _is_off_the_route(call.scope.named, depth - 1)
        for call in users
    )


def _is_tiny(cap: Cap) -> bool:
    return (cap.limit or PREVIEW) <= _FEW_NAMES


def _cuts_one_value(call: ir.Call) -> bool:
    """A flow would miss a cut in place, or a pass over the history."""
    return call.parent is not None and not any(is_history(ir.name_of(arg)) for arg in call.args)


def _serves_single_tools(function: Scope, depth: int = 3) -> bool:
    if served := [tool for tool in tools(function.file) if tool.handler is function]:
        return not any(map(is_dispatcher, served))
    if "tools/" in function.file.path and words_in(function.name) & _JOBS:
        return True
    beside = [
        t for t in tools(function.file) if function.owner and t.handler.owner is function.owner
    ]
    if (
        len(beside) == 1
        and beside[0].handler.name in HANDLER_NAMES
        and not is_dispatcher(beside[0])
    ):
        return True  # a method of a class that is one tool
    if any(call.scope.named is function for call in tool_runs(function.file)):
        return False
    if function.owner is None and declarations(function.file) and not _handles_any_tool(function):
        return len(declarations(function.file)) == 1 and "tools/" in function.file.path
    users = callers(function) if depth and not is_popular(function) else []
    return bool(users) and all(
        tool_in_branch(call) or _serves_single_tools(call.scope.named, depth - 1) for call in users
    )
