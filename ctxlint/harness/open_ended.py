"""Whether a source that a flow has reached may give more than its author foresaw."""

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.scopes import ScopeKind
from ctxlint.findings import Confidence
from ctxlint.harness.branches import branch_test
from ctxlint.harness.carry import Carried
from ctxlint.harness.handlers import is_dispatcher
from ctxlint.harness.leak_places import page_field
from ctxlint.harness.limits import has_default_limit, has_owners_limit
from ctxlint.harness.making import is_failure
from ctxlint.harness.outputs import AGENT_PROGRAMS, Payload
from ctxlint.harness.promises import Promise, promised_by_name
from ctxlint.patterns import lazy_pattern

# These read a file to work on it, and return a small part.
_NOT_READERS = lazy_pattern(r"(?i)config|setting|skill|image|media|head|(?<!de)tail")
# So do these, except in the part of them that only shows it.
_EDITORS = lazy_pattern(r"(?i)edit|write|patch|replace|insert|append|undo")
_SHOWS = words("view read")
_WRITERS = lazy_pattern(r"(?i)write|insert|update|delete|create|drop|alter|^execute$")
_ENDPOINT = lazy_pattern(r"(?i)^(?:url|path|endpoint|operation|spec)")
_FIXED_PATH = lazy_pattern(r"/[a-z]")
_WORKS_ON = lazy_pattern(r"(?i)analy[sz]|audit|check|compar|evaluat|report|scan|valid|verif")
_STORES_IT = lazy_pattern(r"download|[Ii]ngest")
_LISTS = lazy_pattern(r"(?i)list|tree|^ls$")
_FIXED_FILE = lazy_pattern(r"\.\w{2,5}$")
_OWN_STATEMENT = lazy_pattern(r"\bLIMIT |\bWHERE [\w.]+ = [?$%:]")
_QUERY_NAME = lazy_pattern(r"(?i)sql|query|statement")
_LONG_OUTPUT_WORDS = {
    "logs",
    "pytest",
    "jest",
    "vitest",
    "rspec",
    "journalctl",
    "grep",
    "rg",
    "diff",
    "build",
    "test",
} | AGENT_PROGRAMS
_LIMITING_FLAGS = (
    *("--max-count", "--oneline", "--stat", "--shortstat", "--name-only", "--name-status"),
    *("| head", "| tail"),
)


def is_open_ended(payload: Payload) -> bool:
    """Tell whether the model chooses what is fetched, so that no author knows its size."""
    kind, unbounded = payload.first.kind, [route for route in payload.routes if not route.cap]
    if not unbounded:
        return False
    if kind == "mcp":
        return not set(payload.subject.openings) - {"tools/call"}
    if kind == "http" and all(is_failure(route.step.root.node) for route in unbounded):
        return False  # a service's complaint is short
    is_stored = _STORES_IT.search(payload.first.tool_name) and not any(
        r.is_whole for r in unbounded
    )
    if is_stored or _is_limited(payload):
        return False
    if kind == "picture":
        return any(route.is_whole for route in unbounded)
    if kind == "document" and len(unbounded) < len(payload.routes) and page_field(payload.first):
        return False  # a record that holds a page is followed whole, beside the page that is cut
    if kind == "document":
        is_protocol = payload.call.args and ir.text_of(payload.call.args[0]) == "Runtime.evaluate"
        return not is_protocol or promised_by_name(payload.first.tool_name) is Promise.OUTPUT
    if kind == "listing":
        is_recursive = payload.call.name in ("rglob", "walk")
        return is_recursive and bool(_LISTS.search(payload.first.tool_name))
    if kind == "file":
        return (
            any(r.is_whole and not _is_attached(r) and not _is_edited(r) for r in unbounded)
            and not _NOT_READERS.search(payload.first.tool_name)
            and promised_by_name(payload.first.tool_name) is not Promise.MATCHES
            and payload.subject.chosen_at is not None
            and not _is_own_record(payload)
            and not any(map(_FIXED_FILE.search, payload.subject.literals))
        )
    if kind == "database" and any(map(_OWN_STATEMENT.search, payload.subject.literals)):
        return False  # if its limit is optional, the tool's promise still decides
    if kind == "database" and _WRITERS.search(payload.first.tool_name):
        return False
    if kind == "database" and not _QUERY_NAME.search(payload.call.source_text.partition("(")[2]):
        return False
    subject = payload.subject
    return subject.is_free or (
        kind == "http" and (subject.hands_on_address or _is_any_api(payload))
    )


