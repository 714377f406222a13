"""Follows a value backwards, across variables, fields, functions and files, to where it is made.

A question is a subclass of `Flow` whose `visit` looks at each step and says whether to go on.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Iterable
from functools import cache
from typing import cast

from ctxlint.code import builtins, ir
from ctxlint.code.calls import (
    argument,
    callback_source,
    callees,
    callers,
    entered,
    is_popular,
    may_hold_function,
    passed,
    resolved_values,
)
from ctxlint.code.imports import imported_file
from ctxlint.code.ir import ANY, THIS, Node, Path, Write
from ctxlint.code.meanings import (
    Instance,
    annotated,
    constructor,
    exported,
    field_writes,
    meanings,
    members,
    outside_writes,
)
from ctxlint.code.modules import defined_scope, module_of
from ctxlint.code.printing import printed_fields
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.code.steps import Frame, Step, in_element, is_positional, within
from ctxlint.code.variables import fillings, is_used_up, reaching, writes

__all__ = ["Flow", "Frame", "Step", "is_positional"]

_FUNCTION, _INSERT = ScopeKind.FUNCTION, Write.INSERT  # quicker to reach than as members
_VALUE_OPERATORS = frozenset({"%", "-", "*", "/", "//", "|", "format"})


class Flow:
    most_climbs = 3  # levels of callers to try for a parameter that no frame explains
    most_hops = 9
    longest_path = 4
    most_steps = 100_000
    through_unknown = False  # a function that we know nothing of hands on its arguments
    follows_constants = True
    # Where a call whose value is taken stands. Such a call seldom fills its argument too.
    not_filling: tuple[type[Node], ...] = (ir.Binding, ir.Exit)
    fills_any_collection = False  # and not only one that starts empty
    cut_short = False

    def __init__(self) -> None:
        self._pending: deque[Step] = deque()
        self._seen: dict[Hashable, Hashable] = {}

    def visit(self, step: Step) -> bool:
        """Look at a step, and say whether to follow the value further back."""
        return True

    def run(self, *roots: Step) -> None:
        pending = self._pending
        pending.extend(roots)
        visit, expanders = self.visit, _expanders(cast(Hashable, type(self)))
        for _ in range(self.most_steps):
            if not pending:
                return
            step = pending.popleft()
            if visit(step) and (expand := expanders.get(type(step.node))):
                expand(self, step, step.node)
        self.cut_short = True
        pending.clear()

    def follow(self, step: Step, node: Node, path: Path) -> None:
        self.follow_in(step.frame, step, node, path)

    def follow_in(
        self, frame: Frame | None, step: Step, node: Node, path: Path, climbs: int = 0
    ) -> None:
        if type(node) is ir.Const and (path or not self.follows_constants):
            return
        scope, origin, hops = node.block.scope, step.node.block.scope, step.hops
        if scope is not origin and scope.kind is _FUNCTION and scope.named is not origin.named:
            # Going back from a parameter to the call that was entered ends a hop.
            hops += -1 if type(step.node) is ir.Param and not climbs else 1
        if hops <= self.most_hops and len(path) <= self.longest_path:
            key = (node, path, step.mark, frame and frame.context)
            if self._seen.setdefault(key, key) is key:  # which hashes it only once
                self._pending.append(
                    Step(node, path, frame, step.mark, step, step.climbs + climbs, hops)
                )

    def follow_all(self, step: Step, nodes: Iterable[Node], path: Path) -> None:
        for node in nodes:
            self.follow_in(step.frame, step, node, path)

    def _name(self, step: Step, node: ir.Name) -> None:
        owner = node.block.scope.owner if node.name == THIS else None
        frame = step.frame
        if owner is not None and frame and not step.path and frame.call.receiver:
            self.follow_in(frame.outer, step, frame.call.receiver, ())  # as in `asdict(self)`
        elif owner is not None:
            self._instance(step, owner, step.frame, built_here=False)
        else:
            self._written(step, reaching(node, step.path), step.path, step.frame)

    def _written(
        self, step: Step, bindings: Iterable[ir.Binding], path: Path, frame: Frame | None
    ) -> None:
        for binding in bindings:
            place = binding.path
            if binding.write is _INSERT:
                by_name = len(path) > len(place) and not is_positional(path[len(place)])
                if by_name and binding.key is None:
                    continue
                place = (*place, ANY)
            if (rest := within(path, place) if place else path) is not None:
                self.follow_in(frame, step, binding, rest)

    def _instance(self, step: Step, cls: Scope, frame: Frame | None, built_here: bool) -> None:
        """Follow a field of an instance to the places in its class that write it."""
        if not step.path or is_positional(step.path[0]):
            return
        name, rest = step.path[0], step.path[1:]
        self._written(step, field_writes(cls, name), step.path, frame)
        declared = members(cls, name)
        for binding in declared:
            method = defined_scope(binding.value)
            if method is not None and method.is_getter:
                self.follow_all(step, method.results, rest)
            else:
                self.follow(step, binding, rest)
        is_data = declared and not defined_scope(declared[0].value) and not constructor(cls)
        if is_data:
            self._written(step, outside_writes(cls, name), step.path, None)
        if is_data and not built_here:
            for call in self._callers(step, cls):
                for value, path in argument(call, name, -1):
                    self.follow_in(None, step, value, path + rest, climbs=1)

    def _callers(self, step: Step, scope: Scope) -> list[ir.Call]:
        return callers(scope) if step.climbs < self.most_climbs and not is_popular(scope) else []

    def _filled_by_callees(self, step: Step, binding: ir.Binding) -> None:
        """Follow a collection into the functions that it is given to, to be filled."""
        for use in binding.scope.facts_at(binding.start).mentions.get(binding.name, ()):
            call = use.parent
            if (
                isinstance(use, ir.Name)
                and isinstance(call, ir.Call)
                and use in call.args
                and not isinstance(call.parent, self.not_filling)
                and not (step.previous and is_used_up(step.previous.node, call))
            ):
                for function in callees(call)[:1]:
                    frame = self._enter(step, call, function)
                    for param in frame.function.params if frame else ():
                        if param.position == call.args.index(use):
                            self._written(step, fillings(param), step.path, frame)

    def _value(self, step: Step, node: ir.Binding | ir.Exit | ir.Spread) -> None:
        value, path = node.value, step.path
        if value is None:
            return
        if type(node) is ir.Binding:
            is_collection = type(value) in (ir.Items, ir.Record) and not node.path
            if is_collection and (self.fills_any_collection or not value.children()):
                self._filled_by_callees(step, node)
        elif type(node) is ir.Exit and node.keyword == "yield":
            path = in_element(path)
        self.follow_in(step.frame, step, value, path)

    def _attr(self, step: Step, node: ir.Attr) -> None:
        if node.name not in ("length", "size"):
            self.follow(step, node.base, (node.name, *step.path))

    def _index(self, step: Step, node: ir.Index) -> None:
        self.follow(step, node.base, (ANY, *step.path))

    def _slice(self, step: Step, node: ir.Slice) -> None:
        self.follow(step, node.base, step.path)

    def _choice(self, step: Step, node: ir.Choice) -> None:
        self.follow_all(step, node.options, step.path)

    def _concat(self, step: Step, node: ir.Concat) -> None:
        if not node.interpolated:
            self.follow_all(step, node.parts, step.path)
        elif all(map(is_positional, step.path)):
            self.follow_all(step, node.parts, ())

    def _op(self, step: Step, node: ir.Op) -> None:
        if node.operator in _VALUE_OPERATORS:
            self.follow_all(step, node.operands, step.path)
        elif node.operator == "and":
            self.follow(step, node.operands[-1], step.path)

    def _items(self, step: Step, node: ir.Items) -> None:
        path, items = step.path, node.items
        if path and not is_positional(path[0]):
            return
        fixed = all(i.block is node.block and not isinstance(i, ir.Spread) for i in items)
        if path and path[0].isdigit() and fixed:
            items = items[int(path[0]) : int(path[0]) + 1]
        for item in items:
            self.follow(step, item, path if isinstance(item, ir.Spread) else path[1:])

    def _record(self, step: Step, node: ir.Record) -> None:
        fields = node.fields
        if step.path:
            named = [i for i, entry in enumerate(fields) if entry.name == step.path[0]]
            fields = fields[named[-1] :] if named else fields
        for entry in fields:
            if not step.path or entry.name is None or step.path[0] in (entry.name, ANY):
                self.follow(step, entry, step.path)

    def _field(self, step: Step, node: ir.Field) -> None:
        if isinstance(node.value, ir.Spread):
            self.follow(step, node.value, step.path)
        elif (rest := within(step.path, (node.name or ANY,))) is not None:
            self.follow(step, node.value, rest)

    def _import(self, step: Step, node: ir.Import) -> None:
        path = (node.name, *step.path) if node.name else step.path
        file = imported_file(node.file, node.module)
        bindings = exported(module_of(file), path[0]) if file and path else ()
        if not bindings and node.name and step.path:
            path = step.path  # the name is a submodule
            modules = [m for m in meanings(node) if isinstance(m, Scope)]
            bindings = exported(modules[0], path[0]) if modules else ()
        if bindings:
            self._written(step, writes(bindings[0].scope, path[0]), path[1:], None)

    def _definition(self, step: Step, node: ir.Definition) -> None:
        if node.defined.kind is ScopeKind.CLASS:
            self._instance(step, node.defined, None, built_here=True)

    def _param(self, step: Step, node: ir.Param) -> None:
        function, frame = node.block.scope, step.frame
        while frame is not None and frame.function is not function:
            frame = frame.outer
        given: list[tuple[Node, Path]] = []
        if frame is not None:
            given = passed(frame.call, node)
            for value, path in given:
                self.follow_in(frame.outer, step, value, path + step.path)
        elif source := callback_source(node, step.path):
            self.follow(step, *source)
        else:
            self.unexplained(step, node)
        if node.default and (not given or given[0][1]):
            self.follow(step, node.default, step.path)

    def unexplained(self, step: Step, param: ir.Param) -> None:
        """Follow a parameter of a function that the flow did not enter by a call."""
        types = annotated(param.scope, param.annotation) if step.path else ()
        classes = [each.of for each in types if isinstance(each, Instance)]
        for cls in classes:
            self._instance(step, cls, None, built_here=False)
        for call in () if classes else self._callers(step, param.scope):
            for value, path in passed(call, param):
                self.follow_in(None, step, value, path + step.path, climbs=1)

    def _call(self, step: Step, call: ir.Call) -> None:
        scopes = self.functions_of(step, call)
        if not scopes:
            self.library_call(step, call)
        for scope in scopes:
            frame = self._enter(step, call, scope)
            if scope.kind is ScopeKind.CLASS:
                self._constructed(step, call, scope, frame)
            elif frame is not None and step.hops < self.most_hops:
                for result in scope.results:
                    self.follow_in(frame, step, result, step.path)

    def _enter(self, step: Step, call: ir.Call, scope: Scope) -> Frame | None:
        function, outer = entered(scope), step.frame
        if outer and function in (outer.function, outer.outer and outer.outer.function):
            return None  # a recursive call adds no source that the first did not
        return (
            Frame(call, function, outer, (call, outer.call if outer else None))
            if function
            else None
        )

    def _constructed(self, step: Step, call: ir.Call, cls: Scope, frame: Frame | None) -> None:
        if not step.path:
            printed = printed_fields(step, cls)
            if printed is None:
                self.follow_all(step, (*call.args, *call.keywords), ())
            for name in printed or ():
                self.follow(step, call, (name,))
            return
        self._instance(step, cls, frame or step.frame, built_here=True)
        if frame is None:
            name, rest = step.path[0], step.path[1:]
            names = list(cls.facts.bindings) if call.args else []
            for value, path in argument(call, name, names.index(name) if name in names else -1):
                self.follow(step, value, path + rest)

    def functions_of(self, step: Step, call: ir.Call) -> list[Scope]:
        """Return what a call runs, also through a variable or a table that holds functions."""
        known = callees(call)
        if known or not may_hold_function(call.callee) or meanings(call.callee):
            return known
        search = _Functions()
        search.run(Step(call.callee, frame=step.frame))
        return search.found

    def library_call(self, step: Step, call: ir.Call) -> None:
        name, path, receiver = call.name, step.path, call.receiver
        inputs = [receiver, *call.args] if receiver else call.args
        callback = defined_scope(call.args[0]) if call.args else None
        if name == "Promise" and callback and callback.params:
            self.follow_all(step, resolved_values(callback), path)
        elif callback and name in ("map", "flatMap", "then", "reduce"):
            self.follow_all(step, callback.results, in_element(path) if name == "map" else path)
        elif receiver and name in builtins.READS and ir.name_of(receiver) != "Promise":
            self.follow(step, receiver, (name, *path))
        elif name in builtins.SAME and (name != "all" or receiver):
            self.follow_all(step, inputs[-1:] if name == "cast" else inputs, path)
        elif name in builtins.PAIRS:
            self.follow_all(step, inputs, path[:1] + path[2:])
        elif name in builtins.ELEMENT and inputs:
            self.follow(step, inputs[0], (ANY, *path))
        elif name in builtins.OPAQUE:
            pass
        elif not all(map(is_positional, path)):
            self.follow_all(step, call.keywords, path)
            if self.through_unknown and name[:1].isupper() and not call.keywords:
                self.follow_all(step, call.args, ())  # a record whose fields we cannot name
        elif (
            name in builtins.TEXT
            or self.through_unknown
            or isinstance(call.callee, ir.Call)
            or name.endswith(("Message", "Block", "Part", "Template"))
        ):
            self.follow_all(step, (*inputs, *call.keywords), ())
            for replacer in filter(None, map(defined_scope, call.args[1:2])):
                self.follow_all(step, replacer.results, ())
        elif receiver:
            self.follow(step, receiver, ())


class _Functions(Flow):
    most_climbs = 0
    most_steps = 1000

    def __init__(self) -> None:
        super().__init__()
        self.found: list[Scope] = []

    def visit(self, step: Step) -> bool:
        scope = defined_scope(step.node)
        if scope and not step.path and scope not in self.found:
            self.found.append(scope)
        return not isinstance(step.node, ir.Concat)

    def functions_of(self, step: Step, call: ir.Call) -> list[Scope]:
        return callees(call)


_EXPANDERS: dict[type[Node], str] = {
    ir.Name: "_name",
    ir.Binding: "_value",
    ir.Exit: "_value",
    ir.Spread: "_value",
    ir.Attr: "_attr",
    ir.Index: "_index",
    ir.Slice: "_slice",
    ir.Choice: "_choice",
    ir.Concat: "_concat",
    ir.Op: "_op",
    ir.Items: "_items",
    ir.Record: "_record",
    ir.Field: "_field",
    ir.Import: "_import",
    ir.Definition: "_definition",
    ir.Param: "_param",
    ir.Call: "_call",
}


@cache
def _expanders(flow: type) -> dict[type[Node], Callable[[Flow, Step, Node], None]]:
    return {kind: getattr(flow, name) for kind, name in _EXPANDERS.items()}
