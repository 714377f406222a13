"""Tells the reads whose value keeps changing: clocks, ids, counters and live state."""

from typing import Literal

from ctxlint.code import ir
from ctxlint.code.builtins import TEXT
from ctxlint.code.calls import callees
from ctxlint.code.flow import Step
from ctxlint.code.identifiers import last_word, words_in
from ctxlint.code.ir import THIS, Write, name_of
from ctxlint.code.ir_questions import facts_of, loops_around
from ctxlint.code.meanings import library_names
from ctxlint.code.scopes import ScopeKind
from ctxlint.code.variables import definition_of
from ctxlint.harness.sources import source_kind
from ctxlint.patterns import lazy_pattern, name_pattern
from ctxlint.project.project import memo

VolatileKind = Literal["clock", "id", "counter", "state"]

_FILE_LIST = "the workspace's file list"
LOOKED_UP = "what is looked up for this turn"
_GIT_NOUNS = {"status": "the git status", "log": "the git log", "diff": "the git diff"}
GIT_STATE = tuple(_GIT_NOUNS.values())
# Most harnesses take these once a session, so a repeat has to be shown.
SNAPSHOTS = (_FILE_LIST, *GIT_STATE)
_GIT_COMMAND = lazy_pattern(r"(?:^|&& )git (?:-[Cc] (?:[^-\s]\S* )??|--\S+ )*(status|log|diff)\b")
_WORKSPACE = lazy_pattern(r"(?i)_?(?:get)?cwd|_?work(?:ing|space)?_?(?:dir|directory|root|path)?")
READDIR = ("readdir", "readdirSync")
_COMMAND_LENGTH = 120
_TAKE_PROSE = TEXT | {"append", "push", "extend", "add"}
_TIME_PARTS = ("hour", "minute", "second", "microsecond", "hex", "int", "tm_hour", "tm_min")
_TELL_THE_TIME = ("now", "utcnow", "utc_now", "now_iso", "nowIso", "perf_counter")
_TODOS = name_pattern(r"(?i)_?(?:todos|todo_?(?:list|items))|(?:get|render|format)\w*todo\w*")
_TOKEN_COUNT = name_pattern(
    r"(?i)(?!.*(?:max|limit|threshold|window))_?(?:\w*context_?(?:size|usage)"
    r"|tokens_?(?:used|remaining|left)|(?:used|remaining|total)_?(?:tokens|cost)|(?:session|running|total)_?cost\w*)"
)
_RECALL = name_pattern(
    r"(?i)(?:\w*(?:memor|mem0|store|rag|vector|retriever|knowledge)\w*\.a?(?:search|recall|retrieve|query)"
    r"|\w*\.?_?(?:(?:search|recall|retrieve|get_?relevant)_?(?:relevant_?)?(?:memor|history|context)"
    r"|(?:get|list|fetch)_?(?:recent|latest)?_?events))\w*"
)
_WORKING_STATE = name_pattern(
    r"(?i)_?\w*(?:todo|scratch_?pad|task_?(?:list|board|tracker)|working_?memory)\w*"
)
_TREE = lazy_pattern(r"(?i)tree|workspace|structure")
# Such a function tells what kind of project it is, and lists nothing.
_SURVEYS = lazy_pattern(r"_?(?:detect|infer|guess)")
_FILE_TREE = name_pattern(
    r"(?i)_?(?:get|build|render|scan)?_?(?:file|dir|directory|project|workspace|repo)_?(?:tree|structure|listing)"
)
_STEP_COUNT = name_pattern(
    r"(?i)_?(?:(?:retry|step|turn|iteration|attempt|message)_?(?:count|number)|current_?(?:step|turn|iteration)|(?:steps|turns|iterations)_?(?:left|remaining|taken)|elapsed\w*)"
)
_SHOWS = lazy_pattern(
    r"(?i)render|format|summar|to_?(?:prompt|string|text|markdown)|as_?text|(?:get|read|list)(?:_|$|[A-Z])"
)
# Methods by which a harness keeps track of a run as it goes.
_TRACKS = lazy_pattern(
    r"(?i)_?(?:record|track|mark|note|remember)(?:_|$|(?-i:[A-Z]))|add_?(?:note|task|todo|fact|step|observation|finding)"
)


