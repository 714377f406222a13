"""Signs that a cut shapes a request, where its list cannot be followed to one."""

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.calls import callers
from ctxlint.code.identifiers import words_in
from ctxlint.code.ir_questions import (
    calls_in,
    expanded,
    facts_of,
    loop_around,
    words_of,
)
from ctxlint.code.scopes import Scope
from ctxlint.code.text_outline import holds_any
from ctxlint.code.unwired import is_uncalled
from ctxlint.code.variables import definition_of
from ctxlint.harness.conversation.history import (
    Cut,
    role_lists,
)
from ctxlint.harness.conversation.sending import is_aside
from ctxlint.harness.conversation.thresholds import (
    in_tokens,
)
from ctxlint.harness.conversation.trimmers import says_it_trims, trimmers
from ctxlint.harness.conversation.turns import HISTORY, first_turn, is_agent_run, is_turn
from ctxlint.harness.conversation.uses import likely_callers
from ctxlint.harness.conversation.window_places import builds_context

_KEEPERS = words("memory conversation history context agent session buffer")
_OTHER_KEEPERS = words("ui view widget panel screen log logger recorder tracker service")
_FOR_A_MODEL = words("llm model api provider request openai anthropic context")
_NEARBY = 4000  # bytes before a class in which its message type is defined
_TALK = words("chat message msg dialog dialogue turn turns conv convo exchange llm")
_BESIDE_HISTORY = words(
    "history session context agent user recent short term full local current buffer list by"
)
_TRAINING = words("dataset training finetune sft collate tokenize")
_NOT_FOR_A_REQUEST = words("save dump checkpoint snapshot load init")
_STORES = words("history memory conversation")


def is_meant_for_a_model(cut: Cut) -> bool:
    signs = _trims_a_memory, _shortens_a_conversation, _fills_a_context, _trims_what_it_adds_to
    return any(sign(cut) for sign in (*signs, _goes_back_to_its_store))


def _goes_back_to_its_store(cut: Cut) -> bool:
    """Tell a history that one function takes from a store, adds to, and puts back shortened."""
    tail, taker = cut.node, cut.node.parent
    if not isinstance(tail, ir.Slice) or not _has_roles(tail.base):
        return False
    if isinstance(taker, ir.Call):
        store = ir.name_of(taker.receiver)
    else:
        is_entry = isinstance(taker, ir.Binding) and taker.key is not None
        store = _store_written(taker) if isinstance(taker, ir.Binding) and is_entry else ""
    sources = (ir.name_of(part) for part in expanded(tail.base, 1) if part is not tail.base)
    return bool(store) and store in sources and _is_dialogue(tail)


def _store_written(entry: ir.Binding) -> str:
    return next(step for step in reversed((entry.name, *entry.path)) if step != ir.ANY)


def _is_dialogue(place: ir.Node) -> bool:
    facts = facts_of(place)
    return bool(first_turn(facts.calls, 1)) or {"user", "assistant"} <= facts.mentions.keys()


def _trims_what_it_adds_to(cut: Cut) -> bool:
    """Tell `messages = messages[-n:]` beside a turn that is given them, or in a history's store."""
    tail, stored = cut.node, cut.node.parent
    if not isinstance(tail, ir.Slice) or ir.name_of(stored) != ir.name_of(tail.base):
        return False
    name, calls = ir.name_of(stored), facts_of(tail).calls
    turns = (call for call in calls if is_turn(call) or is_agent_run(call))
    if any(ir.name_of(part) == name for call in turns for part in call.walk()):
        return True
    is_a_store = words_in(tail.file.path.rpartition("/")[2]) & _STORES
    adds = any(
        ir.name_of(call.receiver) == name for call in calls if call.name in ("push", "append")
    )
    return bool(is_a_store) and adds and name == "messages" and tail.file.holds(b"role")


def _trims_a_memory(cut: Cut) -> bool:
    """Tell a conversation class that trims itself as it grows, where its user is out of sight."""
    owner, stored = cut.node.scope.owner, cut.changed or cut.node.parent
    if owner is None or not isinstance(stored, (ir.Attr, ir.Binding)):
        return False
    if isinstance(stored, ir.Binding) and stored.name != ir.THIS:
        return False
    is_named = _names_a_conversation(words_of(stored))
    return (is_named or ir.name_of(stored) in role_lists(owner.file)) and _keeps_a_conversation(
        owner
    )


def _names_a_conversation(own: frozenset[str]) -> bool:
    """Anything may have a history: `backup_history` is none of a conversation."""
    if own & HISTORY == {"history"}:
        return own <= _BESIDE_HISTORY or bool(own & _TALK)
    return bool(own & HISTORY)


def _keeps_a_conversation(cls: Scope) -> bool:
    own = words_in(cls.name)
    if not own & _KEEPERS or own & _OTHER_KEEPERS:
        return False
    text = cls.file.data[max(cls.start - _NEARBY, 0) : cls.end + _NEARBY]
    if b"role" in text or {"sliding", "memory"} <= own:
        return True
    is_brief = "memory" in own and bool(own & {"window", "short"})
    return is_brief and holds_any(text.lower(), b"message", b"conversation")


