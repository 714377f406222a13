"""The calls that give only a part of what they are given."""

from ctxlint.code import ir
from ctxlint.code.flow import Step
from ctxlint.code.ir import name_of
from ctxlint.code.ir_questions import conditions, expanded, facts_of, guards, in_loop
from ctxlint.code.values import number
from ctxlint.harness.caps import NO_CAP, is_capping_call, may_cut


def is_trusted_to_cut(call: ir.Call) -> bool:
    return is_capping_call(call) and ("truncat" in call.name.lower() or may_cut(call))


def takes_little(step: Step, call: ir.Call) -> bool:
    repeats = in_loop(call)
    if call.name in ("read", "recv", "readline"):
        size = number(call.args[0], step.frame) if call.args else None
        return (
            not repeats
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
