"""Follows a list of messages forwards, to learn whether a request sends it as its history.

Cuts of a list are rare and requests are many, so this is cheaper than a walk back from each
request. The trail ends where the list becomes text, as it does for display or for a summary.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ctxlint.code import builtins, ir
from ctxlint.code.builtins import words
from ctxlint.code.calls import arguments_of, callees, callers, entered, passed, target_of
from ctxlint.code.identifiers import words_in
from ctxlint.code.ir import ANY, THIS, Block, Call, Node, Path, Write
from ctxlint.code.ir_questions import bindings_in, facts_of, loop_around, words_of
from ctxlint.code.meanings import members
from ctxlint.code.modules import defined_scope
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.code.variables import definition_of, reaching
from ctxlint.harness.conversation.turns import HISTORY, is_agent_run, is_turn
from ctxlint.harness.conversation.uses import (
    MOST_FILES,
    field_reads,
    likely_callers,
    variable_reads,
)
from ctxlint.harness.libraries import listed
from ctxlint.harness.names import HISTORY_OPTIONS, REQUEST_OPTIONS
from ctxlint.harness.requests import model_calls

_MOST_STEPS = 500
_LONGEST_PATH = 3
_KEEPING = builtins.SAME | words("map flatMap enumerate toReversed")
_RECORD_KEYS = words("id title created_at createdAt timestamp event type")
_REQUESTING = words(
    """request params kwargs options spec create chat complete completion acompletion stream
    generate call invoke ask query run send"""
)
_REQUEST_HOLDERS = words("kwargs params payload body request")
_WRITING = builtins.SERIALISERS | {"dump"}
_SAVING = words("save persist")
_LOADERS = ("get_messages", "load_messages", "getMessages", "loadMessages", "get_history")
_BUILDING = words("build request prepare context chat send turn")
_CONVERTING = words("to convert reconstruct rebuild sanitize sanitise normalize normalise repair")
_LOADING = words("load read get fetch")
# A call with a purpose of its own is a separate, short conversation.
ASIDE = words(
    """title name summary summarize summarise summarization extract classify judge evaluate reflect
    suggest suggestion suggestions count estimate print display show render log export preview"""
)


class Trail(NamedTuple):
    """The list is the part `path` of the value of `node`."""

    node: Node
    path: Path = ()
    previous: Trail | None = None
    entered_by: tuple[Call, ...] = ()

    def nodes(self) -> list[Node]:
        trail: Trail | None = self
        found = []
        while trail is not None:
            found.append(trail.node)
            trail = trail.previous
        return found[::-1]


def request_of(value: Node) -> Trail | None:
    """Return the way from a new list to a request that sends it."""
    return _Search().run([Trail(value)])


def request_of_changed(target: Node) -> Trail | None:
    """Return the way to a request from a list that is changed in place."""
    return _Search().run(_aliases(target, 3))


def is_aside(function: str) -> bool:
    """Summarising old results leaves a conversation that goes on."""
    own = words_in(function)
    return bool(own & ASIDE or {"check", "loop"} <= own) and not own & {"old", "older", "stale"}


def _is_sdk_history(node: Node) -> bool:
    return isinstance(node, ir.Attr) and node.name in listed(node.project, "history_fields")


def _is_modelled_history(option: ir.Field) -> bool:
    """Tell the option in which, by its library's model, a call takes the messages."""
    if option.name not in HISTORY_OPTIONS or not isinstance(option.parent, Call):
        return False
    forms = (each.form for each in model_calls(option.file) if each.call is option.parent)
    return any(option.name in form.messages for form in forms)


def _aliases(target: Node, depth: int) -> Iterator[Trail]:
    if _is_sdk_history(target):
        yield Trail(target)
    elif isinstance(target, ir.Attr):
        yield from map(Trail, field_reads(target.base, target.name))
    elif isinstance(target, ir.Index):
        yield from (trail._replace(path=(ANY,)) for trail in _aliases(target.base, depth))
    elif isinstance(target, ir.Choice):
        yield from _aliases(target.options[0], depth)
    elif isinstance(target, ir.Name):
        yield from map(Trail, variable_reads(target))
        for binding in reaching(target) if depth else ():
            value = binding.value
            if isinstance(value, ir.Param):
                yield from _aliases_in_callers(value, depth - 1)
            elif binding.write is Write.ASSIGN and not binding.path:
                yield from _aliases(value, depth - 1)


