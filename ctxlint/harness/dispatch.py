"""Where a harness runs the tool that its model asked for, and hands back the result."""

from collections.abc import Iterator

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.calls import arguments_of, target_of
from ctxlint.code.flow import Step
from ctxlint.code.identifiers import last_word
from ctxlint.code.ir import Node, name_of
from ctxlint.code.meanings import library_names, meanings
from ctxlint.code.modules import mentions, module_of
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.harness.branches import is_tool_name, tool_in_branch
from ctxlint.harness.handlers import DISPATCHER, HANDLER_NAMES
from ctxlint.harness.libraries import listed
from ctxlint.harness.matching import CALLED, ENDS_VALUE
from ctxlint.harness.names import is_history, path_words
from ctxlint.harness.tools import tools
from ctxlint.patterns import lazy_pattern, name_pattern
from ctxlint.project.project import Project, memo
from ctxlint.project.source import CODE, SourceFile
from ctxlint.scanning import matches_from

_RUNS_TOOL = name_pattern(
    r"(?i)(?:(?<![a-z])|(?-i:(?=[A-Z])))a?(?:exec|run|call|invoke|dispatch|handle|process|use)\w*tool"
    r"|tool_?(?:fn|func)"
)
# The string that marks a tool message, and the keys that may hold its text.
_RESULT_MARKS = {
    "tool": "role",
    "function": "role",
    "tool_result": "type",
    "function_call_output": "type",
}
_NOT_TOOLS = ("llm", "model", "client", "chain", "agent", "cursor", "db")
# The calls that run a tool, each with what stands before it.
_RUNNERS = (
    dict.fromkeys(
        sorted(
            words(
                """run_tool execute_tool dispatch_tool call_tool invoke_tool _run_tool _execute_tool
        _dispatch_tool _call_tool execute_tool_call _execute_tool_call handle_tool_call
        call_tools execute_action _execute_action runTool executeTool executeToolCall
        executeAction"""
            )
        ),
        (b"= ", b"await ", b"."),
    )
    | dict.fromkeys(
        ("execute", "run", "dispatch", "invoke", "call"),
        (b"tool.", b"tools.", b"egistry.", b"xecutor.", b"ispatcher."),
    )
    | dict.fromkeys(("handler", "func", "fn"), (b"tool.", b"spec."))
)
# A plain function of such a name runs a tool if it is given one's name, also through a thread.
_VERBS = ("dispatch", "execute")
_BARE = (b"= ", b"await ", b"to_thread(")
_GIVEN_A_TOOL = lazy_pattern(rb"(?:\(|, )[\w.]*(?:[nN]ame|tool),")
ADDS_MESSAGE = lazy_pattern(r"(?i)add_?(?:user|observation|tool)\w*|add_?message")
_ASIDE = lazy_pattern(r"^(?:scripts|evals?|benchmarks?)/|\bskills/[^/]+/scripts/")
_PROMPTS = ("context", "prompt", "results", "observations", "feedback", "scratchpad", "outputs")
_ARGUMENTS = words("arguments args tool_args tool_input params")
_CALL_IDS = ("tool_use_id", "call_id", "toolUseId")
_OBSERVATION = lazy_pattern(
    rb"Observation:|Tool (?:result|output|Result|Output)|TOOL[ _]RESULT|<tool_result|Result of "
)
_OBSERVATION_STARTS = (b"Observation:", b"Tool ", b"TOOL", b"<tool_", b"Result of ")
_ADDERS = ("add_message", "addMessage")
_FOR_A_TOOL = lazy_pattern(rb"\(\s*[\"']tool[\"']")
_ROLE_ENUMS = (b"Role.",)
_ROLE_LEADS = tuple(
    lead + quote for lead in (b"role: ", b'role": ', b"role': ", b"role=") for quote in (b'"', b"'")
)


def is_a_trial(file: SourceFile) -> bool:
    """Tell a script for trying or measuring the product, or a skill's own, from the product."""
    return _ASIDE.search(file.path) is not None


def tool_messages(file: SourceFile) -> Iterator[Node]:
    """Yield the text of each message in which a harness gives a result to its model."""
    for mark, key in _RESULT_MARKS.items():
        for node in mentions(file, mark, ENDS_VALUE, _leads(key)):
            entry = node.parent
            if isinstance(node, ir.Const) and isinstance(entry, ir.Field) and entry.name == key:
                fields = entry.parent.children() if entry.parent else ()
                # An event for a transcript or a screen has the type, but not the provider's id.
                is_sent = key == "role" or any(name_of(each) in _CALL_IDS for each in fields)
                for other in fields if is_sent else ():
                    if isinstance(other, ir.Field) and other.name in ("content", "output"):
                        yield other.value
    for node in mentions(file, "TOOL", None, _ROLE_ENUMS):
        holder = node.parent
        role = holder.parent if holder and name_of(holder) == "value" else holder
        if isinstance(role, ir.Field) and role.name == "role" and role.parent:
            yield from (each for each in role.parent.children() if name_of(each) == "content")
    for name in _ADDERS:
        for call in (node.parent for node in mentions(file, name, _FOR_A_TOOL)):
            if isinstance(call, ir.Call) and call.args and ir.text_of(call.args[0]) == "tool":
                yield from filter(None, [call.option("content"), *call.args[1:2]])
    # A harness with no tool calls of the provider's writes the result into a plain message.
    for match in (
        matches_from(file.data, _OBSERVATION_STARTS, _OBSERVATION) if b"role" in file.words else ()
    ):
        facts = module_of(file).innermost(match.start()).facts_at(match.start())
        for text in (*facts.sentences, *facts.mentions.get(match[0].decode(), ())):
            if text.start <= match.start() < text.end and isinstance(text.parent, ir.Concat):
                entry = text.parent.parent
                if (
                    name_of(entry) in ("content", "text", "append", "push")
                    or "result" in name_of(entry)
                    or "obs" in name_of(entry)
                ):
                    yield text.parent
    for name in listed(file.project, "tool_messages"):
        for node in mentions(file, name, CALLED):
            if isinstance(call := node.parent, ir.Call) and call.callee is node:
                given = call.option("content") or call.option("response")
                yield from [given] if given else (*call.args, *(k.value for k in call.keywords))


