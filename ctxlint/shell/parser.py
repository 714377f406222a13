"""Turns tree-sitter's bash tree into facts."""

from __future__ import annotations

from operator import attrgetter
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from ctxlint.patterns import lazy_pattern
from ctxlint.project.grammars import parser_for
from ctxlint.project.source import Kind
from ctxlint.shell.facts import (
    Assignment,
    Command,
    Loop,
    Piece,
    Pipeline,
    Redirect,
    Script,
    Word,
)

if TYPE_CHECKING:
    from collections.abc import Iterable

    from tree_sitter import Node

MAX_NESTING = 60

# `<run id>` would parse as two redirects, and `{{ name }}` as three words.
_PLACEHOLDER = lazy_pattern(
    rb"(?<!<)<[A-Za-z.?][\w .,:/|'?=*+-]{0,80}(?<![ |])(?<! \d)>|\$?\{\{[^{}\n]{0,200}\}\}"
)
_PROMPT_SIGN = lazy_pattern(rb"(?m)^[ \t]*\$ ")
_ESCAPE = lazy_pattern(r"(?s)\\(.)")
_ESCAPE_IN_QUOTES = lazy_pattern(r'\\(["$`\\])')

_CHAINS = frozenset({"list", "pipeline", "negated_command", "redirected_statement"})
_REDIRECTS = frozenset({"file_redirect", "heredoc_redirect", "herestring_redirect"})
_LOOPS = frozenset({"while_statement", "for_statement", "c_style_for_statement"})
_SUBSTITUTIONS = frozenset({"command_substitution", "process_substitution"})
_EXPANSIONS = _SUBSTITUTIONS | {"simple_expansion", "expansion", "arithmetic_expansion"}
_PIPES = ("|", "|&")


def parse_shell(text: str) -> Script:
    """Parse any text. What is not shell is skipped and sets `has_errors`."""
    # One byte for each character, so that the tree's offsets are indexes into `text`.
    plain = text.encode("ascii", errors="replace")
    masked = _PLACEHOLDER.sub(lambda match: b"_" * len(match[0]), plain)
    masked = _PROMPT_SIGN.sub(lambda match: b" " * len(match[0]), masked)
    root = parser_for(Kind.SHELL).parse(masked + b"\n").root_node
    reader = _Reader(Script(text, has_errors=root.has_error), plain, masked)
    reader.visit(root, _Context())
    script = reader.script
    script.commands.sort(key=attrgetter("start"))
    for facts in (script.pipelines, script.loops, script.substitutions, script.reads):
        facts.sort(key=attrgetter("start"))
    script.assignments.sort(key=lambda assignment: assignment.name.start)
    return script


class _Context(Struct, frozen=True):
    """What a command inherits from the syntax around it."""

    redirects: tuple[Redirect, ...] = ()
    piped_to: tuple[Command, ...] = ()
    piped_from: bool = False
    background: bool = False
    captured: bool = False
    conditional: bool = False
    loop: Loop | None = None
    function: str = ""
    depth: int = 0


class _Stage(Struct):
    node: Node
    operator: str  # the one before it
    redirects: list[Node] = []


def _stages(chain: Node) -> list[_Stage]:
    """Flatten a chain. The grammar hangs a redirect or pipe on a whole list; bash does not."""
    stages: list[_Stage] = []
    operator = ""
    pending = [chain]
    while pending:
        node = pending.pop()
        if node.type in _CHAINS:
            pending += reversed(node.children)
        elif node.type in _REDIRECTS and stages:
            stages[-1].redirects.append(node)
            if node.type == "heredoc_redirect":  # holds the rest of its line
                pending += reversed(
                    [
                        child
                        for index, child in enumerate(node.children)
                        if child.type == "pipeline"
                        or node.field_name_for_child(index) in ("operator", "right", "redirect")
                    ]
                )
        elif node.type in (*_PIPES, "&&", "||"):
            operator = node.type
        elif node.is_named and node.type != "comment":
            stages.append(_Stage(node, operator))
    return stages


