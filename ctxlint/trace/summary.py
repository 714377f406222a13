"""The rows of every session, added up. This is what the reports show."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING

from msgspec import Struct

from ctxlint.trace.carry import SOURCES
from ctxlint.trace.model import Notes
from ctxlint.trace.rows import (
    AgentRow,
    FindingRow,
    RebuildRow,
    SessionRows,
    Tokens,
    TurnRow,
    dearest_turns,
    unpacked,
)
from ctxlint.trace.timing import Spells, percentile

if TYPE_CHECKING:
    from ctxlint.replay.projection import Projection

_CHANGES = 3
_SESSIONS_FOR_CAPS = 5


class Totals(Tokens, kw_only=True):
    priced_usd: float  # of the requests whose model has a price
    unpriced_models: list[str]
    sessions: int
    complete: bool


class Source(Struct):
    name: str
    tokens: int  # that entered the context
    ite: float


class Change(Struct):
    """The findings of one rule, with the words of the dearest."""

    rule: str
    findings: int
    ite: float
    usd: float | None
    message: str
    help: str


class Spread(Struct):
    seconds: float
    p50: float
    p95: float


class Factors(Struct):
    """Their product is the bill."""

    sessions: int
    turns_per_session: float
    steps_per_turn: float
    tokens_per_step: float
    ite_per_token: float
    usd_per_token: float | None


class Caps(Struct):
    """Twice the 95th percentile."""

    requests_per_session: int
    steps_per_turn: int
    ite_per_session: int
    usd_per_session: float | None


class Summary(Struct):
    totals: Totals
    changes: list[Change]
    sources: list[Source]
    time: dict[str, Spread | None]
    factors: Factors | None
    caps: Caps | None
    notes: Notes
    findings: list[FindingRow]
    rebuilds: list[RebuildRow]
    dearest_turns: list[TurnRow]
    agents: list[AgentRow]
    requests: list[bytes]  # for each agent, if the output shows them
    what_if: "Projection | None" = None


def summarise(sessions: list[SessionRows], notes: Notes) -> Summary:
    notes.errors += [rows.failure for rows in sessions if rows.failure]
    agents = [agent for rows in sessions for agent in rows.agents]
    findings = [finding for rows in sessions for finding in rows.findings]
    findings.sort(key=lambda finding: -finding.ite)
    totals = _totals(sessions, agents, notes)
    turns = [steps for rows in sessions for steps in rows.turns]
    return Summary(
        totals,
        changes_from(findings)[:_CHANGES],
        _sources(sessions, agents),
        {name: _spread(sessions, at) for at, name in enumerate(Spells.__struct_fields__)},
        _factors(totals, max(len(turns), totals.sessions)),
        _caps(agents, turns),
        notes,
        findings,
        [rebuild for rows in sessions for rebuild in rows.rebuilds],
        dearest_turns(sessions),
        agents,
        [requests for rows in sessions for requests in rows.requests],
    )


def _dollars(amounts: list[float | None]) -> float | None:
    return None if None in amounts else round(sum(filter(None, amounts)), 6)


def _totals(sessions: list[SessionRows], agents: list[AgentRow], notes: Notes) -> Totals:
    cached = sum([agent.context_tokens for agent in agents if agent.hit_rate is not None])
    read = sum([agent.cache_read for agent in agents])
    return Totals(
        requests=sum([agent.requests for agent in agents]),
        input=sum([agent.input for agent in agents]),
        output=sum([agent.output for agent in agents]),
        cache_read=read,
        cache_write=sum([agent.cache_write for agent in agents]),
        cache_write_long=sum([agent.cache_write_long for agent in agents]),
        ite=round(sum([agent.ite for agent in agents]), 3),
        usd=_dollars([agent.usd for agent in agents]),
        hit_rate=round(read / cached, 4) if cached else None,
        priced_usd=round(sum([rows.priced_usd for rows in sessions]), 6),
        unpriced_models=sorted({model for rows in sessions for model in rows.unpriced}),
        sessions=len({agent.session for agent in agents}),
        complete=notes.complete,
    )


def changes_from(findings: list[FindingRow]) -> list[Change]:
    """Gather findings, which come dearest first, by rule."""
    by_rule: defaultdict[str, list[FindingRow]] = defaultdict(list)
    for finding in findings:
        if finding.ite:
            by_rule[finding.rule].append(finding)
    changes = [
        Change(
            rule,
            len(found),
            round(sum(finding.ite for finding in found), 3),
            _dollars([finding.usd for finding in found]),
            found[0].message,
            found[0].help,
        )
        for rule, found in by_rule.items()
    ]
    return sorted(changes, key=lambda change: -change.ite)


def _sources(sessions: list[SessionRows], agents: list[AgentRow]) -> list[Source]:
    tokens = unpacked([rows.source_tokens for rows in sessions])
    ite: dict[str, float] = dict.fromkeys(SOURCES, 0)
    for agent in agents:
        for name, cost in agent.sources.items():
            ite[name] += cost
    sources = [
        Source(name, round(sum(tokens[at :: len(SOURCES)])), round(ite[name], 3))
        for at, name in enumerate(SOURCES)
    ]
    return sorted(sources, key=lambda source: -source.ite)


def _spread(sessions: list[SessionRows], kind: int) -> Spread | None:
    spells = unpacked([rows.spells[kind] for rows in sessions])
    if not spells:
        return None
    spells.sort()
    figures = sum(spells), percentile(spells, 0.5), percentile(spells, 0.95)
    return Spread(*(round(figure, 2) for figure in figures))


def _factors(totals: Totals, turns: int) -> Factors | None:
    tokens = totals.context_tokens + totals.output
    if not (totals.requests and tokens):
        return None
    return Factors(
        totals.sessions,
        turns / totals.sessions,
        totals.requests / turns,
        tokens / totals.requests,
        totals.ite / tokens,
        totals.usd and totals.usd / tokens,
    )


def _caps(agents: list[AgentRow], turns: list[int]) -> Caps | None:
    requests: Counter[str] = Counter()
    ite: defaultdict[str, float] = defaultdict(float)
    usd: defaultdict[str, float] = defaultdict(float)
    for agent in agents:
        requests[agent.session] += agent.requests
        ite[agent.session] += agent.ite
        usd[agent.session] += agent.usd or 0
    if len(requests) < _SESSIONS_FOR_CAPS:
        return None

    def cap(values: Iterable[float]) -> float:
        return 2 * percentile(sorted(values), 0.95)

    priced = all(agent.usd is not None for agent in agents)
    return Caps(
        round(cap(requests.values())),
        round(cap(turns or requests.values())),
        round(cap(ite.values())),
        round(cap(usd.values()), 4) if priced else None,
    )
