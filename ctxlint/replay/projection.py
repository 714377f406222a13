"""Replays a recorded run as it was and under some changes, and sets the bills side by side."""

import math
from collections.abc import Iterable, Sequence

from msgspec import Struct

from ctxlint.config import Config
from ctxlint.cost import laws
from ctxlint.cost.prices import usd
from ctxlint.cost.rates import Usage
from ctxlint.errors import UsageError, did_you_mean
from ctxlint.replay import assumptions
from ctxlint.replay.cache import NOTICEABLE_TOKENS, bill, calibrate
from ctxlint.replay.changes import Change, Policy, policy_for
from ctxlint.replay.context import lay_out
from ctxlint.replay.edits import edit
from ctxlint.replay.turns import Turn, opening_of, turns_of
from ctxlint.trace.ledger import Account, Ledger


class Bill(Struct, frozen=True):
    requests: int = 0
    prompt_tokens: int = 0
    cache_hits: int = 0
    uncached_prefill: int = 0
    output_tokens: int = 0
    ite: float = 0.0
    usd: float | None = 0.0  # None if a model has no price

    def plus(self, other: "Bill", sign: int = 1) -> "Bill":
        return Bill(
            self.requests + sign * other.requests,
            self.prompt_tokens + sign * other.prompt_tokens,
            self.cache_hits + sign * other.cache_hits,
            self.uncached_prefill + sign * other.uncached_prefill,
            self.output_tokens + sign * other.output_tokens,
            self.ite + sign * other.ite,
            None if self.usd is None or other.usd is None else self.usd + sign * other.usd,
        )


class Unexplained(Struct, frozen=True):
    """A request whose cache read the unchanged replay gets wrong."""

    path: str
    line: int
    agent: str
    request: int
    recorded_read: int
    replayed_read: int
    ite: float  # recorded, less replayed


class Fidelity(Struct, frozen=True):
    """How the unchanged replay, with no correction, compares with the recorded bill."""

    recorded_ite: float
    replayed_ite: float
    error: float  # as a share of the recorded ITE
    unexplained: list[Unexplained]  # dearest first


class AgentProjection(Struct, frozen=True):
    session: str
    agent: str
    recorded: Bill
    projected: Bill


class Projection(Struct, frozen=True, kw_only=True):
    basis: str = "projected"
    changes: list[str]
    recorded: Bill
    projected: Bill
    change: Bill
    break_even_hit_fraction: float | None  # when a shorter prompt loses reusable tokens
    agents: list[AgentProjection]
    replay: Fidelity
    assumptions: list[str]


class Replayed(Struct, frozen=True, array_like=True):
    """One account's part of a projection."""

    bills: AgentProjection
    unchanged_ite: float
    unexplained: list[Unexplained]
    record: assumptions.Record | None  # None for a total with no listed requests


def replay(ledger: Ledger, changes: Sequence[Change]) -> list[Replayed]:
    replays, config = [], ledger.config
    for account in ledger.accounts + ledger.unlisted:
        turns, opening = turns_of(account), opening_of(account)
        listed = account not in ledger.unlisted
        before = _total(((turn, turn.step.request.usage) for turn in turns), config, listed)
        unexplained: list[Unexplained] = []
        unchanged_ite = _replay_unchanged(account, turns, opening, unexplained)
        policy = policy_for(account.agent, changes)
        if not listed:  # a total has no prompts to change
            policy = Policy(model=policy.model, batch=policy.batch)
        turns = edit(turns, account, ledger.session, policy, config)
        after = _total(bill(lay_out(turns, opening, policy)), config, listed, policy.batch)
        bills = AgentProjection(ledger.session.id, account.agent.name, before, after)
        record = assumptions.record_of(account) if listed else None
        replays.append(Replayed(bills, unchanged_ite, unexplained, record))
    return replays


def project(replays: Sequence[Replayed], changes: Sequence[Change]) -> Projection:
    records = [one.record for one in replays if one.record]
    _require_agents(records, changes)
    recorded = projected = Bill()
    replayed_ite = 0.0
    for one in replays:
        recorded, projected = recorded.plus(one.bills.recorded), projected.plus(one.bills.projected)
        replayed_ite += one.unchanged_ite
    unexplained = [entry for one in replays for entry in one.unexplained]

    change = projected.plus(recorded, -1)
    is_trade = (
        change.prompt_tokens < 0 < laws.prefill_change(change.prompt_tokens, change.cache_hits)
    )
    return Projection(
        changes=[entry.text for entry in changes],
        recorded=recorded,
        projected=projected,
        change=change,
        break_even_hit_fraction=(
            laws.break_even_hit_fraction(-change.prompt_tokens, -change.cache_hits)
            if is_trade
            else None
        ),
        agents=[one.bills for one in replays],
        replay=Fidelity(
            recorded.ite,
            replayed_ite,
            (replayed_ite - recorded.ite) / recorded.ite if recorded.ite else 0.0,
            sorted(unexplained, key=lambda entry: -math.fabs(entry.ite)),
        ),
        assumptions=assumptions.of(changes, records),
    )


def _require_agents(records: Sequence[assumptions.Record], changes: Sequence[Change]) -> None:
    if not records:
        raise UsageError("--what-if has no requests to replay")
    for change in changes:
        chosen = [one for one in records if change.applies_to(one.name, one.is_subagent)]
        if not chosen:
            nearest = did_you_mean(change.agents, {record.name for record in records})
            raise UsageError(f"--what-if {change.text}: no agent is `{change.agents}`{nearest}")
        longest = max(record.requests for record in chosen)
        if change.field == "split" and max(change.value) > longest:
            raise UsageError(f"--what-if {change.text}: the longest run has {longest} requests")


def _replay_unchanged(
    account: Account, turns: list[Turn], opening: int, unexplained: list[Unexplained]
) -> float:
    """Return the replay's ITE, note the requests that it gets wrong, and calibrate the turns."""
    total = 0.0
    for turn, usage in list(bill(lay_out(turns, opening, Policy()))):
        step, ite = turn.step, turn.rates.ite(usage)
        total += ite
        read = step.request.usage.cache_read
        if abs(read - usage.cache_read) >= NOTICEABLE_TOKENS:
            place = account.agent.path, step.request.line, account.agent.name, step.number
            unexplained.append(Unexplained(*place, read, usage.cache_read, step.ite - ite))
        calibrate(turn, usage)
    return total


def _total(
    billed: Iterable[tuple[Turn, Usage]], config: Config, listed: bool, batch: bool = False
) -> Bill:
    requests, tokens, ite = 0, Usage(), 0.0
    dollars: float | None = 0.0
    for turn, usage in billed:
        share = turn.rates.batch if batch else 1
        requests += listed
        tokens += usage
        ite += share * turn.rates.ite(usage)
        if dollars is not None:
            price = usd(turn.model or config.model, usage, turn.step.request.time)
            dollars = None if price is None else dollars + share * price
    return Bill(
        requests,
        tokens.context,
        tokens.cache_read,
        tokens.prefill,
        tokens.output,
        round(ite, 2),
        None if dollars is None else round(dollars, 8),
    )
