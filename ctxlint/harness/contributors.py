"""The ways into a prompt that no call shows: a list of section makers, and a graph's state."""

from collections.abc import Iterator

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.calls import callback_source, methods_defined
from ctxlint.code.flow import Frame
from ctxlint.code.identifiers import words_in
from ctxlint.code.ir_questions import facts_of, in_loop, loop_around, words_of, words_under
from ctxlint.code.meanings import functions_meant
from ctxlint.code.modules import defined_scope, family, module_of, project_mentions, search_word
from ctxlint.code.scopes import Scope
from ctxlint.code.values import values
from ctxlint.code.variables import definition_of
from ctxlint.harness.names import is_history
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import memo

_MAKERS = words("section layer contributor fragment injector provider block source builder")
_LISTS_OF_MAKERS = words("sections layers contributors fragments injectors providers builders")
_OF_PROMPTS = words("prompt prompts context section sections layer layers contributor")
_STEADY, _LIVE = words("cacheable cached static stable"), words("dynamic volatile")
_MOST_MAKERS, _MOST_FILES = 16, 12
_KEYED = lazy_pattern(rb"[\"']?\]?(?::\s| = )")


@memo
def section_makers(call: ir.Call) -> list[Scope]:
    """Return the methods that `for layer in layers: layer.render(...)` may run."""
    if not isinstance(call.receiver, ir.Name) or not _is_a_maker(call.receiver):
        return []
    if not isinstance(definition_of(call.receiver), (ir.Index, ir.Param)):
        return []
    known = functions_meant(call.callee)
    if known and all(each.results for each in known) and not in_loop(call):
        return []  # one object, whose class is declared
    places = methods_defined(call.project, call.name, family(call.file))
    files = ((call.project.get(path), at) for path, at in places if words_in(path) & _OF_PROMPTS)
    methods = (module_of(file).innermost(at) for file, at in files if file)
    found = [each for each in methods if each.name == call.name and each is not call.scope.named]
    return found if len(found) <= _MOST_MAKERS else []


def picks_steady_sections(call: ir.Call) -> bool:
    """Recognise `layer.render() for layer in layers if layer.cacheable`."""
    if not isinstance(call.receiver, ir.Name) or not _is_a_maker(call.receiver):
        return False
    if (loop := loop_around(call)) is None:
        return False
    reads = facts_of(call).mentions.get(call.receiver.name, ())
    flags = (read.parent for read in reads if read.block in (loop, call.block))
    return any(map(_asks_for_steady, filter(None, flags)))


def _is_a_maker(item: ir.Name) -> bool:
    return not words_of(item).isdisjoint(_MAKERS)


def _asks_for_steady(flag: ir.Node) -> bool:
    is_denied = isinstance(flag.parent, ir.Op) and flag.parent.operator == "not"
    is_tested = (flag.parent.parent if flag.parent and is_denied else flag.parent) is None
    return is_tested and not words_of(flag).isdisjoint(_LIVE if is_denied else _STEADY)


def held_functions(call: ir.Call, frame: Frame | None) -> list[Scope]:
    """Return the functions that a loop over sections, or over providers of text, calls in turn."""
    item = call.receiver or call.callee
    made = definition_of(item) if isinstance(item, ir.Name) else None
    source = made.base if isinstance(made, ir.Index) else None
    if isinstance(made, ir.Param) and (given := callback_source(made, ())):
        source = given[0]
    if source is None or not words_under(source) & _LISTS_OF_MAKERS:
        return []
    held = (defined_scope(each.node) for each in values(call.callee, (), frame, climbs=1))
    return list(dict.fromkeys(filter(None, held)))


def state_updates(state: ir.Param, key: str) -> Iterator[ir.Field | ir.Binding]:
    """Yield what the nodes of a graph, or the code that starts it, put under a key of its state."""
    if state.name != "state" or is_history(key) or not _builds_a_graph(state):
        return
    kinds = family(state.file)
    if state.project.count(search_word(key), kinds) > _MOST_FILES:
        return
    for entry in project_mentions(state, key, kinds, _KEYED):
        if isinstance(entry, ir.Field) and isinstance(entry.parent, ir.Record):
            holder = entry.parent.parent
            if isinstance(holder, ir.Exit) or any(
                is_history(each.name or "") for each in entry.parent.fields
            ):
                yield entry
        elif isinstance(entry, ir.Binding) and entry.path == (key,) and entry.name != ir.THIS:
            yield entry


def _builds_a_graph(node: ir.Node) -> bool:
    return node.project.holds(b"StateGraph", family(node.file))
