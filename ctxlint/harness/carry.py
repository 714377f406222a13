"""The flow from a result back to the output, file or response in it, with its caps."""

from itertools import pairwise
from pathlib import PurePosixPath
from typing import cast

from msgspec import Struct

from ctxlint.code import ir
from ctxlint.code.builtins import EACH, PAIRS, READS, SAME, TEXT, words
from ctxlint.code.calls import callees, local_callers, passed
from ctxlint.code.flow import Flow, Step, is_positional
from ctxlint.code.identifiers import last_word
from ctxlint.code.ir import BlockKind, Node, name_of
from ctxlint.code.ir_questions import loop_around, words_of
from ctxlint.code.meanings import functions_meant, meanings
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.code.variables import definition_of
from ctxlint.harness.asides import (
    is_a_complaint,
    is_beside_the_content,
    is_empty,
    is_media,
    is_of_one_element,
    is_shape,
    is_short,
)
from ctxlint.harness.caps import Cap, slice_cap
from ctxlint.harness.dispatch import (
    answerer,
    is_dispatch,
    tool_on_route,
)
from ctxlint.harness.flags import is_ruled_out
from ctxlint.harness.handlers import HANDLER_NAMES, Tool, is_dispatcher
from ctxlint.harness.names import is_history
from ctxlint.harness.pictures import encodes_base64, is_picture_as_text
from ctxlint.harness.renderings import is_rendering
from ctxlint.harness.route_caps import (
    buffer_cap,
    deciding_cap,
    later_cap,
    template_cap,
    without_guess,
)
from ctxlint.harness.short_reads import is_trusted_to_cut, takes_little
from ctxlint.harness.side_effects import failed_commands, last_query, logging_spawn, printing_code
from ctxlint.harness.size_tests import checked_cap, guard_cap, refusal_before
from ctxlint.harness.sources import OUTPUT_KINDS, source_kind
from ctxlint.patterns import lazy_pattern, name_pattern
from ctxlint.project.source import CODE

_CARRIED_KINDS = words("process command-output terminal file http database document listing mcp")
_NEAR = 3  # hops
_STREAMS = words("stdout stderr communicate all output before stdio")
_RUNNERS = words("exec execute run runCommand run_command executeCommand execute_command sh")
_WHOLE_PAGE = lazy_pattern(
    r"document\.(?:body|documentElement)\??\.(?:innerText|textContent|\w+HTML)[\"'`;\s}]*\Z"
)
WHOLE_PAGES = words("raw_content rawContent")
_ASKS_FOR_PAGES = (b"include_raw_content", b"includeRawContent")
_MCP_CALLS = (b"call_tool", b"callTool")
# The answer to these is a receipt or another service's work, not what they were given.
_SENDS_AWAY = lazy_pattern(r"(?:upload|save|store|insert|send)(?![a-z])|(?:create|put)$")
_RUNS_A_TOOL = name_pattern(r"(?i)^(?:call|execute|invoke|run)_?(?:mcp_?)?tool$")
_BODIES = READS | words(
    "content data body rows stdout"
)  # a callback's result is asked for as stdout
_HANDING_ON = (
    READS
    | TEXT
    | SAME
    | PAIRS
    | words("map then load loads parse to_thread to_string to_markdown to_json to_csv")
)
_CALLS_BACK = words("Promise then reduce replace sub on once evaluate")
_SHORT_PARTS = words("length size lastrowid rowcount rowCount description status headers")
_NOT_THE_CONTENT = name_pattern(r"(?i)diff|patch|b64|base64|hash|digest|findall|finditer|^exec$")


class Carried(Struct, frozen=True):
    """One route from a source into a tool's result."""

    kind: str  # process, command-output, terminal, file, http, database or mcp
    step: Step  # at the source
    cap: Cap | None
    tool: Tool | None  # None where the route starts at a tool message

    @property
    def call(self) -> ir.Call:
        return cast(ir.Call, self.step.node)

    @property
    def is_output(self) -> bool:
        return self.kind in OUTPUT_KINDS

    @property
    def tool_name(self) -> str:
        if self.tool and not is_dispatcher(self.tool):
            return self.tool.name
        name = tool_on_route(self.step)
        if name or self.tool or not (function := answerer(self.step)):
            return name
        return (
            PurePosixPath(function.file.path).stem
            if function.name in HANDLER_NAMES
            else function.name
        )

    @property
    def is_whole(self) -> bool:
        """The content is handed on as it is: not parsed, searched or sent to another service."""
        for before, step in pairwise(self.step.route()):
            inner, node = before.node, step.node
            if isinstance(node, ir.Call) and not callees(node):
                is_entered = inner.scope is not node.scope and _is_a_callback(inner.scope)
                if not (is_entered or node.name in _HANDING_ON or node.name[:1].isupper()):
                    return False
            elif isinstance(node, ir.Binding) and node.write is not ir.Write.ASSIGN:
                blocks = list(node.block.outwards())
                loop = loop_around(node)
                tested = any(
                    exit.keyword == "break" and loop and loop.holds(exit.start)
                    for exit in node.scope.facts_at(node.start).exits
                )
                # A branch that holds the read chooses among files, not among the lines of one.
                is_sifted = blocks[0].kind is BlockKind.BRANCH and self.call.block is not blocks[0]
                if loop and (tested or is_sifted):
                    return False
        return True


