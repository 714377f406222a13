"""Limits that are off by default, and to which nothing gives a number."""

import re

from ctxlint.code import ir
from ctxlint.code.builtins import ENDLESS
from ctxlint.code.identifiers import split_words
from ctxlint.code.ir import Call, Node
from ctxlint.code.ir_questions import (
    expanded,
    words_under,
)
from ctxlint.code.values import largest, values
from ctxlint.patterns import lazy_pattern
from ctxlint.project.source import CODE, DATA, SourceFile
from ctxlint.scanning import matches_from

_SUBAGENTS = lazy_pattern(r"(?i)sub.?agent|delegat|\btools/(?:task|agent)")


def is_never_set(cap: Node) -> bool:
    """Tell a comparison with a limit that is off by default, and that nothing gives a number."""
    sides = cap.operands if isinstance(cap, ir.Op) else [cap]
    limit = next((side for side in sides if words_under(side) & {"max", "limit"}), None)
    return limit is not None and is_off(limit, is_optional=_is_tested_for_absence(limit, cap))


def _is_tested_for_absence(limit: Node, cap: Node) -> bool:
    """Tell `limit && steps >= limit`, and the like with `undefined`."""
    test = cap.parent
    others = [each for each in test.children() if each is not cap] if test else []
    tested = (each.operands[0] if isinstance(each, ir.Op) else each for each in others)
    return isinstance(test, (ir.Op, ir.Choice)) and ir.name_of(limit) in map(ir.name_of, tested)


def is_off(limit: Node, *, is_optional: bool = False) -> bool:
    if isinstance(limit, ir.Choice) and ir.name_of(limit.options[-1]) in ENDLESS:
        return is_off(limit.options[0], is_optional=True)
    if not isinstance(limit, (ir.Name, ir.Attr)) or _may_be_given_a_number(limit):
        return False
    made = [step for step in values(limit, climbs=2) if _is_for_main_run(step.node.file, limit)]
    parts = (*expanded(limit, 2), *(step.node for step in made))
    endless = any(ir.name_of(part) in ENDLESS for part in parts)
    # What is read from a file or the environment, with no default, is the user's choice.
    is_left_out = is_optional and not any(isinstance(step.node, Call) for step in made)
    is_none = any(_means_no_limit(step.node) for step in made)
    return not largest(made) and (endless or is_none or is_left_out)


def _means_no_limit(value: Node) -> bool:
    if isinstance(value, ir.Const):
        return value.value is None or (value.value == 0 and value.value is not False)
    return isinstance(value, Call) and any(ir.text_of(arg) == "inf" for arg in value.args)


def _is_for_main_run(file: SourceFile, limit: Node) -> bool:
    """What a sub-agent is given leaves the main run as it is."""
    return file is limit.file or not _SUBAGENTS.search(file.path)


def _may_be_given_a_number(limit: ir.Name | ir.Attr) -> bool:
    """Look at the text, since a flag, a file or the environment may set it out of flow's sight."""
    parts = split_words(limit.name)
    name = "[-_]?".join(parts).encode()
    setting = re.compile(
        rb"(?i)%b[\"']?(?:,[^)]*?default|:[^=\n]*)? ?(?:[=:,]|\?\?|\|\||or)"
        rb"(?:(?!help)[^\n#])*?(?<![\w.])[1-9]" % name
    )
    forms = {limit.name, parts[-1], "_".join(parts), "_".join(parts).upper()}
    files = (
        file
        for form in sorted(forms)
        for file in limit.project.containing(form.encode(), CODE | DATA)
    )
    return any(
        matches_from(file.data.lower(), [parts[0].encode()], setting)
        for file in dict.fromkeys(files)
        if _is_for_main_run(file, limit)
    )
