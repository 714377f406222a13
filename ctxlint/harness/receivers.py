"""What a call runs where its name does not tell: by its object's class, or a field's function."""

from ctxlint.code import ir
from ctxlint.code.calls import callees, is_builtin_method, methods_defined, methods_named
from ctxlint.code.flow import Flow, Frame, Step
from ctxlint.code.meanings import Instance, lineage, meanings, members
from ctxlint.code.modules import defined_scope, family, search_word
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.code.values import values
from ctxlint.code.variables import definition_of
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import memo

_NOT_CALLED = lazy_pattern(rb"(?!\()")


class _Classes(Flow):
    most_climbs = 2
    most_steps = 200
    follows_constants = False

    def __init__(self) -> None:
        super().__init__()
        self.found: dict[Scope, None] = {}
        self.is_open = False  # an object may also come from somewhere that was not followed

    def visit(self, step: Step) -> bool:
        node = step.node
        made = [defined_scope(node)] if not isinstance(node, ir.Call) else callees(node)
        classes = [each for each in made if each and each.kind is ScopeKind.CLASS]
        if classes and not step.path:
            self.found.update(dict.fromkeys(classes))
            return False
        self.is_open |= isinstance(node, ir.Record) and not step.path
        self.is_open |= isinstance(node, ir.Call) and not made and not step.path
        return True

    def unexplained(self, step: Step, param: ir.Param) -> None:
        self.is_open |= not self._callers(step, param.scope)
        super().unexplained(step, param)


@memo
def methods_by_class(call: ir.Call) -> tuple[list[Scope], bool]:
    """Return the method of each class whose objects reach a call, and whether those are all."""
    if call.receiver is None or not methods_defined(call.project, call.name, family(call.file)):
        return [], False
    flow = _Classes()
    flow.run(Step(call.receiver))
    methods = (defined_scope(b.value) for cls in flow.found for b in members(cls, call.name))
    found = list(dict.fromkeys(filter(None, methods)))
    return found, bool(found) and not (flow.is_open or flow.cut_short)


def is_unresolved(call: ir.Call) -> bool:
    """Tell a call of what may be the project's method, on an object of no known class."""
    return call.receiver is not None and not (is_builtin_method(call.name) or meanings(call.callee))


def overrides(method: Scope, call: ir.Call) -> list[Scope]:
    """Return what the object's subclasses put in the place of a method that gives a constant."""
    found = _overrides(method)
    if not found or call.receiver is None:
        return found
    if ir.name_of(call.receiver) != ir.THIS:
        methods, are_all = methods_by_class(call)
        if are_all:
            return [each for each in found if each in methods]
    held = meanings(call.receiver)
    classes = {each.of for each in held if isinstance(each, Instance)}
    return [m for m in found if m.owner and (not classes or classes & set(lineage(m.owner)))]


@memo
def _overrides(method: Scope) -> list[Scope]:
    results = [each.value for each in method.results if each.value]
    if method.owner is None or method.owner is not method.parent or not results:
        return []
    if not all(isinstance(r, (ir.Const, ir.Items)) and not r.children() for r in results):
        return []
    namesakes = methods_named(method.project, method.name, family(method.file))
    return [each for each in namesakes if each.owner and method.owner in lineage(each.owner)[1:]]


def given_functions(call: ir.Call, frame: Frame | None) -> list[Scope]:
    """Return the functions that a caller hands over as an option, or to be kept in a field."""
    if is_builtin_method(call.name) or meanings(call.callee):
        return []
    if not isinstance(root := ir.place_of(call.callee)[0], ir.Name):
        return []
    is_own = root.name == ir.THIS and any(isinstance(each, Instance) for each in meanings(root))
    if not is_own and not isinstance(ir.place_of(definition_of(root))[0], ir.Param):
        return []
    if isinstance(call.callee, ir.Attr) and not _is_defined(call):
        return []  # a library's method
    held = (defined_scope(each.node) for each in values(call.callee, (), frame, climbs=2))
    return [each for each in dict.fromkeys(held) if each and each.kind is ScopeKind.FUNCTION]


def _is_defined(call: ir.Call) -> bool:
    project, kinds = call.project, family(call.file)
    is_a_field = project.holds(search_word(call.name), kinds, after=_NOT_CALLED)
    return is_a_field or bool(methods_defined(project, call.name, kinds))