def _is_edited(route: Carried) -> bool:
    if not _EDITORS.search(route.tool_name):
        return False
    blocks = (block for step in route.step.route() for block in step.node.block.outwards())
    return _SHOWS.isdisjoint(branch_test(block)[1] for block in blocks)


def _is_attached(route: Carried) -> bool:
    """Recognise the bytes of a document block, which cannot be cut."""
    entries = (step.node for step in route.step.route() if isinstance(step.node, ir.Field))
    return {"source", "bytes"} <= {entry.name for entry in entries}


def _is_any_api(payload: Payload) -> bool:
    """Recognise a maker of tools for whichever endpoint it is given, as from an OpenAPI file."""
    tool, subject = payload.first.tool, payload.subject
    maker = tool.handler.parent if tool else None
    is_made = maker is not None and maker.kind is ScopeKind.FUNCTION
    is_made = (
        is_made and maker is not None and any(_ENDPOINT.search(each.name) for each in maker.params)
    )
    return (
        is_made and bool(subject.chosen_at) and not any(map(_FIXED_PATH.search, subject.literals))
    )


def _is_own_record(payload: Payload) -> bool:
    """Recognise JSON that the program stored under a name of its own, or that a tool works on."""
    is_worked_on = _WORKS_ON.search(payload.first.tool_name)
    return bool(is_worked_on or not payload.subject.hands_on_path) and _is_parsed(payload)


def _is_parsed(payload: Payload) -> bool:
    routes = (route for route in payload.routes if not route.cap)
    return all(
        any(ir.name_of(step.node) in ("load", "loads", "parse") for step in route.step.route())
        for route in routes
    )


def _is_limited(payload: Payload) -> bool:
    """Tell whether the tool, or the function that fetches for it, has a limit with a default."""
    tool = payload.first.tool
    scopes = [
        payload.call.scope.named,
        *([tool.handler] if tool and not is_dispatcher(tool) else []),
    ]
    return any(has_default_limit(each) or has_owners_limit(each) for each in scopes)


def may_print_much(payload: Payload) -> Confidence | None:
    subject = payload.subject
    if (
        any(text.startswith(("tail -n", "head -n")) for text in subject.literals)
        and not subject.hands_on_command
    ):
        return None
    is_chosen = subject.is_free or subject.hands_on_command or subject.hands_on_arguments
    if subject.is_interpreted and not is_chosen and _is_parsed(payload):
        return None  # the program's own script, which answers in JSON
    if payload.runs_any_command or payload.first.kind == "terminal":
        return Confidence.HIGH
    if any(route.cap for route in payload.routes) or any(
        flag in text for text in subject.literals for flag in _LIMITING_FLAGS
    ):
        return None
    if all(map(_is_only_errors, payload.routes)):
        return None
    words = subject.leading_words
    tool = payload.first.tool
    is_declared = not tool.is_guessed if tool else payload.first.tool_name
    if not is_declared and not words.isdisjoint(AGENT_PROGRAMS):
        return None  # the program is the harness's model, and its output is a reply
    if not subject.hands_on_command and (words & {"tail", "head"} or _is_limited(payload)):
        return None
    raised = payload.expects_much and subject.chosen_at
    if "run" in words and not words.isdisjoint(("npm", "pnpm", "yarn")):
        return Confidence.MEDIUM
    if "curl" in words and subject.chosen_at and words.isdisjoint(("-o", "-I", "--head")):
        return Confidence.MEDIUM
    return (
        Confidence.MEDIUM
        if raised
        or subject.hands_on_command
        or subject.hands_on_arguments
        or words & _LONG_OUTPUT_WORDS
        else None
    )


def _is_only_errors(route: Carried) -> bool:
    names = {ir.name_of(step.node) for step in route.step.route()}
    return "stderr" in names and "stdout" not in names
