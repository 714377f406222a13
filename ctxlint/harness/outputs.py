"""What each source puts into the context, all routes and the dispatcher's cap considered."""

from collections.abc import Iterator
from functools import cached_property
from itertools import product

from ctxlint.code import ir
from ctxlint.code.calls import callers, is_popular
from ctxlint.code.flow import Frame
from ctxlint.code.modules import module_of
from ctxlint.code.scopes import Scope
from ctxlint.harness.caps import NO_CAP, Cap, is_capping_call
from ctxlint.harness.inputs import Subject, subject_of
from ctxlint.harness.libraries import libraries
from ctxlint.harness.matching import names_package
from ctxlint.harness.mcp import client_calls
from ctxlint.harness.results import Carried, buffer_size, carried, dispatches
from ctxlint.harness.sources import source_kind
from ctxlint.harness.spawns import RUNNING_KINDS, Spawn, gathers_uncut, has_cut, spawns
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project, memo
from ctxlint.project.source import SourceFile

_SMALLEST_BUDGET = 20  # lines or characters
_NEAR = 2  # hops from a tool message, within which a dispatch is surely that loop's
_PREVIEW = 300  # characters; less than this is a label, not the output
_RUNS_COMMANDS = lazy_pattern(r"(?i)exec|command|shell|bash")
_CUTTING = lazy_pattern(rb"(?i)(?:truncat|oversiz|spill|persist)\w*(?:tool|result|output)")
_BODY_NAMES = ("text", "content", "body", "json")
_CAP_WORDS = [
    spelling
    for parts in (
        *product(
            ["truncate", "trim", "cap"], ["tool"], ["result", "results", "output", "response"]
        ),
        *product(
            ["max"],
            ["tool"],
            ["result", "output", "response"],
            ["chars", "length", "size", "tokens", "bytes"],
        ),
        *product(["tool"], ["result", "output"], ["limit"]),
        *product(["tool"], ["result", "output"], ["max"], ["chars", "length", "tokens"]),
    )
    for snake in ["_".join(parts)]
    for spelling in (
        snake,
        f"_{snake}",
        snake.upper(),
        parts[0] + "".join(map(str.title, parts[1:])),
    )
]


class Payload:
    """Everything that one source sends into one tool's result."""

    def __init__(self, routes: list[Carried]) -> None:
        self.routes = routes
        self.first = routes[0]
        self.call = self.first.call

    @cached_property
    def subject(self) -> Subject:
        handler = self.first.tool.handler if self.first.tool else None

        def is_handler(scope: Scope) -> bool:
            return scope is handler

        return subject_of(self.call, self.first.step.frame, is_handler)

    @property
    def runs_any_command(self) -> bool:
        """The model can run what it likes, or the tool's name says so of a remote shell."""
        is_remote = source_kind(self.call) not in (*RUNNING_KINDS, "terminal")
        return self.subject.is_any_command or (
            is_remote and bool(_RUNS_COMMANDS.search(self.first.tool_name))
        )

    @property
    def expects_much(self) -> bool:
        """The author raised Node's buffer far above its default, so the output can be long."""
        return (
            self.call.file.holds(b"maxBuffer") and (buffer_size(self.first.step) or 0) > 4 * NO_CAP
        )

    @property
    def shared_caps(self) -> list[Cap]:
        """The caps that the harness puts on results, whichever tool gives them."""
        return _shared_caps(self.call.project)[0] if self.first.tool else []

    @property
    def uncapped(self) -> Carried | None:
        """A route on which nothing bounds the size."""
        route = next((route for route in self.routes if route.cap is None), None)
        capped = (
            route is None
            or _library_caps(route.step.root.node.file)
            or (self.first.tool and _shared_caps(self.call.project)[1])
        )
        return None if capped else route

    @property
    def head_cut(self) -> tuple[Carried, Cap] | None:
        """The cut that keeps only the start, where no route keeps the end."""
        caps = [(route, route.cap) for route in self.routes if route.cap]
        caps += [(route, cap) for route in self.routes if not route.cap for cap in self.shared_caps]
        if any(cap.keeps == "tail" for _, cap in caps):
            return None
        heads = [(route, cap) for route, cap in caps if cap.keeps == "head" and _is_only_cut(cap)]
        return max(heads, key=lambda head: head[1].limit or NO_CAP, default=None)


@memo
def _shared_caps(project: Project) -> tuple[list[Cap], bool]:
    """Return the dispatchers' caps, and whether every loop that runs tools has one."""
    steps = dispatches(project)
    leaking = {(step.node, step.root.node) for step in steps if step.mark is None}
    capped = [
        (step.root.node.scope.named, step.mark)
        for step in steps
        if isinstance(step.mark, Cap)
        and _is_budget(step.mark)
        and (step.node, step.root.node) not in leaking
    ]
    loops = {step.root.node.scope.named for step in steps if step.hops <= _NEAR}
    return [cap for _, cap in capped], bool(capped) and loops <= {scope for scope, _ in capped}


