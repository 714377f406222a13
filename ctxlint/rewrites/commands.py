"""Edits that bound a command's output and its time."""

from ctxlint.code import ir
from ctxlint.code.calls import callees
from ctxlint.code.flow import Step
from ctxlint.code.ir import Node, Write, name_of
from ctxlint.code.ir_questions import in_loop
from ctxlint.findings import Edit
from ctxlint.rewrites.expressions import is_plain, is_python, operand, quoted, with_option

_TEXT_METHODS = ("decode", "strip", "rstrip", "toString", "trim", "trimEnd", "join")
_TAKES_TIMEOUT = ("run", "check_output", "communicate")


def head_and_tail(cut: Node) -> Edit | None:
    """Split the budget of `text[:limit]` between the start and the end."""
    if not isinstance(cut, ir.Slice) or cut.high is None:
        return None
    text, limit, python = operand(cut.base), operand(cut.high), is_python(cut)
    if not (is_plain(cut.base) and is_plain(cut.high)):
        return Edit(cut.span, f"{text}[-{limit} :]" if python else f"{text}.slice(-{limit})")
    # Only what is joined to a string is surely one, and can take a mark of the gap.
    gap = (
        [quoted(" [...] ", cut)]
        if isinstance(cut.parent, ir.Concat) and _is_text(cut.parent)
        else []
    )
    if python:
        ends = " + ".join([f"{text}[: {limit} // 2]", *gap, f"{text}[-({limit} // 2) :]"])
        either = f"({text} if len({text}) <= {limit} else {ends})"
    else:
        rest = ", ".join([*gap, f"{text}.slice(-{limit} / 2)"])
        ends = f"{text}.slice(0, {limit} / 2).concat({rest})"
        either = f"({text}.length <= {limit} ? {text} : {ends})"
    test = cut.block.test.source_text.replace(" ", "") if cut.block.test else ""
    is_long = test.strip("()") in (f"len({text})>{limit}", f"{text}.length>{limit}")
    is_operand = isinstance(cut.parent, (ir.Concat, ir.Binding, ir.Exit))
    return Edit(cut.span, ends if is_long and is_operand else either)


def keep_tail(output: Step, characters: int) -> Edit | None:
    """Keep the end of a command's output, at the first place where all of it is one string."""
    route = list(output.route())
    growing = [i for i, step in enumerate(route) if _grows(step)]
    added = route[growing[0]].node if growing else None
    if isinstance(added, ir.Binding) and added.call is None:
        target = added.source_text.partition("+=")[0].strip()
        tail = f"[-{characters}:]" if is_python(added) else f".slice(-{characters})"
        return Edit(added.span, f"{target} = ({target} + {operand(added.value)}){tail}")
    # A helper that is given the output may return it in ways that this route does not show.
    helpers = {step.node.scope for step in route if isinstance(step.node, ir.Param)}
    for step in route[growing[-1] + 1 if growing else 1 :]:
        node = step.node
        if node.scope in helpers and len(node.scope.results) > 1:
            continue
        if step.path or isinstance(node, (ir.Binding, ir.Field, ir.Exit, ir.Param, ir.Spread)):
            continue
        if _is_text(node) and any(_is_read_in_another_arm(each, node) for each in route):
            return None
        if is_python(node) and _is_text(node):
            return Edit(node.span, f"{operand(node)}[-{characters}:]")
        if not is_python(node) and _is_text(node):
            shorthand = isinstance(node.parent, ir.Field) and node.parent.start == node.start
            key = f"{node.source_text}: " * shorthand
            return Edit(node.span, f"{key}{operand(node)}.slice(-{characters})")
    return None


def _is_read_in_another_arm(step: Step, text: Node) -> bool:
    """Recognise output that is made text in two ways, of which a route shows only one."""
    read = step.node
    if (
        step.path
        or not isinstance(read, ir.Name)
        or not text.start <= read.start < text.end
        or read.file is not text.file
    ):
        reads: list[Node] = []
    else:
        reads = read.scope.facts_at(read.start).mentions.get(read.name, [])
    others = [arm for arm in read.block.arms if arm is not read.block]
    return any(arm.holds(other.start) for arm in others for other in reads)


def _grows(step: Step) -> bool:
    node = step.node
    if not isinstance(node, ir.Binding) or node.write is Write.ASSIGN or step.previous is None:
        return False
    return in_loop(node) or node.scope is not step.previous.node.scope


def _is_text(node: Node) -> bool:
    holder = node.parent
    if isinstance(node, ir.Call) and node.name in _TEXT_METHODS:
        return node.name != "decode" or node.receiver is not None
    if isinstance(node, ir.Call) and (helpers := callees(node)):
        return all(helper.annotation in ("str", "string") for helper in helpers)
    if isinstance(node, ir.Concat):
        texts = (
            ir.text_of(part) is not None
            or name_of(part) == "stdout"
            or (isinstance(part, ir.Concat) and part.interpolated)
            for part in node.parts
        )
        return node.interpolated or any(texts)
    if isinstance(holder, ir.Exit):
        return node.scope.annotation in ("str", "string")
    return isinstance(holder, ir.Field) and holder.name == "text"


def with_timeout(spawn: ir.Call, route: Step, seconds: int) -> Edit | None:
    if not is_python(spawn):
        takes_one = not spawn.option("timeout") and name_of(spawn.receiver) != "Bun"
        return (
            with_option(spawn, "timeout", str(seconds * 1000)) if takes_one and spawn.args else None
        )
    calls = (spawn, *(step.node for step in route.route()))
    wait = next((c for c in calls if isinstance(c, ir.Call) and c.name in _TAKES_TIMEOUT), None)
    if wait is None or spawn.name.startswith("create_subprocess"):
        return None
    if given := wait.option("timeout"):
        return Edit(given.span, f"{operand(given)} or {seconds}")
    return with_option(wait, "timeout", str(seconds))
