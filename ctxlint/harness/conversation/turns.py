"""Which calls take a model turn: through an SDK, the project's own provider, or a helper."""

from collections.abc import Iterable, Iterator

from ctxlint.code import builtins, ir
from ctxlint.code.builtins import words
from ctxlint.code.calls import arguments_of, callees, target_of
from ctxlint.code.identifiers import words_in
from ctxlint.code.ir import Block, Call, Node
from ctxlint.code.ir_questions import expanded, facts_of, words_of
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.code.variables import reaching
from ctxlint.harness.libraries import listed
from ctxlint.harness.names import HISTORY_WORDS
from ctxlint.harness.requests import model_calls
from ctxlint.project.project import memo

# The calls from a place down to the one that asks the model.
Route = tuple[Call, ...]

HISTORY = HISTORY_WORDS | {"contents"}  # which is a history only near a request
TOOL_LISTS = words("tools functions schemas definitions defs specs")
_PLAIN_ASKING = words(
    "chat achat complete acomplete completion acompletion converse llm inference infer think"
)
_ASKING = _PLAIN_ASKING | words(
    """create generate agenerate stream astream invoke ainvoke query ask send call acall respond
    response aresponse predict request prompt model sample reply"""
)
_NOT_ASKING = words(
    """add append push save count estimate format build convert log print render emit set update
    compact parse trim load store record tokens prepare to normalize hook hooks on validate check
    is has should from extract tool error event init handle display show title summary embed
    embedding embeddings summarize key config options params kwargs result usage"""
)
_SURELY_A_MODEL = words("llm completions openai anthropic claude gemini ollama litellm gpt groq")
_MAYBE_A_MODEL = words(
    "model models provider backend client messages responses ai chat api adapter engine assistant"
)
_REQUEST_PARTS = words("model tools system functions instructions")
_OTHER_INPUT = words("context prompt input message request log memory state params payload")
_POSTING = words("fetch post urlopen")
_STEPPING = (
    _ASKING
    | _POSTING
    | words(
        """step turn run process iterate iteration cycle next round once reason reasoning decide
        plan execute"""
    )
)
_STARTING = words("run arun invoke ainvoke stream astream chat ask prompt query send generate")
_AGENTS = words("agent assistant chain graph llm")
_PLAIN_CALLS = builtins.SAME.union(
    builtins.ELEMENT, builtins.TEXT, builtins.PAIRS, builtins.OPAQUE, builtins.READS
)
_NEXT_PIECE = words("__anext__ __next__ anext")  # of a stream
_DEEPEST = 3


def given_names(call: Call) -> list[str]:
    """Return a call's keywords, the keys of objects written in it, and its arguments' names."""
    parts: list[Node] = [*call.keywords]
    for argument in arguments_of(call):
        parts += argument.fields if isinstance(argument, ir.Record) else [argument]
        if isinstance(argument, (ir.Items, ir.Concat, ir.Slice)):
            parts += argument.walk()
    return [name for part in parts if (name := ir.name_of(part))]


def is_known_request(call: Call) -> bool:
    """Tell a request that a library model, built in or the project's own, describes."""
    return any(each.call is call and each.form.does == "request" for each in model_calls(call.file))