def untraced_outputs(file: SourceFile) -> Iterator[Spawn]:
    """Yield the model's commands whose output no flow reaches, and that nothing seems to cut."""
    for spawn in spawns(file):
        if gathers_uncut(spawn) and not _shared_caps(file.project)[1]:
            traced = _traced_calls(file.project, *(scope.file for scope in spawn.scopes))
            yield from () if spawn.call in traced else [spawn]


def untraced_mcp_results(file: SourceFile) -> Iterator[ir.Call]:
    """Yield the calls to MCP tools that no flow reaches, in a harness that cuts no result."""
    for call in client_calls(file, "mcp"):
        is_fixed = any(ir.text_of(arg) not in (None, "tools/call") for arg in call.args[:1])
        is_probe = any(isinstance(arg, ir.Record) and not arg.fields for arg in call.args)
        if is_fixed or is_probe or not dispatches(file.project) or _may_cut_results(file.project):
            continue
        users = (
            [each.scope for each in callers(call.scope.named)]
            if not is_popular(call.scope.named)
            else []
        )
        if not any(map(has_cut, (module_of(file), *users))) and call not in _traced_calls(
            file.project, file
        ):
            yield call


def _may_cut_results(project: Project) -> bool:
    loops = {step.node.file for step in dispatches(project)}
    return bool(_shared_caps(project)[0]) or any(_CUTTING.search(file.data) for file in loops)


def _traced_calls(project: Project, *files: SourceFile) -> set[ir.Call]:
    """Return the sources that flows reach from some files' tools or from a tool message."""
    senders = (step.root.node.file for step in dispatches(project))
    return {
        route.call for file in dict.fromkeys((*files, *senders)) for route in carried(file, False)
    }


def _is_only_cut(cap: Cap) -> bool:
    """Tell whether a function takes nothing but the start of the value that it cuts."""
    cut = cap.node
    if not isinstance(cut, ir.Slice):
        return True
    if any(block.kind is ir.BlockKind.HANDLER for block in cut.block.outwards()):
        return False  # a fallback for when the proper cut fails
    if (cap.limit or NO_CAP) < _PREVIEW and "line" not in cut.base.source_text.lower():
        return False
    uses = cut.scope.facts_at(cut.start).mentions.get(ir.name_of(cut.base), ())
    others = (
        use.parent for use in uses if isinstance(use.parent, ir.Slice) and use.parent.base is use
    )
    return not any(other.low and other.low.source_text != "0" for other in others)


def _is_budget(cap: Cap) -> bool:
    """Tell a limit on a result from a look at its first line, or a preview of it."""
    if isinstance(cap.node, ir.Call) and not is_capping_call(cap.node):
        return cap.node.name.startswith("render")
    return cap.limit is None or cap.limit >= _SMALLEST_BUDGET


def _library_caps(file: SourceFile) -> bool:
    """Tell whether a file's tools are those of a library that cuts every result."""
    capping = (each for each in libraries(file.project) if 0 < (each.result_cap or 0) < NO_CAP)
    return any(names_package(file, library) for library in capping)


@memo
def payloads(file: SourceFile, whole: bool = False) -> list[Payload]:
    grouped: dict[tuple[object, ...], list[Carried]] = {}
    for route in carried(file, whole):
        frame = route.step.frame
        key = (route.call, route.tool, route.tool_name, frame.call if frame else None)
        grouped.setdefault(key, []).append(route)
    return [Payload(routes) for routes in grouped.values()]


@memo
def names_a_shared_cap(project: Project) -> bool:
    """Tell whether the project seems to cap every result, on a route that could not be followed."""
    return any(project.containing(word.encode()) for word in _CAP_WORDS)


def place_of_read(route: Carried) -> ir.Node:
    """Return where a response's body is taken or, for other sources, the call to change."""
    taken = (
        step.node
        for step in route.step.route()
        if isinstance(step.node, (ir.Attr, ir.Call)) and step.node.name in _BODY_NAMES
    )
    if route.kind == "http":
        return next((read for read in taken if read.file is route.call.file), route.call)
    call, frame = route.call, route.step.frame
    # A driver's wrapper serves fixed queries too, so the cap belongs outside it.
    while route.kind == "database" and frame and frame.function is call.scope.named:
        inside = (step.node for step in route.step.route() if step.node.scope is call.scope)
        if any(isinstance(node, (ir.Concat, ir.Record)) for node in inside) or _only_caller(frame):
            break
        call, frame = frame.call, frame.outer
    return call


def _only_caller(frame: Frame) -> bool:
    return callers(frame.function) == [frame.call] and not frame.function.owner


def place_of_call(route: Carried) -> ir.Call:
    """Return the call to change: the source's, or that of a shared wrapper that hands it on."""
    call, frame = route.call, route.step.frame
    if frame and source_kind(call) == "http":
        return frame.call  # the request for this command, not the client that sends every request
    while frame and frame.function is call.scope and len(call.scope.facts.calls) <= 3:
        is_shared = is_popular(frame.function) or len(callers(frame.function)) > 1
        if not (isinstance(call.parent, ir.Exit) and is_shared) and route.kind != "terminal":
            break
        call, frame = frame.call, frame.outer
    return call
