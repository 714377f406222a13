"""Reads that apply no setting: its value is only shown, or only tested on its own."""

from collections.abc import Iterable

from ctxlint.code import ir
from ctxlint.code.identifiers import parts
from ctxlint.code.ir import BlockKind, Node, name_of
from ctxlint.harness.names import is_display
from ctxlint.patterns import lazy_pattern
from ctxlint.settings.names import has_part, is_limit, known

_COMPARISONS = frozenset({"==", "!=", "<", "<=", ">", ">=", "not"})
_TYPE_TESTS = ("isinstance", "isNaN", "isFinite", "isInteger")
_LABEL = lazy_pattern(r"\b[A-Z][a-z]+(?: \w+){0,3}:(?:\[/\w*\]|\*\*)? +(?:\[\w+\])?\Z")
_TITLE = lazy_pattern(r"\A[A-Z][a-z]+(?: \w+){0,3}:?\Z")


def is_log(call: ir.Call) -> bool:
    return not known("logs").isdisjoint((call.name, name_of(call.receiver).lstrip("_")))


def is_shown(node: Node) -> bool:
    text = node.parent if _is_format(node.parent) else node
    if text is not None and _is_labelled(text):
        return True
    for holder in outwards(node):
        if isinstance(holder, ir.Call):
            return is_log(holder)
        if isinstance(holder, ir.Op) and holder.operator in _COMPARISONS:
            return False
    return node.scope.name in ("__repr__", "__str__")


def is_a_label(name: ir.Const) -> bool:
    """Tell the name in `log("max_steps")` or `table.add("max_steps", config.max_steps)`."""
    call = name.parent
    if not isinstance(call, ir.Call) or name not in call.args:
        return False
    following = call.args[call.args.index(name) + 1 :][:1]
    is_beside_its_value = any(name_of(each) == name.value for each in following)
    return is_log(call) or (is_beside_its_value and call.name in known("setters"))


def only_lists_names(names: ir.Items) -> bool:
    """Tell `key in ("a", "b")` and a list of the valid keys from a list that is looped over."""
    holder = names.parent
    if isinstance(holder, ir.Call) and holder.name in ("frozenset", "set", "tuple", "Set"):
        holder = holder.parent
    if isinstance(holder, ir.Field):  # of a schema, or where a variable of the environment goes
        is_a_path = len(names.children()) > 1 and ir.text_of(names.children()[-1]) == holder.name
        return holder.name == "required" or name_of(holder).isupper() or is_a_path
    if isinstance(holder, ir.Op):
        return holder.operator in ("in", "not in") and names.block.source is None
    scope = names.scope
    text = scope.file.data[scope.start : scope.end]
    if b"setattr(" in text and b"getattr(" not in text:
        return True  # the fields that a loader fills
    return name_of(holder) == "__slots__" or has_part(name_of(holder), "catalogues")


def is_in_a_form(read: Node) -> bool:
    """Tell a read in the component in which a person edits the settings."""
    name = read.file.path.rpartition("/")[2]
    return name.endswith((".tsx", ".jsx")) and has_part(name, "forms")


def _is_format(node: Node | None) -> bool:
    return isinstance(node, ir.Op) and node.operator == "format"


def _is_labelled(value: Node) -> bool:
    """Tell `f"Most steps: {steps}"` and `("Most steps", steps)`, which are for a person to read."""
    row = value.parent
    if not isinstance(row, (ir.Concat, ir.Items)):
        return False
    is_worded = isinstance(row, ir.Concat) and row.interpolated
    if is_worded and (has_part(value.scope.name, "displays") or is_display(value.file)):
        return True
    before = [ir.text_of(part) or "" for part in row.children() if part.end <= value.start]
    label = _LABEL if isinstance(row, ir.Concat) else _TITLE
    if not before:
        return False
    is_listed = before[-1].endswith(f" {name_of(value)}: ") and has_part(
        value.scope.name, "holders"
    )
    return is_listed or label.search(before[-1]) is not None


def outwards(node: Node) -> Iterable[Node]:
    """Yield the expressions that hold a node, innermost first."""
    while node.parent is not None:
        node = node.parent
        yield node


def is_validation(node: Node, read: Node) -> bool:
    """Whether the value is only tested on its own, to be refused or to be passed on."""
    function = read.scope.name
    if has_part(function, "holders") and validates(function):
        holders = list(outwards(read))
        if holders and isinstance(holders[-1], (ir.Op, ir.Choice)):
            return True
    if _is_checked_against_siblings(read):
        return True
    test = node
    if isinstance(node.parent, ir.Op) and node.parent.operator in _COMPARISONS:
        test = node.parent
        if not all(side is node or isinstance(side, ir.Const) for side in node.parent.operands):
            return False
    elif isinstance(node.parent, ir.Call) and node.parent.name in _TYPE_TESTS:
        test = node.parent
    elif isinstance(node.parent, ir.Op) and node.parent.operator == "typeof":
        return True
    while isinstance(test.parent, ir.Op) and test.parent.operator in ("and", "not"):
        test = test.parent
    word = name_of(read).encode()
    if isinstance(test.parent, ir.Choice) and test.parent.test is test:
        return any(word in option.source_text.encode() for option in test.parent.options)
    while isinstance(test.parent, ir.Choice):
        test = test.parent
    for block in read.scope.facts_at(read.start).blocks:
        if block.test is test and block.kind is BlockKind.BRANCH:
            body = read.file.data[block.start : block.end].lstrip(b"{ \t\n")
            is_passed_on = word in body and word + b" -= " not in body
            return is_passed_on or body.startswith((b"raise ", b"throw "))
    return False


def validates(function: str) -> bool:
    return function == "__post_init__" or "validate" in parts(function)


def _is_checked_against_siblings(read: Node) -> bool:
    """Tell a settings object's test of its own limits, and the error with which it refuses them."""
    owner = read.scope.owner
    if not isinstance(read, ir.Attr) or name_of(read.base) != ir.THIS or owner is None:
        return False
    if not validates(read.scope.name) or not has_part(owner.name, "holders"):
        return False
    *_, whole = (read, *outwards(read))
    if isinstance(whole, ir.Exit):
        return whole.keyword == "raise"
    blocks = read.scope.facts_at(read.start).blocks
    names = (part.name for part in whole.walk() if isinstance(part, (ir.Name, ir.Attr)))
    is_refused = any(block.test is whole and block.exits for block in blocks)
    return is_refused and all(name == ir.THIS or is_limit(name) for name in names)
