"""What the readers that stand on tree-sitter share."""

from tree_sitter import Node

from ctxlint.data.tree import DataError


def reject_errors(root: Node, language: str) -> None:
    """Raise at the first syntax error. A comma left before a closing bracket is not one."""
    pending = [root]
    while pending:
        node = pending.pop()
        if node.is_missing or (node.is_error and node.text != b","):
            raise DataError(f"invalid {language}", node.start_byte)
        pending += [child for child in reversed(node.children) if child.has_error]


def members(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type not in ("comment", "ERROR")]
