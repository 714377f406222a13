"""Waits between the model turns of one piece of harness code."""

from collections.abc import Iterator

from msgspec import Struct

from ctxlint.code import ir, text_outline
from ctxlint.code.builtins import words
from ctxlint.code.calls import arguments_of
from ctxlint.code.identifiers import words_in
from ctxlint.code.ir import Block, BlockKind, Call, Node
from ctxlint.code.ir_questions import (
    between,
    calls_in,
    conditions,
    expanded,
    facts_of,
    guards,
    inside,
    loop_around,
    words_of,
    words_under,
)
from ctxlint.code.meanings import library_names, meanings
from ctxlint.code.scopes import Scope
from ctxlint.code.values import number
from ctxlint.code.variables import reaching
from ctxlint.cost.pace import Pace, pace_of
from ctxlint.cost.rates import Rates, rates_for
from ctxlint.harness.conversation.loop_cycles import waits_for_input
from ctxlint.harness.conversation.loops import leaves_on_success, repeats_freely
from ctxlint.harness.conversation.turns import HISTORY, first_turn, is_agent_run
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import memo
from ctxlint.project.source import CODE, Kind, SourceFile

_PYTHON_WAITS = ("sleep", "wait", "communicate", "wait_for")
_SCRIPT_WAITS = ("sleep", "delay", "setTimeout", "setInterval")
_TURN_TEXT = lazy_pattern(
    rb"(?:llm|agent|assistant|completions|messages|responses|models?|provider|chat|runner)\w*\.(?:a?(?:run|invoke|stream|complet)|creat|chat|ask|send|gener|quer|prompt|call)"
    rb"|(?:llm|chat|complet|ask|generatetext|streamtext|model|turn\b)(?<!return)(?<!task)\w*\("
)
_BRIEF_TIMEOUT = lazy_pattern(rb"timeout=[0-9]{1,2}\b(?! ?\*)")
_BACKING_OFF = words("retry retries attempt backoff rate throttle error errors jitter cooldown")
_CHECKING = words(
    """status poll polling done finished complete completed running ready pending progress state
    check checks yet"""
)
_JOBS = words(
    "job build deploy deployment pipeline ci run task process proc training status log logs"
)
_WATCHING = words("status poll polling yet finished wait watch")
_SESSIONS = words("session thread resume")
_FEW_RETRIES = 5
_SHORTEST_POLL = 1  # second; a shorter sleep only paces requests


class Wait(Struct, eq=False):
    call: Call
    turn: Call  # the turn that follows it
    seconds: float | None
    repeats: bool
    is_upper_bound: bool = False  # a timeout
    is_poll: bool = False  # each turn checks on something
    keeps_history: bool = False

    @property
    def rates(self) -> Rates:
        """The rates in force: with the long lifetime if the project's code asks for it anywhere."""
        project = self.call.project
        rates = rates_for(project.config)
        if project.config.cache_ttl or not rates.long_ttl:
            return rates
        files = (f for word in (b"1h", b"24h") for f in project.containing(word, CODE))
        is_long = any(text_outline.holds_any(file.data, b"ttl", b"etention") for file in files)
        return rates.with_ttl(rates.long_ttl) if is_long else rates

    @property
    def pace(self) -> Pace:
        if self.seconds is None:
            return Pace.POLL
        pace = pace_of(self.seconds, self.rates)
        return Pace.EXPIRES if self.is_upper_bound and pace is Pace.PAST_CROSSOVER else pace


@memo
def waits(file: SourceFile) -> list[Wait]:
    if not text_outline.speaks_of_messages(file) and b"agent" not in file.words:
        return []
    found: dict[Call, Wait | None] = {}
    for name in _PYTHON_WAITS if file.kind is Kind.PYTHON else _SCRIPT_WAITS:
        for at in file.offsets(name.encode()):
            if _may_lie_between_turns(file, name, at):
                calls = text_outline.scope_at(file, at).facts_at(at).calls
                for call in calls:
                    if call.name == name and call.callee.start <= at < call.callee.end:
                        found[call] = _as_wait(call)
    return sorted(filter(None, found.values()), key=lambda wait: wait.call.start)


def _may_lie_between_turns(file: SourceFile, name: str, at: int) -> bool:
    data = file.data
    rest = data[at + len(name) : at + 200].partition(b"\n")[0]
    if not rest.startswith(b"(") or rest.startswith((b"(0)", b"(0.")):
        return False
    if name in _PYTHON_WAITS[1:] and b"timeout" not in rest:
        return False
    if name == "setTimeout" and b"Promise" not in data[max(at - 80, 0) : at]:
        return False
    if _BRIEF_TIMEOUT.search(rest):
        return False
    near = data[max(at - 2500, 0) : at + 1500].lower()
    if not text_outline.holds_any(near, b"messages", b"llm", b"agent.", b"history", b"prompt"):
        return False
    return bool(_TURN_TEXT.search(text_outline.text_around(file, at).lower()))


def _seconds(call: Call) -> float | None:
    args = arguments_of(call)
    if call.file.kind is Kind.PYTHON:
        given = call.option("timeout") or (args[0] if args and call.name == "sleep" else None)
        return number(given) if given else None
    given = args[-1] if args and (call.name in ("sleep", "delay") or len(args) > 1) else None
    if call.name == "setTimeout" and "timers/promises" in "".join(library_names(call.callee)):
        given = args[0] if args else None
    milliseconds = number(given) if given else None
    return None if milliseconds is None else milliseconds / 1000