def is_turn(call: Call, *, has_history: bool = False) -> bool:
    """Tell by its shape whether a call itself asks a model."""
    target = target_of(call)
    if call.name in _POSTING:
        keys = facts_of(call).mentions
        return ("messages" in keys or "contents" in keys) and ("model" in keys or "tools" in keys)
    own = words_of(target)
    own |= {"call"} if own == {"run"} and words_of(call.receiver) & {"llm"} else set()
    if not own & _ASKING or own & _NOT_ASKING or ir.name_of(target)[:1].isupper():
        return False
    if "infer" in own and not own <= _ASKING | _SURELY_A_MODEL | _MAYBE_A_MODEL:
        return False  # it works something out, as `infer_stage` does
    holder = words_of(target.base) if isinstance(target, ir.Attr) else frozenset()
    given = frozenset().union(*map(words_in, given_names(call)))
    if holder & _SURELY_A_MODEL or (own & _SURELY_A_MODEL and len(own & _ASKING) > 1):
        return not own & {"get", "model"} or bool(given & HISTORY)
    near_a_model = bool((own | holder) & _MAYBE_A_MODEL or own & (_PLAIN_ASKING | _SURELY_A_MODEL))
    if has_history or given & HISTORY:
        return near_a_model or bool(given & _REQUEST_PARTS or own & {"ask", "generate", "invoke"})
    if "chat" in holder and "send" in own and "message" in own:
        return len(call.args) == 1
    if {"chat", "completion"} <= own and any(not each.name for each in call.keywords):
        return True
    if holder & {"messages", "responses"} and not given:
        return bool(call.keywords)  # everything comes by `**`
    if {"model", "prompt"} <= given:
        return True
    if holder & {"provider", "model"} and own <= {"stream", "generate"} and given & _OTHER_INPUT:
        return True
    complete = {"model", "tools"} <= given or bool(given & _OTHER_INPUT and given & _REQUEST_PARTS)
    return near_a_model and (complete or bool(own & _PLAIN_ASKING and given & _OTHER_INPUT))


def tools_given(call: Call) -> Iterator[Node]:
    """Yield the tool list of a request, also where it is put into options beforehand."""
    if tools := call.option("tools"):
        yield tools
        return
    for argument in (*arguments_of(call), *(entry.value for entry in call.keywords)):
        holder = argument.value if isinstance(argument, ir.Spread) else argument
        if words_of(holder) & TOOL_LISTS and not words_of(holder) & {"used", "called"}:
            yield holder
        elif isinstance(holder, ir.Name):
            for binding in reaching(holder):
                value = binding.value
                if binding.path == ("tools",):
                    yield value
                elif isinstance(value, ir.Record) and (tools := value.get("tools")):
                    yield tools


def turn_by_reply(block: Block) -> Route:
    """Return a call in a block whose result is read as a model's reply, whatever its name."""
    mentions = facts_of(block).mentions
    fields = listed(block.scope.file.project, "reply_fields")
    reads = (node for field in fields for node in mentions.get(field, ()))
    replies = (read.base for read in reads if isinstance(read, ir.Attr) and block.holds(read.start))
    for part in (part for reply in replies for part in expanded(reply, 2)):
        if ir.name_of(part) in _NEXT_PIECE and block.holds(part.start):
            return ()
        is_asking = ir.name_of(part) not in _PLAIN_CALLS and not words_of(part) & _NOT_ASKING
        if isinstance(part, Call) and is_asking and block.holds(part.start):
            return (part,)
    return ()


def may_ask(call: Call) -> bool:
    own = words_of(target_of(call))
    return bool(own & (_STEPPING | {"open"})) and not own & _NOT_ASKING


def functions_run_by(call: Call) -> list[Scope]:
    return [scope for scope in callees(call) if scope.kind is ScopeKind.FUNCTION]


def first_turn(calls: Iterable[Call], depth: int = _DEEPEST) -> Route:
    """Return the route to a model turn from one of some calls, or an empty one."""
    calls = list(calls)
    if direct := [call for call in calls if is_turn(call) or is_known_request(call)]:
        return (next((call for call in direct if any(tools_given(call))), direct[0]),)
    for call in calls if depth else ():
        own = words_of(target_of(call))
        if own & _STEPPING and not own & (_NOT_ASKING - {"handle"}) and "tools" not in own:
            for function in functions_run_by(call):
                if route := turn_of(function, depth - 1):
                    return (call, *route)
    return ()


@memo
def turn_of(function: Scope, depth: int) -> Route:
    return first_turn(function.facts.calls, depth)


def is_agent_run(call: Call) -> bool:
    """Tell a call that hands a message to an agent, which then takes one turn or more."""
    own = words_of(target_of(call))
    if not own & _STARTING or own & _NOT_ASKING or not (call.args or call.keywords):
        return False
    carries_history = {"message_history", "chat_history", "history"} & set(given_names(call))
    if ir.name_of(call.receiver) == "Runner":  # of the OpenAI Agents SDK
        return True
    return bool(words_of(call.receiver) & _AGENTS or (carries_history and call.receiver))