def _shortens_a_conversation(cut: Cut) -> bool:
    """Tell a function in use that puts a shorter list of messages in the place of the whole."""
    function = cut.node.scope
    if is_aside(function.name) or words_in(function.name) & _NOT_FOR_A_REQUEST:
        return False
    if not _is_of_a_conversation(cut) or _is_sized_by_caller(cut):
        return False
    is_kept = cut.changed or _is_stored_in_its_place(cut.node) or _is_handed_back(cut)
    return bool(is_kept) and _is_in_use(function)


def _is_of_a_conversation(cut: Cut) -> bool:
    function, whole = cut.node.scope, cut.changed or cut.node
    if isinstance(cut.made, ir.Binding):
        loop = loop_around(cut.node)
        whole = loop.source if loop and loop.source else whole
    elif isinstance(whole, ir.Slice):
        whole = whole.base
    names = {ir.name_of(part) for part in expanded(whole, 4)}
    if any(_outlasts_the_call(part) for part in expanded(whole, 1) if _has_roles(part)):
        return True
    if not any(_names_a_conversation(words_in(name)) for name in names):
        return False
    owner = function.owner
    if function in trimmers(function.file) or (owner and says_it_trims(owner.name)):
        return True
    is_named = any(words_in(name) & {"messages", "msgs"} for name in names)
    is_named = is_named or bool(words_in(function.name) & _FOR_A_MODEL)
    return is_named and owner is not None and _keeps_a_conversation(owner)


def _has_roles(node: ir.Node) -> bool:
    return isinstance(node, (ir.Name, ir.Attr)) and node.name in role_lists(node.file)


def _outlasts_the_call(messages: ir.Node) -> bool:
    return not isinstance(definition_of(messages), ir.Items) and not any(
        isinstance(each.value, ir.Items)
        for each in facts_of(messages).bindings.get(ir.name_of(messages), ())
    )


def _is_sized_by_caller(cut: Cut) -> bool:
    """Tell `get_messages(limit)`, which serves a page of a list to anyone."""
    function = cut.node.scope
    if function in trimmers(function.file) or words_in(function.name) & _FOR_A_MODEL:
        return False
    sizes = (part for part in cut.keep.walk() if ir.name_of(part) != ir.THIS)
    return any(isinstance(definition_of(part), ir.Param) for part in sizes)


def _is_stored_in_its_place(tail: ir.Node) -> bool:
    if not isinstance(tail, ir.Slice):
        return False
    facts = facts_of(tail)
    sources = {ir.name_of(part) for part in expanded(tail.base, 1)} - {"", ir.THIS}
    writes = (each for group in facts.bindings.values() for each in group if each.path)
    return any(
        sources & {write.name, ir.name_of(write)} and _holds(write.value, tail) for write in writes
    ) or any(
        call.name == "splice" and any(_holds(each, tail) for each in call.args[2:])
        for call in facts.calls
    )


def _is_handed_back(cut: Cut) -> bool:
    function = cut.node.scope
    exits = (each for each in function.facts.exits if each.keyword in ("return", "yield"))
    if any(call.name in ("join", "dumps", "stringify") for call in function.facts.calls):
        return False
    values = [each.value for each in exits if each.value]
    if isinstance(cut.made, ir.Binding):
        return any(not isinstance(each, ir.Record) for each in values)
    return any(_holds(each, cut.node) for each in values)


def _holds(value: ir.Node, messages: ir.Node) -> bool:
    """Tell a list that is made from some messages from a record or a verdict about them."""
    is_a_list = not isinstance(definition_of(value), (ir.Record, ir.Op))
    return is_a_list and messages in expanded(value, 3)


def _is_in_use(function: Scope) -> bool:
    """What nothing here calls may be a hook, or a conversation class's offer to its users."""
    if calls := likely_callers(function):
        return any(map(_may_be_sent, calls))
    if function.owner is None:
        return bool(function.decorators) or not is_uncalled(function)
    is_offered = words_in(function.name) & (_FOR_A_MODEL | {"iter"})
    return bool(is_offered and _keeps_a_conversation(function.owner)) or (
        bool(function.owner.bases) and says_it_trims(function.owner.name)
    )


def _may_be_sent(trimmed: ir.Call) -> bool:
    """Tell a list that is handed on from one that is joined, shown or trained on."""
    user = trimmed.scope
    if is_aside(user.name) or words_in(user.name) & _TRAINING:
        return False
    loops = (b for b in user.facts.blocks if b.source and definition_of(b.source) is trimmed)
    is_printed = any(call.name in ("print", "log") for loop in loops for call in calls_in(loop))
    joins = (call for call in user.facts.calls if call.name == "join")
    return not is_printed and not any(trimmed in expanded(call, 3) for call in joins)


def _fills_a_context(cut: Cut) -> bool:
    """Tell a context builder's choice of the newest turns that fit, wherever they then go."""
    function = cut.node.scope
    if not isinstance(cut.made, ir.Binding) or not builds_context(function.file):
        return False
    is_text = any(call.name == "join" for call in function.facts.calls)
    return (
        in_tokens(cut.keep) and not (is_text or is_aside(function.name)) and bool(callers(function))
    )
