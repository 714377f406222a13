"""Finds the flag, off by default, that a use in code stands behind."""

from collections.abc import Iterator

from ctxlint.code import ir
from ctxlint.code.calls import callers
from ctxlint.code.identifiers import parts
from ctxlint.code.ir import Block, BlockKind, Node, name_of
from ctxlint.code.ir_questions import calls_in
from ctxlint.code.modules import module_of, project_mentions, search_word
from ctxlint.code.scopes import ScopeKind
from ctxlint.code.variables import definition_of
from ctxlint.data import values
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project, memo
from ctxlint.project.source import CODE, DATA, Kind
from ctxlint.settings.mere_reads import is_log, outwards
from ctxlint.settings.names import has_part, is_monitor_interval, known, share_a_subject
from ctxlint.settings.passages import index_word, occurrences
from ctxlint.settings.setting import Gate

_COMPLAINTS = ("warn", "warning", "error")
_MOST_CALLERS = 3
_GIVEN_A_DEFAULT = lazy_pattern(rb"[^\n]{0,120}?(?:[Ff]alse|[Tt]rue|env|[\"'][01][\"'])")


def gate_in_code(use: Node, setting: str, depth: int = 2) -> Gate | None:
    """Return the gate if the default path does without the setting, and needs it."""
    for flag, shut in _conditions(use):
        name = name_of(flag)
        twin = _twin(use, shut, setting)
        is_unrelated = not _is_optional(name, setting) and not _is_a_precondition(flag)
        is_needed = twin or (is_monitor_interval(setting) and is_unrelated)
        if is_needed and _works_by_default(use, shut) and _is_off(flag):
            return Gate(name, flag.span, twin.span if twin else None)
    if depth and is_monitor_interval(setting) and use.scope.kind is ScopeKind.FUNCTION:
        is_rare = len(use.project.containing(search_word(use.scope.name), CODE)) <= _MOST_CALLERS
        calls = callers(use.scope) if is_rare else []
        if 0 < len(calls) <= _MOST_CALLERS:
            gates = [gate_in_code(call, setting, depth - 1) for call in calls]
            return gates[0] if all(gates) else None
    return None


def _is_optional(flag: str, setting: str) -> bool:
    """Whether the flag plainly switches on the feature that the setting belongs to."""
    is_bare = known("units").issuperset(parts(flag))
    return is_bare or share_a_subject(flag, setting) or has_part(flag, "waiting_flags")


def _is_a_precondition(flag: Node) -> bool:
    """Whether the function refuses to start without the flag: it complains first, and leaves."""
    facts = flag.scope.facts_at(flag.start)
    guards = (each for each in facts.blocks if each.exits and flag in _negated(each.test))
    return any(
        any(each.keyword == "raise" and each.block is guard for each in facts.exits)
        or any(is_log(call) and call.name in _COMPLAINTS for call in calls_in(guard))
        for guard in guards
    )


def _works_by_default(use: Node, shut: range) -> bool:
    """Whether the function does anything with the flag off."""
    facts = use.scope.facts_at(use.start)
    results = [exit for exit in facts.exits if exit.value and exit.start >= shut.stop]
    return bool(results) or any(c.start not in shut and not is_log(c) for c in facts.calls)


def _conditions(use: Node) -> Iterator[tuple[Node, range]]:
    """Yield what must be true for a use to run, each with the offsets that it shuts out."""
    blocks = use.scope.facts_at(use.start).blocks
    for holder in outwards(use):
        if isinstance(holder, ir.Op) and holder.operator == "and":
            for operand in holder.operands:
                if operand.end <= use.start:
                    yield from ((flag, range(holder.start, holder.end)) for flag in _true(operand))
    for block in use.block.outwards():
        shut = range(block.start, block.end)
        if block.kind is BlockKind.BRANCH:
            yield from ((flag, shut) for flag in _true(block.test))
            for arm in block.arms[: list(block.arms).index(block)]:
                yield from ((flag, shut) for flag in _negated(arm.test))
        for guard in blocks:
            if guard.parent is block and guard.exits and guard.end <= use.start:
                yield from ((flag, range(guard.end, block.end)) for flag in _negated(guard.test))


def _true(test: Node | None) -> list[Node]:
    if isinstance(test, ir.Op) and test.operator == "and":
        return [flag for operand in test.operands for flag in _true(operand)]
    if isinstance(test, ir.Op) and test.operator == "==":
        last = test.operands[-1]
        return test.operands[:1] if isinstance(last, ir.Const) and last.value is True else []
    if isinstance(test, ir.Choice) and test.test is None and isinstance(test.options[-1], ir.Const):
        return test.options[:1]
    return [test] if isinstance(test, (ir.Name, ir.Attr)) else []


def _negated(test: Node | None) -> list[Node]:
    return _true(test.operands[0]) if isinstance(test, ir.Op) and test.operator == "not" else []


