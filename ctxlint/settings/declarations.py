"""The forms in which code declares a setting."""

from msgspec import Struct

from ctxlint.code import ir
from ctxlint.code.calls import callees, callers
from ctxlint.code.identifiers import parts
from ctxlint.code.ir import THIS, Node, name_of
from ctxlint.code.meanings import CONSTRUCTORS
from ctxlint.code.modules import defined_scope, family, mentions, search_word
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.code.values import number
from ctxlint.code.variables import definition_of
from ctxlint.findings import Confidence
from ctxlint.harness.usual_tools import WEB_ROUTES
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import memo
from ctxlint.project.source import Kind
from ctxlint.settings.handover import are_read_from_settings
from ctxlint.settings.idle import idle_method_at
from ctxlint.settings.line_filters import is_settings_module
from ctxlint.settings.mere_reads import is_log, outwards
from ctxlint.settings.names import (
    has_part,
    is_a_carrier,
    is_library_option,
    is_loader,
    is_monitor_interval,
    known,
)
from ctxlint.settings.namesakes import has_library_base, is_enum
from ctxlint.settings.ownership import holds_settings
from ctxlint.settings.value_trail import Access, is_getter

_NUMERIC_TYPE = lazy_pattern(r"\b(?:int|float|number|timedelta)\b")


class Declaration(Struct):
    node: Node
    value: Node | None
    access: Access | None  # how other code reaches it; a parameter is local
    confidence: Confidence
    owner: Scope | None = None  # a class of settings, or the module of a constant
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
    if (getter := defined_scope(node.value)) and not node.path:
        return _getter(node, getter)
    if node.scope.kind is ScopeKind.FUNCTION:
        return None if node.path else _local(node)
    if not node.path and node.scope.kind is ScopeKind.MODULE and _is_derived_limit(node):
        return Declaration(node, node.value, "variable", Confidence.MEDIUM, node.scope)
    if node.path or not _is_number(node.value, node.annotation):
        return None
    if node.scope.kind is ScopeKind.CLASS:
        return _field(node)
    if _reads_environment(node.value):
        return Declaration(node, node.value, "variable", Confidence.HIGH, node.scope)
    if is_settings_module(node.file) or (node.name.isupper() and _is_fixed_limit(node)):
        return Declaration(node, node.value, "variable", Confidence.MEDIUM, node.scope)
    if is_monitor_interval(node.name):
        return Declaration(node, node.value, "variable", Confidence.LOW, node.scope)
    return None


def _is_fixed_limit(binding: ir.Binding) -> bool:
    """Tell a number that is written out from a count that starts at zero, a mask, and looks."""
    is_written = all(isinstance(part, (ir.Const, ir.Op)) for part in binding.value.walk())
    if not is_written or binding.value.source_text.lower().endswith("ff"):
        return False
    return bool(number(binding.value)) and not has_part(name_of(binding), "looks")


def _is_derived_limit(binding: ir.Binding) -> bool:
    """Tell `INPUT_LIMIT = WINDOW - RESERVE` from a second name for a constant."""
    value = binding.value
    if not binding.name.isupper() or has_part(binding.name, "looks"):
        return False
    is_computed = isinstance(value, ir.Op) and value.operator in ("-", "*", "/", "//")
    return is_computed and any(name_of(part).isupper() for part in value.children())


def _local(binding: ir.Binding) -> Declaration | None:
    """A variable that takes an option, or a variable of the environment, with a default."""
    if binding.name.isupper() and _is_fixed_limit(binding):
        return Declaration(binding, binding.value, None, Confidence.MEDIUM, origin=binding)
    value = _unwrapped(binding.value)
    is_clamped = isinstance(value, ir.Call) and value.name == "min"
    is_option = isinstance(value, ir.Attr) or name_of(value) in ("get", "getenv") or is_clamped
    call = binding.scope.definition.parent if binding.scope.definition else None
    is_a_tools = isinstance(call, ir.Call) and call.name.lower().endswith("tool")
    if (
        not is_option
        or not (is_a_tools or _has_default(binding.value))
        or binding.name.startswith("_")
    ):
        return None
    function = binding.scope
    is_component = function.name[:1].isupper()
    if is_component or function.name in CONSTRUCTORS or binding.name in function.facts.outer_names:
        return None
    return Declaration(binding, binding.value, None, Confidence.MEDIUM, origin=binding)


def _getter(binding: ir.Binding, function: Scope) -> Declaration | None:
    """A property or a function whose whole job is to look a setting up."""
    owner = function.owner.name if function.owner else ""
    if function.kind is not ScopeKind.FUNCTION or not is_getter(function):
        return None
    results = [each.value for each in function.results if each.value]
    if not results or not all(map(_has_default, results)):
        return None
    if (
        has_part(owner, "holders")
        or is_settings_module(function.file)
        or _reads_environment(results[0])
    ):
        return Declaration(binding, results[0], "any", Confidence.MEDIUM)
    return None


