"""Signs that a cut shapes a request, where its list cannot be followed to one."""

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.calls import callers
from ctxlint.code.identifiers import words_in
from ctxlint.code.ir_questions import (
    expanded,
    facts_of,
    words_of,
)
from ctxlint.code.scopes import Scope
from ctxlint.code.text_outline import holds_any
from ctxlint.harness.conversation.history import (
    Cut,
    role_lists,
)
from ctxlint.harness.conversation.sending import is_aside
from ctxlint.harness.conversation.thresholds import (
    in_tokens,
)
from ctxlint.harness.conversation.trimmers import trims_a_conversation
from ctxlint.harness.conversation.turns import HISTORY, is_agent_run, is_turn
from ctxlint.harness.conversation.window_places import builds_context

_KEEPERS = words("memory conversation history context agent session buffer")
_OTHER_KEEPERS = words("ui view widget panel screen log logger recorder tracker service")
_FOR_A_MODEL = words("llm model api provider request openai anthropic context")
_NEARBY = 4000  # bytes before a class in which its message type is defined
_TALK = words("chat message msg dialog dialogue turn turns conv convo exchange llm")
_BESIDE_HISTORY = words(
    "history session context agent user recent short term full local current buffer list by"
)
_STORES = words("history memory conversation")


def is_meant_for_a_model(cut: Cut) -> bool:
    signs = _trims_a_memory, _is_offered_to_a_model, _fills_a_context, _trims_what_it_adds_to
    return any(sign(cut) for sign in (*signs, trims_a_conversation))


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


def _is_offered_to_a_model(cut: Cut) -> bool:
    """Tell a conversation class's method that returns its newest messages for a request."""
    function = cut.node.scope
    if function.owner is None or not words_in(function.name) & _FOR_A_MODEL or cut.changed:
        return False
    if is_aside(function.name):
        return False
    results = (part for each in function.results if each.value for part in expanded(each.value, 2))
    parts = list(results)
    is_text = any(ir.name_of(part) == "join" for part in parts)
    return not is_text and cut.node in parts and _keeps_a_conversation(function.owner)


def _fills_a_context(cut: Cut) -> bool:
    """Tell a context builder's choice of the newest turns that fit, wherever they then go."""
    function = cut.node.scope
    if not isinstance(cut.made, ir.Binding) or not builds_context(function.file):
        return False
    is_text = any(call.name == "join" for call in function.facts.calls)
    return (
        in_tokens(cut.keep) and not (is_text or is_aside(function.name)) and bool(callers(function))
    )
