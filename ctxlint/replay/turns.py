"""An agent's recorded requests as what each added to the context, which a change can then edit."""

import math
from bisect import bisect_right
from collections import defaultdict

from msgspec import Struct

from ctxlint.cost import laws
from ctxlint.cost.rates import Rates
from ctxlint.trace.ledger import Account, Step
from ctxlint.trace.model import Layout, ToolCall
from ctxlint.trace.rebuilds import cache_age

_FEW_TOKENS = 100  # that a provider puts after the last block


class Observation(Struct, frozen=True, gc=False):
    """A tool's result in the context."""

    call: ToolCall
    source: str
    tokens: float


class Turn(Struct, kw_only=True, gc=False):
    """One request. Positions count tokens from the start of the prompt."""

    step: Step  # the recorded request that it is, or that it was put ahead of
    time: float | None
    model: str
    rates: Rates
    output: float
    survival: float = 1.0  # the share of the last context that is still there
    other: float = 0.0  # the tokens that it adds, but for observations
    observations: tuple[Observation, ...] = ()
    # How the request uses the cache.
    marked: bool  # by explicit breakpoints, whose writes are billed
    unmarked_tail: float = 0.0  # what follows the last breakpoint, if that moves along
    last_marker: float = math.inf  # its position, if it does not
    earlier_markers: tuple[float, ...] = ()
    long_share: float = 0.0  # of its writes, those with the long lifetime
    prefix_break: float = math.inf  # where its tools or system prompt first differ from the last
    history_break: float = 1.0  # the share of the last context ahead of an edit to the history
    warm: float = 0.0  # tokens that other conversations keep in the cache
    # What the cost model does not explain about its cache read. See `calibrate`.
    ceiling: float = math.inf
    slack: float = 0.0


def opening_of(account: Account) -> int:
    """Return the tokens that a fresh context of this agent starts with."""
    first = account.steps[0]
    if account.agent.continued and first.request.sent:
        return round(first.context * first.request.sent.prefix_share)
    return first.context


def turns_of(account: Account) -> list[Turn]:
    observations = defaultdict(list)
    for load in account.loads:
        if load.call and load.call.kind not in ("write", "edit"):
            observations[load.step].append(Observation(load.call, load.source, load.tokens))
    opening = opening_of(account)
    is_cached = bool(account.usage.cache_read or account.usage.cache_write)
    # Without a body to show, take it that the opening has a breakpoint of its own.
    opening_marker = opening - min(account.steps[0].request.usage.input, _FEW_TOKENS)
    ruler = _Ruler()
    turns: list[Turn] = []
    for step in account.steps:
        request, usage = step.request, step.request.usage
        results = tuple(observations.get(step, ()))
        marked = bool(
            account.usage.cache_write or (step.rates.provider and step.rates.needs_markers)
        )
        turn = Turn(
            step=step,
            time=request.time,
            model=request.model,
            rates=step.rates,
            output=usage.output,
            survival=step.survival if turns else 0.0,
            other=(step.added if turns else step.context) - sum([o.tokens for o in results]),
            observations=results,
            marked=marked,
            earlier_markers=(opening_marker,),
            long_share=usage.cache_write_long / usage.cache_write
            if usage.cache_write
            else step.rates.holds_long,
        )
        # What other conversations keep warm cannot be worked out, so it is taken as recorded.
        if not turns:
            turn.warm = usage.cache_read
        elif (
            step.is_compaction
            or turn.model != turns[-1].model
            or laws.expires(cache_age(step), step.rates)
        ):
            turn.warm = min(usage.cache_read, opening)
        if not request.cache_known or not (step.rates.provider or is_cached):
            turn.last_marker = 0
        elif marked and usage.input < step.context and usage.input <= max(step.added, _FEW_TOKENS):
            turn.unmarked_tail = usage.input
        elif marked:
            turn.last_marker = step.context - usage.input
        if request.layout:
            ruler.measure(turn, request.layout)
        turns.append(turn)
    return turns


class _Ruler:
    """Places a request's breaks and markers in tokens, between lengths that were measured."""

    def __init__(self) -> None:
        self._known: list[tuple[float, float]] = []  # offsets in a layout, with their positions

    def measure(self, turn: Turn, layout: Layout) -> None:
        if self._known:
            self._place_breaks(turn, layout)
        self._known[:1] = [(layout.start, 0)]
        usage, markers = turn.step.request.usage, layout.markers
        if markers and usage.context > usage.input:
            self._learn(markers[-1], usage.context - usage.input)
        self._learn(layout.end, usage.context)
        turn.earlier_markers = tuple(map(self._position, markers[:-1]))

    def _place_breaks(self, turn: Turn, layout: Layout) -> None:
        turn.prefix_break = min(map(self._position, layout.prefix_breaks), default=math.inf)
        if (offset := layout.history_break) is not None:
            turn.history_break = self._position(offset) / (self._known[-1][1] or 1)
            del self._known[max(bisect_right(self._known, (offset, math.inf)), 1) :]

    def _learn(self, offset: float, position: float) -> None:
        known = self._known
        while len(known) > 1 and (known[-1][0] >= offset or known[-1][1] >= position):
            known.pop()
        known.append((offset, position))

    def _position(self, offset: float) -> float:
        at = min(max(bisect_right(self._known, (offset, math.inf)), 1), len(self._known) - 1)
        (start, first), (end, last) = self._known[at - 1 : at + 1]
        return first + (last - first) * (offset - start) / (end - start or 1)
