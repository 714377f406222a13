"""Code that stops a job because it has been quiet for a while."""

from collections.abc import Iterator

from msgspec import Struct

from ctxlint.code import ir, text_outline
from ctxlint.code.builtins import words
from ctxlint.code.ir import BlockKind, Call, Facts, Node
from ctxlint.code.ir_questions import (
    comparisons,
    conditions,
    expanded,
    facts_of,
    guards,
    loop_around,
    words_of,
    words_under,
)
from ctxlint.code.meanings import meanings
from ctxlint.code.modules import mentions
from ctxlint.code.scopes import Scope
from ctxlint.code.values import number
from ctxlint.findings import Confidence
from ctxlint.patterns import lazy_pattern
from ctxlint.project.source import Kind, SourceFile

_STOPS = (b"kill", b"killpg", b"terminate", b"abort", b"interrupt", b"cancel")
_STOP_WORDS = frozenset(
    spelling.encode()
    for verb in ("kill", "terminate")
    for rest in ("", "process", "proc", "child", "tree", "group", "process_tree", "process_group")
    for name in [f"{verb}_{rest}".rstrip("_")]
    for spelling in (name, f"_{name}", verb + rest.title().replace("_", ""))
) | {*_STOPS, b"exit", b"reject"}
_QUIET_TEXT = lazy_pattern(
    rb"- ?[\w.?(\[\"']*(?:last_?(?:output|activity|update|progress|log|line|data|change|write"
    rb"|msg|message|event)|mtime)|cleartimeout\([^}]*settimeout\("
    rb"|std(?:out|err)\.read(?:line)?\(\d*\),\s*timeout"
)
_HARNESS_TEXT = (b"agent", b"Agent", b"tool", b"Tool", b"claude", b"llm", b"LLM", b"codex")
_OTHER_SIGNS = (b"cpu", b"psutil", b"/proc/", b"pidusage")
_VAGUE_SIGNS = words("activity msg message event")
_SIGNS = _VAGUE_SIGNS | words("output update progress log line data change write")
_ABOUT_JOBS = (b"output", b"stdout", b"stall", b"stuck", b"hung")
_WORKING = words("running busy active working")
_JOBS = words("proc process child subprocess task job worker agent session pid os popen")
_NETWORK = words(
    "socket ws websocket stream sse chunk connection conn ping pong heartbeat response"
)
_SHORTEST = 10  # seconds; a shorter pause tells that a prompt has finished printing


class Watchdog(Struct, eq=False):
    test: Node
    stop: Call
    seconds: float | None
    confidence: Confidence


def watchdogs(file: SourceFile) -> Iterator[Watchdog]:
    data = file.data
    seen: set[Facts] = set()
    for at in _stop_places(file):
        near = data[max(at - 1200, 0) : at + 700].lower()
        if not text_outline.holds_any(near, b"last", b"mtime", b"cleartimeout", b"stdout.read"):
            continue
        if not _QUIET_TEXT.search(near) or not text_outline.holds_any(data, *_HARNESS_TEXT):
            continue
        if text_outline.holds_any(text_outline.text_around(file, at).lower(), *_OTHER_SIGNS):
            continue
        facts = text_outline.scope_at(file, at).facts_at(at)
        if facts not in seen:
            seen.add(facts)
            stops = list(filter(_stops_job, facts.calls))
            for stop in stops:
                yield from _by_comparison(stop)
                yield from _by_timer(stop)
                yield from _by_read(stop)
            ends = (call for call in facts.calls if call.name in ("exit", "reject"))
            for end in () if stops else ends:
                yield from _by_timer(end)


def _stop_places(file: SourceFile) -> Iterator[int]:
    for word in sorted(_STOP_WORDS & file.words):
        yield from (at for at in file.offsets(word) if file.data.startswith(b"(", at + len(word)))


