"""The conversations that are sent to Claude with nothing that asks for caching."""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.calls import callees
from ctxlint.code.flow import Flow, Step
from ctxlint.code.identifiers import words_in
from ctxlint.code.ir import BlockKind, Node, name_of
from ctxlint.code.ir_questions import loop_around
from ctxlint.code.meanings import library_names, lineage
from ctxlint.code.modules import mentions, module_of, project_mentions
from ctxlint.code.scopes import Scope
from ctxlint.code.stale import is_out_of_use
from ctxlint.code.unwired import is_never_read
from ctxlint.code.variables import definition_of
from ctxlint.findings import Confidence
from ctxlint.harness.arguments import satisfying
from ctxlint.harness.bundles import bundled_package
from ctxlint.harness.conversation.loops import agent_loops
from ctxlint.harness.conversation.sending import ASIDE
from ctxlint.harness.libraries import Caching
from ctxlint.harness.marker_reach import is_sealed, may_reach, switching_files
from ctxlint.harness.markers import marker_sites
from ctxlint.harness.matching import holds, mentions_at, occurrences
from ctxlint.harness.model_call import ModelCall
from ctxlint.harness.names import is_history
from ctxlint.harness.origins import origins
from ctxlint.harness.requests import model_calls
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project, memo
from ctxlint.project.source import CODE, SourceFile

_OTHER_MODEL = lazy_pattern(
    r"(?i)gpt-|gemini|deepseek|llama|qwen|mistral|nova-|grok"
    r"|glm|minimax|kimi|moonshot|zhipu"
)
_NAMES_CLAUDE = lazy_pattern(r"(?i)anthropic|claude")
_ONE_OFF = words("compact compaction compress summarize summarise summary title test ping health")
_RESULT_WORDS = (b"tool_use_id", b"tool_call_id", b"toolCallId")
_LOOP_WORDS = (b"tool_calls", b"toolCalls", b"tool_use", b"assistant")
_DEFAULT_MODEL = lazy_pattern(rb"(?i)\b(?:default_?|llm_)?model(?:_?name|_?id)?\b[^\n]*claude")
_MODEL_NAMES = (
    "model",
    "default_model",
    "defaultModel",
    "DEFAULT_MODEL",
    "model_name",
    "llm_model",
    "MODEL",
    "MODEL_NAME",
    "LLM_MODEL",
)
_SETTINGS_FILE = lazy_pattern(r"(?i)config|settings|defaults|constants|env\.")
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
        claude = _is_claude(call, caching.claude) if conversation else None
        if conversation and claude:
            doubts = [conversation, claude, call.confidence]
            doubts += [Confidence.MEDIUM] if switching else []
            doubts += [Confidence.LOW] if is_out_of_use(file) or _is_an_unused_relay(call) else []
            confidence = min(doubts, key=lambda each: each.rank)
            yield Uncached(call, caching, confidence, model_name(call), bare_system)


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
        is_opaque = call.library.provider and (call.is_http or call.has_unseen_options)
        return Confidence.MEDIUM if is_opaque and _is_an_agents_provider(call) else None
    if call.history.is_fixed:
        return None
    if not call.tools and words_in(call.call.scope.named.name) & _ONE_OFF:
        return None
    if call.history.accumulates:
        return Confidence.HIGH
    # A wrapper that hands on its caller's messages hands on that caller's markers too.
    handed_on = call.history.parameters and not (call.history.lists or call.history.calls)
    uses_tools = call.tools and not _forces_one_tool(call)
    if uses_tools and (not handed_on or _serves_a_tool_loop(call.call.scope)):
        return Confidence.MEDIUM
    wider = origins(call.messages, climbs=2)
    if wider.accumulates or (uses_tools and wider.grows) or _is_an_agents_provider(call):
        return Confidence.MEDIUM
    return Confidence.LOW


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
    is_direct = call.library.provider and function.params and not call.history.lists
    if not (call.tools or is_direct or any(is_history(name_of(each)) for each in handed)):
        return False
    # Beside a request with tools, one without is for titles and summaries.
    siblings = (each for each in model_calls(function.file) if each.library is call.library)
    if not call.tools and any(each.tools for each in siblings):
        return False
    return _holds_conversations(call.project)


def _is_an_unused_relay(call: ModelCall) -> bool:
    """Tell a call that any provider may serve, in a spare function that nothing sends through."""
    function = call.call.scope.named
    if call.library.provider or call.history.accumulates or function.decorators:
        return False
    if not function.params or not function.name.strip("_")[:1].islower():
        return False
    if function.name.startswith("__") or (function.owner and function.owner.bases):
        return False
    if call.tools and len(model_calls(function.file)) == 1:
        return False  # the project's one way to a model, offered to its users
    return is_never_read(function)