def _aliases_in_callers(param: ir.Param, depth: int) -> Iterator[Trail]:
    for call in callers(param.scope)[:MOST_FILES]:
        for argument, _ in passed(call, param):
            yield from _aliases(argument, depth)


class _Search:
    def __init__(self) -> None:
        self.sources: deque[Iterator[Trail]] = deque()
        self.seen: set[tuple[Node, Path, tuple[Call, ...]]] = set()
        self.found: Trail | None = None

    def run(self, starts: Iterable[Trail]) -> Trail | None:
        """Search breadth first. Each source is lazy, so that far files are parsed last."""
        self.sources.append(iter(starts))
        while self.sources and not self.found and len(self.seen) < _MOST_STEPS:
            source = self.sources.popleft()
            trail = next(source, None)
            if trail is None:
                continue
            # A helper that is entered from another call returns to another place.
            key = (trail.node, trail.path, trail.entered_by[-1:])
            if key not in self.seen and len(trail.path) <= _LONGEST_PATH:
                self.seen.add(key)
                if not is_aside(trail.node.scope.name):
                    self.sources.append(self._onwards(trail))
            self.sources.append(source)
        return self.found

    def _onwards(self, trail: Trail) -> Iterator[Trail]:
        node, path, parent = trail.node, trail.path, trail.node.parent

        def to(nodes: Iterable[Node], path: Path = path) -> Iterator[Trail]:
            return (Trail(each, path, trail, trail.entered_by) for each in nodes)

        if not path and _is_sdk_history(node):
            self.found = trail
        elif isinstance(node, ir.Binding):
            yield from self._stored(trail, node)
        elif isinstance(parent, ir.Exit):
            yield from _returned(trail, parent)
        elif (
            isinstance(parent, (ir.Binding, ir.Spread))
            or (isinstance(parent, ir.Choice) and node is not parent.test)
            or (isinstance(parent, ir.Slice) and node is parent.base)
        ):
            yield from to([parent])
        elif isinstance(parent, (ir.Items, ir.Concat)):
            joined = isinstance(node, ir.Spread) or isinstance(parent, ir.Concat)
            is_written_out = isinstance(parent.parent, Call) and parent.parent.name in _WRITING
            if joined and not path and not is_written_out and _opens_with_system(parent):
                self.found = Trail(parent, (), trail)
            elif not (isinstance(parent, ir.Concat) and parent.interpolated):
                place = str(parent.children().index(node)) if _is_gathered(parent) else ANY
                yield from to([parent], path if joined else (place, *path))
        elif isinstance(parent, ir.Field) and node is parent.value:
            yield from self._in_field(trail, parent)
        elif isinstance(parent, ir.Index) and node is parent.base:
            if path[:1] == (ANY,):
                yield from to([parent], path[1:])
            elif parent.key is None and not path:
                yield from to(_built_by(parent.block))
        elif isinstance(parent, ir.Op) and parent.operator == "in" and not path:
            yield from to(_built_by(loop) if (loop := loop_around(parent)) else ())
        elif isinstance(parent, ir.Attr):
            yield from self._member(trail, parent)
        elif isinstance(parent, Call) and node is not parent.callee:
            yield from self._given(trail, parent, node)

    def _member(self, trail: Trail, member: ir.Attr) -> Iterator[Trail]:
        path, call = trail.path, member.parent
        if isinstance(call, Call) and call.callee is member:
            if member.name in _KEEPING:
                yield Trail(call, path, trail, trail.entered_by)
            elif member.name in builtins.ELEMENT and path[:1] == (ANY,):
                yield Trail(call, path[1:], trail, trail.entered_by)
            elif member.name == "forEach" and call.args and not path:
                callback = defined_scope(call.args[0])
                groups = callback.facts.bindings.values() if callback else ()
                yield from (Trail(b, (), trail) for group in groups for b in group if b.call)
        elif path:
            # A value that is taken apart has several readers, and knows only the last.
            names = ("0", "1", "2") if path[0] == ANY else path[:1]
            for part in (n for name in names for n in facts_of(member).mentions.get(name, ())):
                if isinstance(part, ir.Attr) and part.base is trail.node:
                    yield Trail(part, path[1:], trail, trail.entered_by)

    def _in_field(self, trail: Trail, field: ir.Field) -> Iterator[Trail]:
        holder = field.parent
        siblings = {ir.name_of(each) for each in holder.children()} if holder else set()
        is_saved = words_in(field.scope.name) & _SAVING
        is_sent = field.name in HISTORY_OPTIONS and siblings & REQUEST_OPTIONS and not is_saved
        if not trail.path and not is_sent and _is_modelled_history(field):
            self.found = Trail(field, (), trail)
        elif not trail.path and is_sent:
            own = words_of(holder)
            if not siblings & _RECORD_KEYS and (not own or own & _REQUESTING) and not own & ASIDE:
                self.found = Trail(field, (), trail)
        elif isinstance(holder, Call):
            yield from self._given(trail, holder, field)
        elif holder is not None:
            path = trail.path if field.name is None else (field.name, *trail.path)
            yield Trail(holder, path, trail, trail.entered_by)

    def _given(self, trail: Trail, call: Call, argument: Node) -> Iterator[Trail]:
        path = trail.path
        keyword = argument.name if isinstance(argument, ir.Field) else None
        is_option = len(path) == 1 and bool(words_in(path[0]) & HISTORY)
        # Our own code shows whether it reads such an option.
        whole = not path or (is_option and (path[0] in HISTORY_OPTIONS or not callees(call)))
        asks = whole and (is_turn(call, has_history=True) or is_agent_run(call))
        if asks and not words_of(call) & ASIDE:
            self.found = Trail(call.callee, (), trail)
            return
        writes = [b for group in facts_of(call).bindings.values() for b in group if b.call is call]
        yield from (Trail(b, path, trail, trail.entered_by) for b in writes if b.value is argument)
        if not path and _hands_back(call, argument):
            yield Trail(call, path, trail, trail.entered_by)
        is_opaque = call.name in builtins.OPAQUE and ir.name_of(call.receiver) != "Promise"
        if writes or is_opaque or words_of(call) & ASIDE:
            return
        if call.name in _KEEPING:
            yield Trail(call, path, trail, trail.entered_by)
        elif call.name in _WRITING and not path:
            yield from _read_back(trail, call.scope)
        elif call.name not in builtins.TEXT:
            scopes = callees(call)
            if keyword and (not scopes or scopes[0].kind is ScopeKind.CLASS):
                yield Trail(call, (keyword, *path), trail, trail.entered_by)
            elif not scopes and not path and words_of(target_of(call)) & {"messages"}:
                yield Trail(call, path, trail, trail.entered_by)  # a library's converter
            for function in filter(None, map(entered, scopes)):
                yield from _into(trail, call, function)

    def _stored(self, trail: Trail, binding: ir.Binding) -> Iterator[Trail]:
        place = (*binding.path, ANY) if binding.write is Write.INSERT else binding.path
        is_listed = binding.key is None or ir.name_of(binding.call) == "insert"
        if binding.write is Write.INSERT and is_listed and not trail.path:
            place = binding.path  # an element of a loop over the list
        path = (*place, *trail.path)
        if path in (("messages",), ("contents",)) and words_in(binding.scope.name) & _SAVING:
            yield from _loaded_again(trail, binding.scope)
        elif path in (("messages",), ("contents",)) and words_in(binding.name) & _REQUEST_HOLDERS:
            self.found = trail
            return
        if not path and binding.write is not Write.ASSIGN and (opening := _opening_of(binding)):
            self.found = Trail(opening, (), trail)
            return
        if binding.name != THIS:
            for read in variable_reads(binding):
                if read.scope is not binding.scope or binding in reaching(read):
                    yield Trail(read, path, trail, trail.entered_by)
        if binding.call and not path:
            yield from (each._replace(previous=trail) for each in _filled_for_callers(binding))
        named = [index for index, step in enumerate(place) if step != ANY]
        if binding.scope.kind is ScopeKind.CLASS:
            named, path = [0], (binding.name, *path)
        if named:
            last = named[-1]
            name = THIS if binding.scope.kind is ScopeKind.CLASS else binding.name
            holder = ir.Name(
                binding.start, binding.end, binding.block, path[last - 1] if last else name
            )
            for use in field_reads(holder, path[last]):
                yield Trail(use, path[last + 1 :], trail)


