"""Tells the reads whose value keeps changing: clocks, ids, counters and live state."""

from typing import Literal

from ctxlint.code import ir
from ctxlint.code.calls import callees
from ctxlint.code.flow import Step
from ctxlint.code.ir import THIS, Write, name_of
from ctxlint.code.ir_questions import loops_around
from ctxlint.harness.sources import source_kind
from ctxlint.patterns import lazy_pattern

VolatileKind = Literal["clock", "id", "counter", "state"]

_FILE_LIST, GIT_STATUS = "the workspace's file list", "the git status"
# Most harnesses take these once a session, so a repeat has to be shown.
SNAPSHOTS = (_FILE_LIST, GIT_STATUS)
_TIME_PARTS = ("hour", "minute", "second", "microsecond", "hex", "int", "tm_hour", "tm_min")
_TODOS = lazy_pattern(r"(?i)_?(?:todos|todo_?(?:list|items))|(?:get|render|format)\w*todo\w*")
_TOKEN_COUNT = lazy_pattern(
    r"(?i)(?!.*(?:max|limit|threshold|window))_?(?:\w*context_?(?:size|usage)"
    r"|tokens_?(?:used|remaining|left)|(?:used|remaining|total)_?(?:tokens|cost)|(?:session|running|total)_?cost\w*)"
)
_RECALL = lazy_pattern(
    r"(?i)(?:\w*(?:memor|mem0|store|rag|vector|retriever|knowledge)\w*\.a?(?:search|recall|retrieve|query)"
    r"|\w*\.?_?(?:(?:search|recall|retrieve|get_?relevant)_?(?:relevant_?)?(?:memor|history|context)"
    r"|(?:get|list|fetch)_?(?:recent|latest)?_?events))\w*"
)
_WORKING_STATE = lazy_pattern(r"(?i)_?\w*(?:todo|scratch_?pad|task_?list|working_?memory)\w*")
_TREE = lazy_pattern(r"(?i)tree|workspace|structure")
_FILE_TREE = lazy_pattern(
    r"(?i)_?(?:get|build|render|scan)?_?(?:file|dir|directory|project|workspace|repo)_?(?:tree|structure|listing)"
)
_STEP_COUNT = lazy_pattern(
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
    if kind == "random" and whole and not step.climbs and not _is_fallback(step):
        return "id", "a random value"
    if kind in ("process", "command-output"):
        text = call.source_text[:120]
        return ("state", GIT_STATUS) if "git" in text and "status" in text else None
    if _asks_git_for_status(call):
        return "state", GIT_STATUS
    if kind == "listing" and _TREE.search(call.scope.name):
        return "state", _FILE_LIST
    if _FILE_TREE.fullmatch(call.name):
        return "state", _FILE_LIST
    if _TODOS.fullmatch(call.name) and not callees(call):
        return "state", "the to-do list"
    if _WORKING_STATE.fullmatch(name_of(call.receiver)) and _SHOWS.match(call.name):
        return "state", "the to-do list" if "todo" in call.source_text.lower() else "working state"
    if call.args and _RECALL.fullmatch(f"{name_of(call.receiver)}.{call.name}"):
        return "state", "what is looked up for this turn"
    return None


def _asks_git_for_status(call: ir.Call) -> bool:
    """Recognise a wrapper's call: `git("status")` or `run(["git", "status"])`."""
    if "git" in call.name.lower():
        return any(ir.text_of(each) == "status" for each in call.walk())
    command = call.args[0] if call.args else None
    words = command.items[:2] if isinstance(command, ir.Items) else ()
    return [ir.text_of(word) for word in words] == ["git", "status"]


def _is_fallback(step: Step) -> bool:
    """Recognise `given or new_id()`: the id of a thing that is being made."""
    return any(isinstance(each.node, ir.Choice) for each in step.route())
