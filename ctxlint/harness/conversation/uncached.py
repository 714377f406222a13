"""The conversations that are sent to Claude with nothing that asks for caching."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.flow import Step
from ctxlint.code.identifiers import words_in
from ctxlint.code.ir import BlockKind, Node, name_of
from ctxlint.code.ir_questions import expanded, loop_around
from ctxlint.code.meanings import lineage
from ctxlint.code.modules import mentions, project_mentions
from ctxlint.code.scopes import Scope
from ctxlint.code.stale import is_out_of_use
from ctxlint.code.text_outline import scope_at
from ctxlint.code.unwired import is_in_unused_class, is_never_read, is_uncalled
from ctxlint.code.values import values
from ctxlint.code.variables import definition_of
from ctxlint.findings import Confidence
from ctxlint.harness.arguments import satisfying
from ctxlint.harness.conversation.loops import agent_loops
from ctxlint.harness.conversation.sending import ASIDE
from ctxlint.harness.conversation.tool_runs import runs_tool
from ctxlint.harness.conversation.turns import given_names
from ctxlint.harness.libraries import Caching
from ctxlint.harness.marker_reach import (
    borrows_a_marker,
    is_sealed,
    may_reach,
    switching_files,
)
from ctxlint.harness.markers import marker_sites
from ctxlint.harness.matching import CALLED, holds
from ctxlint.harness.model_call import ModelCall, call_of
from ctxlint.harness.model_makers import (
    answers_tool_calls,
    is_claude,
    is_for_other_makers,
    model_name,
)
from ctxlint.harness.names import is_history
from ctxlint.harness.origins import origins
from ctxlint.harness.requests import model_calls
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project, memo
from ctxlint.project.source import CODE, SourceFile

_SYSTEM_WORDS = (b"system", b"system_prompt", b"systemPrompt", b"SYSTEM_PROMPT")
_ONE_OFF = words("compact compaction compress summarize summarise summary title test ping health")
_CALL_WORDS = b"tool_call_id tool_use_id toolCallId tool_calls toolCalls tool_use".split()
_READING = (b".", b'.get("')
_LOOP_WORDS = (b"tool_calls", b"toolCalls", b"tool_use", b"assistant")
_ABOUT_CACHING = lazy_pattern(r"(?i)cach|ttl|retention")


class Uncached(Struct, frozen=True):
    call: ModelCall
    caching: Caching
    confidence: Confidence
    model: str | None  # where the code names one
    bare_system: Node | None = None  # where only this path leaves the marker out
    others: tuple[ModelCall, ...] = ()  # further calls that send a request built in the same place


def uncached_calls(file: SourceFile) -> Iterator[Uncached]:
    groups: dict[Node, list[Uncached]] = {}
    for found in _uncached(file):
        built = found.call.messages[0].node if found.call.messages else found.call.call
        groups.setdefault(built, []).append(found)
    for group in groups.values():
        first, *rest = sorted(group, key=lambda found: -found.confidence.rank)
        yield replace(first, others=tuple(found.call for found in rest))


def _uncached(file: SourceFile) -> Iterator[Uncached]:
    for call in model_calls(file):
        caching = call.library.caching
        if caching is None or not call.form.tools:
            continue
        switching = switching_files(file.project, call.library)
        bare_system = _bare_system(call) if switching == [file] else None
        in_reach = not bare_system and any(may_reach(each, call) for each in switching)
        if in_reach and not is_sealed(call):
            continue
        if any(satisfying(call.call, option, surely=False) for option in caching.options):
            continue
        conversation = _is_conversation(call)
        claude = is_claude(call, caching.claude) if conversation else None
        if conversation and claude:
            doubts = [conversation, claude, call.confidence]
            doubts += [Confidence.MEDIUM] if switching else []
            doubts += [Confidence.LOW] if is_out_of_use(file) or _is_an_unused_relay(call) else []
            doubts += (
                [Confidence.LOW] if is_in_unused_class(call.call) or _only_converts(call) else []
            )
            doubts += [Confidence.LOW] if is_for_other_makers(call) else []
            doubts += [Confidence.LOW] if borrows_a_marker(file) else []
            doubts += [Confidence.LOW] if _is_left_to_the_caller(call, caching) else []
            confidence = min(doubts, key=lambda each: each.rank)
            yield Uncached(call, caching, confidence, model_name(call), bare_system)


def _is_left_to_the_caller(call: ModelCall, caching: Caching) -> bool:
    """Tell a call for any maker's model, which hands on the options that could hold a marker."""
    if call.library.provider:
        return _relays_everything(call)
    if model_name(call):
        return False
    if not caching.fix:
        spread = (part for holder in call.holders for part in expanded(holder.node, 1))
        kept = any(isinstance(each, ir.Spread) and _is_a_field(each.value) for each in spread)
        return kept and not _is_built_without_options(call.call.scope.owner)
    given = call.call.option(caching.fix.partition(".")[0])
    return isinstance(given, ir.Attr) and not values(given, climbs=2)


