"""The parts of a tool's result that are short, or that are not for the model."""

from functools import cache

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.identifiers import last_word
from ctxlint.code.ir import Node, name_of
from ctxlint.code.ir_questions import expanded
from ctxlint.harness.names import is_label
from ctxlint.patterns import lazy_pattern, name_pattern

_REQUEST_FAILED = lazy_pattern(
    r"(?:!|not )resp(?:onse)?\.(?:ok|is_success)|\w+\.status(?:_code)? (?:!==? 200|>= [345]00)"
)
_FIGURES = words(
    """id ids count total size duration elapsed ms seconds time timestamp at index idx num number
    offset limit percent cost usage width height returncode pid success ok icon label version"""
)
_MEDIA = words("image image_url input_image audio")
_SHAPES = words("columns shape dtypes")
_MAKES_MEDIA = name_pattern(
    r"^(?:Image|Audio|Video|Binary)(?:Content|Block|Part|Artifact)?$|(?i:image_?(?:part|block))"
)
_ELEMENT_TEXTS = words("inner_text innerText inner_html innerHTML textContent")
_SELECTS = words("locator query_selector query_selector_all get_by_role $ $$")
_WHOLE_PAGE = words("body html main article")
_FOR_PEOPLE = words(
    "details metadata returnDisplay display _meta tool_call_id id structuredContent"
)


@cache
def is_short(name: str) -> bool:
    return is_label(name) or last_word(name) in _FIGURES or last_word(name) in ("name", "title")


def is_shape(node: Node) -> bool:
    """Recognise what describes a table, and holds none of its rows."""
    return isinstance(node, ir.Attr) and node.name in _SHAPES


def is_media(node: Node) -> bool:
    """Recognise a picture or a sound, which is priced by its pixels or seconds."""
    if isinstance(node, ir.Record):
        return ir.text_of(node.get("type")) in _MEDIA
    return isinstance(node, ir.Call) and _MAKES_MEDIA.search(node.name) is not None


def is_of_one_element(call: ir.Call) -> bool:
    """Recognise the text of a part of a page that the program picks, such as a heading."""
    if call.name not in _ELEMENT_TEXTS or not call.receiver:
        return False
    picks = (p for p in expanded(call.receiver) if isinstance(p, ir.Call) and p.name in _SELECTS)
    selectors = (pick.args[0] for pick in (call, *picks) if pick.args)
    return any(text and text not in _WHOLE_PAGE for text in map(ir.text_of, selectors))


def is_beside_the_content(entry: ir.Field) -> bool:
    is_for_people = entry.name in _FOR_PEOPLE
    return is_for_people or last_word(entry.name or "") in _FIGURES or _is_overridden(entry)


def _is_overridden(entry: ir.Field) -> bool:
    """Recognise the spread in `{...result, stdout: cut(result.stdout)}`."""
    beside = entry.parent.children() if isinstance(entry.value, ir.Spread) and entry.parent else ()
    fields = [each for each in beside if name_of(each) in ("stdout", "output", "content")]
    taken = (part for each in fields for part in expanded(each))
    # A new field that is made from `stdout` leaves `stdout` itself in the record.
    keeps_stream = "stdout" not in map(name_of, fields) and "stdout" in map(name_of, taken)
    return bool(fields) and not keeps_stream


def is_a_complaint(result: ir.Exit) -> bool:
    """Recognise what is returned where a request has failed. A service's complaint is short."""
    test = result.block.test
    return test is not None and _REQUEST_FAILED.fullmatch(test.source_text) is not None


def is_empty(result: ir.Exit) -> bool:
    """Recognise `if not text: return text`."""
    test, value = result.block.test, result.value
    return (
        isinstance(value, ir.Name)
        and isinstance(test, ir.Op)
        and test.operator == "not"
        and test.operands[0].source_text == value.name
        and not any(write.block is result.block for write in result.scope.bindings(value.name))
    )


def is_progress(result: ir.Exit) -> bool:
    """Tell what a tool yields for the screen while it works from its result."""
    test = result.block.test
    said = (result.source_text[:40] + (test.source_text if test else "")).lower()
    return result.keyword == "yield" and "progress" in said


def is_for_the_record(entry: Node | None) -> bool:
    """Recognise the copy of a result in a log of calls, which stands beside the arguments."""
    record = entry.parent if isinstance(entry, ir.Field) else None
    beside = record.children() if record and not isinstance(record.parent, ir.Exit) else ()
    names = set(map(name_of, beside))
    return name_of(entry) == "result" and not names.isdisjoint(("args", "arguments", "input"))