def _filled_for_callers(addition: ir.Binding) -> Iterator[Trail]:
    """Yield the lists that callers give to a function which adds to them."""
    for param in addition.scope.params if addition.scope.kind is ScopeKind.FUNCTION else ():
        if param.name == addition.name:
            yield from _aliases_in_callers(param, 2)


def _is_gathered(values: Node) -> bool:
    return isinstance(values.parent, Call) and ir.name_of(values.parent.receiver) == "Promise"


def _hands_back(call: Call, history: Node) -> bool:
    """Tell `history = maybe_summarize(history)` and `messages = to_messages(history)`."""
    own, taker = words_of(call), call.parent
    if not isinstance(taker, ir.Binding):
        return False
    if own & ({"maybe", "if"} | _CONVERTING) and ir.name_of(taker) == ir.name_of(history):
        return True
    return "messages" in own & words_of(taker) and bool(own & _CONVERTING)


def _into(trail: Trail, call: Call, function: Scope) -> Iterator[Trail]:
    if len(trail.entered_by) < 4:
        for param in function.params:
            if any(value is trail.node for value, _ in passed(call, param)) and not param.rest:
                yield Trail(param, trail.path, trail, (*trail.entered_by, call))


def _returned(trail: Trail, exit: ir.Exit) -> Iterator[Trail]:
    function = exit.scope
    if exit.keyword != "return":
        return
    if trail.entered_by:
        yield Trail(trail.entered_by[-1], trail.path, trail, trail.entered_by[:-1])
    elif function.definition and ir.name_of(factory := function.definition.parent) == "defaultdict":
        yield Trail(factory or exit, (ANY, *trail.path), trail)
    elif not function.name and (wrapper := _wrapper_of(function)):
        yield Trail(wrapper, trail.path, trail)
    elif function.is_getter:
        holder = ir.Name(exit.start, exit.end, exit.block, THIS)
        yield from (Trail(use, trail.path, trail) for use in field_reads(holder, function.name))
    else:
        yield from (Trail(call, trail.path, trail) for call in likely_callers(function))


