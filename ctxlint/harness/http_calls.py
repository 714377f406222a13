"""Requests that reach a provider by plain HTTP, with no SDK."""

from collections.abc import Iterator
from functools import partial
from itertools import islice, takewhile

from ctxlint.code import ir
from ctxlint.code.builtins import SERIALISERS, words
from ctxlint.code.flow import Step
from ctxlint.code.ir import Node
from ctxlint.code.ir_questions import words_of
from ctxlint.code.modules import mentions
from ctxlint.code.scopes import ScopeKind
from ctxlint.code.variables import definition_of, reaching
from ctxlint.findings import Confidence
from ctxlint.harness.bundles import bundled_package
from ctxlint.harness.libraries import CallModel, Library, libraries
from ctxlint.harness.matching import holds, mentions_at, names_package, occurrences
from ctxlint.harness.model_call import ModelCall, Named, call_of
from ctxlint.harness.origins import origins
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project, memo
from ctxlint.project.source import CODE, Kind, SourceFile

_BODY_OPTIONS = ("json", "body", "data", "content")
_PYTHON_BODY = lazy_pattern(
    rb"=(?:(?<=json=)(?!True|False)|json\.dumps|(?<=body=)\w+[,)]"
    rb"|(?:(?<=data=)|(?<=content=))\w*(?:body|payload|data)[,).])"
)
_SCRIPT_BODY = lazy_pattern(rb"body(?::|,\n| \})|\.post[(<]")
_URL_PATH = lazy_pattern(r"(?<![/:])/(?!/)[\w/.-]*\w|:[a-zA-Z]+Content")
# In a bundle, an endpoint says nothing about a request that stands further from it than this.
_ENDPOINT_REACH = 40_000
_BODY_REACH = 8000
_MESSAGES_KEY = lazy_pattern(rb"messages(?:[\"']:|: (?![\w.]+\[[\]\w])|,\n| \}|, \w+[:, ])")
_SENDING = lazy_pattern(r"(?i)post|fetch|request|send|http|stream|sse|call|json|api")
_POSTING = words("post fetch request sse")
_HISTORIES = ("messages", "msgs", "history")
_OTHER_PATH = lazy_pattern(r"count_tokens|batches")
_NAMED_FOR_CLAUDE = lazy_pattern(rb"(?:def|function|class) \w*?(?i:anthropic|claude)")
_OTHER_PROTOCOL = lazy_pattern(r"(?i)open_?ai|responses|gemini|ollama")
_HTTP_WORDS = (b"fetch", b"post", b"urlopen", b"POST")
Endpoint = tuple[int, Library, CallModel]  # with the offset at which a file names it


@memo
def _endpoints(project: Project) -> list[Named]:
    return [
        (library, form, url)
        for library in libraries(project)
        for form in library.calls
        for url in form.urls
    ]


def http_calls(file: SourceFile) -> Iterator[ModelCall]:
    endpoints = [
        (at, library, form)
        for library, form, url in _endpoints(file.project)
        if holds(file, url) and form.messages[0].encode() in file.words
        for at in occurrences(file, url)
        if not bundled_package(file, at)
    ]
    endpoints = endpoints or list(_endpoints_by_name(file))
    found = list(_known_requests(file, endpoints)) if endpoints else []
    yield from found
    for_claude = [each for each in endpoints if each[1].provider == "anthropic"]
    if for_claude and not any(each.library is for_claude[0][1] for each in found):
        yield from _opaque_requests(file, for_claude, endpoints)


def _opaque_requests(
    file: SourceFile, own: list[Endpoint], endpoints: list[Endpoint]
) -> Iterator[ModelCall]:
    """Yield the first post of each function that is handed a history, whatever builds its body."""
    _, library, form = own[0]
    if b"anthropic" not in file.words or names_package(file, library):
        return
    reads = [
        node for name in _HISTORIES for node in mentions(file, name, where=partial(_is_near, own))
    ]
    for function in dict.fromkeys(read.scope for read in reads if isinstance(read, ir.Name)):
        if function.kind is not ScopeKind.FUNCTION:
            continue
        given = (param for param in function.params if param.name in _HISTORIES)
        for history in islice(given, 1):
            if all(
                each[1] is library for each in _endpoints_beside(history, endpoints) or endpoints
            ):
                posts = (call for call in function.facts.calls if _is_post(call, own))
                for call in islice(posts, 1):
                    yield ModelCall(call, library, form, Confidence.MEDIUM, [], is_http=True)


def _is_near(endpoints: list[Endpoint], offset: int) -> bool:
    return any(abs(offset - at) < _BODY_REACH for at, _, _ in endpoints)


def _is_post(call: ir.Call, endpoints: list[Endpoint]) -> bool:
    if not words_of(call) & _POSTING or len(call.args) + len(call.keywords) < 2:
        return False
    paths = _paths(call)
    return not paths or any(path.endswith(_ends(endpoints)) for path in paths)


def _known_requests(file: SourceFile, endpoints: list[Endpoint]) -> Iterator[ModelCall]:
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
        if not named and _is_for_another_protocol(call, library, endpoints):
            continue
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
        if _is_for_another_protocol(body, library, endpoints):
            continue
        if call := _taker_of(body):
            holder = next((arg for arg in _given_to(call) if _is_read_of(arg, body)), body)
            yield ModelCall(call, library, form, Confidence.MEDIUM, [Step(holder)], is_http=True)


def _is_for_another_protocol(node: Node, library: Library, endpoints: list[Endpoint]) -> bool:
    """Tell code that is named for another maker, and only shares a file with Claude's address."""
    if library.provider != "anthropic" or _endpoints_beside(node, endpoints):
        return False
    return any(_OTHER_PROTOCOL.search(scope.name) for scope in node.scope.outwards())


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
        if _SENDING.search(call.name) and any(_is_read_of(arg, body) for arg in _given_to(call)):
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


def _given_to(call: ir.Call) -> list[Node]:
    return [*call.args, *(entry.value for entry in call.keywords if entry.name)]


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
        if (call := call_of(method)) and len(call.args) > 1:
            yield call, call.args[1]
