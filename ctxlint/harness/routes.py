"""Turns the steps of a flow into the few places that a reader needs, and into evidence."""

from ctxlint.code import ir
from ctxlint.code.flow import Flow, Step
from ctxlint.code.ir import Node
from ctxlint.findings import Label, Span

_MOST_HOPS = 4
_EVIDENCE_LENGTH = 60


def head_span(node: Node) -> Span:
    """Return a node's place, cut to its first line."""
    end = node.file.data.find(b"\n", node.start, node.end)
    return node.file.span(node.start, node.end if end < 0 else end)


def hops(step: Step, destination: str) -> tuple[Label, ...]:
    """Label where a value leaves a function or is stored, and last the root."""
    passed: dict[tuple[str, int], Label] = {}
    for each in step.route():
        node = each.node
        if isinstance(node, ir.Exit) and each.previous:
            label = head_span(node).label(f"returned from `{node.scope.name or 'a callback'}`")
        elif isinstance(node, ir.Binding) and node.name == ir.THIS:
            label = head_span(node).label(f"stored in `{node.path[0]}`")
        elif isinstance(node, ir.Param) and each.previous:
            label = head_span(node).label(f"passed to `{node.scope.name or 'a callback'}`")
        else:
            continue
        passed.setdefault((label.span.path, label.span.line), label)
    last = head_span(step.root.node).label(destination)
    for span in (step.node.span, last.span):
        passed.pop((span.path, span.line), None)
    labels = list(passed.values())
    # Every file on the route keeps a label: a commit that touches one shows the finding.
    first_in_file = {label.span.path: label for label in reversed(labels)}.values()
    kept = [label for i, label in enumerate(labels) if i < _MOST_HOPS or label in first_in_file]
    return (*kept, last)


def text_beside(step: Step) -> tuple[str, str]:
    """Return the literal text just before and after a value, where it is first put into words."""
    inner = step.node
    for each in step.route():
        if isinstance(each.node, ir.Concat) and inner in each.node.parts:
            parts = [None, *each.node.parts, None]
            at = parts.index(inner)
            before, after = (ir.text_of(parts[i]) or "" for i in (at - 1, at + 1))
            if (before + after).strip():
                return before[-_EVIDENCE_LENGTH:], after[:_EVIDENCE_LENGTH]
        inner = each.node
    return "", ""


def telling_texts(literals: list[str]) -> tuple[str, ...]:
    """Choose lines of some literals by which a recorded request can be recognised."""
    lines = (max(text.split("\n"), key=len).strip() for text in literals)
    usable = {
        line[: 2 * _EVIDENCE_LENGTH]: None for line in lines if len(line) > 8 and "{" not in line
    }
    return tuple(sorted(usable, key=len, reverse=True)[:5])


def run_reporting(flow: Flow, *roots: Step) -> None:
    """Run a flow, and say so if its limit cuts it short."""
    flow.run(*roots)
    if flow.cut_short:
        node = roots[0].node
        node.project.report_problem(
            node.file.path,
            f"the value at line {node.span.line} was followed for {flow.most_steps:,} steps only",
        )
