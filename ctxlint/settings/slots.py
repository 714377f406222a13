"""Volatile values in system prompts that are stored as templates or config values."""

from collections.abc import Iterator

from msgspec import Struct

from ctxlint.code import ir
from ctxlint.code.flow import Step
from ctxlint.code.modules import project_mentions
from ctxlint.code.variables import definition_of
from ctxlint.data import Value, values
from ctxlint.findings import Span
from ctxlint.harness.clocks import keeps_only_date, prints_only_date
from ctxlint.harness.prefixes import prefixes
from ctxlint.harness.sources import source_kind
from ctxlint.harness.volatility import volatile_values
from ctxlint.patterns import lazy_pattern
from ctxlint.project.excerpt import Excerpt
from ctxlint.project.project import Project
from ctxlint.project.source import CODE, STRUCTURED, SourceFile
from ctxlint.prose import hosts
from ctxlint.settings.names import has_part, known, snake
from ctxlint.settings.ownership import is_translation
from ctxlint.templates import Slot, template_of

_NOUNS = {"clock_slots": "the clock", "id_slots": "a new id", "state_slots": "live state"}
# A stored request holds the value that was printed.
_PRINTED_CLOCK = lazy_pattern(
    r"(?i)\b(?:current (?:date (?:and|&) )?(?:date)?time(?:stamp)?|now|it is)\W{1,4}(?:is\W{1,3})?"
    r"(\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d)?)"
)
_GIVEN = lazy_pattern(rb"[\"']?\]?\s?[:=]")
_ENDS_A_KEY = lazy_pattern(rb"[\w-]{0,20}[\"']? ?[:=]")
_FIELD = lazy_pattern(rb"\{[a-zA-Z%{]")
_DATE_LENGTH = len("2000-01-01")


class VolatileSlot(Struct, frozen=True):
    noun: str
    span: Span
    text_before: str
    text_after: str
    included_at: tuple[Span, ...] = ()
    is_printed: bool = False  # a stored request holds the value, and its source is elsewhere


def volatile_slots(file: SourceFile) -> Iterator[VolatileSlot]:
    """Yield those that the flow through the project's code does not report at their source."""
    for source in _system_prompts(file):
        template = template_of(source) if _may_print_one(source) else None
        for slot in template.slots if template else ():
            noun = _noun(slot)
            if template and noun and _is_left_to_us(file.project, slot):
                yield VolatileSlot(noun, slot.span, *template.around(slot), slot.included_at)
        if file.kind in STRUCTURED and (clock := _PRINTED_CLOCK.search(source.text)):
            start, end = clock.span(1)
            before = clock[0][: -len(clock[1])]
            yield VolatileSlot("the clock", source.span(start, end), before, "", is_printed=True)


def _system_prompts(file: SourceFile) -> Iterator[Excerpt]:
    if file.kind not in STRUCTURED:
        if _names_a_system_prompt(file.path.rpartition("/")[2]) and _is_rendered(file):
            yield Excerpt.verbatim(file)
    elif not is_translation(file.path) and _may_hold_a_system_prompt(file.data):
        yield from (value.excerpt() for value in values(file) if _is_system_text(value))


def _may_hold_a_system_prompt(data: bytes) -> bool:
    if b'"role"' not in data and b"role:" not in data and not _FIELD.search(data):
        return False
    lowered = data.lower()
    for word in known("system_parts"):
        at = lowered.find(word.encode())
        while at >= 0:
            if (
                _ENDS_A_KEY.match(lowered, at + len(word))
                or b"role" in lowered[max(at - 9, 0) : at]
            ):
                return True
            at = lowered.find(word.encode(), at + 1)
    return False


def _is_rendered(file: SourceFile) -> bool:
    """A host loads its own files as they are, and a guide only quotes a slot."""
    path = file.path
    is_guide = path.endswith(".md") and not ("prompt" in path.lower() or "template" in path.lower())
    return not (is_guide or hosts.named_role(path) or hosts.is_in_documentation(path))


def _names_a_system_prompt(name: str) -> bool:
    return has_part(name, "system_parts") and not has_part(name, "turn_parts")


def _is_system_text(value: Value) -> bool:
    if " " not in value.text:
        return False
    holder: Value | None = value
    while holder and holder.parent and holder.key in ("", "text", "content"):
        message = holder.parent
        if message.text_at("role") in ("system", "developer"):
            return not _follows_the_history(message)
        holder = message
    return holder is not None and _names_a_system_prompt(holder.key)


def _follows_the_history(message: Value) -> bool:
    messages = message.parent.children if message.parent else [message]
    return any(m.text_at("role") == "user" for m in messages[: messages.index(message)])


def _may_print_one(source: Excerpt) -> bool:
    """The filter that spares loading a template engine."""
    text = source.text
    if "{" not in text and "$" not in text:
        return False
    letters = text.lower().replace("_", "")
    names = [name.replace("_", "") for topic in _NOUNS for name in known(topic)]
    is_nested = "include" in text or "extends" in text or "{{>" in text
    return is_nested or any(name in letters for name in names)


def _noun(slot: Slot) -> str:
    kept = slot.kept
    if prints_only_date(slot) or (kept and not kept.tail and kept.head <= _DATE_LENGTH):
        return ""
    names = {snake(slot.variable), *(snake(step.name) for step in slot.steps[:1])}
    return next((noun for topic, noun in _NOUNS.items() if names & known(topic)), "")


def _is_left_to_us(project: Project, slot: Slot) -> bool:
    """Whether a host fills the slot, or code fills it by a route that the flow cannot follow."""
    given = [
        definition_of(node.value)
        for node in project_mentions(project, slot.variable, after=_GIVEN)
        if isinstance(node, (ir.Field, ir.Binding))
    ]
    if not given:
        return True
    if not any(map(_is_fresh, given)):
        return False
    files = (file for path in project.paths() if (file := project.get(path)) and file.kind in CODE)
    reported = {v.step.node.file for f in files for s in prefixes(f) for v in volatile_values(s)}
    return reported.isdisjoint(value.file for value in given)


def _is_fresh(value: ir.Node) -> bool:
    nodes = list(value.walk())
    return not any(keeps_only_date(Step(node)) for node in nodes) and any(
        isinstance(node, ir.Call) and source_kind(node) in ("clock", "random") for node in nodes
    )