def _relays_everything(call: ModelCall) -> bool:
    """Tell a wrapper that takes any further option, and that no loop is seen to send through."""
    function = call.call.scope.named
    if not any(param.rest == "**" for param in function.params) or not call.has_unseen_options:
        return False
    if call.history.accumulates or origins(call.messages, climbs=2).grows:
        return False
    return bool(call.messages) and not _serves_a_tool_loop(function)


def _is_a_field(options: Node) -> bool:
    return isinstance(options, ir.Attr) and name_of(options.base) == ir.THIS


def _is_built_without_options(provider: Scope | None) -> bool:
    """Tell a class that the project makes itself, and never with options that a user gives."""
    named = project_mentions(provider, provider.name, after=CALLED) if provider else ()
    builds = list(filter(None, map(call_of, named)))
    return bool(builds) and all(option.name for each in builds for option in each.keywords)


def _bare_system(call: ModelCall) -> Node | None:
    """Find a system prompt in one arm of a branch whose other arm holds every marker."""
    sites = marker_sites(call.call.file)
    for step in call.system if sites and len(call.system) > 1 else ():
        for block in step.node.block.outwards():
            tests = " ".join(arm.test.source_text for arm in block.arms if arm.test)
            if block.kind is not BlockKind.BRANCH or _ABOUT_CACHING.search(tests):
                continue
            for arm in block.arms:
                if arm is not block and all(arm.holds(site.written.start) for site in sites):
                    return step.node
    return None


def _is_conversation(call: ModelCall) -> Confidence | None:
    """Say how surely a call is made again and again with a growing history."""
    form = call.form
    if form.does != "request":
        loops = form.default_steps != 1 or call.given(form.step_limit)
        if (call.tools or _has_decorated_tools(call)) and loops and not _forces_one_tool(call):
            return Confidence.HIGH if form.does == "run" else Confidence.MEDIUM
        if form.does == "setup":
            return None
    if not call.messages:
        is_opaque = call.is_opaque or (call.library.provider and call.is_http)
        return Confidence.MEDIUM if is_opaque and _is_an_agents_provider(call) else None
    if not call.tools and words_in(call.call.scope.named.name) & _ONE_OFF:
        return None
    if _forces_one_tool(call):
        return None  # a history that grows here is that of retries
    if call.history.is_fixed:
        return Confidence.MEDIUM if _is_a_step_all_the_same(call) else None
    if call.history.accumulates:
        return Confidence.HIGH
    # A wrapper that hands on its caller's messages hands on that caller's markers too.
    handed_on = call.history.parameters and not (call.history.lists or call.history.calls)
    uses_tools = bool(call.tools)
    if uses_tools and (not handed_on or _serves_a_tool_loop(call.call.scope)):
        return Confidence.MEDIUM
    wider = origins(call.messages, climbs=2)
    if wider.accumulates or (uses_tools and wider.grows):
        return Confidence.MEDIUM
    asks_once = call.library.provider and not uses_tools and wider.is_written_out_by_callers
    if not asks_once and _is_an_agents_provider(call):
        return Confidence.MEDIUM
    return Confidence.LOW


def _is_a_step_all_the_same(call: ModelCall) -> bool:
    """Tell a provider that an agent asks at each step, with the run so far as a single message."""
    function = call.call.scope.named
    if not call.library.provider or words_in(function.name) & ASIDE:
        return False
    given = [param.name for scope in function.outwards() for param in scope.params]
    if not any("system" in words_in(name) for name in given):
        return False
    if any(map(is_history, given)):
        return True
    siblings = (each for each in model_calls(function.file) if each.library is call.library)
    is_the_only_way = all(each.history.is_fixed for each in siblings)
    return is_the_only_way and _has_a_loop_with_no_history(call.project)


@memo
def _has_a_loop_with_no_history(project: Project) -> bool:
    """Say whether an agent loop asks with a system prompt and a text, which it writes anew."""
    files = dict.fromkeys(f for word in _SYSTEM_WORDS for f in project.containing(word, CODE))
    turns = (loop.turn[0] for file in files for loop in agent_loops(file) if loop.turn)
    return any(
        any("system" in words_in(name) for name in given) and not any(map(is_history, given))
        for given in map(given_names, turns)
    )


def _has_decorated_tools(call: ModelCall) -> bool:
    """Recognise `@agent.tool` for the agent that a call makes."""
    agent = name_of(call.call.parent) if isinstance(call.call.parent, ir.Binding) else ""
    return bool(agent) and any(
        holds(call.call.file, f"@{agent}.{name}") for name in call.library.tool_decorators
    )