def _is_off(flag: Node) -> bool:
    if isinstance(flag, ir.Name):
        origin = definition_of(flag)
        if isinstance(origin, ir.Attr):
            return defaults_to_off(flag.project, origin.name)
        is_state = isinstance(origin, ir.Const) and not flag.name.isupper()
        return not is_state and _default(origin) is False
    return defaults_to_off(flag.project, name_of(flag))


@memo
def defaults_to_off(project: Project, name: str) -> bool:
    """Whether a flag of that name is declared off, and is never declared on or switched on."""
    defaults = {
        _flag(value.scalar)
        for file in project.containing(search_word(name), DATA)
        for value in values(file)
        if value.key == name
    }
    for node in project_mentions(project, name, after=_GIVEN_A_DEFAULT):
        if isinstance(node, (ir.Binding, ir.Field)):
            defaults.add(_default(definition_of(node.value)))
        elif isinstance(node, ir.Attr) and isinstance(node.parent, ir.Choice):
            defaults.add(_default(node.parent))
    if _is_a_switch(project, name):
        defaults.add(False)
    return False in defaults and True not in defaults


def _is_a_switch(project: Project, name: str) -> bool:
    """Whether a command-line option of that name takes no value."""
    option = "--" + "-".join(parts(name))
    for file in project.containing(index_word(option), CODE):
        for at in occurrences(file, option):
            for text in module_of(file).innermost(at).facts_at(at).mentions.get(option, ()):
                call = text.parent
                if isinstance(call, ir.Call) and call.name in ("add_argument", "option"):
                    is_switch = ir.text_of(call.option("action")) == "store_true"
                    if is_switch or call.option("is_flag") or file.kind is not Kind.PYTHON:
                        return True
    return False


def _flag(value: object) -> bool | None:
    if not isinstance(value, (bool, str)):
        return None
    word = str(value).lower()
    return False if word in known("off_values") else True if word in known("on_values") else None


def _default(node: Node | None) -> bool | None:
    if isinstance(node, ir.Const):
        return _flag(node.value)
    if isinstance(node, ir.Param):
        return _default(node.default)
    if isinstance(node, ir.Choice) and node.test is None:
        return _default(node.options[-1])
    if isinstance(node, ir.Op) and node.operator in ("==", "in"):
        from_environment = "env" in node.operands[0].source_text
        is_on = any(_flag(ir.text_of(part)) for part in node.operands[0].walk())
        asks_for_on = any(_flag(ir.text_of(part)) for part in node.operands[-1].walk())
        return is_on if from_environment and asks_for_on else None
    if isinstance(node, ir.Call) and node.name in ("Field", "field", "default", "bool"):
        return _default(node.option("default") or next(iter(node.args), None))
    return None


def _twin(use: Node, shut: range, setting: str) -> Node | None:
    """Return the place where the default path does the same job without the setting."""
    facts = use.scope.facts_at(use.start)
    taker = next((holder for holder in outwards(use) if isinstance(holder, ir.Call)), None)
    gated = next((b for b in use.block.outwards() if b.start == shut.start), None)
    others = [call for call in facts.calls if _is_on_default_path(call, shut, gated)]
    if not has_part(setting, "pauses"):
        if taker is None or gated is None or not has_part(setting, "limits"):
            return None
        # The same call in the other arm, with the limit left out.
        size = len(taker.args) + len(taker.keywords)
        twins = [c for c in others if c.callee.source_text == taker.callee.source_text]
        return next((c for c in twins if len(c.args) + len(c.keywords) < size), None)
    for call in others:
        if _loop_of(call.block) and (call.name in known("sleeps") or is_monitor_interval(setting)):
            return call
    if is_monitor_interval(setting):
        for call in facts.calls:
            is_wait = call.name in known("blocks") or parts(call.name)[:1] == ("wait",)
            is_later_loop = call.start >= shut.stop and call.name in known("sleeps")
            if call.start not in shut and (is_wait or (is_later_loop and _loop_of(call.block))):
                return call
    around = _loop_of(gated.parent) if gated else None
    is_pause = taker is not None and taker.name in known("sleeps")
    return around.test if around and is_pause and is_monitor_interval(setting) else None


def _is_on_default_path(call: ir.Call, shut: range, gated: Block | None) -> bool:
    """Whether a call runs in place of the gated code, and not as well."""
    if call.start in shut:
        return False
    if gated is None:  # the default path is the guard that returns early
        return any(block.exits and block.end == shut.start for block in call.block.outwards())
    in_other_arm = any(arm.holds(call.start) for arm in gated.arms)
    return in_other_arm or (gated.exits and call.start >= gated.end)


def _loop_of(block: Block | None) -> Block | None:
    around = block.outwards() if block else ()
    return next((each for each in around if each.kind is BlockKind.LOOP and each.test), None)
