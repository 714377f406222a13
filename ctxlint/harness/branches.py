"""The branches in which a dispatcher runs one tool: `if name == "bash"`, `case "bash"`."""

from ctxlint.code import ir
from ctxlint.code.ir import Block, Node, name_of, text_of
from ctxlint.harness.names import USUAL
from ctxlint.patterns import lazy_pattern

_ACTIONS = ("action", "action_type", "actionType", "action_name")
_TOOL_NAME = lazy_pattern(r"(?i)(?:(?:tool|fn|func|function)_?)?name|tool")


def is_tool_name(node: Node) -> bool:
    return _TOOL_NAME.fullmatch(name_of(node)) is not None


def branch_test(block: Block) -> tuple[Node | None, str]:
    """Return what a branch tests, and the name that it must be."""
    test = block.test
    if not (isinstance(test, ir.Op) and test.operator == "==" and len(test.operands) == 2):
        return None, ""
    subject, label = test.operands[::-1] if is_tool_name(test.operands[1]) else test.operands
    label = label.base if isinstance(label, ir.Attr) and label.name == "value" else label
    constant = name_of(label).lower() if name_of(label).isupper() else ""  # `ToolName.READ_FILE`
    return subject, text_of(label) or constant


def _is_an_action(subject: Node, label: str) -> bool:
    """A model with no tool calls answers with an action, which is named as a tool would be."""
    if name_of(subject) not in _ACTIONS or label not in USUAL:
        return False
    is_parsed = isinstance(subject, ir.Attr) and name_of(subject.base) == "args"
    return not is_parsed or subject.scope.named.name != "main"  # a person's command line


def tool_in_branch(node: Node) -> str:
    """Return the name for which a dispatcher runs a node."""
    for subject, label in map(branch_test, node.block.outwards()):
        if subject and label and (is_tool_name(subject) or _is_an_action(subject, label)):
            return label
    return ""
