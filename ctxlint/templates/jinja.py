"""Follows a Jinja template through includes, inheritance, macros and `set`, without running it."""

from collections import ChainMap
from collections.abc import Iterable

from jinja2 import nodes
from msgspec import Struct
from msgspec.structs import replace

from ctxlint.findings import Span
from ctxlint.project.excerpt import Excerpt
from ctxlint.templates.jinja_syntax import parse_jinja
from ctxlint.templates.lookup import find_template
from ctxlint.templates.parts import ITEM, Budget, Constant, Part, Slot, Step, Text

_ITERATORS = frozenset({"items", "values"})
# Filters and methods that put their arguments into their result.
_PRINT_ARGUMENTS = frozenset({"default", "d", "format", "join", "replace", "get"})


class _Macro(Struct):
    node: nodes.Macro
    source: Excerpt


class _Block(Struct):
    node: nodes.Block
    source: Excerpt


class _Scope(Struct):
    source: Excerpt
    names: ChainMap[str, list[Part] | _Macro | Constant]
    blocks: dict[str, list[_Block]] = {}  # the child's first
    overridden: list[_Block] = []  # what `super()` prints
    included_at: tuple[Span, ...] = ()
    macros: tuple[int, ...] = ()  # those that are being expanded

    def inner(self) -> "_Scope":
        return replace(self, names=self.names.new_child())


def jinja_parts(source: Excerpt) -> list[Part] | None:
    """Return what the template prints, or None if it is not Jinja."""
    if parse_jinja(source) is None:
        return None
    return _Expander().template(_Scope(source, ChainMap()))


def _with_step(parts: list[Part], step: Step) -> list[Part]:
    return [replace(p, steps=(*p.steps, step)) if isinstance(p, Slot) else p for p in parts]


def _below(parts: list[Part], key: str) -> list[Part]:
    return [
        replace(slot, steps=(*slot.steps, Step(key)))
        if slot.steps and key != ITEM
        else replace(slot, path=(*slot.path, key))
        for slot in parts
        if isinstance(slot, Slot)
    ]


def _constant(node: nodes.Node | None, scope: _Scope) -> Constant:
    if node is None:
        return None
    if isinstance(node, nodes.Const):
        constant: Constant = node.value
        return constant
    if isinstance(node, nodes.Name):
        bound = scope.names.get(node.name)
        return bound if isinstance(bound, int | float | str) else "..."
    if isinstance(node, nodes.Neg) and not isinstance(node.node, nodes.Neg):
        operand = _constant(node.node, scope)
        return -operand if isinstance(operand, int | float) else "..."
    return "..."


