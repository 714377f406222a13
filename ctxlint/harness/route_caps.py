"""The cap that holds at a step of a route, given those that the value passes later."""

from typing import cast

from ctxlint.code import ir
from ctxlint.code.flow import Step
from ctxlint.code.ir_questions import expanded, facts_of
from ctxlint.code.values import largest, number, option_values
from ctxlint.harness.caps import NO_CAP, SMALLEST_BUDGET, Cap
from ctxlint.harness.renderings import slots_for
from ctxlint.harness.short_reads import is_long_cut

_TEXT_FIELDS = (("stdout",), ("output",), ("content",), ("text",))


def template_cap(step: Step, call: ir.Call) -> Cap | None:
    """Recognise an observation template that prints only the ends of what it is given."""
    slots = (slot for entry in call.keywords for slot in slots_for(step, entry.name or "") or ())
    kept = [slot.kept for slot in slots if slot.kept and slot.steps]
    if any(each.tail for each in kept):
        return Cap("tail", call)
    return next((Cap("head", call, each.head) for each in kept if each.head), None)


def deciding_cap(step: Step, cap: Cap | None) -> Cap | None:
    """Of two cuts in a row, a far narrower head decides, whichever end the wide one keeps."""
    later = step.mark
    if (
        cap
        and isinstance(later, Cap)
        and later.keeps == "head"
        and (later.limit or 0) >= SMALLEST_BUDGET
    ):
        return later if (later.limit or NO_CAP) * 2 < (cap.limit or 0) else cap
    return cap


def later_cap(step: Step) -> Cap | None:
    """Recognise a record whose text is replaced, as by `result.stdout = cut(result.stdout)`."""
    made, read = step.node, step.previous.node if step.previous else None
    if (
        not isinstance(made, ir.Binding)
        or made.path
        or read is None
        or read.scope is not made.scope
    ):
        return None
    for write in facts_of(made).bindings.get(made.name, ()):
        is_text = write.path in _TEXT_FIELDS and step.path[:1] in ((), write.path)
        is_between = made.start < write.start and write.end <= read.start
        if is_text and is_between and write.block in read.block.outwards():
            for cut in filter(is_long_cut, expanded(write.value, 1)):
                return Cap("some", cut)
    return None


def without_guess(step: Step, cut: ir.Slice) -> object:
    """Drop the trust in a helper's name when its cut turns out to be too large to matter."""
    guessed = isinstance(step.mark, Cap) and isinstance(step.mark.node, ir.Call)
    sizes = (number(bound, step.frame) for bound in cut.children()[1:]) if guessed else ()
    return None if any(abs(size or 0) >= NO_CAP for size in sizes) else step.mark


def buffer_size(step: Step) -> float | None:
    """Return the most output that Node is told to keep of a command."""
    call = cast(ir.Call, step.node)
    return None if call.keywords else largest(option_values(call, "maxBuffer", step.frame))


def buffer_cap(step: Step, call: ir.Call) -> Cap | None:
    size = buffer_size(step) if call.file.holds(b"maxBuffer") or step.frame else None
    if size is None or size >= NO_CAP:
        return None
    return Cap("head", call.option("maxBuffer") or call, size)  # Node ends the command there
