"""Which model a call asks for, and how surely that is Claude."""

from collections.abc import Iterator, Sequence

from ctxlint.code import ir
from ctxlint.code.calls import callees
from ctxlint.code.flow import Flow, Step
from ctxlint.code.ir import BlockKind, Node, name_of
from ctxlint.code.meanings import library_names
from ctxlint.code.modules import in_comment, module_of
from ctxlint.code.text_outline import scope_at
from ctxlint.code.variables import definition_of
from ctxlint.findings import Confidence
from ctxlint.harness.bundles import bundled_package
from ctxlint.harness.matching import holds, mentions_at, occurrences
from ctxlint.harness.model_call import ModelCall
from ctxlint.harness.requests import model_calls
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project, memo
from ctxlint.project.source import CODE, DATA, SourceFile

_OTHER_MODEL = lazy_pattern(
    r"(?i)gpt-|gemini|deepseek|llama|qwen|mistral|nova-|grok"
    r"|glm|minimax|kimi|moonshot|zhipu|groq|mimo"
)
_PROVIDER_MAKER = lazy_pattern(r"(?:Chat|create)[A-Z]")
_ROUTER = lazy_pattern(r"(?i)gateway|router|init_?chat_?model")
_NAMES_CLAUDE = lazy_pattern(r"(?i)anthropic|claude")
_DEFAULT_MODEL = lazy_pattern(rb"(?i)\b(?:default_?|llm_)?model(?:_?name|_?id)?\b[^\n]*claude")
_STORED_MODEL = lazy_pattern(
    rb"(?m)^( {0,4})\"?(?:default_?)?[Mm]odel(?:_name)?\"? ?[:=] ?[\"']?([\w./:-]+)"
)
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
_CASES = ("default", "mostly", "offered")
_BEFORE_A_MODEL = (b'"', b"'", b"anthropic/", b"anthropic:")
_AT_A_ROUTER = (b"anthropic/",)
_RESULT_WORDS = (b"tool_use_id", b"tool_call_id", b"toolCallId")
_VERSION = lazy_pattern(rb"-(?:\d|sonnet|opus|haiku)")
_DEPENDENCIES = lazy_pattern(rb'"dependencies": *\{([^{}]*)')
_SETTINGS_FILE = lazy_pattern(r"(?i)config|settings|defaults|constants|env\.")


class _ModelNames(Flow):
    most_climbs = 2
    most_steps = 500
    through_unknown = True

    def __init__(self) -> None:
        super().__init__()
        self.texts: list[str] = []
        self.local_texts: list[str] = []  # not those of callers, which may pick a provider
        self.texts_in: dict[SourceFile, list[str]] = {}  # the local ones, by file
        self.makers: set[str] = set()

    def visit(self, step: Step) -> bool:
        node = step.node
        if (text := ir.text_of(node)) and not step.path and " " not in text:
            self.texts.append(text)
            if not step.climbs:
                self.local_texts.append(text)
                self.texts_in.setdefault(node.file, []).append(text)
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


def is_claude(call: ModelCall, signs: Sequence[str]) -> Confidence | None:
    flow = _model_names(call)
    if call.library.provider == "anthropic":
        # Other makers serve the same protocol, and most of them cache without being asked.
        names = _names_around(call)
        own = [name for name in names if not _NAMES_CLAUDE.search(name)]
        # A class that is named for Claude may share its settings with those of other makers.
        texts = flow.local_texts if own == names else flow.texts_in.get(call.call.file, [])
        other = not model_name(call) and any(map(_OTHER_MODEL.search, texts + own))
        return Confidence.LOW if other else Confidence.HIGH
    if not call.model and not (call.has_unseen_options and (call.tools or call.is_opaque)):
        by_default = "default" in signs and not call.has_unseen_options
        return Confidence.MEDIUM if by_default else None
    in_text = [sign for sign in signs if sign.islower() and sign not in _CASES]
    if flow.makers.intersection(signs) or any(s in text for text in flow.texts for s in in_text):
        mixed = any(map(_OTHER_MODEL.search, flow.texts))
        return Confidence.MEDIUM if mixed else Confidence.HIGH
    is_traced = any(map(_PROVIDER_MAKER.match, flow.makers))
    models = [definition_of(step.node) for step in call.model]
    chosen_here = bool(models) and all(_is_made_here(model, is_traced) for model in models)
    # A router is made in place, and still serves whatever the settings name.
    is_open = not chosen_here or (not flow.texts and any(map(_ROUTER.search, flow.makers)))
    if is_open and not any(map(_OTHER_MODEL.search, flow.texts)):
        defaults = _default_models(call.project)
        if any(sign in text for text in defaults for sign in in_text):
            return Confidence.MEDIUM
    if is_open and "offered" in signs and _is_a_loop_for_any_maker(call, signs):
        return Confidence.MEDIUM
    # A setting that all providers share may default to a model that this one does not serve.
    served = flow.local_texts or any("." in text.partition("-")[0] for text in flow.texts)
    if "mostly" in signs and is_open and not served and call.project.holds(b"anthropic", CODE):
        return Confidence.MEDIUM
    packages = [] if chosen_here else [sign for sign in signs if "@" in sign or "_" in sign]
    for package in packages:
        last = package.rpartition("/")[2].encode()
        if any(holds(file, package) for file in call.project.containing(last, CODE)):
            return Confidence.MEDIUM
        if not flow.texts and package in _dependencies(call.project):
            return Confidence.MEDIUM  # a package of the same project may make the model
    return None


