"""The calls that send a request to a model or set up an agent, and what each is given."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import Literal

from msgspec import Struct

from ctxlint.code import ir
from ctxlint.code.builtins import SERIALISERS
from ctxlint.code.calls import target_of
from ctxlint.code.flow import Step
from ctxlint.code.ir import Node
from ctxlint.code.ir_questions import loop_around
from ctxlint.code.scopes import ScopeKind
from ctxlint.code.variables import definition_of, reaching, shared_loop
from ctxlint.findings import Confidence, Span
from ctxlint.harness.arguments import (
    functions_in,
    given,
    has_unseen_options,
    is_off,
    meets,
    option_holders,
    spellings,
)
from ctxlint.harness.bundles import bundled_package
from ctxlint.harness.callbacks import callback_texts
from ctxlint.harness.libraries import Callback, CallModel, Every, Library, libraries
from ctxlint.harness.matching import holds, mentions_at, named_uses, names_package, occurrences
from ctxlint.harness.names import ANY_HISTORY_WORD
from ctxlint.harness.origins import Origins, origins
from ctxlint.harness.sinks import Cadence, Sink
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project, memo
from ctxlint.project.source import CODE, Kind, SourceFile

_BODY_OPTIONS = ("json", "body", "data", "content")
_PYTHON_BODY = lazy_pattern(
    rb"=(?:(?<=json=)(?!True|False)|json\.dumps|(?<=body=)\w+[,)]"
    rb"|(?:(?<=data=)|(?<=content=))\w*(?:body|payload|data)[,).])"
)
_SCRIPT_BODY = lazy_pattern(rb"body(?::|,\n| \})|\.post[(<]")
_HISTORY = lazy_pattern(f"(?i){ANY_HISTORY_WORD}|session")
_URL_PATH = lazy_pattern(r"(?<![/:])/(?!/)[\w/.-]*\w|:[a-zA-Z]+Content")
# In a bundle, an endpoint says nothing about a request that stands further from it than this.
_ENDPOINT_REACH = 40_000
_BODY_REACH = 8000
_MESSAGES_KEY = lazy_pattern(rb"messages(?:[\"']:|: (?![\w.]+\[[\]\w])|,\n| \}|, \w+[:, ])")
_SENDING = lazy_pattern(r"(?i)post|fetch|request|send|http|stream|sse|call|json|api")
_OTHER_PATH = lazy_pattern(r"count_tokens|batches")
_NAMED_FOR_CLAUDE = lazy_pattern(rb"(?:def|function|class) \w*?(?i:anthropic|claude)")
_HTTP_WORDS = (b"fetch", b"post", b"urlopen", b"POST")
_MOST_SENDERS = 6
_CADENCES: dict[Every | None, Cadence | None] = {
    "session": Cadence.SESSION,
    "turn": Cadence.TURN,
    "request": Cadence.REQUEST,
    None: None,
}


class ModelCall(Struct, frozen=True, eq=False):
    """A call that a library model describes. Arguments are the steps at which each is written."""

    call: ir.Call
    library: Library
    form: CallModel
    confidence: Confidence
    holders: Sequence[Step]  # the keywords, objects or HTTP body that hold its options
    is_http: bool = False

    @property
    def project(self) -> Project:
        return self.call.project

    @property
    def span(self) -> Span:
        """The name that is called."""
        return target_of(self.call).span

    @property
    def name(self) -> str:
        callee = target_of(self.call)
        return ir.name_of(callee.base if isinstance(callee, ir.Index) else callee)

    def given(self, places: Iterable[str]) -> list[Step]:
        """Return what is written at any of some places, such as `config.tools`, but for nulls."""
        return [step for place in places for step in _given(self, place) if not is_off(step)]

    @property
    def has_unseen_options(self) -> bool:
        """Some of its options are spread from a value that the code here does not show."""
        return has_unseen_options(self.holders)

    @property
    def system(self) -> list[Step]:
        return self.given(self.form.system)

    @property
    def tools(self) -> list[Step]:
        return self.given(self.form.tools)

    @property
    def messages(self) -> list[Step]:
        return self.given(self.form.messages)

    @property
    def model(self) -> list[Step]:
        return self.given(self.form.model)

    @property
    def settings(self) -> dict[str, list[Step]]:
        """The options whose change loses the cache."""
        return {place: found for place in self.form.settings if (found := self.given([place]))}

    @property
    def markers(self) -> list[Step]:
        """The cache markers that flow into the request, in cache order."""
        return self.given(self.form.markers)

    @property
    def cache_key(self) -> list[Step]:
        return self.given(self.library.cache_keys)

    @property
    def history(self) -> Origins:
        """Where the list of messages comes from."""
        return _history(self)

    @property
    def is_one_shot(self) -> bool:
        """It sends one request, whose messages are all written out in place."""
        return self.form.does == "request" and self.history.is_fixed


@memo
def _given(call: ModelCall, place: str) -> list[Step]:
    return given(call.call, call.holders, place, climbs=int(_is_built_by_caller(call)))


@memo
def _is_built_by_caller(call: ModelCall) -> bool:
    """A function that only sends a request is handed all of it."""
    sender = call.call.scope
    if call.is_http and sender.file.data.count(f"{sender.name}(".encode()) > _MOST_SENDERS:
        return False  # it posts all sorts of things
    places = call.form.messages[:1] if call.form.does == "request" else ()
    return any(not given(call.call, call.holders, place) for place in places)


@memo
def _history(call: ModelCall) -> Origins:
    return origins(call.messages)


Named = tuple[Library, CallModel, str]
Endpoint = tuple[int, Library, CallModel]  # with the offset at which a file names it


@memo
def _by_last_step(project: Project, kind: Kind) -> dict[bytes, list[Named]]:
    index: dict[bytes, list[Named]] = {}
    for library in libraries(project):
        for form in library.calls:
            for name in (spelt for each in form.names for spelt in spellings(each, kind)):
                index.setdefault(_last_step(name), []).append((library, form, name))
    return index


@memo
def _endpoints(project: Project) -> list[Named]:
    return [
        (library, form, url)
        for library in libraries(project)
        for form in library.calls
        for url in form.urls
    ]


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
    for each in (*_library_calls(file), *_http_calls(file)):
        if each.call not in found or found[each.call].confidence.rank < each.confidence.rank:
            found[each.call] = each
    return sorted(found.values(), key=lambda each: each.call.start)


def _library_calls(file: SourceFile) -> Iterator[ModelCall]:
    index = _by_last_step(file.project, file.kind)
    for word in sorted(file.words.intersection(index)):
        for library, form, name in index[word]:
            for node, confidence in named_uses(file, library, name):
                call = _call_of(node) or (_wrapper_of(node) if "." in name else None)
                if call is None or not meets(call, form.when):
                    continue
                found = ModelCall(call, library, form, confidence, option_holders(call))
                binds_tools = name.startswith("_.") and not form.system and found.tools
                if confidence is Confidence.HIGH or found.messages or found.system or binds_tools:
                    yield found
                elif library.provider and names_package(file, library) and found.has_unseen_options:
                    yield found  # the whole request is built out of sight


def _call_of(node: Node) -> ir.Call | None:
    if isinstance(node.parent, ir.Index) and node.parent.base is node:
        node = node.parent  # `Agent[Deps](...)`
    call = node.parent
    return call if isinstance(call, ir.Call) and target_of(call) is node else None


def _wrapper_of(node: Node) -> ir.Call | None:
    """Return the call in `with_retries(client.messages.create, model=...)`."""
    call = node.parent
    return call if isinstance(call, ir.Call) and call.args == [node] and call.keywords else None


def _http_calls(file: SourceFile) -> Iterator[ModelCall]:
    endpoints = [
        (at, library, form)
        for library, form, url in _endpoints(file.project)
        if holds(file, url) and form.messages[0].encode() in file.words
        for at in occurrences(file, url)
        if not bundled_package(file, at)
    ]
    endpoints = endpoints or list(_endpoints_by_name(file))
    if not endpoints:
        return
    pattern = _PYTHON_BODY if file.kind is Kind.PYTHON else _SCRIPT_BODY
    offsets = [
        match.start()
        for match in pattern.finditer(file.data)
        if any(abs(at - match.start()) < _ENDPOINT_REACH for at, _, _ in endpoints)
    ]
    sent: set[Node] = set()
    for call, body in _posts(file, offsets):
        paths = _paths(call)
        named = [e for e in endpoints if any(path.endswith(e[2].urls) for path in paths)]
        if paths and not named and not any(path.endswith(_ends(endpoints)) for path in paths):
            continue  # another endpoint
        near = named or _endpoints_beside(call, endpoints) or endpoints
        _, library, form = min(near, key=lambda entry: abs(entry[0] - call.start))
        sure = len({entry[2] for entry in near}) == 1
        confidence = Confidence.HIGH if named else Confidence.MEDIUM if sure else Confidence.LOW
        found = ModelCall(call, library, form, confidence, [Step(body)], is_http=True)
        if found.messages and (found.model or (named and not form.model)):
            sent.update(step.node for step in found.messages if sure or named)
            if (
                sure
                or named
                or not any(_endpoints_beside(s.node, endpoints) for s in found.messages)
            ):
                yield found
    yield from _bodies_sent_elsewhere(file, endpoints, sent)


def _endpoints_by_name(file: SourceFile) -> Iterator[Endpoint]:
    """Yield the functions and classes named for a provider whose address is in another file."""
    if b"max_tokens" not in file.words or file.words.isdisjoint(_HTTP_WORDS):
        return
    for library, form, url in _endpoints(file.project):
        if library.provider != "anthropic" or names_package(file, library):
            continue
        places = [match.end() for match in _NAMED_FOR_CLAUDE.finditer(file.data)]
        users = file.project.containing(b"anthropic", CODE) if places else []
        if any(holds(user, url) for user in users):
            yield from ((at, library, form) for at in places)
            return


def _endpoints_beside(node: Node, endpoints: list[Endpoint]) -> list[Endpoint]:
    """Return the endpoints named in the nearest function or class around a node that has any."""
    scopes = (scope for scope in node.scope.outwards() if scope.kind is not ScopeKind.MODULE)
    named = ([e for e in endpoints if scope.start <= e[0] < scope.end] for scope in scopes)
    return next(filter(None, named), [])


def _bodies_sent_elsewhere(
    file: SourceFile, endpoints: list[Endpoint], sent: set[Node]
) -> Iterator[ModelCall]:
    """Yield the bodies that are built beside an endpoint and left to a helper or a base class."""
    places = (match.start() for match in _MESSAGES_KEY.finditer(file.data))
    near = [at for at in places if any(abs(at - e[0]) < _BODY_REACH for e in endpoints)]
    for entry in mentions_at(file, "messages", near):
        body = entry.parent
        if not isinstance(entry, ir.Field) or not isinstance(body, ir.Record):
            continue
        if entry.value in sent or not body.get("model"):
            continue
        beside = _endpoints_beside(body, endpoints)
        is_beside = bool(beside)
        beside = beside or endpoints
        if _has_own_system(body):
            beside = [e for e in beside if "system" in e[2].system] or beside
        _, library, form = beside[0]
        if any(e[2] is not form for e in beside) or not (is_beside or body.get("max_tokens")):
            continue
        if call := _taker_of(body):
            holder = next((arg for arg in call.args if _is_read_of(arg, body)), body)
            yield ModelCall(call, library, form, Confidence.MEDIUM, [Step(holder)], is_http=True)


def _has_own_system(body: ir.Record) -> bool:
    """Tell a body with a system prompt beside its messages, which few protocols allow."""
    holder = body.parent
    if body.get("system") or not isinstance(holder, ir.Binding):
        return bool(body.get("system"))
    later = [write for write in body.scope.bindings(holder.name) if write.start > holder.start]
    own = takewhile(lambda write: write.path or write.write is not ir.Write.ASSIGN, later)
    return any(write.path == ("system",) for write in own)


def _taker_of(body: ir.Record) -> ir.Call | None:
    """Return the call that posts a body. Where that is out of sight, one stands in for it."""
    facts = body.scope.facts_at(body.start)
    for call in facts.calls:
        if _SENDING.search(call.name) and any(_is_read_of(arg, body) for arg in call.args):
            is_other = any(_OTHER_PATH.search(path) for path in _paths(call))
            return None if is_other or call.name == "create" else call
    writer = body.parent if ir.name_of(body.parent) in SERIALISERS else None
    # Node's own client is given its address first, and its body by `write`.
    is_written_out = writer and any(call.name == "write" for call in facts.calls)
    results = (each.value for each in body.scope.results if each.value)
    # It may be returned together with its address and headers.
    returned = [part for value in results for part in (value, *_members(value))]
    reads = [part for part in returned if _is_read_of(part, body)]
    if is_written_out or reads:
        name = ir.Name(body.start, body.start + 1, body.block, body.scope.name)
        return ir.Call(body.start, body.end, body.block, name, reads[:1], [])
    return None


def _members(value: Node) -> list[Node]:
    if isinstance(value, ir.Record):
        return [entry.value for entry in value.fields]
    return value.items if isinstance(value, ir.Items) else []


def _is_read_of(node: Node, body: ir.Record) -> bool:
    if isinstance(node, ir.Name):
        return any(write.value is body for write in reaching(node))
    return node is body


def _ends(endpoints: list[Endpoint]) -> tuple[str, ...]:
    """Return how the path of an endpoint, or that of a base URL, may end."""
    urls = (url for _, _, form in endpoints for url in form.urls)
    last_steps = (url[url.rfind("/") :] for url in urls if "/" in url)
    return (*last_steps, "/v1", "/api")


def _paths(call: ir.Call) -> list[str]:
    """Return the literal paths in a request's URL. One that is written in place decides."""
    in_place = (ir.text_of(node) for url in _urls(call) for node in definition_of(url).walk())
    found: list[str] = _URL_PATH.findall(" ".join(filter(None, in_place)))
    return found or _URL_PATH.findall(" ".join(origins(map(Step, _urls(call))).texts))


