"""Tool lists that are made anew for each request, from state that changes as the agent works."""

from collections.abc import Iterator
from functools import partial
from itertools import filterfalse
from typing import NamedTuple

from ctxlint.code import ir, text_outline
from ctxlint.code.builtins import words
from ctxlint.code.identifiers import words_in
from ctxlint.code.ir import Call, Node, Write
from ctxlint.code.ir_questions import expanded, in_loop, is_logged, words_of
from ctxlint.code.meanings import CONSTRUCTORS
from ctxlint.code.modules import family, mentions, project_mentions
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.code.variables import definition_of, reaching
from ctxlint.harness.conversation.recurrence import (
    counts_steps,
    is_newest_message,
    keeps_history,
    recurs,
)
from ctxlint.harness.conversation.tool_choices import is_comprehension, names_within, said_behind
from ctxlint.harness.conversation.turns import (
    HISTORY,
    TOOL_LISTS,
    functions_run_by,
    given_names,
    is_turn,
    tools_given,
)
from ctxlint.harness.model_call import call_of
from ctxlint.harness.occasions import is_occasional
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project, memo
from ctxlint.project.source import CODE, SourceFile
from ctxlint.scanning import matches_at

_MADE = lazy_pattern(
    rb"\w*(?::[^=\n]{1,60})? ?[=:] ?(?:await )?(?:[\w.]+\s*\.?\w*\(|\[[^\n]*\n?[^\n]* for )"
)
_LISTED = lazy_pattern(rb"\w*\(\)[,)]")
_WRITTEN = lazy_pattern(rb" \+?= |\+\+|\.(?:add|update)\(")
_LOADED = words("loaded activated discovered unlocked revealed promoted")
_SHOWN = words("active visible exposed hidden")
_LOADING = words("load activate unlock reveal promote search")
_SAID = words("current last latest user input message msg prompt query question text content")
_PHASES = words("plan planning phase")
_COUNTS = words("turn turns step steps iteration round")
_LOADING_TOOLS = [
    f"{verb}_{noun}".encode()
    for verb in ("load", "enable", "activate", "unlock")
    for noun in ("tool", "tools", "toolset")
]
# These are as often the names of plain functions, so they count only as the name of a tool.
_ADDING_TOOLS = [
    f"{verb}_{noun}".encode()
    for verb in ("create", "add", "register", "connect")
    for noun in ("tool", "mcp", "mcp_server")
]
_AS_A_NAME = tuple(
    key + quote
    for key in (b"name=", b"name = ", b"name: ", b'name": ', b"name: str = ")
    for quote in (b'"', b"'")
)
_READ = lazy_pattern(rb"(?:=|: )(?:\w+\.){2,}\w+[,)]")
_GIVEN_TOOLS = lazy_pattern(rb"\([^)]*tools=")
_KEPT = HISTORY | words("checkpoint checkpointer")
_QUOTES = (b'"', b"'")
_DEEPEST = 2


class Gated(NamedTuple):
    made: Node
    sent: Node
    state: Node


def gated_lists(file: SourceFile) -> Iterator[Gated]:
    """Yield the first such list of each function."""
    for function in _listing_functions(file):
        calls = (call for each in (function, *function.facts.scopes) for call in each.facts.calls)
        offers = (tools for call in calls for tools in _offered(call))
        lists = ((made, sent) for sent in offers for made in expanded(sent, 2) if _is_listing(made))
        for made, sent in lists:
            if (state := _state_behind(made)) and (in_loop(made) or recurs(made)):
                yield Gated(made, sent, state)
                break


def overridden_lists(file: SourceFile) -> Iterator[Gated]:
    """Yield the lists that a framework's hook puts in each request, if they may change."""
    hooks = mentions(file, "override", _GIVEN_TOOLS, (b"request.",))
    for call in filter(None, map(call_of, hooks)):
        for sent in tools_given(call):
            made = definition_of(sent)
            if _is_listing(made) and (state := _state_behind(made)):
                yield Gated(made, sent, state)


def _listing_functions(file: SourceFile) -> Iterator[Scope]:
    """It only decides what to parse: the text works out a list, and names a history."""
    places = sorted(
        match.start()
        for end in (b"ools", b"chemas", b"pecs", b"efs", b"efinitions")
        for pattern in (_MADE, _LISTED)
        for match in matches_at(file.data, end, pattern)
    )
    reads = [match.start() for match in matches_at(file.data, b"tools", _READ)]
    if reads and _has_a_loading_tool(file.project):
        places = sorted(places + reads)
    for stretch in dict.fromkeys(text_outline.stretches_around(file, places) if places else ()):
        text = text_outline.text_of_stretch(file, stretch) if stretch else b""
        if stretch and text_outline.holds_any(text, b"essages", b"istory", b"msgs", b"heckpoint"):
            yield from filter(None, [text_outline.function_of(file, stretch)])