def _turn_among(calls: list[Call]) -> Call | None:
    route = first_turn(calls, 1)
    return route[0] if route else next(filter(is_agent_run, calls), None)


def _as_wait(call: Call) -> Wait | None:
    if call.name == "setInterval":
        return _timer(call)
    place: Node = call
    definition = call.scope.definition
    if call.name == "setTimeout" and definition and isinstance(definition.parent, Call):
        place = definition.parent  # `new Promise((resolve) => setTimeout(resolve, ms))`
    tests = conditions(place)
    if inside(BlockKind.HANDLER, place) or any(
        words_under(n) & _BACKING_OFF for n in (call, *tests)
    ):
        return None
    bound = call.name in _PYTHON_WAITS[1:]
    loop = loop_around(place)
    if loop and repeats_freely(loop) and (turn := _turn_of_each_round(loop, place)):
        polls = not bound and _checks_on_something(loop, turn, _seconds(call))
        return Wait(call, turn, _seconds(call), True, bound, polls, _outlives_loop(turn, loop))
    calls = facts_of(place).calls
    before = _turn_among([each for each in calls if each.end <= place.start])
    after = _turn_among([each for each in calls if each.start >= place.end])
    if loop or not before or not after or not _share_history(before, after):
        return None
    return Wait(call, after, _seconds(call), False, bound, keeps_history=True)


def _turn_of_each_round(loop: Block, wait: Node) -> Call | None:
    """Return a turn that the loop takes whenever it waits, and not only when there is news."""
    calls = calls_in(loop)
    shared = {loop, *between(wait, loop)}
    always = [
        call
        for call in calls
        if all(
            b in shared or b.kind in (BlockKind.TRY, BlockKind.WITH) for b in between(call, loop)
        )
    ]
    turn = _turn_among(always)
    if turn is None or leaves_on_success(turn, loop) or any(map(waits_for_input, calls)):
        return None
    skips = (e for e in facts_of(loop).exits if e.keyword == "continue" and loop.holds(e.start))
    return None if any(skip.end <= turn.start for skip in skips) else turn


def _checks_on_something(loop: Block, turn: Call, seconds: float | None) -> bool:
    """Tell a loop that ends when a job does from one that paces an agent or retries a few times."""
    if seconds is not None and seconds < _SHORTEST_POLL:
        return False
    source = loop.source
    rounds = number(source.args[-1]) if isinstance(source, Call) and source.args else None
    if loop.test and isinstance(loop.test, ir.Op) and loop.test.operator in ("<", "<="):
        rounds = number(loop.test.operands[-1])
    if rounds is not None and rounds <= _FEW_RETRIES:
        return False
    exits = (e for e in facts_of(loop).exits if loop.holds(e.start) and e.keyword != "continue")
    tests = [*filter(None, [loop.test]), *(test for e in exits for test in guards(e, loop))]
    ends_on = frozenset().union(*map(_all_words, tests))
    asked = _all_words(turn).union(*(_all_words(c) for c in calls_in(loop) if c.start < turn.start))
    if not tests or ends_on & {"tool", "tools"} or ends_on & _BACKING_OFF - {"error", "attempt"}:
        return False
    seen = ends_on | asked | words_in(loop.scope.name)
    return bool(seen & _JOBS and seen & _WATCHING)


def _all_words(node: Node) -> frozenset[str]:
    texts = (ir.text_of(part) or ir.name_of(part) for part in expanded(node, 1))
    return frozenset().union(*(words_in(text[:200]) for text in texts))


def _carriers(turn: Call) -> Iterator[Node]:
    """Yield what carries a conversation from one turn to the next: a list, a chat or an agent."""
    for part in turn.walk():
        if part is turn.receiver:
            carries = words_of(part) & {"agent", "chat", "session"}
        else:
            is_argument = part.start >= turn.callee.end
            carries = words_of(part) & (HISTORY | _SESSIONS) if is_argument else frozenset()
        if carries and isinstance(part, (ir.Name, ir.Attr)):
            yield part


def _outlives_loop(turn: Call, loop: Block) -> bool:
    return any(
        not isinstance(part, ir.Name) or any(not loop.holds(b.start) for b in reaching(part))
        for part in _carriers(turn)
    )


def _share_history(first: Call, second: Call) -> bool:
    return bool({*map(ir.name_of, _carriers(first))} & {*map(ir.name_of, _carriers(second))})


def _timer(call: Call) -> Wait | None:
    callbacks = (
        [each for each in meanings(call.args[0]) if isinstance(each, Scope)] if call.args else []
    )
    calls = [each for function in callbacks for each in function.facts.calls if not guards(each)]
    turn = _turn_among(calls)
    if turn is None:
        return None
    *_, body = turn.block.outwards()
    stops = any(each.name == "clearInterval" for each in calls_in(body))
    polls = stops and bool(frozenset().union(*map(_all_words, calls_in(body))) & _CHECKING)
    return Wait(call, turn, _seconds(call), True, False, polls, _outlives_loop(turn, body))
