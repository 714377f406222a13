"""The templates that a call fills in, and their slots for a variable."""

from ctxlint.code import ir
from ctxlint.code.flow import Flow, Step
from ctxlint.code.ir import name_of
from ctxlint.code.variables import definition_of
from ctxlint.data import values as data_values
from ctxlint.harness.literals import excerpt_of
from ctxlint.patterns import lazy_pattern
from ctxlint.project.source import DATA
from ctxlint.templates import Dialect, Slot, Template, find_template, template_of, template_of_file

_DIALECTS: dict[str, Dialect | None] = {
    "render": None,
    "render_async": None,
    "renderString": None,
    "format": "format",
    "format_map": "format",
    "substitute": "dollar",
    "safe_substitute": "dollar",
}
_FILE_NAME = lazy_pattern(r"[\w:/.-]+\.[a-z]\w{1,9}")
_SETTING_NAME = lazy_pattern(r"\w+_(?:template|prompt)")


def is_rendering(call: ir.Call) -> bool:
    if call.receiver is not None:
        return call.name in _DIALECTS
    return name_of(definition_of(call.callee)) == "compile"  # Handlebars


class _Templates(Flow):
    through_unknown = True
    most_steps = 600
    most_climbs = 1

    def __init__(self, dialect: Dialect | None) -> None:
        super().__init__()
        self.dialect = dialect
        self.found: list[Template] = []

    def visit(self, step: Step) -> bool:
        node = step.node
        text = ir.text_of(node) or ""
        if _FILE_NAME.fullmatch(text):
            if file := find_template(node.file, text):
                self.found.append(template_of_file(file))
        elif isinstance(node, ir.Const) and ("{" in text or "$" in text):
            self.found.append(template_of(excerpt_of(node), self.dialect))
        elif isinstance(node, ir.Attr) and _SETTING_NAME.fullmatch(node.name):
            self.found += [
                template_of(value.excerpt(), self.dialect)
                for file in node.project.containing(node.name.encode(), DATA)
                for value in data_values(file)
                if value.key == node.name and value.text
            ]
        return True


def slots_for(rendering: Step, variable: str) -> list[Slot] | None:
    """Return where a call's templates print a variable; None if they cannot be found."""
    call = rendering.node
    assert isinstance(call, ir.Call)
    flow = _Templates(_DIALECTS.get(call.name))
    holders = [call.receiver or call.callee, *call.args[: len(call.args) - 1]]
    flow.run(*(Step(holder, frame=rendering.frame) for holder in holders))
    if not flow.found:
        return None
    return [slot for template in flow.found for slot in template.printing(variable)]