def _parameter(binding: ir.Binding, param: ir.Param) -> Declaration | None:
    """A method may only keep to an interface. What a constructor stores is judged there."""
    function = binding.scope
    if not param.default or not _is_numeric_default(param.default, param.annotation):
        return None
    if any(name_of(each) not in known("entry_points") for each in function.decorators):
        return None
    is_stub = any(e.keyword == "raise" and e.block.parent is None for e in function.facts.exits)
    uses = [*function.facts.mentions.get(param.name, ()), *function.bindings(THIS)]
    is_kept = any(
        isinstance(use, ir.Name) or name_of(use) == param.name for use in uses if use is not binding
    )
    if (
        (function.name in CONSTRUCTORS and is_kept)
        or is_stub
        or all(map(_is_a_notice, function.facts.calls))
    ):
        return None
    if idle_method_at(function.file, function.end - 1):
        return None  # the function is unused, and not its parameter
    is_sure = not param.name.startswith("_") and (
        not _may_keep_to_an_interface(function) or _is_relied_on(param)
    )
    confidence = Confidence.MEDIUM if is_sure else Confidence.LOW
    return Declaration(binding, param.default, None, confidence, origin=param)


def _is_a_notice(call: ir.Call) -> bool:
    return is_log(call) and all(isinstance(argument, ir.Const) for argument in call.args)


def _is_relied_on(param: ir.Param) -> bool:
    """Whether a caller gives a value by name to a class that stands in for no other."""
    function = param.scope
    if function.owner is None or function.owner.bases or b"implements" in function.file.words:
        return False
    return any(
        call.option(param.name) and callees(call) == [function] for call in callers(function)
    )


def _is_numeric_default(default: Node, annotation: str) -> bool:
    """Tell `20`, `typer.Option(20)`, `DEFAULT_TURNS` and a number that may be left out."""
    if name_of(default).isupper() or _NUMERIC_TYPE.search(annotation):
        return True
    given = default.args[:1] if isinstance(default, ir.Call) else [default]
    return any(map(_is_numeral, given))


def _may_keep_to_an_interface(function: Scope) -> bool:
    if function.owner is None or function.name in CONSTRUCTORS:
        return False
    is_python = function.file.kind is Kind.PYTHON
    if function.owner.bases or (not is_python and b"implements" in function.file.words):
        return True
    leads = (b"def ",) if is_python else (b"async ", b"  ", b"\t")
    definitions = function.project.count(search_word(function.name), family(function.file), leads)
    return definitions > 1


def _field(binding: ir.Binding) -> Declaration | None:
    cls = binding.scope
    if is_a_carrier(cls.name) or is_enum(cls):
        return None
    is_bare_option = is_library_option(binding.name) and not _has_default(binding.value)
    if is_bare_option and not (
        has_part(cls.name, "holders") and are_read_from_settings(cls.project, other_fields(binding))
    ):
        return None  # it mirrors a request
    is_a_size = {"window", "size"} & set(parts(binding.name)) or "limits" in parts(cls.name)
    if is_a_size and _is_a_model(cls):
        return None  # a fact about a model
    is_a_section = (
        is_settings_module(cls.file) and not binding.name.isupper() and not _is_a_model(cls)
    )
    if has_part(cls.name, "holders") or is_a_section or _reads_environment(binding.value):
        return Declaration(binding, binding.value, "field", Confidence.HIGH, owner=cls)
    is_constant = binding.name.isupper() or binding.file.kind is not Kind.PYTHON
    if is_constant and _is_fixed_limit(binding) and not has_library_base(cls):
        return Declaration(binding, binding.value, "field", Confidence.MEDIUM)
    if not binding.annotation or binding.name.isupper():
        return None
    is_a_cap = _is_a_cap(binding)
    if is_a_cap or _has_default(binding.value):
        is_own = (is_a_cap or has_part(cls.name, "actors")) and not _is_sent(cls)
        is_own &= number(binding.value) != 0 or has_part(binding.name, "caps")  # or it counts
        confidence = Confidence.MEDIUM if is_own else Confidence.LOW
        return Declaration(binding, binding.value, "field", confidence, cls if is_a_cap else None)
    return None


def _is_a_cap(field: ir.Binding) -> bool:
    """Tell a limit on a task or a profile from a count, and from a fact about a model."""
    if has_part(field.scope.name, "facts") or not has_part(field.name, "caps"):
        return False
    if _has_default(field.value):
        return number(field.value) != 0
    return "max" in parts(field.name)[:2] and field.value.source_text == "None"