def described(step: Step, in_text: bool) -> tuple[VolatileKind, str] | None:
    """Return the kind and the name of what a step reads, if it keeps changing."""
    node, name = step.node, name_of(step.node)
    if isinstance(node, ir.Call):
        return _described_call(step, node)
    if name == "now" and step.previous is None and "datetime.datetime.now" in library_names(node):
        return "clock", "the clock"  # a framework calls it each time it fills in the prompt
    if isinstance(node, ir.Attr) and _TODOS.fullmatch(name):
        return "state", "the to-do list"
    if not in_text:
        return None
    if isinstance(node, (ir.Attr, ir.Name)) and not step.path and _TOKEN_COUNT.fullmatch(name):
        return "counter", "a count of tokens"
    if isinstance(node, ir.Attr) and not step.path and _STEP_COUNT.fullmatch(name):
        return "counter", f"the counter `{name}`"
    if isinstance(node, ir.Binding) and node.write is not Write.ASSIGN:
        if not step.path and _counts(node, step.root.node):
            return "counter", f"the counter `{name}`"
        if node.name == THIS and _TRACKS.match(node.scope.name):
            return "state", f"`{name}`, which the run adds to,"
    return None


def _counts(write: ir.Binding, sink: ir.Node) -> bool:
    """Tell a count of steps from the numbering of a list in the prompt."""
    if (
        write.write is not Write.EXTEND
        or not isinstance(write.value, ir.Const)
        or write.value.value != 1
    ):
        return False
    if write.name == THIS:
        return len(write.path) == 1
    loops = loops_around(write)
    return (
        not write.path
        and write.scope is sink.scope
        and any(loop.holds(sink.start) for loop in loops)
    )


def _described_call(step: Step, call: ir.Call) -> tuple[VolatileKind, str] | None:
    kind = source_kind(call)
    whole = not step.path or step.path[0] in _TIME_PARTS
    if kind == "clock" and whole:
        # `new Date(stamp)` and `strftime(layout, stamp)` convert a time that they are given.
        given = len(call.args) - (call.name == "strftime")
        if not given or call.name in ("now", "utcnow"):
            return "clock", "the clock"
    if whole and call.name in _TELL_THE_TIME and not (call.args or callees(call)):
        return "clock", "the clock"  # one that is injected, or that a library wraps
    if kind == "random" and whole and not step.climbs and not _is_fallback(step):
        return "id", "a random value"
    if kind == "gauge":
        return "state", "the machine's load"
    if noun := git_state(call):
        return "state", noun
    # Node sorts a folder's entries, so they are no source of order, but they change all the same.
    is_listing = kind == "listing" or call.name in READDIR
    if is_listing and not _SURVEYS.match(call.scope.name) and _lists_workspace(call):
        return "state", _FILE_LIST
    if _FILE_TREE.fullmatch(call.name):
        return "state", _FILE_LIST
    if _TODOS.fullmatch(call.name) and not callees(call):
        return "state", "the to-do list"
    if _WORKING_STATE.fullmatch(name_of(call.receiver)) and _SHOWS.match(call.name):
        return "state", "the to-do list" if "todo" in call.source_text.lower() else "working state"
    if call.args and _RECALL.fullmatch(f"{name_of(call.receiver)}.{call.name}"):
        return "state", LOOKED_UP
    return None


@memo
def git_state(call: ir.Call) -> str | None:
    """Name what a call asks git for, as in `sh("git log")`, `git("status")` or `git.diff()`."""
    if not call.args:
        return _GIT_NOUNS.get(call.name) if last_word(name_of(call.receiver)) == "git" else None
    if "git" not in call.source_text[:_COMMAND_LENGTH].lower() or call.name in _TAKE_PROSE:
        return None
    given = (definition_of(a.value if isinstance(a, ir.Spread) else a) for a in call.args[:3])
    listed = (each.children() if isinstance(each, ir.Items) else [each] for each in given)
    texts = (ir.text_of(_opening(word)) for words in listed for word in words)
    command = " ".join(["git"] * ("git" in words_in(call.name)) + list(filter(None, texts)))
    asked = _GIT_COMMAND.search(command)
    return _GIT_NOUNS[asked[1]] if asked else None


def _opening(text: ir.Node) -> ir.Node:
    return text.parts[0] if isinstance(text, ir.Concat) and text.parts else text


def _lists_workspace(listing: ir.Call) -> bool:
    folder = listing.args[0] if listing.args and listing.name not in ("glob", "rglob") else None
    folder = folder or listing.receiver
    is_here = ir.text_of(folder) == "." or _WORKSPACE.fullmatch(name_of(folder))
    around = (each for each in listing.scope.outwards() if each.kind is ScopeKind.FUNCTION)
    # A search for one file, such as the project's instructions, lists nothing.
    searches = listing.name == "glob" or any(c.name == "next" for c in facts_of(listing).calls)
    return any(_TREE.search(each.name) for each in around) or bool(is_here and not searches)


def _is_fallback(step: Step) -> bool:
    """Recognise `given or new_id()`: the id of a thing that is being made."""
    return any(isinstance(each.node, ir.Choice) for each in step.route())
