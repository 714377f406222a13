"""Finds what a program sends ahead of the history: system prompts and tool lists.

Most are far from any SDK call, so they are also recognised by their shape and by their name.
"""

from collections.abc import Iterator

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.calls import callers
from ctxlint.code.identifiers import words_in
from ctxlint.code.ir import name_of
from ctxlint.code.ir_questions import facts_of, in_loop, words_of
from ctxlint.code.meanings import CONSTRUCTORS
from ctxlint.code.modules import defined_scope, mentions, words_matching
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.code.values import strings
from ctxlint.code.variables import definition_of
from ctxlint.findings import Confidence
from ctxlint.harness.announcements import TEMPLATE_SLOT
from ctxlint.harness.names import HISTORY_OPTIONS, is_history
from ctxlint.harness.occasions import is_occasional, precedes_dialogue
from ctxlint.harness.requests import library_sinks
from ctxlint.harness.sinks import Cadence, Sink
from ctxlint.harness.system_messages import (
    appends_system_message,
    is_sent_after_history,
    system_messages,
)
from ctxlint.harness.template_functions import template_functions
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import memo
from ctxlint.project.source import Kind, SourceFile

_GIVEN = lazy_pattern(rb"[\"']?\]?(?::\s(?!str\b|string\b|list\b|Optional)|=| \+?= )(?!None|\[\])")
_GIVEN_OR_SHORT = lazy_pattern(_GIVEN.pattern + rb"|,|\s*\}")  # as in `{ system, messages }`
_MADE = lazy_pattern(
    rb"\(|[\"']?\]?(?::[^=\n]+(?= = ))?(?::\s| ?\+?= ?)"
    rb"(?!None|null|str\b|string\b|Optional|[\w.]*(?i:system_?prompt)[,\n;)])"
)
_ADDED_TO = lazy_pattern(rb" \+ ")
_PROMPT_WORDS = (
    lazy_pattern(
        rb"ys(?:tem)?_?(?:[Pp]rompt|[Mm]essage|[Ii]nstructions?|[Cc]ontent"
        rb"|[Dd]ynamic|[Vv]olatile|[Ee]xtra|[Ss]uffix|[Bb]locks|[Tt]ext)\b"
    ),
    lazy_pattern(rb"YSTEM_(?:PROMPT|MESSAGE|INSTRUCTIONS?)\b"),
    lazy_pattern(rb"(?:et|uild|ompose)_?(?:[Tt]urn|[Aa]gent|[Dd]ynamic)?_?[Ii]nstructions\b"),
)
# A "system message" that is created or added is mostly a notice in a transcript.
_PROMPT_NAME = lazy_pattern(
    r"(?i)(?!_?(?:strip|remove|parse|split|count|estimate|redact|print|show))"
    r".*sys(?:tem)?_?(?:prompt|instructions?)|system_?(?:content|dynamic|volatile|extra|suffix|blocks|text)"
    r"|_?(?:get|build|compose)_?(?:turn|agent|dynamic)?_?instructions"
    r"|_?(?:(?:get|build)_?)?system_?message"
)
_HISTORY_SLOTS = (b"MessagesPlaceholder", b"placeholder")
_FILLING = words("partial invoke ainvoke stream astream format_messages formatMessages")
_SINGLE_ANSWERS = words("generate complete completion")
_OUTCOMES = words("result usage cost duration latency prompt_tokens input_tokens total_tokens")
_SERIALISES = lazy_pattern(r"(?i)_?(?:(?:to|as)_?(?:dict|json)|(?:seriali[sz]e|save|export)\w*)")
_OF_A_TEXT = words(
    "role message text content parts blocks prompt append instructions static dynamic"
)
_REQUEST_KEYS = HISTORY_OPTIONS | {"model", "tool_choice"}


@memo
def prefixes(file: SourceFile) -> list[Sink]:
    """Return a file's sinks, the surest first."""
    found = [*library_sinks(file), *system_messages(file), *_request_fields(file), *_named(file)]
    found += (*_agent_instructions(file), *_template_fillings(file), *template_functions(file))
    return list({sink.node: sink for sink in reversed(found)}.values())[::-1]


def _request_fields(file: SourceFile) -> Iterator[Sink]:
    """Yield `system` and `tools` where they are given beside the other parts of a request."""
    if file.words.isdisjoint((b"messages", b"history")):
        return
    for part in ("system", "tools"):
        for node in mentions(file, part, _GIVEN if file.kind is Kind.PYTHON else _GIVEN_OR_SHORT):
            if part == "system" and _describes_a_machine(node):
                continue
            if isinstance(node, ir.Field) and node.parent and node.name == part:
                beside = {name_of(entry) for entry in node.parent.children()}
                is_record = beside & _OUTCOMES or _SERIALISES.fullmatch(node.scope.name)
                if beside.isdisjoint(HISTORY_OPTIONS) and is_record:
                    continue  # the record of a run, or of an agent
                if beside & _REQUEST_KEYS or (part == "system" and any(map(is_history, beside))):
                    yield Sink(part, node.value)
            elif isinstance(node, ir.Binding) and _is_request_part(node, part):
                yield Sink(part, node.value, confidence=Confidence.MEDIUM)


def _describes_a_machine(entry: ir.Node) -> bool:
    """Tell a record such as `{"cpu": ..., "disk": ...}`, which no request takes for a prompt."""
    value = definition_of(entry.value) if isinstance(entry, (ir.Field, ir.Binding)) else None
    keys = [each.name for each in value.fields] if isinstance(value, ir.Record) else []
    return bool(keys) and all(key and words_in(key).isdisjoint(_OF_A_TEXT) for key in keys)