def _urls(call: ir.Call) -> list[Node]:
    plain = [arg for arg in call.args[:2] if not isinstance(arg, ir.Record)]
    return [url] if (url := call.option("url")) else plain


def _posts(file: SourceFile, offsets: list[int]) -> Iterator[tuple[ir.Call, Node]]:
    """Yield the calls that have an HTTP body, each with that body."""
    for name in _BODY_OPTIONS if file.kind is Kind.PYTHON else ("body",):
        for entry in mentions_at(file, name, offsets):
            call = entry.parent.parent if isinstance(entry.parent, ir.Record) else entry.parent
            if isinstance(entry, ir.Field) and isinstance(call, ir.Call) and _urls(call):
                yield call, entry.value
    for method in mentions_at(file, "post", offsets) if file.kind is not Kind.PYTHON else ():
        if (call := _call_of(method)) and len(call.args) > 1:
            yield call, call.args[1]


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
        return None if resumed else Cadence.SESSION
    made = definition_of(node)
    if loop is None or made.scope is not scope:
        return None
    history = call.history
    if shared_loop(call.call, made):
        return Cadence.REQUEST if history.accumulates else None
    starts_here = history.lists and all(step.node.scope is scope for step in history.lists)
    return Cadence.SESSION if starts_here and not history.parameters else None
