"""Picks from the text of a file the places where an agent loop may be, to parse only those."""

from collections.abc import Iterator

from ctxlint.code import text_outline
from ctxlint.code.scopes import Scope
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import memo
from ctxlint.project.source import Kind, SourceFile
from ctxlint.scanning import occurrences

_PYTHON_COUNTING = (b" in range(", b" in count(", b" in itertools.count(")
_NEXT_FOR = lazy_pattern(rb"count\(\d?\)(?:[^\n]*\n){1,4}? *for \w+(?= in \w+:)")
_SCRIPT_COUNTING = lazy_pattern(rb"for ?\((?: ?;|(?:let|var) [^;\n]+;(?![^;\n]*\.length\b))")
_TOOL_TEXT = lazy_pattern(
    rb"tool(?:s\b|_?(?:call|use|res|mess|exec)|\(|[\"'])|function_?call|step\w*\(|observation"
    rb"|action[(\"']|[\"']assistant|result\(|roles?\.tool|(?:execute|run)_?(?:code|command|action)"
)
_TURN_TEXT = lazy_pattern(
    rb"(?:llm|chat|complet|generat|stream|invoke|creat|step|turn|think|ask|quer|model|infer|call"
    rb"|send|respon|convers|fetch|post|request|iterat)(?<!return)[\w$]*\)?[(,<]"
)
_TALK_TEXT = (
    b"messages",
    b"history",
    b"conversation",
    b"llm",
    b"model",
    b"step(",
    b"step_",
    b"respon",
    b"reply",
    b"chat",
)
_RESULT_WORDS = b"""tool_call_id tool_use_id toolCallId tool_result toolResult tool_results
    toolResults function_call_output functionResponse ToolMessage execute_tool executeTool tool_use
    tool_calls toolCalls function_call functionCall function_calls functionCalls execute_tools
    executeTools get_tool_calls getToolCalls callTool call_tool runTool run_tool toolUse toolUseId
    callFunction call_function execute_action executeAction finishReason""".split()
_REPLY_TEXT = (b"tool_call", b"toolcall", b"tool_use", b"function_call", b"functioncall")
_OWN_CALL = lazy_pattern(rb"(?:self|this)\.#?(\w+)\(")
_LINE_ENDS = (b'\\n" in ', b"\\n' in ", b'Of("\\n', b"Of('\\n", b'includes("\\n')
_SHORT_LOOP = 400
LONGEST_CYCLE = 3
# The functions of a recursion stand within this many bytes of each other, and have few callers.
_CYCLE_REACH = 40_000
_MOST_CALLS = 8
_CALL_LEADS = (b".", b" ", b"\t", b"(")


def loop_heads(file: SourceFile) -> list[int]:
    """Return where the text suggests that a loop of that sort begins."""
    data = file.data
    heads = list(file.offsets(b"while"))
    if file.kind is Kind.PYTHON:
        heads = [at for at in heads if not data[text_outline.line_start(data, at) : at].strip()]
        for at in file.offsets(b"count") if b"itertools" in file.words else ():
            loop = _NEXT_FOR.match(data, at)
            heads += [loop.end()] if loop else []
        return heads + sorted(at for head in _PYTHON_COUNTING for at in occurrences(data, head))
    heads = [at for at in heads if data.startswith((b" (", b"("), at + 5)]
    heads += [at for at in file.offsets(b"do") if data.startswith(b" {", at + 2)]
    return heads + [match.start() for match in _SCRIPT_COUNTING.finditer(data)]


def may_take_turn(text: bytes) -> bool:
    """Filter lower-case text."""
    return text_outline.holds_any(text, *_TALK_TEXT) and bool(_TURN_TEXT.search(text))


def may_be_agent_loop(file: SourceFile, at: int) -> bool:
    data = file.data
    if text_outline.holds_any(text_outline.line_at(data, at), b"attempt", b"retr", *_LINE_ENDS):
        return False  # it tries again, or takes the lines out of a buffer
    text = data[at : text_outline.end_of_block(data, at)].lower()
    if len(text) < _SHORT_LOOP and not _TOOL_TEXT.search(text) and _answers_tools(file):
        text += _text_of_helpers(file, text)
    if not _TOOL_TEXT.search(text):
        return False
    return may_take_turn(text) or text_outline.holds_any(
        text, b".tool_calls", b".toolcalls", b'"tool_calls"', b'"tool_call"', b"tool_call_id"
    )


def _answers_tools(file: SourceFile) -> bool:
    return not file.words.isdisjoint(_RESULT_WORDS)


def _text_of_helpers(file: SourceFile, loop: bytes) -> bytes:
    """Return, in lower case, the methods to which a short loop leaves its work."""
    names = set(_OWN_CALL.findall(loop))
    helpers = (
        (each for each in text_outline.stretches(file) if each.name.lower() in names)
        if names
        else ()
    )
    texts = (text_outline.text_of_stretch(file, helper).lower() for helper in helpers)
    return b"".join(text for text in texts if text_outline.holds_any(text, *_REPLY_TEXT))


def recursive_functions(file: SourceFile) -> Iterator[Scope]:
    """Yield the functions that handle tool calls and whose text leads back to themselves."""
    places = [at for word in _RESULT_WORDS if word in file.words for at in file.offsets(word)]
    if not places:
        return
    seen: set[text_outline.Stretch] = set()
    for start in set(filter(None, text_outline.stretches_around(file, places))):
        paths = {start: [start]}
        for _ in range(LONGEST_CYCLE):
            for callee, path in list(paths.items()):
                for caller in _text_callers(file, callee):
                    seen.update(path if caller == start else ())
                    paths.setdefault(caller, [*path, caller])
    for stretch in sorted(seen):
        text = text_outline.text_of_stretch(file, stretch).lower()
        if text_outline.holds_any(text, *_TALK_TEXT):
            yield from filter(None, [text_outline.function_of(file, stretch)])


@memo
def _text_callers(file: SourceFile, callee: text_outline.Stretch) -> list[text_outline.Stretch]:
    data, call = file.data, callee.name + b"("
    end = callee.start + _CYCLE_REACH
    places: list[int] = []
    at = data.find(call, max(callee.start - _CYCLE_REACH, 0), end)
    while at >= 0 and len(places) < _MOST_CALLS:
        if at != callee.start and data.endswith(_CALL_LEADS, 0, at):
            places.append(at)
        at = data.find(call, at + 1, end)
    return list(dict.fromkeys(filter(None, text_outline.stretches_around(file, places))))
