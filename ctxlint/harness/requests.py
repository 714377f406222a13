"""Finds a file's calls to models, and the system prompts and tools that they are given."""

from collections.abc import Iterator
from typing import Literal

from ctxlint.code import ir
from ctxlint.code.calls import callers, is_popular
from ctxlint.code.ir import Node
from ctxlint.code.ir_questions import facts_of, loop_around
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.code.variables import definition_of, shared_loop
from ctxlint.findings import Confidence
from ctxlint.harness.arguments import (
    functions_in,
    meets,
    option_holders,
    spellings,
)
from ctxlint.harness.callbacks import callback_texts
from ctxlint.harness.http_calls import http_calls
from ctxlint.harness.libraries import Callback, Every, Library, libraries
from ctxlint.harness.matching import named_uses, names_package
from ctxlint.harness.model_call import ModelCall, Named, call_of
from ctxlint.harness.names import ANY_HISTORY_WORD, is_history
from ctxlint.harness.occasions import is_occasional
from ctxlint.harness.sinks import Cadence, Sink
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project, memo
from ctxlint.project.source import Kind, SourceFile

_HISTORY = lazy_pattern(f"(?i){ANY_HISTORY_WORD}|session")
_MOST_CALLERS = 4
_CADENCES: dict[Every | None, Cadence | None] = {
    "session": Cadence.SESSION,
    "turn": Cadence.TURN,
    "request": Cadence.REQUEST,
    None: None,
}


@memo
def _by_last_step(project: Project, kind: Kind) -> dict[bytes, list[Named]]:
    index: dict[bytes, list[Named]] = {}
    for library in libraries(project):
        for form in library.calls:
            for name in (spelt for each in form.names for spelt in spellings(each, kind)):
                index.setdefault(_last_step(name), []).append((library, form, name))
    return index


@memo
def _callbacks(project: Project) -> list[tuple[Library, Callback, frozenset[bytes]]]:
    """Return each sort of callback with the words of which a file that has one holds some."""
    return [
        (library, each, frozenset(map(_last_step, each.decorators + each.events)))
        for library in libraries(project)
        for each in library.callbacks
    ]


def _last_step(name: str) -> bytes:
    return name.rpartition(".")[2].encode()


@memo
def model_calls(file: SourceFile) -> list[ModelCall]:
    """Return a file's SDK calls, framework constructors and posts to providers, in source order."""
    found: dict[ir.Call, ModelCall] = {}
    for each in (*_library_calls(file), *http_calls(file)):
        if each.call not in found or found[each.call].confidence.rank < each.confidence.rank:
            found[each.call] = each
    return sorted(found.values(), key=lambda each: each.call.start)


def _library_calls(file: SourceFile) -> Iterator[ModelCall]:
    index = _by_last_step(file.project, file.kind)
    for word in sorted(file.words.intersection(index)):
        for library, form, name in index[word]:
            for node, confidence in named_uses(file, library, name):
                call = call_of(node) or (_wrapper_of(node) if "." in name else None)
                if call is None or not meets(call, form.when):
                    continue
                found = ModelCall(call, library, form, confidence, option_holders(call))
                binds_tools = name.startswith("_.") and not form.system and found.tools
                if confidence is Confidence.HIGH or found.messages or found.system or binds_tools:
                    yield found
                elif found.is_opaque and names_package(file, library):
                    yield found  # the whole request is built out of sight


def _wrapper_of(node: Node) -> ir.Call | None:
    """Return the call in `with_retries(client.messages.create, model=...)`."""
    call = node.parent
    return call if isinstance(call, ir.Call) and call.args == [node] and call.keywords else None


@memo
def library_sinks(file: SourceFile) -> list[Sink]:
    """Return the values that a file hands to a library as its system prompt or its tools."""
    sinks = [sink for call in model_calls(file) for sink in call_sinks(call)]
    for library, callback, words in _callbacks(file.project):
        if not words.isdisjoint(file.words):
            texts = callback_texts(file, library, callback)
            sinks += [Sink("system", node, _CADENCES[callback.every]) for node in texts]
    return list(dict.fromkeys(sinks))


def call_sinks(call: ModelCall) -> Iterator[Sink]:
    """Yield a call's system prompt and tools."""
    form, confidence = call.form, call.confidence
    for place in form.system:
        for step in call.given([place]):
            listed = isinstance(step.node, ir.Items) and form.does == "setup"
            for node in step.node.children() if listed else [step.node]:
                functions = functions_in(node) if form.does == "setup" else []
                texts: list[Node] = [result for each in functions for result in each.results]
                for text in texts or [node] * ("()" in place):
                    yield Sink("system", text, _CADENCES[form.callable_every], confidence)
                if not functions and "()" not in place:
                    yield _sink(call, "system", node)
    for step in call.tools:
        yield _sink(call, "tools", step.node)


def _sink(call: ModelCall, part: Literal["system", "tools"], node: Node) -> Sink:
    one_shot = not call.tools and call.is_one_shot
    cadence = _CADENCES[call.form.every] or (Cadence.TURN if one_shot else _cadence(call, node))
    return Sink(part, node, cadence, call.confidence, one_shot=one_shot)


def _cadence(call: ModelCall, node: Node) -> Cadence | None:
    """Say how often an argument is computed, where the function that makes the call shows it."""
    scope, loop = call.call.scope, loop_around(call.call)
    if call.form.does == "setup" and scope.kind is ScopeKind.FUNCTION and not loop:
        # An agent that is handed an earlier history is made anew for each turn.
        resumed = call.messages or any(_HISTORY.search(param.name) for param in scope.params)
        return None if resumed or _is_made_for_a_history(call) else Cadence.SESSION
    if not loop and _starts_afresh(call):
        return Cadence.SESSION
    made = definition_of(node)
    if loop is None or made.scope is not scope:
        return None
    history = call.history
    if shared_loop(call.call, made):
        return Cadence.REQUEST if history.accumulates else None
    starts_here = history.lists and all(step.node.scope is scope for step in history.lists)
    return Cadence.SESSION if starts_here and not history.parameters else None


def _is_made_for_a_history(setup: ModelCall) -> bool:
    """Tell an agent whose maker, or the maker's caller, is given a history or resumes a session."""
    if setup.call.option("resume") or _outlives_the_call(setup.call.option("checkpointer")):
        return True
    function = setup.call.scope
    calls = (setup.call, *(() if is_popular(function) else callers(function)[:_MOST_CALLERS]))
    return any(not is_occasional(call) and _is_given_a_history(call.scope) for call in calls)


def _outlives_the_call(saver: Node | None) -> bool:
    """A store in memory that is made with the agent holds no earlier turn."""
    if saver is None:
        return False
    made = definition_of(saver)
    is_new = isinstance(made, ir.Call) and made.scope is saver.scope and "Memory" in made.name
    return not (is_new or isinstance(made, ir.Const))


def _is_given_a_history(function: Scope) -> bool:
    if function.kind is not ScopeKind.FUNCTION:
        return False
    params = {param.name for param in function.params}
    named = function.facts.mentions
    reads = (read for name in filter(is_history, named) for read in named[name])
    is_a_handler = not params.isdisjoint(("req", "request"))  # its history comes in the body
    return any(is_a_handler or ir.name_of(ir.place_of(read)[0]) in params for read in reads)


def _starts_afresh(call: ModelCall) -> bool:
    """Tell a run that is given one prompt, by a function that knows of no history."""
    if not call.call.option("prompt") or call.call.option("messages"):
        return False
    return not any(map(is_history, facts_of(call.call).mentions))
