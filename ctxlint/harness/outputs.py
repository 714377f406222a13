"""What each source puts into the context, all routes and the dispatcher's cap considered."""

from functools import cached_property

from ctxlint.code import ir
from ctxlint.code.calls import callees
from ctxlint.code.flow import Step
from ctxlint.code.identifiers import words_in
from ctxlint.code.ir_questions import (
    comparisons,
    conditions,
    expanded,
    facts_of,
    measured,
)
from ctxlint.code.scopes import Scope
from ctxlint.code.variables import definition_of, reaching
from ctxlint.harness.caps import NO_CAP, SMALLEST_BUDGET, Cap, slice_cap
from ctxlint.harness.carry import Carried, Carry
from ctxlint.harness.dispatch import answerer
from ctxlint.harness.feedback import fed_back
from ctxlint.harness.handlers import Tool
from ctxlint.harness.inputs import Subject, subject_of
from ctxlint.harness.late_cuts import late_cuts
from ctxlint.harness.likely_caps import general_cuts, seems_to_cap_results, unfollowed_caps
from ctxlint.harness.lost_ends import BACKSTOP, WRITES, is_head_only
from ctxlint.harness.own_caps import is_cut_after_its_table
from ctxlint.harness.promises import Promise, promised_by_name
from ctxlint.harness.results import carried, dispatches
from ctxlint.harness.route_caps import buffer_size
from ctxlint.harness.shared_caps import is_sent, library_caps, shared_caps
from ctxlint.harness.shell_tools import shell_tools
from ctxlint.harness.sources import source_kind
from ctxlint.harness.spawns import RUNNING_KINDS
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project, memo
from ctxlint.project.source import SourceFile

AGENT_PROGRAMS = frozenset({"codex", "claude", "gemini", "aider", "opencode", "cursor-agent"})
# A command with one of these fixed words is no open-ended job, whatever its tool is called.
_QUERIES = frozenset(
    {"grep", "rg", "find", "ls", "which", "status", "rev-parse", "taskkill", "--version"}
)
_RUNS_JOBS = frozenset({"docker", "kubectl", "npm", "npx", "pnpm", "yarn", "make", "cargo"})
_RUNS_CODE = frozenset({"python", "python3", "node", "pytest", "bash", "sh", "go", "journalctl"})
_ALLOWS = lazy_pattern(r"(?i)_?(?:allowed|safe|whitelisted)_?(?:commands|cmds|programs)")
_CHECKS = frozenset({"test", "tests", "verification", "build", "install"})
_VERDICT_LAST = frozenset({"pytest", "jest", "vitest", "rspec", "unittest", "journalctl", "logs"})
_SAVED = lazy_pattern(r"(?i)persist|spill|saved|write_?(?:text|file)")
_RUNS_COMMANDS = lazy_pattern(r"(?i)exec|command|shell|bash")


