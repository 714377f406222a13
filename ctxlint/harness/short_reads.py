"""The calls that give only a part of what they are given."""

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.calls import callees
from ctxlint.code.flow import Step
from ctxlint.code.ir import name_of
from ctxlint.code.ir_questions import conditions, expanded, facts_of, guards, in_loop, words_of
from ctxlint.code.meanings import CONSTRUCTORS, members
from ctxlint.code.modules import defined_scope
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.code.values import number
from ctxlint.harness.caps import NO_CAP, SMALLEST_BUDGET, is_capping_call, slice_cap
from ctxlint.harness.size_tests import may_cut
from ctxlint.project.project import memo

_PLACES = words("path filepath filename uri url")  # these say what to read, not how much


def is_trusted_to_cut(call: ir.Call) -> bool:
    if call.name.endswith(("Result", "Output")) and call.name[0].isupper():
        return any(map(_cuts_when_built, callees(call)))
    return is_capping_call(call) and ("truncat" in call.name.lower() or may_cut(call))


@memo
def _cuts_when_built(cls: Scope) -> bool:
    names = (
        (*CONSTRUCTORS, "__post_init__", "model_post_init") if cls.kind is ScopeKind.CLASS else ()
    )
    builders = (defined_scope(each.value) for name in names for each in members(cls, name))
    writes = (write for builder in builders if builder for write in builder.bindings(ir.THIS))
    return any(map(is_long_cut, (part for write in writes for part in expanded(write))))


def is_long_cut(node: ir.Node) -> bool:
    if isinstance(node, ir.Slice):
        cap = slice_cap(node, None)
        return cap is not None and (cap.limit or NO_CAP) >= SMALLEST_BUDGET
    return isinstance(node, ir.Call) and is_capping_call(node) and may_cut(node, SMALLEST_BUDGET)


def takes_little(step: Step, call: ir.Call) -> bool:
    repeats = in_loop(call)
    if call.name in ("read", "recv", "readline"):
        size = number(call.args[0], step.frame) if call.args else None
        return (
            not repeats
            and not any(words_of(arg) & _PLACES for arg in call.args[:1] if size is None)
            and (size or 0) < NO_CAP
            and (len(call.args) == 1 or size is not None or call.name == "readline")
            and call.receiver is not None
            and name_of(call.receiver) != "os"
        )
    if call.name == "communicate":  # of a process that has ended unread, so one pipe's worth
        tests = (part for test in guards(call) for part in expanded(test, 1))
        calls = facts_of(call).calls
        is_polled = any(name_of(part) == "poll" for part in tests) and not call.keywords
        return is_polled and not any(each.name.startswith("read") for each in calls)
    if call.name == "text":  # only where there is no stream to read with a cap
        return any(name_of(part) == "reader" for test in conditions(call) for part in test.walk())
    if call.name in ("split", "splitlines"):
        return bool(step.path) and step.path[0].lstrip("-").isdigit()
    return (
        call.name in ("islice", "fetchmany", "fetchone", "head", "tail", "describe", "nlargest")
        or call.option("maxlen") is not None
    )