@memo
def _is_sent(cls: Scope) -> bool:
    """Tell the body of a request or of a route's answer, whose fields another program reads."""
    uses = mentions(cls.file, cls.name)
    makers = (use.scope for use in uses if ir.name_of(use.parent) == cls.name)
    if any(ir.name_of(each) in ("get", "post") for maker in makers for each in maker.decorators):
        return True
    holders = (use.scope for use in uses)
    return not {"create", "update"}.isdisjoint(parts(cls.name)) or any(
        each.kind is ScopeKind.CLASS and has_part(each.name, "carriers") for each in holders
    )


def _is_a_model(cls: Scope) -> bool:
    return "model" in parts(cls.name)


def other_fields(field: Node) -> list[str]:
    """Return the other keys of an entry's object, or the other fields of a field's class."""
    if isinstance(field, ir.Field):
        names = [name_of(other) for other in field.parent.children()] if field.parent else []
    else:
        bindings = field.scope.owner.parts[0].facts.bindings if field.scope.owner else {}
        names = [name for name, group in bindings.items() if not defined_scope(group[0].value)]
    return [name for name in names if name and name != name_of(field)]


def _stored(binding: ir.Binding) -> Declaration | None:
    cls = binding.scope.owner
    if cls is None or is_a_carrier(cls.name):
        return None
    origin = _unwrapped(binding.value)
    if isinstance(origin, ir.Param) and origin.name:
        default = origin.default
        is_given = _NUMERIC_TYPE.search(origin.annotation) and has_part(cls.name, "actors")
        if is_given or (
            default and (_is_number(default, origin.annotation) or isinstance(default, ir.Name))
        ):
            return Declaration(binding, default, "field", Confidence.MEDIUM, origin=origin)
    elif _reads_environment(binding.value):
        return Declaration(binding, binding.value, "field", Confidence.HIGH, origin=binding)
    elif isinstance(origin, ir.Attr) and _is_given_settings(origin.base):
        return Declaration(binding, binding.value, "field", Confidence.MEDIUM, origin=origin)
    elif binding.scope.name in CONSTRUCTORS and (
        _is_fixed_limit(binding) or (name_of(origin) == "get" and _has_default(origin))
    ):
        return Declaration(binding, binding.value, "field", Confidence.MEDIUM, origin=binding)
    return None


def _is_given_settings(holder: Node) -> bool:
    return has_part(name_of(holder), "holders") or isinstance(definition_of(holder), ir.Param)


def _entry(entry: ir.Field) -> Declaration | None:
    *around, holder = outwards(entry)
    if not isinstance(holder, (ir.Binding, ir.Exit)) or not _is_number(entry.value):
        return None
    if isinstance(holder, ir.Exit) and any(
        name_of(d) in WEB_ROUTES for d in holder.scope.decorators
    ):
        return None  # an answer for a client
    if is_library_option(entry.name or "") and not _is_among_own_settings(entry):
        return None
    is_lasting = name_of(holder) and (
        holder.scope.kind is not ScopeKind.FUNCTION or _is_own(holder) or name_of(holder).isupper()
    )
    title = name_of(holder) if is_lasting else holder.scope.name
    is_schema = "schema" in title.lower() and (
        ".default(" in entry.value.source_text or holds_settings(entry.file)
    )
    if any(isinstance(n, ir.Items) or (isinstance(n, ir.Call) and not is_schema) for n in around):
        return None
    if _reads_environment(entry.value) and (is_lasting or has_part(title, "holders")):
        return Declaration(entry, entry.value, "field", Confidence.HIGH, holder=holder)
    if holder.scope.kind is ScopeKind.CLASS and title.islower():
        return None  # the default of a field, whose keys are data
    is_settings = (
        has_part(title, "holders") or (is_schema and holds_settings(entry.file))
    ) and not is_a_carrier(title)
    is_table = title.isupper() and (entry.name or "").isupper() and not is_a_carrier(title)
    if (is_settings and (is_lasting or is_loader(title))) or (is_table and is_lasting):
        return Declaration(entry, entry.value, "field", Confidence.MEDIUM, holder=holder)
    return None


def _is_among_own_settings(entry: ir.Field) -> bool:
    """Whether an object has entries that no request takes, so that it cannot be sent whole."""
    others = other_fields(entry)
    if len(parts(entry.name or "")) > 1 and any(has_part(other, "own_parts") for other in others):
        return True
    section = next((each for each in outwards(entry) if isinstance(each, ir.Field)), None)
    return are_read_from_settings(entry.project, others, name_of(section))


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
    return any(_is_numeral(node) or (ir.text_of(node) or "").isdecimal() for node in value.walk())


def _is_numeral(node: Node) -> bool:
    return isinstance(node, ir.Const) and type(node.value) in (int, float)


def _is_number(value: Node, annotation: str = "") -> bool:
    if isinstance(value, (ir.Record, ir.Items, ir.Definition)):
        return False
    return bool(_NUMERIC_TYPE.search(annotation)) or any(
        _is_numeral(node) or name_of(node) in ("int", "float", "parseInt", "Number", "number")
        for node in value.walk()
    )