def _wrapper_of(callback: Scope) -> Call | None:
    """Return the call that runs a callback once and gives its result, as a transaction does."""
    call = callback.definition.parent if callback.definition else None
    return call if isinstance(call, Call) and call.name not in _KEEPING else None


def _built_by(loop: Block) -> Iterator[Node]:
    """Yield the lists that a loop or a comprehension fills."""
    bindings = bindings_in(loop)
    for binding in bindings:
        if binding.call and not isinstance(binding.value, (ir.Concat, ir.Const)):
            yield binding
    for variable in (binding.name for binding in bindings if binding.declared):
        for read in facts_of(loop).mentions.get(variable, ()):
            node: Node | None = read if loop.holds(read.start) else None
            while node is not None and node.block is not loop.parent:
                node = node.parent
            if isinstance(node, ir.Items):
                yield node


def _read_back(trail: Trail, writer: Scope) -> Iterator[Trail]:
    """Follow a list through a file that one function both loads and saves on each turn."""
    for save in callers(writer)[:MOST_FILES]:
        for load in facts_of(save).calls:
            earlier = words_of(load) & _LOADING and load.start < save.start
            if earlier and any(each.parent is writer.parent for each in callees(load)):
                yield Trail(load, (), trail)


def _loaded_again(trail: Trail, writer: Scope) -> Iterator[Trail]:
    """Follow a list through a store from which it is read for use, and not to resume a session."""
    cls = writer.owner
    loaders = (defined_scope(b.value) for name in _LOADERS if cls for b in members(cls, name))
    for call in (call for each in loaders if each for call in likely_callers(each)):
        is_wrapped = isinstance(call.parent, ir.Exit) and call.scope.name in _LOADERS
        for use in likely_callers(call.scope) if is_wrapped else [call]:
            is_kept = isinstance(use.parent, ir.Binding) and use.parent.path
            if not is_kept and words_in(use.scope.name) & _BUILDING:
                yield Trail(use, (), trail)


def _opening_of(addition: ir.Binding) -> Node | None:
    """Return the display, with a system message first, of the local list that is added to."""
    made = (each.value for each in facts_of(addition).bindings.get(addition.name, ()))
    lists = (each for each in made if isinstance(each, ir.Items) and each.items)
    return next(filter(_opens_with_system, lists), None)


def _opens_with_system(joined: ir.Items | ir.Concat) -> bool:
    first = joined.children()[0]
    while isinstance(first, ir.Items) and first.items:
        first = first.items[0]
    first = definition_of(first)
    if isinstance(first, Call):
        return first.name in ("SystemMessage", "system") and bool(
            arguments_of(first) or first.keywords
        )
    return isinstance(first, ir.Record) and ir.text_of(first.get("role")) in ("system", "developer")
