"""Follows each tool's result and each tool message back to what it holds."""

from collections.abc import Iterable

from ctxlint.code import ir
from ctxlint.code.flow import Step
from ctxlint.code.ir import Node
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.harness.asides import is_progress
from ctxlint.harness.caps import Cap
from ctxlint.harness.carry import Carried, Carry
from ctxlint.harness.dispatch import (
    files_that_run_tools,
    files_with_tool_messages,
    is_a_trial,
    plain_results,
    tool_messages,
    tool_runs,
)
from ctxlint.harness.handlers import Tool
from ctxlint.harness.routes import run_reporting
from ctxlint.harness.tools import tools
from ctxlint.harness.wrappers import wrapper_cap
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project, memo
from ctxlint.project.source import SourceFile

_MAY_RUN_COMMANDS = lazy_pattern(
    rb"command|cmd|shell|bash|script|stdout|stderr|spawn|subproc|exec(?!ute\()|run(?<=[\W_]run)|code"
)


def _from(nodes: Iterable[Node]) -> Carry:
    flow = Carry(None)
    if roots := [Step(node) for node in dict.fromkeys(nodes)]:
        run_reporting(flow, *roots)
    return flow


@memo
def _from_tool_messages(file: SourceFile) -> Carry:
    return _from(tool_messages(file))


@memo
def _from_plain_messages(file: SourceFile) -> Carry:
    is_needed = (
        not is_a_trial(file) and any(tool_runs(file)) and not _message_dispatches(file.project)
    )
    return _from(plain_results(file) if is_needed else ())


@memo
def _from_handler(handler: Node, tool: Tool, whole: bool) -> list[Carried]:
    # Once a value is capped, the only thing left to ask is whether it is a command's output.
    text = tool.handler.file.data[tool.handler.start : tool.handler.end]
    flow = Carry(tool, follows_capped=whole or bool(_MAY_RUN_COMMANDS.search(text.lower())))
    if results := [result for result in tool.handler.results if not is_progress(result)]:
        cap = wrapper_cap(tool.handler)
        run_reporting(flow, *(Step(result, mark=cap) for result in results))
    return flow.found


def carried_into(function: Scope, values: list[Node]) -> list[Carried]:
    """Return the routes into some values of a function, as if it were a tool that gave them."""
    if function.definition is None:
        return []
    flow = Carry(Tool("", function, function.definition))
    flow.run(*map(Step, values))
    return flow.found


def carried(file: SourceFile, whole: bool) -> list[Carried]:
    """Return the routes into the results of a file's tools, and into its tool messages.

    Only `whole` is sure to give the capped routes from files, pages and queries.
    """
    return [
        *(route for tool in tools(file) for route in _from_handler(tool.declared, tool, whole)),
        *_from_tool_messages(file).found,
        *_from_plain_messages(file).found,
    ]


@memo
def dispatches(project: Project) -> list[Step]:
    """Return the calls by which the project runs its tools, each marked with the cap after it."""
    return _message_dispatches(project) or [
        step
        for file in files_that_run_tools(project)
        for step in _from_plain_messages(file).dispatches
    ]


def message_caps(project: Project) -> list[Step]:
    """Return the steps at which the text of a tool message is capped shortly before it is sent."""
    files = (file for file in files_with_tool_messages(project) if not is_a_trial(file))
    return [step for file in files for step in _from_tool_messages(file).near_caps.values()]


@memo
def runner_caps(project: Project) -> list[Cap]:
    """Return the caps with which functions that run whichever tool hand its result back."""
    files = (file for file in files_that_run_tools(project) if not is_a_trial(file))
    runs = (call for file in files for call in tool_runs(file))
    calls = [call for call in runs if not isinstance(call.parent, ir.Exit)]
    flow = Carry(None)
    flow.most_hops, flow.most_climbs = 2, 0
    functions = dict.fromkeys(c.scope for c in calls if c.scope.kind is ScopeKind.FUNCTION)
    flow.run(*(Step(result) for function in functions for result in function.results))
    return [s.mark for s in flow.dispatches if s.node in calls and isinstance(s.mark, Cap)]


@memo
def _message_dispatches(project: Project) -> list[Step]:
    files = (file for file in files_with_tool_messages(project) if not is_a_trial(file))
    return [step for file in files for step in _from_tool_messages(file).dispatches]