def _offered(call: Call) -> Iterator[Node]:
    has_history = any(words_in(name) & _KEPT for name in given_names(call))
    if is_turn(call) or (has_history and not words_of(call) & {"tools", "tool", "tokens"}):
        yield from tools_given(call)


def _is_listing(node: Node) -> bool:
    if _is_a_registrys_list(node):
        return _has_a_loading_tool(node.project)
    if not isinstance(node, Call):
        return is_comprehension(node)
    is_stored = (
        isinstance(node.parent, (ir.Binding, ir.Field)) and words_of(node.parent) & TOOL_LISTS
    )
    return bool(node.name == "filter" or words_of(node) & TOOL_LISTS or is_stored)


def _is_a_registrys_list(node: Node) -> bool:
    if not isinstance(node, ir.Attr) or isinstance(node.parent, ir.Attr):
        return False
    return bool(words_of(node) & TOOL_LISTS) and "registry" in words_of(node.base)


def _state_behind(made: Node) -> Node | None:
    """Return something that a list goes by, and that does not stay the same."""
    if _is_a_registrys_list(made):
        return made
    for said in said_behind(made) if keeps_history(made.scope) else ():
        if said.scope is made.scope and words_of(said) <= _SAID:  # and no tool's own argument
            return said
    inner = [each for part in made.walk() for each in (part, *names_within(part))]
    read = [each for node in inner for each in (node, node.parent) if each]
    if isinstance(made, Call):
        given = (each for each in made.args if isinstance(each, ir.Name))
        if count := next((n for n in given if any(map(counts_steps, reaching(n)))), None):
            return count
        if words_of(made) & TOOL_LISTS and _has_a_loading_tool(made.project):
            return made
        read += (each for lister in functions_run_by(made) for each in _reads(lister, _DEEPEST))
    phases = _PHASES | {"mode"} if "plan" in map(ir.text_of, read) else _PHASES
    return next((each for each in read if _changes(each, phases)), None)


@memo
def _has_a_loading_tool(project: Project) -> bool:
    for name in _LOADING_TOOLS:
        if project.some(partial(_names_a_tool, name.decode()), name, CODE, _QUOTES):
            return True
    return any(project.holds(name, CODE, _AS_A_NAME) for name in _ADDING_TOOLS)


def _names_a_tool(name: str, file: SourceFile) -> bool:
    """A list of names, such as `__all__`, declares none."""
    texts = (each for each in mentions(file, name, before=_QUOTES) if isinstance(each, ir.Const))
    return any(not isinstance(text.parent, ir.Items) for text in texts)


@memo
def _reads(lister: Scope, depth: int) -> list[Node]:
    """Return what a function reads, with its callbacks and the helpers that share its work."""
    facts = [each.facts for each in (lister, *lister.facts.scopes)]
    found = [node for each in facts for group in each.mentions.values() for node in group]
    # A test that only raises an error chooses nothing.
    raising = (e.block.test for each in facts for e in each.exits if e.keyword == "raise")
    checks = {part for test in raising if test for part in test.walk()}
    found = [node for node in found if node not in checks and not is_logged(node)]
    for call in (call for each in facts for call in each.calls) if depth else ():
        if words_of(call) & TOOL_LISTS or ir.name_of(call.receiver) == ir.THIS:
            found += (node for each in functions_run_by(call) for node in _reads(each, depth - 1))
    return found


def _changes(read: Node, phases: frozenset[str]) -> bool:
    own = words_of(read)
    if isinstance(read, ir.Name) and own & _LOADED:
        return any(write.call for write in _writes(read))
    if not isinstance(read, ir.Attr) or (
        isinstance(read.parent, Call) and read.parent.callee is read
    ):
        return False
    if is_newest_message(read):
        return own <= _SAID  # and no flag, such as `requires_user_input`
    if own & _LOADED:
        return any(write.call for write in _writes(read))
    if own & _SHOWN:
        return any(map(_loads_on_request, filterfalse(is_occasional, _writes(read))))
    if own & _COUNTS:
        return any(write.write is Write.EXTEND for write in _writes(read))
    return bool(own & phases) and any(_writes(read))


def _writes(state: ir.Name | ir.Attr) -> Iterator[ir.Binding]:
    """Yield the writes to anything of the same name, once its object has been made."""
    for node in project_mentions(state, state.name, family(state.file), _WRITTEN):
        is_later = node.scope.kind is ScopeKind.FUNCTION and node.scope.name not in CONSTRUCTORS
        if is_later and isinstance(node, ir.Binding) and (node.path or node.call):
            yield node


def _loads_on_request(write: ir.Binding) -> bool:
    names = (scope.name for scope in write.scope.outwards())
    return any(words_in(name) & _LOADING for name in names)