class _Expander:
    def __init__(self) -> None:
        self._budget = Budget()

    def template(self, scope: _Scope) -> list[Part]:
        tree = parse_jinja(scope.source)
        if tree is None:
            return []
        parent = next((node for node in tree.body if isinstance(node, nodes.Extends)), None)
        blocks = {name: list(chain) for name, chain in scope.blocks.items()}
        pending: list[nodes.Node] = [tree]
        while pending:
            node = pending.pop()
            if isinstance(node, nodes.Block):
                blocks.setdefault(node.name, []).append(_Block(node, scope.source))
            pending += [child for child in node.iter_child_nodes() if isinstance(child, nodes.Stmt)]
        scope = replace(scope, blocks=blocks)
        if parent is None:
            return self._all(tree.body, scope)
        self._all((node for node in tree.body if not isinstance(node, nodes.Block)), scope)
        return self._include(parent, scope)

    def _all(self, body: Iterable[nodes.Node], scope: _Scope) -> list[Part]:
        return [part for node in body for part in self._printed(node, scope)]

    def _printed(self, node: nodes.Node, scope: _Scope) -> list[Part]:
        with self._budget.deeper():
            is_expression = isinstance(node, nodes.Expr)
            parts = self._expression(node, scope) if is_expression else self._statement(node, scope)
        self._budget.spend(len(parts) if isinstance(node, nodes.Name) else 0)
        return parts

    def _statement(self, node: nodes.Node, scope: _Scope) -> list[Part]:
        match node:
            case nodes.If():
                branches = [(branch.test, branch.body) for branch in (node, *node.elif_)]
                return self._choice(branches, node.else_, scope)
            case nodes.For():
                inner = scope.inner()
                self._bind(node.target, _below(self._printed(node.iter, scope), ITEM), inner)
                inner.names["loop"] = []
                return self._all(node.body + node.else_, inner)
            case nodes.Assign():
                self._bind(node.target, self._value(node.node, scope), scope)
            case nodes.AssignBlock():
                self._bind(node.target, self._all(node.body, scope.inner()), scope)
            case nodes.With():
                inner = scope.inner()
                for target, value in zip(node.targets, node.values, strict=True):
                    self._bind(target, self._value(value, scope), inner)
                return self._all(node.body, inner)
            case nodes.Macro():
                scope.names[node.name] = _Macro(node, scope.source)
            case nodes.Include():
                inner = scope.inner() if node.with_context else _Scope(scope.source, ChainMap())
                parts = self._include(
                    node, replace(inner, blocks={}, included_at=scope.included_at)
                )
                return [p for p in parts if node.with_context or isinstance(p, Text)]
            case nodes.Import() | nodes.FromImport():
                self._import(node, scope)
            case nodes.Block():
                return self._block(scope.blocks.get(node.name, []), scope)
            case nodes.FilterBlock():
                return _with_step(self._all(node.body, scope), self._step(node.filter, scope))
            case nodes.Extends() | nodes.ExprStmt():
                pass
            case _:
                return self._all(node.iter_child_nodes(), scope)
        return []

    def _expression(self, node: nodes.Node, scope: _Scope) -> list[Part]:
        match node:
            case nodes.TemplateData():
                return [Text(scope.source, node.lineno, node.lineno + len(node.data))]
            case nodes.Name() if node.name in scope.names:
                bound = scope.names[node.name]
                return bound if isinstance(bound, list) else []
            case nodes.Name():
                end = node.lineno + len(node.name)
                return [
                    Slot(scope.source, node.lineno, end, node.name, included_at=scope.included_at)
                ]
            case nodes.Getattr():
                owner = node.node.name if isinstance(node.node, nodes.Name) else ""
                field = scope.names.get(f"{owner}.{node.attr}")
                if isinstance(field, list):
                    return field
                return _below(self._printed(node.node, scope), node.attr)
            case nodes.Getitem() if isinstance(node.arg, nodes.Slice):
                bounds = _constant(node.arg.start, scope), _constant(node.arg.stop, scope)
                return _with_step(self._printed(node.node, scope), Step("slice", bounds))
            case nodes.Getitem():
                key = _constant(node.arg, scope)
                named = isinstance(key, str) and key != "..."
                return _below(self._printed(node.node, scope), str(key) if named else ITEM)
            case nodes.Filter():
                return self._applied(node, node.node, scope)
            case nodes.Call():
                return self._call(node, scope)
            case nodes.CondExpr():
                otherwise: list[nodes.Node] = [node.expr2] if node.expr2 else []
                return self._choice([(node.test, [node.expr1])], otherwise, scope)
            case nodes.Compare() | nodes.Test() | nodes.Not():
                return []
        return self._all(node.iter_child_nodes(), scope)

    def _value(self, node: nodes.Node, scope: _Scope) -> list[Part] | Constant:
        constant = _constant(node, scope)
        return self._printed(node, scope) if constant == "..." else constant

    def _bind(self, target: nodes.Node, value: list[Part] | Constant, scope: _Scope) -> None:
        if isinstance(target, nodes.NSRef):  # a namespace outlives the loop that sets it
            name = f"{target.name}.{target.attr}"
            scope.names.maps[-1][name] = value
        elif isinstance(target, nodes.Name):
            scope.names[target.name] = value
        for item in target.iter_child_nodes():
            self._bind(item, value, scope)

    def _choice(
        self,
        branches: list[tuple[nodes.Node, list[nodes.Node]]],
        otherwise: list[nodes.Node],
        scope: _Scope,
    ) -> list[Part]:
        """Return the parts of every branch. A name that some set may hold any of its values."""
        parts: list[Part] = []
        failed: dict[tuple[str, ...], int] = {}  # the lengths that earlier tests have ruled out
        inners = []
        for test, body in [*branches, (None, otherwise)]:
            if_true, if_false = self._length_bounds(test, scope)
            bounds = failed | if_true
            failed |= if_false
            inners.append(scope.inner())
            for part in self._all(body, inners[-1]):
                if isinstance(part, Slot):
                    bound = bounds.get((part.variable, *part.path), part.shorter_than)
                    part = replace(part, conditional=True, shorter_than=bound)
                parts.append(part)
        for name in dict.fromkeys(name for inner in inners for name in inner.names.maps[0]):
            values = [inner.names[name] for inner in inners if name in inner.names]
            lists = [value for value in values if isinstance(value, list)]
            merged = list(dict.fromkeys(part for value in lists for part in value))
            scope.names[name] = merged or values[0]
        return parts

    def _length_bounds(
        self, test: nodes.Node | None, scope: _Scope
    ) -> tuple[dict[tuple[str, ...], int], dict[tuple[str, ...], int]]:
        """Return what `x | length < 9` says of `x` when it holds, and when it does not."""
        if not isinstance(test, nodes.Compare):
            return {}, {}
        operand = test.ops[0]
        limit = _constant(operand.expr, scope)
        bounds = {
            (slot.variable, *slot.path): limit
            for slot in self._printed(test.expr, scope)
            if isinstance(slot, Slot) and isinstance(limit, int)
            if slot.steps and slot.steps[-1].name in ("length", "count")
        }
        return (
            bounds if operand.op in ("lt", "lteq") else {},
            bounds if operand.op in ("gt", "gteq") else {},
        )

    def _step(self, node: nodes.Filter | nodes.Call, scope: _Scope) -> Step:
        arguments = [*node.args, *(keyword.value for keyword in node.kwargs)]
        name = node.name if isinstance(node, nodes.Filter) else getattr(node.node, "attr", "call")
        return Step(name, tuple(_constant(argument, scope) for argument in arguments))

    def _applied(
        self, node: nodes.Filter | nodes.Call, subject: nodes.Node | None, scope: _Scope
    ) -> list[Part]:
        step = self._step(node, scope)
        parts = self._printed(subject, scope) if subject else []
        if step.name == "get" and step.arguments:
            parts = _below(parts, ITEM if step.arguments[0] == "..." else str(step.arguments[0]))
        elif step.name not in _ITERATORS:
            parts = _with_step(parts, step)
        if step.name in _PRINT_ARGUMENTS or step.name == "call":
            return parts + self._all([*node.args, *node.kwargs], scope)
        return parts

    def _call(self, node: nodes.Call, scope: _Scope) -> list[Part]:
        callee = node.node
        owner = callee.node if isinstance(callee, nodes.Getattr) else callee
        name = owner.name if isinstance(owner, nodes.Name) else ""
        if isinstance(callee, nodes.Getattr):
            name += f".{callee.attr}"
        if name == "super":
            return self._block(scope.overridden, scope)
        if name == "caller":
            return []  # a `call` block prints its own body
        macro = scope.names.get(name)
        if not isinstance(macro, _Macro):
            return self._applied(node, owner, scope)
        if id(macro.node) in scope.macros:
            return []
        inner = replace(scope.inner(), source=macro.source, macros=(*scope.macros, id(macro.node)))
        parameters = [parameter.name for parameter in macro.node.args]
        inner.names.update(dict.fromkeys(parameters))
        for parameter, default in zip(parameters[::-1], macro.node.defaults[::-1], strict=False):
            inner.names[parameter] = self._value(default, inner)
        given = dict(zip(parameters, node.args, strict=False))
        for parameter, argument in (given | {k.key: k.value for k in node.kwargs}).items():
            inner.names[parameter] = self._value(argument, scope)
        return self._all(macro.node.body, inner)

    def _block(self, chain: list[_Block], scope: _Scope) -> list[Part]:
        if not chain:
            return []
        inner = replace(scope.inner(), source=chain[0].source, overridden=chain[1:])
        return self._all(chain[0].node.body, inner)

    def _include(
        self, node: nodes.Include | nodes.Extends | nodes.Import | nodes.FromImport, scope: _Scope
    ) -> list[Part]:
        choices = node.template.items if isinstance(node.template, nodes.List) else [node.template]
        names = (str(_constant(choice, scope)) for choice in choices)
        file = next(filter(None, (find_template(scope.source.file, name) for name in names)), None)
        site = scope.source.span(node.lineno, scope.source.text.find("%}", node.lineno) - 1)
        if file is None or site in scope.included_at:
            return []
        source = Excerpt.verbatim(file)
        return self.template(replace(scope, source=source, included_at=(*scope.included_at, site)))

    def _import(self, node: nodes.Import | nodes.FromImport, scope: _Scope) -> None:
        module = replace(scope.inner(), blocks={})
        self._include(node, module)
        exports = module.names.maps[0]
        if isinstance(node, nodes.Import):
            scope.names.update({f"{node.target}.{name}": exports[name] for name in exports})
            scope.names[node.target] = []
            return
        for entry in node.names:
            name, alias = (entry, entry) if isinstance(entry, str) else entry
            scope.names[alias] = exports.get(name, [])