def plain_results(file: SourceFile) -> Iterator[Node]:
    """Yield what a loop adds to its prompt after running a tool, where no message is a tool's."""
    for call in tool_runs(file):
        facts = call.scope.named.facts_at(call.start)
        for write in (b for found in facts.bindings.values() for b in found):
            target = name_of(write)
            is_prompt = is_history(target) or last_word(target) in _PROMPTS
            if write.start > call.start and write.write is not ir.Write.ASSIGN and is_prompt:
                yield write.value
        for role in facts.mentions.get("role", ()):
            message = role.parent if role.start > call.start else None
            if isinstance(message, ir.Record) and (content := message.get("content")):
                yield content
        yield from (
            c.args[-1]
            for c in facts.calls
            if c.start > call.start and c.args and ADDS_MESSAGE.fullmatch(c.name)
        )


def tool_runs(file: SourceFile) -> Iterator[ir.Call]:
    for name, before in _RUNNERS.items():
        for node in mentions(file, name, CALLED, before):
            if isinstance(node.parent, ir.Call) and node.parent.callee is node:
                is_a_hook = "hooks" in path_words(file) and name in HANDLER_NAMES
                yield from () if is_a_hook else [node.parent]
    for name in _VERBS:
        for node in mentions(file, name, _GIVEN_A_TOOL, _BARE):
            call = node.parent
            if isinstance(call, ir.Call) and isinstance(node, ir.Name) and target_of(call) is node:
                yield from [call] if any(map(is_tool_name, arguments_of(call)[:1])) else ()


def files_that_run_tools(project: Project) -> list[SourceFile]:
    searches = (
        *(project.containing(name.encode(), CODE, lead) for name, lead in _RUNNERS.items()),
        *(project.containing(name.encode(), CODE, _BARE, _GIVEN_A_TOOL) for name in _VERBS),
    )
    return sorted({file for found in searches for file in found}, key=lambda file: file.path)


@memo
def files_with_tool_messages(project: Project) -> list[SourceFile]:
    searches = [
        *(
            project.containing(mark.encode(), CODE, _leads(key), ENDS_VALUE)
            for mark, key in _RESULT_MARKS.items()
        ),
        *(project.containing(name.encode(), CODE) for name in listed(project, "tool_messages")),
        *(
            project.containing(word, CODE)
            for word in (b"Observation", b"TOOL_RESULT", b"tool_result")
        ),
        *(
            project.containing(word, CODE, (b"Tool ", b"TOOL "))
            for word in (b"result", b"output", b"Result", b"Output", b"RESULT")
        ),
        project.containing(b"TOOL", CODE, _ROLE_ENUMS),
        *(project.containing(name.encode(), CODE, after=_FOR_A_TOOL) for name in _ADDERS),
        project.containing(b"of", CODE, (b"Result ",)),
    ]
    return sorted({file for found in searches for file in found}, key=lambda file: file.path)


def _leads(key: str) -> tuple[bytes, ...]:
    return _ROLE_LEADS if key == "role" else (b'"', b"'")


def is_dispatch(step: Step) -> bool:
    """Tell whether a step is a call that runs whichever tool the model names."""
    if not isinstance(step.node, ir.Call):
        return False
    target = target_of(step.node)
    if isinstance(target, ir.Attr) and target.name.isdigit():
        runs = isinstance(target.base, ir.Index)  # `tools[name][1]`
    elif isinstance(target, ir.Attr):
        runs = target.name in HANDLER_NAMES or target.name in ("dispatch", "ainvoke")
        runs = runs and last_word(name_of(target.base)) not in _NOT_TOOLS
        runs = runs and not any("()" not in name for name in library_names(target))
    else:
        runs = isinstance(target, ir.Index) or (
            isinstance(target, ir.Name) and (target.name in _VERBS or not meanings(target))
        )
    return (runs or bool(_RUNS_TOOL.search(name_of(target)))) and not tool_on_route(step)


def answerer(step: Step) -> Scope | None:
    """Return the function that takes one tool's arguments and returns its own tool message."""
    message = step.root.node
    function = message.scope
    if function.kind is not ScopeKind.FUNCTION or step.hops > 1:
        return None
    params = function.params
    is_own = any(p.name in _ARGUMENTS for p in params) and not any(map(is_tool_name, params))
    return function if is_own and any(message in each.walk() for each in function.results) else None


def tool_on_route(step: Step) -> str:
    """Return the one tool whose own code a route passes through."""
    route = list(step.route())
    for each in route:
        if name := tool_in_branch(each.node):
            return name
    scopes = dict.fromkeys(each.node.scope for each in route)
    named = (tool.name for scope in scopes for tool in tools(scope.file) if tool.handler is scope)
    return next((name for name in named if name and not DISPATCHER.fullmatch(name)), "")
