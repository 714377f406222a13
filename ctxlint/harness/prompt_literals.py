"""The string literals of a program that a model reads: prompts, and what tools say."""

from typing import Literal, NamedTuple

from ctxlint.code import ir
from ctxlint.code.calls import callees
from ctxlint.code.ir import Node, name_of
from ctxlint.code.modules import module_of
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.data.tool_schemas import LIKELY_SCHEMA_OPTIONS
from ctxlint.harness.literals import excerpt_of
from ctxlint.harness.prefixes import prefixes
from ctxlint.harness.tools import tools
from ctxlint.harness.volatility import content_of
from ctxlint.patterns import lazy_pattern
from ctxlint.project.excerpt import Excerpt
from ctxlint.project.source import Kind, SourceFile

Use = Literal["system", "tool", "result", "prompt"]

_PROMPT_NAME = lazy_pattern(r"(?i)prompt|instructions?$|guidelines$|playbook")
_TOOL_KEYS = LIKELY_SCHEMA_OPTIONS | {"execute"}
_SHORTEST = 20


class PromptText(NamedTuple):
    excerpt: Excerpt  # a slot stands in it as `{}`
    use: Use


def _whole(node: Node) -> Node:
    while isinstance(node.parent, ir.Concat):
        node = node.parent
    return node


def _described_tool(literal: Node) -> bool:
    holder = literal.parent
    while isinstance(holder, (ir.Attr, ir.Call, ir.Items)) and name_of(holder) in (
        "",
        "join",
        "trim",
        "strip",
        "dedent",
    ):
        holder = holder.parent
    if isinstance(holder, ir.Field) and holder.name == "description" and holder.parent:
        if any(name_of(entry) in _TOOL_KEYS for entry in holder.parent.children()):
            return True
        holder = holder.parent.parent if isinstance(holder.parent, ir.Record) else holder.parent
    if isinstance(holder, ir.Call):
        return holder.name.lower().endswith("tool")
    owner = literal.scope.owner
    name = literal.scope.name if isinstance(holder, ir.Exit) else name_of(holder)
    return (
        name.lower().endswith("description")
        and "tool" in (owner.name if owner else name + literal.file.path).lower()
    )


def _is_a_result(literal: Node) -> bool:
    """Whether a tool returns the text to the model."""
    holder = literal.parent
    if isinstance(holder, ir.Field) and holder.name == "text" and holder.parent:
        items = holder.parent.parent
        if isinstance(items, ir.Items) and name_of(items.parent) == "content":  # MCP's form
            message = items.parent.parent if items.parent else None
            return not (isinstance(message, ir.Record) and message.get("role"))
    while holder and not isinstance(holder, (ir.Binding, ir.Exit)):
        holder = holder.parent
    if holder and _makes_mcp_content(literal.scope):
        return not (isinstance(holder, ir.Exit) and holder.keyword == "raise")
    is_returned = isinstance(holder, ir.Exit) and holder in literal.scope.results
    return is_returned and any(_answers_for(t.handler, literal.scope) for t in tools(literal.file))


def _answers_for(handler: Scope, function: Scope) -> bool:
    """Whether a function is a tool's handler, or one whose result the handler hands on."""
    calls = (each.value for each in handler.results if name_of(each.value) == function.name)
    return handler is function or any(
        isinstance(call, ir.Call) and function in callees(call) for call in calls
    )


def _makes_mcp_content(function: Scope) -> bool:
    """Whether a function returns a tool's result, so that what it puts together is part of one."""
    results = function.results if function.kind is ScopeKind.FUNCTION else []
    names = {name_of(part) for result in results for part in result.walk()}
    return "role" not in names and ("TextContent" in names or {"content", "type", "text"} <= names)


def _use_of(literal: Node) -> Use | None:
    holder = literal.parent
    if holder is None and literal.file.kind is Kind.PYTHON:
        documented: Scope | None = literal.scope
        return (
            "tool"
            if any(t.handler is documented and t.handler.decorators for t in tools(literal.file))
            else None
        )
    if _described_tool(literal):
        return "tool"
    if _is_a_result(literal):
        return "result"
    while holder and not isinstance(holder, (ir.Binding, ir.Field, ir.Exit)):
        if isinstance(holder, ir.Call) and holder.name not in (
            "join",
            "dedent",
            "strip",
            "trim",
            "format",
            "append",
            "push",
        ):
            return None
        holder = holder.parent
    name = literal.scope.name if isinstance(holder, ir.Exit) else name_of(holder)
    if _PROMPT_NAME.search(name) or (
        isinstance(holder, ir.Binding) and _PROMPT_NAME.search(literal.scope.name)
    ):
        return "system" if "system" in (name + literal.scope.name).lower() else "prompt"
    return None


def prompt_texts(file: SourceFile, offsets: list[int]) -> list[PromptText]:
    """Return the prompts and tool descriptions that hold any of some byte offsets.

    A caller passes the places of the words that it cares about, so that little is parsed. The
    literals that reach this file's system prompts come too, wherever they stand.
    """
    found: dict[Node, Use | None] = {}
    for offset in offsets:
        sentence = module_of(file).innermost(offset).facts_at(offset).sentence_at(offset)
        if sentence and (whole := _whole(sentence)) not in found:
            found[whole] = _use_of(whole)
    for sink in prefixes(file):
        for literal in content_of(sink).literals:
            if literal.end - literal.start > _SHORTEST:
                found[_whole(literal)] = "system" if sink.part == "system" else "tool"
    return [PromptText(excerpt_of(literal), use) for literal, use in found.items() if use]
