"""Where on its route a developer would cap an output or a result."""

from ctxlint.code import ir
from ctxlint.code.builtins import READS
from ctxlint.code.calls import callers, is_popular
from ctxlint.code.flow import Frame
from ctxlint.code.ir_questions import in_loop
from ctxlint.harness.carry import WHOLE_PAGES, Carried
from ctxlint.harness.handlers import is_dispatcher
from ctxlint.harness.sources import source_kind
from ctxlint.harness.spawns import has_cut

_MCP_CALLS = ("call_tool", "callTool")
_BODY_NAMES = ("text", "content", "body", "json")


def place_of_read(route: Carried) -> ir.Node:
    """Return where a response's body is taken or, for other sources, the call to change."""
    taken = (
        step.node
        for step in route.step.route()
        if isinstance(step.node, (ir.Attr, ir.Call)) and step.node.name in _BODY_NAMES
    )
    if route.kind == "document" and (page := page_field(route)):
        return page
    if route.kind == "mcp" and (unpacked := _unpacked_at(route)):
        return unpacked
    if route.kind == "mcp":  # the tool's own call, and not that of the client behind it
        calls = (step.node for step in route.step.route() if isinstance(step.node, ir.Call))
        *_, outermost = (
            route.call,
            *(call for call in calls if call.name in (route.call.name, *_MCP_CALLS)),
        )
        is_own = route.tool is not None and outermost.scope.named is route.tool.handler
        is_adapter = (
            isinstance(route.call.parent, ir.Exit)
            and route.call.scope.named.name == route.call.name
        )
        return outermost if is_own or is_adapter else route.call
    if route.kind == "http":
        return next((read for read in taken if read.file is route.call.file), route.call)
    call, frame = route.call, route.step.frame
    is_one_tool = route.tool is not None and not is_dispatcher(route.tool)
    if route.kind == "file" and frame and is_one_tool and in_loop(frame.call):
        return frame.call  # a cap on each file would not bound them all
    if route.kind == "file" and call.name == "open":
        nodes = (step.node for step in route.step.route())
        read = next((n for n in nodes if isinstance(n, ir.Call) and n.name in READS), call)
        if read.scope is not call.scope:
            return read  # a helper only opens the file
    if route.kind == "file" and frame and frame.function.name == call.name:
        return frame.call  # an adapter for a file system, which serves other readers too
    # A driver's wrapper serves fixed queries too, so the cap belongs outside it.
    while route.kind == "database" and frame and frame.function is call.scope.named:
        inside = (step.node for step in route.step.route() if step.node.scope is call.scope)
        if any(isinstance(node, (ir.Concat, ir.Record)) for node in inside) or _only_caller(frame):
            break
        call, frame = frame.call, frame.outer
    return call


def page_field(route: Carried) -> ir.Node | None:
    nodes = (step.node for step in route.step.route())
    return next((node for node in nodes if ir.name_of(node) in WHOLE_PAGES), None)


def _unpacked_at(route: Carried) -> ir.Call | None:
    """Return the call whose MCP result is turned into text by the same function."""
    nodes = (step.node for step in route.step.route())
    unpacking = {n.scope.named for n in nodes if isinstance(n, ir.Attr) and n.name == "text"}
    call, frame = route.call, route.step.frame
    while call.scope.named not in unpacking and frame:
        call, frame = frame.call, frame.outer
    return call if call.scope.named in unpacking else None


def _only_caller(frame: Frame) -> bool:
    return callers(frame.function) == [frame.call] and not frame.function.owner


def bypass(route: Carried) -> ir.Node | None:
    """Return the field by which output goes round a cap, such as an error that holds stderr."""
    holders = (step.node.parent for step in route.step.route())
    fields = (holder for holder in holders if isinstance(holder, ir.Field))
    return next((f for f in fields if f.name == "error" and has_cut(f.scope)), None)


def _asked_of_a_sandbox(route: Carried) -> ir.Call | None:
    """Return the tool's call of a runner in another file, from whose record it takes a stream."""
    handler = route.tool.handler if route.tool and not is_dispatcher(route.tool) else None
    if handler is None or route.call.file is handler.file:
        return None
    calls = (step.node for step in route.step.route() if step.path[:1] == ("stdout",))
    own = (call for call in calls if isinstance(call, ir.Call) and call.scope.named is handler)
    return next((call for call in own if call.receiver), None)


def place_of_call(route: Carried) -> ir.Call:
    """Return the call to change: the source's, or that of a shared wrapper that hands it on."""
    call, frame = route.call, route.step.frame
    if frame and source_kind(call) == "http":
        return frame.call  # the request for this command, not the client that sends every request
    if asked := _asked_of_a_sandbox(route):
        return asked
    while frame and frame.function is call.scope and len(call.scope.facts.calls) <= 3:
        is_shared = is_popular(frame.function) or len(callers(frame.function)) > 1
        if not (isinstance(call.parent, ir.Exit) and is_shared) and route.kind != "terminal":
            break
        call, frame = frame.call, frame.outer
    return call