class Carry(Flow):
    """The mark is the cap, among those on the route, that decides what the model sees."""

    through_unknown = True
    follows_constants = False
    most_hops = 7

    def __init__(self, tool: Tool | None, follows_capped: bool = True) -> None:
        super().__init__()
        self.tool, self.follows_capped = tool, follows_capped
        self.from_tool = tool is not None
        self.most_climbs = 0 if tool else 2
        self.found: list[Carried] = []
        self.dispatches: list[Step] = []
        self.near_caps: dict[Node, Step] = {}  # those close to a tool message
        self._lost: list[tuple[str, Step]] = []  # trails that end short of their kind of source

    def run(self, *roots: Step) -> None:
        super().run(*roots)
        explained = {step.node for route in self.found for step in route.step.route() if self._lost}
        for kind, lost in self._lost:
            calls = [step for step in lost.route() if isinstance(step.node, ir.Call)]
            given = (step for step in reversed(calls) if _sign_of(step) == kind)
            if (step := next(given, None)) and step.node not in explained:
                self.found.append(Carried(kind, step, cast("Cap | None", lost.mark), self.tool))

    def visit(self, step: Step) -> bool:
        node = step.node
        if isinstance(node, (ir.Name, ir.Attr)) and self.is_beside_the_point(step, node.name):
            return False
        if is_shape(node) or is_media(node):
            return False
        if isinstance(node, ir.Exit) and (is_a_complaint(node) or is_empty(node)):
            return False
        if isinstance(node, ir.Field):
            return bool(step.path) or not is_beside_the_content(node)
        if isinstance(node, ir.Slice) and not _cuts_each_line(node):
            if is_ruled_out(node, step.frame):
                return False
            step.mark = deciding_cap(step, slice_cap(node, step.frame)) or without_guess(step, node)
            if step.mark and name_of(node.base) == "stdout":
                self._lost.append(("command-output", step))
        elif step.mark is None and isinstance(node, (ir.Name, ir.Attr, ir.Binding, ir.Call)):
            step.mark = guard_cap(step) or checked_cap(node) or later_cap(step)
        if isinstance(step.mark, Cap) and not self.from_tool and step.hops <= _NEAR:
            self.near_caps.setdefault(step.mark.node, step)
        if step.mark is not None and not self.follows_capped:
            return False
        if isinstance(node, ir.Attr) and node.name in ("stdout", "output"):
            self.follow_all(step, failed_commands(node), ("stdout",))
        elif isinstance(node, ir.Attr) and node.name == "stderr":
            self.follow_all(step, failed_commands(node), ("stderr",))
        return not isinstance(node, ir.Call) or self._at_call(step, node)

    def functions_of(self, step: Step, call: ir.Call) -> list[Scope]:
        """`tool.execute` runs no backend or hook that merely has a method of that name."""
        found = super().functions_of(step, call)
        if call.name in HANDLER_NAMES and last_word(name_of(call.receiver)) in ("tool", "tools"):
            return found if meanings(call.callee) else list(filter(_may_serve_a_tool, found))
        return found

    def library_call(self, step: Step, call: ir.Call) -> None:
        """A library that retries, traces or guards a function gives back what that returns."""
        if call.name not in EACH and call.name not in _CALLS_BACK:
            for arg in call.args:
                given = (
                    [entry.value for entry in arg.fields] if isinstance(arg, ir.Record) else [arg]
                )
                names = (value for value in given if isinstance(value, (ir.Name, ir.Definition)))
                for function in (each for name in names for each in functions_meant(name)):
                    self.follow_all(step, function.results, step.path)
        if step.path == ("text",) and name_of(definition_of(call.callee)) == "load":
            self.follow(step, call.callee, ())  # the `$` of a parsed page
        super().library_call(step, call)

    def unexplained(self, step: Step, param: ir.Param) -> None:
        """A local helper, such as one that settles a promise, serves this call alone."""
        calls = local_callers(param.scope)
        if not calls or (self.tool and param.scope is self.tool.handler):
            super().unexplained(step, param)
            return
        for value, path in (each for call in calls for each in passed(call, param)):
            self.follow(step, value, path + step.path)

    def is_beside_the_point(self, step: Step, name: str) -> bool:
        """A stored history holds results that were followed where they were written."""
        if not self.from_tool and is_history(name) and step.path:
            return True
        is_small = not step.path and is_short(name)
        return is_small and not isinstance(definition_of(step.node), ir.Index)  # unless one of many

    def _at_call(self, step: Step, call: ir.Call) -> bool:
        if not self.from_tool and is_dispatch(step):
            self.dispatches.append(step)
        # Whatever has a `stdout` ran a command: a sandbox's, a container's or a remote shell's.
        has_streams = step.path[:1] == ("stdout",) and call.name in _RUNNERS and not callees(call)
        if query := last_query(call):
            self.follow(step, query, (call.name, *step.path))
        elif code := printing_code(call):
            self.follow(step, code, ("stdout",))
        kind = source_kind(call)
        if kind == "document" and call.name == "evaluate" and not _may_give_much(call.args[:1]):
            return False  # the program's own script, whose result its author knows
        if kind == "document" and is_of_one_element(call):
            return False
        if _gives_whole_pages(step, call):
            self.found.append(Carried("document", step, cast("Cap | None", step.mark), self.tool))
            return False
        has_streams = has_streams or (kind == "http" and "stdout" in step.path)
        if kind := "command-output" if has_streams else kind:
            if kind == "file" and (spawn := logging_spawn(call)):
                self.follow(step, spawn, ("stdout",))
                return False
            if kind == "file":
                step.mark = step.mark or refusal_before(call)
            if kind in _CARRIED_KINDS and asks_for_content(kind, step, call):
                cap = cast("Cap | None", step.mark) or buffer_cap(step, call)
                self.found.append(Carried(kind, step, cap, self.tool))
            return False
        if step.mark is None and (is_trusted_to_cut(call) or takes_little(step, call)):
            step.mark = Cap("some", call)
        if (kind := _sign_of(step)) and (
            kind == "mcp" or step.hops >= self.most_hops or not self.functions_of(step, call)
        ):
            self._lost.append((kind, step))
        if callees(call):
            return True
        if call.name == "keys":
            return False  # the names of columns or fields
        if call.receiver and _SENDS_AWAY.match(call.name) and step.path[-1:] != ("stdout",):
            return False
        if step.mark is None and is_rendering(call) and call.name.startswith("render"):
            step.mark = template_cap(step, call)
        if self.tool and is_picture_as_text(call):
            self.found.append(Carried("picture", step, cast("Cap | None", step.mark), self.tool))
        return not encodes_base64(call) and not _NOT_THE_CONTENT.search(call.name)


