"""The calls whose names say that they report a plan or the state of the moment."""

from ctxlint.code import builtins, ir
from ctxlint.code.builtins import words
from ctxlint.code.identifiers import last_word
from ctxlint.code.ir_questions import words_of
from ctxlint.harness.conversation.memory import NO_RECALL, looks_nothing_up

_PLANS = words("plan tasks tracker")
_SHOWING = words("render format formatted summary summarize to as context snapshot")
_NO_PLAN = words("mode instructions guidance rules template schema tool tools system")
_STATE = words("state status progress stats balance balances positions portfolio inventory")
_SURROUNDINGS = words("kernel notebook editor screen scene canvas game")
_REPORTING = _SHOWING | words("describe get fetch read text prompt block")
_NO_STATE = _NO_PLAN | NO_RECALL | words("initial default git mcp sandbox auth")
PLAIN_CALLS = (builtins.TEXT | builtins.SAME | builtins.ELEMENT | builtins.OPAQUE) - {
    "search",
    "match",
}


def reports_state(call: ir.Call) -> bool:
    """Recognise `job.describe_state()` and `fetchBalances()`."""
    own = words_of(call)
    if own & _NO_STATE or last_word(call.name) not in _STATE | _REPORTING:
        return False
    is_of_state = own & _STATE or (own & _SURROUNDINGS and own & {"context", "summary", "snapshot"})
    return bool(is_of_state and own & _REPORTING) and not looks_nothing_up(call)


def shows_the_plan(call: ir.Call) -> bool:
    """Recognise `plan.render()`, `tasks.summary()` and `format_task_list()`."""
    own = words_of(call)
    if own.isdisjoint(_SHOWING) or (call.name in PLAIN_CALLS and (call.args or call.keywords)):
        return False  # with arguments, it fills in a template
    said = own | words_of(call.receiver)
    is_of_tasks = "task" in said and said & {"list", "manager", "board", "store", "ledger", "queue"}
    return bool(said & _PLANS or is_of_tasks) and not said & _NO_PLAN
