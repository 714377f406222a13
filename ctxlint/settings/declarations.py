"""The forms in which code declares a setting."""

from msgspec import Struct

from ctxlint.code import ir
from ctxlint.code.identifiers import parts
from ctxlint.code.ir import THIS, Node, name_of
from ctxlint.code.meanings import CONSTRUCTORS
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.code.variables import definition_of
from ctxlint.findings import Confidence
from ctxlint.patterns import lazy_pattern
from ctxlint.settings.line_filters import is_settings_module
from ctxlint.settings.names import (
    has_part,
    is_library_option,
    is_loader,
    is_monitor_interval,
    known,
)
from ctxlint.settings.value_trail import Access, outwards

_NUMERIC_TYPE = lazy_pattern(r"\b(?:int|float|number|timedelta)\b")


class Declaration(Struct):
    node: Node
    value: Node | None
    access: Access | None  # how other code reaches it; a parameter is local
    confidence: Confidence
    owner: Scope | None = None  # a class of settings
    origin: Node | None = None  # the parameter or option that a field stores
    holder: ir.Binding | ir.Exit | None = None  # what takes an object of settings

    @property
    def class_name(self) -> str:
        """The name of the class whose field it is, if it is one."""
        if self.access != "field" or not isinstance(self.node, ir.Binding):
            return ""
        scope = self.node.scope
        cls = scope if scope.kind is ScopeKind.CLASS else scope.owner
        return cls.name if cls else ""


def declaration_at(node: Node) -> Declaration | None:
    if isinstance(node, ir.Field) and isinstance(node.parent, ir.Record):
        return _entry(node)
    if not isinstance(node, ir.Binding) or node.write is not ir.Write.ASSIGN:
        return None
    if node.name == THIS and len(node.path) == 1:
        return _stored(node)
    if isinstance(node.value, ir.Param):
        return _parameter(node, node.value)
    if node.path or not _is_number(node.value, node.annotation):
        return None
    if node.scope.kind is ScopeKind.CLASS:
        return _field(node)
    if node.scope.kind is ScopeKind.MODULE and _reads_environment(node.value):
        return Declaration(node, node.value, "variable", Confidence.HIGH)
    if node.scope.kind is ScopeKind.MODULE and is_settings_module(node.file):
        return Declaration(node, node.value, "variable", Confidence.MEDIUM)
    if node.scope.kind is ScopeKind.MODULE and _is_agents_constant(node):
        return Declaration(node, node.value, "variable", Confidence.MEDIUM)
    if node.scope.kind is ScopeKind.MODULE and is_monitor_interval(node.name):
        return Declaration(node, node.value, "variable", Confidence.LOW)
    return None


def _is_agents_constant(binding: ir.Binding) -> bool:
    return binding.name.isupper() and has_part(binding.name, "agent_resources")


def _parameter(binding: ir.Binding, param: ir.Param) -> Declaration | None:
    """A method may only keep to an interface. A constructor's is judged where it is stored."""
    function = binding.scope
    if not param.default or not _is_numeral(param.default) or function.decorators:
        return None
    is_stub = any(e.keyword == "raise" and e.block.parent is None for e in function.facts.exits)
    if function.name in CONSTRUCTORS or not function.facts.calls or is_stub:
        return None
    is_sure = function.owner is None and not param.name.startswith("_")
    confidence = Confidence.MEDIUM if is_sure else Confidence.LOW
    return Declaration(binding, param.default, None, confidence, origin=param)


def _field(binding: ir.Binding) -> Declaration | None:
    cls = binding.scope
    if has_part(cls.name, "carriers") or "ClassVar" in binding.annotation:
        return None
    if is_library_option(binding.name) and not _has_default(binding.value):
        return None  # it mirrors a request
    if "window" in parts(binding.name) and "model" in parts(cls.name):
        return None  # a fact about a model
    if has_part(cls.name, "holders") or _reads_environment(binding.value):
        return Declaration(binding, binding.value, "field", Confidence.HIGH, owner=cls)
    if binding.annotation and not binding.name.isupper() and _has_default(binding.value):
        confidence = Confidence.MEDIUM if has_part(cls.name, "actors") else Confidence.LOW
        return Declaration(binding, binding.value, "field", confidence)
    return None


def _stored(binding: ir.Binding) -> Declaration | None:
    cls = binding.scope.owner
    if cls is None or has_part(cls.name, "carriers"):
        return None
    origin = _unwrapped(binding.value)
    if isinstance(origin, ir.Param) and origin.name and origin.default:
        if _is_number(origin.default, origin.annotation) or isinstance(origin.default, ir.Name):
            return Declaration(binding, origin.default, "field", Confidence.MEDIUM, origin=origin)
    elif _reads_environment(binding.value):
        return Declaration(binding, binding.value, "field", Confidence.HIGH, origin=binding)
    elif isinstance(origin, ir.Attr) and has_part(name_of(origin.base), "holders"):
        return Declaration(binding, binding.value, "field", Confidence.MEDIUM, origin=origin)
    return None


def _entry(entry: ir.Field) -> Declaration | None:
    *around, holder = outwards(entry)
    if not isinstance(holder, (ir.Binding, ir.Exit)) or not _is_number(entry.value):
        return None
    if is_library_option(entry.name or "") and not _is_among_own_settings(entry):
        return None
    is_lasting = name_of(holder) and (
        holder.scope.kind is not ScopeKind.FUNCTION or _is_own(holder)
    )
    title = name_of(holder) if is_lasting else holder.scope.name
    is_schema = "schema" in title.lower() and ".default(" in entry.value.source_text
    if any(isinstance(n, ir.Items) or (isinstance(n, ir.Call) and not is_schema) for n in around):
        return None
    if _reads_environment(entry.value) and (is_lasting or has_part(title, "holders")):
        return Declaration(entry, entry.value, "field", Confidence.HIGH, holder=holder)
    if holder.scope.kind is ScopeKind.CLASS and title.islower():
        return None  # the default of a field, whose keys are data
    is_settings = has_part(title, "holders") and not has_part(title, "carriers")
    if is_settings and (is_lasting or is_loader(title)):
        return Declaration(entry, entry.value, "field", Confidence.MEDIUM, holder=holder)
    return None


def _is_among_own_settings(entry: ir.Field) -> bool:
    """Whether an object has entries that no request takes, so that it cannot be sent whole."""
    others = entry.parent.children() if entry.parent else ()
    return len(parts(entry.name or "")) > 1 and any(
        has_part(name_of(other), "own_parts") for other in others
    )


def _is_own(holder: Node) -> bool:
    return isinstance(holder, ir.Binding) and holder.name == THIS


def _unwrapped(node: Node) -> Node:
    """See through variables, conversions and fallbacks."""
    for _ in range(6):
        node = definition_of(node)
        if isinstance(node, ir.Choice):
            node = node.options[0]
        elif isinstance(node, ir.Call) and node.name in known("conversions") and node.args:
            node = node.args[0]
    return node


def _reads_environment(value: Node) -> bool:
    return any(name_of(node) in ("environ", "getenv", "env") for node in value.walk())


def _has_default(value: Node) -> bool:
    return any(_is_numeral(node) for node in value.walk())


def _is_numeral(node: Node) -> bool:
    return isinstance(node, ir.Const) and type(node.value) in (int, float)


def _is_number(value: Node, annotation: str = "") -> bool:
    if isinstance(value, (ir.Record, ir.Items, ir.Definition)):
        return False
    return bool(_NUMERIC_TYPE.search(annotation)) or any(
        _is_numeral(node) or name_of(node) in ("int", "float", "parseInt", "Number")
        for node in value.walk()
    )