def _is_a_callback(function: Scope) -> bool:
    return function.parent is not None and function.parent.kind is ScopeKind.FUNCTION


def _cuts_each_line(cut: ir.Slice) -> bool:
    """A limit on the length of a line leaves the number of lines open."""
    is_in_a_callback = cut.scope is not cut.scope.named
    return name_of(cut.base) == "line" and (is_in_a_callback or loop_around(cut) is not None)


def _may_serve_a_tool(method: Scope) -> bool:
    classes = [method.owner.name, *map(name_of, method.owner.bases)] if method.owner else ["tool"]
    return any("tool" in name.lower() for name in (*classes, method.file.path))


def _gives_whole_pages(step: Step, call: ir.Call) -> bool:
    """Recognise a search service that was asked for the whole text of each page that it finds."""
    return (
        not WHOLE_PAGES.isdisjoint(step.path[-1:])
        and not callees(call)
        and call.name not in _HANDING_ON
        and any(call.project.holds(option, CODE) for option in _ASKS_FOR_PAGES)
    )


def _sign_of(step: Step) -> str:
    """Return the kind of source that a call must lead to, by what is taken from it or its name."""
    call = cast(ir.Call, step.node)
    if step.path == ("stdout",) and call.name not in _HANDING_ON and not call.name[:1].isupper():
        return "command-output"
    if step.path or not _RUNS_A_TOOL.search(call.name):
        return ""
    is_mcp = "mcp" in words_of(call) | words_of(call.receiver)
    has_client = is_mcp and any(call.project.holds(word, CODE, (b".",)) for word in _MCP_CALLS)
    return "mcp" if is_mcp and not has_client else ""


def _may_give_much(script: list[Node]) -> bool:
    """Recognise a script that the model writes, or one that gives all the text of a page."""
    return any(
        _WHOLE_PAGE.search(each.source_text)
        or (
            isinstance(each, (ir.Name, ir.Attr))
            and not meanings(each)
            and not isinstance(definition_of(each), (ir.Const, ir.Concat))
        )
        for each in script
    )


def asks_for_content(kind: str, step: Step, call: ir.Call) -> bool:
    path = [part for part in step.path if not is_positional(part)]
    if kind == "process" and ir.text_of(call.option("stdio")) in ("inherit", "ignore"):
        return False
    if path[:1] == ["stderr"] and name_of(call.option("stderr")) in ("STDOUT", "DEVNULL"):
        return False
    if kind == "process":
        return path[0] in _STREAMS | READS if path else call.name not in ("Popen", "spawn")
    if kind == "terminal":
        return b"pty" in call.file.words
    if kind == "command-output":
        return not path or path[0] in _STREAMS | READS
    if kind == "listing":
        return True
    if kind == "mcp":
        return not _SHORT_PARTS.intersection(path)
    # One field of a parsed document is taken to be small.
    return all(part in _BODIES or part == "value" for part in path)