@memo
def _holds_conversations(project: Project) -> bool:
    """Say whether any code answers a tool call, keeps a reply in a list or has an agent loop."""
    if any(project.holds(word, CODE) for word in _RESULT_WORDS):
        return True
    if any(map(_is_kept_reply, project_mentions(project, "assistant", before=(b'"', b"'")))):
        return True
    files = (file for word in _LOOP_WORDS for file in project.containing(word, CODE))
    return any(map(agent_loops, dict.fromkeys(files)))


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
        return any(ir.text_of(choice) != "auto" for choice in choices)
    return bool(choices) and all(
        isinstance(choice, ir.Record) and choice.get("name") and choice.block is call.call.block
        for choice in choices
    )


class _ModelNames(Flow):
    most_climbs = 2
    most_steps = 500
    through_unknown = True

    def __init__(self) -> None:
        super().__init__()
        self.texts: list[str] = []
        self.local_texts: list[str] = []  # not those of callers, which may pick a provider
        self.makers: set[str] = set()

    def visit(self, step: Step) -> bool:
        node = step.node
        if (text := ir.text_of(node)) and not step.path and " " not in text:
            self.texts.append(text)
            self.local_texts += [text] * (not step.climbs)
        elif isinstance(node, ir.Call):
            names = [name.replace("()", "") for name in library_names(node.callee)]
            if any(bundled_package(each.file, each.start) for each in callees(node)):
                self.makers.add(node.name)
                return False
            self.makers.update(name.rpartition(".")[2] for name in names)
        return True


@memo
def _model_names(call: ModelCall) -> _ModelNames:
    flow = _ModelNames()
    flow.run(*call.model)
    return flow


def model_name(call: ModelCall) -> str | None:
    """Return the Claude model that a call may use, if the code names one."""
    return next((text for text in _model_names(call).texts if "claude-" in text), None)


def _is_claude(call: ModelCall, signs: Sequence[str]) -> Confidence | None:
    flow = _model_names(call)
    if call.library.provider == "anthropic":
        # Other makers serve the same protocol, and most of them cache without being asked.
        names = [
            call.call.file.path.rpartition("/")[2],
            *(s.name for s in call.call.scope.outwards()),
        ]
        own = [name for name in names if not _NAMES_CLAUDE.search(name)]
        other = not model_name(call) and any(map(_OTHER_MODEL.search, flow.local_texts + own))
        return Confidence.LOW if other else Confidence.HIGH
    if not call.model:
        by_default = "default" in signs and not call.has_unseen_options
        return Confidence.MEDIUM if by_default else None
    in_text = [sign for sign in signs if sign.islower() and sign not in ("default", "mostly")]
    if flow.makers.intersection(signs) or any(s in text for text in flow.texts for s in in_text):
        mixed = any(map(_OTHER_MODEL.search, flow.texts))
        return Confidence.MEDIUM if mixed else Confidence.HIGH
    chosen_here = all(_is_made_here(definition_of(step.node)) for step in call.model)
    if not chosen_here and not any(map(_OTHER_MODEL.search, flow.texts)):
        defaults = _default_models(call.project)
        if any(sign in text for text in defaults for sign in in_text):
            return Confidence.MEDIUM
        if "mostly" in signs and not flow.texts and call.project.holds(b"anthropic", CODE):
            return Confidence.MEDIUM
    packages = [] if chosen_here else [sign for sign in signs if "@" in sign or "_" in sign]
    for package in packages:
        last = package.rpartition("/")[2].encode()
        if any(holds(file, package) for file in call.project.containing(last, CODE)):
            return Confidence.MEDIUM
    return None


@memo
def _default_models(project: Project) -> list[str]:
    """Return the texts that settings give as the model, where flow cannot reach them."""
    entries = (
        node
        for file in project.containing(b"claude", CODE)
        for name in _MODEL_NAMES
        if _SETTINGS_FILE.search(file.path) or "default" in name.lower()
        if name.encode() in file.words
        for node in mentions_at(file, name, (m.start() for m in _DEFAULT_MODEL.finditer(file.data)))
        if isinstance(node, (ir.Binding, ir.Field)) and node.block.kind is BlockKind.BODY
    )
    places = (*entries, *_model_options(project))
    return [text for place in places for node in place.walk() if (text := ir.text_of(node))]


def _model_options(project: Project) -> Iterator[Node]:
    """Yield the defaults of the command-line options that choose the model."""
    for file in project.containing(b"model", CODE, (b"--",)):
        for at in occurrences(file, "--model") if b"claude" in file.words else ():
            calls = module_of(file).innermost(at).facts_at(at).calls
            for call in (each for each in calls if each.callee.end <= at < each.end):
                defaults = (call.option("default"), *call.args[:1], *call.args[2:3])
                yield from (each for each in defaults if each and " " not in each.source_text)


def _is_made_here(model: Node) -> bool:
    made = isinstance(model, ir.Call) and bool(name_of(model)) and bool(library_names(model))
    return made or isinstance(model, ir.Const)
