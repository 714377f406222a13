"""The code that gives the system message of a history another text."""

from collections.abc import Iterator
from functools import partial

from ctxlint.code import ir
from ctxlint.code.ir import Node, name_of
from ctxlint.code.ir_questions import expanded, facts_of
from ctxlint.code.modules import mentions
from ctxlint.code.variables import definition_of
from ctxlint.harness.names import is_display, is_history
from ctxlint.patterns import lazy_pattern
from ctxlint.project.source import SourceFile

_WRITTEN = lazy_pattern(rb"(?:[\"']\])? ?\+?=(?!=)")
_FIRST = (b'[0]["', b"[0]['", b"[0].")
_COMPARED = (b'== "', b"== '")
_ROLE, _REACH = lazy_pattern(rb"(?i)role|type"), 24


def system_edits(file: SourceFile) -> Iterator[tuple[Node, Node]]:
    """Yield each write to the message's content, or copy of it with another, and the new text."""
    named = mentions(file, "content", _WRITTEN, _FIRST)
    roles = mentions(file, "system", before=_COMPARED, where=partial(_may_be_a_role, file))
    for role in roles:
        named += facts_of(role).mentions.get("content", ())
        if role.scope.parent and not role.scope.name:  # the test of a `find`
            named += role.scope.parent.facts_at(role.start).mentions.get("content", ())
    for edit in dict.fromkeys(named):
        if isinstance(edit, ir.Binding) and edit.path[-1:] == ("content",):
            is_first = edit.path[-2:-1] == ("0",) and is_history((edit.name, *edit.path)[-3])
            if is_first or _is_the_system_message(edit.name, edit):
                yield edit, edit.value
        elif isinstance(edit, ir.Field) and isinstance(edit.parent, ir.Record):
            first = edit.parent.fields[0].value
            copied = ir.place_of(first.value)[0] if isinstance(first, ir.Spread) else None
            if (
                copied
                and not edit.parent.get("role")
                and _is_the_system_message(name_of(copied), edit)
            ):
                yield edit, edit.value


def _may_be_a_role(file: SourceFile, at: int) -> bool:
    if b"content" not in file.words or not _ROLE.search(file.data, max(at - _REACH, 0), at):
        return False
    # On a screen, the system's messages are notices to the user.
    return not (file.path.endswith("sx") or is_display(file))


def _is_the_system_message(variable: str, edit: Node) -> bool:
    """Tell a message that a branch around the edit, or a search before it, picks by its role."""
    found = [definition_of(each.value) for each in _assignments_before(variable, edit)]
    if any(map(_is_the_last, found)):
        return False  # a reminder behind the history
    if any(block.test and _asks_role_of(variable, block.test) for block in edit.block.outwards()):
        return True
    return any(name_of(each) in ("find", "next") and _names_the_role(each) for each in found)


def _assignments_before(variable: str, edit: Node) -> Iterator[ir.Binding]:
    """Yield the assignments that an edit may see, back to one that always comes first."""
    for write in reversed(facts_of(edit).bindings.get(variable, ())):
        if not write.path and write.start < edit.start:
            yield write
            if write.block.holds(edit.start):
                return


def _is_the_last(message: Node) -> bool:
    return message.source_text.endswith(("[-1]", ".at(-1)", ".length - 1]"))


def _asks_role_of(variable: str, test: Node) -> bool:
    return any(
        isinstance(part, ir.Op)
        and part.operator == "=="
        and ir.text_of(part.operands[-1]) == "system"
        and name_of(ir.place_of(part.operands[0])[0]) == variable
        and _ROLE.search(part.operands[0].source_text.encode())
        and not (isinstance(part.parent, ir.Op) and part.parent.operator == "not")
        for part in expanded(test, 1)
    )


def _names_the_role(search: Node) -> bool:
    text = search.source_text.replace("'", '"')
    return "role" in text.lower() and '== "system"' in text