def _stops_job(call: Call) -> bool:
    if call.name.encode() not in _STOP_WORDS:
        return False
    if call.name == "kill" and call.args and call.args[-1].source_text == "0":
        return False  # it only asks whether the process is there
    holder = words_under(call.receiver) if call.receiver else frozenset()
    kills = bool(words_of(call) & {"kill", "killpg", "terminate"} or holder & {"idle", "stall"})
    return not holder & _NETWORK and (kills or bool(holder & _JOBS))


def _is_last_sign(node: Node) -> bool:
    own = words_of(node)
    return bool(("last" in own and own & _SIGNS) or own & {"mtime", "getmtime"})


def _in_seconds(limit: Node) -> float | None:
    value = number(limit)
    return value / 1000 if value and limit.file.kind is not Kind.PYTHON else value


def _by_comparison(stop: Call) -> Iterator[Watchdog]:
    loop = loop_around(stop)
    tests, entered = guards(stop, loop), conditions(stop, loop)
    if any(words_of(test) & _WORKING for test in tests if test not in entered):
        return  # a job that is seen to work is passed over
    for test in tests:
        for comparison in comparisons(test, 1):
            sides = comparison.operands
            for quiet, limit in zip(sides, reversed(sides), strict=True):
                gaps = (p for p in expanded(quiet, 2) if isinstance(p, ir.Op) and p.operator == "-")
                signs = [
                    p for gap in gaps for p in expanded(gap.operands[-1], 1) if _is_last_sign(p)
                ]
                if signs and not words_under(comparison) & _NETWORK:
                    yield from _watchdog(comparison, stop, limit, signs[0])


def _watchdog(test: Node, stop: Call, limit: Node, sign: Node) -> Iterator[Watchdog]:
    seconds = _in_seconds(limit)
    if seconds is None or seconds >= _SHORTEST:
        # Activity is often a user's, and ending an idle session is no fault.
        text = stop.file.data[stop.scope.start : stop.scope.end]
        vague = words_of(sign) & _VAGUE_SIGNS and not text_outline.holds_any(text, *_ABOUT_JOBS)
        is_doubtful = vague or "session" in words_of(limit)
        yield Watchdog(test, stop, seconds, Confidence.LOW if is_doubtful else Confidence.MEDIUM)


def _by_read(stop: Call) -> Iterator[Watchdog]:
    """Yield a loop that reads a child's output, and kills the child when one read times out."""
    handler = next((b for b in stop.block.outwards() if b.kind is BlockKind.HANDLER), None)
    if handler is None or conditions(stop, handler):
        return
    for wait in facts_of(stop).calls:
        limit = wait.option("timeout") if wait.name == "wait_for" and wait.args else None
        if limit is None or wait.end > handler.start or not loop_around(wait):
            continue
        is_fixed = not any(
            isinstance(part, ir.Op) and part.operator == "-" for part in expanded(limit, 2)
        )
        is_output = words_under(wait.args[0]) & {"stdout", "stderr"}
        if (
            is_output
            and is_fixed
            and b"Timeout" in text_outline.line_at(stop.file.data, handler.start)
        ):
            yield from _watchdog(wait.callee, stop, limit, wait)


def _by_timer(stop: Call) -> Iterator[Watchdog]:
    """Yield a timer that kills a child unless its output sets the timer back first."""
    definition, name = stop.scope.definition, stop.scope.name
    outer = stop.scope.parent
    uses = mentions(stop.file, name, within=outer) if name and outer else [definition]
    for timer in (use.parent for use in uses if use):
        if isinstance(timer, Call) and timer.name == "setTimeout" and len(timer.args) > 1:
            yield from _set_back_by_output(timer, stop)


def _set_back_by_output(timer: Call, stop: Call) -> Iterator[Watchdog]:
    resetter, outer = timer.scope, timer.scope.parent
    for call in outer.facts_at(timer.start).calls if outer else ():
        listens = call.name == "on" and words_of(call.receiver) & {"stdout", "stderr"}
        for handler in meanings(call.args[-1]) if listens and call.args else ():
            if isinstance(handler, Scope) and (
                handler is resetter or any(c.name == resetter.name for c in handler.facts.calls)
            ):
                yield from _watchdog(timer.callee, stop, timer.args[1], call)
                return