class _Reader:
    def __init__(self, script: Script, plain: bytes, masked: bytes) -> None:
        self.script = script
        self._plain = plain
        self._masked = masked

    def visit(self, node: Node, context: _Context) -> None:
        if context.depth > MAX_NESTING:
            self.script.has_errors = True
            return
        kind = node.type
        if kind == "comment":
            self.script.comments.append(self._piece(node))
        elif kind == "variable_name":
            self.script.reads.append(self._piece(node))
        elif node.child_count:
            self._branch(node, replace(context, depth=context.depth + 1))

    def _branch(self, node: Node, context: _Context) -> None:
        kind = node.type
        if kind in _CHAINS:
            self._chain(node, context)
        elif kind == "command":
            self._command(node, [], context)
        elif kind == "test_command":
            self._test(node, context)
        elif kind in _LOOPS:
            self._loop(node, context)
        elif kind == "variable_assignment":
            self._assignment(node, context, exported=False)
        elif kind == "declaration_command":
            for child in node.named_children:
                if child.type == "variable_assignment":
                    self._assignment(child, context, exported=node.children[0].type == "export")
        elif kind in _SUBSTITUTIONS:
            self.script.substitutions.append(self._piece(node))
            inner = replace(context, captured=True, redirects=(), piped_to=(), piped_from=False)
            self._sequence(node.children, inner)
        elif kind == "function_definition" and (name := node.child_by_field_name("name")):
            self._sequence(node.children, replace(context, function=self._piece(name).text))
        elif kind == "if_statement":
            then = next((i for i, child in enumerate(node.children) if child.type == "then"), 0)
            self._sequence(node.children[:then], context)
            self._sequence(node.children[then:], replace(context, conditional=True))
        elif kind == "case_item":
            self._sequence(node.children, replace(context, conditional=True))
        else:
            self._sequence(node.children, context)

    def _sequence(self, nodes: list[Node], context: _Context) -> None:
        for node, following in zip(nodes, [*nodes[1:], None], strict=False):
            detached = following is not None and following.type == "&"
            self.visit(node, replace(context, background=True) if detached else context)

    def _chain(self, node: Node, context: _Context) -> None:
        pipelines: list[list[_Stage]] = []
        for stage in _stages(node):
            if pipelines and stage.operator in _PIPES:
                pipelines[-1].append(stage)
            else:
                pipelines.append([stage])
        for index, stages in enumerate(pipelines):
            self._pipeline(stages, replace(context, conditional=True) if index else context)

    def _pipeline(self, stages: list[_Stage], context: _Context) -> None:
        commands = self.script.commands
        members: tuple[Command, ...] = ()
        # Last stage first, since each stage names those that follow it.
        for stage in reversed(stages):
            own = tuple(self._redirect(node, context) for node in stage.redirects)
            inner = replace(
                context,
                redirects=(context.redirects if stage is stages[-1] else ()) + own,
                piped_to=(members + context.piped_to)[:MAX_NESTING],
                piped_from=context.piped_from or stage is not stages[0],
            )
            first = len(commands)
            if stage.node.type == "command":
                self._command(stage.node, stage.redirects, inner)
            else:
                self.visit(stage.node, inner)
            members = (*(c for c in commands[first:] if c.captured == context.captured), *members)
        if len(stages) > 1:
            start, end = stages[0].node.start_byte, stages[-1].node.end_byte
            self.script.pipelines.append(Pipeline(members, start, min(end, len(self._plain))))

    def _command(self, node: Node, trailing: list[Node], context: _Context) -> None:
        arguments: list[Node] = []
        assignments: list[Assignment] = []
        redirects = list(context.redirects)
        for child in node.children:
            if child.type == "variable_assignment":
                assignments.append(self._assignment(child, context, exported=True))
            elif child.type in _REDIRECTS:
                redirects.append(self._redirect(child, context))
            elif child.end_byte > child.start_byte:
                arguments.append(child.children[0] if child.type == "command_name" else child)
        end = node.end_byte
        for redirect in trailing:
            # The grammar takes the arguments after a redirect for more destinations.
            arguments += redirect.children_by_field_name("destination")[1:]
            arguments += redirect.children_by_field_name("argument")
            if redirect.type != "heredoc_redirect":
                end = max(end, redirect.end_byte)
        if arguments:
            command = self._add(map(self._word, arguments), node.start_byte, end, context)
            command.assignments, command.redirects = tuple(assignments), tuple(redirects)
        for argument in arguments:
            self.visit(argument, context)

    def _test(self, node: Node, context: _Context) -> None:
        operands: list[Node] = []
        pending = [node]
        while pending:
            part = pending.pop()
            if part is node or part.type.endswith("_expression"):
                pending += reversed(part.children)
            else:
                operands.append(part)
        self._add(map(self._word, operands), node.start_byte, node.end_byte, context)
        self._sequence(operands, context)

    def _add(self, argv: Iterable[Word], start: int, end: int, context: _Context) -> Command:
        command = Command(
            tuple(argv),
            start,
            min(end, len(self._plain)),
            redirects=context.redirects,
            piped_to=context.piped_to,
            piped_from=context.piped_from,
            background=context.background,
            captured=context.captured,
            conditional=context.conditional,
            loop=context.loop,
            function=context.function,
        )
        self.script.commands.append(command)
        return command

    def _loop(self, node: Node, context: _Context) -> None:
        keyword, *rest = node.children
        body = node.child_by_field_name("body")
        header = self.script.text[keyword.end_byte : body.start_byte if body else node.end_byte]
        values = tuple(map(self._word, node.children_by_field_name("value")))
        whole = self._piece(node)
        loop = Loop(
            keyword.type, whole.start, whole.end, header.strip("; \t\n"), values, context.loop
        )
        self.script.loops.append(loop)
        inside = replace(context, loop=loop)
        commands = self.script.commands
        first = len(commands)
        # The values of a `for` are worked out once, ahead of the loop.
        heading = [part for part in rest if part != body and part.type != "variable_name"]
        self._sequence(heading, context if values else inside)
        loop.condition = [] if values else sorted(commands[first:], key=attrgetter("start"))
        first = len(commands)
        if body:
            self.visit(body, inside)
        loop.body = sorted(commands[first:], key=attrgetter("start"))

    def _assignment(self, node: Node, context: _Context, *, exported: bool) -> Assignment:
        value = node.child_by_field_name("value")
        assignment = Assignment(
            self._piece(node.children[0]), value and self._word(value), exported
        )
        self.script.assignments.append(assignment)
        if value:
            self.visit(value, context)
        return assignment

    def _redirect(self, node: Node, context: _Context) -> Redirect:
        operator = next((child.type for child in node.children if not child.is_named), "")
        number = node.child_by_field_name("descriptor")
        digits = self._piece(number).text if number else ""
        targets = [child for child in node.named_children if child != number]
        if node.type == "heredoc_redirect":
            targets = [child for child in targets if child.type == "heredoc_body"]
        self._sequence(targets[:1], context)
        descriptor = int(digits) if digits.isdecimal() and len(digits) < 10 else None
        return Redirect(operator, descriptor, self._word(targets[0]) if targets else None)

    def _piece(self, node: Node) -> Piece:
        start, end = (min(at, len(self._plain)) for at in node.byte_range)
        return Piece(self.script.text[start:end], start, end)

    def _word(self, node: Node) -> Word:
        whole = self._piece(node)
        parts = node.children if node.type == "concatenation" else [node]
        literal = self._plain[whole.start : whole.end] == self._masked[whole.start : whole.end]
        literal &= not any(
            inner.type in _EXPANSIONS for part in parts for inner in (part, *part.children)
        )
        return Word("".join(map(self._unquoted, parts)), whole.start, whole.end, literal)

    def _unquoted(self, node: Node) -> str:
        text = self._piece(node).text
        match node.type:
            case "raw_string":
                return text[1:-1]
            case "ansi_c_string":
                return text[2:-1]
            case "string":
                return _ESCAPE_IN_QUOTES.sub(r"\1", text[1:-1])
            case "word":
                return _ESCAPE.sub(r"\1", text)
        return text