def _names_around(call: ModelCall) -> list[str]:
    scopes = call.call.scope.outwards()
    return [call.call.file.path.rpartition("/")[2], *(scope.name for scope in scopes)]


def _is_a_loop_for_any_maker(call: ModelCall, signs: Sequence[str]) -> bool:
    """Tell an agent's call whose model a user chooses, in a project that names one of Claude."""
    name = call.call.file.path.rpartition("/")[2].lower()
    is_for_openai = "openai" in name and "compat" not in name
    if is_for_openai or any(map(_OTHER_MODEL.search, _names_around(call))):
        return False
    # Where a project has native tools, a call that offers none does some job on the side.
    if not (call.tools or call.is_opaque) and answers_tool_calls(call.project):
        return False
    # Another maker's protocol reaches Claude only through a router, under the router's name for it.
    return _offers_claude(call.project, _BEFORE_A_MODEL if "claude" in signs else _AT_A_ROUTER)


def answers_tool_calls(project: Project) -> bool:
    return any(project.holds(word, CODE) for word in _RESULT_WORDS)


@memo
def _offers_claude(project: Project, leads: tuple[bytes, ...]) -> bool:
    return any(
        _VERSION.match(file.data, at + len(b"claude")) and not in_comment(file.data, at)
        for file in project.containing(b"claude", CODE, leads, _VERSION)
        for at in file.offsets_after(leads, b"claude")
        # An example in a docstring does not show that a router is in use.
        if leads != _AT_A_ROUTER or not scope_at(file, at).facts_at(at).sentence_at(at)
    )


@memo
def _dependencies(project: Project) -> list[str]:
    """Return the packages that the project needs at run time."""
    manifest = project.get("package.json")
    listed = _DEPENDENCIES.search(manifest.data) if manifest else None
    return listed[1].decode(errors="ignore").split('"') if listed else []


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
    texts = [text for place in places for node in place.walk() if (text := ir.text_of(node))]
    stored = (f for f in project.containing(b"claude", DATA) if _SETTINGS_FILE.search(f.path))
    return texts + [name for file in stored for name in _stored_models(file)]


def _stored_models(file: SourceFile) -> list[str]:
    """A model that is nested deeper than another is that of a helper, such as a judge."""
    found = _STORED_MODEL.findall(file.data)
    least = min((indent for indent, _ in found), default=b"")
    return [name.decode() for indent, name in found if indent == least]


def _model_options(project: Project) -> Iterator[Node]:
    """Yield the defaults of the command-line options that choose the model."""
    for file in project.containing(b"model", CODE, (b"--",)):
        for at in occurrences(file, "--model") if b"claude" in file.words else ():
            calls = module_of(file).innermost(at).facts_at(at).calls
            for call in (each for each in calls if each.callee.end <= at < each.end):
                defaults = (call.option("default"), *call.args[:1], *call.args[2:3])
                yield from (each for each in defaults if each and " " not in each.source_text)


def _is_made_here(model: Node, is_traced: bool) -> bool:
    """A factory whose result is known only by its annotation may give any model."""
    is_a_librarys = isinstance(model, ir.Call) and (is_traced or not callees(model))
    made = is_a_librarys and bool(name_of(model)) and bool(library_names(model))
    return made or isinstance(model, ir.Const) or _has_another_makers_prefix(model)


def _has_another_makers_prefix(model: Node) -> bool:
    """Recognise `f"ollama/{name}"`, which is no Claude whatever follows."""
    opening = model.parts[0] if isinstance(model, ir.Concat) and model.parts else None
    return bool(_OTHER_MODEL.search(ir.text_of(opening) or ""))


def is_for_other_makers(call: ModelCall) -> bool:
    """Tell an OpenAI client in a project that has another for Claude, or for a router."""
    if call.library.name != "openai" or b"openrouter" in call.call.file.data.lower():
        return False
    if any(map(_NAMES_CLAUDE.search, _model_names(call).local_texts)):
        return False
    if any("openrouter" in path.lower() for path in call.project.paths()):
        return True
    files = call.project.containing(b"anthropic", CODE)
    return any(each.library.provider == "anthropic" for file in files for each in model_calls(file))