class Payload:
    """Everything that one source sends into one tool's result."""

    def __init__(self, routes: list[Carried]) -> None:
        self.routes = routes
        self.first = routes[0]
        self.call = self.first.call

    @cached_property
    def subject(self) -> Subject:
        handler = self.first.tool.handler if self.first.tool else answerer(self.first.step)

        def is_handler(scope: Scope) -> bool:
            return scope is handler

        return subject_of(self.call, self.first.step.frame, is_handler)

    @property
    def runs_any_command(self) -> bool:
        """The model can run what it likes, or the tool's name says so of a remote shell."""
        is_remote = source_kind(self.call) not in (*RUNNING_KINDS, "terminal")
        name = self.first.tool_name
        if promised_by_name(name) is Promise.MATCHES:
            return False  # the start of a search is as good as its end
        if self.subject.is_any_command or (is_remote and _RUNS_COMMANDS.search(name)):
            return True
        is_chosen = self.subject.chosen_at and _QUERIES.isdisjoint(self.subject.literals)
        is_job = promised_by_name(name) is Promise.OUTPUT and bool(is_chosen)
        return is_job or self._runs_written_code

    @property
    def ends_with_its_point(self) -> bool:
        """The end of the output matters most: a verdict, an error or the newest lines of a log."""
        said = self.subject.leading_words
        is_check = words_in(self.first.tool_name) & _CHECKS or said & _VERDICT_LAST
        is_a_job = self.runs_any_command or self.subject.is_a_job
        return (is_a_job and not self.only_looks) or bool(is_check)

    @property
    def only_looks(self) -> bool:
        """The tool refuses all but a list of programs, none of which builds or tests anything."""
        scope = self.first.tool.handler if self.first.tool else self.call.scope
        named = (found for name, found in scope.facts.mentions.items() if _ALLOWS.fullmatch(name))
        lists = (definition_of(node) for found in named for node in found)
        programs = {ir.text_of(part) for listed in lists for part in listed.walk()}
        return "ls" in programs and programs.isdisjoint(_RUNS_JOBS | _RUNS_CODE)

    @property
    def may_never_end(self) -> bool:
        """The model chooses the command, or the work that a fixed program is given."""
        subject = self.subject
        is_open_ended = (
            self.runs_any_command
            or subject.hands_on_command
            or (subject.hands_on_arguments and not _RUNS_JOBS.isdisjoint(subject.openings))
            or "install" in subject.literals
            or "run" in words_in(self.first.tool_name)
            or not AGENT_PROGRAMS.isdisjoint(subject.openings)
        )
        is_given = subject.chosen_at is not None or self._runs_written_code or self._is_fed_once
        return is_open_ended and is_given

    @property
    def _is_fed_once(self) -> bool:
        """A shell is started with no script, and `communicate` gives it the command."""
        feeds = (call for call in facts_of(self.call).calls if call.name == "communicate")
        return self.subject.is_fed and any(call.args or call.option("input") for call in feeds)

    @property
    def _runs_written_code(self) -> bool:
        """The tool writes the model's code to a file, and the command names only that file."""
        tool = self.first.tool
        return (
            tool is not None
            and promised_by_name(tool.name) is Promise.OUTPUT
            and not WRITES.isdisjoint(tool.handler.facts.mentions)
            and _QUERIES.isdisjoint(self.subject.literals)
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
        return shared_caps(self.call.project).caps if self.first.tool else []

    def _is_whole(self, route: Carried) -> bool:
        """A variable that is cut when a twin, such as its bytes, is long is short otherwise."""
        if route.cap:
            return False
        cuts = (each.cap for each in self.routes if each.cap and _is_when_long(each.cap))
        passed = {step.node for step in route.step.route()}
        return not any(_overwrites(cut.node, passed) for cut in cuts)

    @property
    def uncapped(self) -> Carried | None:
        """A route on which nothing bounds the size."""
        route = next((r for r in self.routes if self._is_whole(r) and is_sent(r.step)), None)
        capped = (
            route is None
            or library_caps(route.step.root.node.file)
            or (self.first.tool and is_cut_after_its_table(self.first.tool))
            or (self.first.tool and self._is_capped_by_the_harness())
        )
        return None if capped else route

    def _is_capped_by_the_harness(self) -> bool:
        shared = shared_caps(self.call.project)
        if shared.on_errors_too or not shared.in_every_loop:
            return shared.on_errors_too
        return not (self.first.is_output and self.runs_any_command and self._is_in_an_error)

    @property
    def _is_in_an_error(self) -> bool:
        """Tell whether the output is also given as the error of a result."""
        whole = [step.node for route in self.routes if not route.cap for step in route.step.route()]
        held = {node.name for node in whole if isinstance(node, ir.Binding)} | {"stderr"}
        scopes = dict.fromkeys(node.scope for node in whole)
        named = (node for scope in scopes for node in scope.facts.mentions.get("error", ()))
        errors = (node.parent if isinstance(node, ir.Attr) else node for node in named)
        parts = (part for error in errors if error for part in expanded(error))
        return any(ir.name_of(part) in held for part in parts)

    @property
    def head_cut(self) -> tuple[Carried, Cap] | None:
        """The cut that keeps only the start: the tool's widest, or else the harness's first."""
        return self.own_head_cut or next(iter(self.later_cuts), None)

    @property
    def own_head_cut(self) -> tuple[Carried, Cap] | None:
        own = [(route, route.cap) for route in self.routes if route.cap]
        # Beside the whole output, its start is only a preview.
        whole = {(r.step.root.node, r.step.path) for r in self.routes if not r.cap}
        own = [
            (route, cap)
            for route, cap in own
            if (route.step.root.node, route.step.path) not in whole or _is_when_long(cap)
        ]
        project = self.call.project
        # A wide head is a backstop only where a narrower cut decides what the model sees.
        is_alone = bool(own) and all(
            (cap.limit or 0) >= BACKSTOP for _, cap in own if isinstance(cap.node, ir.Slice)
        )
        is_alone = is_alone and not (shared_caps(project).caps or seems_to_cap_results(project))
        backstop = NO_CAP if is_alone else BACKSTOP
        heads = [(route, cap) for route, cap in own if is_head_only(cap, backstop)]
        widest = max(heads, key=lambda head: head[1].limit or NO_CAP, default=None)
        return self._cut_errors(heads) if self._keeps_tail else widest

    def _cut_errors(self, heads: list[tuple[Carried, Cap]]) -> tuple[Carried, Cap] | None:
        """Return the cut to `stderr` in a tool that keeps the end of `stdout` alone."""
        tails = (route for route in self.routes if route.cap and route.cap.keeps == "tail")
        if any(route.step.path[:1] != ("stdout",) for route in tails):
            return None
        errors = (head for head in heads if head[0].step.path[:1] == ("stderr",))
        return next((head for head in errors if (head[1].limit or 0) >= SMALLEST_BUDGET), None)

    @property
    def later_cuts(self) -> list[tuple[Carried, Cap]]:
        """The harness's head cuts. One matters only if more than it keeps can reach it."""
        is_followed = not self.first.tool and any(route.cap for route in self.routes)
        shared = [] if is_followed else shared_head_cuts(self.call.project)
        size = max((route.cap.limit or 0) if route.cap else NO_CAP for route in self.routes)
        return [(self.first, cap) for cap in shared if (cap.limit or NO_CAP - 1) < size]

    @property
    def _keeps_tail(self) -> bool:
        """A tail that guards memory does not count if a narrower head is taken of it."""
        tails = {route.cap.node for route in self.routes if route.cap and route.cap.keeps == "tail"}
        heads = (route for route in self.routes if route.cap and route.cap.keeps == "head")
        return bool(tails.difference(step.node for route in heads for step in route.step.route()))


@memo
def shared_head_cuts(project: Project) -> list[Cap]:
    """A dispatcher's file that keeps the end somewhere has its head cut as a backstop."""
    steps = dispatches(project)
    marks = (step.mark for step in steps if isinstance(step.mark, Cap))
    with_tails = {cap.node.file for cap in marks if cap.keeps == "tail"}
    caps = dict.fromkeys(shared_caps(project).caps)
    if not caps:
        is_followed = any(not step.hops for step in steps)
        cuts = late_cuts(project) or ([] if is_followed else _unfollowed_heads(project))
        return list(filter(is_head_only, cuts or _heads_among(unfollowed_caps(project))))[:1]
    if any(cap.keeps == "tail" for cap in caps):
        return []
    whole = {step.node for step in steps if step.mark is None and not step.path}
    widest: dict[Scope, Cap] = {}
    for step in steps:
        cap, loop = step.mark, step.root.node.scope
        if isinstance(cap, Cap) and cap in caps and is_head_only(cap) and step.node not in whole:
            widest[loop] = max(widest.get(loop, cap), cap, key=lambda each: each.limit or NO_CAP)
    return [cap for cap in dict.fromkeys(widest.values()) if cap.node.file not in with_tails]


def _unfollowed_heads(project: Project) -> list[Cap]:
    """Return the cuts in the helpers that seem to serve every tool, if none keeps an end."""
    helpers = [each for call in general_cuts(project) for each in callees(call)]
    uses = (n.parent for each in helpers for found in each.facts.mentions.values() for n in found)
    cuts = dict.fromkeys(use for use in uses if isinstance(use, ir.Slice))
    caps = list(filter(None, (slice_cap(cut, None) for cut in cuts)))
    is_saved = any(
        _SAVED.search(each.definition.source_text) for each in helpers if each.definition
    )
    return [] if is_saved or any(cap.keeps != "head" for cap in caps) else _heads_among(caps)


def _heads_among(caps: list[Cap]) -> list[Cap]:
    if any(cap.keeps == "tail" for cap in caps):
        return []
    return [cap for cap in caps if cap.keeps == "head" and (cap.limit or 0) >= SMALLEST_BUDGET]


def _is_when_long(cap: Cap) -> bool:
    """Recognise a cut under a test of size. What passes uncut is then short."""
    tests = (each for test in conditions(cap.node) for each in comparisons(test, 0))
    return any(measured(side) for test in tests for side in test.operands)


def _overwrites(cut: ir.Node, passed: set[ir.Node]) -> bool:
    """Recognise `text = text[:n]` just before a route reads `text`, with no other branch."""
    write = cut.parent.parent if isinstance(cut.parent, ir.Concat) else cut.parent
    if not isinstance(cut, ir.Slice) or not isinstance(write, ir.Binding):
        return False
    reads = (node for node in passed if isinstance(node, ir.Name) and node.name == write.name)
    is_alone = len(conditions(cut)) == 1 and ir.name_of(cut.base) == write.name
    return is_alone and any(write in reaching(read) for read in reads)


@memo
def payloads(file: SourceFile, whole: bool = False) -> list[Payload]:
    routes = carried(file, whole)
    reached = {route.call for route in routes}
    guessed = (route for tool in shell_tools(file) for route in _outputs_of(tool))
    others = (*guessed, *fed_back(file))
    return grouped([*routes, *(route for route in others if route.call not in reached)])


def _outputs_of(tool: Tool) -> list[Carried]:
    flow = Carry(tool)
    flow.run(*map(Step, tool.handler.results))
    return [route for route in flow.found if route.is_output]


def grouped(routes: list[Carried]) -> list[Payload]:
    groups: dict[tuple[object, ...], list[Carried]] = {}
    for route in routes:
        frame = route.step.frame
        key = (route.call, route.tool, route.tool_name, frame.call if frame else None)
        groups.setdefault(key, []).append(route)
    return [Payload(each) for each in groups.values()]
