"""Tells code that runs on an occasion, such as a command or a start, from that of every turn."""

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.identifiers import words_in
from ctxlint.code.ir import BlockKind, Node
from ctxlint.code.ir_questions import loops_around
from ctxlint.code.meanings import CONSTRUCTORS
from ctxlint.code.scopes import Part, Scope
from ctxlint.code.variables import shared_loop
from ctxlint.patterns import lazy_pattern, name_pattern
from ctxlint.project.project import memo

_OCCASIONS = words(
    """compact compaction compress summarize summarise clear reset switch resume restore reload
    init initialize initialise setup bootstrap cmd slash fallback"""
)
_COMMAND = lazy_pattern(r"/[a-z][\w-]* ?")
_READS_USER = name_pattern(
    r"_?(?:(?:get|read)_?(?:[Uu]ser_?)?)?[Ii]nput|(?:read_?)?[Pp]rompt(?:_async)?|question"
)
_SWITCHES = name_pattern(
    r"(?i)_?(?:set|change|toggle|apply)\w*(?:mode|model|style|persona|provider|language)"
)
_COMMAND_NAME = lazy_pattern(r"(?i)_?(?:handle|on|do|run|process)\w*command")


def is_occasional(node: Node) -> bool:
    name = node.scope.named.name
    if name in CONSTRUCTORS or words_in(name) & _OCCASIONS or _COMMAND_NAME.fullmatch(name):
        return True
    if precedes_dialogue(node):
        return True
    tests = (b.test for b in node.block.outwards() if b.test and b.kind is BlockKind.BRANCH)
    return any(map(_is_about_a_command, tests))


def switches_a_setting(function: Scope) -> bool:
    """Tell a function such as `set_mode`, which runs when the user asks for it."""
    return bool(_SWITCHES.fullmatch(function.name))


def precedes_dialogue(node: Node) -> bool:
    """Tell a node that stands before the loop in which its function reads the user's messages."""
    reads = _user_reads(node.scope, node.scope.part_at(node.start))
    return any(call.start > node.start and not shared_loop(call, node) for call in reads)


@memo
def _user_reads(scope: Scope, part: Part) -> list[ir.Call]:
    return list(filter(reads_user, part.facts.calls))


def reads_user(call: ir.Call) -> bool:
    """A question that comes late in a loop, or in an inner one, only asks for an approval."""
    loops = list(loops_around(call)) if _READS_USER.fullmatch(call.name) else []
    if len(loops) != 1 or loops[0].source:
        return False
    is_first = call.file.data.count(b"\n", loops[0].start, call.start) <= 1
    return is_first or call.start - loops[0].start < loops[0].end - call.start


def _is_about_a_command(test: Node) -> bool:
    parts = list(test.walk())
    is_denied = any(isinstance(part, ir.Op) and part.operator in ("not", "!=") for part in parts)
    texts = (ir.text_of(part) or "" for part in parts)
    return not is_denied and any(text in _OCCASIONS or _COMMAND.fullmatch(text) for text in texts)
