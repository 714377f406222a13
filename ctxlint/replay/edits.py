"""The changes that edit an agent's turns. Those that depend on the context are in `context.py`."""

import math
from collections.abc import Iterator
from itertools import pairwise

from msgspec import structs

from ctxlint.config import Config
from ctxlint.cost.rates import rates_for
from ctxlint.errors import UsageError
from ctxlint.replay.changes import Policy
from ctxlint.replay.turns import Turn
from ctxlint.trace.ledger import Account
from ctxlint.trace.model import Session
from ctxlint.trace.rebuilds import waiting_on

TICK_OUTPUT = 100  # tokens that the model writes to make a check
TICK_RESULT = 50
RENDER_TOKENS = 50  # a command that renders a template, or its result
_WRITE_BACK_WITHIN = 3  # requests after the read of a template
_LONGEST_TICKED = 86_400  # seconds; a longer gap is a session taken up again


def edit(
    turns: list[Turn], account: Account, session: Session, policy: Policy, config: Config
) -> list[Turn]:
    """Apply a policy to `turns`, which are used up."""
    for turn in turns:
        if policy.model:
            _change_model(turn, policy.model, config)
        if policy.ttl:
            turn.rates = turn.rates.with_ttl(policy.ttl)
            turn.long_share = turn.rates.holds_long
            _require_lifetime(turn)
        if policy.stable_prefix:
            _stabilise(turn)
        if policy.cache and turn.last_marker != math.inf:
            turn.last_marker, turn.slack = math.inf, 0
    if policy.render_templates:
        _render_templates(turns)
    if policy.cap:
        for turn in turns:
            turn.observations = tuple(
                o if o.tokens <= policy.cap else structs.replace(o, tokens=policy.cap)
                for o in turn.observations
            )
    if policy.tick:
        return list(_with_ticks(_without_polls(turns, account), session, policy.tick))
    return turns


def inserted_before(turn: Turn, time: float | None, output: float, added: float = 0) -> Turn:
    """Return a request that the recording does not have, which only appends to the context."""
    return structs.replace(
        turn,
        time=time,
        output=output,
        other=added,
        observations=(),
        survival=1.0,
        history_break=1.0,
        warm=0,
        ceiling=math.inf,
        slack=0,
    )


def _change_model(turn: Turn, model: str, config: Config) -> None:
    rates = rates_for(config, model)
    if turn.rates.holds_long and rates.long_ttl:
        rates = rates.with_ttl(rates.long_ttl)
    if rates.provider != turn.rates.provider:
        turn.marked = rates.needs_markers or rates.cache_write > rates.input
        turn.long_share = rates.holds_long
    turn.model, turn.rates = model, rates


def _require_lifetime(turn: Turn) -> None:
    rates = turn.rates
    offered = [ttl for ttl in (rates.short_ttl, rates.long_ttl) if ttl]
    if rates.provider and rates.ttl > max(offered):
        raise UsageError(f"--what-if ttl: {turn.model} offers no lifetime above {max(offered)} s")


def _stabilise(turn: Turn) -> None:
    sent = turn.step.request.sent
    if turn.prefix_break != math.inf:
        turn.prefix_break, turn.ceiling, turn.slack = math.inf, math.inf, 0
    elif sent is None:
        turn.ceiling = math.inf  # with no body to show the cause of a miss, blame the prefix
    elif sent.shares_prefix and sent.difference:
        prefix = turn.step.context * sent.prefix_share
        if turn.marked:
            prefix = max(
                (at for at in (*turn.earlier_markers, turn.last_marker) if at <= prefix * 1.1),
                default=0,
            )
        turn.warm = max(turn.warm, prefix if prefix >= turn.rates.min_prefix else 0)


def _render_templates(turns: list[Turn]) -> None:
    """Replace the read of a template, and the write that copies it back, with a short command."""
    written = set()
    for index, turn in enumerate(turns):
        kept = []
        for observation in turn.observations:
            saved = observation.tokens - RENDER_TOKENS
            if observation.source != "template reads" or saved <= 0:
                kept.append(observation)
                continue
            kept.append(structs.replace(observation, tokens=RENDER_TOKENS))
            size = observation.call.result_size
            writes = (
                (at, call)
                for at in range(index, min(index + _WRITE_BACK_WITHIN, len(turns)))
                for call in turns[at].step.request.calls
                if call.kind == "write"
                and call not in written
                and size / 2 <= call.argument_size <= size * 2
            )
            if found := next(writes, None):
                at, call = found
                written.add(call)
                request = turns[at].step.request
                share = call.argument_size / request.output_size
                copied = max(request.usage.output * share - RENDER_TOKENS, 0)
                turns[at].output -= copied
                if at + 1 < len(turns) and turns[at + 1].survival:
                    turns[at + 1].other = max(turns[at + 1].other - copied, 0)
        turn.observations = tuple(kept)


def _without_polls(turns: list[Turn], account: Account) -> list[Turn]:
    """Keep the first check of each run, and the request that sees the last one's result."""
    dropped = {step for poll in account.polls for step in poll.steps[1:]}
    return [turn for turn in turns if turn.step not in dropped or not turn.survival]


def _with_ticks(turns: list[Turn], session: Session, interval: int) -> Iterator[Turn]:
    yield from turns[:1]
    for last, turn in pairwise(turns):
        gap = turn.time - last.time if turn.time and last.time else 0
        previous = turn.step.previous
        is_away = previous and waiting_on(previous, turn.step.request, session).is_person
        if last.time and gap <= _LONGEST_TICKED and not is_away:
            for count in range(1, math.ceil(gap / interval)):
                time = last.time + count * interval
                yield inserted_before(turn, time, TICK_OUTPUT, TICK_OUTPUT + TICK_RESULT)
        yield turn