def _is_request_part(variable: ir.Binding, part: str) -> bool:
    """Recognise `request["system"] = ...`, and the variable in `complete(system, history)`."""
    if variable.path:
        return variable.path == (part,) and variable.name != ir.THIS
    calls = (read.parent for read in facts_of(variable).mentions.get(variable.name, ()))
    return part == "system" and any(
        isinstance(call, ir.Call) and any(is_history(name_of(each)) for each in call.args)
        for call in calls
    )


def _template_fillings(file: SourceFile) -> Iterator[Sink]:
    """Yield what is later given for a slot of a system message that a framework fills in."""
    if file.words.isdisjoint(_HISTORY_SLOTS):
        return
    texts = (text for sink in system_messages(file) for text in strings(sink.node))
    for slot in dict.fromkeys(name for text in texts for name in TEMPLATE_SLOT.findall(text)):
        for entry in mentions(file, slot):
            call = entry.parent.parent if isinstance(entry.parent, ir.Record) else entry.parent
            if isinstance(entry, ir.Field) and name_of(call) in _FILLING:
                is_called = defined_scope(entry.value) or entry.value.source_text.endswith(".now")
                cadence = Cadence.TURN if is_called else None
                yield Sink("system", entry.value, cadence, Confidence.MEDIUM)


def _agent_instructions(file: SourceFile) -> Iterator[Sink]:
    """Yield the `instructions` of an agent that is described to an unknown library."""
    if b"model" not in file.words or b"tools" not in file.words:
        return
    for node in mentions(file, "instructions", _GIVEN):
        beside = node.parent.children() if node.parent else ()
        if isinstance(node, ir.Field) and {"model", "tools"} <= set(map(name_of, beside)):
            yield Sink("system", node.value, confidence=Confidence.MEDIUM)


def _named(file: SourceFile) -> Iterator[Sink]:
    for name in words_matching(file, _PROMPT_WORDS):
        for node in mentions(file, name, _MADE) if _PROMPT_NAME.fullmatch(name) else ():
            if isinstance(node, (ir.Binding, ir.Field)) and not isinstance(
                node.value, (ir.Param, ir.Import)
            ):
                scope = defined_scope(node.value)
                is_late = is_sent_after_history(node)
                if not is_late and (scope is None or scope.kind is ScopeKind.FUNCTION):
                    yield Sink("system", node.value, confidence=Confidence.MEDIUM)
    # An agent's definition is copied with more text after its prompt.
    for node in mentions(file, "prompt", _ADDED_TO, (b".",)):
        if isinstance(node, ir.Field) and isinstance(node.value, ir.Concat):
            extends = name_of(node.value.parts[0]) == "prompt"
            if extends and "agent" in (node.scope.name + file.path).lower():
                yield Sink("system", node.value, confidence=Confidence.MEDIUM)


def usage(sink: Sink) -> tuple[Cadence, bool]:
    """Return how often a sink's value is computed, and whether it serves one request only."""
    if sink.cadence is not None:
        return sink.cadence, sink.one_shot
    if precedes_dialogue(sink.node) or _stands_beside_no_history(sink.node):
        return Cadence.SESSION, False
    return _usage_in(defined_scope(sink.node) or sink.node.scope, 3)


def _stands_beside_no_history(prompt: ir.Node) -> bool:
    """Recognise `{systemPrompt, messages: []}`, which starts a conversation."""
    options = prompt.parent.parent if isinstance(prompt.parent, ir.Field) else None
    entries = (each for each in options.children() if is_history(name_of(each))) if options else ()
    return any(
        isinstance(each, ir.Field) and isinstance(each.value, ir.Items) and not each.value.items
        for each in entries
    )


def _asks_once(function: Scope) -> bool:
    """Recognise `llm.generate(prompt=..., system_prompt=...)`, with no history and no tools."""
    facts = function.facts
    if "prompt" not in facts.mentions or any(map(is_history, facts.mentions)):
        return False
    asking = [
        call
        for call in facts.calls
        if call.option("prompt")
        and (call.option("system") or any("system" in words_of(each) for each in call.keywords))
    ]
    return bool(asking) and all(
        words_of(call) & _SINGLE_ANSWERS
        and not in_loop(call)
        and isinstance(call.option("tools"), (ir.Const, type(None)))
        for call in asking
    )


def _usage_in(scope: Scope, depth: int) -> tuple[Cadence, bool]:
    if scope.kind is not ScopeKind.FUNCTION:
        return Cadence.IMPORT, False
    if scope.name in CONSTRUCTORS:
        return Cadence.SESSION, False
    placed = (*system_messages(scope.file), *library_sinks(scope.file))
    uses = [
        (sink.cadence, sink.one_shot)
        for sink in placed
        if sink.node.scope is scope and sink.cadence is not None and sink.part == "system"
    ]
    if not uses and appends_system_message(scope):
        return Cadence.SESSION, False
    if not uses and _asks_once(scope):
        return Cadence.TURN, True
    if not uses and depth:
        uses = [
            (Cadence.SESSION, False) if is_occasional(call) else _usage_in(call.scope, depth - 1)
            for call in callers(scope)[:6]
        ]
    if not uses:
        return Cadence.TURN, False
    return max(cadence for cadence, _ in uses), all(once for _, once in uses)