def _is_an_agents_provider(call: ModelCall) -> bool:
    """Tell a function that is handed a history, in a project that holds conversations."""
    function = call.call.scope.named
    if words_in(function.name) & (ASIDE | _ONE_OFF) or _forces_one_tool(call):
        return False
    params = (*call.history.parameters, *function.params)
    handed = [*params, *(part for step in call.messages for part in step.node.walk())]
    # A provider's own SDK is called with a history, whatever its name, unless one is written out.
    is_direct = (
        (call.library.provider or call.is_opaque) and function.params and not call.history.lists
    )
    if not (call.tools or is_direct or any(is_history(name_of(each)) for each in handed)):
        return False
    # Beside a request with tools, one without is for titles and summaries.
    siblings = (each for each in model_calls(function.file) if each.library is call.library)
    if not call.tools and any(each.tools for each in siblings):
        return False
    return _holds_conversations(call.project)


def _is_an_unused_relay(call: ModelCall) -> bool:
    """Tell a call in a spare function that nothing sends through."""
    function = call.call.scope.named
    if call.history.accumulates:
        return False
    if call.library.provider and not any(map(_is_called_for, model_calls(function.file))):
        return False  # a provider that is only offered to the project's users
    if not function.params or not function.name.strip("_")[:1].islower():
        return False
    if call.tools and len(model_calls(function.file)) == 1:
        return False  # the project's one way to a model, offered to its users
    return is_uncalled(function)


def _is_called_for(call: ModelCall) -> bool:
    function = call.call.scope.named
    return function.name not in ("", call.name) and not is_never_read(function)


def _holds_conversations(project: Project) -> bool:
    return answers_tool_calls(project) or _leads_conversations(project)


def _only_converts(call: ModelCall) -> bool:
    """Tell a client library, which translates the tool calls of its users and runs none."""
    converts = any(call.project.holds(word, CODE, _READING) for word in _CALL_WORDS)
    if call.form.does != "request" or not converts or _leads_conversations(call.project):
        return False
    return not origins(call.messages, climbs=2).accumulates


@memo
def _leads_conversations(project: Project) -> bool:
    """Say whether any code is an agent with tools, runs a tool call or keeps a reply in a list."""
    if project.some(_names_tools, b"Agent", CODE, (b"class ",)):
        return True
    if any(project.some(_runs_asked_tools, word, CODE) for word in _CALL_WORDS):
        return True
    if any(map(_is_kept_reply, project_mentions(project, "assistant", before=(b'"', b"'")))):
        return True
    files = (file for word in _LOOP_WORDS for file in project.containing(word, CODE))
    return any(map(agent_loops, dict.fromkeys(files)))


def _names_tools(file: SourceFile) -> bool:
    return b"tools" in file.words


def _runs_asked_tools(file: SourceFile) -> bool:
    places = (at for word in _CALL_WORDS for at in file.offsets(word))
    around = dict.fromkeys(scope_at(file, at).facts_at(at) for at in places)
    return any(runs_tool(call) for facts in around for call in facts.calls)


def _is_kept_reply(role: Node) -> bool:
    message = role.parent.parent if role.parent and name_of(role.parent) == "role" else None
    write = message.parent if message else None
    if not isinstance(write, ir.Call) or write.name not in ("append", "push"):
        return False
    # A converter fills a new list from the one that it runs over.
    sources = (part for b in write.block.outwards() if b.source for part in b.source.walk())
    return not any(is_history(name_of(part)) for part in sources)


def _serves_a_tool_loop(method: Scope) -> bool:
    """Say whether a loop hands a method a growing history, by way of an interface of its class."""
    interfaces = lineage(method.owner)[1:] if method.owner and method.name else []
    users = (f for cls in interfaces for f in method.project.containing(cls.name.encode(), CODE))
    calls = (
        node.parent
        for f in dict.fromkeys(users)
        for node in mentions(f, method.name, before=(b".",))
    )
    return any(
        origins(Step(sent) for sent in (call.option("messages"), *call.args[:1]) if sent).grows
        for call in calls
        if isinstance(call, ir.Call) and loop_around(call)
    )


def _forces_one_tool(call: ModelCall) -> bool:
    """A forced tool is a way to ask for one structured answer."""
    choices = [step.node for step in call.given(["tool_choice"])]
    if call.form.does == "setup":
        is_structured = "structured" in words_in(name_of(call.call.parent))
        made = map(definition_of, choices)
        fixed = (each for each in made if not isinstance(each, (ir.Call, ir.Choice)))
        return is_structured or any(ir.text_of(choice) != "auto" for choice in fixed)
    return bool(choices) and all(
        isinstance(choice, ir.Record) and choice.get("name") and choice.block is call.call.block
        for choice in choices
    )
